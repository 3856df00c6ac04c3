#!/usr/bin/env bats
# `spillway explain` on a running plugin.
# shellcheck disable=SC2154 # helpers' variables

load helpers

# says JOB PATTERN
says() {
	# shellcheck disable=SC2053 # a pattern
	[[ $(spillway explain "$1" 2>&1) == *$2* ]]
}

@test "it says why a job moved, and route by route why another waits" {
	start_cluster -p a:1x1 -p b:1x1 -p 'c:1x1 MaxTime=5' --params spillway_groups=a+b+c
	first=$(submit -p a)
	wait_until job_is "$first" RUNNING a
	guest=$(submit -p a)
	wait_until job_is "$guest" RUNNING b
	job=$(submit -p a)
	wait_until says "$first" 'is RUNNING in a, and was not moved'
	says "$guest" 'moved from a to b*a was at 200% with T2=100%*b was at 0% with T1=100%'
	wait_until says "$job" 'PENDING*above_t1*with_guest=200% t1=100%'
	says "$job" 'time_limit*limit=00:10:00 max=00:05:00'
	spillway explain --json "$job" |
		json_holds '[.routes[] | .receiver.name, .reason] == ["b", "above_t1", "c", "time_limit"]'
	wait_until says "$(submit -p a --hold)" 'It stays (not_runnable)'
	wait_until says "$(submit -p a --comment spillway:no)" 'It stays (opted_out)'
	[[ ! $(ls "$CLUSTER/state/spillway_explain") ]]
}

@test "an array's tasks are explained singly, and several may ask at once" {
	start_cluster -p a:1x1 -p b:1x1 --params spillway_groups=a+b
	array=$(submit -p a -a 1-5)
	wait_until jobs_are 2 -t running
	guest=$(squeue -h -p b -o %i)
	wait_until says "$guest" "Job $guest moved from a to b"
	run -0 xargs -P 3 -n 1 spillway explain <<<"$(echo "$array"_{3,4,5})"
	[[ $(grep -c above_t1 <<<"$output") == 3 ]]
	run -1 spillway explain "${array}_6"
	[[ $output == *"knows no job ${array}_6"* ]]
}

@test "it names a mode that moves nothing, and a plugin that does not answer" {
	start_cluster -p a:1x1 -p b:1x1 --params spillway_groups=a+b,spillway_mode=observe
	wait_until job_is "$(submit -p a)" RUNNING a
	job=$(submit -p a)
	wait_until says "$job" 'It stays (would_move)'
	set_params spillway_groups=a+b,spillway_mode=off
	wait_until says "$job" 'The mode is off'
	set_params spillway_groups=a+b,spillway_t3=1
	wait_until says "$job" 'until the options are mended'
	sandbox kill slurmctld
	run -1 spillway explain --timeout 1 "$job"
	[[ $output == *'did not answer in 1 s'* && ! $(ls "$CLUSTER/state/spillway_explain") ]]
}
