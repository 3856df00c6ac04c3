#!/usr/bin/env bats
# The sandbox itself, under stock backfill.
# shellcheck disable=SC2016,SC2154 # text for jobs' shells; helpers' variables

load helpers

start_stock() {
	start_cluster --scheduler sched/backfill "$@"
}

gone() {
	[[ $(ps -o state= -p "$1") != [^Z] ]]
}

@test "a job runs in the partition that it names" {
	start_stock -p a:1x2 -p 'b:2x4 MaxTime=20'
	[[ $(sinfo -h -o '%P %D %c %l') == $'a* 1 2 infinite\nb 2 4 20:00' ]]
	job=$(submit -p b --wrap 'echo $SLURM_JOB_PARTITION' -o out)
	wait_until job_is "$job" COMPLETED b
	[[ $(<out) == b ]]
}

@test "daemons and srun listen on loopback only" {
	start_stock --accounting
	in_background srun -t 5 sh -c 'touch started; exec sleep 300'
	wait_until test -e started
	pids=$({ sandbox status | cut -d' ' -f2 && echo $!; } | paste -sd'|')
	addresses=$(ss -Hltnp | grep -E "pid=($pids)," | awk '{ print $4 }')
	# slurmctld, slurmdbd, MariaDB, four slurmd, and srun's own.
	(($(wc -l <<<"$addresses") > 7))
	not grep -v '^127\.0\.0\.1:' <<<"$addresses"
}

@test "down ends every daemon and job, even after slurmctld and slurmd are killed" {
	start_stock -p a:1x2
	submit --wrap '(sleep 300 & echo $! >orphan); echo $$ >task; sleep 300'
	wait_until test -s task
	pids="$(sandbox status | cut -d' ' -f2) $(cat task orphan)"
	sandbox kill slurmctld
	sandbox kill slurmd-a-1
	not gone "$(<task)"
	sandbox down
	for pid in $pids; do wait_until 5 gone "$pid"; done
}

@test "down leaves another sandbox's jobs alone" {
	start_stock -p a:1x1
	submit --wrap 'echo $$ >task; sleep 300'
	wait_until test -s task
	(start_stock -p a:1x1 && stop_cluster)
	not gone "$(<task)"
	sandbox status
}

@test "a controller that dies makes status and down fail" {
	start_stock -p a:1x1
	kill -KILL "$(sandbox status | sed -n 's/^slurmctld //p')"
	wait_until not sandbox status
	run -1 sandbox down
	[[ $output == *'slurmctld ended with status 137'* ]]
}

@test "a job outlives a restart of slurmctld and of its slurmd" {
	start_stock -p a:1x1
	job=$(submit)
	wait_until job_is "$job" RUNNING
	sandbox restart slurmctld
	sandbox restart slurmd-a-1
	holds_for 2 job_is "$job" RUNNING
	cancel_all
}

@test "params, set and unset change the running configuration" {
	start_stock --params bf_continue
	set_params bf_max_job_test=7
	sandbox set 'PartitionName=b Nodes=b-1 MaxTime=5'
	[[ $(scontrol show config) == *'= bf_max_job_test=7,batch_sched_delay=0'* ]]
	[[ $(sinfo -h -p b -o '%N %l') == 'b-1 5:00' ]]
	sandbox unset PartitionName=b
	[[ $(sinfo -h -o %R) == a ]]
	sandbox status
}

@test "with default delays SchedulerParameters can be empty" {
	start_stock --default-delays
	scontrol show config | grep -E '^SchedulerParameters += \(null\)'
	set_params bf_continue
	scontrol show config | grep -E '^SchedulerParameters += bf_continue$'
}

@test "GPUs are counted" {
	start_stock -p 'a:1x4 Gres=gpu:big:1,gpu:small:1'
	for _ in 1 2; do submit --gres gpu:1; done
	job=$(submit --gres gpu:1)
	wait_until jobs_are 2 -t running
	holds_for 2 job_is "$job" PENDING
}

@test "accounting enforces an ordinary user's limit and records the job" {
	start_stock --accounting
	sacctmgr -i modify user "$USER_A" set MaxJobs=1
	first=$(as "$USER_A" submit)
	second=$(as "$USER_A" submit)
	wait_until job_has "$second" Reason AssocMaxJobsLimit
	recorded() { [[ $(sacct -nPXa -j "$first" -o user,state) == "$USER_A|RUNNING" ]]; }
	wait_until recorded
}

@test "several users run jobs as themselves" {
	needs_root
	start_stock
	for user in "$USER_A" "$USER_B" "$USER_C"; do
		as "$user" submit --wrap 'id -un' -o "$user"
		wait_until grep -qsx "$user" "$user"
	done
}

@test "the backup takes over" {
	start_stock --backup -p a:1x2 SlurmctldTimeout=3
	job=$(submit)
	wait_until job_is "$job" RUNNING
	sandbox stop slurmctld
	LOG=$CLUSTER/log/backup.log wait_until 60 log_has 'Running as primary'
	wait_until job_is "$(submit)" RUNNING
	job_is "$job" RUNNING
}

@test "under the fast clock a five-minute job takes seconds" {
	needs_fast_clock
	start_stock --fast-clock 60 -p a:1x1
	job=$(submit --wrap 'sleep 300')
	wait_until 600 job_is "$job" COMPLETED
	[[ $(job_field "$job" TimeUsed) == [5-7]:?? ]]
}

@test "without slurmd a controller holds jobs on a thousand nodes" {
	start_stock --no-slurmd -p a:1000x8
	job=$(submit -N 600)
	wait_until job_is "$job" CONFIGURING
	[[ $(sandbox status) != *slurmd-* ]]
}

@test "a wrapper applies to slurmctld alone" {
	start_stock -p a:1x1 --wrapper 'nice -n 3'
	niceness() { ps -o ni= -p "$(sandbox status | sed -n "s/^$1 //p")"; }
	(($(niceness slurmctld) > $(niceness slurmd-a-1) || $(nice) == 19))
}

@test "a bad configuration is reported and leaves nothing running" {
	CLUSTER=$(mktemp -d /tmp/spillway-test.XXXXXX)
	run -1 sandbox up --scheduler sched/backfill NoSuchKey=1
	[[ $output == *NoSuchKey* ]]
	not pgrep -f "$CLUSTER/munge"
}

@test "a folder that holds other files is refused" {
	CLUSTER=$(mktemp -d /tmp/spillway-test.XXXXXX)
	touch "$CLUSTER/mine"
	run -1 sandbox up --scheduler sched/backfill
	[[ $output == *'not an empty folder'* && $(ls "$CLUSTER") == mine ]]
	run -1 sandbox down
	run -2 sandbox up -p a:two
}
