#!/usr/bin/env bats
# A guest goes only where Slurm would admit it, and is no worse off. Jobs are an
# ordinary user's, since Slurm waives much for root.
# shellcheck disable=SC2016,SC2154 # text for jobs and jq; the helpers' variables

load balancing

# forbids REASON SETTING UNDO [SBATCH OPTION]...: b refuses a job, then takes it.
forbids() {
	local job
	scontrol update partition=b "$2"
	job=$(own_job "${@:4}")
	is_refused "$job" "$1"
	scontrol update partition=b "$3"
	moves "$job"
	scancel "$job"
}

@test "the receiver's limits on time and size hold" {
	a_to_b -p a:2x1 -p b:2x2
	fill a
	forbids time_limit MaxTime=9 MaxTime=10
	forbids size MaxNodes=1 MaxNodes=2 -N 2
	forbids size MinNodes=2 MinNodes=1
}

@test "the receiver's rules of access hold" {
	needs_root
	a_to_b -p a:1x1 -p b:1x4
	fill a
	forbids access RootOnly=yes RootOnly=no
	forbids access ReqResv=yes ReqResv=no
	forbids access AllocNodes=elsewhere AllocNodes=ALL
	forbids access AllowGroups=root AllowGroups=ALL
}

@test "the receiver's lists of accounts and QOS hold, quietly" {
	a_to_b --accounting -p a:1x1 -p b:1x4
	manage add account other
	manage add qos other
	controller_knows 'QOS=other'
	fill a
	forbids access DenyAccounts=users DenyAccounts=other
	forbids access AllowAccounts=other AllowAccounts=users
	forbids access DenyQos=normal DenyQos=other
	forbids access AllowQos=other AllowQos=normal
	not log_has 'not permitted to use'
}

@test "a partition that is not up neither takes nor gives" {
	a_to_b -p a:1x1 -p b:1x4
	fill a
	for state in DOWN DRAIN INACTIVE; do
		forbids receiver_down "State=$state" State=UP
	done
	log_has 'spillway: state partition=b from=[a-z]+ to=down .*routes=skipped'
	job=$(own_job --hold)
	scontrol update partition=a State=DOWN
	scontrol release "$job"
	stays "$job"
	scontrol update partition=a State=UP
	moves "$job"
}

@test "a job without its licenses stays" {
	a_to_b -p a:1x1 -p b:1x2 Licenses=tool:1
	fill a
	holder=$(occupy b -L tool)
	job=$(own_job -L tool)
	stays "$job"
	scancel "$holder"
	moves "$job"
}

@test "a move needs an association in the receiver, and is charged to it" {
	a_to_b --accounting -p a:1x1 -p b:1x2
	manage add account lab
	manage add user "$USER_A" account=lab partition=a
	controller_knows 'Account=lab .*Partition=a'
	fill a
	job=$(own_job -A lab)
	is_refused "$job" association
	stays "$job"
	(($(log_count "JobId=$job .*(association|account)") == 1))

	manage add user "$USER_A" account=lab partition=b
	moves "$job"
	id=$(sacctmgr -nP show assoc account=lab partition=b format=id)
	is_charged() { [[ $(sacct -nPXa -j "$job" -o partition,associd) == "b|$id" ]]; }
	wait_until is_charged
	cancel_all
	wait_until counts_are_zero
}

@test "the receiver's partition QOS holds" {
	a_to_b --accounting -p 'a:1x4 DefaultTime=60' -p b:1x8
	partition_qos b MaxTRESPerJob=cpu=2 MaxWall=30 MaxSubmitJobsPerUser=2
	fill a
	is_refused "$(own_job -n 3)" 'limit limit=QOSMaxCpuPerJobLimit'
	is_refused "$(as "$USER_A" submit_untimed -p a)" 'limit limit=QOSMaxWall'
	moves "$(own_job)"
	moves "$(own_job)"
	is_refused "$(own_job)" 'limit limit=QOSMaxSubmitJobPerUserLimit'
}

@test "a user at the submit limit of their own QOS can still move" {
	a_to_b --accounting -p a:1x1 -p b:1x2
	partition_qos b MaxWall=60
	manage modify qos normal set MaxSubmitJobsPerUser=2
	wait_until job_is "$(own_job)" RUNNING a
	controller_knows 'MaxSubmitJobsPU=2'
	moves "$(own_job)"
	not own_job
}

@test "no job escapes a limit of its home" {
	needs_root
	a_to_b --accounting -p a:1x2 -p b:1x4
	partition_qos a MaxJobsPerUser=1
	wait_until job_is "$(own_job)" RUNNING a
	occupy a
	as "$USER_B" submit -p a -n 2 --comment spillway:no
	job=$(own_job)
	stays "$job"
	moves "$(as "$USER_C" submit -p a)"
	job_is "$job" PENDING a
}

@test "a guest keeps the memory and the time of home, and srun works inside it" {
	a_to_b -p 'a:1x2 DefMemPerCPU=500 MaxTime=30' -p 'b:1x2 DefMemPerCPU=50 DefaultTime=5'
	fill a
	job=$(as "$USER_A" submit_untimed -p a -n 2 -o out --wrap 'srun printenv SLURM_MEM_PER_CPU; sleep 300')
	moves "$job"
	job_has "$job" TimeLimit 30:00
	[[ $(job_field "$job" tres-alloc) == cpu=2,mem=1000M,* ]]
	has_run() { [[ $(<out) == $'500\n500' ]]; }
	wait_until has_run

	scontrol update partition=a MaxTime=40
	scontrol requeue "$job"
	wait_until job_is "$job" PENDING a
	make_due "$job"
	moves "$job"
	job_has "$job" TimeLimit 40:00
}

@test "a job stays where it would take more CPUs or get less memory" {
	a_to_b -p 'a:1x4 RealMemory=8000' -p 'b:1x8 MaxMemPerCPU=1000'
	fill a
	is_refused "$(own_job --mem-per-cpu 2000)" 'more_cpus cpus=2 home=1'
	is_refused "$(own_job --mem 3000)" more_cpus
	is_refused "$(own_job --exclusive)" more_cpus
	moves "$(own_job -c 3 --mem 3000)"
}

@test "whole nodes are traded only for their like" {
	balance 'spillway_routes=a>b/c>d' -p a:1x4 -p 'b:1x4 OverSubscribe=EXCLUSIVE' \
		-p 'c:1x4 OverSubscribe=EXCLUSIVE' -p 'd:1x4 RealMemory=4000'
	fill a
	fill c
	is_refused "$(own_job)" more_cpus
	moves "$(own_job -n 4)"
	is_refused "$(own_job -p c --mem 0)" '(memory|above_t1)' c
	job=$(own_job -p c)
	moves "$job" d c
	job_has "$job" NumCPUs 4
}

@test "a job is not moved to a higher billing rate unless that is allowed" {
	a_to_b -p 'a:1x1 TRESBillingWeights=CPU=2' -p 'b:1x1 TRESBillingWeights=CPU=3'
	fill a
	job=$(own_job)
	is_refused "$job" 'dearer billing=3 home=2'
	rebalance 'spillway_routes=a>b,spillway_allow=dearer'
	moves "$job"
	[[ $(job_field "$job" tres-alloc) == *billing=3* ]]
}

@test "a job is not moved to where it can be preempted unless that is allowed" {
	a_to_b -p a:1x1 -p b:1x1 'PartitionName=urgent Nodes=b-1 PriorityTier=9' \
		PreemptType=preempt/partition_prio PreemptMode=REQUEUE
	fill a
	job=$(own_job)
	is_refused "$job" preemptible
	rebalance 'spillway_routes=a>b,spillway_allow@b=preemptible'
	moves "$job"
	occupy urgent
	wait_until job_is "$job" PENDING a
}

@test "a guest preempts nothing" {
	a_to_b -p a:1x2 -p 'b:2x2 PriorityTier=9' 'PartitionName=scavenger Nodes=b-[1-2]' \
		PreemptType=preempt/partition_prio PreemptMode=CANCEL
	fill a
	occupy scavenger -w b-1
	occupy scavenger -w b-2
	is_refused "$(own_job -c 2)" no_nodes
	holds_for 1 jobs_are 2 -t running -p scavenger
}

@test "preemption by QOS is neither used nor newly risked" {
	a_to_b --accounting -p a:1x2 -p b:2x2 \
		PreemptType=preempt/qos PreemptMode=CANCEL
	manage add qos high preempt=normal
	manage modify account users set qos+=high
	controller_knows 'QOS=high'
	scontrol update partition=a AllowQos=normal
	fill a
	is_refused "$(own_job)" preemptible

	cancel_all
	scontrol update partition=a AllowQos=ALL
	wait_until job_is "$(own_job -q high -n 2)" RUNNING a
	occupy b -w b-1
	occupy b -w b-2
	is_refused "$(own_job -q high -c 2)" no_nodes
	jobs_are 2 -t running -p b
}

@test "a guest is not time-sliced, and slices no other job" {
	a_to_b -p a:1x2 -p 'b:2x2 OverSubscribe=FORCE:2' PreemptMode=GANG
	fill a
	occupy b -w b-1
	job=$(own_job)
	is_refused "$job" preemptible
	rebalance 'spillway_routes=a>b,spillway_allow=preemptible'
	moves "$job"
	job_has "$job" NodeList b-2
}

@test "no node is powered up unless that is allowed" {
	a_to_b -p a:1x1 -p 'b:1x1 State=CLOUD'
	fill a
	job=$(own_job)
	is_refused "$job" asleep
	rebalance 'spillway_routes=a>b,spillway_allow=power_up'
	wait_until job_is "$job" CONFIGURING b
}
