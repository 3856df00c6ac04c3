#!/usr/bin/env bats
# `spillway check` with the installed Slurm's parser. Only the last tests start
# daemons, to hold its verdicts against the plugin's.
# shellcheck disable=SC2154 # helpers' variables

load conf

# conf PARAMS [LINE]...
conf() {
	site SchedulerType=sched/spillway SelectTypeParameters=CR_Core_Memory \
		${1:+"SchedulerParameters=bf_window_linear=60,$1"} \
		'NodeName=DEFAULT CPUs=4 RealMemory=4000' 'NodeName=n[1-9]' "${@:2}"
}

TIERS=(PreemptType=preempt/partition_prio PreemptMode=REQUEUE)

# route WORDS-OF-A WORDS-OF-B [PARAMS [LINE]...]: a file with the route a>b.
route() {
	conf "spillway_routes=a>b${3:+,$3}" "${@:4}" \
		"PartitionName=a $([[ $1 == *Nodes=[a-zA-Z]* ]] || echo 'Nodes=n[1-2]') $1" \
		"PartitionName=b $([[ $2 == *Nodes=[a-zA-Z\"]* ]] || echo 'Nodes=n[3-4]') $2"
}

# finds [SEVERITY:CODE]...: these findings, and no others.
finds() {
	local report
	report=$(spillway check --json) || true
	echo "$report"
	[[ $(jq -r '.findings | map("\(.severity):\(.code)") | join(" ")' <<<"$report") == "$*" ]]
	[[ $(jq .ok <<<"$report") == "$([[ $* == *error:* ]] && echo false || echo true)" ]]
}

# gives FINDING ARGUMENTS-OF-ROUTE...
gives() {
	route "${@:2}"
	finds ${1:+"$1"}
}

@test "a good file passes, named or in SLURM_CONF, however it is saved" {
	route '' ''
	run -0 spillway check --strict
	[[ $output == *'0 errors, 0 warnings (mode on, 1 of 1 routes open'* ]]
	sed 's/$/ # why\r/; s/PartitionName/partitionname/' slurm.conf >'other file'
	SLURM_CONF=/nonexistent spillway check --strict 'other file'
}

@test "Include, NodeSet and DEFAULT lines are followed" {
	printf '%s\n' 'NodeName=m[1-2] Features=big,new' 'NodeSet=bigs Feature=big' \
		'NodeSet=smalls Nodes=n[1-2]' >nodes.conf
	gives '' Nodes=smalls Nodes=bigs '' 'Include nodes.conf'
	spillway check slurm.conf
	gives warning:same_nodes 'Nodes=bigs,smalls' Nodes=m1,n2 '' 'Include nodes.conf'
	gives warning:same_nodes Nodes=ALL ''
	gives warning:receiver_down State=UP '' '' 'PartitionName=DEFAULT State=DOWN'
	gives error:slurm_conf '' Nodes=n3,x7
}

@test "a file that Slurm rejects gets Slurm's message, at once" {
	conf '' Colour=blue
	run -1 spillway check
	[[ $output == 'error: Parsing error at unrecognized key: Colour'*'were not checked'* ]]
	conf '' 'Include missing.conf'
	run -1 timeout 30 spillway check
	[[ $output == *missing.conf* && $output != *retrying* ]]
	run -1 spillway check --json nothing.conf
	json_holds '.ok == false and (.findings[0].message | test("cannot read nothing.conf"))' <<<"$output"
	run -1 spillway check .
	[[ $output == *'not a regular file'* ]]
	run -2 spillway check one two
}

@test "a second SchedulerParameters line, which undoes the first, is noticed" {
	route '' ''
	sed -i '1i SchedulerParameters=bf_continue' slurm.conf
	run -1 spillway check --strict
	[[ ${lines[0]} == 'warning: SchedulerParameters '*'more than once'* ]]
	sed -i '1s/=.*/=bf_window_linear=60/; 1i SchedulerType=sched/backfill' slurm.conf
	finds note:slurm_conf note:slurm_conf
}

@test "every fault in the options is named" {
	conf spillway_grups=a+b,spillway_t1=much,spillway_routes=a\>c+Deferred \
		'PartitionName=a Nodes=n1' 'PartitionName=Deferred Nodes=n2'
	run -1 spillway check
	[[ $output == *"'spillway_grups'; the nearest is spillway_groups"* ]]
	[[ $output == *"spillway_t1: bad value 'much'"* ]]
	[[ $output == *"Slurm's own option 'defer'"* ]]
	[[ $output == *"no partition matches 'c'"* ]]
	gives error:partition '' '' spillway_t1@c=90%
}

@test "routes that states, options or sizes shut" {
	gives warning:home_down State=DRAIN ''
	gives warning:reservation ReqResv=YES ''
	gives warning:no_nodes '' 'Nodes=""'
	gives '' '' 'Nodes=""' '' MaxNodeCount=20
	gives warning:max_lend '' '' spillway_max_lend@b=10%
	gives '' '' '' spillway_max_lend@b=12.5%
	gives warning:above_t1 '' '' spillway_t1=0%
	gives warning:guest_time '' '' spillway_max_guest_time=30s
	gives warning:size '' MinNodes=3
	gives warning:size MinNodes=2 MaxNodes=1
	route '' '' spillway_neighbours=1 'PartitionName=c Nodes=n9'
	sed -i 's/a>b/a>c+b/' slurm.conf
	finds warning:not_neighbour
}

@test "routes that access rules shut" {
	gives warning:access '' RootOnly=YES
	gives warning:access '' ReqResv=YES
	gives warning:access AllowAccounts=x,y AllowAccounts=z
	gives warning:access AllowAccounts=x DenyAccounts=y,x
	gives warning:access DenyQos=long AllowQos=long
	gives warning:access AllowGroups=x AllowGroups=y
	gives note:access AllowAccounts=x,y AllowAccounts=y,z
	gives '' AllowAccounts=x,y DenyAccounts=x
	gives '' AllowAccounts=x AllowAccounts=ALL
}

@test "a route is open only if ordinary users' jobs can take it" {
	gives warning:access '' AllowGroups=y
	gives warning:access '' AllowAccounts=y
	gives warning:access '' AllowQos=y
	gives warning:access '' DenyQos=normal
	gives note:access '' AllowQos=normal,y
	gives note:access '' AllowGroups=users
	gives warning:access AllowGroups=x,root AllowGroups=y,root
	gives warning:access AllowQos=x,zz AllowQos=y,zz
	gives '' AllowAccounts=x,admins AllowAccounts=x
	gives '' AllowGroups=root AllowGroups=y,root
	gives warning:access 'Default=YES AllowAccounts=x,y' AllowAccounts=y
	gives warning:access 'Default=YES AllowQos=zz,a' AllowQos=zz,b
	gives note:access 'Default=YES AllowQos=usual,x' AllowQos=y,usual
	gives warning:access AllowAccounts=x,zz AllowAccounts=y,zz '' 'PartitionName=c Nodes=n9 AllowAccounts=w,zz'
	conf spillway_groups=standard+highmem+gpu "Include $top/tests/data/sites/national.conf"
	spillway check | grep -F '0 of 6 routes open'
}

@test "a route through guest partitions is judged by the one that serves it" {
	local closed='AllowGroups=y PriorityTier=5 TRESBillingWeights=CPU=9' guests='PartitionName=g Nodes=n[3-4] State=DRAIN'
	gives '' '' "$closed Hidden=YES" spillway_via@b=g "$guests"
	gives warning:access '' "$closed" spillway_via@b=g "$guests AllowGroups=z"
	gives warning:dearer '' "$closed" spillway_via@b=g "$guests TRESBillingWeights=CPU=2"
	gives note:time_limit '' "$closed" spillway_via@b=g "$guests MaxTime=60"
	gives '' '' "$closed" spillway_via@b=h+g "$guests" "${guests/=g/=h} TRESBillingWeights=CPU=2"
	gives warning:receiver_down '' State=DRAIN spillway_via@b=g "$guests"
	gives warning:preemptible '' "$closed" spillway_via@b=g "$guests" "${TIERS[@]}"
	gives note:preemptible '' "$closed" spillway_via@b=g,spillway_allow=preemptible "$guests" "${TIERS[@]}"
}

# via WORDS-OF-THE-GUEST-PARTITION OPEN-ROUTES PATTERN
via() {
	route '' AllowGroups=y spillway_via@b=g "PartitionName=g $1"
	spillway check --json | json_holds --arg says "$3" ".routes_open == $2 and
		any(.findings[]; .code == \"guest_partition\" and (.message | test(\$says)))"
}

@test "what is wrong with a guest partition is named" {
	via 'Nodes=n[3-4] State=DOWN' 0 'starts no job'
	via 'Nodes=n9 State=DRAIN' 0 "none of the owner's nodes"
	via 'Nodes=n[3-4]' 1 'users can submit'
	via 'Nodes=n[3-4] State=DRAIN PriorityTier=2' 1 outrank
	via 'Nodes=n3 State=DRAIN' 1 'not lent'
	gives 'error:partition warning:guest_partition' '' '' spillway_via@b=g
}

@test "a scavenger over a receiver is warned of, unless guests may preempt it" {
	local high='PriorityTier=5 PreemptMode=OFF' lines=("${TIERS[@]}" 'PartitionName=idle Nodes=ALL')
	local guests='PartitionName=g Nodes=n[3-4] State=DRAIN PreemptMode=OFF'
	gives warning:scavenger "$high" "$high" '' "${lines[@]}"
	gives '' "$high" "$high" spillway_allow@b=preempt "${lines[@]}"
	gives '' "$high" "$high" spillway_allow@b=preempt,spillway_via@b=g "${lines[@]}" "$guests PriorityTier=2"
	gives 'warning:idle_option warning:scavenger' "$high" "$high" spillway_allow@b=preempt,spillway_via@b=g "${lines[@]}" "$guests"
	gives note:scavenger "$high" "$high" '' 'PartitionName=scavenger Nodes=ALL'
}

@test "an option that does nothing where it is set is warned of" {
	gives warning:idle_option '' '' spillway_max_lend@a=50%
	gives warning:idle_option '' '' spillway_t2@a+b=150%
	gives '' '' '' 'spillway_max_lend=50%,spillway_t2@*=150%'
	gives warning:idle_option '' '' spillway_t1=90%,spillway_owner_wait=1m
	gives warning:idle_option '' '' spillway_allow@b=preempt
	gives warning:idle_option '' '' spillway_allow=preemptible
	gives warning:idle_option '' '' spillway_allow=power_up
	gives '' '' '' spillway_allow=preempt+preemptible PreemptType=preempt/qos PreemptMode=REQUEUE
	gives warning:idle_option '' '' spillway_via@b=g,spillway_max_lend@g=50% 'PartitionName=g Nodes=n[3-4] State=DRAIN'
	spillway check | grep -F 'set it for the owner'
}

@test "an option that is given twice is warned of" {
	gives warning:repeated_option '' '' 'spillway_routes=b>a'
	gives warning:repeated_option '' '' spillway_t1@b=80%,SPILLWAY_T1@b=90%
	gives warning:repeated_option '' '' spillway_t1@b=80%,spillway_t1=90%
	gives warning:repeated_option '' '' spillway_t1=80%,spillway_t1=90%
	gives '' '' '' 'spillway_t1=70%,spillway_t1@*=80%,spillway_t1@b=90%'
}

@test "GPUs of another type, or on one side only, are noticed" {
	local nodes=(GresTypes=gpu 'NodeName=v1 Gres=gpu:v100:1' 'NodeName=v2 Gres=gpu:1 Features=V100'
		'NodeName=a1 Gres=gpu:a100:1' 'NodeName=x1 Gres=gpu:other:1')
	gives note:gpu_types Nodes=v1 Nodes=a1 '' "${nodes[@]}"
	gives warning:gpu_types Nodes=a1 Nodes=v2 '' "${nodes[@]}"
	gives warning:gpu_types Nodes=a1 Nodes=x1 '' "${nodes[@]}"
	gives '' Nodes=v1 Nodes=v2 '' "${nodes[@]}"
	gives warning:features Nodes=v1 '' '' "${nodes[@]}"
	gives warning:idle_gpus '' Nodes=v1 '' "${nodes[@]}"
	gives '' '' 'Nodes=v1 DefCpuPerGPU=1' '' "${nodes[@]}"
}

@test "the report for 50 partitions fits on a screen, and JSON has it all" {
	conf 'spillway_routes=*>lab*,spillway_t1@none=90%,spillway_t2=200%,spillway_t2=150%' \
		JobSubmitPlugins=lua 'PartitionName=public Nodes=n[1-9] Default=YES' "$(labs 49 AllowGroups=lab%)"
	run -1 spillway check
	(($(fold -w 80 <<<"$output" | wc -l) <= 24))
	[[ $output == *"matches 'none'"*repeated_option*'(46 more)>lab1 '*job_submit*'Not shown: 47 warnings'*'0 of 2401 routes'* ]]
	(($(spillway check --all | grep -c '(access)$') == 49))
	spillway check --json | json_holds '[.findings[] | select(.code == "access") | .partitions[]] | length == 2401'
}

@test "routes that need spillway_allow" {
	local tiers=("${TIERS[@]}" 'PartitionName=owner Nodes=n4 PriorityTier=9')
	local cloud='NodeName=c[1-2] State=CLOUD'
	gives warning:dearer '' TRESBillingWeights=CPU=2
	gives warning:dearer TRESBillingWeights=Mem=1G TRESBillingWeights=Mem=0.01
	gives '' TRESBillingWeights=Mem=1 TRESBillingWeights=Mem=1024G
	gives '' TRESBillingWeights=CPU=2 ''
	gives note:dearer TRESBillingWeights=CPU=1,Mem=1G TRESBillingWeights=CPU=2
	gives note:dearer '' TRESBillingWeights=CPU=1,GRES/gpu=9
	gives '' '' TRESBillingWeights=CPU=2 spillway_allow@b=dearer
	gives warning:preemptible '' OverSubscribe=FORCE:2
	gives '' '' OverSubscribe=FORCE:1
	gives warning:preemptible '' '' '' "${tiers[@]}"
	gives '' '' PreemptMode=OFF '' "${tiers[@]}"
	gives note:preemptible '' '' spillway_allow=preemptible "${tiers[@]}"
	gives warning:preemptible '' PreemptMode=CANCEL spillway_allow=preemptible "${tiers[@]}"
	gives warning:preemptible '' '' '' "${tiers[@]}" 'PartitionName=staff Nodes=ALL PriorityTier=9 AllowGroups=root'
	gives '' '' '' '' "${tiers[@]}" 'PartitionName=all Nodes=n1 PriorityTier=9'
	gives '' '' '' '' "${tiers[@]::2}" 'PartitionName=top Nodes=n4 PriorityTier=9 RootOnly=YES'
	gives warning:asleep '' 'Nodes=c[1-2]' '' "$cloud"
	gives '' '' 'Nodes=c[1-2]' spillway_allow=power_up "$cloud"
}

@test "routes that would hide a job, or cost it its overtime" {
	gives warning:hidden '' Hidden=YES
	gives '' Hidden=YES Hidden=YES
	gives note:time_limit OverTimeLimit=5 ''
}

@test "it mentions linear windows where they are not set" {
	route '' ''
	sed -i 's/bf_window_linear=60,//' slurm.conf
	finds note:end_window
	spillway check --strict | grep -F bf_window_linear=60
}

@test "routes that carry only some jobs get a note" {
	gives note:time_limit '' MaxTime=60
	gives '' DefaultTime=60 MaxTime=60
	gives note:guest_time '' '' spillway_max_guest_time=4h
	gives note:more_cpus '' OverSubscribe=EXCLUSIVE
	gives note:memory '' Nodes=m1 '' 'NodeName=m1 RealMemory=1000'
	gives '' DefMemPerCPU=100 Nodes=m1 '' 'NodeName=m1 RealMemory=1000'
	gives note:opted_out '' '' spillway_jobs=unpinned
	spillway check --strict
}

@test "job_submit, the scheduler and the metrics file are looked at" {
	gives warning:job_submit '' '' '' JobSubmitPlugins=require_timelimit,lua
	run -0 spillway check
	[[ $output == *job_submit/lua* ]]
	run -1 spillway check --strict
	gives note:job_submit '' '' spillway_via@b=g JobSubmitPlugins=lua 'PartitionName=g Nodes=n[3-4] State=DRAIN'
	gives warning:metrics_file '' '' spillway_metrics_file=/nonexistent/s.prom
	gives '' '' '' "spillway_metrics_file=/tmp/s.prom"
	sed -i s,sched/spillway,sched/backfill, slurm.conf
	finds warning:scheduler
}

@test "with no routes it suggests groups, which then pass" {
	local cluster=('NodeName=g[1-3] Features=new' 'NodeName=m1 RealMemory=3900'
		'PartitionName=a Nodes=n[1-2]' 'PartitionName=new1 Nodes=g1'
		'PartitionName=Deferred Nodes=n3' 'PartitionName=new2 Nodes=g[2-3]'
		'PartitionName=c Nodes=m1' 'PartitionName=owned Nodes=n5 AllowGroups=root'
		'PartitionName=dear Nodes=n6 TRESBillingWeights=CPU=2'
		'PartitionName=debug Nodes=n1')
	conf '' "${cluster[@]}"
	groups=$(spillway check --json | jq -r .suggested_groups)
	[[ $groups == 'a+new1+[D]eferred+new2+c' ]]
	spillway check | grep -F "spillway_groups=$groups"
	conf "spillway_groups=$groups,spillway_log=moves" "${cluster[@]}" DefMemPerCPU=100
	finds
	conf ''
	finds warning:no_route
}

@test "a missing plugin, or one for another release, is an error" {
	local good=$plugins
	mkdir old
	plugins=$PWD/old
	gives error:no_plugin '' ''
	sed -E 's/(spillway-built-for=)[0-9]{2}/\121/' "$good/sched_spillway.so" >old/sched_spillway.so
	run -1 spillway check
	[[ $output == *'old/sched_spillway.so is built for Slurm 21.'* ]]
	plugins=$PWD/old:$good
	gives '' '' ''
}

@test "after an upgrade of Slurm it still starts, and says to rebuild" {
	route '' ''
	mkdir -p next/{bin,sbin}
	printf '#!/bin/sh\necho slurm 99.05.1\n' >next/sbin/slurmctld
	chmod +x next/sbin/slurmctld
	PATH=$PWD/next/bin:$PATH run -1 spillway check
	[[ $output == *'next/sbin/slurmctld is 99.05.1'*Rebuild* ]]
	run -1 spillway check --slurmctld next/sbin/slurmctld
	[[ $output == *'is 99.05.1'* ]]
	run -0 ldd "$build/spillway"
	[[ $output != *slurm* ]]
}

# agrees REASON: check shuts a>b for it, and so does the plugin for a real job.
agrees() {
	spillway check --json | json_holds ".findings | map(.code) == [\"$1\"]"
	job=$(submit -p a)
	wait_until refused "$job" "$1"
	scancel "$job"
}

refused() {
	[[ $(spillway explain --json "$1" | jq -r '.routes[0].reason') == "$2" ]]
}

@test "the plugin refuses what check says it will" {
	start_cluster -p a:1x2 -p b:1x2 -p c:1x1 -p 'cloud:1x2 State=CLOUD' \
		--params 'bf_window_linear=60,spillway_routes=a>b'
	wait_until job_is "$(submit -p a -n 2)" RUNNING a
	while read -r reason words; do
		sandbox set "PartitionName=b $words"
		agrees "$reason"
	done <<-EOF
		dearer Nodes=b-1 TRESBillingWeights=CPU=2
		preemptible Nodes=b-1 OverSubscribe=FORCE:2
		access Nodes=b-1 ReqResv=YES
		more_cpus Nodes=b-1 OverSubscribe=EXCLUSIVE
		asleep Nodes=cloud-1
		size Nodes=b-1,c-1 MinNodes=2
	EOF
}

@test "whole nodes at home do not fit smaller ones" {
	start_cluster -p 'a:1x2 OverSubscribe=EXCLUSIVE' -p b:4x1 --params 'bf_window_linear=60,spillway_routes=a>b'
	wait_until job_is "$(submit -p a)" RUNNING a
	agrees memory
}
