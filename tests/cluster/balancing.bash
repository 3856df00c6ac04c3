# Verbs for tests of what moves and what does not. Unless a test says otherwise,
# partition a is home and b is the receiver.
# shellcheck disable=SC2154 # the helpers' variables
# shellcheck source-path=SCRIPTDIR
source "${BASH_SOURCE[0]%/*}/helpers.bash"

# balance OPTIONS [SANDBOX ARGUMENT]...: a cluster that logs its refusals.
balance() {
	start_cluster --params "spillway_log=decisions,$1" "${@:2}"
}

# The same, with the route from a to b.
a_to_b() {
	balance 'spillway_routes=a>b' "$@"
}

rebalance() {
	local has_read='spillway: (config|no routes|nothing moves)' before
	before=$(log_count "$has_read")
	set_params "spillway_log=decisions,$1"
	wait_until log_has_more_than "$before" "$has_read"
}

log_has_more_than() {
	(($(log_count "$2") > $1))
}

# occupy PARTITION [SBATCH OPTION]...: runs a job that stays there; prints its id.
# Inside $(...) a failure ends nothing by itself, so it returns by hand.
occupy() {
	local job
	job=$(submit -p "$1" --comment spillway:no "${@:2}") || return
	wait_until job_is "$job" RUNNING "$1" || return
	echo "$job"
}

# fill PARTITION [SBATCH OPTION]...: the same, on all of its CPUs.
fill() {
	occupy "$1" -n "$(sinfo -h -p "$1" -o %C | cut -d/ -f4)" "${@:2}"
}

# moves JOB [RECEIVER [HOME]]
moves() {
	wait_until job_is "$1" RUNNING "${2-b}"
	[[ $(job_field "$1" admin_comment) =~ spillway:from=${3-a}( |$) ]]
}

# is_refused JOB REASON [HOME]: the reason is a pattern, and may include details.
is_refused() {
	wait_until log_has "spillway: skip JobId=$1 to=[^ ]+ reason=$2"
	job_is "$1" PENDING "${3-a}"
	not log_has "spillway: move JobId=$1 "
}

# stays JOB [HOME]: for jobs that are never on offer, so that nothing is logged.
stays() {
	holds_for 2 job_is "$1" PENDING "${2-a}"
}

# What scontrol says of a job, less what changes as Slurm looks at it.
record_of() {
	scontrol -d show job "$1" | grep -v '^ *SystemComment=spillway: ' | tr ' ' '\n' |
		grep -Ev '^(LastSchedEval|StartTime|EndTime|SchedNodeList|Scheduler|Reason)=|^$'
}

is_planned() {
	[[ $(job_field "$1" SchedNodes) != '(null)' ]]
}

# status_is FILTER: a jq test on the plugin's snapshot, where p("a") is a partition.
status_is() {
	json_holds "def p(\$name): .partitions[] | select(.name == \$name); $1" \
		"$CLUSTER/state/spillway_status"
}

# Lets a job start soon. In the second of its requeue, slurmd would refuse it.
make_due() {
	scontrol update job "$1" StartTime=now+2
}

# The counts of running, submitted and accruing jobs and of TRES in use.
usage_counts() {
	scontrol -o show assoc_mgr flags=assoc,qos |
		grep -oE '(Jobs|JobsAccrue|JobsPU|JobsPA|JobsAccruePU|JobsAccruePA)=[^ (]*\([0-9]+\)|(GrpTRES|MaxTRESPU|MaxTRESPA)=[^ ]*' |
		grep -oE '\([0-9]+\)'
}

counts_are_zero() {
	[[ $(usage_counts | sort -u) == '(0)' ]]
}

manage() {
	sacctmgr -i -Q "$@"
}

# controller_knows PATTERN: slurmdbd's updates reach slurmctld a little later.
controller_knows() {
	wait_until controller_shows "$1"
}

controller_shows() {
	scontrol -o show assoc_mgr | grep -E -- "$1" >/dev/null
}

# partition_qos PARTITION [LIMIT]...: a QOS of the partition's name, with limits.
partition_qos() {
	manage add qos "$1" "${@:2}"
	controller_knows "^QOS=$1\\("
	scontrol update partition="$1" qos="$1"
}

# The same in slurm.conf, so that it outlasts a restart or a reconfigure.
lasting_partition_qos() {
	partition_qos "$@"
	sandbox set "$(grep "^PartitionName=$1 " "$CLUSTER/slurm.conf") QOS=$1"
}

# gets JOB PATTERN: the TRES that a running job was given.
gets() {
	local given
	given=$(job_field "$1" tres-alloc)
	[[ ,$given, =~ ,$2, ]] || {
		echo "job $1 has $given, not $2" >&2
		return 1
	}
}

# An ordinary user's job in a, since Slurm waives much for root.
own_job() {
	as "$USER_A" submit -p a "$@"
}

# switches LINE...: restarts the cluster with topology/tree and these lines.
switches() {
	printf '%s\n' "$@" >"$CLUSTER/topology.conf"
	sandbox stop slurmctld
	echo TopologyPlugin=topology/tree >>"$CLUSTER/slurm.conf"
	sandbox start slurmctld
	sandbox set TopologyPlugin=topology/tree # for the nodes to read it too
}

# switch_scheduler backfill|spillway
switch_scheduler() {
	sandbox stop slurmctld
	sed -i "s|^SchedulerType=.*|SchedulerType=sched/$1|" "$CLUSTER/slurm.conf"
	sandbox start slurmctld
}

backfill_cycles() {
	sdiag | sed -n '/^Backfilling stats/,$ s/^\s*Total cycles: //p'
}

has_cycled() {
	(($(backfill_cycles) > $1))
}

# Waits until backfill has planned all jobs afresh.
replan() {
	wait_until has_cycled $(($(backfill_cycles) + 1))
}
