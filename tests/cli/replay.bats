#!/usr/bin/env bats
# The options and the output of `spillway replay`.
# shellcheck disable=SC2154 # bats sets stderr

bats_require_minimum_version 1.5.0
load ../json

# job NUMBER SUBMIT RUN CPUS PARTITION
job() {
	echo "$1 $2 0 $3 $4 -1 -1 $4 $3 -1 1 1 -1 -1 -1 $5 -1 -1"
}

setup() {
	# Keeps the command away from any real cluster.
	export SLURM_CONF=/dev/null
	cd "$BATS_TEST_TMPDIR" || return
	{
		job 11 0 100 2 1
		job 12 10 100 2 1
		job 13 20 40 1 2
	} >jobs.swf
}

replay() {
	spillway replay jobs.swf --partitions p1=2,p2=2 "$@"
}

# holds FILTER ARGUMENT...: whether the JSON of a replay satisfies jq's FILTER.
holds() {
	replay --json "${@:2}" | json_holds "$1"
}

@test "the figures of a policy are those worked out by hand" {
	holds '.policies[0] | .policy == "none" and .jobs == 3 and
		.wait_mean == 30 and .wait_p95 == 90 and .wait_max == 90 and
		.wait_cpu_weighted == 36 and (.slowdown_mean - 1.3 | fabs) < 1e-9 and
		.moved_share == 0 and .utilisation == 0.55'
}

@test "a partition's figures are over its own jobs, with what lending cost them" {
	holds '.policies[2] | .policy == "spillway" and
		(.partitions | map([.name, .jobs, .wait_mean, .wait_added]) ==
			[["p1", 2, 0, -45], ["p2", 1, 80, 80]])'
}

@test "every policy obeys the routes" {
	holds '[.policies[].moved_share] == [0, 0, 0, 0]' \
		--policy multi,multi-short,arrival,spillway --params 'spillway_routes=p2>p1'
}

@test "options without a route still make one group" {
	holds '.policies[2].moved_share > 0' --params bf_continue,spillway_t1=100%
	holds '.policies[2].moved_share == 0' --params spillway_t1=40%
}

@test "options that a replay cannot follow get a warning" {
	run -0 --separate-stderr replay --params spillway_skip_users=spillway_routes,spillway_jobs=opt-in --json
	[[ $stderr == *"warning: a replay ignores spillway_jobs"* ]]
	json_holds '.policies[2].moved_share > 0' <<<"$output"
}

@test "the schedule has each job's start and partition" {
	replay --policy spillway --schedule out.tsv
	diff out.tsv <(printf '%s\t%s\t%s\t%s\n' job submit start partition \
		11 0 0 p1 12 10 10 p2 13 20 100 p1)
}

@test "a schedule that cannot be written is a failure" {
	run -1 --separate-stderr replay --policy none --schedule missing/out.tsv
	[[ $stderr == *"cannot write missing/out.tsv"* ]]
}

@test "a job wider than its partition is counted and reported" {
	job 14 30 10 3 2 >>jobs.swf
	holds '.skipped.too_wide == 1 and all(.policies[]; .jobs == 3)'
	run -0 replay
	[[ $output == *"Left out: 1 (wider than their partition)"* ]]
}

@test "the output says where each size comes from" {
	spillway replay jobs.swf --partitions p2=5,spare=9 --json |
		json_holds '.sizes | map([.name, .cpus, .source]) == [["p1", 4, "peak use"],
			["p2", 5, "--partitions"], ["spare", 9, "--partitions"]]'
}

@test "the predictor can be chosen, and its error is reported" {
	holds '.policies[0].prediction_factor == 1' --policy spillway --predictor limit
	holds '.policies[0].prediction_error == 40' --policy spillway
}

@test "progress shows on a terminal only" {
	run -0 --separate-stderr replay
	[[ -z $stderr ]]
	script -qec 'spillway replay jobs.swf' /dev/null </dev/null | grep -q 'multi  *\[ *\]  *0%'
}

@test "wrong usage names its cause" {
	while IFS='|' read -r options cause; do
		# shellcheck disable=SC2086 # several words
		run -2 --separate-stderr spillway replay jobs.swf $options
		[[ $stderr == *"$cause"* ]]
	done <<-'END'
		--policy none,best|no policy 'best'
		--schedule out.tsv|--schedule needs one --policy
		--reservations 0|--reservations must be from 1
		--predictor oracle|no predictor 'oracle'
		--partitions p1|'p1' is not of the form NAME=CPUS
		--partitions p1=0|'p1=0' needs a whole number of CPUs
		--partitions p1=2,p1=3|'p1=3' repeats a partition
		--params spillway_t1=lots|spillway_t1: bad value 'lots'
		--conf slurm.conf --partitions p1=2|--conf and --partitions both give the cluster
		--generate poisson|expected either traces or --generate
	END
}
