#!/usr/bin/env bats
# Jobs that are submitted with -p a,b.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load lending

a_and_b_are_full() {
	balance "$1" -p a:1x2 -p b:1x2 -p c:1x2 "${@:2}"
	fill a
	fill b
}

@test "such a job moves along the routes of either, and gets its list back" {
	a_and_b_are_full 'spillway_routes=b>c'
	job=$(submit -p a,b -n 2)
	moves "$job" c b
	waiting=$(submit -p a,b -n 2)
	wait_until explained "$waiting" '[.routes[] | .receiver.name, .reason] == ["c", "above_t1"]'
	scontrol requeue "$job"
	is_back_home "$job" a,b
}

@test "its array keeps the list, and each partition's counts come out even" {
	needs_root
	a_and_b_are_full 'spillway_routes=a>c' --accounting
	partition_qos a MaxSubmitJobsPerUser=20
	partition_qos b MaxSubmitJobsPerUser=20
	array=$(as "$USER_A" submit -p a,b -a 1-5)
	wait_until jobs_are 2 -t running -p c
	job_is "${array}_5" PENDING a,b
	scontrol requeue "${array}_1"
	is_back_home "${array}_1" a,b
	cancel_all
	wait_until counts_are_zero
}

@test "it stays if it can start in one of its own, or opts out of the one with the route" {
	balance 'spillway_routes=a>c,spillway_skip_names@a=no*' -p a:1x2 -p b:1x2 -p c:1x2
	fill a
	wait_until job_is "$(submit -p a,b -n 2)" RUNNING b
	is_refused "$(submit -p b,a -J nope)" opted_out b,a
}
