#!/usr/bin/env bats
# A guest never delays a job that waits in the receiver.
# shellcheck disable=SC2030,SC2031,SC2154 # variables that helpers share

load balancing

# b has two nodes. One is busy for ten minutes, and an owner's job waits for both.
dig_hole() {
	balance "spillway_routes=a>b${1:+,$1}" -p a:1x1 -p b:2x2 "${@:2}"
	fill a -t 600
	blocker=$(occupy b -n 2 -w b-1)
	wide=$(submit -p b -N 2 -n 4)
}

only_short_guests_enter() {
	long=$(submit -p a -t 11)
	is_refused "$long" 'planned hole=[0-9]+s needs=66[0-9]s'
	short=$(submit -p a -t 5)
	moves "$short"
}

@test "a short guest enters a hole, a long one does not, and the owner starts on time" {
	dig_hole
	wait_until is_planned "$wide"
	planned=$(job_field "$wide" StartTime)
	only_short_guests_enter
	holds_for 2 job_is "$long" PENDING a
	wait_until job_has "$wide" StartTime "$planned"
	scancel "$short" "$blocker"
	wait_until job_is "$wide" RUNNING b
	job_is "$long" PENDING a
}

@test "under the fast clock, guests that run to their limit are gone when the owner's turn comes" {
	needs_fast_clock
	balance 'spillway_routes=a>b,bf_interval=20,sched_interval=20' --default-delays \
		--fast-clock 30 -p a:1x1 -p b:2x2
	wait_until() { poll 900 5 "$@"; }
	fill a -t 600
	blocker=$(occupy b -n 2 -w b-1)
	wide=$(submit -p b -N 2 -n 4)
	submit -p a -t 3 -a 1-20
	wait_until job_is "$wide" RUNNING b
	(($(log_count 'spillway: move ') >= 4))
	blocker_end=$(SLURM_TIME_FORMAT=%s job_field "$blocker" EndTime)
	last_guest_end=$(SLURM_TIME_FORMAT=%s squeue -h -t timeout -p b -o %e | sort -n | tail -n 1)
	((last_guest_end <= blocker_end))
}

@test "a fresh job is safe before backfill has planned it" {
	dig_hole bf_interval=3600
	only_short_guests_enter
	not is_planned "$wide"
}

@test "a job beyond bf_max_job_test is safe" {
	balance 'spillway_routes=a>b,bf_max_job_test=1,bf_node_space_size=100' -p a:1x1 -p b:2x2
	fill a -t 600
	wait_until is_planned "$(submit -p a --comment spillway:no)"
	occupy b -n 2 -w b-1
	wide=$(submit -p b -N 2 -n 4)
	holds_for 3 not is_planned "$wide"
	only_short_guests_enter
}

@test "a job beyond bf_window is safe" {
	dig_hole bf_window=2
	holds_for 3 not is_planned "$wide"
	only_short_guests_enter
}

@test "a job is safe while a backfill cycle has cleared its plan" {
	dig_hole bf_continue,bf_yield_interval=1,bf_yield_sleep=2000000
	cycle_runs() { [[ $(sdiag) == *'in the middle of backfill'* ]]; }
	wait_until cycle_runs
	only_short_guests_enter
}

@test "a plan that an early end has made late is not trusted" {
	balance 'spillway_routes=a>b' -p a:1x1 -p b:3x2
	fill a -t 600
	early=$(occupy b -n 2 -w b-1 -t 120)
	occupy b -n 2 -w b-2
	wide=$(submit -p b -N 3 -n 6)
	wait_until is_planned "$wide"
	rebalance 'spillway_routes=a>b,bf_interval=3600'
	scancel "$early"
	wait_until job_is "$early" CANCELLED
	only_short_guests_enter
}

@test "nor is it if the job names several reservations" {
	balance 'spillway_routes=a>b' -p a:1x1 -p b:3x2 Licenses=tool:2
	fill a -t 600
	for name in x y; do
		scontrol create reservation="$name" licenses=tool:1 users="$(id -un)" \
			flags=any_nodes,flex start=now duration=600
	done
	early=$(occupy b -n 2 -w b-1 -t 120)
	occupy b -n 2 -w b-2
	wait_until is_planned "$(submit -p b -N 3 -n 6 --reservation=x,y)"
	rebalance 'spillway_routes=a>b,bf_interval=3600'
	scancel "$early"
	wait_until job_is "$early" CANCELLED
	only_short_guests_enter
}

@test "every task of the owner's array is safe, not only the planned one" {
	balance 'spillway_routes=a>b' -p a:1x1 -p b:2x2
	fill a -t 600
	occupy b -w b-1
	occupy b -w b-2
	wait_until is_planned "$(submit -p b -c 2 -a 1-2)"
	only_short_guests_enter
}

@test "nodes that the owner's job does not need are lent for any time" {
	balance 'spillway_routes=a>b' -p a:1x1 -p b:3x2
	fill a -t 600
	occupy b -N 2 -n 4 -w 'b-[1-2]'
	wait_until is_planned "$(submit -p b -N 2 -n 4 -w 'b-[1-2]')"
	job=$(submit -p a -t 0)
	moves "$job"
	job_has "$job" NodeList b-3
}

@test "room that the owner's job is about to take is not lent" {
	balance 'spillway_routes=a>b,defer,sched_interval=-1,bf_interval=-1' -p a:1x1 -p b:2x2
	scontrol update node=a-1 state=drain reason=test
	owner=$(submit -p b -n 2)
	moves "$(submit -p a -n 1)"
	moves "$(submit -p a -n 1)"
	is_refused "$(submit -p a -n 1)" planned
	job_is "$owner" PENDING b
}

@test "OverTimeLimit and KillWait count towards a guest's stay" {
	dig_hole '' OverTimeLimit=4 KillWait=90
	is_refused "$(submit -p a -t 5)" 'planned hole=[0-9]+s needs=6(29|30)s'
	moves "$(submit -p a -t 3)"
}

@test "shared nodes count once, and are no place to move to" {
	a_to_b 'NodeName=n[1-3] CPUs=2' 'PartitionName=a Nodes=n[1-2]' 'PartitionName=b Nodes=n[2-3]'
	occupy a -n 2 -w n1
	occupy b -w n2
	blocker=$(occupy b -n 2 -w n3)
	wait_until status_is '[p("a", "b") | .level] == [0.75, 0.75]'
	submit -p a -N 2 -n 4 --comment spillway:no
	job=$(submit -p a -t 60)
	is_refused "$job" same_nodes
	scancel "$blocker"
	moves "$job"
	job_has "$job" NodeList n3
}

@test "a job that waits in an overlapping partition is safe" {
	a_to_b -p a:1x1 -p b:2x2 'PartitionName=big Nodes=b-[1-2]'
	fill a -t 600
	occupy b -n 2 -w b-1
	wait_until is_planned "$(submit -p big -N 2 -n 4)"
	only_short_guests_enter
}

@test "a guest leaves the owner's job its licenses" {
	balance 'spillway_routes=a>b' -p a:1x1 -p b:2x2 Licenses=tool:3
	fill a -t 600
	occupy b -w b-1 -n 2
	wait_until is_planned "$(submit -p b -w b-1 -L tool:2)"
	moves "$(submit -p a -t 60 -L tool:1)"
	is_refused "$(submit -p a -t 60 -L tool:1)" license
	moves "$(submit -p a -t 5 -L tool:1)"
}

@test "a guest leaves the owner's job its share of a group limit" {
	a_to_b --accounting -p a:1x2 -p b:3x2
	partition_qos b GrpTRES=cpu=5
	fill a -t 600
	occupy b -w b-1 -n 2
	wait_until is_planned "$(submit -p b -w b-1 -n 2)"
	is_refused "$(submit -p a -t 60 -n 2)" group_limit
	moves "$(submit -p a -t 5 -n 2)"
}

@test "an unplanned job that waits for a reserved node is safe" {
	balance 'spillway_routes=a>b,bf_interval=3600' -p a:1x1 -p b:2x2
	fill a -t 600
	scontrol create reservation=theirs nodes=b-1 users=root start=now duration=10
	submit -p b -N 2 -n 4
	only_short_guests_enter
}

@test "an unplanned job that may use other nodes than its reservation's is safe" {
	balance 'spillway_routes=a>b,bf_interval=3600' -p a:1x1 -p b:2x2 Licenses=tool:1
	fill a -t 600
	scontrol create reservation=tools licenses=tool:1 users="$(id -un)" \
		flags=any_nodes start=now duration=600
	occupy b -n 2 -w b-1
	submit -p b -N 2 -n 4 --reservation=tools
	only_short_guests_enter
	is_refused "$(submit -p a -t 1 --reservation=tools)" reservation
}

@test "an unplanned job that follows another waiting job is safe" {
	balance 'spillway_routes=a>b,bf_interval=3600' -p a:1x1 -p b:3x2
	fill a -t 600
	occupy b -n 2 -w b-1 -t 5
	occupy b -n 2 -w b-3 -t 1200
	submit -p b -n 2 -x 'b-[2-3]' -t 5
	submit -p b -N 2 -n 4
	only_short_guests_enter
}

@test "the drain before maintenance is a hole too" {
	a_to_b -p a:1x1 -p b:1x2
	fill a -t 600
	scontrol create reservation=upkeep nodes=b-1 users=daemon flags=maint start=now+20minutes duration=60
	wait_until is_planned "$(submit -p b -t 60)"
	moves "$(submit -p a -t 10)"
}

@test "a job that its group limit never admits holds back no guest" {
	a_to_b --accounting -p a:1x1 -p b:2x2
	partition_qos b GrpTRES=cpu=2
	fill a
	wait_until job_has "$(submit -p b -n 3)" Reason QOSGrpCpuLimit
	moves "$(submit -p a)"
}

@test "in a deep queue, the jobs that fit a hole are found, and no others move" {
	dig_hole '' MaxArraySize=3001
	array=$(submit -p a -a 1-3000 -t 60)
	scontrol update job "${array}_[1-2999]" Nice=1
	wait_until status_is 'p("a").waiting == 3000'
	moves "$(submit -p a -t 5 --nice=100)"

	# An update of a job that scans no longer read in full
	scontrol update job "${array}_2990" TimeLimit=5
	wait_until jobs_are 3 -t running -p b
	holds_for 2 jobs_are 3 -t running -p b
	scancel "$wide" "$blocker"
	wait_until 60 jobs_are 4 -t running -p b
}
