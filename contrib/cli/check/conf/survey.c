#include "contrib/cli/check/conf/survey.h"

#include <math.h>

#include "contrib/cli/check/conf/describe_nodes.h"
#include "contrib/cli/check/conf/gpu_models.h"
#include "contrib/cli/check/conf/names.h"
#include "contrib/cli/document.h"

#define SCAVENGER_NAMES                                                        \
	"scav[a-z]*,preempt[a-z]*,backfill,requeue,killable,"                  \
	"low,lowprio[a-z]*,ckpt,spot,standby,windfall"

/* Programs that are built for one of these run on no other. */
static const char *const families[] = {
	"arm,aarch64,a64fx,graviton,grace,gh200,thunderx,neoverse",
	"power[0-9]+,ppc,ppc64le",
	"knl",
	"riscv",
};

static int family_of(const char *features, const char *partition)
{
	for (size_t i = 0; i < G_N_ELEMENTS(families); i++)
		if (names_hint_at(features, families[i]) ||
		    names_hint_at(partition, families[i]))
			return 2 << i;
	return 1;
}

/* Where Gres names no type, a feature or the partition's name often does. */
static void add_gpu_types(GString *types, json_object *kind,
			  const char *partition)
{
	g_auto(GStrv) named =
		g_strsplit(document_text(kind, "gpu_types"), ",", 0);
	g_autofree char *model = NULL;

	for (char **type = named; *type; type++)
		names_add_word(types, *type);
	if (!*named)
		model = gpu_model_within(document_text(kind, "features"))
				?: gpu_model_within(partition);
	if (model)
		names_add_word(types, model);
}

static void add_kind(profile_t *profile, json_object *kind, const char *name)
{
	profile->most_threads =
		MAX(profile->most_threads, document_number(kind, "threads"));
	profile->families |= family_of(document_text(kind, "features"), name);
	if (document_number(kind, "gpus") > 0)
		add_gpu_types(profile->gpu_types, kind, name);
}

static void add_node(profile_t *profile, const slurm_conf_node_t *node)
{
	double memory = (double) node->real_memory / MAX(node->cpus, 1);

	profile->nodes++;
	profile->cloud_nodes += node_is_cloud(node);
	profile->least_memory = fmin(profile->least_memory, memory);
	profile->most_memory = fmax(profile->most_memory, memory);
}

/* nodes and places are as describe_nodes() gives them. */
static void measure(survey_t *survey, int index, json_object *nodes,
		    GHashTable *places)
{
	const partition_t *partition = &survey->cluster->partitions[index];
	json_object *kinds = document_member(nodes, "kinds");
	json_object *kind_of = document_member(nodes, "nodes");
	size_t count = json_object_array_length(kinds);
	bool *is_there = g_new0(bool, count + 1);
	profile_t *profile = &survey->profiles[index];
	GHashTableIter at;
	void *name, *line;

	profile->gpu_types = g_string_new("");
	profile->least_memory = INFINITY;
	g_hash_table_iter_init(&at, partition->nodes);
	while (g_hash_table_iter_next(&at, &name, &line)) {
		const int *place = g_hash_table_lookup(places, name);
		int kind;

		if (!place)
			continue;
		kind = json_object_get_int(document_item(kind_of, *place));
		is_there[kind] = true;
		add_node(profile, line);
		if (document_number(document_item(kinds, kind), "gpus") > 0) {
			profile->gpu_nodes++;
			g_hash_table_add(survey->gpu_nodes, name);
		}
	}
	for (size_t kind = 0; kind < count; kind++)
		if (is_there[kind])
			add_kind(profile, document_item(kinds, kind),
				 partition->line->name);
	g_free(is_there);
}

bool survey_may_preempt(const partition_t *partition, const partition_t *victim)
{
	const slurm_conf_partition_t *line = victim->line;

	if (cluster_preempts_by_tier())
		return partition->line->priority_tier > line->priority_tier &&
		       fate_of_mode(cluster_preempt_mode(line), true) &&
		       partitions_overlap(partition, victim);
	return cluster_preempts_by_qos() && partition != victim &&
	       partitions_overlap(partition, victim);
}

static bool admits_all_of(const slurm_conf_partition_t *wide,
			  const slurm_conf_partition_t *narrow)
{
	access_t wide_lists = partition_access(wide);
	access_t narrow_lists = partition_access(narrow);

	return access_covers(&wide_lists, &narrow_lists);
}

/* Whether it is for the idle time of the other partition's nodes. */
static bool yields_to(const survey_t *survey, int index, int other_index)
{
	const partition_t *partition = &survey->cluster->partitions[index];
	const partition_t *other = &survey->cluster->partitions[other_index];
	const partition_t *usual = cluster_default(survey->cluster);
	const profile_t *profile = &survey->profiles[other_index];
	uint16_t tier = partition->line->priority_tier;

	if (other == partition || other->line->state_up != PARTITION_UP ||
	    profile->is_staffs || other->line->priority_tier < tier ||
	    !partitions_overlap(partition, other))
		return false;
	if (names_hint_at(partition->line->name, SCAVENGER_NAMES))
		return true;
	if (other->line->priority_tier == tier)
		return false;
	if (profile->is_closed && !admits_all_of(other->line, partition->line))
		return true;
	return partition->danger.fate != FATE_SPARED &&
	       (!usual || tier < usual->line->priority_tier);
}

static bool is_scavenger(const survey_t *survey, int index)
{
	const slurm_conf_partition_t *line =
		survey->cluster->partitions[index].line;

	if (line->default_flag || line->state_up != PARTITION_UP ||
	    line->req_resv_flag || survey->profiles[index].is_staffs)
		return false;
	for (int i = 0; i < survey->cluster->count; i++)
		if (yields_to(survey, index, i))
			return true;
	return false;
}

survey_t survey_take(const cluster_t *cluster)
{
	g_autoptr(json_object) nodes = json_object_new_object();
	g_autoptr(GHashTable) places = describe_nodes(nodes, cluster, false);
	survey_t survey = { cluster, audience_read(cluster),
			    g_new0(profile_t, cluster->count),
			    g_hash_table_new(g_str_hash, g_str_equal) };

	for (int i = 0; i < cluster->count; i++) {
		const slurm_conf_partition_t *line =
			cluster->partitions[i].line;

		measure(&survey, i, nodes, places);
		survey.profiles[i].is_staffs =
			audience_is_staff(&survey.audience, line);
		survey.profiles[i].is_closed =
			!audience_is_public(&survey.audience, line);
	}
	for (int i = 0; i < cluster->count; i++)
		survey.profiles[i].is_scavenger = is_scavenger(&survey, i);
	return survey;
}

void survey_clear(survey_t *survey)
{
	for (int i = 0; i < survey->cluster->count; i++)
		g_string_free(survey->profiles[i].gpu_types, true);
	g_free(survey->profiles);
	g_hash_table_unref(survey->gpu_nodes);
	audience_clear(&survey->audience);
}

bool survey_scavenges(const survey_t *survey, int partition, int receiver)
{
	const partition_t *partitions = survey->cluster->partitions;

	return survey->profiles[partition].is_scavenger &&
	       !survey->profiles[receiver].is_scavenger &&
	       partitions_overlap(&partitions[partition],
				  &partitions[receiver]);
}

bool survey_is_owners_own(const survey_t *survey, int owner,
			  const slurm_conf_partition_t *guests)
{
	return survey->profiles[owner].is_closed &&
	       admits_all_of(survey->cluster->partitions[owner].line, guests);
}
