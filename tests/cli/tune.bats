#!/usr/bin/env bats
# `spillway tune`, and its comparison of dispatch architectures.
# shellcheck disable=SC2154 # bats sets stderr

bats_require_minimum_version 1.5.0
load ../json

# picks FILTER OPTION...: the filter is true of the JSON.
picks() {
	spillway tune --json "${@:2}" | tee /dev/stderr | json_holds "$1"
}

# rejects TEXT OPTION...
rejects() {
	run -2 spillway tune "${@:2}"
	[[ $output == *"$1"* ]]
}

@test "hour-long jobs on mutual routes keep 100%" {
	picks '([.partitions[] | .t1, .t2] | unique) == [1] and .wait_unbalanced == null and
		.slurm_conf == "SchedulerParameters=spillway_groups=a+b+c" and
		.wait < .wait_corrected and (.cluster_phi - 0.8 | fabs) < 1e-9' \
		--partitions a=128,b=128,c=64 --phi 1.2,0.5,0.6
}

@test "a dear move raises T2, and that lowers the cost" {
	picks '.partitions[0].t2 > 1 and .cost < .cost_untuned and
		(.partitions[0].why | any(test("T2 is raised")))' \
		--partitions a=64,b=64 --phi 0.9 --run-time 2m --move-cost 1m
}

@test "a lender's T1 falls until its owners wait no more than allowed" {
	picks '.partitions[1] | .t1 < 1 and .wait - .wait_unbalanced <= 10' \
		--partitions a=256,b=256 --phi 1.2,0.5 --job-cpus 8 --routes 'a>b' --owner-wait 10s --run-time 2h
}

@test "the line for slurm.conf fixes what was picked" {
	set -- --partitions a=32,b=32,c=32 --phi 1.4,0.5,0.5
	first=$(spillway tune "$@" --routes 'a>b+c' --owner-wait 5s --move-cost 1h --json)
	line=$(jq -r .slurm_conf_fixed <<<"$first")
	[[ $line == *spillway_t1@b=* ]]
	picks "[.partitions[] | .t1, .t2, .v] == ($first | [.partitions[] | .t1, .t2, .v]) and
		.partitions[1].why == [\"T1 is fixed\"]" "$@" --params "${line#SchedulerParameters=}"
}

@test "it says when routes cannot carry a load" {
	run -0 spillway tune --partitions a=8,b=8,c=64 --phi 3,0.5,0.1 --routes 'a+c>b'
	[[ $output == *'a: it is saturated'* && $output == *'SchedulerParameters=spillway_routes=a+c>b'* ]]
}

@test "wrong input is refused with its cause" {
	rejects 'give --partitions' --phi 0.5
	rejects 'nothing to tune' --partitions a=8 --phi 0.5
	rejects 'give --phi' --partitions a=8,b=8
	rejects 'one value or 2, not 3' --partitions a=8,b=8 --phi 1,2,3
	rejects "'nan' is not a number" --partitions a=8,b=8 --phi nan
	rejects 'more than a has' --partitions a=8,b=8 --phi 0.5 --job-cpus 9
	rejects 'spillway_move_cost' --partitions a=8,b=8 --phi 0.5 --move-cost soon
	rejects 'give --resources' --dispatch -n 10
	rejects 'needs a resource' --dispatch -n 10 -k 2 -i 3
}

@test "the four architectures cost what was published" {
	picks 'map(.seconds) == [4, 3, 1, 1.5] and .[2].seconds_all_sent == 3.5' \
		--dispatch -n 1000 -k 4 -i 2 -t 1ms --check-cost 3ms --pick-cost 1ms
}

@test "with uneven shares the slowest scheduler counts" {
	picks 'map(.seconds) == [4, 4.1, 2.7, 2.1]' \
		--dispatch -n 700,300 -k 3,1 --sent 0.2 --pooled 0
}
