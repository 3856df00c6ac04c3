#!/usr/bin/env bats
# Move-and-start, for each way of submitting a job.
# shellcheck disable=SC2016,SC2154 # text for jobs and jq; the helpers' variables

load balancing

@test "a batch job starts in the idle neighbour, under its own id" {
	balance spillway_groups=a+b -p a:1x2 -p b:1x4
	fill a
	job=$(submit -p a -c 2 --wrap 'srun printenv SLURM_JOB_PARTITION SLURM_JOB_ID; sleep 300' -o out)
	moves "$job"
	wait_until grep -qx "$job" out
	[[ $(head -n 1 out) == b ]]
	log_has "sched/spillway: move JobId=$job from=a to=b cpus=2 waited=[0-9]+s donor_level=200% t2=100% receiver_level=0% t1=100%$"
	log_has 'sched/spillway: state partition=a from=[a-z]+ to=[a-z]+ level=[0-9]+% t1=100% t2=100%$'
}

@test "srun and salloc start in the neighbour" {
	a_to_b -p a:1x1 -p b:1x2
	fill a
	[[ $(timeout 60 srun -Q -p a -t 5 printenv SLURM_JOB_PARTITION) == b ]]
	[[ $(timeout 60 salloc -Q -p a -t 5 srun printenv SLURMD_NODENAME) == b-1 ]]
}

@test "a job that home can start stays there" {
	balance spillway_groups=a+b --default-delays -p a:1x2 -p b:1x4
	for _ in 1 2 3; do job=$(submit -p a); done
	moves "$job"
	wait_until jobs_are 2 -t running -p a
	(($(log_count 'spillway: move ') == 1))
}

@test "a waiting job moves when room appears" {
	a_to_b -p a:1x1 -p b:1x1
	fill a
	blocker=$(fill b)
	job=$(submit -p a)
	is_refused "$job" 'above_t1 with_guest=200% t1=100%'
	scancel "$blocker"
	moves "$job"
}

@test "stock backfill runs, and so do heterogeneous jobs" {
	balance spillway_groups=a+b -p a:2x1 -p b:2x1
	[[ $(scontrol show config) =~ SchedulerType\ +=\ sched/spillway ]]
	blocker=$(fill a)
	job=$(submit -p a : -p a -t 10)
	wait_until log_has "skip JobId=$job .*reason=heterogeneous"
	scancel "$blocker"
	wait_until jobs_are 2 -t running -p a
	[[ $(sdiag) == *'backfilled heterogeneous job components: 2'* ]]
	not log_has 'spillway: move |empty job list|Unspecified error'
}

@test "the marker joins the admin's own comment" {
	a_to_b -p a:1x1 -p b:1x1
	fill a
	job=$(submit -p a --hold)
	scontrol update job "$job" AdminComment='ticket 42'
	scontrol release "$job"
	moves "$job"
	job_has "$job" admin_comment 'ticket 42 spillway:from=a'
	scontrol requeuehold "$job"
	wait_until job_has "$job" admin_comment 'ticket 42'
}

@test "a requeued guest goes home, and runs there" {
	a_to_b -p a:1x1 -p b:1x1
	blocker=$(fill a)
	job=$(submit -p a)
	moves "$job"
	scontrol requeue "$job"
	wait_until job_is "$job" PENDING a
	log_has "spillway: return JobId=$job from=b to=a"
	scancel "$blocker"
	wait_until jobs_are 1
	make_due "$job"
	wait_until job_is "$job" RUNNING a
	job_has "$job" admin_comment '(null)'
}

@test "a guest whose node fails goes home, even with the plugin off" {
	a_to_b -p a:1x1 -p b:1x1
	fill a
	job=$(submit -p a)
	moves "$job"
	rebalance spillway_mode=off
	scontrol update node=b-1 state=down reason=test
	wait_until job_is "$job" PENDING a
}

has_two_rows() {
	[[ $(sacct -nPXaD -j "$1" -o partition,state | sort | paste -sd,) == 'a|PENDING,b|REQUEUED' ]]
}

@test "a requeued guest goes home though its node is set down while it ends" {
	a_to_b --accounting -p a:1x1 -p b:2x1 KillWait=200
	fill a
	job=$(submit -p a --wrap 'trap "" TERM; touch ready; sleep 300')
	moves "$job"
	wait_until test -e ready
	node=$(job_field "$job" NodeList)
	scontrol requeue "$job"
	is_paused() { (($(SLURM_TIME_FORMAT=%s job_field "$job" EligibleTime) > EPOCHSECONDS)); }
	wait_until is_paused
	job_is "$job" COMPLETING b
	scontrol update node="$node" state=down reason=test
	wait_until job_is "$job" PENDING a
	stays "$job"
	wait_until has_two_rows "$job"
}

@test "so does one whose requeue was cut short under sched/backfill" {
	a_to_b --accounting -p a:1x1 -p b:2x1 KillWait=200
	fill a
	occupy b -w b-2
	job=$(submit -p a --wrap 'trap "" TERM; touch ready; sleep 300')
	moves "$job"
	wait_until test -e ready
	scontrol update node=b-1 state=drain reason=test
	switch_scheduler backfill
	scontrol requeue "$job"
	scontrol update node=b-1 state=down reason=test
	wait_until job_is "$job" PENDING b
	switch_scheduler spillway
	wait_until job_is "$job" PENDING a
	wait_until has_two_rows "$job"
}

@test "a job whose requeue at home was cut short can move, and come back" {
	a_to_b -p a:1x1 -p b:1x1 KillWait=200
	job=$(submit -p a --wrap '[ -e ready ] || trap "" TERM; touch ready; sleep 300')
	wait_until test -e ready
	scontrol update node=a-1 state=drain reason=test
	scontrol update partition=b state=down
	scontrol requeue "$job"
	scontrol update node=a-1 state=down reason=test
	make_due "$job"
	scontrol update partition=b state=up
	moves "$job"
	scontrol requeue "$job"
	wait_until job_is "$job" PENDING a
}

@test "jobs that race the receiver's own either start or keep their place" {
	a_to_b -p a:1x1 -p b:1x1
	fill a
	for _ in 1 2 3 4 5 6; do
		submit -p b -J owner >/dev/null &
		job=$(submit -p a -J racer)
		priority=$(job_field "$job" PriorityLong)
		wait $!
		wait_until jobs_are 1 -t running -p b
		wait_until jobs_are 1 -t pending
		job_is "$job" RUNNING b ||
			{ job_is "$job" PENDING a && job_has "$job" PriorityLong "$priority"; }
		scancel -n racer
		scancel -n owner
		wait_until jobs_are 1
	done
}

@test "a start that the select plugin refuses leaves the record as it was" {
	a_to_b -p a:2x2 -p 'b:3x2 OverSubscribe=EXCLUSIVE DefMemPerCPU=700 DefaultTime=5'
	fill a
	occupy b -w b-2
	scontrol update partition=b state=down
	job=$(submit_untimed -p a -N 2 -n 4 --contiguous)
	array=$(submit_untimed -p a -N 2 -n 4 --contiguous -a 1-3)
	wait_until is_planned "$job"
	# Slurm fills in an array's times when it first looks at it.
	wait_until not job_has "$array" AccrueTime N/A
	before=$(record_of "$job" && record_of "$array")
	scontrol update partition=b state=up
	is_refused "$job" no_nodes
	wait_until log_has "skip JobId=$array .*no_nodes"
	diff <(echo "$before") <(record_of "$job" && record_of "$array")
}

@test "held, dependent and future jobs are no load, and move once released" {
	a_to_b -p a:1x1 -p b:1x4
	blocker=$(fill a)
	held=$(submit -p a --hold)
	dependent=$(submit -p a -d "afterany:$blocker")
	future=$(submit -p a --begin now+1hour)
	holds_for 2 jobs_are 3 -t pending -p a
	wait_until status_is 'p("a") | .level == 1 and .waiting == 0'
	scontrol release "$held"
	scontrol update job "$dependent" Dependency=
	make_due "$future"
	for job in "$held" "$dependent" "$future"; do moves "$job"; done
}

@test "a partition that the user sets by hand is the job's home" {
	# Without accounting, Slurm 26.05 fails to change a job's partition.
	balance 'spillway_routes=c>b' --accounting -p a:1x1 -p b:1x1 -p c:1x1
	fill a
	fill c
	job=$(submit -p a)
	stays "$job"
	scontrol update job "$job" partition=c
	moves "$job" b c
	scontrol requeue "$job"
	wait_until job_is "$job" PENDING c
}

@test "a constraint, a required node and an excluded node are honoured, quietly" {
	a_to_b -p 'a:1x1 Features=old,x86' -p 'b:2x2 Features=new,x86'
	fill a
	is_refused "$(submit -p a -C old)" features
	is_refused "$(submit -p a -w a-1)" features
	job=$(submit -p a -C x86 -x b-1)
	moves "$job"
	job_has "$job" NodeList b-2
	not log_has 'No nodes satisfy|never runnable'
}

@test "a job in several partitions is left to Slurm between those, and is shared demand" {
	balance spillway_groups=a+b -p a:1x2 -p b:1x2 -p c:1x2
	fill a
	fill b
	job=$(submit -p a,b -n 2)
	wait_until log_has "skip JobId=$job .*reason=multi_partition"
	wait_until status_is '[p("a", "b", "c") | .level] == [1.5, 1.5, 0]'
	jobs_are 0 -t running -p c
}

@test "a huge throttled array moves task by task, within throttle and lending limit" {
	balance 'spillway_routes=a>b,spillway_max_lend=50%' -p a:1x4 -p b:2x20 \
		MaxArraySize=100001 MaxJobCount=200000
	array=$(submit -p a -a '1-100000%20')
	wait_until jobs_are 16 -t running -p b
	wait_until jobs_are 4 -t running -p a
	wait_until status_is 'p("a") | .level == 1 and .waiting == 0 and .guests_out == 16'
	[[ $(squeue -h -t pending -o '%P %K') == 'a 21-100000%20' ]]
	[[ $(squeue -h -t pending -O admin_comment:0) == '(null)' ]]
	log_has "move JobId=[0-9]+ .* task=${array}_[0-9]+$"

	scontrol update job "$array" ArrayTaskThrottle=30
	wait_until jobs_are 20 -t running -p b
	wait_until log_has "skip JobId=$array to=b reason=max_lend"
	wait_until status_is 'p("a").waiting == 6'
	holds_for 1 jobs_are 24 -t running
}

@test "every task of an array runs once, the last one too" {
	a_to_b -p a:1x1 -p b:1x2
	fill a
	submit -p a -a 1-5 --wrap 'echo $SLURM_ARRAY_TASK_ID $SLURM_JOB_PARTITION >>ran'
	wait_until jobs_are 1
	[[ $(sort ran | paste -sd,) == '1 b,2 b,3 b,4 b,5 b' ]]
}

@test "a guest of an exclusive partition shares nodes again at home" {
	a_to_b -p a:1x4 -p 'b:1x2 OverSubscribe=EXCLUSIVE'
	blocker=$(fill a)
	job=$(submit -p a -n 2)
	moves "$job"
	sandbox restart slurmctld
	scancel "$blocker"
	occupy a
	scontrol requeue "$job"
	wait_until job_is "$job" PENDING a
	make_due "$job"
	wait_until job_is "$job" RUNNING a
	job_has "$job" NumCPUs 2
	job_has "$job" admin_comment '(null)'
}

@test "a job moves without accounting, though backfill has not looked at it" {
	a_to_b -p a:1x1 -p b:1x1
	fill a
	blocker=$(occupy b)
	rebalance 'spillway_routes=a>b,bf_interval=3600'
	job=$(submit -p a)
	# Meanwhile Slurm 23.11 and 24.05 call its account invalid.
	holds_for 3 job_is "$job" PENDING a
	scancel "$blocker"
	wait_until job_is "$job" RUNNING b
}
