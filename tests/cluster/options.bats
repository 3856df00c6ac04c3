#!/usr/bin/env bats
# What each option changes.
# shellcheck disable=SC2016,SC2154 # text for jobs and jq; the helpers' variables

load balancing

@test "nothing moves without a route, or against one" {
	start_cluster -p a:1x1 -p b:1x1
	wait_until log_has 'no routes.*add spillway_groups='
	fill a
	job=$(submit -p a)
	stays "$job"
	rebalance 'spillway_routes=b>a'
	stays "$job"
	rebalance 'SPILLWAY_Routes=a>b'
	moves "$job"
}

@test "a bad option is named, nothing moves, and slurmctld runs on" {
	start_cluster -p a:1x1 -p b:1x1 --params spillway_groups=a+b,spillway_neighbors=2
	wait_until log_has "error: sched/spillway: unknown option 'spillway_neighbors'; the nearest is spillway_neighbours"
	fill a
	job=$(submit -p a)
	stays "$job"
	rebalance "spillway_groups=a+b,spillway_t1=%n%s,spillway_metrics_file=$PWD/metrics"
	wait_until grep -qs '^spillway_info{mode="error"' metrics
	log_has "error: sched/spillway: spillway_t1: bad value '%n%s'"
	stays "$job"
	rebalance spillway_groups=a+b
	moves "$job"
}

@test "off moves nothing" {
	balance spillway_groups=a+b,spillway_mode=off -p a:1x1 -p b:1x1
	fill a
	stays "$(submit -p a)"
}

@test "observe changes no job, books its guests, and tells how long they waited" {
	balance spillway_groups=a+b,spillway_mode=observe,spillway_tune_period=1s -p a:1x4 -p b:1x3
	blocker=$(fill a)
	job=$(submit -p a)
	submit -p a -a 1-3
	wait_until status_is '.observed.would_move == 3'
	log_has "spillway: would_move JobId=$job from=a to=b cpus=1 "
	holds_for 2 jobs_are 4 -t pending -p a
	(($(log_count 'spillway: would_move ') == 3))
	job_has "$job" admin_comment '(null)'
	scancel "$blocker"
	wait_until status_is '.observed | .started == 3 and .wait_mean >= 2'
	wait_until log_has 'spillway: observed would_move=3 started=3 wait_mean=[1-9]'
}

@test "T1 bounds how full guests make the receiver" {
	balance 'spillway_routes=a>b+c,spillway_t1=50%,spillway_t1@c=3' -p a:1x1 -p b:1x4 -p c:1x4
	fill a
	array=$(submit -p a -a 1-8)
	wait_until log_has "skip JobId=$array .*reason=above_t1"
	holds_for 1 jobs_are 3 -t pending
	jobs_are 2 -t running -p b
	jobs_are 3 -t running -p c
}

@test "T2 keeps the head of the queue at home" {
	balance 'spillway_routes=a>b,spillway_t2=200%,spillway_move_cost=1s' -p a:1x2 -p b:1x8
	fill a
	first=$(submit -p a) second=$(submit -p a) third=$(submit -p a)
	moves "$third"
	is_refused "$second" 'below_t2 level=200% t2=200%'
	stays "$first"
}

@test "a fixed number of neighbours is a hard limit" {
	balance spillway_groups=a+b+c,spillway_neighbours=1,spillway_move_cost=1s \
		-p a:1x1 -p b:1x1 -p c:1x1
	fill a
	fill b
	job=$(submit -p a)
	is_refused "$job" not_neighbour
	stays "$job"
	rebalance spillway_groups=a+b+c,spillway_neighbours=2
	moves "$job" c
}

@test "a job that home cannot place moves after move_cost, though home has room" {
	balance 'spillway_routes=a>b,spillway_move_cost=3s' --accounting -p a:2x2 -p b:1x2
	occupy a -w a-1
	occupy a -w a-2
	job=$(submit -p a -c 2)
	moves "$job"
	log_has "move JobId=$job .* waited=([3-9]|[1-9][0-9])s donor_level=100%"
}

# first_to_move OPTIONS: of a long job and a later short one, prints which got b.
first_to_move() {
	balance "spillway_routes=a>b,$1" -p a:1x1 -p b:1x1
	fill a
	blocker=$(fill b)
	submit -p a -J long -t 600
	is_refused "$(submit -p a -J short -t 2)" above_t1
	scancel "$blocker"
	wait_until jobs_are 1 -t pending
	moved=$(squeue -h -t running -p b -o %j)
}

@test "the shortest job on offer goes first" {
	first_to_move ''
	[[ $moved == short ]]
}

@test "order=priority keeps the site's order" {
	first_to_move spillway_order=priority
	[[ $moved == long ]]
}

@test "offer=arrival offers a job once" {
	balance 'spillway_routes=a>b,spillway_offer=arrival' -p a:1x1 -p b:1x1
	fill a
	blocker=$(fill b)
	early=$(submit -p a)
	is_refused "$early" offered_once
	scancel "$blocker"
	stays "$early"
	moves "$(submit -p a)"
}

@test "with hysteresis a donor gives until it is well below T2" {
	balance 'spillway_routes=a>b,spillway_t2=300%,spillway_hysteresis=100%' -p a:1x2 -p b:1x8
	fill a
	submit -p a -a 1-4
	holds_for 2 jobs_are 4 -t pending
	submit -p a
	wait_until jobs_are 3 -t running -p b
	holds_for 1 jobs_are 2 -t pending
}

@test "an owner lends for short jobs only, and only so much" {
	balance 'spillway_routes=a>b,spillway_max_guest_time@b=30m,spillway_max_lend@b=50%' \
		-p a:1x2 -p b:1x4
	fill a
	is_refused "$(submit -p a -t 31)" 'guest_time limit=1860s max=1800s'
	is_refused "$(submit -p a -t 0)" guest_time
	moves "$(submit -p a -t 30 -n 2)"
	is_refused "$(submit -p a -t 30)" 'max_lend with_guest=75% max=50%'
}

@test "a job, its user or its account can opt out" {
	needs_root
	a_to_b -p a:1x1 -p b:1x4
	rebalance "spillway_routes=a>b,spillway_skip_users=nobody+$USER_A,spillway_skip_accounts=pipeline"
	fill a
	is_refused "$(submit -p a --comment 'run 7, Spillway:No')" opted_out
	is_refused "$(as "$USER_A" submit -p a --comment spillway:yes)" opted_out
	is_refused "$(submit -p a -A pipeline)" opted_out
	moves "$(as "$USER_B" submit -p a --comment spillway:notes)"
}

@test "jobs=unpinned and jobs=opt-in narrow what moves" {
	balance 'spillway_routes=a>b,spillway_jobs=unpinned' -p a:1x1 -p b:1x4
	fill a
	is_refused "$(submit -p a)" opted_out
	moves "$(submit)"
	rebalance 'spillway_routes=a>b,spillway_jobs=opt-in'
	is_refused "$(submit)" opted_out
	moves "$(submit -p a --comment spillway:yes)"
}

@test "refusals are logged only on request, and then once per job and reason" {
	start_cluster -p a:1x1 -p 'b:1x1 MaxTime=5' --params 'spillway_routes=a>b'
	fill a
	submit -p a
	wait_until status_is '.refusals.time_limit == 1'
	not log_has 'spillway: skip'
	rebalance 'spillway_routes=a>b'
	job=$(submit -p a -t 2-0)
	is_refused "$job" 'time_limit limit=2-00:00:00 max=00:05:00$'
	stays "$job"
	(($(log_count "skip JobId=$job ") == 1))
}
