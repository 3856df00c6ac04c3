contrib_cli_libcli_la_SOURCES += contrib/cli/check/check.c contrib/cli/check/check.h
contrib_cli_libcli_la_SOURCES += contrib/cli/check/findings.c contrib/cli/check/findings.h
contrib_cli_libcli_la_SOURCES += contrib/cli/check/print.c contrib/cli/check/print.h
contrib_cli_libcli_la_SOURCES += contrib/cli/check/release.c contrib/cli/check/release.h
AM_CPPFLAGS += -DCONFIGURED_SLURMCTLD='"$(SLURMCTLD)"'

if BUILD_PLUGIN
# The command finds it from its own place, so a staged install works too.
confreaderdir = $(bindir)/../libexec/spillway
confreader_PROGRAMS = spillway-conf
spillway_conf_CPPFLAGS = $(AM_CPPFLAGS) $(SLURM_CPPFLAGS)
# Or the loader would compare the size of slurm_conf with another release's.
spillway_conf_CFLAGS = $(AM_CFLAGS) -fPIC
spillway_conf_LDFLAGS = -Wl,-rpath,$(slurmlibdir) -Wl,--as-needed
spillway_conf_LDADD = contrib/cli/libcli.la -L$(slurmlibdir) -lslurmfull
spillway_conf_SOURCES = contrib/cli/check/conf/main.c
spillway_conf_SOURCES += contrib/cli/check/conf/answer.h contrib/cli/check/conf/proposal.h
spillway_conf_SOURCES += contrib/cli/check/conf/audience.c contrib/cli/check/conf/audience.h
spillway_conf_SOURCES += contrib/cli/check/conf/billing.c contrib/cli/check/conf/billing.h
spillway_conf_SOURCES += contrib/cli/check/conf/cluster.c contrib/cli/check/conf/cluster.h
spillway_conf_SOURCES += contrib/cli/check/conf/describe.c contrib/cli/check/conf/describe.h
spillway_conf_SOURCES += contrib/cli/check/conf/describe_nodes.c contrib/cli/check/conf/describe_nodes.h
spillway_conf_SOURCES += contrib/cli/check/conf/describe_partition.c contrib/cli/check/conf/describe_partition.h
spillway_conf_SOURCES += contrib/cli/check/conf/fragment.c contrib/cli/check/conf/fragment.h
spillway_conf_SOURCES += contrib/cli/check/conf/gather.c contrib/cli/check/conf/gather.h
spillway_conf_SOURCES += contrib/cli/check/conf/gpu_models.c contrib/cli/check/conf/gpu_models.h
spillway_conf_SOURCES += contrib/cli/check/conf/names.c contrib/cli/check/conf/names.h
spillway_conf_SOURCES += contrib/cli/check/conf/params_line.c contrib/cli/check/conf/params_line.h
spillway_conf_SOURCES += contrib/cli/check/conf/partition_line.c contrib/cli/check/conf/partition_line.h
spillway_conf_SOURCES += contrib/cli/check/conf/repeats.c contrib/cli/check/conf/repeats.h
spillway_conf_SOURCES += contrib/cli/check/conf/review.c contrib/cli/check/conf/review.h
spillway_conf_SOURCES += contrib/cli/check/conf/review_options.c contrib/cli/check/conf/review_options.h
spillway_conf_SOURCES += contrib/cli/check/conf/review_routes.c contrib/cli/check/conf/review_routes.h
spillway_conf_SOURCES += contrib/cli/check/conf/route.c contrib/cli/check/conf/route.h
spillway_conf_SOURCES += contrib/cli/check/conf/suggest.c contrib/cli/check/conf/suggest.h
spillway_conf_SOURCES += contrib/cli/check/conf/suggest_guests.c contrib/cli/check/conf/suggest_guests.h
spillway_conf_SOURCES += contrib/cli/check/conf/suggest_options.c contrib/cli/check/conf/suggest_options.h
spillway_conf_SOURCES += contrib/cli/check/conf/suggest_plan.c contrib/cli/check/conf/suggest_plan.h
spillway_conf_SOURCES += contrib/cli/check/conf/suggest_roles.c contrib/cli/check/conf/suggest_roles.h
spillway_conf_SOURCES += contrib/cli/check/conf/suggest_routes.c contrib/cli/check/conf/suggest_routes.h
spillway_conf_SOURCES += contrib/cli/check/conf/survey.c contrib/cli/check/conf/survey.h
spillway_conf_SOURCES += contrib/cli/check/conf/unmodelled.c contrib/cli/check/conf/unmodelled.h
endif
