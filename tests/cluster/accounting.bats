#!/usr/bin/env bats
# What slurmdbd and the limit counters say of guests.
# shellcheck disable=SC2016,SC2154 # text for jobs and jq; the helpers' variables

load balancing

@test "after a mixed workload every counter is back at zero, and sacct knows each guest" {
	needs_root
	a_to_b --accounting -p 'a:1x2 TRESBillingWeights=CPU=4' -p 'b:2x2 TRESBillingWeights=CPU=3'
	partition_qos a MaxSubmitJobsPerUser=100
	partition_qos b GrpTRES=cpu=100
	manage add account lab
	manage add user "$USER_A" account=lab partition=a,b
	controller_knows 'Account=lab .*Partition=b'
	blocker=$(fill a)

	requeued=$(as "$USER_A" submit -p a -A lab)
	moves "$requeued"
	scontrol requeue "$requeued"
	as "$USER_A" submit -p a -A lab -a 1-6%3 --wrap 'sleep 1'
	as "$USER_B" submit -p a -a 1-2 --wrap 'sleep 1'
	as "$USER_C" srun -Q -p a -t 5 true
	cancelled=$(as "$USER_B" submit -p a)
	moves "$cancelled"
	scancel "$cancelled"
	wait_until 60 jobs_are 2
	wait_until job_is "$requeued" PENDING a
	not counts_are_zero
	scancel "$blocker" "$requeued"
	wait_until counts_are_zero
	not log_has underflow

	guests_are_recorded() {
		(($(sacct -nPXaD -S now-1hour -o partition,alloctres,admincomment |
			grep -c '^b|billing=3,cpu=1,.*|spillway:from=a$') == 11))
	}
	wait_until guests_are_recorded
	went_home() { [[ $(sacct -nPXa -j "$requeued" -o partition,admincomment) == 'a|' ]]; }
	wait_until went_home
}

@test "the rest of an array is still at home in the accounts" {
	a_to_b --accounting -p a:1x1 -p b:1x1
	fill a
	blocker=$(fill b)
	array=$(submit -p a -a 1-2)
	is_known() { [[ $(sacct -nPXa -j "$array") ]]; }
	wait_until is_known
	scancel "$blocker"
	is_split() { [[ $(sacct -nPXa -j "$array" -o state,partition | sort | paste -sd,) == 'PENDING|a,RUNNING|b' ]]; }
	wait_until is_split
}

@test "a QOS can opt out" {
	balance 'spillway_routes=a>b,spillway_skip_qos=pinned' --accounting -p a:1x1 -p b:1x2
	manage add qos pinned
	manage modify account users set qos+=pinned
	controller_knows QOS=pinned
	fill a
	is_refused "$(as "$USER_A" submit -p a -q pinned)" opted_out
	moves "$(as "$USER_A" submit -p a)"
}

@test "a guest goes home while slurmdbd hangs, and each run has its record" {
	a_to_b --accounting -p a:1x1 -p b:1x1
	fill a
	job=$(submit -p a)
	moves "$job"
	rows_are() { [[ $(sacct -nPXaD -j "$job" -o partition,state | sort | paste -sd,) == "$1" ]]; }
	wait_until rows_are 'b|RUNNING'
	database=$(sandbox status | sed -n 's/^slurmdbd //p')
	kill -STOP "$database"
	scontrol requeue "$job"
	went_home=0
	wait_until 20 job_is "$job" PENDING a || went_home=$?
	kill -CONT "$database"
	((went_home == 0))
	wait_until rows_are 'a|PENDING,b|REQUEUED'
}
