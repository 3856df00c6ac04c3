#!/usr/bin/env bats
# `spillway status` on a running plugin.
# shellcheck disable=SC2154 # helpers' variables, and bats's stderr

load helpers

has_row() {
	spillway status --noheader --parsable2 | cut -d'|' -f1-3,5- | grep -qxF "$1"
}

shows() {
	[[ $(spillway status 2>&1) == *"$1"* ]]
}

@test "it shows states, thresholds and their sources, and guests" {
	start_cluster -p a:1x2 -p b:1x4 -p c:1x1 \
		--params 'spillway_routes=a>b,spillway_t1@b=50%'
	submit -p a -a 1-6
	wait_until has_row 'a|donor|2|1|default|1|default|1|default|2|0|2'
	wait_until has_row 'b|neutral|0.5|0.5|fixed|1|default|0|default|0|2|0'
	run -0 spillway status
	[[ ${lines[3]} == 'PARTITION  STATE  '* && ${lines[4]} == 'a  '*' donor '*' 200% '* ]]
	[[ ${lines[6]} == 'c  '*unrouted* && $output == *'mode=on '*' moves=2 '* ]]
	spillway status --json | json_holds '.running and (.stale | not) and .routes[0].moves == 2'
	SLURM_CONF=/nonexistent spillway status --conf "$CLUSTER/slurm.conf"
}

@test "observe mode ends in an answer" {
	start_cluster -p a:1x1 -p b:1x1 --params spillway_groups=a+b,spillway_mode=observe
	wait_until shows 'No job would have moved'
	blocker=$(submit -p a)
	wait_until job_is "$blocker" RUNNING a
	job=$(submit -p a)
	wait_until shows '1 job would have moved'
	holds_for 3 job_is "$job" PENDING
	scancel "$blocker"
	wait_until shows '1 of them started, after a further wait of'
	spillway status --json | json_holds '.observed.wait_mean >= 3 and .moves == 0'
}

@test "it says when nothing moves, and when the plugin has stopped" {
	start_cluster -p a:1x1 -p b:1x1
	wait_until shows 'No route is set'
	set_params spillway_groups=a+b,spillway_mode=off
	wait_until shows 'The mode is off'
	set_params spillway_groups=a+b,spillway_t3=1
	wait_until shows "bad options: unknown option 'spillway_t3'"
	run -1 spillway status
	sandbox stop slurmctld
	run -1 --separate-stderr spillway status
	[[ ! $output && $stderr == *'the plugin is not running'* ]]
}

@test "another scheduler is named" {
	start_cluster -p a:1x1 --scheduler sched/backfill
	run -1 spillway status
	[[ $output == *'not running'*'SchedulerType=sched/backfill'* ]]
}

@test "an ordinary user is told who may ask" {
	needs_root
	start_cluster -p a:1x1
	wait_until spillway status
	cp "$(command -v spillway)"{,-conf} .
	run -1 as "$USER_A" ./spillway status
	[[ $output == *'no permission'*'root or SlurmUser'* ]]
}
