#!/usr/bin/env bats
# Home's limits, isolation, safety and priorities follow the job.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load balancing

# caps LIMIT MOVED REASON: under home's limit, only so many tasks of an array move.
caps() {
	a_to_b --accounting -p a:1x2 -p b:2x8
	lasting_partition_qos a "$1"
	occupy a -n 2 --qos normal
	array=$(own_job -c 2 -a 1-8)
	wait_until log_has "skip JobId=$array to=b reason=home_limit limit=$3"
	holds_for 2 jobs_are "$2" -t running -p b
}

@test "guests count against home's CPUs per user, also after a restart" {
	needs_root
	caps MaxTRESPerUser=cpu=8 4 QOSMaxCpuPerUserLimit
	moves "$(as "$USER_B" submit -p a)"
	sandbox restart slurmctld
	scancel "${array}_1"
	moves "${array}_5"
	holds_for 2 jobs_are 5 -t running -p b
	cancel_all
	wait_until counts_are_zero
}

@test "guests count against home's jobs per user" {
	needs_root
	caps MaxJobsPerUser=3 3 QOSMaxJobsPerUserLimit
}

@test "guests count against home's limits per account" {
	needs_root
	caps MaxTRESPerAccount=cpu=4 2 MaxCpuPerAccount
	is_refused "$(as "$USER_B" submit -p a)" home_limit
}

@test "guests count against home's group limits, beside the jobs at home" {
	caps GrpTRES=cpu=8 3 QOSGrpCpuLimit
}

@test "guests count against home's run minutes" {
	caps GrpTRESRunMins=cpu=70 2 QOSGrpCPURunMinutesLimit
}

@test "guests count against home's nodes per user" {
	needs_root
	caps MaxTRESPerUser=node=1 4 QOSMaxNodePerUserLimit
}

@test "guests count against home's submitted jobs" {
	needs_root
	a_to_b --accounting -p a:1x1 -p b:1x8
	partition_qos a MaxSubmitJobsPerUser=2
	fill a
	moves "$(own_job)"
	moves "$(own_job)"
	is_refused "$(own_job)" 'home_limit limit=QOSMaxSubmitJobPerUserLimit'
}

@test "guests count against the user's association at home" {
	a_to_b --accounting -p a:1x1 -p b:1x8
	manage add account lab
	manage add user "$USER_A" account=lab partition=a MaxJobs=2
	manage add user "$USER_A" account=lab partition=b
	controller_knows 'Account=lab .*Partition=b'
	fill a
	moves "$(own_job -A lab)"
	moves "$(own_job -A lab)"
	is_refused "$(own_job -A lab)" 'home_limit limit=AssocMaxJobsLimit'
}

@test "no job escapes home's budget" {
	a_to_b --accounting -p a:1x1 -p b:1x8
	partition_qos a GrpTRESMins=cpu=100000
	fill a
	job=$(own_job)
	is_refused "$job" home_limit
	scontrol update partition=b qos=a
	moves "$job"
}

@test "no job escapes the budget of its user's association at home" {
	a_to_b --accounting -p a:1x1 -p b:1x8
	for account in timed billed free; do
		manage add account "$account"
		manage add user "$USER_A" account="$account" partition=a,b
	done
	manage modify user "$USER_A" where account=timed partition=a set GrpWall=1000
	manage modify user "$USER_A" where account=billed partition=a set GrpTRESMins=cpu=7777
	controller_knows 'GrpTRESMins=cpu=7777'
	fill a
	is_refused "$(own_job -A timed)" 'home_limit limit=AssocGrpWallLimit'
	is_refused "$(own_job -A billed)" 'home_limit limit=AssocGrpUnknownMinutes'
	moves "$(own_job -A free)"
}

@test "a guest from an ExclusiveUser partition shares no node with other users" {
	needs_root
	a_to_b -p 'a:1x2 ExclusiveUser=YES' -p b:1x4
	fill a
	other=$(as "$USER_B" submit -p b)
	wait_until job_is "$other" RUNNING b
	job=$(own_job)
	is_refused "$job" no_nodes
	scancel "$other"
	moves "$job"
	moves "$(own_job)"
	other=$(as "$USER_B" submit -p b)
	stays "$other" b
	scancel -u "$USER_A"
	wait_until job_is "$other" RUNNING b
}

@test "no guest takes whole switches" {
	needs_slurm 24.05
	balance 'spillway_routes=a>b+c' -p a:1x1 -p 'b:1x1 ExclusiveTopo=YES' -p c:1x1
	fill a
	is_refused "$(own_job --exclusive=topo)" special
	moves "$(own_job)" c
	is_refused "$(own_job)" isolation
}

# tiers MODE [PARTITION LINE]...: ordinary jobs of "urgent" preempt those of b.
tiers() {
	a_to_b -p a:1x1 -p b:1x2 'PartitionName=urgent Nodes=b-1 PriorityTier=5' \
		PreemptType=preempt/partition_prio "PreemptMode=$1" "${@:2}"
	fill a
}

@test "a partition that only root or staff may use makes home no less safe" {
	tiers REQUEUE 'PartitionName=top Nodes=ALL PriorityTier=9 RootOnly=YES' \
		'PartitionName=staff Nodes=ALL PriorityTier=9 AllowGroups=root'
	job=$(own_job)
	is_refused "$job" preemptible
	scontrol update partition=urgent RootOnly=YES
	moves "$job"
}

@test "nor does one that can start nothing" {
	tiers CANCEL 'PartitionName=idle Nodes=ALL PriorityTier=9 State=INACTIVE' \
		'PartitionName=booked Nodes=ALL PriorityTier=9 ReqResv=YES'
	is_refused "$(own_job)" preemptible
}

@test "a job that anybody can preempt at home moves to where anybody can" {
	tiers REQUEUE 'PartitionName=other Nodes=a-1 PriorityTier=5'
	moves "$(own_job --no-requeue)"
}

@test "where preemption is allowed, only what survives it moves" {
	tiers REQUEUE
	rebalance 'spillway_routes=a>b,spillway_allow=preemptible'
	is_refused "$(own_job --no-requeue)" 'preemptible fate=killed'
	in_background srun -Q -p a -t 5 -J interactive sleep 300
	wait_until jobs_are 1 -n interactive
	is_refused "$(squeue -h -n interactive -o %i)" 'preemptible fate=killed'
	moves "$(own_job)"
	scontrol update partition=b PreemptMode=CANCEL
	is_refused "$(own_job)" 'preemptible fate=killed'
}

# Prints the name of the job that gets the one CPU of b, once that is free.
first_to_move() {
	wait_until status_is "p(\"a\").waiting == $1"
	scancel "$blocker"
	wait_until log_has 'spillway: move '
	squeue -h -p b -t running -o %j
}

@test "a short job does not pass one of a much higher priority" {
	a_to_b --accounting -p a:1x1 -p b:1x1 PriorityWeightFairshare=0 PriorityWeightQOS=0 \
		PriorityWeightPartition=13000
	fill a
	blocker=$(fill b)
	own_job -t 600 -J long
	own_job -t 1 -J short --nice=10000
	[[ $(first_to_move 2) == long ]]
}

@test "but it does pass one of a like priority, whatever its age" {
	a_to_b --accounting -p a:1x1 -p b:1x1 PriorityWeightFairshare=0 PriorityWeightQOS=0 \
		PriorityWeightPartition=13000 PriorityWeightAge=1000000 PriorityMaxAge=0:1:0
	fill a
	blocker=$(fill b)
	long=$(own_job -t 600 -J long)
	has_aged() {
		scontrol update job "$long" Nice=$((RANDOM % 100))
		(($(job_field "$long" PriorityLong) > 4 * 13000))
	}
	wait_until has_aged
	own_job -t 1 -J short --nice=1000
	[[ $(first_to_move 2) == short ]]
}
