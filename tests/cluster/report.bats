#!/usr/bin/env bats
# What an ordinary user learns of guests from real accounting.
# shellcheck disable=SC2016,SC2154 # text for jq; the helpers' variables

load lending

# Other users may be unable to enter the build.
as_user() {
	[[ -e $CLUSTER/work/spillway ]] || cp "$(command -v spillway)"{,-conf} "$CLUSTER/work"
	as "$1" "$CLUSTER/work/spillway" "${@:2}"
}

reported() {
	as_user "$USER_B" report --since now-1hour --json "${@:2}" | json_holds "$1"
}

# recorded JOB FIELD: of the job's first run, with times in seconds.
recorded() {
	SLURM_TIME_FORMAT=%s sacct -nPXaD -j "$1" -o "$2" | head -1
}

is_recorded() {
	[[ $(recorded "$1" "$2") == [0-9]* ]]
}

@test "the report agrees with sacct on a recall, and counts a guest that still runs" {
	condo spillway_allow@b=preemptible --accounting
	recalled=$(own_job -n 2 -x b-2)
	moves "$recalled" g
	sleep 1
	occupy b -n 2 -w b-1
	wait_until is_recorded "$recalled" end
	[[ $(recorded "$recalled" admincomment) == spillway:from=a ]]
	scancel "$recalled"
	running=$(own_job)
	moves "$running" g
	wait_until reported '.owners[0] | .name == "b" and .guests == 2 and .recalls == 1 and
		(.lost_cpu_hours * 3600 | round) == 2 * '"$(recorded "$recalled" elapsedraw)"' and
		[.homes[].name] == ["a"] and .unmarked_guests == 0'
}

@test "the report times a wait behind a guest, whose erased marker the log makes up for" {
	needs_root
	a_to_b --accounting -p a:1x1 -p b:1x2
	fill a
	guest=$(own_job)
	moves "$guest"
	wait_until reported '.owners[0].guests == 1'
	owner=$(submit -p b -n 2)
	sleep 2
	scontrol update job "$guest" admincomment=erased
	scancel "$guest"
	# A row that is still pending may show a start too.
	is_recorded_running() { [[ $(recorded "$owner" state) == RUNNING ]]; }
	wait_until is_recorded_running
	wait_until is_recorded "$guest" end
	reported '.owners[0].guests == 0 and any(.notes[]; test("give --log"))'
	install -m 644 "$LOG" log
	ran=$(recorded "$guest" elapsedraw)
	delay=$(($(recorded "$guest" end) - $(recorded "$owner" eligible)))
	reported '.borrowers[0].jobs_moved == 1 and (.owners[0] | .unmarked_guests == 1 and .delayed_jobs == 1 and
		([.guest_cpu_hours, .delay_hours] | map(. * 3600 | round)) == '"[$ran, $delay])" --log log

	echo PrivateData=jobs >>"$CLUSTER/slurmdbd.conf"
	sandbox restart slurmdbd
	run -1 as_user "$USER_B" report --since now-1hour
	[[ $output == *"PrivateData hides other users' jobs"* ]]
	manage modify user "$USER_B" set adminlevel=operator
	wait_until reported '.owners[0].guests == 1' --log log
}

@test "explain tells from accounting where a forgotten job ran, and both bills" {
	needs_root
	balance 'spillway_routes=a>b,spillway_via=g' --accounting MinJobAge=2 \
		-p 'a:1x2 TRESBillingWeights=CPU=4,Mem=0.01' -p 'b:1x2 AllowGroups=root' \
		'PartitionName=g Nodes=b-1 State=DRAIN TRESBillingWeights=CPU=3'
	at_home=$(fill a)
	array=$(own_job -a 1 -n 2 --mem 200)
	guest=${array}_1
	moves "$guest" g
	sleep 1
	scontrol requeue "$guest"
	is_back_home "$guest"
	scancel "$guest" "$at_home"
	is_forgotten() { [[ ! $(squeue -h -a -t all) ]]; }
	wait_until 100 is_forgotten
	as_user "$USER_A" explain --json "$guest" | json_holds '.source == "sacct" and
		([., .earlier_runs[]] | map(select(.moved_from)) | length == 1 and (.[0] |
		[.moved_from, .moved_to, .partition, .outcome] == ["a", "b", "g", "requeued"] and
		[.bill | .account, .rate, .home_rate, .home_is_estimate] == ["users", 6, 10, false] and
		.ran == '"$(recorded "$guest" elapsedraw)"' and (.bill.home_hours * 360 | round) == .ran))'
	run -0 as_user "$USER_A" explain "$guest"
	[[ $output == *'moved from a to b'*'users paid billing=6 by the weights of g'*'In a it would have paid billing=10'* ]]
	[[ $(spillway explain "$at_home") == *'started in a'*'not marked as moved'* ]]
	run -1 as_user "$USER_A" explain 999
	[[ $output == *'knows no job 999'* ]]
}

@test "with no accounting, the report says so" {
	a_to_b
	run -1 spillway report --since now-1hour
	[[ $output == *'this cluster has no accounting'* ]]
}
