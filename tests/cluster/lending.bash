# A condo for tests of lending. b is an owner's partition, closed to the public,
# and g is its guest partition.
# shellcheck disable=SC2154 # the helpers' variables
# shellcheck source-path=SCRIPTDIR
source "${BASH_SOURCE[0]%/*}/balancing.bash"

# condo OPTIONS [LINE]...: with a:1x2, b:2x2 and a scavenger s over b.
condo() {
	needs_root
	balance "spillway_routes=a>b,spillway_via@b=g${1:+,$1}" \
		-p 'a:1x2 PriorityTier=5 PreemptMode=OFF' \
		-p 'b:2x2 PriorityTier=10 PreemptMode=OFF AllowGroups=root' \
		'PartitionName=g Nodes=b-[1-2] State=DRAIN PriorityTier=2' \
		'PartitionName=s Nodes=b-[1-2] PriorityTier=1' \
		PreemptType=preempt/partition_prio PreemptMode=REQUEUE "${@:2}"
	fill a -t 600
}

explained() {
	spillway explain --json "$1" | json_holds "$2"
}

# queues_twice JOB [PARTITIONS]
queues_twice() {
	wait_until job_is "$1" PENDING "${2-a,g}"
}

is_back_home() {
	wait_until job_is "$1" PENDING "${2-a}"
	wait_until job_has "$1" admin_comment '(null)'
}
