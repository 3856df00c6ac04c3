#!/usr/bin/env bats
# Each file of contrib/examples does what docs/recipes.md says of it.
# shellcheck disable=SC2016,SC2154 # jq's and the helpers' variables

load helpers

start_example() {
	local file=$top/contrib/examples/$1.conf text lines
	text=$(sed -z 's/\\\n//g' "$file" | sed "s/AllowGroups=.*/AllowGroups=$(id -gn)/")
	mapfile -t lines < <(grep -v ^SchedulerParameters <<<"$text")
	start_cluster --params "$(sed -n 's/^SchedulerParameters=//p' <<<"$text")" "${lines[@]}"
	# The file as it stands, through Slurm's parser
	grep -E '^(ClusterName|SlurmctldHost|PluginDir)=' "$SLURM_CONF" >whole.conf
	echo "Include $file" >>whole.conf
	spillway check --strict whole.conf
}

# stays JOB REASON
stays() {
	spillway explain --json "$1" |
		json_holds --arg reason "$2" '[.stay.reason, .routes[].reason] | index($reason)'
}

@test "equal partitions share a burst" {
	start_example equal
	submit -p cpu2 -c 4 -a 1-7
	wait_until jobs_are 6 -t running
	jobs_are 2 -p cpu1
	jobs_are 2 -p cpu3
	jobs_are 1 -t pending -p cpu2
}

@test "owners lend a share, to short jobs only, and borrow nothing" {
	start_example owners
	wait_until job_is "$(submit -p public -n 4)" RUNNING public
	wait_until stays "$(submit -p public -t 5:00:00)" guest_time
	array=$(submit_untimed -p public -a 1-10)
	wait_until jobs_are 4 -t running -p guests -w 'n[2-3]'
	wait_until jobs_are 2 -t running -p guests -w 'n[4-5]'
	wait_until stays "${array}_10" max_lend
	wait_until job_is "$(submit -p physics -n 4)" RUNNING physics
	wait_until stays "$(submit -p physics)" no_route
}

@test "GPU jobs move up a generation, unless they name their card" {
	start_example gpus
	wait_until job_is "$(submit -p v100 --gres gpu:2)" RUNNING v100
	named=$(submit -p v100 --gres gpu:v100:1)
	wait_until job_is "$(submit -p v100 --gres gpu:2)" RUNNING a100
	job_is "$named" PENDING v100
	wait_until stays "$(submit -p a100 --gres gpu:1)" no_route
}

@test "the cloud takes only the opted-in excess" {
	start_example cloud
	wait_until job_is "$(submit -n 4)" RUNNING local
	wait_until stays "$(submit -n 4 --comment spillway:yes)" below_t2
	wait_until stays "$(submit -n 4)" opted_out
	wait_until job_is "$(submit -n 4 --comment spillway:yes)" CONFIGURING cloud
	jobs_are 1 -p cloud
}
