#!/usr/bin/env bats
# `spillway report` on histories whose figures can be worked out by hand.
# shellcheck disable=SC2016,SC2154 # text for jq; bats sets stderr

bats_require_minimum_version 1.5.0
load ../json

MIDNIGHT=1772323200 # of 2026-03-01

setup() {
	export SLURM_CONF=/dev/null TZ=UTC
	cd "$BATS_TEST_TMPDIR" || return
	echo 'JobID|JobIDRaw|Partition|State|Submit|Eligible|Start|End|ElapsedRaw|AllocTRES|NodeList|AdminComment' >jobs.psv
	cat >slurm.conf <<-'EOF'
		SelectType=select/cons_tres
		SelectTypeParameters=CR_Core_Memory
		GresTypes=gpu
		PreemptType=preempt/partition_prio
		PreemptMode=REQUEUE
		SchedulerParameters=spillway_routes=a>b+c/d>b,spillway_via=g
		NodeName=a1,d1,b[1-2] CPUs=4 RealMemory=4000
		NodeName=c1 CPUs=4 RealMemory=4000 Gres=gpu:2
		PartitionName=DEFAULT PriorityTier=5 PreemptMode=OFF
		PartitionName=a Nodes=a1
		PartitionName=b Nodes=b[1-2]
		PartitionName=c Nodes=c1
		PartitionName=d Nodes=d1
		PartitionName=g Nodes=b[1-2],c1 State=DRAIN PriorityTier=2 PreemptMode=REQUEUE
		PartitionName=s Nodes=b[1-2] PriorityTier=1 PreemptMode=REQUEUE
	EOF
}

at() {
	if [[ $1 == - ]]; then echo Unknown; else echo $((MIDNIGHT + $1 * 3600)); fi
}

# job ID[/RAW] PARTITION STATE SUBMIT START END TRES NODES [COMMENT]: times are
# hours from midnight or -, and the export is made at hour 10.
job() {
	local elapsed=0
	[[ $5 == - ]] || elapsed=$(((${6/%-/10} - $5) * 3600))
	echo "${1%/*}|${1#*/}|$2|$3|$(at "$4")|$(at "$4")|$(at "$5")|$(at "$6")|$elapsed|$7|$8|${9-}" >>jobs.psv
}

needs_conf() {
	[[ $(spillway --version) != *'without the plugin'* ]] || skip 'cannot read slurm.conf'
}

report() {
	spillway report --since 2026-03-01 --until 2026-03-01T10:00 "$@"
}

# shows FILTER [ARGUMENT]...: o("b") is an owner, and h("a") a borrower.
shows() {
	report --json --conf slurm.conf "${@:2}" jobs.psv | tee /dev/stderr |
		json_holds 'def o($n): .owners[] | select(.name == $n);
			def h($n): .borrowers[] | select(.name == $n); '"$1"
}

workload() {
	job 1 a COMPLETED -3 -3 4 cpu=4 a1
	job 2 g COMPLETED -2 -2 2 cpu=4 b1 'spillway:from=a'
	job 3_1/4 g COMPLETED 0 1 5 cpu=2 b2 'ticket 7 spillway:from=a'
	job 3_2/3 g PREEMPTED 0 1 3 cpu=2,gres/gpu=1 c1 '{"spillway":"spillway:from=a"}'
	job 3_2/3 a COMPLETED 3 4 6 cpu=2 a1
	job 5 c COMPLETED 3 3 4 cpu=4 c1
	job 6 b COMPLETED 1 5 6 cpu=8 'b[1-2]'
	job 7 g COMPLETED 8 8 12 cpu=1 b1 'spillway:from=d'
	job 8 g COMPLETED 11 11 12 cpu=4 b2 'spillway:from=a'
}

@test "each figure of a known workload" {
	needs_conf
	workload
	shows '(o("b") | .guests == 3 and .guest_cpu_hours == 18 and .cpu_share == 0.225
			and [.homes[] | .name, .guest_cpu_hours] == ["a", 16, "d", 2]
			and .delayed_jobs == 1 and .delay_hours == 4 and .recalls == 0)
		and (o("c") | .guest_cpu_hours == 4 and .guest_gpu_hours == 2 and .gpu_share == 0.1
			and .delayed_jobs == 0 and .recalls == 1 and .lost_cpu_hours == 4 and .lost_gpu_hours == 2)
		and (h("a") | .jobs_moved == 2 and .hours_gained == 3 and .guest_cpu_hours == 20)
		and (h("d") | .jobs_moved == 1 and .hours_gained == 0) and .notes == []'
	shows '[.owners[].name] == ["c"] and [.borrowers[] | .name, .jobs_moved] == ["a", 1]' --owner c
	run -0 report --conf slurm.conf jobs.psv
	grep -E '^b +8 +- +3 +18 +22.5%' <<<"$output"
}

@test "the figures of two periods add up to those of both" {
	needs_conf
	workload
	figures() {
		spillway report --json --conf slurm.conf -S "2026-03-01T$1:00" -E "2026-03-01T$2:00" jobs.psv |
			jq -c '[(.owners[] | .guest_cpu_hours, .delay_hours, .recalls, .lost_cpu_hours), .borrowers[].jobs_moved]'
	}
	for cut in 01 03 04 09; do
		[[ $({ figures 00 $cut && figures $cut 10; } | jq -cs 'transpose | map(add)') == "$(figures 00 10)" ]]
	done
}

@test "a job waits behind guests only while they alone keep it out" {
	needs_conf
	job 1 g COMPLETED 0 0 9 cpu=1,mem=3000M b1 spillway:from=a
	job 2 b COMPLETED 0 0 3 cpu=4 b2
	job 3 b COMPLETED 1 5 5 cpu=8 'b[1-2]'     # behind job 2 until 3
	job 4 b COMPLETED 0 1 1 cpu=2,mem=500M b1  # it fitted all along
	job 5 b CANCELLED 0 - 1 cpu=1,mem=2000M '' # it lacked the guest's memory
	job 6 s COMPLETED 6 6 9 cpu=4 b2           # which the owner could preempt
	job 7 b PENDING 8 - - cpu=8 'None assigned'
	job 8 b PENDING 0 - - cpu=9 'None assigned'
	shows 'o("b") | .delayed_jobs == 3 and .delay_hours == 4 and .longest_delay == 7200'
}

@test "the same room delays one job at a time" {
	needs_conf
	job 1 c COMPLETED 0 0 9 cpu=2 c1
	job 2 g COMPLETED 0 0 3 cpu=2 c1 spillway:from=a
	for i in 3 4 5; do job $i c COMPLETED 1 $i $((i + 1)) cpu=2 c1; done
	shows 'o("c") | .own_jobs == 4 and .delayed_jobs == 1 and .delay_hours == 2'
}

@test "a gain ends when home has room or starts a later job, and a recall can be a loss" {
	needs_conf
	job 1 a COMPLETED 0 0 3 cpu=4 a1
	job 2 a COMPLETED 0 3 5 cpu=4 a1
	job 3 g COMPLETED 1 1 2 cpu=1 b1 spillway:from=a
	shows 'h("a").hours_gained == 4'
	job 4 g PREEMPTED 1 1 8 cpu=1 b1 spillway:from=a
	shows 'h("a").hours_gained == 1'
	job 5 d COMPLETED 0 0 4 cpu=3 d1
	job 6 g COMPLETED 1 1 9 cpu=4 b2 spillway:from=d
	shows 'h("d").hours_gained == 3'
	job 7 d COMPLETED 2 2 3 cpu=1 d1
	shows 'h("d").hours_gained == 1'
}

@test "room that an older job waits for is not the guest's, unless that job fits too" {
	needs_conf
	job 1 a COMPLETED 0 0 2 cpu=2 a1
	job 2 a COMPLETED 0 0 4 cpu=2 a1
	job 3 g COMPLETED 1 1 2 cpu=1 b1 spillway:from=a
	job 4 a COMPLETED 0 4 9 cpu=3 a1
	shows 'h("a").hours_gained == 3'
	sed -i '$d' jobs.psv
	job 4 a COMPLETED 0 8 9 cpu=2 a1
	shows 'h("a").hours_gained == 1'
}

@test "free CPUs on several nodes are no room for a guest that needs one node" {
	needs_conf
	job 1 b COMPLETED 0 0 3 cpu=3 b1
	job 2 b COMPLETED 0 0 5 cpu=3 b2
	job 3 c COMPLETED 1 1 2 cpu=2 c1 spillway:from=b
	shows 'h("b").hours_gained == 2'
}

@test "a requeue is a recall if the log says so, or else if an owner took the nodes" {
	needs_conf
	job 1 g REQUEUED 0 0 1 cpu=1 b1 spillway:from=a
	job 2 g REQUEUED 0 0 2 cpu=2 b2 spillway:from=a
	job 3 b COMPLETED 2 2 3 cpu=4 b2
	shows 'o("b").lost_cpu_hours == 4 and any(.notes[]; test("count as recalled"))'
	cat >log <<-'EOF'
		[2026-03-01T01:00:02.120] sched/spillway: return JobId=1 from=b to=a recalled=yes
		[2026-03-01T02:00:00.007] sched/spillway: return JobId=2 from=b to=a
	EOF
	shows 'o("b").lost_cpu_hours == 1' --log log
}

@test "the log finds guests that have no marker, and only the run that moved" {
	printf '%s\n' 'JobID|Partition|State|Submit|Start|End|NCPUS' \
		'1|b|COMPLETED|2026-03-01T00:00:00|2026-03-01T01:00:00|2026-03-01T02:00:00|1' \
		'1|b|COMPLETED|2026-03-01T04:00:00|2026-03-01T05:00:00|2026-03-01T06:00:00|64' \
		'2_1|g|COMPLETED|2026-03-01T00:00:00|2026-03-01T01:00:00|2026-03-01T02:00:00|2' \
		'2_2|a|COMPLETED|2026-03-01T00:00:00|2026-03-01T01:00:00|2026-03-01T02:00:00|2' \
		'4|b|RUNNING|2026-03-01T00:00:00|2026-03-01T05:00:00|Unknown|4' >jobs.psv
	run -0 report jobs.psv
	[[ $output == *'still running (1) may be guests'*'No job is marked as a guest'* ]]
	gzip >log.1.gz <<-'EOF'
		[2026-03-01T01:00:00.467] sched/spillway: move JobId=1 from=a to=b cpus=1 waited=3600s
		2026-03-01T02:00:01.5+01:00 ctl slurmctld[7]: sched/spillway: move JobId=3 from=a to=b cpus=2 task=2_1 via=g
		[2026-03-01T01:00:00.467] sched/spillway: would_move JobId=2 from=d to=a cpus=2 task=2_2
	EOF
	printf '\0\0Mar 01 05:00:00 ctl slurmctld[7]: sched/spillway: move JobId=4 from=d to=b cpus=4\n' >log
	report jobs.psv --log log --log /dev/null --log log.1.gz --json | json_holds '.owners | length == 1 and (.[0] |
		.unmarked_guests == 2 and [.homes[] | .name, .guest_cpu_hours] == ["a", 3, "d", 4])'
}

@test "a job in a drained guest partition is a guest, marked or not" {
	needs_conf
	job 1 g COMPLETED 0 0 1 cpu=1 c1
	job 2 g RUNNING 0 8 - cpu=1 b1
	shows '[.owners[].homes[] | .owner, .name, .guest_cpu_hours] == ["b", "(unknown)", 2, "c", "a", 1]'
}

@test "a job that ran on in one export and ended in the next counts once" {
	job 1 b RUNNING 0 2 - cpu=1 b1 spillway:from=a
	job 2 b PENDING 0 - - cpu=4 'None assigned'
	mv jobs.psv old.psv
	head -1 old.psv >jobs.psv
	job 1 b COMPLETED 0 2 11 cpu=1 b1 spillway:from=a
	job 2 b COMPLETED 0 11 12 cpu=4 b1
	for files in 'old.psv jobs.psv' 'jobs.psv old.psv' 'old.psv old.psv'; do
		# shellcheck disable=SC2086 # two names
		report --json --partitions a=1,b=4 $files | json_holds '.owners[0] |
			.guest_cpu_hours == 8 and .own_jobs == 1 and .delay_hours == 8'
	done
}

@test "what needs a size is unknown without one, and the period ends with the files" {
	job 1 b COMPLETED 0 0 2 cpu=1 b1 spillway:from=a
	spillway report --since 2026-03-01 --json jobs.psv | json_holds '.until - .since == 7200
		and (.owners[0] | .guest_cpu_hours == 2 and .cpu_share == null and .delayed_jobs == null)
		and .borrowers[0].hours_gained == null and any(.notes[]; test("that of a, b is unknown"))'
}

@test "the page has the figures and charts, and names stay text" {
	job 1 '<i>' COMPLETED 0 0 2 cpu=2 n1 'spillway:from=<script>'
	job 2 '<i>' COMPLETED 0 0 2 cpu=2 n1 spillway:from=a
	job 3 '<i>' COMPLETED 1 2 3 cpu=1 n1
	report --partitions '<i>=4' --html page.html jobs.psv
	grep -F 'lent <b>8</b> CPU hours (<b>20.0%</b> of capacity). <b>1</b> of 1 jobs waited' page.html
	[[ $(grep -c '^<svg' page.html) == 2 ]]
	run ! grep -E '<script|<i>|<link|src=' page.html
}

@test "bad input is named" {
	job 1 b COMPLETED 0 0 2 cpu=1 b1 spillway:from=a
	fails() { run "-$1" spillway report "${@:3}" && [[ $output == *"$2"* ]]; }
	fails 2 'give --since' jobs.psv
	fails 2 "'yesterday' is not a time" --since yesterday jobs.psv
	fails 2 'must be after --since' --since today --until now-2days jobs.psv
	fails 2 'must be in the past' --since tomorrow jobs.psv
	fails 1 'ends at 2026-03-01T02:00:00, before --since' --since 2026-03-02 jobs.psv
	fails 1 "no partition 'x'" --since 2026-03-01 --owner x jobs.psv
	fails 1 'absent.log: No such file' --since 2026-03-01 --log absent.log jobs.psv
	run -1 env PATH="$PWD" "$(command -v spillway)" report --since 2026-03-01
	[[ $output == *'no accounting can be read here'*sacct* ]]
}
