EXTRA_DIST += plugin/files.h plugin/list-fields.awk plugin/sched_spillway.sym

if BUILD_PLUGIN
slurmplugin_LTLIBRARIES = plugin/sched_spillway.la

# Slurm's config.h takes over PACKAGE_VERSION.
plugin_sched_spillway_la_CPPFLAGS = $(AM_CPPFLAGS) $(SLURM_CPPFLAGS) \
	-DSPILLWAY_VERSION='"$(PACKAGE_VERSION)"'
plugin_sched_spillway_la_LIBADD = model/libmodel.la
plugin_sched_spillway_la_LDFLAGS = -module -avoid-version -shared -pthread \
	-export-symbols $(top_srcdir)/plugin/sched_spillway.sym
plugin_sched_spillway_la_SOURCES = plugin/sched_spillway.c plugin/util.h plugin/waiter.h
plugin_sched_spillway_la_SOURCES += plugin/admission.c plugin/admission.h
plugin_sched_spillway_la_SOURCES += plugin/agent.c plugin/agent.h
plugin_sched_spillway_la_SOURCES += plugin/allocation.c plugin/allocation.h
plugin_sched_spillway_la_SOURCES += plugin/attempt.c plugin/attempt.h
plugin_sched_spillway_la_SOURCES += plugin/audit.c plugin/audit.h
plugin_sched_spillway_la_SOURCES += plugin/balancer.c plugin/balancer.h
plugin_sched_spillway_la_SOURCES += plugin/claims.c plugin/claims.h
plugin_sched_spillway_la_SOURCES += plugin/compat.c plugin/compat.h
plugin_sched_spillway_la_SOURCES += plugin/counters.c plugin/counters.h
plugin_sched_spillway_la_SOURCES += plugin/explain.c plugin/explain.h
plugin_sched_spillway_la_SOURCES += plugin/fields.c plugin/fields.h
plugin_sched_spillway_la_SOURCES += plugin/backfill_tries.c plugin/backfill_tries.h
plugin_sched_spillway_la_SOURCES += plugin/gate.c plugin/gate.h
plugin_sched_spillway_la_SOURCES += plugin/gres_count.c plugin/gres_count.h
plugin_sched_spillway_la_SOURCES += plugin/home_limits.c plugin/home_limits.h
plugin_sched_spillway_la_SOURCES += plugin/home_terms.c plugin/home_terms.h
plugin_sched_spillway_la_SOURCES += plugin/homecoming.c plugin/homecoming.h
plugin_sched_spillway_la_SOURCES += plugin/idle_gpus.c plugin/idle_gpus.h
plugin_sched_spillway_la_SOURCES += plugin/intake.c plugin/intake.h
plugin_sched_spillway_la_SOURCES += plugin/journal.c plugin/journal.h
plugin_sched_spillway_la_SOURCES += plugin/layout.c plugin/layout.h
plugin_sched_spillway_la_SOURCES += plugin/learning.c plugin/learning.h
plugin_sched_spillway_la_SOURCES += plugin/ledger.c plugin/ledger.h
plugin_sched_spillway_la_SOURCES += plugin/marker.c plugin/marker.h
plugin_sched_spillway_la_SOURCES += plugin/metrics.c plugin/metrics.h
plugin_sched_spillway_la_SOURCES += plugin/output.c plugin/output.h
plugin_sched_spillway_la_SOURCES += plugin/parity.c plugin/parity.h
plugin_sched_spillway_la_SOURCES += plugin/pass.c plugin/pass.h
plugin_sched_spillway_la_SOURCES += plugin/placement.c plugin/placement.h
plugin_sched_spillway_la_SOURCES += plugin/plan.c plugin/plan.h
plugin_sched_spillway_la_SOURCES += plugin/preemptors.c plugin/preemptors.h
plugin_sched_spillway_la_SOURCES += plugin/queue.c plugin/queue.h
plugin_sched_spillway_la_SOURCES += plugin/quote.c plugin/quote.h
plugin_sched_spillway_la_SOURCES += plugin/record.c plugin/record.h
plugin_sched_spillway_la_SOURCES += plugin/request.c plugin/request.h
plugin_sched_spillway_la_SOURCES += plugin/rivals.c plugin/rivals.h
plugin_sched_spillway_la_SOURCES += plugin/rounds.c plugin/rounds.h
plugin_sched_spillway_la_SOURCES += plugin/scan.c plugin/scan.h
plugin_sched_spillway_la_SOURCES += plugin/screen.c plugin/screen.h
plugin_sched_spillway_la_SOURCES += plugin/standing.c plugin/standing.h
plugin_sched_spillway_la_SOURCES += plugin/start.c plugin/start.h
plugin_sched_spillway_la_SOURCES += plugin/state_file.c plugin/state_file.h
plugin_sched_spillway_la_SOURCES += plugin/status.c plugin/status.h
plugin_sched_spillway_la_SOURCES += plugin/traffic.c plugin/traffic.h

BUILT_SOURCES += plugin/field_lists.h
CLEANFILES += plugin/field_lists.h
plugin/field_lists.h: plugin/list-fields.awk plugin/compat.h Makefile
	$(AM_V_GEN)$(MKDIR_P) plugin && \
	$(CC) -E -P $(plugin_sched_spillway_la_CPPFLAGS) $(CPPFLAGS) $(srcdir)/plugin/compat.h | \
		$(AWK) -f $(srcdir)/plugin/list-fields.awk >$@.new && mv $@.new $@

# Slurm has no use for the archive that libtool installs.
install-data-hook:
	rm -f $(DESTDIR)$(slurmplugindir)/sched_spillway.la

uninstall-local:
	rm -f $(DESTDIR)$(slurmplugindir)/sched_spillway.so
endif
