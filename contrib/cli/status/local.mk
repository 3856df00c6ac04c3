contrib_cli_libcli_la_SOURCES += contrib/cli/status/snapshot.c contrib/cli/status/snapshot.h
contrib_cli_libcli_la_SOURCES += contrib/cli/status/status.c contrib/cli/status/status.h
contrib_cli_libcli_la_SOURCES += contrib/cli/status/headline.c contrib/cli/status/headline.h
