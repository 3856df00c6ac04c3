/* Replays a few jobs on three partitions, and checks where and when they ran.
 */
#ifndef SPILLWAY_SCHEDULE_H
#define SPILLWAY_SCHEDULE_H

#include "tests/unit/unit.h"

#include "contrib/cli/replay/policy_baselines.h"
#include "contrib/cli/replay/policy_spillway.h"
#include "contrib/cli/replay/policy_table.h"
#include "contrib/cli/replay/protocol.h"
#include "contrib/cli/engine/replay.h"

#define GROUP "spillway_groups=*"
#define JOBS(...)                                                              \
	(const job_t[]){ __VA_ARGS__ },                                        \
		G_N_ELEMENTS(((const job_t[]){ __VA_ARGS__ }))

enum {
	A,
	B,
	C,
	COUNT
};

typedef struct {
	int home, submit, run, cpus;
} job_t;

typedef struct {
	const char *params;
	uint32_t cpus[COUNT];
	const double *speeds;
	unsigned reservations;
	const protocol_t *protocol;
} cluster_t;

G_GNUC_UNUSED static const cluster_t single_cpus = { GROUP,
						     .cpus = { 1, 1, 1 } };

static inline void hear(void *context G_GNUC_UNUSED,
			complaint_t kind G_GNUC_UNUSED, const char *text)
{
	fail_msg("%s", text);
}

/* Limits are exact and serve as predictions, so the right answer is known. */
static inline replay_result_t *run(const policy_t *policy, cluster_t cluster,
				   const job_t *jobs, size_t count)
{
	static const char *const names[COUNT] = { "a", "b", "c" };
	settings_t *settings = settings_parse(cluster.params, names, COUNT,
					      (listener_t){ hear, NULL });
	g_autoptr(trace_t) trace = trace_new();
	g_autoptr(site_t) site = site_of_pools(names, cluster.cpus, COUNT);
	replay_setup_t setup = { .trace = trace,
				 .site = site,
				 .settings = settings,
				 .speeds = cluster.speeds,
				 .reservations = cluster.reservations,
				 .protocol = cluster.protocol,
				 .guess = GUESS_LIMIT };
	replay_result_t *result;

	for (size_t i = 0; i < count; i++) {
		trace_job_t job = { .submit = jobs[i].submit,
				    .run = jobs[i].run,
				    .limit = jobs[i].run,
				    .cpus = jobs[i].cpus,
				    .home = jobs[i].home };

		g_array_append_val(trace->jobs, job);
	}
	result = replay_run(&setup, policy);
	settings_free(settings);
	return result;
}

/* want has each job's partition and start, as in "a0 b10". */
static inline void assert_starts(const replay_result_t *result, size_t count,
				 const char *want)
{
	g_autoptr(GString) got = g_string_new("");

	for (size_t i = 0; i < count; i++)
		g_string_append_printf(got, "%s%c%g", i ? " " : "",
				       'a' + result->partition[i],
				       result->start[i]);
	assert_string_equal(got->str, want);
}

static inline void assert_schedule(const policy_t *policy, cluster_t cluster,
				   const job_t *jobs, size_t count,
				   const char *want)
{
	g_autoptr(replay_result_t) result = run(policy, cluster, jobs, count);

	assert_starts(result, count, want);
}

#endif
