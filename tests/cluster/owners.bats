#!/usr/bin/env bats
# Plans that a simple count of CPUs gets wrong, and nodes that no plan needs.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load balancing

@test "an unplanned job does not count on a node that a reservation will take" {
	balance 'spillway_routes=a>b,bf_interval=3600' -p a:1x4 -p b:3x4
	fill a -t 600
	occupy b -n 2 -w b-2
	occupy b -n 4 -w b-3 -t 600
	scontrol create reservation=soon nodes=b-1 users=root start=now+20minutes duration=300
	submit -p b -N 1 -n 4 -t 60
	is_refused "$(submit -p a -n 2 -t 300)" planned
}

# The owner's job is planned for the end of the first of two that run.
two_ends() {
	balance "spillway_routes=a>b${1:+,$1}" -p a:1x1 -p b:2x8
	fill a -t 600
	occupy b -n 4 -t 20 -w b-1
	occupy b -n 8 -t 34 -w b-2
	owner=$(submit -p b -N 1 -n 8 -t 5)
	follower=$(submit -p b -n 2 -t 32)
	wait_until is_planned "$follower"
	planned=$(job_field "$owner" StartTime)
}

plan_holds() {
	replan
	wait_until job_has "$owner" StartTime "$planned"
	job_is "$follower" PENDING b
}

@test "a short guest does not shift the windows in which Slurm merges ends" {
	two_ends
	is_refused "$(submit -p a -t 2)" end_window
	moves "$(submit -p a -t 15)"
	plan_holds
}

@test "with linear windows it moves, and the plan holds" {
	two_ends bf_window_linear=1
	moves "$(submit -p a -t 2)"
	plan_holds
}

@test "a long guest on another node is not merged with the end that a job waits for" {
	a_to_b -p a:1x1 -p 'b:2x2 Gres=gpu:1' 'NodeName=spare CPUs=2' \
		'PartitionName=b Nodes=b-[1-2],spare'
	fill a -t 600
	occupy b -w b-1 --gres gpu:1 -t 2
	occupy b -w b-2 --gres gpu:1 -t 20
	owner=$(submit -p b -N 2 --gres gpu:1)
	wait_until is_planned "$owner"
	is_refused "$(submit -p a -t 30)" end_window
	moves "$(submit -p a -t 40)"
}

@test "an array's first task is safe, though Slurm shows the plan of its last" {
	a_to_b -p a:1x1 -p b:2x4
	fill a -t 600
	occupy b -n 2 -w b-1 -t 10
	occupy b -n 1 -w b-1 -t 120
	occupy b -n 4 -w b-2 -t 600
	wait_until is_planned "$(submit -p b -c 3 -a 1-2 -t 200)"
	is_refused "$(submit -p a -t 60)" planned
}

# Only b-1 has a GPU and the feature, and it is busy. The other nodes are idle.
one_special_node() {
	balance "spillway_routes=a>b${1:+,$1}" -p a:1x1 'NodeName=b-1 CPUs=2 Gres=gpu:1 Features=rare RealMemory=64000' \
		'NodeName=b-[2-4] CPUs=2' 'PartitionName=b Nodes=b-[1-4]'
	fill a -t 600
	occupy b -w b-1 -n 2 --gres gpu:1 -t 60
}

@test "an array claims only the nodes that suit it" {
	one_special_node
	submit -p b --gres gpu:1 -a 1-5
	submit -p b -C rare -a 1-5
	submit -p b --mem 32000 -a 1-5
	wait_until is_planned "$(submit -p b -w b-1 -a 1-5)"
	moves "$(submit -p a -t 300)"
}

@test "so do unplanned jobs, however many, and those with no limit" {
	one_special_node bf_interval=3600
	submit -p b -C rare -t 0
	for minutes in {1..20}; do submit -p b --gres gpu:1 -t "$minutes"; done
	moves "$(submit -p a -t 0)"
}

# unplanned_owner [SBATCH OPTION]...: b-1 has room, but not for this job.
unplanned_owner() {
	as "$USER_B" submit -p b "$@"
	is_refused "$(own_job -t 300)" planned
}

@test "a job that another user's node is closed to is safe" {
	needs_root
	balance 'spillway_routes=a>b,bf_interval=3600' -p a:1x1 -p 'b:2x4 ExclusiveUser=YES'
	fill a -t 600
	wait_until job_is "$(as "$USER_C" submit -p b -w b-1 -t 600)" RUNNING b
	wait_until job_is "$(own_job -p b -w b-2)" RUNNING b
	unplanned_owner
}

@test "a job that MaxCPUsPerNode holds up is safe" {
	balance 'spillway_routes=a>b,bf_interval=3600' -p a:1x1 -p 'b:2x8 MaxCPUsPerNode=4'
	fill a -t 600
	occupy b -n 4 -w b-1 -t 600
	occupy b -n 2 -w b-2
	unplanned_owner -N 1 -n 4
}

@test "a job that the topology holds up is safe" {
	balance 'spillway_routes=a>b,bf_interval=3600' -p a:1x1 -p b:5x1
	switches 'SwitchName=home Nodes=a-1' 'SwitchName=s1 Nodes=b-1' 'SwitchName=s2 Nodes=b-2' \
		'SwitchName=s3 Nodes=b-[3-5]'
	fill a -t 600
	occupy b -w b-1 -t 600
	occupy b -w b-3
	occupy b -w b-4 -t 600
	scontrol update node=b-2 state=drain reason=test
	unplanned_owner -N 2
}

@test "a job moves once its license is free, though Slurm has not looked at it again" {
	balance 'spillway_routes=a>b,bf_interval=3600' -p a:1x1 -p b:1x2 Licenses=tool:1
	fill a
	holder=$(occupy b -L tool)
	job=$(submit -p a -L tool --nice=100)
	wait_until job_has "$job" Reason Licenses
	wait_until job_has "$(submit -p a --comment spillway:no)" Reason Resources
	scancel "$holder"
	moves "$job"
}
