#!/usr/bin/env bats
# What configure says about the Slurm that it is given. Only the names and
# version numbers matter here, so each test makes up an installation.

bats_require_minimum_version 1.5.0

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir -p build slurm/sbin source/{slurm,src/slurmctld}
	touch source/{config.h,slurm/slurm_version.h,src/slurmctld/slurmctld.h}
}

# releases INSTALLED SOURCE
releases() {
	printf '#!/bin/sh\necho slurm %s\n' "$1" >slurm/sbin/slurmctld
	chmod +x slurm/sbin/slurmctld
	printf '  Version:\t%s\n' "$2" >source/META
}

configure() {
	(cd build && "$BATS_TEST_DIRNAME/../configure" --quiet "$@")
}

configure_with_slurm() {
	configure --with-slurm="$PWD/slurm" --with-slurm-source=../source \
		--with-slurm-plugin-dir=/plugins "$@"
}

@test "without a source it names both ways out" {
	run -1 configure
	[[ $output == *--with-slurm-source=DIR*--disable-plugin* ]]
}

@test "--disable-plugin needs no Slurm" {
	configure --disable-plugin --with-slurm=/nonexistent
	grep -qx 'SLURM_RELEASE = ' build/Makefile
}

@test "a folder that is not Slurm's source is refused" {
	run -1 configure_with_slurm
	[[ $output == *'is not a Slurm source tree'* ]]
}

@test "a missing slurmctld is named" {
	releases 24.11.5 24.11.5
	run -1 configure_with_slurm --with-slurm=/nonexistent
	[[ $output == *'no slurmctld in /nonexistent/sbin'* ]]
}

@test "the source of another micro release is refused" {
	releases 24.11.5 24.11.6
	run -1 configure_with_slurm
	[[ $output == *'source of Slurm 24.11.6'*'is 24.11.5'* ]]
}

@test "a release before 22.05 is refused" {
	releases 21.08.8 21.08.8
	run -1 configure_with_slurm
	[[ $output == *'21.08.8 is too old'* ]]
}

@test "a release that has not been run gets a warning" {
	releases 99.05.1 99.05.1
	run -0 configure_with_slurm
	[[ $output == *'WARNING: Spillway has not been run on Slurm 99.05.1'* ]]
}

@test "a configured source of a known release is used as it is" {
	releases 24.11.5 24.11.5
	run -0 configure_with_slurm
	[[ $output != *WARNING* && ! -e build/slurm-headers ]]
	grep -qx "SLURM_CPPFLAGS = -DNDEBUG -isystem $PWD/source" build/Makefile
	grep -qx 'slurmplugindir = /plugins' build/Makefile
}
