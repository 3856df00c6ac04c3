#!/usr/bin/env bats
# Guests enter a closed partition through another, and owners recall them.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load lending

# Two owners share a guest partition, and nothing is preempted.
labs() {
	needs_root
	balance "spillway_routes=a>b+c,$1" -p a:1x1 -p 'b:1x4 AllowGroups=root' \
		-p 'c:1x4 AllowGroups=root' 'PartitionName=g Nodes=b-1,c-1 State=DRAIN' "${@:2}"
	fill a -t 600
}

@test "one guest partition serves two owners, each within its own limit" {
	labs spillway_via=g,spillway_max_lend@b=50%,spillway_max_lend@c=25%
	run ! as "$USER_A" submit -p g
	array=$(own_job -a 1-6)
	wait_until jobs_are 3 -t running -p g
	holds_for 1 jobs_are 2 -t running -w b-1
	log_has 'move JobId=[0-9]+ from=a to=c .* via=g$'
	sandbox restart slurmctld
	wait_until status_is '.moves == 0 and p("b").guests_in == 2 and p("c").cpus_lent == 1 and p("g").guests_in == 0'
	holds_for 1 jobs_are 3 -t running -p g
	explained "${array}_1" '.partition == "g" and (.moved_to | test("^[bc]$"))'
	scontrol requeue "${array}_1"
	is_back_home "${array}_1"
}

@test "an owner that is drained lends nothing, and one whose job waits lends only holes" {
	labs spillway_via=g
	scontrol update partition=b state=drain
	occupy c -n 2 -t 30
	wait_until is_planned "$(submit -p c -n 4)"
	long=$(own_job -t 60)
	is_refused "$long" planned
	is_refused "$long" receiver_down
	moves "$(own_job -t 5)" g
}

@test "a guest takes the first guest partition that admits it" {
	labs 'spillway_via=gone+down+staff+dear+g' 'PartitionName=down Nodes=b-1,c-1 State=DOWN' \
		'PartitionName=staff Nodes=b-1,c-1 State=DRAIN AllowGroups=lp' \
		'PartitionName=dear Nodes=b-1,c-1 State=DRAIN TRESBillingWeights=CPU=2'
	moves "$(own_job)" g
	moves "$(as "$USER_C" submit -p a)" staff
	rebalance 'spillway_routes=a>b,spillway_via=staff+dear'
	job=$(own_job)
	is_refused "$job" dearer
	rebalance 'spillway_routes=a>b,spillway_via=gone+down'
	is_refused "$(own_job)" guest_partition
}

@test "explain names a lasting obstacle before a passing one" {
	labs spillway_via@c=g
	fill b
	fill c
	job=$(own_job)
	wait_until explained "$job" '[.routes[].reason] == ["access", "above_t1"]'
	explained "$(own_job -w a-1)" '.routes[1].reason == "features"'
}

@test "guests that can be recalled need no hole and no limit, and go home with their age" {
	condo spillway_allow@b=preemptible --accounting PriorityWeightAge=1000
	first=$(occupy b -n 2 -w b-1 -t 30)
	owner=$(submit -p b -N 2 -n 4)
	wait_until is_planned "$owner"
	is_refused "$(own_job --no-requeue)" 'preemptible fate=killed'
	guest=$(own_job -n 2 -t 0)
	moves "$guest" g
	age=$(job_field "$guest" AccrueTime)
	sleep 2
	scancel "$first"
	wait_until job_is "$owner" RUNNING b
	is_back_home "$guest"
	log_has "return JobId=$guest from=b to=a recalled=yes"
	job_has "$guest" AccrueTime "$age"
	wait_until status_is '.recalls == 1 and .routes[0].recalls == 1'
	sandbox restart slurmctld
	make_due "$guest"
	wait_until job_has "$guest" Reason Priority
	wait_until job_has "$guest" AccrueTime "$age"
	cancel_all
	wait_until counts_are_zero
}

@test "a recalled guest that is cancelled in its pause leaves no count behind" {
	condo spillway_allow@b=preemptible --accounting
	guest=$(own_job)
	moves "$guest" g
	fill b
	is_back_home "$guest"
	cancel_all
	wait_until counts_are_zero
}

@test "a guest that its user requeues was not recalled, whoever preempts elsewhere" {
	condo spillway_allow@b=preemptible -p 'c:1x1 PriorityTier=9' 'PartitionName=low Nodes=c-1'
	guest=$(own_job)
	moves "$guest" g
	occupy low
	submit -p c
	wait_until log_has 'preempted JobId'
	scontrol requeue "$guest"
	wait_until log_has "return JobId=$guest from=b to=a$"
}

@test "recalls close no route, and no job is recalled again and again" {
	condo spillway_allow@b=preemptible
	array=$(own_job -a 1-4)
	for round in 1 2 3 4 5; do
		wait_until jobs_are 4 -t running -p g
		owner=$(fill b)
		wait_until jobs_are 4 -t pending -p a
		scancel "$owner"
		make_due "$array"
		! poll 5 0.3 log_has "skip JobId=.* reason=preemptible recalls=" || break
	done
	((round < 5))
	moves "$(own_job)" g
	not log_has 'spillway: close'
}

@test "a guest that is exempt from preemption for a while needs a hole" {
	condo spillway_allow@b=preemptible PreemptExemptTime=1:00:00
	occupy b -n 2 -w b-1 -t 30
	wait_until is_planned "$(submit -p b -N 2 -n 4)"
	is_refused "$(own_job -t 60)" planned
}

@test "owners recall by QOS too" {
	condo spillway_allow@b=preemptible --accounting PreemptType=preempt/qos
	manage add qos owner Preempt=normal
	manage modify user root set qos+=owner
	controller_knows '^QOS=owner\('
	first=$(occupy b -n 2 -w b-1 -t 30 -q owner)
	owner=$(submit -p b -N 2 -n 4 -q owner)
	guest=$(own_job -t 600)
	moves "$guest" g
	scancel "$first"
	wait_until job_is "$owner" RUNNING b
	wait_until log_has "return JobId=$guest from=b to=a recalled=yes"
}
