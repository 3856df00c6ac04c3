#!/usr/bin/env bats
# Less common jobs and sites: each either works or is refused with a reason.
# shellcheck disable=SC2016,SC2154 # text for jobs and jq; the helpers' variables

load balancing

@test "a job in a reservation stays, and a guest keeps out of one" {
	a_to_b -p a:2x1 -p b:1x2
	scontrol create reservation=mine nodes=a-2 users="$(id -un)" start=now duration=60
	occupy a
	occupy a --reservation mine
	stays "$(submit -p a --reservation mine)"
	scontrol create reservation=upkeep nodes=b-1 users=root flags=maint start=now+20minutes duration=60
	is_refused "$(submit -p a -t 30)" no_nodes
	moves "$(submit -p a -t 10)"
}

@test "a job with a burst buffer stays" {
	start_cluster -p a:1x1 -p b:1x1
	plugins=$(scontrol show config | sed -n 's/^PluginDir.*://p')
	[[ -e $plugins/burst_buffer_lua.so ]] || skip "this Slurm has no Lua"
	echo Directive=BB_LUA >"$CLUSTER/burst_buffer.conf"
	for hook in job_process pools job_teardown setup data_in test_data_in real_size paths \
		pre_run post_run data_out test_data_out get_status; do
		echo "function slurm_bb_$hook() return slurm.SUCCESS, '' end"
	done >"$CLUSTER/burst_buffer.lua"
	sandbox stop slurmctld
	echo BurstBufferType=burst_buffer/lua >>"$CLUSTER/slurm.conf"
	sandbox start slurmctld
	fill a
	rebalance 'spillway_routes=a>b'
	job=$(as "$USER_A" sbatch --parsable -p a -t 5 <<<$'#!/bin/sh\n#BB_LUA stage\nsleep 300')
	is_refused "$job" burst_buffer
}

@test "a federated job stays" {
	a_to_b --accounting -p a:1x1 -p b:1x1
	manage add federation union clusters=sandbox
	is_federated() { [[ $(scontrol show federation) == *union* ]]; }
	wait_until is_federated
	fill a
	is_refused "$(submit -p a)" federated
}

@test "a job moves without what it only prefers" {
	a_to_b -p 'a:1x1 Features=fast' -p b:1x1
	fill a
	moves "$(submit -p a --prefer fast)"
}

@test "a job with a least time gets its full limit, or stays" {
	a_to_b -p a:1x1 -p 'b:1x2 MaxTime=30'
	fill a -t 600
	is_refused "$(submit -p a -t 60 --time-min 5)" time_limit
	job=$(submit -p a -t 30 --time-min 5)
	moves "$job"
	job_has "$job" TimeLimit 30:00
}

@test "a job with a deadline moves only if its whole limit fits" {
	a_to_b -p a:1x1 -p b:1x2
	fill a -t 2
	is_refused "$(submit -p a -t 60 --time-min 5 --deadline now+30minutes)" deadline
	moves "$(submit -p a -t 10 --deadline now+30minutes)"
}

@test "a range of nodes takes no more than was held against the lending limit" {
	balance 'spillway_routes=a>b,spillway_max_lend=50%' -p a:2x1 -p b:4x1
	fill a
	job=$(submit -p a -N 1-4)
	moves "$job"
	job_has "$job" NumNodes 1
}

@test "select/linear works" {
	balance 'spillway_routes=a>b+c' -p a:1x2 -p b:2x2 -p c:1x8 SelectType=select/linear SelectTypeParameters=CR_Memory
	occupy a
	moves "$(submit -p a)"
	moves "$(submit -p a)"
	is_refused "$(submit -p a)" more_cpus
}

@test "a job that reboots its nodes stays" {
	needs_root
	a_to_b -p a:1x1 -p b:1x1 RebootProgram=/bin/true
	fill a
	is_refused "$(submit -p a --reboot)" special
}

@test "a SlurmUser other than root works" {
	needs_root
	start_cluster -p a:1x1
	# That user may not be able to read the checkout.
	mkdir -p copy/contrib copy/plugin
	cp -r "$top"/contrib/{sandbox,lib} copy/contrib
	cp "$build/plugin/.libs/sched_spillway.so" copy/plugin
	chmod -R a+rX copy
	other=$(mktemp -d /tmp/spillway-test.XXXXXX)
	chown "$USER_A" "$other"
	theirs() { as "$USER_A" "$CLUSTER/work/copy/contrib/sandbox" "$1" "$other" "${@:2}"; }
	teardown() { theirs down && rm -rf "$other" && stop_cluster; }
	theirs up -p a:1x1 -p b:1x1 --params spillway_groups=a+b --plugin-dir "$PWD/copy/plugin" 3>&-
	[[ $(theirs run scontrol show config) =~ SlurmUser\ +=\ $USER_A ]]
	theirs run sbatch -p a -t 5 -a 1-2 -o /dev/null --wrap 'sleep 300'
	has_moved() { [[ $(theirs run squeue -h -t running -p b -O admin_comment:0) == spillway:from=a ]]; }
	wait_until has_moved
}
