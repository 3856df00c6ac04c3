# shellcheck shell=bash disable=SC2154 # common.sh sets the variables
# Measures the waits of real jobs on sandboxes that run side by side. They live
# in a temporary folder, $lab, and end with the script.

open_lab() {
	# Times are written and read with a decimal point.
	export LC_ALL=C
	lab=$(mktemp -d /tmp/spillway-lab.XXXXXX)
	drivers=()
	trap close_lab EXIT
}

close_lab() {
	local status=$? running cluster
	mapfile -t running < <(jobs -pr)
	disown -a
	kill_trees "${running[@]}"
	for cluster in "$lab"/*/env; do
		[[ ! -e $cluster ]] || "$top/contrib/sandbox" down "${cluster%/env}" || status=1
	done
	if ((status == 1)); then say "the logs are in $lab"; else rm -rf "$lab"; fi
	exit "$status"
}

# add_cluster NAME [SANDBOX OPTION]...
add_cluster() {
	"$top/contrib/sandbox" up "$lab/$1" "${@:2}"
	: >"$lab/$1/waits"
}

# drive CLUSTER COMMAND...: runs COMMAND in the background, against CLUSTER, which
# it finds in $cluster.
drive() {
	cluster=$1
	(
		# shellcheck source=/dev/null
		source "$lab/$1/env"
		cd "$lab/$1/work" && "${@:2}"
	) &
	drivers+=($!)
}

wait_for_drivers() {
	local driver
	for driver in "${drivers[@]}"; do wait "$driver" || die "a run failed"; done
}

# submit_timed PARTITIONS SECONDS, in a driver. When the job starts it adds a
# line to "waits": submitted, started, the first of PARTITIONS, where it ran.
submit_timed() {
	sbatch --quiet --partition "$1" --time 1 --output /dev/null --wrap \
		"echo $EPOCHREALTIME \$(date +%s.%N) ${1%%,*} \$SLURM_JOB_PARTITION \
		>>$lab/$cluster/waits; exec sleep $2"
}

# count_started CLUSTER
count_started() {
	wc -l <"$lab/$1/waits"
}

# wait_figures CLUSTER: jobs, jobs moved, then the mean, median, 95th percentile
# and longest wait in seconds.
wait_figures() {
	awk '{ printf "%.6f %d\n", $2 - $1, $3 != $4 }' "$lab/$1/waits" | sort -n | awk '
		function rank(share) { return wait[NR - int(NR * (1 - share))] }
		{ wait[NR] = $1; sum += $1; moved += $2 }
		END { print NR, moved, sum / NR, rank(0.5), rank(0.95), wait[NR] }'
}
