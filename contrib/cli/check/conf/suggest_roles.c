#include "contrib/cli/check/conf/suggest_roles.h"

#include "contrib/cli/check/conf/names.h"

/* Their nodes idle on purpose, or have something that their jobs came for. */
#define SPECIAL_NAMES                                                          \
	"debug,dev,devel,development,test,testing,interactive,login,transfer," \
	"xfer,dtn,copy,datamover,archive,vis,viz,visual[a-z]*,build,compile,"  \
	"service,cron,admins?,maint,maintenance"

const char *roles_why_left_out(const survey_t *survey, int partition)
{
	const slurm_conf_partition_t *line =
		survey->cluster->partitions[partition].line;
	const profile_t *profile = &survey->profiles[partition];

	if (line->state_up != PARTITION_UP)
		return "the State is not UP";
	if (!profile->nodes)
		return "slurm.conf lists no node that takes jobs";
	if (profile->is_scavenger)
		return "a scavenger already runs on the idle nodes of others";
	if (profile->is_staffs || line->req_resv_flag ||
	    (line->hidden_flag && !profile->is_closed))
		return "not for ordinary jobs";
	if (!line->default_flag && names_hint_at(line->name, SPECIAL_NAMES))
		return "the name hints at a special purpose";
	if (strpbrk(line->name, "+/>=,@*?[]\\\"# \t"))
		return "the name has a character that means something in an "
		       "option";
	return NULL;
}

/* Whether smaller partitions share out all of its nodes among themselves. */
static bool is_umbrella(const survey_t *survey, const bool *is_usable,
			int index)
{
	const partition_t *partitions = survey->cluster->partitions;
	guint size = g_hash_table_size(partitions[index].nodes);
	g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
	GHashTableIter at;
	void *name;

	for (int i = 0; i < survey->cluster->count; i++) {
		if (!is_usable[i] ||
		    g_hash_table_size(partitions[i].nodes) >= size ||
		    !partition_contains(&partitions[index], &partitions[i]))
			continue;
		g_hash_table_iter_init(&at, partitions[i].nodes);
		while (g_hash_table_iter_next(&at, &name, NULL))
			g_hash_table_add(covered, name);
	}
	return g_hash_table_size(covered) == size;
}

/*
 * Whether it reaches over the nodes of several owners. A single closed one is
 * as likely to be for a class, on public nodes.
 */
static bool spans_owners(const survey_t *survey, const bool *is_usable,
			 int index)
{
	const partition_t *partitions = survey->cluster->partitions;
	const partition_t *own = &partitions[index], *first = NULL;

	for (int i = 0; i < survey->cluster->count; i++) {
		const partition_t *other = &partitions[i];

		if (!is_usable[i] || !survey->profiles[i].is_closed ||
		    other->line->priority_tier <= own->line->priority_tier ||
		    !partition_contains(own, other))
			continue;
		if (first && !partitions_overlap(first, other))
			return true;
		if (!first || other->cpus < first->cpus)
			first = other;
	}
	return false;
}

typedef struct {
	int index;
	double ranks[4]; /* in the order in which they count; lowest first */
} claim_t;

/* With the lowest tier of an owner's partitions, all of them outrank guests. */
static claim_t claim_of(const survey_t *survey, const bool *is_usable,
			int index)
{
	const partition_t *partition = &survey->cluster->partitions[index];
	int standing = survey->profiles[index].is_closed ? 1 : 2;

	if (is_umbrella(survey, is_usable, index) ||
	    spans_owners(survey, is_usable, index))
		standing = 3;
	else if (partition->line->default_flag)
		standing = 0;
	return (claim_t){ index,
			  { standing, -partition->cpus,
			    partition->line->priority_tier,
			    -(double) partition->line->max_time } };
}

static int by_rank(const void *left, const void *right)
{
	const claim_t *a = left, *b = right;

	for (size_t i = 0; i < G_N_ELEMENTS(a->ranks); i++)
		if (a->ranks[i] != b->ranks[i])
			return a->ranks[i] < b->ranks[i] ? -1 : 1;
	return a->index - b->index;
}

static bool is_taken(const cluster_t *cluster, const bool *lends, int index)
{
	for (int i = 0; i < cluster->count; i++)
		if (lends[i] && partitions_overlap(&cluster->partitions[i],
						   &cluster->partitions[index]))
			return true;
	return false;
}

bool *roles_choose_lenders(const survey_t *survey)
{
	const cluster_t *cluster = survey->cluster;
	g_autoptr(GArray) claims = g_array_new(false, false, sizeof(claim_t));
	bool *is_usable = g_new0(bool, cluster->count + 1);
	bool *lends = g_new0(bool, cluster->count + 1);

	for (int i = 0; i < cluster->count; i++)
		is_usable[i] = !roles_why_left_out(survey, i);
	for (int i = 0; i < cluster->count; i++) {
		claim_t claim;

		if (!is_usable[i])
			continue;
		claim = claim_of(survey, is_usable, i);
		g_array_append_val(claims, claim);
	}
	g_array_sort(claims, by_rank);
	for (guint i = 0; i < claims->len; i++) {
		int index = g_array_index(claims, claim_t, i).index;

		lends[index] = !is_taken(cluster, lends, index);
	}
	g_free(is_usable);
	return lends;
}
