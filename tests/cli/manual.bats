#!/usr/bin/env bats
# The man pages, the manual and the completion, held against the code.
# shellcheck disable=SC2016 # backquotes are Markdown's

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_DIRNAME/../.." || return
}

# Prints "name default per-partition" for each row of the option table.
option_table() {
	sed -nE 's/^\t(CLUSTER|PARTITION)\((\w+), "([^"]*)".*/spillway_\2 \3 \1/p' model/settings_parse.c
}

as_in_table() {
	sed -E 's/ cluster$/ CLUSTER/; s/ (donor|receiver)$/ PARTITION/'
}

completions() {
	# shellcheck source=/dev/null
	source contrib/completion/spillway
	COMP_WORDS=(spillway "$@") COMP_CWORD=$#
	_spillway spillway "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

@test "sched_spillway(8) has the table's options, defaults and scopes" {
	(($(option_table | wc -l) > 20))
	awk '/^\.BR spillway_/ { name = $2 } /^For the [a-z]*\.$/ { scope = $3 }
		/^Default:/ { print name, $2, scope }' contrib/man/sched_spillway.8 |
		sed 's/\.$//' | as_in_table | diff <(option_table) -
}

@test "docs/options.md has them too" {
	sed -nE 's/^\| `(spillway_\w+)=[^`]*` \| (\S+) \| (\w+) \|.*/\1 \2 \3/p' docs/options.md |
		as_in_table | diff <(option_table) -
}

@test "docs/recipes.md quotes each example whole" {
	for file in contrib/examples/*.conf; do
		quoted=$(sed '/^#/d; s/^./    &/' "$file")
		[[ $(<docs/recipes.md) == *"$quoted"* ]]
	done
}

@test "the man pages format without a warning" {
	for page in contrib/man/*; do
		run -0 groff -man -ww -z -Tutf8 "$page"
		[[ ! $output ]]
	done
}

@test "every command has examples and a section in spillway(1)" {
	commands=$(completions '')
	[[ $commands == check*tune* ]]
	for command in $commands; do
		[[ $command != -* ]] || continue
		spillway "$command" --help | grep "^  .*spillway $command"
		grep -x ".SS $command" contrib/man/spillway.1
	done
}

@test "spillway(1) has every option of check, suggest, status and explain" {
	options=$(for command in check suggest status explain; do completions $command --; done)
	[[ $options == *--strict*--iterate*--timeout* ]]
	for option in $options; do
		grep -qF -- "${option//-/\\-}" contrib/man/spillway.1
	done
}

@test "commands and options are completed" {
	[[ $(completions s) == 'suggest status solve' ]]
	[[ $(completions --v) == --version ]]
	[[ $(completions status --no) == --noheader ]]
	[[ $(completions replay --pol) == --policy ]]
	[[ $(completions tune --dispatch --se) == --sent ]]
	[[ ! $(completions check sl) ]]
}

@test "--version names the Slurm release, and the rpm has the same version" {
	version=$(sed -n 's/^Version: *//p' contrib/packaging/spillway.spec)
	[[ $(spillway --version) == "spillway $version (built "@(for Slurm [0-9]*|without the plugin)")" ]]
}

@test "docs/monitoring.md has each reason code with its meaning" {
	sed -nE '/"none"/d; s/^\tX\(\w+, "(\w+)", "(.*)"\).*/| `\1` | \2 |/p' model/reason.h |
		diff - <(sed -n '/^## Reason codes/,$ { /^| `/p }' docs/monitoring.md)
}
