#!/usr/bin/env bats
# Jobs that queue in a receiver too: to preempt, or once they have waited long.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load lending

# scavenge RUNNING: as many more wait.
scavenge() {
	submit -p s -t 600 -a "1-$(($1 + 4))" "${@:2}"
	wait_until jobs_are "$1" -t running -p s
}

# Slurm itself miscounts a requeued task that is cancelled in its pause.
CANCELLED='PartitionName=s Nodes=b-[1-2] PriorityTier=1 PreemptMode=CANCEL'

preemptions() {
	log_count 'preempted JobId'
}

@test "a busy scavenger keeps guests out, unless they may preempt it" {
	condo spillway_allow@b=preemptible
	scavenge 4
	job=$(own_job -n 2 -N 1)
	is_refused "$job" above_t1
	rebalance 'spillway_routes=a>b,spillway_via@b=g,spillway_allow@b=preemptible+preempt'
	moves "$job" g
	log_has "queue JobId=$job from=a to=b why=preempt .* via=g"
	log_has "move JobId=$job from=a to=b cpus=2 .* via=g"
	(($(preemptions) == 2))
	wait_until status_is 'p("b") | .cpus_lent == 2 and .cpus_preemptable == 2 and .queued_in == 0'
	scontrol requeue "$job"
	is_back_home "$job"
}

@test "idle room goes first, though scavengers wait for it" {
	condo spillway_allow@b=preemptible+preempt
	occupy s -n 2 -w b-1
	wait_until is_planned "$(submit -p s -N 2 -n 4)"
	job=$(own_job -n 2 -t 600 --no-requeue)
	is_refused "$job" preemptible
	moves "$(own_job -n 2 -t 600)" g
	holds_for 1 jobs_are 1 -t running -p s
	not log_has 'spillway: queue'
}

@test "an array preempts for as many tasks as may be lent, on its owner's nodes" {
	condo spillway_allow=preemptible+preempt,spillway_max_lend=50% --accounting "$CANCELLED" \
		-p 'c:1x4 PriorityTier=10 PreemptMode=OFF Weight=0' \
		'PartitionName=g Nodes=b-[1-2],c-1 State=DRAIN PriorityTier=2'
	scavenge 4
	own_job -a 1-20
	wait_until jobs_are 2 -t running -p g -w 'b-[1-2]'
	holds_for 2 jobs_are 2 -t running -p g
	(($(preemptions) == 2))
	[[ $(squeue -h -r -t pending -p a -o '%P %x' | sort -u) == 'a ' ]]
	cancel_all
	wait_until counts_are_zero
}

@test "nothing is preempted for a job that could not start then" {
	condo spillway_allow@b=preemptible+preempt 'PartitionName=a Nodes=a-1 PriorityTier=5 PreemptMode=OFF'
	occupy b -w b-1
	occupy b -w b-2
	scavenge 2
	is_refused "$(own_job -N 1 -n 2)" no_nodes
	(($(preemptions) == 0))
}

@test "jobs that queue twice count against the limits of their home" {
	condo spillway_allow@b=preemptible+preempt --accounting "$CANCELLED"
	partition_qos a MaxJobsPerUser=2
	scavenge 4
	array=$(own_job -a 1-8)
	wait_until jobs_are 2 -t running -p g
	wait_until log_has "skip JobId=$array to=b reason=home_limit"
	holds_for 2 jobs_are 2 -t running -p g
	cancel_all
	wait_until counts_are_zero
}

@test "observe mode counts a job that would preempt, and queues none" {
	condo spillway_allow@b=preemptible+preempt,spillway_patience=1s,spillway_mode=observe
	scavenge 4
	job=$(own_job)
	wait_until log_has "would_move JobId=$job from=a to=b"
	stays "$job"
}

# Home is full for long. The receiver's nodes come free at different times.
busy_receiver() {
	balance "spillway_routes=a>b,spillway_patience=2s${1:+,$1}" -p 'a:2x2 DefaultTime=20' \
		-p 'b:2x2 DefaultTime=5' "${@:2}"
	home=$(fill a -t 600)
	first=$(occupy b -n 2 -w b-1 -t 10)
	second=$(occupy b -n 2 -w b-2 -t 30)
}

@test "a wide job that has waited gets its turn, ahead of a younger one" {
	busy_receiver
	wide=$(submit_untimed -p a -N 2 -n 4)
	queues_twice "$wide" a,b
	explained "$wide" '.stay.reason == "queued_twice"'
	younger=$(submit -p b -n 2 -t 60)
	guest=$(submit -p a -t 60 --comment spillway:yes)
	scancel "$first"
	holds_for 3 jobs_are 1 -t running -w b-1,b-2
	scancel "$second"
	moves "$wide"
	job_has "$wide" TimeLimit 20:00
	job_is "$younger" PENDING b
	scancel "$guest"
	wait_until log_has "move JobId=$wide from=a to=b cpus=4"
}

@test "a job that starts at home after all is as it was" {
	busy_receiver '' --accounting
	partition_qos b MaxSubmitJobsPerUser=9
	job=$(own_job -N 2 -n 4)
	queues_twice "$job" a,b
	scancel "$home"
	wait_until log_has "unqueue JobId=$job to=b reason=starts_at_home"
	job_is "$job" RUNNING a
	scontrol requeue "$job"
	is_back_home "$job"
	cancel_all
	wait_until counts_are_zero
}

@test "the second partition is taken away with the mode, the route, or a hold" {
	busy_receiver spillway_mode=off -p c:1x2 'PartitionName=b Nodes=b-[1-2] DefaultTime=5'
	job=$(submit_untimed -p a -N 2 -n 4 -x c-1)
	before=$(record_of "$job") by_slurm='^(AccrueTime|NumNodes)='
	for undo in 'rebalance spillway_routes=a>b,spillway_patience=2s,spillway_mode=off' \
		'rebalance spillway_routes=a>c,spillway_patience=2s' 'scontrol update partition=b state=drain'; do
		rebalance 'spillway_routes=a>b,spillway_patience=2s'
		queues_twice "$job" a,b
		$undo
		wait_until job_is "$job" PENDING a
		wait_until job_has "$job" TimeLimit 20:00
		diff <(grep -Ev "$by_slurm" <<<"$before") <(record_of "$job" | grep -Ev "$by_slurm")
	done
	scontrol update partition=b state=up
	queues_twice "$job" a,b
	scontrol hold "$job"
	wait_until job_is "$job" PENDING a
}

@test "a job outlives the removal of the partition in which it queues too" {
	busy_receiver spillway_via=g 'PartitionName=g Nodes=b-[1-2] State=DRAIN'
	job=$(submit -p a -N 2 -n 4)
	queues_twice "$job"
	sandbox unset PartitionName=g
	wait_until job_is "$job" PENDING a
	stays "$job"
}

@test "no job is left in two queues by a crash, or a switch to sched/backfill" {
	busy_receiver spillway_via=g -p c:1x2 'PartitionName=g Nodes=b-[1-2],c-1 State=DRAIN'
	job=$(submit -p a -N 1 -n 2 -t 60)
	queues_twice "$job"
	[[ $(squeue -h -j "$job" -o %x) == c-1 ]]
	wait_until grep -aq SPILLWAY_QUEUED "$CLUSTER/state/job_state"
	sandbox kill slurmctld
	sandbox start slurmctld
	wait_until log_has "unqueue JobId=$job to=b reason=changed"
	queues_twice "$job"
	switch_scheduler backfill
	job_is "$job" PENDING a
	[[ ! $(squeue -h -j "$job" -o %x) ]]
}

@test "a user who changes the partition of such a job has the last word" {
	busy_receiver '' -p c:2x2
	fill c
	job=$(submit -p a -N 2 -n 4)
	queues_twice "$job" a,b
	# With no accounting, Slurm can answer this with some older error.
	wait_until scontrol update job "$job" partition=c
	wait_until log_has "unqueue JobId=$job to=b reason=changed"
	stays "$job" c
}

@test "few jobs queue twice, and none where it would be worse off or preempt" {
	busy_receiver '' DefMemPerCPU=100 'PartitionName=b Nodes=b-[1-2] DefMemPerCPU=50'
	is_refused "$(submit -p a -N 2 -n 4)" memory
	submit -p a -N 2 -n 4 --mem 100 -a 1-30
	wait_until log_has 'spillway: queue'
	holds_for 5 not log_has_more_than 8 'spillway: queue'
	sandbox stop slurmctld
	printf '%s\n' PreemptType=preempt/partition_prio PreemptMode=REQUEUE \
		'PartitionName=s Nodes=b-1 PriorityTier=0' >>"$CLUSTER/slurm.conf"
	sandbox start slurmctld
	wait_until log_has 'skip JobId=.* reason=would_preempt'
}

@test "such a job gets onto no other owner's nodes, by a requeue or as the partition grows" {
	busy_receiver spillway_via=g -p c:2x2 'PartitionName=g Nodes=b-[1-2] State=DRAIN'
	job=$(submit -p a -N 2 -n 4)
	queues_twice "$job"
	scontrol update partition=g nodes='b-[1-2],c-[1-2]'
	wait_until log_has "unqueue JobId=$job to=b reason=changed"
	queues_twice "$job"
	scancel "$job"
	wait_until log_has "unqueue JobId=$job to=b reason=not_runnable"
	job_is "$job" CANCELLED a
	scontrol requeue "$job"
	make_due "$job"
	holds_for 4 jobs_are 0 -t running -p g
}

@test "a job whose home is deleted under it still runs, where it was checked" {
	busy_receiver spillway_via=g -p c:2x2 'PartitionName=g Nodes=b-[1-2],c-[1-2] State=DRAIN'
	scontrol create partition=other nodes='a-[1-2]'
	scancel "$home"
	fill other -t 600
	job=$(submit -p a -N 2 -n 4)
	queues_twice "$job"
	wait_until 10 scontrol delete partition=a || skip "this Slurm keeps a partition that a job names"
	holds_for 2 job_is "$job" PENDING
	scancel "$first" "$second"
	wait_until job_has "$job" NodeList 'b-[1-2]'
}

@test "a job that waits its turn does not keep another from preempting" {
	condo 'spillway_routes=a>b+c,spillway_via=g,spillway_allow=preemptible+preempt,spillway_patience@c=1s,bf_max_job_test=1' \
		-p 'c:1x2 PriorityTier=10 PreemptMode=OFF Features=rare' 'NodeName=spare CPUs=2 Features=rare' \
		'PartitionName=g Nodes=b-[1-2],c-1 State=DRAIN PriorityTier=2' --accounting
	scontrol update partition=a nodes=a-1,spare
	occupy a -n 2 -w spare -t 600
	fill c
	scavenge 4
	queues_twice "$(own_job -C rare)"
	moves "$(own_job)" g
}

@test "a job that has run at home pays the receiver's rate for a run there" {
	balance 'spillway_routes=a>b,spillway_patience=1s' -p 'a:1x2 TRESBillingWeights=CPU=5' -p b:1x2
	receiver=$(fill b)
	job=$(submit -p a -n 2)
	wait_until job_is "$job" RUNNING a
	scontrol requeue "$job"
	fill a -t 600
	make_due "$job"
	queues_twice "$job" a,b
	scancel "$receiver"
	moves "$job"
	gets "$job" billing=2
}
