#!/usr/bin/env bats
# A job gets home's defaults wherever it runs, and keeps nothing of a receiver's.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load balancing

# Only b has a default per GPU. blocker has all GPUs of a.
gpu_default_in_receiver() {
	a_to_b -p 'a:1x8 Gres=gpu:4 DefMemPerCPU=500' \
		-p "b:1x8 Gres=gpu:4 DefMemPerGPU=3000 DefCpuPerGPU=1 ${1-}"
	blocker=$(occupy a --gpus 4 -t 600)
}

runs_at_home_with_500M() {
	scontrol update partition=b state=down
	scancel "$blocker"
	wait_until job_is "$1" RUNNING a
	gets "$1" cpu=1,mem=500M
}

@test "a job that was refused keeps nothing of the receiver's default per GPU" {
	gpu_default_in_receiver TRESBillingWeights=CPU=2
	job=$(submit -p a --gpus 1)
	is_refused "$job" dearer
	runs_at_home_with_500M "$job"
}

@test "nor does the rest of an array" {
	gpu_default_in_receiver
	occupy b --gpus 3
	array=$(submit -p a --gpus 1 -a 1-3)
	moves "${array}_1"
	gets "${array}_1" cpu=1,mem=500M
	runs_at_home_with_500M "${array}_3"
}

@test "nor does a guest that has come back" {
	gpu_default_in_receiver
	job=$(submit -p a --gpus 1)
	moves "$job"
	scontrol requeue "$job"
	wait_until job_is "$job" PENDING a
	scontrol update partition=b state=down
	make_due "$job"
	runs_at_home_with_500M "$job"
}

@test "nor one that is released in the receiver while its home is down" {
	a_to_b -p 'a:1x1 DefMemPerCPU=200' -p 'b:1x1 DefMemPerCPU=300' KillWait=200
	fill a
	job=$(submit -p a --wrap 'trap "" TERM; touch ready; until [ -e go ]; do sleep 0.2; done')
	moves "$job"
	wait_until test -e ready
	scontrol requeuehold "$job"
	scontrol update partition=a state=down
	scontrol release "$job"
	job_is "$job" COMPLETING b
	touch go
	wait_until job_is "$job" PENDING a
	job_has "$job" MinMemory 200M
}

@test "a guest gets home's defaults per GPU, whatever the receiver's are" {
	balance 'spillway_routes=a>b+c+d' -p 'a:1x8 Gres=gpu:1 DefCpuPerGPU=2 DefMemPerGPU=8000' \
		-p 'b:1x8 Gres=gpu:1' -p 'c:1x8 Gres=gpu:1 DefCpuPerGPU=4 DefMemPerGPU=9000' \
		-p 'd:1x8 Gres=gpu:1 DefCpuPerGPU=1 DefMemPerGPU=500'
	at_home=$(occupy a --gres gpu:1)
	gets "$at_home" cpu=2,mem=8000M
	array=$(submit -p a --gres gpu:1 -a 1-4 --wrap 'srun true && echo >>stepped; sleep 300')
	wait_until jobs_are 3 -t running -p b,c,d
	for task in 1 2 3; do gets "${array}_$task" cpu=2,mem=8000M; done
	all_stepped() { (($(wc -l <stepped) == 3)); }
	wait_until all_stepped
	scontrol requeuehold "${array}_1"
	wait_until job_is "${array}_1" PENDING a
	scancel "$at_home" "${array}_2" "${array}_3"
	wait_until jobs_are 1 -t running
	gets "${array}_4" cpu=2,mem=8000M
}

@test "what a job asks per GPU is kept, and a receiver's default adds no CPU" {
	a_to_b -p 'a:1x8 Gres=gpu:1' -p 'b:1x8 Gres=gpu:1 DefCpuPerGPU=4 DefMemPerGPU=9000'
	occupy a --gres gpu:1
	job=$(submit -p a --gres gpu:1)
	moves "$job"
	gets "$job" cpu=1,mem=100M
	scancel "$job"
	job=$(submit -p a --gres gpu:1 --cpus-per-gpu 3 --mem-per-gpu 700)
	moves "$job"
	gets "$job" cpu=3,mem=700M
	scontrol requeuehold "$job"
	wait_until job_is "$job" PENDING a
}

@test "tasks with GPUs get the CPUs that they would at home" {
	a_to_b -p 'a:1x16 Gres=gpu:2 DefCpuPerGPU=2' -p 'b:1x16 Gres=gpu:2 DefCpuPerGPU=4'
	for shape in '-n 2 --gpus-per-task 1' '--gpus 2 --ntasks-per-gpu 1'; do
		read -ra options <<<"$shape"
		at_home=$(occupy a "${options[@]}")
		job=$(submit -p a "${options[@]}")
		moves "$job"
		for field in tres-alloc cpus-per-task; do
			job_has "$job" "$field" "$(job_field "$at_home" "$field")"
		done
		cancel_all
	done
}

@test "whole GPU nodes move task by task, and come back as they were" {
	a_to_b -p 'a:1x4 Gres=gpu:2 DefMemPerGPU=1000' -p 'b:2x4 Gres=gpu:2 DefMemPerGPU=3000'
	at_home=$(occupy a --gres gpu:1 --exclusive)
	gets "$at_home" cpu=4,mem=2000M
	array=$(submit -p a --gres gpu:1 --exclusive -a 1-4)
	wait_until jobs_are 2 -t running -p b
	gets "${array}_2" cpu=4,mem=2000M
	scontrol requeuehold "${array}_1"
	wait_until job_is "${array}_1" PENDING a
	moves "${array}_3"
	gets "${array}_3" cpu=4,mem=2000M
}

@test "a job from a partition of single nodes is not spread over several" {
	a_to_b -p 'a:1x4 MaxNodes=1' -p b:2x4
	fill a -N 1
	blocker=$(occupy b -n 2 -w b-1)
	occupy b -n 2 -w b-2
	job=$(own_job -n 4)
	if slurm_is_at_least 26.05; then
		# This Slurm would not run it at home either.
		wait_until job_has "$job" Reason PartitionNodeLimit
		holds_for 3 job_is "$job" PENDING a
		return
	fi
	is_refused "$job" no_nodes
	scancel "$blocker"
	moves "$job"
	job_has "$job" NodeList b-1
}

@test "a job stays where it would lose home's overtime" {
	a_to_b -p 'a:1x1 OverTimeLimit=30' -p 'b:1x1 OverTimeLimit=5'
	fill a
	job=$(own_job)
	is_refused "$job" 'time_limit overtime=00:30:00 max=00:05:00'
	scontrol update partition=b OverTimeLimit=30
	moves "$job"
}
