#!/usr/bin/env bats
# `spillway replay` on a site as its slurm.conf or its history shows it.
# shellcheck disable=SC2154 # bats sets stderr

bats_require_minimum_version 1.5.0
load ../json

setup() {
	export SLURM_CONF=/dev/null
	data=$BATS_TEST_DIRNAME/../data
	cd "$BATS_TEST_TMPDIR" || return
	echo 'JobID|Partition|User|Account|Submit|Start|ElapsedRaw|TimelimitRaw|AllocTRES' >jobs.psv
}

# burst COUNT PARTITION TRES [WAIT]: jobs of an hour, of four users, a second apart.
burst() {
	local i first
	first=$(wc -l <jobs.psv)
	for ((i = first; i < first + $1; i++)); do
		echo "$i|$2|u$((i % 4))|public|$((1700000000 + i))|$((1700000000 + i + ${4-0}))|3600|60|$3"
	done >>jobs.psv
}

on() {
	spillway replay jobs.psv --conf "$data/sites/$1.conf" "${@:2}"
}

# why FROM TO: a filter for the reason why that route carried nothing.
why() {
	echo "(.idle_routes[] | select(.from == \"$1\" and any(.to[]; . == \"$2\")).reason)"
}

@test "a campus has each node once, and its idle partitions too" {
	burst 1 normal cpu=2,mem=2G,node=1
	on campus --json | json_holds '.cluster.cpus == 108 and .cluster.gpus == 6 and
		(.sizes | length == 9 and all(.source == "slurm.conf"))'
	on campus | grep -F 'Cluster: 108 CPUs and 6 GPUs on 9 nodes, from'
}

@test "no policy moves a job into a closed partition, or a GPU job away from GPUs" {
	burst 12 normal cpu=8,mem=8G,node=1
	burst 6 v100 cpu=2,mem=8G,gres/gpu=1,node=1
	for policy in multi arrival random shortest-queue min-min spillway; do
		on campus --policy $policy --schedule out.tsv >/dev/null
		run ! grep -E 'physics|chem' out.tsv
		[[ $(tail -n 6 out.tsv | grep -cE 'v100|a100|scavenger') == 6 ]]
	done
}

@test "each route that carried nothing is named, with the reason" {
	burst 12 normal cpu=8,mem=8G,node=1
	burst 6 v100 cpu=2,mem=8G,gres/gpu=1,node=1
	on campus --json | json_holds "$(why normal short) == \"same_nodes\" and
		$(why normal physics) == \"access\" and $(why normal bigmem) == \"dearer\" and
		$(why normal scavenger) == \"preemptible\" and $(why v100 normal) == \"features\" and
		$(why long normal) == \"no_queue\""
	on campus | grep -E '^  normal>.*physics.*does not admit.*\(access\)$'
}

@test "GPU jobs, widths and light users have figures of their own" {
	burst 6 v100 cpu=2,mem=8G,gres/gpu=1,node=1
	on campus --params 'spillway_routes=v100>a100,spillway_allow=dearer' --json | json_holds '
		(.gpus | map([.policy, .jobs, (.wait_mean | round)]) ==
			[["none", 6, 3598], ["multi", 6, 0], ["spillway", 6, 0]]) and
		(.gpus[0].gpu_utilisation - 1 / 3 | fabs) < 0.001 and
		(.policies[0] | (.by_width | map(.class)) == ["2-8"] and
			(.by_user | map([.class, .jobs])) == [["light", 1], ["middle", 3], ["heavy", 2]])'
}

@test "on tiers of time over the same nodes there is nothing to gain" {
	burst 20 hour cpu=8,mem=8G,node=1
	run -0 on tiers --html report.html
	[[ $output == *"There is nothing to gain"* && $output != *SchedulerParameters* ]]
	grep -F 'There is nothing to gain' report.html
	run ! grep -F SchedulerParameters report.html
}

@test "the options in slurm.conf count, but not its mode, and --params goes before them" {
	burst 9 old cpu=8,mem=8G,node=1
	{ cat "$data/sites/generations.conf" &&
		echo 'SchedulerParameters=bf_continue,spillway_mode=observe,spillway_routes=old>mid'; } >slurm.conf
	spillway replay jobs.psv --conf slurm.conf --json |
		json_holds '.params == "bf_continue,spillway_routes=old>mid" and (.policies[2].moved_share * 9 | round) == 3'
	spillway replay jobs.psv --conf slurm.conf --params 'spillway_routes=old>new' --json |
		json_holds '.params == "bf_continue,spillway_routes=old>new" and (.policies[2].moved_share * 9 | round) == 5'
}

@test "the first paragraph says whether the simulation matches the history" {
	burst 3 day cpu=8,mem=8G,node=1
	on tiers --json | json_holds '.match == "close"'
	burst 3 week cpu=8,mem=8G,node=1 7200
	on tiers --json | json_holds '.match == "poor" and .recorded[1] ==
		{ name: "week", jobs: 3, wait_recorded: 7200, wait_none: 0 }'
	run -0 on tiers
	[[ ${lines[0]} == "Do not rely on the waits below: the history records a mean wait of 1h 00m"* ]]
}

@test "jobs of a partition that slurm.conf lacks are counted, and a foreign file is refused" {
	burst 2 retired cpu=1
	run -1 --separate-stderr on tiers
	[[ $stderr == *"tiers.conf has no nodes for any partition of the history, such as retired" ]]
	burst 1 day cpu=1
	burst 1 day cpu=1,mem=1T,node=1
	on tiers --json | json_holds '.skipped.no_partition == 2 and .skipped.too_wide == 1'
}

@test "a slurm.conf or a list of accounts that cannot be read is a failure with its cause" {
	burst 1 day cpu=1
	{ cat "$data/sites/tiers.conf" && echo 'NodeName=n7 Cpu=8'; } >bad.conf
	run -1 --separate-stderr spillway replay jobs.psv --conf bad.conf
	[[ $stderr == *"Cpu"* ]]
	run -1 --separate-stderr on tiers --accounts absent.cfg
	[[ $stderr == *absent.cfg* ]]
}

@test "without slurm.conf, NodeList shows that two partitions are one node" {
	run -0 spillway replay "$data/history/same-nodes.psv" --partitions short=4,long=4 --json
	json_holds '.cluster.cpus == 4 and ([.policies[].wait_mean] | unique | length == 1) and
		any(.cluster.notes[]; test("share"))' <<<"$output"
}

@test "and a GPU job stays where the GPUs are" {
	spillway replay "$data/history/gpu-job.psv" --partitions gpu=4,cpu=4 --json |
		json_holds "all(.policies[]; .moved_share == 0) and $(why gpu cpu) == \"features\""
}

@test "a workload can be made up for a slurm.conf" {
	spillway replay --generate poisson:jobs=20000,load=0.6 --conf "$data/sites/tiers.conf" --json |
		json_holds '(.policies[0].utilisation - 0.6 | fabs) < 0.03'
}

@test "a job at a limit is not held up by others that wait for another partition" {
	printf 'Name|Priority|GrpJobs\nshared|0|3\n' >qos.psv
	sed -E 's/^PartitionName=.*/& QOS=shared/' "$data/sites/generations.conf" >slurm.conf
	burst 1 old cpu=32,node=4
	burst 2 new cpu=1,node=1
	sed -i '3,4s/|3600|/|100|/' jobs.psv
	burst 12 old cpu=8,node=1
	burst 1 mid cpu=1,node=1
	spillway replay jobs.psv --conf slurm.conf --accounts qos.psv --policy none --json |
		json_holds '.policies[0].partitions[] | select(.name == "mid") | .wait_max == 86'
}

@test "the first paragraph owns up to jobs that are left out" {
	burst 1 day cpu=1,gres/gpu=1
	run -0 on tiers
	[[ ${lines[0]} == "This replay leaves out 100% of the jobs"* && $output != *"nothing to gain"* ]]
}

@test "no lines are offered that were not tried under Spillway" {
	burst 12 normal cpu=8,mem=8G,node=1
	on campus --policy none,multi --json | json_holds '.params == null'
}

@test "recall can be tried beside a scavenger with no slurm.conf" {
	burst 2 a cpu=4
	burst 1 b cpu=4
	for via in '' ,spillway_via=guests; do
		run -0 --separate-stderr spillway replay jobs.psv --partitions a=4,b=4 --json \
			--policy scavenger,spillway --params "spillway_routes=a>b,spillway_allow=preemptible$via"
		[[ -z $stderr ]]
		json_holds '(.policies | length == 2 and
			all(.recalls == 1 and .lost_work == 4 and .partitions[1].wait_max == 0)) and
			any(.cluster.notes[]; contains("guest partition"))' <<<"$output"
	done
	spillway replay jobs.psv --partitions a=4,b=4 --policy scavenger --html out.html |
		grep -E '^scavenger +1 +1 +0 +0.0%$'
	grep -F 'Lost CPU hours' out.html
}

@test "guests enter a closed partition by a drained one of slurm.conf" {
	burst 8 normal cpu=8,mem=8G,node=1
	local options=(--conf site.conf --policy spillway --json --params
		'spillway_routes=normal>physics,spillway_via=guests,spillway_allow=preemptible')
	cp "$data/sites/campus.conf" site.conf
	echo 'PartitionName=guests Nodes=ph1,ch1 State=DRAIN PriorityTier=2 PreemptMode=REQUEUE' >>site.conf
	spillway replay jobs.psv "${options[@]}" | json_holds '[.policies[0].partitions[] |
		select(.lent_share > 0).name] == ["physics"]'
	sed -i s/State=DRAIN/State=DOWN/ site.conf
	spillway replay jobs.psv "${options[@]}" | json_holds "$(why normal physics) == \"guest_partition\""
}

@test "a job that named several partitions waits in each, and has not moved" {
	burst 2 a,b cpu=4
	spillway replay jobs.psv --partitions a=4,b=4 --policy none --json |
		json_holds '.policies[0] | .wait_max == 0 and .moved_share == 0'
}
