#!/usr/bin/env bats
# A new user's ways in, outside the checkout. The tests run in order, each on
# what the one before has left. See tests/packages/run.
# shellcheck disable=SC2154 # helpers' variables

load ../cluster/helpers

setup_file() {
	[[ $top == /spillway ]] || skip "run contrib/test packages"
	export WORK=/srv/user PATH=$PATH:/usr/local/bin DEBIAN_FRONTEND=noninteractive
	mkdir -p "$WORK"
	printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
	chmod 755 /usr/sbin/policy-rc.d
	git -C "$top" init -q
	git -C "$top" add .
	git -C "$top" -c user.name=test -c user.email=test@localhost commit -qm Test
	git clone -q "file://$top" "$WORK/clone"
}

setup() {
	cd "$WORK" || return
}

balances_a_cluster() {
	hash -r
	start_cluster --installed-plugin -p a:1x1 -p b:1x1 --params spillway_groups=a+b
	spillway check --strict
	wait_until job_is "$(submit -p a)" RUNNING a
	job=$(submit -p a)
	wait_until job_is "$job" RUNNING b
	spillway explain "$job" | grep 'moved from a to b'
	spillway status
	stop_cluster
}

is_gone() {
	[[ ! $(find /usr -name '*spillway*' ! -type d) ]]
}

# The root's own slurm.conf, which no daemon ever reads.
use_scheduler() {
	printf '%s\n' ClusterName=test SlurmctldHost=127.0.0.1 "SchedulerType=$1" \
		>/etc/slurm/slurm.conf
}

slurm_version() {
	dpkg-query -W -f '${Version}' slurmctld
}

slurm_source() {
	echo "$WORK"/clone/build/deb/slurm-wlm-*
}

@test "the deb builds by one command, installs and balances" {
	deb=$(clone/contrib/packaging/build-deb debs)
	[[ $(dpkg-deb -f "$deb" Depends) == "slurmctld (= $(slurm_version)), "* ]]
	apt-get install -y "$deb"
	dpkg --verify spillway
	[[ -f /usr/share/man/man8/sched_spillway.8.gz ]]
	balances_a_cluster
}

@test "apt objects to a Slurm of another version" {
	old=$(slurm_version)
	apt-get download "slurmctld=$old"
	dpkg-deb -R slurmctld_*.deb next
	sed -i 's/^Version: .*/&+next/' next/DEBIAN/control
	dpkg-deb -b next next.deb
	run -100 apt-get install -y ./next.deb spillway
	[[ $output == *"spillway : Depends: slurmctld (= $old) but $old+next"* ]]

	# Left to itself, apt would remove Spillway to make way.
	use_scheduler sched/spillway
	run -100 apt-get install -y ./next.deb
	[[ $output == *'set SchedulerType=sched/backfill first'* ]]
	[[ $(slurm_version) == "$old" ]]
	spillway check
}

@test "the deb goes once slurm.conf does without it" {
	use_scheduler sched/backfill
	apt-get purge -y spillway
	is_gone
}

@test "a clone of a git URL installs, balances and uninstalls" {
	SLURM_SOURCE=$(slurm_source) clone/contrib/bootstrap --demo
	make -C clone/build install
	balances_a_cluster
	make -C "$WORK/clone/build" uninstall
	is_gone
}

@test "the tarball installs, balances and uninstalls" {
	make -C clone/build dist
	tar -xf clone/build/spillway-*.tar.gz
	cd spillway-*/
	./configure --with-slurm-source="$(slurm_source)"
	make -j"$(nproc)" install
	balances_a_cluster
	make -C "$WORK"/spillway-*/ uninstall
	is_gone
}

# Debian's rpm database is empty, so the Slurm to pin is given.
@test "rpmbuild makes a pinned package from the tarball" {
	rpmbuild -tb --nodeps clone/build/spillway-*.tar.gz --define "_topdir $WORK/rpm" \
		--define "slurm_source $(slurm_source)" --define 'slurm_version 1.2.3-4'
	package=$(echo rpm/RPMS/*/spillway-[0-9]*.rpm)
	rpm -qp --requires "$package" | grep -x 'slurm-slurmctld = 1.2.3-4'
	rpm -qpl "$package" | grep '/sched_spillway.so$'
}
