#!/usr/bin/env bats
# Partitions whose GPUs or memory fill up before their CPUs.
# shellcheck disable=SC2016,SC2154 # text for jobs and jq; the helpers' variables

load balancing

@test "busy GPUs make a donor, and idle CPUs alone make no receiver" {
	a_to_b -p 'a:1x8 Gres=gpu:1' -p 'b:1x8 Gres=gpu:1'
	occupy a --gres gpu:1
	blocker=$(occupy b --gres gpu:1)
	job=$(submit -p a --gpus 1)
	is_refused "$job" 'above_t1 with_guest=200%'
	wait_until status_is 'p("a") | .level == 2 and .state == "donor"'
	wait_until job_is "$(submit -p a -t 5)" RUNNING a
	scancel "$blocker"
	moves "$job"
	[[ $(scontrol -d show job "$job") == *'GRES=gpu'*'IDX:0'* ]]
}

@test "a GPU job needs GPUs, and of its type" {
	balance 'spillway_routes=a>b+c+d' -p 'a:1x4 Gres=gpu:new:1' -p b:1x4 \
		-p 'c:1x4 Gres=gpu:old:1' -p 'd:1x8 Gres=gpu:new:1'
	occupy a --gres gpu:1
	moves "$(submit -p a --gres gpu:new:1)" d
	job=$(submit -p a --gres gpu:new:1)
	is_refused "$job" features
	moves "$(submit -p a --gres gpu:1)" c
	jobs_are 0 -p b
	not log_has 'No nodes satisfy|never runnable'
}

@test "a dearer type of GPU is a dearer move" {
	weights=TRESBillingWeights=CPU=1,GRES/gpu:old=5,GRES/gpu:new=20
	a_to_b --accounting AccountingStorageTRES=gres/gpu,gres/gpu:old,gres/gpu:new \
		-p "a:1x4 Gres=gpu:old:1 $weights" -p "b:1x4 Gres=gpu:new:1 $weights"
	occupy a --gres gpu:1
	is_refused "$(submit -p a --gres gpu:1)" 'dearer billing=21 home=6'
}

@test "T1, max_lend and holes count GPUs" {
	balance 'spillway_routes=a>b,spillway_max_lend=25%' -p 'a:1x16 Gres=gpu:1' -p 'b:2x16 Gres=gpu:2'
	occupy a --gres gpu:1 -t 600
	occupy b --gres gpu:2
	wait_until is_planned "$(submit -p b -N 2 --gres gpu:2)"
	is_refused "$(submit -p a --gres gpu:1 -t 11)" planned
	moves "$(submit -p a --gres gpu:1 -t 5)"
	is_refused "$(submit -p a --gres gpu:1 -t 5)" 'max_lend with_guest=50%'
}

@test "memory makes donors, bounds receivers and leaves holes" {
	balance 'spillway_routes=a>b,spillway_t1=75%' -p 'a:1x8 RealMemory=4000' -p 'b:2x8 RealMemory=4000'
	occupy a --mem 4000 -t 600
	occupy b --mem 4000
	wait_until is_planned "$(submit -p b -N 2 --mem 3000)"
	is_refused "$(submit -p a --mem 3000 -t 5)" 'above_t1 with_guest=88%'
	is_refused "$(submit -p a --mem 2000 -t 11)" planned
	moves "$(submit -p a --mem 2000 -t 5)"
}

@test "drained and reserved nodes are not capacity" {
	a_to_b -p a:3x2 -p b:1x2
	occupy a -w a-1
	scontrol update node=a-2 state=drain reason=test
	scontrol create reservation=kept nodes=a-3 users="$(id -un)" start=now duration=60
	wait_until status_is 'p("a") | .cpus == 2 and .level == 0.5'
}

@test "memory given per node is not halved by wider nodes" {
	a_to_b -p a:2x2 -p b:2x4
	fill a
	is_refused "$(submit -p a -n 4 --mem 1000)" memory
	moves "$(submit -p a -N 2 -n 4 --mem 1000)"
}

@test "a whole node's memory is kept where memory is not scheduled" {
	a_to_b SelectTypeParameters=CR_CPU DefMemPerCPU=0 -p a:1x2 -p 'b:1x2 RealMemory=4000'
	fill a
	is_refused "$(submit -p a --exclusive)" memory
	moves "$(submit -p a)"
}
