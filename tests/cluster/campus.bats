#!/usr/bin/env bats
# A made-up campus, with owners, a scavenger, GPUs, threads, billing and fair share.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load balancing

campus() {
	needs_root
	balance "$1" --accounting "$(sed 's/ QOS=[a-z0-9]*//' "$top/tests/data/sites/campus.conf")"
}

@test "campus: long jobs borrow the other node of normal, within their QOS" {
	campus 'spillway_routes=long>normal'
	partition_qos long MaxTRESPerUser=cpu=4
	occupy normal -N 2 -n 16 -w 'c[1-2]'
	is_refused "$(as "$USER_A" submit -p long)" 'memory memory=2000M home=4000M' long
	array=$(as "$USER_A" submit -p long -c 2 -a 1-4)
	wait_until log_has "skip JobId=$array to=normal reason=home_limit"
	holds_for 2 jobs_are 2 -t running -w d1
	gets "${array}_1" cpu=2,mem=4000M
}

@test "campus: old GPUs' jobs move to new ones, within their QOS, if the bill may rise" {
	campus 'spillway_routes=v100>a100'
	lasting_partition_qos v100 MaxTRESPerUser=gres/gpu=2
	occupy v100 --gres gpu:2
	array=$(as "$USER_A" submit -p v100 --gres gpu:1 -a 1-4)
	is_refused "$array" dearer v100
	rebalance 'spillway_routes=v100>a100,spillway_allow=dearer'
	wait_until jobs_are 2 -t running -p a100
	wait_until log_has "skip JobId=$array to=a100 reason=home_limit"
	holds_for 2 jobs_are 2 -t running -p a100
}

@test "campus: public jobs enter no closed partition, strand no GPU and pay no more" {
	campus spillway_mode=off
	# From 23.02 on, Slurm drops an account that does not exist from AllowAccounts.
	manage add account physics
	controller_knows Account=physics
	rebalance 'spillway_routes=normal>physics+a100+bigmem+scavenger'
	fill normal
	job=$(as "$USER_A" submit -p normal -c 2)
	for refusal in physics/access a100/idle_gpus bigmem/dearer scavenger/preemptible; do
		wait_until log_has "skip JobId=$job to=${refusal%/*} reason=${refusal#*/}"
	done
	moves "$(as "$USER_A" submit -p normal -c 2 --mem 30000)" bigmem normal
}

@test "campus: after a restart, a GPU job is not judged by nodes that have yet to register" {
	campus 'spillway_routes=v100>a100'
	occupy v100 --gres gpu:2
	job=$(as "$USER_A" submit -p v100 --gres gpu:1)
	is_refused "$job" dearer v100
	sandbox stop slurmd-v1
	sandbox restart slurmctld
	holds_for 3 not log_has 'BadConstraints|Insufficient gres'
	sandbox start slurmd-v1
	rebalance 'spillway_routes=v100>a100,spillway_allow=dearer'
	moves "$job" a100 v100
}
