#!/usr/bin/env bats
# Restarts, changes of configuration, and faults.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq; variables that helpers share

load balancing

learn_something() {
	submit -p a -a 1-4 --wrap 'sleep 1'
	wait_until jobs_are 0
	wait_until status_is 'p("a").phi > 0'
}

# Prints how many finished jobs the state file has seen in a, and remembers.
saved_history() {
	awk '$1 == "partition" && $NF == "a" { seen = $9 } $1 == "job" { kept++ }
		END { print seen, kept + 0 }' "$CLUSTER/state/spillway_state"
}

@test "guests outlive a reconfigure and a restart, and still count as lent" {
	options='spillway_routes=a>b,spillway_max_lend=50%'
	balance "$options" -p a:1x1 -p b:1x4
	fill a
	guest=$(submit -p a -n 1)
	moves "$guest"
	moves "$(submit -p a)"
	rebalance "$options"
	is_refused "$(submit -p a)" max_lend
	sandbox restart slurmctld
	is_refused "$(submit -p a)" max_lend
	jobs_are 2 -t running -p b
	scontrol requeue "$guest"
	wait_until job_is "$guest" PENDING a
}

@test "what it has learned survives a reconfigure, a restart and kill -9" {
	options=spillway_groups=a+b,spillway_tune_period=1s
	balance "$options" -p a:1x2 -p b:1x2
	learn_something
	rebalance "$options"
	sandbox restart slurmctld
	[[ $(saved_history) == '4 4' ]]
	learn_something
	has_saved() { [[ $(saved_history) == '8 8' ]]; }
	wait_until has_saved
	sandbox kill slurmctld
	sandbox start slurmctld
	holds_for 2 true
	sandbox restart slurmctld
	has_saved
	[[ $(stat -c %a "$CLUSTER"/state/spillway_stat{e,us}) == $'600\n600' ]]
}

@test "a backup takes over the history and the guests" {
	balance 'spillway_routes=a>b,spillway_tune_period=1s' --backup -p a:1x1 -p b:1x2 SlurmctldTimeout=3
	learn_something
	fill a
	guest=$(submit -p a)
	moves "$guest"
	sandbox stop slurmctld
	export LOG=$CLUSTER/log/backup.log
	wait_until 60 log_has 'spillway: restored'
	moves "$(submit -p a)"
	scontrol requeue "$guest"
	wait_until job_is "$guest" PENDING a
	[[ $(saved_history) == '4 4' ]]
}

@test "a backup can take over twice" {
	balance 'spillway_routes=a>b' --backup -p a:1x1 -p b:1x4 SlurmctldTimeout=3
	[[ $(sinfo -V) == *' 22.'* ]] || skip "from 24.11 on, the sandbox's backup hangs in handing back, also under stock Slurm"
	fill a
	export LOG=$CLUSTER/log/backup.log
	for round in 1 2; do
		sandbox stop slurmctld
		wait_until 60 log_has_more_than $((round - 1)) 'spillway: config'
		moves "$(submit -p a)"
		sandbox start slurmctld
		moves "$(submit -p a)"
	done
}

@test "a torn, foreign or newer state file gives one line and a cold start" {
	a_to_b -p a:1x1 -p b:1x4
	fill a
	state=$CLUSTER/state/spillway_state
	for fault in 'torn or damaged' 'not a Spillway state file' 'a newer Spillway'; do
		sandbox stop slurmctld
		case $fault in
		torn*) truncate -s -20 "$state" ;;
		not*) cp "$CLUSTER/state/node_state" "$state" ;;
		*) sed -i '1s/1$/99/' "$state" ;;
		esac
		sandbox start slurmctld
		moves "$(submit -p a)"
		(($(log_count "error: sched/spillway: starting cold.*$fault") == 1))
	done
}

@test "files that cannot be written give one line each, and jobs still move" {
	balance 'spillway_routes=a>b,spillway_tune_period=1s' -p a:1x1 -p b:1x2
	wait_until mkdir "$CLUSTER/state/spillway_state.new"
	fill a
	wait_until log_has 'error: sched/spillway: cannot write .*spillway_state'
	moves "$(submit -p a)"
	holds_for 6 true
	(($(log_count 'cannot write') == 1))
}

@test "a full disk keeps the old file, and gives one line" {
	needs_root
	start_cluster -p a:1x1 -p b:1x1
	mkdir disk
	mount -t tmpfs -o size=32k tmpfs disk || skip "cannot mount"
	teardown() { umount -l "$CLUSTER/work/disk" && stop_cluster; }
	rebalance "spillway_routes=a>b,spillway_metrics_file=$PWD/disk/spillway.prom"
	wait_until test -s disk/spillway.prom
	fill_disk() { cat /dev/zero >>disk/ballast || log_has 'cannot write .*No space left'; }
	wait_until fill_disk
	fill a
	moves "$(submit -p a)"
	holds_for 2 grep -q '^spillway_cpu_seconds_total' disk/spillway.prom
	(($(log_count 'cannot write') == 1))
}

@test "going back to stock backfill loses no guest" {
	a_to_b -p a:1x1 -p b:1x1
	blocker=$(fill a)
	guest=$(submit -p a --wrap 'until [ -e go ]; do sleep 0.2; done')
	moves "$guest"
	waiting=$(submit -p a)
	switch_scheduler backfill
	job_is "$guest" RUNNING b
	touch go
	wait_until job_is "$guest" COMPLETED b
	scancel "$blocker"
	wait_until job_is "$waiting" RUNNING a
}

@test "a receiver that is removed is skipped, and no job is lost" {
	balance 'spillway_routes=a>b+c' -p a:1x1 -p b:1x1 -p c:1x1
	fill a
	scontrol update node=b-1 state=drain reason=test
	blocker=$(fill c)
	job=$(submit -p a)
	sandbox unset PartitionName=b
	wait_until log_has "spillway_routes: no partition matches 'b'; skipped"
	scancel "$blocker"
	moves "$job" c
}

@test "a requeued guest whose home has gone stays where it can run" {
	a_to_b -p b:1x1 -p a:1x1
	blocker=$(fill a)
	guest=$(submit -p a)
	moves "$guest"
	scancel "$blocker"
	wait_until jobs_are 1
	scontrol delete partition=a
	scontrol requeue "$guest"
	wait_until log_has "spillway: stay JobId=$guest partition=b reason=home_down"
	make_due "$guest"
	wait_until job_is "$guest" RUNNING b
}

@test "a plugin built for other records says so, and moves nothing" {
	other=$BATS_TEST_TMPDIR/other
	make -s -C "$build" padded-plugin PADDED="$other"
	start_cluster -p a:1x1 -p b:1x1 --params 'spillway_routes=a>b' --plugin-dir "$other"
	fill a
	job=$(submit -p a)
	wait_until log_has 'error: sched/spillway: built for job records of [0-9]+ bytes'
	stays "$job"
	status_is '.running == false'
}
