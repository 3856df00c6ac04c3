#include "contrib/cli/explain/past_job.h"

#include "contrib/cli/check/conf/answer.h"
#include "contrib/cli/report/accounting.h"
#include "contrib/cli/report/runs.h"

/* Slurm drops the fraction of a rate, which a sum must not gain by rounding. */
#define ROUNDING 1e-6

/* What the run would be billed there by today's slurm.conf, or NAN. */
static double rate_in(const runs_t *runs, const run_t *run, int index)
{
	const site_t *site = runs->hardware->site;
	const site_partition_t *partition = site_partition(site, index);
	uint32_t count;
	const int *nodes =
		hardware_nodes(runs->hardware, run->job, run->owner, &count);
	const char *gpu_types =
		count ? site_kind(site, site_kind_index(site, *nodes))
				->gpu_types
		      : NULL;

	if (!site->file || !partition->nodes->len)
		return NAN;
	return floor(ROUNDING +
		     billing_rate(&partition->billing, run->amount,
				  trace_needs(runs->trace, run->job)->nodes,
				  gpu_types));
}

static json_object *describe_bill(const runs_t *runs, const run_t *run)
{
	json_object *bill = json_object_new_object();
	double hours = run->job->run / 3600.0;
	double at_home = run->is_guest ? rate_in(runs, run, run->home)
				       : run->job->billing;
	double there = rate_in(runs, run, run->job->ran_in);

	answer_text(bill, "account",
		    trace_owner(runs->trace, run->job)->account);
	answer_number(bill, "rate", run->job->billing);
	answer_number(bill, "hours", run->job->billing * hours);
	answer_number(bill, "home_rate", at_home);
	answer_number(bill, "home_hours", at_home * hours);
	json_object_object_add(
		bill, "home_is_estimate",
		json_object_new_boolean(run->is_guest &&
					there != run->job->billing));
	return bill;
}

static const char *outcome_of(const run_t *run)
{
	switch (run->job->state) {
	case RUN_PREEMPTED:
		return run->is_guest ? "recalled" : "preempted";
	case RUN_REQUEUED:
		return "requeued";
	case RUN_ENDED:
		return "ended";
	case RUN_WITHDRAWN:
		return "never_ran";
	default:
		return "unfinished";
	}
}

static json_object *describe_run(const runs_t *runs, const run_t *run)
{
	const site_t *site = runs->hardware->site;
	json_object *answer = json_object_new_object();

	answer_text(answer, "outcome", outcome_of(run));
	answer_text(answer, "partition",
		    site_partition(site, run->job->ran_in)->name);
	if (run->is_guest) {
		answer_text(answer, "moved_from",
			    site_partition(site, run->home)->name);
		answer_text(answer, "moved_to",
			    site_partition(site, run->owner)->name);
	}
	answer_number(answer, "waited",
		      run->job->recorded_wait < 0 ? NAN
						  : run->job->recorded_wait);
	if (!run->has_run)
		return answer;
	answer_number(answer, "started_at", run->start);
	answer_number(answer, "ran", run->job->run);
	answer_text(answer, "nodes",
		    runs->trace->node_lists->pdata[run->job->node_list]);
	json_object_object_add(answer, "bill", describe_bill(runs, run));
	return answer;
}

/* For the id of an array, sacct gives all its tasks. */
static bool is_asked_for(const run_t *run, const char *job)
{
	return strchr(job, '_') ||
	       run->job->id == g_ascii_strtoull(job, NULL, 10);
}

/* Ids come round again, so a run of another user or account is another job's.
 */
static json_object *describe_job(runs_t *runs, const char *job)
{
	const run_t *last = runs->all + runs->count;
	json_object *answer, *earlier;

	qsort(runs->all, runs->count, sizeof(run_t), run_compare_submits);
	do {
		if (last == runs->all)
			return json_object_new_object();
	} while (!is_asked_for(--last, job));
	answer = describe_run(runs, last);
	earlier = json_object_new_array();
	for (const run_t *run = runs->all; run < last; run++)
		if (run->job->id == last->job->id &&
		    run->job->owner == last->job->owner)
			json_object_array_add(earlier, describe_run(runs, run));
	answer_number(answer, "job_id", last->job->id);
	answer_number(answer, "array_job_id",
		      last->job->array ? last->job->array : NAN);
	json_object_object_add(answer, "earlier_runs", earlier);
	return answer;
}

json_object *past_job_ask(const char *conf, const char *job, GError **error)
{
	g_autoptr(trace_t) trace = accounting_of_job(conf, job, error);
	g_autoptr(hardware_t) hardware =
		trace ? hardware_read(trace, conf, NULL, error) : NULL;
	g_autoptr(moves_t) moves = moves_new();
	g_autoptr(runs_t) runs = NULL;
	json_object *answer;

	if (!hardware)
		return NULL;
	runs = runs_new(trace, hardware, moves, (period_t){ 0, INFINITY }, 0);
	answer = describe_job(runs, job);
	json_object_object_add(
		answer, "found",
		json_object_new_boolean(document_member(answer, "job_id") !=
					NULL));
	answer_text(answer, "source", "sacct");
	return answer;
}
