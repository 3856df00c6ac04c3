contrib_cli_libcli_la_SOURCES += contrib/cli/site/site.c contrib/cli/site/site.h
include contrib/cli/site/conf.mk
include contrib/cli/site/accounts.mk
include contrib/cli/site/history.mk
