contrib_cli_libcli_la_SOURCES += contrib/cli/suggest/suggest.c contrib/cli/suggest/suggest.h
