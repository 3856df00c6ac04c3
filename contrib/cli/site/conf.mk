# to be merged into local.mk
contrib_cli_libcli_la_SOURCES += contrib/cli/site/constraint.c contrib/cli/site/constraint.h
