#!/usr/bin/env bats
# A move upsets no program that follows the job, and no other user.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # text for jobs and jq; shared variables

load balancing

@test "Nextflow's jobs stay in the partition that they name, unless they opt in" {
	a_to_b -p a:1x1 -p b:1x8
	fill a
	is_refused "$(submit -p a -J nf-ALIGN_1)" opted_out
	moves "$(submit -p a -J nf-ALIGN_2 --comment spillway:yes)"
	moves "$(submit -J nf-ALIGN_3)"
	rebalance 'spillway_routes=a>b,spillway_skip_names=snakejob.*+cromwell_*'
	is_refused "$(submit -p a -J cromwell_7)" opted_out
	wait_until jobs_are 3 -t running -p b
}

@test "a job does not vanish into a hidden partition" {
	a_to_b -p a:1x1 -p 'b:1x1 Hidden=YES'
	fill a
	job=$(own_job)
	is_refused "$job" hidden
	scontrol update partition=a Hidden=YES
	moves "$job"
}

@test "a guest is known though its comment is overwritten, even after kill -9" {
	balance 'spillway_routes=a>b,spillway_max_lend=50%' -p a:1x1 -p b:1x2
	fill a
	job=$(submit -p a --wrap 'echo $SPILLWAY_FROM >home; sleep 300')
	moves "$job"
	wait_until grep -qx a home
	scontrol update job "$job" AdminComment=JS1:H4sIAAAA
	wait_until grep -q JS1:H4sIAAAA "$CLUSTER/state/job_state"
	sandbox kill slurmctld
	sandbox start slurmctld
	is_refused "$(submit -p a)" max_lend
	explains() { [[ $(spillway explain "$job") == *'moved from a to b'* ]]; }
	wait_until explains
	scontrol requeuehold "$job"
	wait_until job_is "$job" PENDING a
	job_has "$job" admin_comment JS1:H4sIAAAA
}

@test "JSON in the comment stays JSON" {
	a_to_b -p a:1x1 -p b:1x1
	fill a
	job=$(submit -p a --hold)
	scontrol update job "$job" AdminComment='{"ticket": 42}'
	scontrol release "$job"
	wait_until job_is "$job" RUNNING b
	job_field "$job" admin_comment | json_holds '. == {ticket: 42, spillway: "spillway:from=a"}'
	scontrol requeuehold "$job"
	wait_until job_has "$job" admin_comment '{"ticket": 42}'
}

@test "a guest finds its way to a home whose name has a space" {
	balance 'spillway_routes=my*>b' -p a:1x1 -p b:1x1
	scontrol create 'PartitionName=my home' Nodes=a-1
	occupy 'my home'
	job=$(submit -p 'my home')
	moves "$job" b my%20home
	scontrol requeuehold "$job"
	wait_until job_is "$job" PENDING 'my home'
	job_has "$job" admin_comment '(null)'
}

@test "a guest that only its comment marks, as release 0.1.0 did, goes home as it was" {
	a_to_b -p a:1x4 -p 'b:1x2 OverSubscribe=EXCLUSIVE'
	job=$(occupy b)
	scontrol update job "$job" AdminComment='note spillway:from=a spillway:shared=0/254'
	wait_until status_is 'p("b").guests_in == 1'
	scontrol requeue "$job"
	wait_until job_is "$job" PENDING a
	make_due "$job"
	wait_until job_is "$job" RUNNING a
	job_has "$job" NumCPUs 1
	job_has "$job" admin_comment note
}

@test "of several receivers, the cheaper and safer one comes first" {
	balance 'spillway_routes=a>risky+dear+same+cheap,spillway_allow=dearer+preemptible' \
		-p 'a:1x1 TRESBillingWeights=CPU=2' -p 'risky:1x1 TRESBillingWeights=CPU=0' \
		-p 'dear:1x1 TRESBillingWeights=CPU=3' -p 'same:1x1 TRESBillingWeights=CPU=2' \
		-p 'cheap:1x1 TRESBillingWeights=CPU=1' 'PartitionName=urgent Nodes=risky-1 PriorityTier=9' \
		PreemptType=preempt/partition_prio PreemptMode=REQUEUE
	fill a
	for receiver in cheap same dear risky; do moves "$(own_job)" "$receiver"; done
	not log_has 'reason=(dearer|preemptible)'
}

@test "a user whose guests keep failing closes the route only to themselves" {
	needs_root
	balance 'spillway_routes=a>b+c,spillway_max_guest_time@c=5m' -p a:1x1 -p b:1x1 -p c:1x1
	fill a
	array=$(own_job -a 1-12 --wrap 'exit 1')
	wait_until 60 log_has "spillway: close from=a to=b reason=route_closed failures=5 for=600s uid=$(id -u "$USER_A")$"
	wait_until log_has "skip JobId=$array to=b reason=route_closed"
	(($(log_count 'spillway: move ') <= 6))
	moves "$(own_job -t 5)" c
	moves "$(as "$USER_B" submit -p a)"
	status_is 'all(.routes[]; .closed_for == 0)'
}

@test "a route on which several users' guests fail is closed to all" {
	needs_root
	a_to_b -p a:1x1 -p b:1x1
	fill a
	own_job -a 1-3 --wrap 'exit 1'
	as "$USER_B" submit -p a -a 1-3 --wrap 'exit 1'
	wait_until 60 log_has 'spillway: close from=a to=b reason=route_closed failures=5 for=600s users=2$'
	is_refused "$(as "$USER_C" submit -p a)" route_closed
	wait_until status_is '.routes[0].closed_for > 0'
}

@test "a time without end is spelled as Slurm spells it" {
	balance 'spillway_routes=a>b+c,spillway_max_guest_time@c=1h' -p a:1x1 -p b:2x1 -p c:1x1
	fill a
	occupy b
	wait_until is_planned "$(submit -p b -N 2)"
	job=$(submit -p a -t 0)
	is_refused "$job" 'guest_time limit=UNLIMITED max=3600s'
	is_refused "$job" 'planned hole=[0-9]+s needs=UNLIMITED'
}
