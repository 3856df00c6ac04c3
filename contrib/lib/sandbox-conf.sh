# contrib/sandbox sets the variables, and its parts share the constants.
# shellcheck shell=bash disable=SC2154,SC2034
# Writes and edits the configuration of the sandbox in $dir.

readonly LOW_DELAY=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1

conf=() conf_lines=0
declare -A conf_index=()
slurmd_nodes=()

# Adds lines to $conf. A line replaces the one with its key or, for nodes and
# partitions, with its name.
conf_set() {
	local line key
	for line; do
		key=${line%%[[:space:]]*}
		case ${key,,} in
		'' | '#'*) continue ;;
		*name=default | include | downnodes=*) key=$line ;;
		nodename=* | partitionname=* | nodeset=* | slurmctldhost=*) ;;
		*) key=${key%%=*} ;;
		esac
		key=${key,,}
		# The sandbox cannot do without these.
		case $key in
		communicationparameters) line=$(with_word "$line" NoCtldInAddrAny,NoInAddrAny) ;;
		slurmdparameters) line=$(with_word "$line" config_overrides) ;;
		esac
		: "${conf_index[$key]:=$((conf_lines++))}"
		conf[${conf_index[$key]}]=$line
	done
}

# conf_unset KEY...: such as KillWait or PartitionName=b.
conf_unset() {
	local key
	for key in "${@,,}"; do
		[[ ${conf_index[$key]-} ]] || die "slurm.conf has no line for $key"
		unset "conf[${conf_index[$key]}]"
	done
}

with_word() {
	case $1 in
	*"$2"*) echo "$1" ;;
	*=) echo "$1$2" ;;
	*) echo "$1,$2" ;;
	esac
}

conf_load() {
	local lines
	mapfile -t lines <"$dir/slurm.conf"
	conf_set "${lines[@]}"
}

conf_save() {
	printf '%s\n' "${conf[@]}" >"$dir/slurm.conf.new"
	mv "$dir/slurm.conf.new" "$dir/slurm.conf"
}

# Slurm takes the first match, so the caller's parameters go first.
conf_set_params() {
	conf_set "SchedulerParameters=$1${1:+${delay_params:+,}}$delay_params"
	# Slurm refuses an empty value.
	[[ $1$delay_params ]] || conf_unset SchedulerParameters
}

conf_set_basics() {
	local user lines
	user=$(id -un)
	mapfile -t lines <<-EOF
		ClusterName=sandbox
		SlurmctldHost=$PRIMARY_HOST
		SlurmctldPort=$((port + CONTROLLER_PORT))
		SlurmdPort=$((port + UNUSED_PORT))
		CommunicationParameters=
		SlurmdParameters=
		SlurmUser=$user
		SlurmdUser=$user
		AuthType=auth/munge
		AuthInfo=socket=$dir/munge
		PluginDir=$dir/plugins:$slurm_plugin_dir
		StateSaveLocation=$dir/state
		SlurmdSpoolDir=$dir/spool/%n
		SlurmctldPidFile=$dir/private/slurmctld.pid
		SlurmdPidFile=$dir/private/slurmd-%n.pid
		SlurmdLogFile=$dir/log/slurmd-%n.log
		MailProg=/bin/true
		MpiDefault=none
		ProctrackType=proctrack/pgid
		TaskPlugin=task/none
		ReturnToService=2
		KillWait=2
		SchedulerType=$scheduler
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU_Memory
		DefMemPerCPU=100
		GresTypes=gpu
		NodeName=DEFAULT RealMemory=16000
	EOF
	conf_set "${lines[@]}"
	conf_set_params "$params"
}

conf_set_features() {
	if [[ $backup ]]; then
		conf_set "SlurmctldHost=$BACKUP_HOST" SlurmctldTimeout=10
	fi
	if [[ $clock_rate ]]; then
		conf_set MessageTimeout=100 TCPTimeout=60 BatchStartTimeout=600 \
			UnkillableStepTimeout=1000 SlurmdTimeout=0
	fi
	if [[ $no_slurmd || ${given_lines[*],,} == *state=cloud* ]]; then
		conf_set ResumeProgram=/bin/true SuspendProgram=/bin/true \
			ResumeTimeout=65000 SuspendTimeout=65000 SuspendTime=1000000 \
			ResumeRate=0 PrivateData=cloud
	fi
	if [[ $no_slurmd ]]; then
		conf_set SlurmdTimeout=0 MaxJobCount=1000000 MaxArraySize=1000001
	fi
}

# Expands NAME:NODESxCPUS [WORD]... into lines for nodes and their partition.
partition_lines() {
	local pattern='^([^: ]+):([1-9][0-9]*)x([1-9][0-9]*)( .*)?$'
	local word words node_words='' partition_words=''
	[[ $1 =~ $pattern ]] ||
		wrong_usage "--partition '$1' is not NAME:NODESxCPUS"
	local name=${BASH_REMATCH[1]} cpus=${BASH_REMATCH[3]}
	local nodes="$name-[1-${BASH_REMATCH[2]}]"
	read -ra words <<<"${BASH_REMATCH[4]}"
	for word in "${words[@]}"; do
		case ${word,,} in
		gres=* | realmemory=* | feature=* | features=* | weight=* | state=cloud)
			node_words+=" $word"
			;;
		*) partition_words+=" $word" ;;
		esac
	done
	given_lines+=("NodeName=$nodes CPUs=$cpus$node_words"
		"PartitionName=$name Nodes=$nodes$partition_words")
}

# Gives each node of a NodeName line an address, a port and its GPUs.
conf_set_nodes() {
	local names words nodes node node_port addresses
	read -r names words <<<"${1#*=}"
	[[ ! $no_slurmd ]] || words+=" State=CLOUD"
	write_gpus "$names" "$words"
	nodes=$(in_sandbox scontrol show hostnames "$names")
	[[ $nodes ]] || die "cannot expand the node names $names"
	# One line for all: each line of nodes slows every start in slurmctld.
	if [[ ${words,,} == *state=cloud* ]]; then
		addresses=$(awk '{ print "127.0.0.1" }' <<<"$nodes" | paste -sd,)
		conf_set "NodeName=$names NodeAddr=$addresses Port=$((port + UNUSED_PORT)) $words"
		return
	fi
	for node in $nodes; do
		node_port=$((port + NODE_PORTS + ${#slurmd_nodes[@]}))
		slurmd_nodes+=("$node")
		((node_port < port + PORTS_PER_BLOCK)) || die "at most" \
			"$((PORTS_PER_BLOCK - NODE_PORTS)) nodes can have a slurmd; see --no-slurmd"
		conf_set "NodeName=$node NodeAddr=127.0.0.1 Port=$node_port $words"
	done
}

# Slurm wants a device file for each GPU; any device will do.
write_gpus() {
	local words=$2 pattern='[=,]gpu(:([^:, ]+))?:([0-9]+)(.*)' device=0 type count
	while [[ $words =~ $pattern ]]; do
		type=${BASH_REMATCH[2]} count=${BASH_REMATCH[3]} words=${BASH_REMATCH[4]}
		for (( ; count > 0; count--, device++)); do
			ln -sf /dev/null "$dir/devices/gpu$device"
			echo "NodeName=$1 Name=gpu${type:+ Type=$type}" \
				"File=$dir/devices/gpu$device"
		done
	done >>"$dir/gres.conf"
}

choose_default_partition() {
	local i
	[[ ${given_lines[*],,} != *' default=yes'* ]] || return 0
	for i in "${!given_lines[@]}"; do
		case ${given_lines[i],,} in
		partitionname=default\ *) ;;
		partitionname=*) given_lines[i]+=" Default=YES" && return ;;
		esac
	done
}

write_configuration() {
	local line
	choose_default_partition
	conf_set_basics
	conf_set_features
	[[ ! $accounting ]] || conf_set_accounting
	# scontrol needs a configuration even to expand node names.
	conf_save
	for line in "${given_lines[@]}"; do
		case ${line,,} in
		nodename=default*) conf_set "$line" ;;
		nodename=*) conf_set_nodes "$line" ;;
		*) conf_set "$line" ;;
		esac
	done
	conf_save
	if ((${#slurmd_nodes[@]})); then (cd "$dir/spool" && mkdir "${slurmd_nodes[@]}"); fi
	if ((${slurm_release%%.*} >= 24)); then
		echo CgroupPlugin=disabled >"$dir/cgroup.conf"
	fi
}
