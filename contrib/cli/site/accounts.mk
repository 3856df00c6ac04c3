# to be merged into local.mk
contrib_cli_libcli_la_SOURCES += contrib/cli/site/accounts.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/admission.c contrib/cli/site/admission.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/associations.c contrib/cli/site/associations.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/classic_share.c contrib/cli/site/classic_share.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/fair_tree.c contrib/cli/site/fair_tree.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/job_limits.c contrib/cli/site/job_limits.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/key_table.c contrib/cli/site/key_table.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/local_groups.c contrib/cli/site/local_groups.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/membership.c contrib/cli/site/membership.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/preemption_rules.c contrib/cli/site/preemption_rules.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/priority.c contrib/cli/site/priority.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/share_tree.c contrib/cli/site/share_tree.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/submitters.c contrib/cli/site/submitters.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/usage.c contrib/cli/site/usage.h
contrib_cli_libcli_la_SOURCES += contrib/cli/site/priority_flags.h contrib/cli/site/tres.h
