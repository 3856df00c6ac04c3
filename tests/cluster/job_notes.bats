#!/usr/bin/env bats
# What an ordinary user can learn of a waiting job, from its SystemComment.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load lending

has_note() {
	wait_until job_has "$1" system_comment "spillway: $2"
}

has_no_note() {
	wait_until job_has "$1" system_comment '(null)'
}

# explain_as USER ARGUMENT...: from a folder that the user can enter.
explain_as() {
	[[ -e spillway ]] || cp "$(command -v spillway)"{,-conf} .
	as "$1" ./spillway explain "${@:2}"
}

@test "a user reads the obstacle on each route, and PrivateData hides it from others" {
	needs_root
	balance 'spillway_routes=a>b+c+d' -p a:1x1 -p b:1x1 -p 'c:1x1 MaxTime=5' -p d:1x1 PrivateData=jobs
	fill a
	fill d
	guest=$(own_job)
	moves "$guest"
	job=$(own_job -a 1-3)
	has_note "$job" 'above_t1=b,d time_limit=c'
	SQUEUE_PARTITION=d run -0 explain_as "$USER_A" "${job}_2"
	[[ $output == *'is PENDING'*'to b (above_t1): it would fill'*'to c (time_limit)'* ]]
	explain_as "$USER_A" --json "$job" | json_holds '[.routes[].receiver.name] == ["b", "d", "c"]'
	run -0 explain_as "$USER_A" "$guest"
	[[ $output == *'moved from a to b'* ]]
	run -1 explain_as "$USER_B" "$job"
	[[ $output == *"no job $job"* ]]
	stayer=$(own_job --comment spillway:no)
	has_note "$stayer" 'opted_out=*'
	run -0 explain_as "$USER_A" "$stayer"
	[[ $output == *'It stays (opted_out)'* ]]
}

@test "a note goes when the job starts or is held, and with the mode and the plugin" {
	a_to_b -p a:1x1 -p b:1x1
	home=$(fill a) receiver=$(fill b)
	first=$(submit -p a) second=$(submit -p a) third=$(submit -p a) fourth=$(submit -p a)
	has_note "$fourth" above_t1=b
	scontrol hold "$third"
	scancel "$home" "$receiver"
	wait_until jobs_are 2 -t running -j "$first,$second"
	for job in "$first" "$second" "$third"; do has_no_note "$job"; done
	rebalance 'spillway_routes=a>b,spillway_mode=observe'
	has_no_note "$fourth"
	holds_for 2 job_has "$fourth" system_comment '(null)'
	rebalance 'spillway_routes=a>b'
	has_note "$fourth" above_t1=b
	switch_scheduler backfill
	has_no_note "$fourth"
}

@test "only the front of a queue has notes" {
	a_to_b -p a:1x1 -p b:1x1
	fill a
	fill b
	for _ in {1..40}; do job=$(submit -p a); done
	has_note $((job - 10)) above_t1=b
	has_no_note "$job"
}

@test "an owner who waits behind guests is told when they end, and the delay is counted" {
	needs_root
	a_to_b -p a:1x1 -p b:1x4
	fill a
	occupy b -t 600
	guest=$(submit -p a -t 30)
	moves "$guest"
	moves "$(submit -p a -t 60)"
	too_wide=$(submit -p b -n 4)
	owner=$(as "$USER_A" submit -p b -n 2)
	has_note "$owner" "guests_end=$(job_field "$guest" EndTime)"
	has_no_note "$too_wide"
	run -0 explain_as "$USER_A" "$owner"
	[[ $output == *"but for guests"*"$(job_field "$guest" EndTime)"* ]]
	explained "$owner" '.guests_end > now + 1700'
	wait_until status_is 'p("b") | .behind_guests == 1 and .owner_delay >= 2'
	run -0 spillway status
	[[ $output == 'Waiting:'*'b 2 jobs'*'Lent:'*'b 2 of 4 CPUs'*'Behind guests: b 1 job now'* ]]
}
