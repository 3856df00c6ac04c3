#!/usr/bin/env bats
# The tuner, fed by real jobs of a few seconds.
# shellcheck disable=SC2016,SC2154 # text for jobs and jq; the helpers' variables

load balancing

# tuned PARTITION KEY: the last logged value, as a plain number.
tuned() {
	grep "spillway: tune partition=$1 " "$LOG" | tail -n 1 | grep -oP " $2=\\K[0-9.]+"
}

# tuned_is PARTITION KEY TEST, as in: tuned_is a t2 '> 100'
tuned_is() {
	awk -v value="$(tuned "$1" "$2")" "BEGIN { exit !(value != \"\" && value $3) }"
}

# feed PARTITION JOBS_PER_BATCH SECONDS_APART [SBATCH OPTION]...: until the next call.
feed() {
	starve "$1"
	# No arrays: with them stock Slurm 25.05 can crash in a reconfigure.
	in_background sh -c 'count=$1 pause=$2; shift 2
		while seq "$count" | xargs -P "$count" -I{} sbatch -Q "$@"; do sleep "$pause"; done' - \
		"$2" "$3" -p "$1" -t 5 -o /dev/null --wrap 'sleep 2' "${@:4}"
	feeders[$1]=$!
}

starve() {
	[[ ! ${feeders[$1]-} ]] || kill "${feeders[$1]}"
}

setup() {
	declare -gA feeders=()
}

@test "phi follows the submission rate, and v the load" {
	balance spillway_groups=a+b+c+d,spillway_tune_period=1s,spillway_move_cost=0 \
		-p a:1x8 -p b:1x8 -p c:1x8 -p d:1x8
	feed a 1 1
	wait_until 90 log_has 'tune partition=a .*model=tuned'
	tuned_is a phi '> 0.1'
	tuned_is a phi '< 0.55'
	tuned_is b phi '== 0'
	few=$(tuned a v)
	feed a 6 1
	wait_until 90 tuned_is a phi '> 1'
	wait_until 90 tuned_is a v "> $few"
}

@test "T2 rises when a move costs about a run time" {
	balance spillway_groups=a+b,spillway_tune_period=1s,spillway_move_cost=0 -p a:1x4 -p b:1x4
	feed a 1 0.7 && feed b 1 1.5
	wait_until 90 log_has 'tune partition=a .*model=tuned'
	tuned_is a t2 '== 100'
	rebalance spillway_groups=a+b,spillway_tune_period=1s,spillway_move_cost=2s
	wait_until tuned_is a t2 '> 100'

	# Once no job ends at home, T2 acts as 100%, and every output says so.
	starve a
	starve b
	cancel_all
	fill a
	job=$(submit -p a)
	moves "$job"
	log_has "move JobId=$job .* t2=100% "
	fill b -n 3
	submit -p a
	wait_until status_is 'p("a") | .t2 == 1 and .state == "donor"'
	wait_until tuned_is a t2 '== 100'
}

@test "T1 falls where a partition only lends and its owners must not wait" {
	balance 'spillway_routes=a>b,spillway_tune_period=1s,spillway_move_cost=0' -p a:1x2 -p b:1x10
	feed a 2 1 && feed b 3 1
	wait_until 90 log_has 'tune partition=b .*model=tuned'
	tuned_is b t1 '== 100'
	rebalance 'spillway_routes=a>b,spillway_tune_period=1s,spillway_move_cost=0,spillway_owner_wait=0.01s'
	wait_until tuned_is b t1 '< 100'
}

@test "phi is that of the GPUs where they are the fullest" {
	balance spillway_groups=a+b,spillway_tune_period=1s -p 'a:1x64 Gres=gpu:2' -p 'b:1x64 Gres=gpu:2'
	feed a 1 1 --gres gpu:1
	wait_until 60 tuned_is a phi '> 0.6'
}
