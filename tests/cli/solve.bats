#!/usr/bin/env bats
# `spillway solve`, against the reference values and as people use it.
# shellcheck disable=SC2016,SC2154 # jq has its own variables; bats sets stderr

bats_require_minimum_version 1.5.0
load ../json

setup() {
	golden=$BATS_TEST_DIRNAME/../data/golden
	cd "$BATS_TEST_TMPDIR" || return
}

# holds FILTER OPTION...: the filter is true of the JSON.
holds() {
	spillway solve --json "${@:2}" | tee /dev/stderr | json_holds '
		def near($want; $share): (. - $want | fabs) <= $share * ($want | fabs);
		def near($want): near($want; 1e-9);'"$1"
}

# refuses TEXT OPTION...
refuses() {
	run -2 --separate-stderr spillway solve "${@:2}"
	[[ $stderr == *"$1"* && -z $output ]]
}

# agrees FILE KEY...: the CSV on standard input has FILE's values, row by row.
agrees() {
	awk -v keys="${*:2}" '
		BEGIN { split(keys, key, " ") }
		FNR == 1 { for (i = 1; i <= NF; i++) column[NR == 1, $i] = i; next }
		NR == FNR { want[++rows] = $0; next }
		{
			split(want[++seen], row, "\t")
			tolerance = $column[0, "c"] > 1000 || /wide/ ? 1e-6 : 1e-9
			for (k in key) {
				got = $column[0, key[k]]; expected = row[column[1, key[k]]]
				if (got != "" && (got - expected) ^ 2 <= (tolerance * expected) ^ 2) continue
				print want[seen] ": " key[k] " is " got; bad = 1
			}
		}
		END { exit bad || !rows || seen != rows }' FS='\t' "$1" FS=, -
}

one_header() {
	tr -d '\r' | awk 'NR == 1 || !/scheme,/'
}

@test "identical partitions match the golden values" {
	tail -n +2 "$golden/identical.tsv" |
		while read -r scheme initiative n c v t1 t2 phi _; do
			spillway solve --scheme "$scheme" --initiative "$initiative" -n "$n" \
				-c "$c" -v "$v" --t1 "$t1" --t2 "$t2" --phi "$phi" --csv
		done | one_header |
		agrees "$golden/identical.tsv" wait response p_receiver p_donor moved_share p_idle
}

@test "unequal partitions match the golden values" {
	awk 'NR > 1 {
		if ($1 != last) printf "%s--initiative %s", last ? "\n" : "", $2
		if ($8 < $7) printf " --scheme dt"
		last = $1; give = $9; gsub(/-/, "", give); gsub(/[0-9]+/, $1 "&", give); gsub(/,/, "+", give)
		printf " -p %s:c=%s,lambda=%s,omega=%s,t1=%s,t2=%s,give=%s", $1 $3, $4, $5, $6, $7, $8, give
	}' "$golden/unequal.tsv" | xargs -L 1 spillway solve --csv >rows
	one_header <rows | agrees "$golden/unequal.tsv" queue busy p_receiver p_donor \
		p_idle rate_out rate_in wait response moved_share
}

@test "the derived results follow from their definitions" {
	holds '.response as $r | (.wait | near(0.780985995244)) and (.cost | near($r / 0.1)) and
		(.speedup | near(10 / $r)) and (.efficiency | near(10 / $r / 400)) and
		(.transfer_rate | near(360 * 0.184145681674)) and
		(.probes_per_job / .p_donor | near(4)) and
		.wait < .wait_corrected and .wait_corrected < .wait_unbalanced' \
		-n 200 -c 2 -v 4 --t1 3 --t2 5 --phi 0.9
}

@test "each change of state costs a message for each watcher" {
	holds '.states[1] as $p | .message_rate | near(8 * 3 * 2 * $p)' \
		-n 8 -v 3 --phi 0.7 --states 1 --scheme one
	holds '.[0].message_rate as $m | .[1].message_rate | near($m)' \
		-n 8 -v 3 -c 4 --phi 0.7 --scheme one,hyst
}

@test "equal partitions given one by one are the identical ones" {
	for scheme in 'df --initiative sym --t2 6' 'cs --t2 6' 'hyst --t1 6' 'dt --t1 6'; do
		# shellcheck disable=SC2086 # the words are options
		set -- --scheme $scheme -c 4 --phi 0.8
		want=$(spillway solve "$@" -n 3 --json)
		holds "$want"' as $want | [("wait", "wait_corrected", "message_rate", "cost",
			"efficiency", "transfer_rate") as $key | .[$key] | near($want[$key])] | all' \
			"$@" -p a -p b -p c
	done
}

@test "central dispatch waits as long as transit with swapped thresholds" {
	want=$(spillway solve --scheme cs -n 6 -c 3 --t1 2 --t2 5 --phi 0.8 --json | jq .wait)
	holds ".wait | near($want)" --scheme dt -n 6 -c 3 --t1 5 --t2 2 --phi 0.8
}

@test "state probabilities come on request" {
	holds '.states[2] | near(0.125)' --scheme none --phi 0.5 --states 2
	holds '.first_state == 90000 and (.states | add | near(1; 1e-6))' \
		-c 100000 --phi 0.99 --states 90000:110000
	holds '[.partitions[].states | add | near(1)] | all' -p a:c=2 -p b --phi 0.5 --states 200
	spillway solve --phi 0.5 --states 1 --csv | head -n 1 | grep -q ',p0,p1'
	spillway solve --scheme none --phi 0.5 --states 3 | grep -Eq '^ *3 +0.0625$'
}

@test "it names the saturated partitions" {
	set -- -p hot:lambda=1.5 -p cold:lambda=0.3
	holds '.saturated == ["hot"] and .wait == null' "$@"
	holds '.saturated == [] and .wait > 0' "$@" --initiative sym
	spillway solve "$@" | grep -Eq '^saturated +hot '
	spillway solve "$@" --phi 0.5,1.5 | tail -n 1 | grep -q ' hot$'
}

@test "lists and ranges give every combination once" {
	holds 'length == 54 and .[4].phi == 0.3 and .[17].phi == 0.95 and .[18].v == 4' \
		-n 16 --phi 0.1:0.95:0.05 -v 2,4,8
	holds 'map([.scheme, .v]) == [["none", 0], ["df", 1], ["df", 2], ["br", 7]]' \
		--scheme none,df,br -n 8 -v 1:2 --phi 0.5
	run -0 --separate-stderr spillway solve --t1 1:2 --t2 1:2 --phi 0.5
	[[ ${#lines[@]} == 4 && $stderr == *'left out 1 '*'t1 <= t2'* ]]
}

@test "impossible input is refused with its cause" {
	refuses 'phi must be below 1' --phi 0.5,1
	refuses 'not a number' --phi nan
	refuses 'not a number' --phi ''
	refuses 'phi must be from' --phi -0.5
	refuses 'give the load' -c 4
	refuses 'whole number' --phi 0.5 -c 2.5
	refuses 'v must be below n' --phi 0.5 -n 4 -v 4
	refuses 'v must be n - 1' --phi 0.5 -n 4 -v 2 --scheme br
	refuses 'needs t1 <= t2' --phi 0.5 --t1 5 --t2 3
	refuses 'needs t2 < t1' --phi 0.5 --t1 3 --t2 3 --scheme dt
	refuses 'needs t1 = t2' --phi 0.5 --t1 3 --t2 4 --scheme one
	refuses 'only the initiative push' --phi 0.5 --scheme hyst --initiative pull
	refuses 'needs t2 >= c' --phi 0.5 -c 4 --t2 3 --initiative sym
	refuses 'not one of' --phi 0.5 --scheme best
	refuses 'backwards' --phi 0.9:0.1:0.1
	refuses 'step' --phi 0.1:0.9:0
	refuses 'the most is' --phi 0.001:0.999:0.001 -c 1:1000
	refuses "no partition 'b'" -p a:load=1,give=b
	refuses 'itself' -p a:load=1,give=a
	refuses 'twice' -p a -p a --phi 0.5
	refuses 'needs lambda' -p a:c=4
	refuses 'list or a range' --phi 0.5 --plot x.svg
	refuses 'needs --simulate' --phi 0.5,0.6 --plot x.svg --y sim_wait
	refuses 'steady state' --phi 0.5 -n 100 -c 100000 --simulate
}

@test "a plot has a curve for each other value" {
	run -0 spillway solve --scheme none,df -n 16 -v 2,4 --phi 0.1:0.9:0.1 --plot a.svg --y p_idle
	for text in '>none<' '>df v=2<' '>df v=4<' 'probability of an idle slot'; do
		grep -qF "$text" a.svg
	done
	run -1 spillway solve --phi 0.1,0.2 --plot missing/a.svg
}

@test "a plot replaces a longer file, through a link too" {
	spillway solve --phi 0.1,0.2 --plot fresh.svg
	cat fresh.svg fresh.svg >old.svg
	cp old.svg linked.svg
	ln -s linked.svg link.svg
	spillway solve --phi 0.1,0.2 --plot old.svg
	spillway solve --phi 0.1,0.2 --plot link.svg
	cmp fresh.svg old.svg
	cmp fresh.svg linked.svg
}

@test "a simulation brackets the model where that is exact" {
	holds '(.sim_wait - .wait | fabs) < 2 * .sim_wait_ci and .sim_wait_ci < 0.2 * .wait and
		(.sim_response - .response | fabs) < 2 * .sim_response_ci and .sim_moved_share == 0' \
		--scheme none -p a:c=2,omega=0.5,load=0.7 -p b:c=4,omega=2,load=0.5 --simulate --jobs 200000
}

@test "a simulation is near the model with many partitions at a light load" {
	for scheme in 'df --initiative sym --t2 6' 'df --initiative pull' 'hyst --t1 7' 'dt --t1 7'; do
		# shellcheck disable=SC2086 # the words are options
		holds '(.sim_moved_share / .moved_share | near(1; 0.15)) and (.sim_response / .response | near(1; 0.04))' \
			--scheme $scheme -n 16 -v 4 -c 4 --phi 0.5 --simulate --jobs 100000
	done
}
