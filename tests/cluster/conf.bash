# For tests that write a slurm.conf for the installed Slurm's parser.
# shellcheck disable=SC2154 # the helpers' variables
# shellcheck source-path=SCRIPTDIR
source "${BASH_SOURCE[0]%/*}/helpers.bash"

setup() {
	PATH=${SLURM_PREFIX:+$SLURM_PREFIX/bin:}$PATH
	export SLURM_CONF=$BATS_TEST_TMPDIR/slurm.conf
	cd "$BATS_TEST_TMPDIR" || return
	plugins=$build/plugin/.libs
}

# site LINE...: writes slurm.conf, with the lines that every cluster needs.
site() {
	printf '%s\n' ClusterName=test SlurmctldHost=127.0.0.1 "PluginDir=$plugins" \
		SelectType=select/cons_tres "$@" >slurm.conf
}

# labs COUNT WORDS: the lines of that many labs. A % in WORDS is the lab's number.
labs() {
	local lab
	echo "NodeName=l[1-$((2 * $1))] CPUs=4 RealMemory=4000"
	for lab in $(seq "$1"); do
		echo "PartitionName=lab$lab Nodes=l[$((2 * lab - 1))-$((2 * lab))] ${2//%/$lab}"
	done
}
