if HAVE_CMOCKA
# Each program is built from the one source file of its name.
unit_tests =
unit_tests += tests/unit/chain_test
unit_tests += tests/unit/identical_test
unit_tests += tests/unit/network_test
unit_tests += tests/unit/tuner_test
unit_tests += tests/unit/settings_test
unit_tests += tests/unit/billing_test
unit_tests += tests/unit/constraint_test
unit_tests += tests/unit/scheduler_params_test
unit_tests += tests/unit/site_conf_test
if BUILD_PLUGIN
# A program looks for spillway-conf beside itself.
EXTRA_tests_unit_site_conf_test_DEPENDENCIES = tests/unit/spillway-conf
CLEANFILES += tests/unit/spillway-conf
tests/unit/spillway-conf: spillway-conf$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ln -sf ../../spillway-conf $@
endif
unit_tests += tests/unit/state_test
unit_tests += tests/unit/table_test
unit_tests += tests/unit/amount_test
unit_tests += tests/unit/number_test
unit_tests += tests/unit/duration_test
unit_tests += tests/unit/heap_test
unit_tests += tests/unit/reason_test
unit_tests += tests/unit/chart_test
unit_tests += tests/unit/trace_test
unit_tests += tests/unit/host_list_test
unit_tests += tests/unit/slurm_time_test
unit_tests += tests/unit/site_history_test
unit_tests += tests/unit/dispatchers_test
unit_tests += tests/unit/rule_test
unit_tests += tests/unit/patience_test
unit_tests += tests/unit/predictor_test
unit_tests += tests/unit/comment_test
unit_tests += tests/unit/end_windows_test
unit_tests += tests/unit/request_test
unit_tests += tests/unit/timeline_test
unit_tests += tests/unit/timeline_property_test
unit_tests += tests/unit/no_worse_off_test
unit_tests += tests/unit/preemption_test
unit_tests += tests/unit/membership_test
unit_tests += tests/unit/priority_test
unit_tests += tests/unit/accounts_test
unit_tests += tests/unit/policies_test
unit_tests += tests/unit/replay_test
unit_tests += tests/unit/queue_test
unit_tests += tests/unit/twin_test
unit_tests += tests/unit/lending_test
unit_tests += tests/unit/twin_property_test

check_PROGRAMS += $(unit_tests)
TESTS += $(unit_tests)
endif

AM_TESTS_ENVIRONMENT = export TEST_DATA=$(abs_top_srcdir)/tests/data;
LDADD = contrib/cli/libcli.la $(CMOCKA_LIBS)
EXTRA_DIST += tests/unit/unit.h
EXTRA_DIST += tests/unit/schedule.h tests/unit/small_site.h
EXTRA_DIST += tests/unit/small_cluster.h
EXTRA_DIST += tests/unit/golden.h tests/data/golden
EXTRA_DIST += tests/unit/identical_case.h
