#include "contrib/cli/check/conf/suggest.h"

#include <math.h>

#include "model/slurm_words.h"

/* Nodes of one make report slightly different amounts of memory. */
static const double MEMORY_TOLERANCE = 0.05;

static bool same_words(const char *a, const char *b)
{
	return words_within(a, b) && words_within(b, a);
}

static bool like_access(const slurm_conf_partition_t *a,
			const slurm_conf_partition_t *b)
{
	return same_words(a->allow_groups, b->allow_groups) &&
	       same_words(a->allow_accounts, b->allow_accounts) &&
	       same_words(a->deny_accounts, b->deny_accounts) &&
	       same_words(a->allow_qos, b->allow_qos) &&
	       same_words(a->deny_qos, b->deny_qos) &&
	       same_words(a->allow_alloc_nodes, b->allow_alloc_nodes) &&
	       same_words(a->qos_char, b->qos_char) &&
	       a->hidden_flag == b->hidden_flag && a->max_share == b->max_share;
}

static gboolean like_node(const void *left, const void *right)
{
	const slurm_conf_node_t *a = left, *b = right;

	return a->cpus == b->cpus && a->threads == b->threads &&
	       fabs((double) a->real_memory - (double) b->real_memory) <=
		       MEMORY_TOLERANCE * MAX(a->real_memory, b->real_memory) &&
	       same_words(a->gres, b->gres) &&
	       same_words(a->feature, b->feature);
}

static void add_kind(void *name G_GNUC_UNUSED, void *line, void *kinds)
{
	if (!g_ptr_array_find_with_equal_func(kinds, line, like_node, NULL))
		g_ptr_array_add(kinds, line);
}

static bool has_kinds_of(GPtrArray *kinds, const GPtrArray *others)
{
	for (guint i = 0; i < others->len; i++)
		if (!g_ptr_array_find_with_equal_func(kinds, others->pdata[i],
						      like_node, NULL))
			return false;
	return true;
}

typedef struct {
	const cluster_t *cluster;
	const settings_t *settings;
	GPtrArray *kinds; /* for each partition, one node of each kind */
} survey_t;

static bool may_give(const survey_t *survey, int from, int to)
{
	const partition_t *partitions = survey->cluster->partitions;
	g_autoptr(GArray) obstacles = NULL;

	if (!like_access(partitions[from].line, partitions[to].line) ||
	    !has_kinds_of(survey->kinds->pdata[to], survey->kinds->pdata[from]))
		return false;
	obstacles =
		route_obstacles(survey->cluster, survey->settings, from, to);
	return !route_is_shut(obstacles);
}

static bool may_join(const survey_t *survey, const GArray *group, int index)
{
	/* These have a meaning of their own in spillway_groups. */
	if (strpbrk(survey->cluster->names[index], "+/>=,*?[\\ "))
		return false;
	for (guint i = 0; i < group->len; i++) {
		int member = g_array_index(group, int, i);

		if (!may_give(survey, member, index) ||
		    !may_give(survey, index, member))
			return false;
	}
	return true;
}

/* "[D]eferred" names the partition without switching on Slurm's defer. */
static void hide_slurm_words(GString *text)
{
	const char *word;

	while ((word = slurm_word_within(text->str))) {
		gssize at = strcasestr(text->str, word) - text->str;

		g_string_insert_c(text, at + 1, ']');
		g_string_insert_c(text, at, '[');
	}
}

/* Adds to text the group that starts with first, if it has a second member. */
static void gather(const survey_t *survey, int first, bool *taken,
		   GString *text)
{
	g_autoptr(GArray) group = g_array_new(false, false, sizeof(int));

	for (int i = first; i < survey->cluster->count; i++) {
		if (taken[i] || !may_join(survey, group, i))
			continue;
		taken[i] = true;
		g_array_append_val(group, i);
	}
	for (guint i = 0; group->len > 1 && i < group->len; i++) {
		if (text->len)
			g_string_append_c(text, i ? '+' : '/');
		g_string_append(
			text,
			survey->cluster->names[g_array_index(group, int, i)]);
	}
}

char *suggest_groups(const cluster_t *cluster, const settings_t *settings)
{
	g_autoptr(GPtrArray) kinds = g_ptr_array_new_with_free_func(
		(GDestroyNotify) g_ptr_array_unref);
	bool *taken = g_new0(bool, cluster->count);
	survey_t survey = { cluster, settings, kinds };
	GString *text = g_string_new("");

	for (int i = 0; i < cluster->count; i++) {
		g_ptr_array_add(kinds, g_ptr_array_new());
		g_hash_table_foreach(cluster->partitions[i].nodes, add_kind,
				     kinds->pdata[i]);
	}
	for (int i = 0; i < cluster->count; i++)
		if (!taken[i])
			gather(&survey, i, taken, text);
	g_free(taken);
	hide_slurm_words(text);
	return g_string_free(text, !text->len);
}
