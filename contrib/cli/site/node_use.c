#include "contrib/cli/site/node_use.h"

#include "contrib/cli/site/site.h"
#include "contrib/cli/trace/host_list.h"
#include "contrib/cli/trace/overlap.h"

/* A few bytes can name many nodes, so the nodes looked at are rationed. */
enum {
	FIRST_RATION = 4 * 1000 * 1000,
	RATION_OF_A_JOB = 32
};

typedef struct {
	node_use_t *use;
	GHashTable *numbers;  /* of nodes, by name */
	GHashTable *visits;   /* the pairs of a list and a partition so far */
	listed_nodes_t *list; /* that is being expanded */
	size_t ration;
} survey_t;

static void add_node(const char *name, void *context)
{
	survey_t *survey = context;
	uint32_t *number = g_hash_table_lookup(survey->numbers, name);

	if (!number) {
		number = g_new(uint32_t, 1);
		*number = survey->use->node_count++;
		g_hash_table_insert(survey->numbers, g_strdup(name), number);
	}
	survey->list->nodes[survey->list->count++] = *number;
}

/* Returns false if the list is more than can be afforded. */
static bool expand(survey_t *survey, const char *text, listed_nodes_t *list)
{
	uint32_t count = list->count ?: host_list_count(text);

	if (count > survey->ration ||
	    (!list->count && survey->use->node_count + count > SITE_MAX_NODES))
		return false;
	survey->ration -= count;
	if (count > list->count) {
		list->nodes = g_new(uint32_t, count);
		survey->list = list;
		host_list_expand(text, add_node, survey);
	}
	return true;
}

static void mark(partition_use_t *partition, const listed_nodes_t *list)
{
	if (!partition->used) {
		partition->used = g_new0(uint64_t, SITE_MAX_NODES / 64 + 1);
		partition->reused = g_new0(uint64_t, SITE_MAX_NODES / 64 + 1);
	}
	for (uint32_t i = 0; i < list->count; i++) {
		uint32_t node = list->nodes[i];
		uint64_t bit = (uint64_t) 1 << node % 64;

		if (!has_node(partition->used, node)) {
			partition->used[node / 64] |= bit;
			partition->used_count++;
		} else if (!has_node(partition->reused, node)) {
			partition->reused[node / 64] |= bit;
			partition->reused_count++;
		}
	}
}

static void *visit_key(const trace_job_t *job, bool is_second)
{
	uint64_t key =
		(uint64_t) job->node_list << 32 | job->ran_in << 1 | is_second;

	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only a key. */
	return GSIZE_TO_POINTER(overlap_mix(0, key));
}

/* A third job on the same list shows nothing new. */
static void visit(survey_t *survey, const trace_t *trace,
		  const trace_job_t *job)
{
	node_use_t *use = survey->use;
	listed_nodes_t *list = &use->lists[job->node_list];

	if (g_hash_table_contains(survey->visits, visit_key(job, true)))
		return;
	if (!expand(survey, trace->node_lists->pdata[job->node_list], list)) {
		use->left_out++;
		return;
	}
	mark(&use->partitions[job->ran_in], list);
	if (!g_hash_table_add(survey->visits, visit_key(job, false)))
		g_hash_table_add(survey->visits, visit_key(job, true));
}

node_use_t *node_use_read(const trace_t *trace, int partition_count)
{
	node_use_t *use = g_new0(node_use_t, 1);
	g_autoptr(GHashTable) numbers =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GHashTable) visits = g_hash_table_new(NULL, NULL);
	survey_t survey = { use, numbers, visits, NULL, FIRST_RATION };

	use->list_count = trace->node_lists->len;
	use->lists = g_new0(listed_nodes_t, use->list_count);
	use->partition_count = partition_count;
	use->partitions = g_new0(partition_use_t, partition_count);
	/* A lone partition has none to share with. */
	for (size_t i = 0; trace->partitions->len > 1 && i < trace->jobs->len;
	     i++) {
		const trace_job_t *job =
			&g_array_index(trace->jobs, trace_job_t, i);

		survey.ration += RATION_OF_A_JOB;
		if (job->node_list)
			visit(&survey, trace, job);
	}
	return use;
}

void node_use_free(node_use_t *use)
{
	if (!use)
		return;
	for (size_t i = 0; i < use->list_count; i++)
		g_free(use->lists[i].nodes);
	for (int i = 0; i < use->partition_count; i++) {
		g_free(use->partitions[i].used);
		g_free(use->partitions[i].reused);
	}
	g_free(use->lists);
	g_free(use->partitions);
	g_free(use);
}
