#include "contrib/cli/site/history_access.h"

#include <stdlib.h>
#include <string.h>

enum {
	ENOUGH_JOBS = 50, /* to tell who may not enter from who did not */
	MOST_OWNING_ACCOUNTS = 3,
	ACCOUNTS_FOR_EACH_OWNER = 5
};

#define LEAST_SHARE_OF_OWN_QOS 0.9

/* Each table maps a name to a count. */
typedef struct {
	GHashTable *accounts, *qos;
	uint32_t last_array;
	float longest_limit;
	size_t jobs;
} tally_t;

static GHashTable *new_counts(void)
{
	return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static size_t *count_of(GHashTable *counts, const char *name)
{
	size_t *count = g_hash_table_lookup(counts, name);

	if (!count) {
		count = g_new0(size_t, 1);
		g_hash_table_insert(counts, (char *) name, count);
	}
	return count;
}

/* The tasks of an array are one user's one choice, and count as one job. */
static void tally_job(tally_t *tally, site_partition_t *partition,
		      const trace_t *trace, const trace_job_t *job)
{
	const char *constraint = trace_needs(trace, job)->constraint;
	const trace_owner_t *owner = trace_owner(trace, job);
	bool is_new = !job->array || job->array != tally->last_array;

	tally->longest_limit = MAX(tally->longest_limit, job->asked_limit);
	tally->jobs++;
	tally->last_array = job->array ?: tally->last_array;
	if (!partition->known_constraints)
		partition->known_constraints = g_hash_table_new(NULL, NULL);
	if (constraint)
		g_hash_table_add(partition->known_constraints,
				 (char *) constraint);
	if (owner->account)
		*count_of(tally->accounts, owner->account) += is_new;
	if (owner->qos)
		*count_of(tally->qos, owner->qos) += is_new;
}

/* Counts in how many partitions each name was seen. */
static void count_partition(GHashTable *partitions, GHashTable *jobs)
{
	GHashTableIter names;
	void *name;

	g_hash_table_iter_init(&names, jobs);
	while (g_hash_table_iter_next(&names, &name, NULL))
		++*count_of(partitions, name);
}

/* With partitions, it counts only the names that just one partition saw. */
static size_t sum_of(GHashTable *jobs, GHashTable *partitions)
{
	GHashTableIter names;
	void *name, *count;
	size_t sum = 0;

	g_hash_table_iter_init(&names, jobs);
	while (g_hash_table_iter_next(&names, &name, &count))
		if (!partitions || *count_of(partitions, name) == 1)
			sum += *(size_t *) count;
	return sum;
}

static bool has_owner(GHashTable *accounts, GHashTable *all)
{
	guint count = g_hash_table_size(accounts);

	return count <= MOST_OWNING_ACCOUNTS &&
	       count * ACCOUNTS_FOR_EACH_OWNER <= g_hash_table_size(all) &&
	       sum_of(accounts, NULL) >= ENOUGH_JOBS;
}

static bool has_own_qos(GHashTable *qos, GHashTable *all)
{
	size_t jobs = sum_of(qos, NULL);

	return jobs >= ENOUGH_JOBS &&
	       g_hash_table_size(qos) < g_hash_table_size(all) &&
	       sum_of(qos, all) >= LEAST_SHARE_OF_OWN_QOS * jobs;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(*(char *const *) a, *(char *const *) b);
}

const char *sorted_words(GHashTable *names)
{
	guint count;
	g_autofree void **words = g_hash_table_get_keys_as_array(names, &count);
	g_autofree char *list = NULL;

	qsort(words, count, sizeof(*words), by_name);
	list = g_strjoinv(",", (char **) words);
	return count ? g_intern_string(list) : NULL;
}

/* A few jobs of some minutes are somebody's tests, and show no limit. */
static double max_time_of(const tally_t *tally)
{
	bool is_telling = tally->jobs >= 10 || tally->longest_limit >= 15 * 60;

	return is_telling && tally->longest_limit > 0 ? tally->longest_limit
						      : INFINITY;
}

static void conclude(site_t *site, const tally_t *tallies)
{
	g_autoptr(GHashTable) accounts = new_counts();
	g_autoptr(GHashTable) qos = new_counts();

	for (guint i = 0; i < site->partitions->len; i++) {
		count_partition(accounts, tallies[i].accounts);
		count_partition(qos, tallies[i].qos);
	}
	for (guint i = 0; i < site->partitions->len; i++) {
		site_partition_t *partition = site_partition(site, (int) i);
		const tally_t *tally = &tallies[i];

		partition->max_time = max_time_of(tally);
		if (has_owner(tally->accounts, accounts))
			partition->access.allow_accounts =
				sorted_words(tally->accounts);
		if (has_own_qos(tally->qos, qos))
			partition->access.allow_qos = sorted_words(tally->qos);
	}
}

void history_access_infer(site_t *site, const trace_t *trace)
{
	guint count = site->partitions->len;
	tally_t tallies[TRACE_MAX_PARTITIONS] = { 0 };

	for (guint i = 0; i < count; i++)
		tallies[i] = (tally_t){ .accounts = new_counts(),
					.qos = new_counts() };
	for (size_t i = 0; i < trace->jobs->len; i++) {
		const trace_job_t *job =
			&g_array_index(trace->jobs, trace_job_t, i);

		tally_job(&tallies[job->ran_in],
			  site_partition(site, job->ran_in), trace, job);
		if (job->home != job->ran_in)
			tally_job(&tallies[job->home],
				  site_partition(site, job->home), trace, job);
	}
	conclude(site, tallies);
	for (guint i = 0; i < count; i++) {
		g_hash_table_unref(tallies[i].accounts);
		g_hash_table_unref(tallies[i].qos);
	}
}
