# to be merged into local.mk
contrib_cli_libcli_la_SOURCES += contrib/cli/site/accounts.c contrib/cli/site/accounts.h
