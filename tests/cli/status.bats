#!/usr/bin/env bats
# `spillway status` and `explain` on states that a test cannot wait for.
# shellcheck disable=SC2154 # bats sets stderr

bats_require_minimum_version 1.5.0
load ../json

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# snapshot AGE
snapshot() {
	cat >spillway_status <<-EOF
		{"running":true,"written":$((EPOCHSECONDS - $1)),"mode":"on","model":"tuned",
		"cluster_phi":0.8,"moves":7,"returns":0,"refusals":{"planned":3},
		"routes":[{"from":"a\u001b[2J","to":"b","moves":7,"closed_for":90}],
		"partitions":[{"name":"a\u001b[2J","state":"donor","routed":true,"level":null,
		"phi":1.234,"t1":0.88,"t1_source":"tuned","t2":1.5,"t2_source":"fixed",
		"neighbours":2,"neighbours_source":"tuned","waiting":5,"guests_in":0,"guests_out":1}]}
	EOF
}

@test "tuned values, an infinite level and a closed route are shown" {
	snapshot 0
	run -0 spillway status --state-dir .
	[[ $(tr -s ' ' <<<"${lines[4]}") == 'a?[2J donor inf 1.23 88% tuned 150% fixed 2 tuned 5 0 1' ]]
	[[ $output == *'planned=3'*'a?[2J>b is closed for another 1m 30s'* ]]
	run -0 spillway status --state-dir . -h -P
	[[ $output == 'a?[2J|donor|inf|1.234|0.88|tuned|1.5|fixed|2|tuned|5|0|1' ]]
}

@test "stale data is shown, and is a failure" {
	snapshot 300
	run -1 --separate-stderr spillway status --state-dir .
	[[ $output == *donor* && $stderr == *'stale'*'5m 0'?'s ago'* ]]
	run -1 --separate-stderr spillway status --state-dir . --json
	json_holds '.stale and .age >= 300' <<<"$output"
	run -1 spillway explain --state-dir . 1
	[[ $output == *stale* ]]
}

@test "a missing or damaged file is named" {
	run -1 --separate-stderr spillway status --state-dir . --json
	json_holds '.running == false and (.error | test("not running"))' <<<"$output"
	for text in '' '{"running":tr' '[]'; do
		echo "$text" >spillway_status
		run -1 spillway status --state-dir .
		[[ $output == *'spillway_status is damaged' ]]
	done
}

@test "--iterate prints again, and ends with its reader" {
	snapshot 0
	[[ $(spillway status --state-dir . -hP -i 1 | head -n 2 | grep -c donor) == 2 ]]
}

@test "wrong usage has status 2" {
	run -2 spillway status --iterate 0
	run -2 spillway status --json --parsable2
	run -2 spillway status cpu1
	run -2 spillway explain
	for job in '' ../1 12_ 12.0 '12_[1-3]' $'12\n'; do
		run -2 spillway explain "$job"
	done
}
