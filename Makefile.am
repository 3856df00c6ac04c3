ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)
# A newer GLib deprecates calls whose successors the oldest one lacks.
AM_CPPFLAGS += -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68
AM_CFLAGS = -std=gnu11 $(WARNINGS) $(CLI_CFLAGS) $(CMOCKA_CFLAGS)
AM_DISTCHECK_CONFIGURE_FLAGS = $(SLURM_DISTCHECK_FLAGS)

bin_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES =
EXTRA_PROGRAMS =
EXTRA_DIST =
BUILT_SOURCES =
CLEANFILES =
TESTS =

include model/local.mk
include plugin/local.mk
include contrib/cli/local.mk
include tests/bench/solver.mk
include tests/cluster/local.mk
include contrib/local.mk
include tests/unit/local.mk
include tests/fuzz/local.mk

distclean-local:
	rm -rf slurm-headers

# Scripts and text; a folder goes in whole.
EXTRA_DIST += contrib/lib docs tests/cluster tests/cli tests/configure.bats tests/json.bash
EXTRA_DIST += README.md CHANGELOG.md
EXTRA_DIST += .ci/run .clang-format .clang-tidy
EXTRA_DIST += contrib/bootstrap contrib/in-debian contrib/lint contrib/sandbox
EXTRA_DIST += contrib/figures
EXTRA_DIST += contrib/demo contrib/test tests/bench/latency
EXTRA_DIST += tests/bench/waits tests/bench/stretches tests/bench/replay-speed
EXTRA_DIST += tests/bench/move-cost
EXTRA_DIST += tests/bench/scale tests/bench/scale-load.c
EXTRA_DIST += tests/bench/real-waits tests/bench/real_waits tests/chaos
