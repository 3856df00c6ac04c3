#include "contrib/cli/site/history_notes.h"

#include "contrib/cli/table.h"

enum {
	MOST_NAMES = 4
};

typedef bool test_t(const inference_t *inference, int partition);

static const site_partition_t *at(const inference_t *inference, int partition)
{
	return site_partition(inference->site, partition);
}

static bool has_jobs(const inference_t *inference, int partition)
{
	return at(inference, partition)->known_constraints;
}

static bool is_measured(const inference_t *inference, int partition)
{
	return !inference->given[partition];
}

static bool is_shared(const inference_t *inference, int partition)
{
	return pools_are_shared(inference->pools, partition);
}

static bool is_widened(const inference_t *inference, int partition)
{
	return inference->is_widened[partition];
}

static bool has_unknown_nodes(const inference_t *inference, int partition)
{
	return has_jobs(inference, partition) &&
	       !inference->use->partitions[partition].used;
}

static bool is_over_its_size(const inference_t *inference, int partition)
{
	return inference->given[partition] &&
	       at(inference, partition)->size.cpus >
		       inference->given[partition];
}

static bool has_gpus(const inference_t *inference, int partition)
{
	return at(inference, partition)->size.gpus > 0;
}

static bool has_memory(const inference_t *inference, int partition)
{
	return at(inference, partition)->size.memory > 0;
}

static bool has_max_time(const inference_t *inference, int partition)
{
	return isfinite(at(inference, partition)->max_time);
}

static bool has_constraints(const inference_t *inference, int partition)
{
	return has_jobs(inference, partition) &&
	       g_hash_table_size(at(inference, partition)->known_constraints);
}

static bool has_owner(const inference_t *inference, int partition)
{
	return at(inference, partition)->access.allow_accounts;
}

static bool has_own_qos(const inference_t *inference, int partition)
{
	return at(inference, partition)->access.allow_qos;
}

static int count_of(const inference_t *inference, test_t *test)
{
	int count = 0;

	for (int i = 0; i < inference->pools->partition_count; i++)
		count += test(inference, i);
	return count;
}

/* "a", "a, b and c" or "a, b, c and 9 others"; NULL if none passes the test. */
static char *names_of(const inference_t *inference, test_t *test)
{
	int count = count_of(inference, test);
	int shown = count > MOST_NAMES ? MOST_NAMES - 1 : count;
	g_autoptr(GString) names = g_string_new("");

	if (count > MOST_NAMES && count == inference->pools->partition_count)
		return g_strdup_printf("all %d partitions", count);
	for (int i = 0, named = 0; named < shown; i++) {
		if (!test(inference, i))
			continue;
		if (named++)
			g_string_append(names, named < count ? ", " : " and ");
		g_string_append(names, at(inference, i)->name);
	}
	if (shown < count)
		g_string_append_printf(names, " and %d others", count - shown);
	return count ? table_harmless(names->str) : NULL;
}

/* The names of the partitions that pass the test go between the two texts. */
static void note(const inference_t *inference, const char *before, test_t *test,
		 const char *after)
{
	g_autofree char *names = names_of(inference, test);

	if (names)
		site_note(inference->site, "%s%s%s", before, names, after);
}

static void note_sharing(const inference_t *inference)
{
	g_autofree char *total = g_strdup_printf(
		" share nodes, so the cluster has %.0f CPUs in all.",
		pools_cpus(inference->pools->all));

	note(inference, "NodeList shows that ", is_shared, total);
	note(inference, "Some nodes count as part of ", is_widened,
	     " although no job shows it, since the nodes that were used "
	     "largely coincide with another partition's.");
	note(inference, "The size given for ", is_over_its_size,
	     " is raised, to hold the CPUs that are shared with other "
	     "partitions.");
	if (inference->use->left_out)
		site_note(inference->site,
			  "The NodeList of %zu of the jobs is left out, since "
			  "the history names too many nodes.",
			  inference->use->left_out);
	if (count_of(inference, has_jobs) > 1)
		note(inference, "NodeList is missing for ", has_unknown_nodes,
		     ", so no nodes there count as shared. If some are, the "
		     "gains are overstated.");
}

static void note_limits(const inference_t *inference)
{
	if (count_of(inference, has_max_time))
		site_note(inference->site,
			  "A partition takes no job with a longer time limit "
			  "than its own jobs had.");
	if (count_of(inference, has_memory))
		site_note(inference->site,
			  "Memory is not scheduled, but a job stays off nodes "
			  "on which no job had as much as it needs.");
	if (count_of(inference, has_constraints))
		site_note(inference->site,
			  "A job with constraints moves only to a partition "
			  "where a job had the same ones.");
}

void history_notes_add(const inference_t *inference)
{
	note(inference, "For ", is_measured,
	     ", the size is the most CPUs that were in use at once.");
	note_sharing(inference);
	note(inference, "There are GPUs in ", has_gpus,
	     ", as many as were in use at once.");
	note_limits(inference);
	note(inference, "Only a few accounts used ", has_owner,
	     ", so no others are let in.");
	note(inference, "The jobs of ", has_own_qos,
	     " had QOSs of their own, so no other QOS is let in.");
}
