#!/usr/bin/env bats
# A few of plan-trials' seeds. A change in how mixes are drawn calls for new ones.
# shellcheck disable=SC2154 # the helpers set top

load helpers

# trials SEED COUNT [OPTION]...
trials() {
	run -0 "$top/tests/cluster/plan-trials" --seed "$1" --trials "$2" "${@:3}"
	[[ $output =~ moved:\ [1-9] && $output =~ planned\ starts:\ [1-9] ]]
}

@test "random mixes: a waiter that backfill has not seen keeps its start" {
	trials 29 3
}

@test "random mixes: the plan holds though Slurm lumps job ends together" {
	trials 169 4
}

@test "random mixes: with linear windows, guests enter plain holes" {
	trials 12 3 --params bf_window_linear=1
	[[ $output =~ plain\ at\ first:[^:]*hole ]]
}
