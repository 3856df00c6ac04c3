#include "contrib/cli/trace/overlap.h"

#include <string.h>

#include "contrib/cli/command.h"

typedef struct {
	job_names_t names;
	double submitted; /* which may be before it became eligible */
	double epoch;
	uint32_t file;
	bool is_limit_assumed, is_repeat;
} origin_t;

typedef struct {
	char *name;
	bool has_numbers, has_labels; /* for any of its jobs */
} file_t;

struct overlap {
	GPtrArray *files; /* file_t */
	GArray *origins;  /* origin_t for each job */
	double epoch;	  /* the last that a file named */
};

typedef struct {
	const trace_t *trace;
	origin_t *origins;
	trace_job_t *jobs;
	size_t count;
	bool by_start;	   /* whether every file records when jobs started */
	GHashTable *first; /* a fingerprint to the first origin that has it */
} search_t;

static void free_file(void *file)
{
	g_free(((file_t *) file)->name);
	g_free(file);
}

overlap_t *overlap_new(void)
{
	overlap_t *overlap = g_new0(overlap_t, 1);

	overlap->files = g_ptr_array_new_with_free_func(free_file);
	overlap->origins = g_array_new(false, false, sizeof(origin_t));
	return overlap;
}

void overlap_free(overlap_t *overlap)
{
	if (!overlap)
		return;
	g_ptr_array_unref(overlap->files);
	g_array_unref(overlap->origins);
	g_free(overlap);
}

void overlap_begin_file(overlap_t *overlap, const char *name)
{
	file_t *file = g_new0(file_t, 1);

	file->name = g_strdup(name);
	g_ptr_array_add(overlap->files, file);
}

void overlap_set_epoch(overlap_t *overlap, double epoch)
{
	overlap->epoch = epoch;
}

/* The later parts of a log that was split have no header of their own. */
void overlap_note(overlap_t *overlap, job_names_t names, double submitted,
		  bool is_limit_assumed)
{
	origin_t origin = { .names = names,
			    .submitted = submitted,
			    .epoch = submitted < overlap->epoch / 2
					     ? overlap->epoch
					     : 0,
			    .file = overlap->files->len - 1,
			    .is_limit_assumed = is_limit_assumed };
	file_t *file = overlap->files->pdata[origin.file];

	file->has_numbers |= names.number != 0;
	file->has_labels |= names.label != 0;
	g_array_append_val(overlap->origins, origin);
}

uint64_t overlap_mix(uint64_t hash, uint64_t part)
{
	hash = (hash ^ part) * 0x9e3779b97f4a7c15U;
	return hash ^ hash >> 32;
}

static void align_clocks(search_t *search)
{
	bool differ = false;

	for (size_t i = 0; i < search->count; i++)
		differ |= search->origins[i].epoch != search->origins[0].epoch;
	for (size_t i = 0; differ && i < search->count; i++) {
		search->jobs[i].submit += search->origins[i].epoch;
		search->origins[i].submitted += search->origins[i].epoch;
	}
}

static bool all_files_have_starts(const search_t *search)
{
	bool has_start = true;

	for (size_t i = 0; i < search->count; i++) {
		if (!i ||
		    search->origins[i].file != search->origins[i - 1].file) {
			if (!has_start)
				return false;
			has_start = false;
		}
		has_start |= search->jobs[i].recorded_wait >= 0;
	}
	return has_start;
}

/* The time tells apart the runs of a requeued job, and ids that wrapped. */
static const origin_t *in_earlier_file(search_t *search, size_t index,
				       uint64_t name)
{
	const trace_job_t *job = &search->jobs[index];
	origin_t *origin = &search->origins[index], *first;
	double time = search->by_start
			      ? job->submit + MAX(job->recorded_wait, 0)
			      : origin->submitted;
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a key. */
	void *print = GSIZE_TO_POINTER(overlap_mix(overlap_mix(0, name), time));

	if (!name)
		return NULL;
	first = g_hash_table_lookup(search->first, print);
	if (!first)
		g_hash_table_insert(search->first, print, origin);
	return first && first->file != origin->file ? first : NULL;
}

static int known_needs(const trace_needs_t *needs)
{
	return !!needs->memory + !!needs->gpus + !!needs->nodes +
	       !!needs->asked_nodes + !!needs->gpu_type + !!needs->constraint;
}

static int known_names(const trace_owner_t *owner)
{
	return !!owner->user + !!owner->group + !!owner->account + !!owner->qos;
}

/* Not every format knows that a job was a guest, or what it had. */
static void learn_from_repeat(const trace_t *trace, trace_job_t *job,
			      const trace_job_t *repeat)
{
	if (repeat->home != repeat->ran_in)
		job->home = repeat->home;
	if (known_needs(trace_needs(trace, repeat)) >
	    known_needs(trace_needs(trace, job)))
		job->needs = repeat->needs;
	if (known_names(trace_owner(trace, repeat)) >
	    known_names(trace_owner(trace, job)))
		job->owner = repeat->owner;
	if (repeat->state == RUN_PREEMPTED)
		job->state = RUN_PREEMPTED;
	if (!job->node_list)
		job->node_list = repeat->node_list;
}

static void mark_repeats(search_t *search)
{
	for (size_t i = 0; i < search->count; i++) {
		origin_t *origin = &search->origins[i];
		const trace_job_t *job = &search->jobs[i];
		const origin_t *first =
			in_earlier_file(search, i, origin->names.number);

		if (!first)
			first = in_earlier_file(search, i, origin->names.label);
		origin->is_repeat = first;
		if (first)
			learn_from_repeat(
				search->trace,
				&search->jobs[first - search->origins], job);
	}
}

/* A task that is "12_3" under JobID may be "15" under JobIDRaw. */
static bool can_be_found(const origin_t *origin, const file_t *file)
{
	return (origin->names.number && file->has_numbers) ||
	       (origin->names.label && file->has_labels);
}

static bool check_names(search_t *search, file_t **files, GError **error)
{
	for (size_t i = 0; i < search->count; i++) {
		const trace_job_t *job = &search->jobs[i];
		const origin_t *origin = &search->origins[i];
		uint64_t looks =
			overlap_mix(overlap_mix(1, job->run),
				    (uint64_t) job->cpus << 16 | job->ran_in);
		const origin_t *first = in_earlier_file(search, i, looks);

		if (first && (!can_be_found(first, files[origin->file]) ||
			      !can_be_found(origin, files[first->file])))
			return REFUSE(
				error,
				"%s and %s seem to hold the same jobs, "
				"but their ids cannot tell; export both with "
				"JobID and JobIDRaw",
				files[first->file]->name,
				files[origin->file]->name);
	}
	return true;
}

static void drop_repeats(const search_t *search, trace_t *trace)
{
	size_t kept = 0;

	for (size_t i = 0; i < search->count; i++) {
		if (search->origins[i].is_repeat)
			trace->assumed_limits -=
				search->origins[i].is_limit_assumed;
		else
			search->jobs[kept++] = search->jobs[i];
	}
	trace->skipped[SKIP_DUPLICATE] += search->count - kept;
	g_array_set_size(trace->jobs, kept);
}

bool overlap_remove(const overlap_t *overlap, trace_t *trace, GError **error)
{
	g_autoptr(GHashTable) first = g_hash_table_new(NULL, NULL);
	search_t search = { .trace = trace,
			    .origins = (origin_t *) overlap->origins->data,
			    .jobs = (trace_job_t *) trace->jobs->data,
			    .count = trace->jobs->len,
			    .first = first };

	if (overlap->files->len < 2)
		return true;
	align_clocks(&search);
	search.by_start = all_files_have_starts(&search);
	if (!check_names(&search, (file_t **) overlap->files->pdata, error))
		return false;
	g_hash_table_remove_all(first);
	mark_repeats(&search);
	drop_repeats(&search, trace);
	return true;
}
