/* A site of real nodes with the partitions a, b and c, and jobs to run on it.
 */
#ifndef SPILLWAY_SMALL_SITE_H
#define SPILLWAY_SMALL_SITE_H

#include "tests/unit/schedule.h"

#include "contrib/cli/replay/params.h"
#include "model/partition_rules.h"

#define EIGHT ((node_kind_t){ .size = { 8, 8000, 0 } })
#define SUBMIT(lab, ...) lab_submit(lab, (lab_job_t){ __VA_ARGS__ })

typedef struct {
	site_t *site;
	trace_t *trace;
	const char *params;
	guess_t guess;
} lab_t;

typedef struct {
	int home, submit, run, cpus;
	int limit; /* its run, unless given */
	trace_needs_t needs;
	const char *user;
	uint32_t array;
} lab_job_t;

/* It has no nodes yet. Backfill runs after each event, and plans for all jobs.
 */
static inline lab_t lab_new(void)
{
	lab_t lab = { site_new(), trace_new(), GROUP, GUESS_LIMIT };

	for (const char *name = "abc"; *name; name++) {
		site_add_partition(lab.site, (char[]){ *name, 0 });
		g_ptr_array_add(lab.trace->partitions, g_strndup(name, 1));
	}
	lab.site->has_real_nodes = lab.site->schedules_memory = true;
	lab.site->can_requeue = true;
	lab.site->backfill.reservations = 0;
	return lab;
}

static inline void lab_clear(lab_t *lab)
{
	site_free(lab->site);
	trace_free(lab->trace);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lab_t, lab_clear)

/* partitions is such as "ab". */
static inline void lab_nodes(lab_t *lab, const char *partitions, int count,
			     node_kind_t kind)
{
	int first = site_add_nodes(lab->site, kind, count);

	for (; *partitions; partitions++)
		for (int node = first; node < first + count; node++)
			site_join(lab->site, *partitions - 'a', node);
}

static inline void lab_submit(lab_t *lab, lab_job_t job)
{
	trace_owner_t owner = { .user = g_intern_string(job.user) };
	trace_job_t record = { .submit = job.submit,
			       .run = job.run,
			       .limit = job.limit ? job.limit : job.run,
			       .cpus = job.cpus,
			       .user = job.user ? g_str_hash(job.user) : 0,
			       .array = job.array,
			       .needs = lab->trace->needs->len,
			       .home = job.home,
			       .ran_in = job.home };

	record.asked_limit = record.limit;
	while (record.owner < lab->trace->owners->len &&
	       trace_owner(lab->trace, &record)->user != owner.user)
		record.owner++;
	if (record.owner == lab->trace->owners->len)
		g_array_append_val(lab->trace->owners, owner);
	g_array_append_val(lab->trace->needs, job.needs);
	g_array_append_val(lab->trace->jobs, record);
}

static inline replay_result_t *lab_run(const lab_t *lab, const policy_t *policy)
{
	g_autoptr(settings_t) settings =
		params_parse(lab->params, lab->trace->partitions);

	return replay_run(&(replay_setup_t){ .trace = lab->trace,
					     .site = lab->site,
					     .settings = settings,
					     .guess = lab->guess },
			  policy);
}

static inline void assert_runs(const lab_t *lab, const policy_t *policy,
			       const char *want)
{
	g_autoptr(replay_result_t) result = lab_run(lab, policy);

	assert_starts(result, lab->trace->jobs->len, want);
}

/* Why the route from a to b carried nothing, or REASON_NONE. */
static inline reason_t obstacle_of(const lab_t *lab)
{
	g_autoptr(replay_result_t) result = lab_run(lab, &policy_spillway);
	route_result_t route = g_array_index(result->routes, route_result_t, 0);

	return route.moved	? REASON_NONE
	       : route.admitted ? route.passing
				: route.lasting;
}

#endif
