# contrib/sandbox sets the variables, and its parts share the constants.
# shellcheck shell=bash disable=SC2154,SC2034
# Starts and stops the processes of the sandbox in $dir. Only a process that
# run/ records, or a job below one of this sandbox's slurmstepd, is signalled.

readonly FIRST_PORT=10240 PORTS_PER_BLOCK=128 PORT_BLOCKS=170
readonly CONTROLLER_PORT=0 DBD_PORT=1 DATABASE_PORT=2 UNUSED_PORT=3 NODE_PORTS=4
# Slurm has one port for all controllers, so the backup needs its own address.
readonly PRIMARY_HOST=127.0.0.1 BACKUP_HOST=127.0.0.2
readonly PATIENCE=120 SHORT_PATIENCE=30

# Sets $port to the first of a free block of ports, all below the ephemeral
# range. The lock on descriptor 9 reserves them for as long as a daemon runs.
reserve_ports() {
	local first=$RANDOM i
	make_port_locks
	for ((i = first; i < first + PORT_BLOCKS; i++)); do
		port=$((FIRST_PORT + i % PORT_BLOCKS * PORTS_PER_BLOCK))
		[[ -d $port_locks/$port ]] || mkdir -p "$port_locks/$port"
		exec 9<"$port_locks/$port"
		if flock -n 9 && ! listening "sport >= $port and
			sport < $((port + PORTS_PER_BLOCK))"; then
			return
		fi
	done
	die "no block of $PORTS_PER_BLOCK ports is free"
}

listening() {
	[[ $(ss -Hltn "${1//[[:space:]]/ }") ]]
}

# Sets $pid if the named daemon runs.
running() {
	local started stat
	{ read -r pid started <"$dir/run/$1.pid" &&
		read -r stat <"/proc/$pid/stat"; } 2>/dev/null || return 1
	read -ra stat <<<"${stat##*) }"
	[[ ${stat[19]} == "$started" && ${stat[0]} != Z ]]
}

ended() {
	[[ -s $dir/run/$1.status ]]
}

# spawn NAME [VARIABLE=VALUE]... COMMAND...
spawn() {
	rm -f "$dir/run/$1".{pid,status}
	(
		cd "$dir/log" || exit
		exec setsid "$top/contrib/lib/supervise" "$dir/run/$1" \
			env "${@:2}" </dev/null >>"$1.out" 2>&1
	) &
	disown
}

# await NAME COMMAND...: waits until COMMAND says that the daemon is ready.
await() {
	if ! poll "$PATIENCE" 0.02 ended_or "$@" || ended "$1"; then
		tail -n 20 "$dir/log/$1.out" >&2
		die "$1 did not start; its output is in $dir/log/$1.out"
	fi
}

ended_or() {
	ended "$1" || "${@:2}"
}

start_munged() {
	(umask 077 && head -c 128 /dev/urandom >"$dir/private/munge.key")
	# Without --force, munged refuses to run below a group-writable folder.
	spawn munged munged --foreground --force --origin=127.0.0.1 \
		--socket="$dir/munge" --group-update-time=-1 \
		--key-file="$dir/private/munge.key" \
		--seed-file="$dir/private/munge.seed" \
		--pid-file="$dir/private/munge.pid"
	await munged test -S "$dir/munge"
}

# Processes share one fast clock through memory that faketime owns.
start_clock() {
	# shellcheck disable=SC2016 # for the inner shell
	spawn clock FAKETIME_DONT_RESET=1 faketime -m -f "+0 x$clock_rate" \
		bash -c 'env >"$0.new" && mv "$0.new" "$0" &&
			exec env -u LD_PRELOAD sleep infinity' "$dir/private/clock"
	await clock test -e "$dir/private/clock"
}

# start_controller NAME HOST
start_controller() {
	local wrapper
	read -ra wrapper <<<"$controller_wrapper"
	# A controller would end the other one, which this file names.
	rm -f "$dir/private/slurmctld.pid"
	spawn "$1" "${slurm_environment[@]}" "NSS_WRAPPER_HOSTNAME=$2" \
		"LD_PRELOAD=$controller_preload $slurm_preload" \
		"${wrapper[@]}" "$slurm_prefix/sbin/slurmctld" -D -L "$dir/log/$1.log"
	await "$1" listening "src $2:$((port + CONTROLLER_PORT))"
}

start_daemon() {
	! running "$1" || die "$1 is running already"
	case $1 in
	slurmctld) start_controller slurmctld "$PRIMARY_HOST" ;;
	backup) start_controller backup "$BACKUP_HOST" ;;
	mariadb) start_mariadb ;;
	slurmdbd) start_slurmdbd ;;
	slurmd-*)
		spawn "$1" "${slurm_environment[@]}" \
			"$slurm_prefix/sbin/slurmd" -D -N "${1#slurmd-}"
		;;
	*) die "$1 cannot be started alone" ;;
	esac
}

# As it stops or reconfigures, slurmctld now and then waits for ever in one of
# two places, under sched/backfill too. A plugin's deadlock would show as a
# thread that waits for a lock.
is_stuck_by_itself() {
	local pid stacks main
	running "$1" && stacks=$(eu-stack -p "$pid" 2>/dev/null || true) || return
	main=${stacks#*"TID $pid:"} main=${main%%TID *}
	[[ $main =~ conmgr_quiesce|slurmscriptd_flush &&
		! $stacks =~ rwlock|lock_slurmctld|assoc_mgr_lock ]]
}

# signal_daemon SIGNAL NAME: ends the daemon, and fails if it hangs.
signal_daemon() {
	local pid
	running "$2" || return 0
	kill "-$1" "$pid" 2>/dev/null || true
	poll "$SHORT_PATIENCE" 0.02 ended "$2" && return
	if is_stuck_by_itself "$2"; then
		say "$2 hung in Slurm's own shutdown and was killed"
		kill_daemon "$2"
		return
	fi
	poll $((PATIENCE - SHORT_PATIENCE)) 0.02 ended "$2" && return
	eu-stack -p "$pid" >&2 || true
	kill_trees "$pid"
	say "$2 ignored SIG$1 for $PATIENCE s and was killed"
	return 1
}

kill_daemon() {
	signal_daemon KILL "$1"
	rm -f "$dir/run/$1".{pid,status}
}

# Fails if the daemon had died, or does not end cleanly.
stop_daemon() {
	local status=0
	signal_daemon TERM "$1" || return
	[[ ! -e $dir/run/$1.status ]] || status=$(<"$dir/run/$1.status")
	rm -f "$dir/run/$1".{pid,status}
	((status == 0)) || say "$1 ended with status $status"
	((status == 0))
}

# slurmstepd leaves its parent, but keeps its working folder in the sandbox.
# For a moment after its fork it is still named slurmd.
step_daemons() {
	local pid
	for pid in $(pgrep -x 'slurm(step)?d'); do
		if [[ /proc/$pid/cwd -ef $dir/log ]]; then echo "$pid"; fi
	done
}

# Succeeds once there was nothing left to kill.
kill_jobs() {
	local pids groups group
	mapfile -t pids < <(step_daemons)
	((${#pids[@]})) || return 0
	# A task's process group also holds what the task has left to init.
	groups=$(IFS=, && ps -o pid=,pgid= --ppid "${pids[*]}" |
		awk '$1 == $2 { print $1 }') || true
	kill_trees "${pids[@]}"
	for group in $groups; do kill -KILL -- "-$group" 2>/dev/null || true; done
	return 1
}

# Fails if a controller had died, or does not end cleanly.
stop_everything() {
	local status=0 name pid
	for name in backup slurmctld; do stop_daemon "$name" || status=1; done
	for name in "$dir"/run/slurmd-*.pid; do
		name=${name##*/}
		if running "${name%.pid}"; then kill -KILL "$pid" || true; fi
	done
	poll "$PATIENCE" 0.02 kill_jobs || status=1
	kill_daemon slurmdbd
	kill_daemon mariadb
	# faketime frees its shared memory when its child ends.
	if running clock; then
		pkill -P "$pid" || true
		poll "$PATIENCE" 0.02 ended clock || status=1
	fi
	kill_daemon munged
	rm -f "$dir"/run/*
	return "$status"
}
