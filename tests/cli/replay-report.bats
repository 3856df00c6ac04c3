#!/usr/bin/env bats
# `spillway replay --html`
# shellcheck disable=SC2016 # text that must stay text

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

report() {
	spillway replay --html report.html "$@"
}

@test "the report has the figures, the charts and the line to paste" {
	report --generate poisson:jobs=5000,skew=3 --params spillway_t1=90% >text
	wait=$(grep '^spillway  ' text | awk -F '  +' '{ print $3 }')
	grep -F "mean wait is <b>$wait</b>" report.html
	grep -F 'SchedulerParameters=spillway_groups=p1+p2+p3+p4,spillway_t1=90%<' report.html
	# Two of waits, each policy's levels, and four of tuned values.
	[[ $(grep -c '^<svg' report.html) == 9 ]]
	run ! grep -E '<script|<link|src=|href="[^#]' report.html
}

@test "given routes are pasted as they are" {
	report --generate poisson:jobs=100 --policy none --params 'spillway_routes=p1>p2'
	grep -F 'SchedulerParameters=spillway_routes=p1&gt;p2<' report.html
}

@test "names from a history stay text" {
	name='<script>`touch ran`'
	printf 'queue,submit,run,cpus\n%s,0,5,1\nb,9,5,1\n' "$name" >'<i>.csv'
	report '<i>.csv' --partitions "$name=1,b=1" --policy none
	grep -F '&lt;script&gt;`touch ran`' report.html
	run ! grep -E '<script|<i>' report.html
	[[ ! -e ran ]]
}

@test "one job, or none that fits, still gives a report" {
	printf 'queue,submit,run,cpus\na,0,0,2\n' >one.csv
	for cpus in 2 1; do
		report one.csv --partitions a=$cpus
		grep -F '</html>' report.html
	done
}

@test "a report that cannot be made is a failure, and the old one stays" {
	run -1 spillway replay --generate poisson:jobs=9 --html absent/report.html
	[[ $output == *"cannot write absent/report.html: No such file"* ]]
	echo old >report.html
	run -1 env PATH="$PWD" "$(command -v spillway)" replay \
		--generate poisson:jobs=9 --html report.html
	[[ $output == *"cannot draw the charts"*gnuplot* ]]
	[[ $(<report.html) == old ]]
}

@test "a threshold is drawn only for the partitions that it acts in" {
	report --generate poisson:jobs=500 --policy spillway --params 'spillway_routes=p1>p2'
	# All have a bar, a level and a load. p1 has T2 and v, and p2 has T1.
	for shown in p1=5 p2=4 p3=3; do
		[[ $(grep -c "<text>${shown%=*}</text>" report.html) == "${shown#*=}" ]]
	done
}
