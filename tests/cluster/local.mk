# The plugin as if Slurm's job record had one more field.
padded-plugin: plugin/sched_spillway.la
	$(MKDIR_P) $(PADDED)
	$(COMPILE) $(plugin_sched_spillway_la_CPPFLAGS) -O0 -w -fPIC -shared \
		-D'wait4switch_start=wait4switch_start, padding' \
		-o $(PADDED)/sched_spillway.so $(srcdir)/plugin/scan/scan.c \
		$(foreach object,$(filter-out %-scan.lo,$(plugin_sched_spillway_la_OBJECTS)), \
			$(dir $(object)).libs/$(notdir $(object:.lo=.o))) \
		model/.libs/libmodel.a -lm
.PHONY: padded-plugin
EXTRA_DIST += tests/data/sites
