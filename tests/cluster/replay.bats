#!/usr/bin/env bats
# `spillway replay` on what a real Slurm writes and answers.
# shellcheck disable=SC2154 # helpers' variables, and bats's stderr

load helpers

sizes_of() {
	printf '%s,0,10,1\n' "$@" | spillway replay - --json \
		--columns Partition,Submit,Elapsed,NCPUS |
		jq -r '.sizes | map("\(.name)=\(.cpus) \(.source)") | join(", ")'
}

# A short job's end reaches slurmdbd before its partition does.
accounted() {
	[[ $(sacct -aXnP -j "$1" -o Partition,State) == "a|$2"* ]]
}

@test "sizes come from the cluster that has the history's partitions" {
	start_cluster --scheduler sched/backfill -p a:2x4 -p 'b:1x2 Hidden=YES'
	scontrol update NodeName=a-1 State=DRAIN Reason=test
	[[ $(sizes_of a b) == "a=8 running cluster, b=2 running cluster" ]]
	[[ $(sizes_of a b old) == *"b=2 running cluster, old=1 peak use" ]]
	[[ $(sizes_of a x) == "a=1 peak use, x=1 peak use" ]]
	sandbox stop slurmctld
	run -0 --separate-stderr sizes_of a
	[[ $output == "a=1 peak use" && -z $stderr ]]
	sandbox start slurmctld
}

@test "sacct's tables, its JSON and jobcomp give the same jobs" {
	start_cluster --scheduler sched/backfill --accounting \
		JobCompType=jobcomp/filetxt "JobCompLoc=$BATS_TEST_TMPDIR/jobcomp"
	cancelled=$(submit -p a --hold)
	ran=$(submit -p a -n 2 -J $'a b|c\nd' --wrap 'sleep 1')
	scancel "$cancelled"
	wait_until accounted "$ran" COMPLETED
	wait_until accounted "$cancelled" CANCELLED
	sacct -aP -j "$ran,$cancelled" -o ALL >all
	sacct -a -j "$ran,$cancelled" --json >json
	sacct -a -j "$ran,$cancelled" -o JobID,JobName,Partition,Submit,Start,End,Timelimit,NCPUS,State >padded
	for file in all padded json "$BATS_TEST_TMPDIR/jobcomp"; do
		spillway replay "$file" --policy none --partitions a=4 --json >figures
		json_holds '.skipped.never_ran == 1 and .assumed_limits == 0 and
			(.policies[0] | .jobs == 1 and .utilisation == 0.5)' figures
	done
	spillway replay all padded json "$BATS_TEST_TMPDIR/jobcomp" --json >figures
	json_holds '.skipped.duplicates == 3 and .policies[0].jobs == 1' figures
}
