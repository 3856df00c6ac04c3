# Verbs for tests on real daemons. Each test has a sandbox of its own, so tests
# can run in parallel. A file that has its own teardown calls stop_cluster.
#
#   load helpers
#   @test "a job runs" {
#           start_cluster -p a:1x2 -p b:1x2 --params spillway_groups=a+b
#           job=$(submit -p a)
#           wait_until job_is "$job" RUNNING a
#   }

bats_require_minimum_version 1.5.0
# shellcheck source-path=SCRIPTDIR
source "${BASH_SOURCE[0]%/*}/../../contrib/lib/common.sh"
source "${BASH_SOURCE[0]%/*}/../json.bash"

# The plugin then compares each job's whole record with what it was.
export SPILLWAY_AUDIT=1

# sandbox COMMAND [ARGUMENT]...: contrib/sandbox on this test's cluster, as in
# "sandbox kill slurmctld", "sandbox start slurmd-a-1" or "sandbox set LINE".
sandbox() {
	# Stock Slurm since 25.05 crashes as it stops or reconfigures if a waiting
	# array has changed since it was last listed or saved.
	if [[ $1 =~ ^(down|stop|restart|params|set|unset)$ ]] && slurm_is_at_least 25.05; then
		sandbox run timeout 2 squeue -a &>/dev/null || true
	fi
	"$top/contrib/sandbox" "$1" "$CLUSTER" "${@:2}"
}

# Takes the options and lines of "contrib/sandbox up". Sets CLUSTER (its
# folder), LOG (slurmctld's) and USER_A to USER_C, and enters $CLUSTER/work.
start_cluster() {
	# Other users cannot enter bats's own temporary folder.
	CLUSTER=$(mktemp -d /tmp/spillway-test.XXXXXX)
	LOG=$CLUSTER/log/slurmctld.log
	# Without accounting, only backfill starts jobs in stock Slurm 23.11 and 24.05.
	if [[ $* =~ bf_(interval=3600|max_job_test|yield) && $(slurm_release) =~ ^(23.11|24.05) ]]; then set -- --accounting "$@"; fi
	sandbox up "$@" || return
	# shellcheck source=/dev/null
	source "$CLUSTER/env"
	# shellcheck disable=SC2034 # for the tests
	read -r USER_A USER_B USER_C <<<"$SANDBOX_USERS"
	cd "$CLUSTER/work" || return
}

# Prints valgrind's reports that have our code in a stack, and fails if there are
# any. Slurm has some of its own.
check_valgrind() {
	[[ ${SANDBOX_WRAPPER-} == valgrind* ]] || return 0
	sed -n 's/^==[0-9]*== //p' "$CLUSTER"/log/*.out | awk -v RS= '
		/\/(plugin|model)\/[^ ]*\.[ch]:/ { print $0 "\n"; found = 1 }
		END { exit found }'
}

# Stock Slurm 23.02 crashes if it stops just as it is about to power up a node.
nodes_are_woken() {
	! sandbox run timeout 5 scontrol -o show nodes | grep -E 'State=(ALLOCATED|MIXED)\S*POWERED_DOWN' >/dev/null
}

# Fails if slurmctld had died, does not end cleanly, or has a report of a sanitizer
# or of the audit.
# KEEP_CLUSTER=1 keeps the folder.
stop_cluster() {
	local status=0 queue='' clients
	[[ ${CLUSTER-} ]] || return 0
	unset LD_PRELOAD
	if [[ ! ${BATS_TEST_COMPLETED-} && -e $CLUSTER/env ]]; then
		queue=$(sandbox run timeout 5 squeue -a -t all -O \
			JobID:8,Partition:10,UserName:8,State:12,Reason:24,NodeList) || true
	fi
	read -ra clients <<<"${BACKGROUND_CLIENTS-}"
	kill_trees "${clients[@]}"
	if grep -qs ^ResumeProgram "$CLUSTER/slurm.conf"; then poll 5 0.5 nodes_are_woken || true; fi
	[[ ! -e $CLUSTER/env ]] || sandbox down || status=1
	check_valgrind || status=1
	not grep -rh --include '*.log' 'spillway: audit' "$CLUSTER/log" || status=1
	if ((status)) || [[ ! ${BATS_TEST_COMPLETED-} ]]; then
		echo "$queue"
		tail -n 60 "$CLUSTER"/log/{slurmctld,backup}.out 2>/dev/null || true
	fi
	cd / || return
	[[ ${KEEP_CLUSTER-} ]] || rm -rf "$CLUSTER"
	CLUSTER=
	return "$status"
}

teardown() {
	stop_cluster
}

# Only root can run the jobs of several users.
needs_root() {
	((EUID == 0)) || skip "needs root"
}

slurm_release() {
	PATH=${SLURM_PREFIX:+$SLURM_PREFIX/sbin:}$PATH:/usr/sbin slurmctld -V | cut -d' ' -f2
}

slurm_is_at_least() {
	printf '%s\n' "$1" "$(slurm_release)" | sort -CV
}

# needs_slurm RELEASE: such as 24.05, or any later one.
needs_slurm() {
	slurm_is_at_least "$1" || skip "needs Slurm $1"
}

# The stage "clock" of contrib/test picks such tests by "fast clock" in their names.
needs_fast_clock() {
	[[ $BATS_TEST_DESCRIPTION == *'fast clock'* ]]
	[[ $(ldd "$build/plugin/.libs/sched_spillway.so") != *san.so* && ! ${SANDBOX_WRAPPER-} ]] ||
		skip "the fast clock does not work under a sanitizer or valgrind"
}

# as USER COMMAND...: such as: as "$USER_A" submit -p a
as() {
	if [[ $1 == "$(id -un)" ]]; then
		"${@:2}"
	elif [[ $2 == submit* ]]; then
		SUBMIT_AS=$1 "${@:2}"
	else
		setpriv --reuid "$1" --regid "$(id -g "$1")" --init-groups "${@:2}"
	fi
}

# submit [SBATCH OPTION]...: prints the job's id. Unless the options say
# otherwise, the job sleeps until it is cancelled and has a 10-minute limit.
# "-t 0" asks for an unlimited time; submit_untimed leaves the limit out.
submit() {
	submit_untimed -t 10 "$@"
}

submit_untimed() {
	${SUBMIT_AS:+as "$SUBMIT_AS"} sbatch --parsable "$@" \
		<<<$'#!/bin/sh\nexec sleep 36000'
}

# in_background COMMAND...: for srun and salloc; ended with the cluster.
in_background() {
	"$@" </dev/null 3>&- &
	BACKGROUND_CLIENTS+=" $!"
}

# job_field JOB FIELD: a field of "squeue --Format", such as State, Partition,
# Reason, NodeList, StartTime or admin_comment.
job_field() {
	squeue -h -a -t all -j "$1" -O "$2:0"
}

# job_is JOB STATE [PARTITION]
job_is() {
	[[ $(squeue -h -a -t all -j "$1" -o "%T${3:+ %P}") == "$2${3:+ $3}" ]]
}

# job_has JOB FIELD VALUE
job_has() {
	[[ $(job_field "$1" "$2") == "$3" ]]
}

# count_jobs [SQUEUE OPTION]...: array tasks count singly.
count_jobs() {
	squeue -h -a -r -o %i "$@" | wc -l
}

# jobs_are COUNT [SQUEUE OPTION]...: such as: jobs_are 2 -t running -p b
jobs_are() {
	(($(count_jobs "${@:2}") == $1))
}

# log_has PATTERN and log_count PATTERN: extended regular expressions.
log_has() {
	grep -Eq -- "$1" "$LOG"
}

log_count() {
	grep -Ec -- "$1" "$LOG" || true
}

# bash's own "!" never fails a test.
not() {
	! "$@"
}

# wait_until [SECONDS] COMMAND...: 30 s unless given. Pass a command, not its
# result: "$(...)" would be worked out only once.
wait_until() {
	local seconds=30
	if [[ $1 =~ ^[0-9]+$ ]]; then seconds=$1 && shift; fi
	poll $((seconds * ${TEST_SLOWDOWN:-1})) 0.2 "$@" && return
	echo "not true after $seconds s: $*" >&2
	return 1
}

# holds_for SECONDS COMMAND...
holds_for() {
	poll "$1" 0.3 not "${@:2}" || return 0
	echo "did not hold for $1 s: ${*:2}" >&2
	return 1
}

# Replaces the --params of start_cluster, and reconfigures.
set_params() {
	sandbox params "$1"
}

# Cancels every job and waits until the nodes are free.
cancel_all() {
	squeue -h -a -o %F | sort -u | xargs -r scancel --quiet
	wait_until jobs_are 0
}
