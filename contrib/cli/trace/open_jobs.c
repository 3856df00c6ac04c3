#include "contrib/cli/trace/open_jobs.h"

typedef struct {
	trace_job_t job;
	uint64_t key;
	bool is_outdated;
} entry_t;

struct open_jobs {
	GPtrArray *entries; /* entry_t, in the order read */
	GHashTable *by_key;
	GArray *finished; /* the keys of the other jobs */
};

open_jobs_t *open_jobs_new(void)
{
	open_jobs_t *open = g_new(open_jobs_t, 1);

	open->entries = g_ptr_array_new_with_free_func(g_free);
	open->by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
	open->finished = g_array_new(false, false, sizeof(uint64_t));
	return open;
}

void open_jobs_free(open_jobs_t *open)
{
	g_hash_table_unref(open->by_key);
	g_ptr_array_unref(open->entries);
	g_array_unref(open->finished);
	g_free(open);
}

static bool is_further(const trace_job_t *job, const trace_job_t *other)
{
	return job->state != other->state ? job->state > other->state
					  : job->run > other->run;
}

/* As in slurmdbd, each run of a job has its own time of submission. */
bool open_jobs_note(open_jobs_t *open, const trace_job_t *job,
		    job_names_t names, double submitted)
{
	uint64_t name = names.number ?: names.label;
	entry_t entry = { *job, overlap_mix(overlap_mix(0, name), submitted),
			  false };
	entry_t *known;

	if (job->state < RUN_PENDING) {
		g_array_append_val(open->finished, entry.key);
		return false;
	}
	known = g_hash_table_lookup(open->by_key, &entry.key);
	if (known) {
		if (is_further(job, &known->job))
			known->job = *job;
		return true;
	}
	known = g_memdup2(&entry, sizeof(entry));
	g_ptr_array_add(open->entries, known);
	if (name)
		g_hash_table_insert(open->by_key, &known->key, known);
	return true;
}

void open_jobs_hand_over(open_jobs_t *open, trace_t *trace)
{
	for (guint i = 0; i < open->finished->len; i++) {
		entry_t *entry = g_hash_table_lookup(
			open->by_key,
			&g_array_index(open->finished, uint64_t, i));

		if (entry)
			entry->is_outdated = true;
	}
	for (guint i = 0; i < open->entries->len; i++) {
		const entry_t *entry = open->entries->pdata[i];

		if (!entry->is_outdated)
			g_array_append_val(trace->open_jobs, entry->job);
	}
}
