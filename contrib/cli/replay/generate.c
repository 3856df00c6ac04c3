#include "contrib/cli/replay/generate.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <string.h>

#include "contrib/cli/amount.h"
#include "contrib/cli/command.h"

enum {
	/* In mean run times. One limit for all gives no run time away. */
	POISSON_LIMIT = 20,
	DEFAULT_TOTAL_TASKS = 1 << 20,
	MAX_TOTAL_TASKS = TRACE_MAX_JOBS / 2
};

/* clang-format off */
static const struct parameter {
	const char *name;
	int kind;
	size_t offset;
	amount_range_t range;
} parameters[] = {
	{ "jobs", WORKLOAD_POISSON, offsetof(workload_t, jobs), { 1, TRACE_MAX_JOBS, AMOUNT_WHOLE } },
	{ "load", WORKLOAD_POISSON, offsetof(workload_t, load), { 0.001, 10, AMOUNT_NUMBER } },
	{ "skew", WORKLOAD_POISSON, offsetof(workload_t, skew), { 0.001, 1000, AMOUNT_NUMBER } },
	{ "run", WORKLOAD_POISSON, offsetof(workload_t, run), { 1, 1e6, AMOUNT_TIME } },
	{ "tasks", WORKLOAD_FORK_JOIN, offsetof(workload_t, tasks), { 1, 16384, AMOUNT_WHOLE } },
	{ "batches", WORKLOAD_FORK_JOIN, offsetof(workload_t, batches), { 2, MAX_TOTAL_TASKS, AMOUNT_WHOLE } },
};
/* clang-format on */

static bool parse_value(const struct parameter *parameter, const char *text,
			workload_t *workload, GError **error)
{
	double *value = (double *) ((char *) workload + parameter->offset);
	amount_range_t range = parameter->range;

	if (amount_parse(text, range, value))
		return true;
	return REFUSE(
		error, "%s must be a %snumber from %.15g to %.15g, not '%s'",
		parameter->name, range.kind == AMOUNT_WHOLE ? "whole " : "",
		range.lowest, range.highest, text);
}

static bool parse_item(const char *item, workload_t *workload, GError **error)
{
	g_autoptr(GString) known = g_string_new("");

	for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++) {
		const struct parameter *parameter = &parameters[i];
		size_t length = strlen(parameter->name);

		if (parameter->kind != (int) workload->kind)
			continue;
		if (!strncmp(item, parameter->name, length) &&
		    item[length] == '=')
			return parse_value(parameter, item + length + 1,
					   workload, error);
		g_string_append_printf(known, " %s=", parameter->name);
	}
	return REFUSE(error, "'%s' is not one of%s", item, known->str);
}

bool workload_parse(const char *text, workload_t *workload, GError **error)
{
	g_auto(GStrv) items = g_strsplit_set(text, ":,", 2);
	g_auto(GStrv) rest = NULL;

	*workload = (workload_t){
		.kind = WORKLOAD_POISSON,
		.jobs = 100000,
		.run = 3600,
		.load = 0.8,
		.skew = 1,
		.tasks = 16,
	};
	if (!g_strcmp0(items[0], "fork-join")) {
		workload->kind = WORKLOAD_FORK_JOIN;
	} else if (g_strcmp0(items[0], "poisson") != 0) {
		return REFUSE(error, "expected poisson or fork-join, not '%s'",
			      text);
	}
	rest = g_strsplit(items[1] ? items[1] : "", ",", 0);
	for (char **item = rest; *item; item++)
		if (!parse_item(g_strstrip(*item), workload, error))
			return false;
	if (!workload->batches)
		workload->batches =
			floor(DEFAULT_TOTAL_TASKS / MAX(workload->tasks, 64));
	if (workload->tasks * workload->batches <= MAX_TOTAL_TASKS)
		return true;
	return REFUSE(error, "tasks times batches must be at most %d",
		      MAX_TOTAL_TASKS);
}

trace_t *generate_poisson(const workload_t *workload, const sizes_t *sizes)
{
	size_t count = sizes->names->len;
	double weights[TRACE_MAX_PARTITIONS];
	gsl_rng *random = gsl_rng_alloc(gsl_rng_taus2);
	trace_t *trace = trace_new();
	double all_cpus = 0, now = 0;
	gsl_ran_discrete_t *homes;

	for (size_t i = 0; i < count; i++) {
		double cpus = g_array_index(sizes->cpus, uint32_t, i);

		all_cpus += cpus;
		weights[i] =
			cpus / pow(workload->skew, i / MAX(count - 1.0, 1));
		g_ptr_array_add(trace->partitions,
				g_strdup(sizes->names->pdata[i]));
	}
	homes = gsl_ran_discrete_preproc(count, weights);
	gsl_rng_set(random, workload->seed);
	for (uint64_t id = 1; id <= (uint64_t) workload->jobs; id++) {
		trace_job_t job = { .id = id, .recorded_wait = -1, .cpus = 1 };

		job.submit = now += gsl_ran_exponential(
			random, workload->run / (workload->load * all_cpus));
		job.run = gsl_ran_exponential(random, workload->run);
		job.limit = MAX(job.run, POISSON_LIMIT * workload->run);
		job.home = job.ran_in = gsl_ran_discrete(random, homes);
		g_array_append_val(trace->jobs, job);
	}
	gsl_ran_discrete_free(homes);
	gsl_rng_free(random);
	return trace;
}
