# A short chaos run. CHAOS_JOBS and CHAOS_SEED make it a long one.
# shellcheck disable=SC2154 # the helpers set top
load ../cluster/helpers

: "${CHAOS_JOBS:=400}" "${CHAOS_SEED:=1}"
# shellcheck disable=SC2034 # for bats
BATS_TEST_TIMEOUT=$(((300 + CHAOS_JOBS / 10) * ${TEST_SLOWDOWN:-1}))

# spoil FINDING FILE SED-SCRIPT: the checker must notice the changed evidence.
spoil() {
	rm -rf "$BATS_TEST_TMPDIR/spoilt"
	cp -r "$evidence" "$BATS_TEST_TMPDIR/spoilt"
	sed -Ei "$3" "$BATS_TEST_TMPDIR/spoilt/$2"
	run -1 "$top/tests/chaos/check" "$BATS_TEST_TMPDIR/spoilt"
	[[ $'\n'$output == *$'\n'"$1: "* ]]
}

@test "chaos harms no job, and the checker would notice if it did" {
	needs_root
	evidence=$(mktemp -d /tmp/spillway-chaos.XXXXXX)
	echo "the evidence is in $evidence"
	run -0 "$top/tests/chaos/run" --jobs "$CHAOS_JOBS" --seed "$CHAOS_SEED" "$evidence"
	printf '# %s\n' "${lines[@]}" >&3
	[[ $output =~ \ [1-9][0-9]*\ as\ guests ]]
	CLUSTER=$evidence check_valgrind

	spoil lost accounting 's/COMPLETED/FAILED/'
	spoil twice runs p
	spoil right runs 's/\|hot\|hot-/|guild|guild-/'
	spoil route runs 's/\|open\|open-/|island|island-/'
	spoil marker accounting 's/spillway:from=//'
	spoil changed accounting 's/\|[0-9]+\|spillway:/|999|spillway:/'
	spoil record accounting '/spillway:from=/d'
	spoil counter counters 's/(GrpSubmitJobs=N)\(0\)/\1(1)/'
	spoil counter calm-counters 's/(GrpJobsAccrue=N)\(0\)/\1(1)/'
	spoil preempted log/slurmctld.log '1i preempted to reclaim resources for JobId=0'
	spoil stayed log/slurmctld.log 's/(sched: Allocate .*Partition=)hot/\1nowhere/'
	rm -r "$evidence"
}
