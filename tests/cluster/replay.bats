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

@test "the cluster is this machine's, if that has the history's partitions" {
	start_cluster --scheduler sched/backfill -p a:2x4 -p 'b:1x2 Hidden=YES'
	[[ $(sizes_of a b) == "a=8 slurm.conf, b=2 slurm.conf" ]]
	[[ $(sizes_of a b old) == *"b=2 slurm.conf, old=0 slurm.conf" ]]
	[[ $(sizes_of a x) == "a=1 peak use, x=1 peak use" ]]
}

@test "sinfo gives the sizes of partitions that slurm.conf lacks" {
	start_cluster --scheduler sched/backfill -p a:2x4 -p b:1x2
	scontrol create PartitionName=x Nodes=a-1,a-2
	scontrol create PartitionName=y Nodes=b-1 Hidden=YES
	scontrol update NodeName=a-1 State=DRAIN Reason=test
	[[ $(sizes_of x y old) == "old=1 peak use, x=8 running cluster, y=2 running cluster" ]]
	sandbox stop slurmctld
	run -0 --separate-stderr sizes_of x
	[[ $output == "x=1 peak use" && -z $stderr ]]
	sandbox start slurmctld
}

@test "limits come from sacctmgr, or from what it printed" {
	start_cluster --scheduler sched/backfill --accounting -p a:1x4
	sacctmgr -i -Q modify qos normal set MaxJobsPerUser=1
	printf 'Partition,User,Submit,Elapsed,NCPUS\n' >jobs.csv
	printf "a,$USER_A,%s,100,1\n" 0 0 >>jobs.csv
	spillway replay jobs.csv --json | json_holds '.policies[0].wait_max == 100'
	{ sacctmgr -P show assoc tree && sacctmgr -P show qos; } >accounts.psv
	sacctmgr -i -Q modify qos normal set MaxJobsPerUser=-1
	spillway replay jobs.csv --json | json_holds '.policies[0].wait_max == 0'
	spillway replay jobs.csv --accounts accounts.psv --json | json_holds '.policies[0].wait_max == 100'
}

@test "the line that is offered passes check, and keeps the site's own options" {
	start_cluster -p a:1x2 -p b:1x2 -p 'dear:1x2 TRESBillingWeights=CPU=9' \
		-p 'closed:1x2 RootOnly=YES' --params bf_continue
	printf 'Partition,Submit,Elapsed,NCPUS\n' >jobs.csv
	printf 'a,%s,100,2\n' 0 1 2 3 >>jobs.csv
	offered=$(spillway replay jobs.csv --json | jq -r .params)
	[[ $offered == bf_continue,*,'spillway_routes=a>b' ]]
	sed "s/^SchedulerParameters=.*/SchedulerParameters=$offered/" "$SLURM_CONF" >new.conf
	spillway check --strict "$PWD/new.conf"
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
