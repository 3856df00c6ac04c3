#!/usr/bin/env bats
# Each site of tests/data/sites runs with stock backfill, appends what `spillway
# suggest` prints, restarts slurmctld, and gets what docs/recipes.md promises.
# shellcheck disable=SC2154 # the helpers' variables

load balancing

# The site without its accounts and QOSs, which the database does not have yet.
start_site() {
	needs_root
	site_file=$top/tests/data/sites/$1.conf
	balance spillway_mode=on --scheduler sched/backfill "${@:2}" \
		"$(sed -E 's/ (QOS|AllowQos|AllowAccounts)=\S*//g' "$site_file")"
}

restore_partitions() {
	local lines
	mapfile -t lines < <(grep -E ' (QOS|AllowQos|AllowAccounts)=' "$site_file")
	sandbox set "${lines[@]}"
}

follow_suggestion() {
	sandbox stop slurmctld
	spillway suggest | tee suggestion
	cat suggestion >>"$SLURM_CONF"
	spillway check --strict
	sandbox start slurmctld
	scontrol reconfigure
	wait_until log_has 'spillway: config'
	wait_until nodes_are_idle
}

nodes_are_idle() {
	[[ $(sinfo -h -a -o %T | sort -u) == idle ]]
}

# borrows JOB HOME OWNER GUEST-PARTITION: the last two are patterns.
borrows() {
	wait_until log_has "spillway: move JobId=$1 from=$2 to=($3) .*via=($4)( |$)"
	wait_until job_is "$1" RUNNING
}

start_campus() {
	start_site campus --accounting
	manage add account physics
	manage add user "$USER_B" account=physics
	manage add qos long MaxTRESPerUser=cpu=8
	manage add qos v100 MaxTRESPerUser=gres/gpu=2
	controller_knows '^QOS=v100\('
	restore_partitions
	follow_suggestion
}

@test "campus: public jobs push the scavenger off a condo node, and yield it to its owner" {
	start_campus
	fill normal
	occupy bigmem -n 16
	occupy physics -A physics --uid "$USER_B" -N 2 -n 32
	scavenger=$(occupy scavenger -w ch1 -n 12)
	job=$(as "$USER_A" submit -p normal -c 4)
	wait_until 60 job_is "$job" RUNNING guests
	job_has "$job" NodeList ch1
	gets "$job" billing=5
	not job_is "$scavenger" RUNNING
	not as "$USER_A" submit -p guests
	wait_until 60 job_is "$(as "$USER_C" submit -p chem -n 12)" RUNNING chem
	wait_until job_is "$job" PENDING normal
}

@test "campus: normal jobs run on bigmem, and old GPUs' on new ones, on home's terms" {
	start_campus
	fill normal
	occupy v100 --gres gpu:2
	job=$(as "$USER_A" submit -p normal -c 2 --mem 20G -x 'ph[1-2],ch1')
	borrows "$job" normal bigmem guests
	gets "$job" billing=7
	array=$(as "$USER_A" submit -p v100 --gres gpu:1 -a 1-3)
	wait_until jobs_are 2 -t running -p guests_v100 -w a1
	gets "${array}_1" billing=12
	holds_for 2 jobs_are 1 -t pending -p v100
}

@test "labs: the public pays its rate on any lab's nodes, and labs pay nothing" {
	start_site labs --accounting
	follow_suggestion
	fill general
	fill lab1 --uid "$USER_A"
	job=$(as "$USER_A" submit_untimed -p lab1 -c 8)
	borrows "$job" lab1 'lab2|lab3' guests_owners
	[[ $(job_field "$job" tres-alloc) != *billing=[1-9]* ]]
	cancel_all
	fill general
	# A lab's member is one of the public too, and gets no free ride as such.
	array=$(as "$USER_B" submit_untimed -p general -c 8 -a 1-4)
	for lab in 1 2 3; do wait_until log_has "move JobId=.* from=general to=lab$lab .*via=guests( |$)"; done
	gets "${array}_1" billing=8
	holds_for 2 jobs_are 3 -t running -p guests
	wait_until job_is "$(as "$USER_C" submit -p lab3 -c 8)" RUNNING lab3
}

@test "national: standard jobs run on highmem's nodes, with their own QOS" {
	start_site national --accounting
	manage add qos standard,highmem,gpu,ops
	manage modify account users set qos=standard,highmem,gpu defaultqos=standard
	controller_knows '^QOS=ops\('
	restore_partitions
	follow_suggestion
	wait_until job_is "$(as "$USER_B" submit -N 6)" RUNNING standard
	job=$(as "$USER_A" submit_untimed)
	borrows "$job" standard highmem guests
	gets "$job" cpu=8,mem=32000M
	job_has "$job" QOS standard
	not as "$USER_A" submit -p guests
	wait_until job_is "$(as "$USER_A" submit -p highmem -q highmem)" RUNNING highmem
}

@test "generations: the jobs of one queue fill all three" {
	start_site generations SelectTypeParameters=CR_Core_Memory
	follow_suggestion
	fill old
	fill mid
	moves "$(as "$USER_A" submit -p old)" new old
	cancel_all
	as "$USER_A" submit -c 4 -a 1-33
	wait_until jobs_are 33 -t running
}

@test "tiers: nothing is added, since Slurm fills all nodes from any queue" {
	start_site tiers
	run -0 spillway suggest
	[[ $output == *'Nothing can be gained'* ]]
	not grep '^[^#]' <<<"$output"
	as "$USER_A" submit -p week -c 8 -a 1-6
	wait_until jobs_are 6 -t running
}

@test "a guest partition that undoes a DEFAULT line works, below an owner of tier 1" {
	needs_root
	balance spillway_mode=on --scheduler sched/backfill -p a:1x2 -p 'b:2x2 AllowGroups=man' \
		PreemptType=preempt/partition_prio PreemptMode=REQUEUE \
		'PartitionName=DEFAULT Hidden=YES RootOnly=YES AllowGroups=lp DenyAccounts=x MaxTime=1 MinNodes=2' \
		'PartitionName=DEFAULT Priority=9 OverSubscribe=EXCLUSIVE MaxCPUsPerNode=1 MaxMemPerCPU=10 DefMemPerCPU=10'
	follow_suggestion
	fill a
	job=$(own_job -c 2)
	borrows "$job" a b guests
	gets "$job" cpu=2,mem=200M
	wait_until 60 job_is "$(as "$USER_B" submit -p b -N 2 -n 4)" RUNNING b
	wait_until job_is "$job" PENDING a
}
