contrib_cli_libcli_la_SOURCES += contrib/cli/trace/input.c
contrib_cli_libcli_la_SOURCES += contrib/cli/trace/input.h
contrib_cli_libcli_la_SOURCES += contrib/cli/trace/reader.c
contrib_cli_libcli_la_SOURCES += contrib/cli/trace/reader.h
contrib_cli_libcli_la_SOURCES += contrib/cli/trace/swf.c
contrib_cli_libcli_la_SOURCES += contrib/cli/trace/trace.c
contrib_cli_libcli_la_SOURCES += contrib/cli/trace/trace.h
