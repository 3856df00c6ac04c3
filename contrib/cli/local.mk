# All but main() is a library, so that unit tests and benchmarks can link it.
noinst_LTLIBRARIES += contrib/cli/libcli.la
contrib_cli_libcli_la_LIBADD = model/libmodel.la $(CLI_LIBS)
contrib_cli_libcli_la_SOURCES =
contrib_cli_libcli_la_SOURCES += contrib/cli/command.c contrib/cli/command.h
contrib_cli_libcli_la_SOURCES += contrib/cli/conf_reader.c contrib/cli/conf_reader.h
contrib_cli_libcli_la_SOURCES += contrib/cli/document.c contrib/cli/document.h
contrib_cli_libcli_la_SOURCES += contrib/cli/amount.c contrib/cli/amount.h
contrib_cli_libcli_la_SOURCES += contrib/cli/chart.c contrib/cli/chart.h
contrib_cli_libcli_la_SOURCES += contrib/cli/page.c contrib/cli/page.h
contrib_cli_libcli_la_SOURCES += contrib/cli/table.c contrib/cli/table.h
include contrib/cli/check/local.mk
include contrib/cli/engine/local.mk
include contrib/cli/explain/local.mk
include contrib/cli/replay/local.mk
include contrib/cli/report/local.mk
include contrib/cli/site/local.mk
include contrib/cli/status/local.mk
include contrib/cli/solve/local.mk
include contrib/cli/suggest/local.mk
include contrib/cli/tune/local.mk
include contrib/cli/trace/local.mk

bin_PROGRAMS += spillway
spillway_SOURCES = contrib/cli/main.c contrib/cli/out_of_memory.c
spillway_LDADD = contrib/cli/libcli.la
