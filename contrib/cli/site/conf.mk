# to be merged into local.mk
contrib_cli_libcli_la_SOURCES += contrib/cli/site/billing.c contrib/cli/site/billing.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/constraint.c contrib/cli/site/constraint.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/scheduler_params.c contrib/cli/site/scheduler_params.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/site_conf.c contrib/cli/site/site_conf.h
