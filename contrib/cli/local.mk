# All but main() is a library, so that unit tests and benchmarks can link it.
noinst_LTLIBRARIES += contrib/cli/libcli.la
contrib_cli_libcli_la_LIBADD = model/libmodel.la $(CLI_LIBS)
contrib_cli_libcli_la_SOURCES =
contrib_cli_libcli_la_SOURCES += contrib/cli/command.c contrib/cli/command.h
contrib_cli_libcli_la_SOURCES += contrib/cli/amount.c contrib/cli/amount.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/comparison.c contrib/cli/replay/comparison.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/guess.c contrib/cli/replay/guess.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/host.c
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/params.c contrib/cli/replay/params.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/plan.c contrib/cli/replay/plan.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/policy.c contrib/cli/replay/policy.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/protocol.c contrib/cli/replay/protocol.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/queue.c contrib/cli/replay/queue.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/replay.c contrib/cli/replay/replay.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/replay_command.c
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/sim.c contrib/cli/replay/sim.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/sizes.c contrib/cli/replay/sizes.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/snapshot.c contrib/cli/replay/snapshot.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/summary.c contrib/cli/replay/summary.h
contrib_cli_libcli_la_SOURCES += contrib/cli/chart.c contrib/cli/chart.h
contrib_cli_libcli_la_SOURCES += contrib/cli/table.c contrib/cli/table.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/dispatchers.c contrib/cli/replay/dispatchers.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/dispatchers_batch.c
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/generate.c contrib/cli/replay/generate.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/generate_fork_join.c
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/report.c contrib/cli/replay/report.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/report_charts.c contrib/cli/replay/report_charts.h
contrib_cli_libcli_la_SOURCES += contrib/cli/replay/sizes_cluster.c
include contrib/cli/check/local.mk
include contrib/cli/explain/local.mk
include contrib/cli/status/local.mk
include contrib/cli/solve/local.mk
include contrib/cli/tune/local.mk
include contrib/cli/trace/local.mk

bin_PROGRAMS += spillway
spillway_SOURCES = contrib/cli/main.c
spillway_LDADD = contrib/cli/libcli.la
