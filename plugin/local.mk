EXTRA_DIST += plugin/files.h plugin/move/list-fields.awk plugin/sched_spillway.sym

if BUILD_PLUGIN
slurmplugin_LTLIBRARIES = plugin/sched_spillway.la

# Slurm's config.h takes over PACKAGE_VERSION.
plugin_sched_spillway_la_CPPFLAGS = $(AM_CPPFLAGS) $(SLURM_CPPFLAGS) \
	-DSPILLWAY_VERSION='"$(PACKAGE_VERSION)"'
plugin_sched_spillway_la_LIBADD = model/libmodel.la
plugin_sched_spillway_la_LDFLAGS = -module -avoid-version -shared -pthread \
	-export-symbols $(top_srcdir)/plugin/sched_spillway.sym
plugin_sched_spillway_la_SOURCES =
plugin_sched_spillway_la_SOURCES += plugin/compat.c plugin/compat.h
plugin_sched_spillway_la_SOURCES += plugin/locks.c plugin/locks.h
plugin_sched_spillway_la_SOURCES += plugin/modules.h
plugin_sched_spillway_la_SOURCES += plugin/observe_mode.c plugin/observe_mode.h
plugin_sched_spillway_la_SOURCES += plugin/owner_delay.c plugin/owner_delay.h
plugin_sched_spillway_la_SOURCES += plugin/pass.c plugin/pass.h
plugin_sched_spillway_la_SOURCES += plugin/rounds.c plugin/rounds.h
plugin_sched_spillway_la_SOURCES += plugin/route_stats.c plugin/route_stats.h
plugin_sched_spillway_la_SOURCES += plugin/sched_spillway.c
plugin_sched_spillway_la_SOURCES += plugin/thread.c plugin/thread.h
plugin_sched_spillway_la_SOURCES += plugin/tuning.c plugin/tuning.h
plugin_sched_spillway_la_SOURCES += plugin/util.h
plugin_sched_spillway_la_SOURCES += plugin/second_queues.c plugin/second_queues.h
plugin_sched_spillway_la_SOURCES += plugin/move/access_and_limits.c plugin/move/access_and_limits.h
plugin_sched_spillway_la_SOURCES += plugin/move/allocation.c plugin/move/allocation.h
plugin_sched_spillway_la_SOURCES += plugin/move/allocation_quote.c plugin/move/allocation_quote.h
plugin_sched_spillway_la_SOURCES += plugin/move/allocation_tests.c plugin/move/allocation_tests.h
plugin_sched_spillway_la_SOURCES += plugin/move/attempt.c plugin/move/attempt.h
plugin_sched_spillway_la_SOURCES += plugin/move/candidate_nodes.c plugin/move/candidate_nodes.h
plugin_sched_spillway_la_SOURCES += plugin/move/gres_count.c plugin/move/gres_count.h
plugin_sched_spillway_la_SOURCES += plugin/move/guest_marker.c plugin/move/guest_marker.h
plugin_sched_spillway_la_SOURCES += plugin/move/home_defaults.c plugin/move/home_defaults.h
plugin_sched_spillway_la_SOURCES += plugin/move/home_limits.c plugin/move/home_limits.h
plugin_sched_spillway_la_SOURCES += plugin/move/idle_gpus.c plugin/move/idle_gpus.h
plugin_sched_spillway_la_SOURCES += plugin/move/job_fields.c plugin/move/job_fields.h
plugin_sched_spillway_la_SOURCES += plugin/move/job_record.c plugin/move/job_record.h
plugin_sched_spillway_la_SOURCES += plugin/move/later_nodes.c plugin/move/later_nodes.h
plugin_sched_spillway_la_SOURCES += plugin/move/lock_slice.c plugin/move/lock_slice.h
plugin_sched_spillway_la_SOURCES += plugin/move/new_place.c plugin/move/new_place.h
plugin_sched_spillway_la_SOURCES += plugin/move/node_kinds.c plugin/move/node_kinds.h
plugin_sched_spillway_la_SOURCES += plugin/move/node_search.c plugin/move/node_search.h
plugin_sched_spillway_la_SOURCES += plugin/move/preemption_risk.c plugin/move/preemption_risk.h
plugin_sched_spillway_la_SOURCES += plugin/move/prefilter.c plugin/move/prefilter.h
plugin_sched_spillway_la_SOURCES += plugin/move/recalled_guest.c plugin/move/recalled_guest.h
plugin_sched_spillway_la_SOURCES += plugin/move/record_audit.c plugin/move/record_audit.h
plugin_sched_spillway_la_SOURCES += plugin/move/refusal_cache.c plugin/move/refusal_cache.h
plugin_sched_spillway_la_SOURCES += plugin/move/return_home.c plugin/move/return_home.h
plugin_sched_spillway_la_SOURCES += plugin/move/second_queue.c plugin/move/second_queue.h
plugin_sched_spillway_la_SOURCES += plugin/move/shared_limits.c plugin/move/shared_limits.h
plugin_sched_spillway_la_SOURCES += plugin/move/start_guest.c plugin/move/start_guest.h
plugin_sched_spillway_la_SOURCES += plugin/move/try_move.c plugin/move/try_move.h
plugin_sched_spillway_la_SOURCES += plugin/move/verdict.h
plugin_sched_spillway_la_SOURCES += plugin/move/victims.c plugin/move/victims.h
plugin_sched_spillway_la_SOURCES += plugin/plan/backfill_windows.c plugin/plan/backfill_windows.h
plugin_sched_spillway_la_SOURCES += plugin/plan/plan.c plugin/plan/plan.h
plugin_sched_spillway_la_SOURCES += plugin/plan/slurm_host.c plugin/plan/slurm_host.h
plugin_sched_spillway_la_SOURCES += plugin/plan/suited_nodes.c plugin/plan/suited_nodes.h
plugin_sched_spillway_la_SOURCES += plugin/report/explain.c plugin/report/explain.h
plugin_sched_spillway_la_SOURCES += plugin/report/file_output.c plugin/report/file_output.h
plugin_sched_spillway_la_SOURCES += plugin/report/job_notes.c plugin/report/job_notes.h
plugin_sched_spillway_la_SOURCES += plugin/report/log.c plugin/report/log.h
plugin_sched_spillway_la_SOURCES += plugin/report/metrics.c plugin/report/metrics.h
plugin_sched_spillway_la_SOURCES += plugin/report/obstacles.c plugin/report/obstacles.h
plugin_sched_spillway_la_SOURCES += plugin/report/rule_verdict.c plugin/report/rule_verdict.h
plugin_sched_spillway_la_SOURCES += plugin/report/state_file.c plugin/report/state_file.h
plugin_sched_spillway_la_SOURCES += plugin/report/status.c plugin/report/status.h
plugin_sched_spillway_la_SOURCES += plugin/scan/cluster.c plugin/scan/cluster.h
plugin_sched_spillway_la_SOURCES += plugin/scan/config.c plugin/scan/config.h
plugin_sched_spillway_la_SOURCES += plugin/scan/eligibility.c plugin/scan/eligibility.h
plugin_sched_spillway_la_SOURCES += plugin/scan/enqueue.c plugin/scan/enqueue.h
plugin_sched_spillway_la_SOURCES += plugin/scan/guest_home.c plugin/scan/guest_home.h
plugin_sched_spillway_la_SOURCES += plugin/scan/job_cache.c plugin/scan/job_cache.h
plugin_sched_spillway_la_SOURCES += plugin/scan/job_events.c plugin/scan/job_events.h
plugin_sched_spillway_la_SOURCES += plugin/scan/job_request.c plugin/scan/job_request.h
plugin_sched_spillway_la_SOURCES += plugin/scan/layout.c plugin/scan/layout.h
plugin_sched_spillway_la_SOURCES += plugin/scan/partition_options.c plugin/scan/partition_options.h
plugin_sched_spillway_la_SOURCES += plugin/scan/preemption_order.c plugin/scan/preemption_order.h
plugin_sched_spillway_la_SOURCES += plugin/scan/queue_order.c plugin/scan/queue_order.h
plugin_sched_spillway_la_SOURCES += plugin/scan/read_jobs.c plugin/scan/read_jobs.h
plugin_sched_spillway_la_SOURCES += plugin/scan/scan.c plugin/scan/scan.h
plugin_sched_spillway_la_SOURCES += plugin/scan/second_place.c plugin/scan/second_place.h

BUILT_SOURCES += plugin/field_lists.h
CLEANFILES += plugin/field_lists.h
plugin/field_lists.h: plugin/move/list-fields.awk plugin/compat.h Makefile
	$(AM_V_GEN)$(MKDIR_P) plugin && \
	$(CC) -E -P $(plugin_sched_spillway_la_CPPFLAGS) $(CPPFLAGS) $(srcdir)/plugin/compat.h | \
		$(AWK) -f $(srcdir)/plugin/move/list-fields.awk >$@.new && mv $@.new $@

# Slurm has no use for the archive that libtool installs.
install-data-hook:
	rm -f $(DESTDIR)$(slurmplugindir)/sched_spillway.la

uninstall-local:
	rm -f $(DESTDIR)$(slurmplugindir)/sched_spillway.so
endif
