#include "contrib/cli/trace/reader.h"

#include <math.h>
#include <string.h>

#include "model/duration.h"

#define ASSUMED_LIMIT 86400.0
#define LONGEST_RUN 1e9
#define LATEST_TIME 1e11

enum {
	LONGEST_NAME = 255
};

static bool find_partition(reader_t *reader, const char *name, uint16_t *index)
{
	GPtrArray *names = reader->trace->partitions;
	uint16_t *known = g_hash_table_lookup(reader->partitions, name);
	char *copy;

	if (known) {
		*index = *known;
		return true;
	}
	if (names->len == TRACE_MAX_PARTITIONS)
		return input_fail(&reader->input, "more than %d partitions",
				  TRACE_MAX_PARTITIONS);
	if (strlen(name) > LONGEST_NAME)
		return input_fail(&reader->input,
				  "a partition's name is longer than %d bytes",
				  LONGEST_NAME);
	*index = names->len;
	copy = g_strdup(name);
	g_ptr_array_add(names, copy);
	g_hash_table_insert(reader->partitions, copy,
			    g_memdup2(index, sizeof(*index)));
	return true;
}

bool reader_check(reader_t *reader, const finished_job_t *job)
{
	input_t *input = &reader->input;

	if (reader->trace->jobs->len == TRACE_MAX_JOBS)
		return input_fail(input, "more than %d jobs", TRACE_MAX_JOBS);
	if (job->cpus > TRACE_MAX_CPUS || job->cpus != floor(job->cpus))
		return input_fail(input,
				  "%.15g CPUs is not a whole number up to %d",
				  job->cpus, TRACE_MAX_CPUS);
	if (job->run > LONGEST_RUN)
		return input_fail(input, "a run time of %g s is over 31 years",
				  job->run);
	if (job->submit + MAX(job->wait, 0) > LATEST_TIME)
		return input_fail(input, "the time %.15g is not in seconds",
				  job->submit + MAX(job->wait, 0));
	return true;
}

bool reader_add(reader_t *reader, const finished_job_t *job)
{
	double limit = job->limit > 0 ? job->limit : ASSUMED_LIMIT;
	trace_job_t kept;

	if (!reader_check(reader, job))
		return false;
	kept = (trace_job_t){
		.id = job->id,
		.submit = job->submit,
		.run = job->run,
		.limit = MAX(MIN(limit, DURATION_UNLIMITED), job->run),
		.recorded_wait = MAX(job->wait, -1),
		.cpus = job->cpus,
		.user = job->user,
		.name = job->name,
		.array = job->array,
		/* slurmdbd's tables have 2^32 - 1 minutes for UNLIMITED. */
		.asked_limit = job->limit > LONGEST_RUN ? INFINITY
							: MAX(job->limit, 0),
		.needs = job->needs,
		.owner = job->owner,
		.node_list = job->node_list,
		.billing = fmax(job->billing, 0),
		.state = job->state,
		.lacks_own_id = job->array && !job->names.number,
	};
	if (!find_partition(reader, job->ran_in, &kept.ran_in))
		return false;
	kept.home = kept.ran_in;
	if (job->home && !find_partition(reader, job->home, &kept.home))
		return false;
	if (reader->open_jobs &&
	    open_jobs_note(reader->open_jobs, &kept, job->names,
			   job->submit - job->held))
		return true;
	reader->trace->assumed_limits += job->limit <= 0;
	g_array_append_val(reader->trace->jobs, kept);
	if (reader->overlap)
		overlap_note(reader->overlap, job->names,
			     job->submit - job->held, job->limit <= 0);
	return true;
}

bool reader_skip(reader_t *reader, trace_skip_t reason)
{
	reader->trace->skipped[reason]++;
	return true;
}
