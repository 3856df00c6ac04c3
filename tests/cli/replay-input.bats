#!/usr/bin/env bats
# What `spillway replay` reads, and the workloads that it makes.
# shellcheck disable=SC2016,SC2154 # jq has its own variables; bats sets stderr

bats_require_minimum_version 1.5.0
load ../json

setup() {
	history=$BATS_TEST_DIRNAME/../data/history
	# Keeps sinfo away from any real cluster.
	export SLURM_CONF=/dev/null
	cd "$BATS_TEST_TMPDIR" || return
}

figures() {
	spillway replay --partitions cpu=8,big=2 --json "$@" | jq -c .policies
}

@test "a gzip file with a wrong checksum is refused" {
	gzip <"$history/sacct.psv" >jobs.gz
	printf 'oops' | dd of=jobs.gz bs=1 seek=$(($(stat -c %s jobs.gz) - 8)) conv=notrunc
	run -1 spillway replay jobs.gz
	[[ $output == *"cannot unpack it: damaged gzip input" ]]
}

@test "a history reads the same gzipped, piped, without header and as JSON" {
	want=$(figures "$history/sacct.psv")
	[[ $(jq '.[0].jobs' <<<"$want") == 3 ]]
	gzip <"$history/sacct.psv" >misnamed.csv
	[[ $(figures misnamed.csv) == "$want" ]]
	[[ $(figures - <misnamed.csv) == "$want" ]]
	columns=$(head -n 1 "$history/sacct.psv" | tr '|' ,)
	[[ $(tail -n +2 "$history/sacct.psv" | figures --columns "$columns" -) == "$want" ]]
	[[ $(figures "$history/sacct-24.11.json") == "$want" ]]
}

@test "a history reads the same however it is packed" {
	want=$(figures "$history/sacct.psv")
	for pack in xz zstd bzip2 'zip -q'; do
		$pack <"$history/sacct.psv" >packed
		[[ $(figures packed) == "$want" ]]
		[[ $(figures - < <(cat packed)) == "$want" ]]
		head -c 200 packed >short
		run -1 spillway replay short
		[[ $output == *"short"*": cannot unpack it: "* ]]
	done
}

@test "several files, or an archive of them, are one history" {
	want=$(figures "$history/sacct.psv")
	mkdir months
	head -n 4 "$history/sacct.psv" >months/april
	cp "$history/sacct-24.11.json" months/may
	printf '\0\5' >months/._may
	zip -qr months.zip months
	tar czf months.tgz months
	[[ $(figures months/april months/may) == "$want" ]]
	[[ $(figures months.zip) == "$want" ]]
	[[ $(figures months.tgz) == "$want" ]]
	[[ $(spillway replay months/* --json | jq .skipped.duplicates) == 2 ]]
	echo '1|2' >>months/april
	zip -qr months.zip months
	run -1 spillway replay months.zip
	[[ $output == *"months.zip(months/april):5: 2 fields"* ]]
}

@test "UTF-16 reads the same as UTF-8" {
	{
		echo 'JobID|Partition|Submit|Elapsed|NCPUS'
		seq 20000 | sed 's/.*/&|größe𝄞|&|5|1/'
	} >narrow
	want=$(figures narrow)
	for encoding in UTF-16LE UTF-16BE; do
		sed '1s/^/\xef\xbb\xbf/; s/$/\r/' narrow | iconv -f UTF-8 -t $encoding >wide
		[[ $(figures wide) == "$want" ]]
	done
	truncate -s -1 wide
	run -1 spillway replay wide
	[[ $output == *"wide:20001: the UTF-16 text is damaged or cut short" ]]
}

@test "an endless line is refused, however well it packs" {
	head -c 200M /dev/zero | tr '\0' x | zstd >bomb
	run -1 spillway replay bomb
	[[ $output == *"bomb:1: a record is longer than 16 MiB" ]]
}

@test "running out of memory is a failure with a message" {
	limited() (ulimit -v 200000 && exec spillway "$@")
	limited --version || skip "a sanitizer needs more address space"
	run -1 limited replay --generate poisson:jobs=20000000
	[[ $output == "spillway: out of memory" ]]
	run -1 limited replay - < <(echo queue,submit,run,cpus && yes a,1,1,1)
	[[ $output == "spillway: out of memory" ]]
}

@test "what is left out is reported by reason" {
	run -0 spillway replay "$history/sacct.psv"
	[[ $output == *"1 (job steps)"*"1 (unfinished)"*"1 (never ran)"* ]]
	spillway replay "$history/sacct.psv" --json |
		json_holds '.skipped | .steps == 1 and .unfinished == 1 and .never_ran == 1'
}

@test "a guest counts for its home" {
	figures "$history/sacct.psv" |
		json_holds '.[0].partitions | map({(.name): .jobs}) | add == {cpu: 3, big: 0}'
}

@test "a broken line fails with the file, the line and the cause" {
	sed '4s/|4|/|four|/' "$history/sacct.psv" >broken.psv
	run -1 --separate-stderr spillway replay broken.psv
	[[ -z $output && $stderr == *"broken.psv:4: NCPUS is 'four', not a number" ]]
	run -1 spillway replay absent.psv
	[[ $output == *"absent.psv: No such file or directory" ]]
}

@test "without a cluster, sizes come quietly from peak use" {
	run -0 --separate-stderr spillway replay "$history/sacct.psv" --json
	[[ -z $stderr ]]
	json_holds '.sizes | map(.source) == ["peak use", "peak use"]' <<<"$output"
}

@test "a Poisson workload has the chosen load and skew" {
	spillway replay --generate poisson:load=0.3,skew=4,run=10m \
		--partitions a=10,b=20,c=10 --policy none --json | json_holds '
		def near($want): (. / $want - 1 | fabs) < 0.05;
		.policies[0] | .jobs == 100000 and (.utilisation | near(0.3)) and
		(.partitions | map(.utilisation) |
			(.[0] / .[1] | near(2)) and (.[0] / .[2] | near(4)))'
}

@test "the seed decides the workload" {
	generated() {
		spillway replay --generate poisson:jobs=2000 --policy random --seed "$1"
	}
	[[ $(generated 5) == "$(generated 5)" ]]
	[[ $(generated 5) != "$(generated 6)" ]]
}

@test "fork-join batches take the published times" {
	for published in '16 [9768,1950,1796]' '1024 [624333,14090,3860]'; do
		spillway replay --generate "fork-join:tasks=${published% *}" --json |
			json_holds --argjson want "${published#* }" '
			[map(.batch_time_mean), $want] | transpose |
			all(.[0] / .[1] - 1 | fabs < 0.02)'
	done
}

@test "a bad workload is wrong usage, with its cause" {
	refuses() {
		run -2 spillway replay --generate "${@:2}"
		[[ $output == *"$1"* ]]
	}
	refuses "expected poisson or fork-join" uniform
	refuses "expected poisson or fork-join" ''
	refuses "load must be a number" poisson:load=nan
	refuses "jobs must be a whole number" poisson:jobs=1e12
	refuses "'tasks=4' is not one of jobs=" poisson:tasks=4
	refuses "tasks times batches" fork-join:tasks=9999,batches=9999
	refuses "takes only" fork-join --policy multi
	refuses "either traces or --generate" poisson "$history/sacct.psv"
}
