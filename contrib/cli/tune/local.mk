contrib_cli_libcli_la_SOURCES += contrib/cli/tune/advice.c contrib/cli/tune/advice.h
contrib_cli_libcli_la_SOURCES += contrib/cli/tune/amount_list.c contrib/cli/tune/amount_list.h
contrib_cli_libcli_la_SOURCES += contrib/cli/tune/dispatch.c contrib/cli/tune/dispatch.h
contrib_cli_libcli_la_SOURCES += contrib/cli/tune/steady_load.c contrib/cli/tune/steady_load.h
contrib_cli_libcli_la_SOURCES += contrib/cli/tune/tune.c contrib/cli/tune/tune.h
