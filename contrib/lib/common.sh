# shellcheck shell=bash disable=SC2034 # the variables are for its users
# What the scripts in contrib/ and tests/ share: paths, messages and waiting.

top=$(cd "${BASH_SOURCE[0]%/*}/../.." && pwd)
build=${SPILLWAY_BUILD:-$top/build}
[[ $build == /* ]] || build=$PWD/$build
cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/spillway

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

wrong_usage() {
	say "$* (see --help)"
	exit 2
}

# Prints the comment at the head of the running script.
show_help() {
	sed -n '2,/^[^#]/s/^# \?//p' "$0"
}

# Shows a command's output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1) && return
	printf '%s\n' "$output" >&2
	return 1
}

# Prints the values that the build's Makefile gives to the named variables.
make_variables() {
	# shellcheck disable=SC2016 # for make
	make -s -C "$build" -o Makefile names="$*" values \
		--eval 'values: ; $(info $(foreach name,$(names),$($(name))))@:'
}

# Sets $port_locks to the folder where the sandboxes of all users reserve ports.
make_port_locks() {
	port_locks=/tmp/spillway-ports
	mkdir -m 1777 "$port_locks" 2>/dev/null || [[ -d $port_locks ]]
}

microseconds() {
	printf -v "$1" %s "${EPOCHREALTIME//[.,]/}"
}

# poll SECONDS PAUSE COMMAND...: repeats COMMAND until it succeeds or the time
# is up.
poll() {
	local poll_end poll_now
	microseconds poll_end
	poll_end=$((poll_end + $1 * 1000000))
	until "${@:3}"; do
		microseconds poll_now
		((poll_now < poll_end)) || return 1
		sleep "$2"
	done
}

# Kills the given processes and their descendants.
kill_trees() {
	local generation=("$@") all=()
	while ((${#generation[@]})); do
		# A stopped process starts no child behind our back.
		kill -STOP "${generation[@]}" 2>/dev/null || true
		all+=("${generation[@]}")
		mapfile -t generation < <(IFS=, && pgrep -P "${generation[*]}")
	done
	kill -KILL "${all[@]}" 2>/dev/null || true
}
