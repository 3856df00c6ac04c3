#!/usr/bin/env bats
# A move is judged by what Slurm would really allocate, not by what was asked.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load balancing

@test "memory per node is billed for each node that the guest would get" {
	weights=TRESBillingWeights=CPU=1,Mem=1G
	a_to_b -p "a:1x8 $weights" -p "b:4x2 $weights"
	fill a
	is_refused "$(own_job -n 8 --mem 8G)" 'dearer billing=40 home=16'
	moves "$(own_job -n 8 --mem-per-cpu 1G)"
}

@test "a guest takes one free node rather than scraps of several that cost more" {
	weights=TRESBillingWeights=CPU=1,Mem=1G
	a_to_b -p "a:1x4 $weights" -p "b:3x4 $weights"
	fill a
	occupy b -n 2 -w b-1
	occupy b -n 2 -w b-2
	job=$(own_job -n 4 --mem 4G)
	moves "$job"
	gets "$job" cpu=4,mem=4G,node=1
}

@test "all of a large node's memory counts against the lending limit and T1" {
	balance 'spillway_routes=a>b+c,spillway_max_lend@b=25%,spillway_t1@c=50%' \
		-p a:1x8 -p 'b:1x16 RealMemory=500000' -p 'c:1x16 RealMemory=500000'
	fill a
	job=$(own_job -c 2 --mem 0)
	is_refused "$job" 'max_lend with_guest=100% max=25%'
	is_refused "$job" 'above_t1 with_guest=100% t1=50%'
}

@test "whole nodes and rounded cores count against the lending limit" {
	balance 'spillway_routes=a>b,spillway_max_lend=25%,spillway_allow=dearer' -p a:1x2 \
		'NodeName=b-1 Sockets=1 CoresPerSocket=6 ThreadsPerCore=2' 'PartitionName=b Nodes=b-1' \
		SelectTypeParameters=CR_Core_Memory
	fill a
	moves "$(own_job)"
	is_refused "$(own_job)" 'max_lend with_guest=33%'
}

@test "a waiting job's whole nodes count against the group limit that it shares" {
	a_to_b --accounting -p a:1x4 -p b:3x4
	manage modify user "$USER_A" set GrpTRES=cpu=8
	controller_knows 'GrpTRES=cpu=8'
	fill a -t 600
	occupy b -N 2 -n 8 -w 'b-[1-2]'
	wait_until is_planned "$(own_job -p b -N 2 --exclusive -w 'b-[1-2]')"
	is_refused "$(own_job -N 1 --exclusive -t 60)" group_limit
	is_refused "$(own_job -t 60)" group_limit
	moves "$(own_job -N 1 --exclusive -t 5)"
}

@test "a guest leaves a waiting job its user's run minutes" {
	needs_slurm 24.05
	a_to_b --accounting -p a:1x2 -p b:2x2
	partition_qos b MaxTRESRunMinsPerUser=cpu=150
	fill a -t 600
	occupy b -n 2 -w b-1
	wait_until is_planned "$(own_job -p b -n 2 -w b-1 -t 50)"
	is_refused "$(own_job -t 60)" group_limit
	moves "$(own_job -t 40)"
}

@test "rounding up to a core with two threads is a matter of the bill" {
	threads='Sockets=1 CoresPerSocket=4 ThreadsPerCore=2 Gres=gpu:1'
	balance 'spillway_routes=a>b' SelectTypeParameters=CR_Core_Memory -p 'a:1x4 Gres=gpu:1' \
		"NodeName=b-[1-3] $threads" 'PartitionName=b Nodes=b-[1-3]'
	occupy a --gres gpu:1
	job=$(own_job --gres gpu:1)
	is_refused "$job" 'dearer billing=2 home=1'
	is_refused "$(own_job --gres gpu:1 -N 1 -n 2 --threads-per-core 1)" 'more_cpus cpus=4 home=2'
	moves "$(own_job --gres gpu:1 -c 2)"
	scontrol update partition=b TRESBillingWeights=CPU=0.5
	moves "$job"
	gets "$job" cpu=2,mem=200M
	rebalance 'spillway_routes=a>b,spillway_allow=dearer'
	moves "$(own_job --gres gpu:1)"
}

@test "sockets and idle threads are traded for their like" {
	node='Sockets=2 CoresPerSocket=2 ThreadsPerCore=2'
	a_to_b SelectTypeParameters=CR_Socket_Memory "NodeName=a-1 $node" "NodeName=b-[1-3] $node" \
		'PartitionName=a Nodes=a-1' 'PartitionName=b Nodes=b-[1-3]'
	fill a
	moves "$(own_job)"
	moves "$(own_job -n 2 --threads-per-core 1)"
	moves "$(own_job -c 5)"
}

@test "of a receiver's kinds of node, the guest gets one that is no worse" {
	a_to_b -p a:1x4 'NodeName=b-1 CPUs=8' 'NodeName=b-2 CPUs=2' 'NodeName=b-3 CPUs=4' \
		'PartitionName=b Nodes=b-[1-3]'
	fill a
	job=$(own_job --exclusive)
	moves "$job"
	job_has "$job" NodeList b-3
}

@test "features that all nodes must share, or that are counted, are honoured" {
	a_to_b -p 'a:2x1 Features=red,blue' 'NodeName=b-1 CPUs=1' 'NodeName=b-[2,4] CPUs=1 Features=red' \
		'NodeName=b-[3,5] CPUs=1 Features=blue' 'PartitionName=b Nodes=b-[1-5]'
	fill a
	job=$(own_job -N 2 -C '[red|blue]')
	moves "$job"
	job_has "$job" NodeList 'b-[2,4]'
	job=$(own_job -N 2 -C 'blue*2')
	moves "$job"
	job_has "$job" NodeList 'b-[3,5]'
}

@test "a guest leaves each idle GPU an equal share of CPUs and memory" {
	a_to_b -p 'a:1x8 Gres=gpu:1' -p 'b:1x8 Gres=gpu:2'
	fill a
	is_refused "$(own_job -c 8)" idle_gpus
	is_refused "$(own_job)" idle_gpus
	is_refused "$(own_job --gpus 1 -c 5)" idle_gpus
	is_refused "$(own_job --gpus 1 --mem 9000)" idle_gpus
	scancel -t pending
	moves "$(own_job --gpus 1 -c 2)"
	moves "$(own_job -c 2)"
	is_refused "$(own_job)" idle_gpus
	gets "$(occupy b --gpus 1 -c 4 --mem 8000)" cpu=4
}

@test "or the site's default per GPU" {
	a_to_b -p a:1x8 -p 'b:1x8 Gres=gpu:2 DefCpuPerGPU=2 DefMemPerGPU=4000'
	fill a
	is_refused "$(own_job -c 5)" idle_gpus
	is_refused "$(own_job --mem 9000)" idle_gpus
	moves "$(own_job -c 4 --mem 8000)"
}

@test "a guest that GPU jobs can preempt may take all" {
	balance 'spillway_routes=a>b,spillway_allow=preemptible' -p a:1x8 -p 'b:1x8 Gres=gpu:2' \
		'PartitionName=gpu Nodes=b-1 PriorityTier=9' PreemptType=preempt/partition_prio PreemptMode=REQUEUE
	fill a
	moves "$(own_job -c 8)"
}

@test "but not one that only staff can preempt, nor one that keeps others off" {
	a_to_b -p 'a:1x8 Gres=gpu:2' -p 'b:1x8 Gres=gpu:2' PreemptType=preempt/partition_prio \
		PreemptMode=REQUEUE 'PartitionName=staff Nodes=ALL PriorityTier=9 AllowGroups=root'
	fill a
	is_refused "$(own_job -c 8)" idle_gpus
	is_refused "$(own_job --gpus 1 --exclusive=user)" idle_gpus
	moves "$(own_job --gpus 2 --exclusive=user)"
}

@test "shards count as parts of a GPU" {
	a_to_b GresTypes=gpu,shard -p 'a:1x8 Gres=gpu:2,shard:8' -p 'b:1x8 Gres=gpu:2,shard:8'
	fill a
	is_refused "$(own_job --gres shard:2 -c 3)" idle_gpus
	moves "$(own_job --gres shard:2 -c 2)"
}

@test "a guest gets the nodes that the topology would give any job" {
	a_to_b -p a:4x1 -p b:20x1
	switches 'SwitchName=home Nodes=a-[1-4]' \
		'SwitchName=s1 Nodes=b-[1-3]' 'SwitchName=s2 Nodes=b-[4-6]' 'SwitchName=s3 Nodes=b-[7-9]' \
		'SwitchName=s4 Nodes=b-[10-12]' 'SwitchName=s5 Nodes=b-[13-14]' 'SwitchName=s6 Nodes=b-[15-16]' \
		'SwitchName=s7 Nodes=b-[17-20]' 'SwitchName=top Switches=home,s[1-7]'
	fill a
	job=$(own_job -N 4)
	moves "$job"
	job_has "$job" NodeList 'b-[17-20]'
}
