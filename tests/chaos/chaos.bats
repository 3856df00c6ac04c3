# A short chaos run. CHAOS_JOBS and CHAOS_SEED make it a long one.
# shellcheck disable=SC2154 # the helpers set top
load ../cluster/helpers

: "${CHAOS_JOBS:=400}" "${CHAOS_SEED:=1}"
# shellcheck disable=SC2034 # for bats
BATS_TEST_TIMEOUT=$(((300 + CHAOS_JOBS / 10) * ${TEST_SLOWDOWN:-1}))

@test "chaos harms no job, and the checker would notice if it did" {
	needs_root
	evidence=$(mktemp -d /tmp/spillway-chaos.XXXXXX)
	echo "the evidence is in $evidence"
	run -0 "$top/tests/chaos/run" --jobs "$CHAOS_JOBS" --seed "$CHAOS_SEED" "$evidence"
	printf '# %s\n' "${lines[@]}" >&3
	[[ $output =~ \ [1-9][0-9]*\ as\ guests ]]
	[[ $output =~ \ [1-9][0-9]*\ through\ the\ guest\ partition ]]
	[[ $output =~ \ [1-9][0-9]*\ switch\ back ]]
	CLUSTER=$evidence check_valgrind

	run -0 "$top/tests/chaos/spoil" "$evidence"
	rm -r "$evidence"
}
