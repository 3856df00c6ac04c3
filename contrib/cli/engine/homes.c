#include "contrib/cli/engine/homes.h"

homes_t homes_new(const site_t *site, const trace_t *trace)
{
	return (homes_t){ site, trace, key_table_new() };
}

static void free_list(void *list)
{
	g_free(((partition_list_t *) list)->items);
	g_free(list);
}

void homes_destroy(homes_t *homes)
{
	key_table_clear(&homes->lists, free_list);
}

static partition_list_t *new_list(const homes_t *homes, const trace_job_t *job)
{
	partition_list_t *list = g_new0(partition_list_t, 1);

	*vector_push(*list) = job->home;
	for (int i = 0; i < (int) homes->site->partitions->len; i++) {
		const site_partition_t *other = site_partition(homes->site, i);

		if (i != job->home && other->nodes->len && !other->lenders &&
		    trace_job_lists(homes->trace, job, other->name))
			*vector_push(*list) = i;
	}
	return list;
}

const partition_list_t *homes_of(homes_t *homes, const trace_job_t *job)
{
	uint64_t key = key_of(job->needs, job->home, 0);
	const partition_list_t *list;

	if (!trace_needs(homes->trace, job)->partitions)
		return NULL;
	list = key_table_find(&homes->lists, key)
		       ?: key_table_add(&homes->lists, key,
					new_list(homes, job));
	return list->count > 1 ? list : NULL;
}

bool homes_any_job_has_several(const trace_t *trace)
{
	for (guint i = 0; i < trace->needs->len; i++)
		if (g_array_index(trace->needs, trace_needs_t, i).partitions)
			return true;
	return false;
}

bool partition_list_has(const partition_list_t *list, int partition)
{
	vector_each (item, *list)
		if (*item == partition)
			return true;
	return false;
}

/* The highest tier is first, and then the highest priority. */
static int by_precedence(const void *left, const void *right, void *context)
{
	const site_t *site = context;
	const site_partition_t *a = site_partition(site, *(const int *) left);
	const site_partition_t *b = site_partition(site, *(const int *) right);

	if (a->tier != b->tier || site->priority.partition <= 0)
		return b->tier - a->tier;
	return b->job_factor - a->job_factor;
}

void partition_list_sort(partition_list_t *list, const site_t *site)
{
	g_qsort_with_data(list->items, (int) list->count, sizeof(int),
			  by_precedence, (void *) site);
}
