#!/usr/bin/env bats
# `spillway suggest` with the installed Slurm's parser. sites.bats runs what it
# prints on real daemons.
# shellcheck disable=SC2016,SC2030,SC2031,SC2154 # jq's and shared variables

load conf

TIERS=(PreemptType=preempt/partition_prio PreemptMode=REQUEUE)

# cluster LINE...: a site with nodes, of which two are for the public.
cluster() {
	site SelectTypeParameters=CR_Core_Memory DefMemPerCPU=100 GresTypes=gpu \
		'NodeName=DEFAULT CPUs=4 RealMemory=4000' 'NodeName=n[1-9]' \
		'PartitionName=public Nodes=n[1-2] Default=YES' "$@"
}

# Appends the suggestion, which must pass the check and leave nothing to add.
# Sets added to its lines without the comments.
apply() {
	local before
	before=$(wc -c <slurm.conf)
	# shellcheck disable=SC2094 # it reads all before it writes
	spillway suggest slurm.conf >>slurm.conf
	added=$(tail -c +$((before + 1)) slurm.conf | tee /dev/stderr | sed '/^#/d; /^$/d')
	[[ $added ]] || return 0
	spillway check --strict --json | tee /dev/stderr | json_holds '.ok and .routes > 0 and .routes_open == .routes'
	spillway suggest | grep -F 'nothing more to add'
}

# routes_are [DONOR>RECEIVER]...: of the suggestion, which is then applied.
routes_are() {
	spillway suggest --json | json_holds --arg routes "$*" '[.routes[] | "\(.from)>\(.to)"] | join(" ") == $routes'
	apply
}

# adds PATTERN...: each matches a line that was added.
adds() {
	local pattern
	for pattern; do grep -E -- "$pattern" <<<"$added"; done
}

says() {
	spillway suggest --json | json_holds --arg text "$1" 'any(.suggestions[]; .comment | contains($text))'
}

@test "docs/recipes.md has what it prints for each kind of site" {
	for file in "$top"/tests/data/sites/*.conf; do
		site "Include $file"
		apply
		[[ $added ]] || added=$(spillway suggest "$file" | grep .)
		for text in "$added" "$(grep ^PartitionName "$file")"; do
			[[ $(<"$top/docs/recipes.md") == *$'\n\n    '"${text//$'\n'/$'\n    '}"$'\n'* ]]
		done
	done
}

@test "what it prints for made-up sites passes the check" {
	local served=0
	for seed in $(seq "${SUGGEST_SEEDS:-20}"); do
		site SelectTypeParameters=CR_Core_Memory GresTypes=gpu
		"$top/tests/cluster/random_site.py" "$seed" >>slurm.conf
		echo "seed $seed"
		apply
		[[ ! $added ]] || served=$((served + 1))
	done
	((served > seed / 2))
}

@test "the site's own parameters are kept, and its old lines named" {
	cluster 'PartitionName=other Nodes=n3' SchedulerType=sched/backfill \
		'SchedulerParameters="bf_continue, bf_window=60,spillway_log=decisions"'
	truncate -s -1 slurm.conf
	says 'Remove the earlier SchedulerType'
	says 'so remove that one'
	apply
	adds '^SchedulerParameters=bf_continue,bf_window=60,' ^spillway_log=decisions '^spillway_groups=public\+other$'
}

@test "routes that are set are kept, and shut ones opened" {
	cluster "$(labs 2 AllowGroups=lab%)" SchedulerType=sched/spillway "${TIERS[@]}" \
		'SchedulerParameters=spillway_routes=public>lab1,spillway_allow@lab1=dearer'
	apply
	adds 'routes=public>lab1/public>lab2/lab1>lab2' '^spillway_allow@lab1=dearer\+preemptible' '^spillway_via@lab1[+=]'
	not adds SchedulerType
	cluster "$(labs 1 AllowGroups=x)" 'SchedulerParameters=spillway_groups=*'
	says 'must be narrowed'
}

@test "a guest partition has home's terms, and none of a DEFAULT line's" {
	cluster 'PartitionName=DEFAULT Hidden=YES AllowGroups=owners MaxTime=60 Priority=9 MaxNodes=1 DenyQos=x' \
		'PartitionName=DEFAULT OverSubscribe=EXCLUSIVE TRESBillingWeights=CPU=0 DefMemPerCPU=7 QOS=owned' \
		'PartitionName=lab Nodes=n[3-4]'
	says 'No line can undo the QOS'
	routes_are 'public>lab'
	adds Hidden=NO AllowGroups=ALL MaxTime=UNLIMITED ' Priority=1' MaxNodes=UNLIMITED 'DenyQos=""' \
		OverSubscribe=NO Weights=CPU=1 DefMemPerCPU=100
}

@test "names that are taken, hide a word of Slurm's or cannot be written" {
	cluster 'PartitionName=Guests Nodes=n3 State=DOWN' 'PartitionName=a+b Nodes=n4' \
		'PartitionName=deferred Nodes=n5 AllowGroups=x TRESBillingWeights=CPU=0' \
		'PartitionName=lab Nodes=n6 AllowGroups=y'
	says 'No route for a+b'
	apply
	adds '^PartitionName=guests_public ' '^PartitionName=guests2 ' '>\[d\]eferred'
}

@test "owners, and CPUs and GPUs, are never equals" {
	cluster "$(labs 2 AllowGroups=lab%)" 'NodeName=g[1-4] Gres=gpu:v100:2' 'NodeName=h1 Gres=gpu:h100:2' \
		'PartitionName=old Nodes=g[1-2]' 'PartitionName=new Nodes=h1' 'PartitionName=mixed Nodes=g3,n9 AllowGroups=z'
	spillway suggest --json | json_holds '[.routes[] | select(.from | test("old|new")) | .from + .to] == ["oldnew", "oldmixed"]'
	apply
	not adds spillway_groups
	adds '^PartitionName=guests Nodes=l\[1-4\],n9 ' '^PartitionName=guests_old Nodes=g3 '
}

@test "jobs go up to big memory, and not to other processors, special nodes or the cloud" {
	cluster 'NodeName=m1 RealMemory=64000' 'NodeName=x1 Features=aarch64' 'NodeName=c1 State=CLOUD' \
		'PartitionName=fat Nodes=m1' 'PartitionName=other Nodes=x1' 'PartitionName=cloud Nodes=c1' \
		'PartitionName=gpu-debug Nodes=n3' 'PartitionName=quick Nodes=n4 MaxTime=30' 'PartitionName=all Nodes=n[1-2],n4,m1'
	routes_are 'public>fat' 'cloud>public' 'cloud>fat' 'quick>public' 'quick>fat'
}

@test "owners lend to each other under a default partition that spans them" {
	site 'NodeName=n1 CPUs=4' "$(labs 2 'AllowGroups=lab% PriorityTier=2')" 'PartitionName=all Nodes=ALL Default=YES'
	routes_are 'lab1>lab2' 'lab2>lab1'
}

@test "guests stand between the scavenger and the owner, where there is a tier for them" {
	local scavenger='PartitionName=idle Nodes=ALL PriorityTier=3'
	cluster "${TIERS[@]}" "$scavenger" 'PartitionName=lab Nodes=n[3-4] AllowGroups=x PriorityTier=9'
	apply
	adds 'PriorityTier=4 PreemptMode=REQUEUE' 'allow@lab=preemptible\+preempt$'
	cluster "${TIERS[@]}" "$scavenger" 'PartitionName=lab Nodes=n[3-4] AllowGroups=x PriorityTier=4'
	apply
	adds 'PriorityTier=4 PreemptMode=OFF' 'allow@lab=preempt,' max_lend@lab=50%
	cluster "$scavenger" 'PartitionName=lab Nodes=n[3-4] AllowGroups=x PriorityTier=9 MaxTime=1-0'
	says 'no preemption'
	apply
	not adds Preempt
	adds max_guest_time@lab=1d
}

@test "a bill may rise for a second thread, but not from nothing to the public's rate" {
	local threads='NodeName=t[1-2] Sockets=1 CoresPerSocket=2 ThreadsPerCore=2'
	cluster "$threads" 'PartitionName=lab Nodes=t[1-2] AllowGroups=x'
	apply
	adds allow@lab=dearer
	cluster "$threads" 'PartitionName=lab Nodes=t[1-2] AllowGroups=x' "$(labs 1 'AllowGroups=y TRESBillingWeights=CPU=0')"
	says 'would be billed for a thread'
	apply
	not adds dearer
}

@test "50 labs share one guest partition, unless each has a QOS" {
	cluster "$(labs 50 'AllowAccounts=lab%,admins TRESBillingWeights=CPU=0')"
	apply
	(($(grep -c ^PartitionName <<<"$added") == 2))
	(($(spillway check | wc -l) < 5))
	cluster "$(labs 50 'AllowAccounts=lab% QOS=lab% TRESBillingWeights=CPU=0')"
	apply
	adds '^PartitionName=guests_lab50 Nodes=l\[1-98\] .*AllowAccounts=lab50 .*QOS=lab50$'
	(($(grep -c ^spillway_via <<<"$added") == 1))
}

@test "a bad file gets its fault, and no output" {
	for fault in Colour=blue 'PartitionName=b Nodes=x7' SchedulerParameters=spillway_t1=much; do
		cluster "$fault"
		run -1 --separate-stderr spillway suggest
		[[ ! $output && $stderr == *@(Colour|x7|much)* ]]
	done
	site
	run -1 spillway suggest
	[[ $output == *'no partition with nodes'* ]]
	run -1 spillway suggest nothing.conf
	[[ $output == *'cannot read nothing.conf'* ]]
	run -2 spillway suggest one two
}
