#include "contrib/cli/site/preemption_rules.h"

/* What is remembered of a placing. */
typedef struct {
	danger_t danger;
	bool has_victims;
} standing_t;

struct preemption_rules {
	const site_t *site;
	const GPtrArray *qoss;
	const admission_t *admission;
	GPtrArray *overlaps;   /* for each partition, a GArray of int */
	key_table_t outranked; /* has each QOS with each that it preempts */
	key_table_t standings, risks;
};

static int node_at(const GArray *nodes, guint index)
{
	return g_array_index(nodes, int, index);
}

static bool share_a_node(const GArray *a, const GArray *b)
{
	guint i = 0, k = 0;

	if (!a->len || !b->len || node_at(a, a->len - 1) < node_at(b, 0) ||
	    node_at(b, b->len - 1) < node_at(a, 0))
		return false;
	while (i < a->len && k < b->len && node_at(a, i) != node_at(b, k))
		if (node_at(a, i) < node_at(b, k))
			i++;
		else
			k++;
	return i < a->len && k < b->len;
}

static GArray *overlaps_of(const site_t *site, int partition)
{
	GArray *overlaps = g_array_new(false, false, sizeof(int));
	const GArray *nodes = site_partition(site, partition)->nodes;

	for (int i = 0; i < (int) site->partitions->len; i++)
		if (share_a_node(nodes, site_partition(site, i)->nodes))
			g_array_append_val(overlaps, i);
	return overlaps;
}

static uint64_t key_of_qoss(int qos, int victim)
{
	return (uint64_t) qos << 32 | (uint32_t) victim;
}

static void read_preempt_list(preemption_rules_t *rules,
			      const accounts_t *accounts, qos_t *qos)
{
	g_auto(GStrv) names = g_strsplit(
		qos->terms.preempts ? qos->terms.preempts : "", ",", 0);

	for (char **name = names; *name; name++) {
		int victim = accounts_find_qos(accounts, accounts_name(*name))
				     ->index;
		uint64_t key = key_of_qoss(qos->index, victim);

		if (victim && victim != qos->index &&
		    !key_table_find(&rules->outranked, key))
			key_table_add(&rules->outranked, key, qos);
	}
}

preemption_rules_t *preemption_rules_new(const site_t *site,
					 const accounts_t *accounts,
					 const admission_t *admission)
{
	preemption_rules_t *rules = g_new(preemption_rules_t, 1);

	*rules = (preemption_rules_t){
		.site = site,
		.qoss = accounts->qoss,
		.admission = admission,
		.overlaps = g_ptr_array_new_with_free_func(
			(GDestroyNotify) g_array_unref),
		.outranked = key_table_new(),
		.standings = key_table_new(),
		.risks = key_table_new(),
	};
	if (site->preemption == PREEMPT_NEVER)
		return rules;
	for (int i = 0; i < (int) site->partitions->len; i++)
		g_ptr_array_add(rules->overlaps, overlaps_of(site, i));
	for (guint i = 0; i < accounts->qoss->len; i++)
		read_preempt_list(rules, accounts, accounts->qoss->pdata[i]);
	return rules;
}

static void free_standing(void *item)
{
	standing_t *standing = item;

	g_free(standing->danger.preemptors.items);
	g_free(standing);
}

void preemption_rules_free(preemption_rules_t *rules)
{
	if (!rules)
		return;
	g_ptr_array_unref(rules->overlaps);
	key_table_clear(&rules->outranked, NULL);
	key_table_clear(&rules->standings, free_standing);
	key_table_clear(&rules->risks, g_free);
	g_free(rules);
}

static bool is_by_qos(const preemption_rules_t *rules)
{
	return rules->site->preemption == PREEMPT_BY_QOS;
}

fate_t preemption_fate(const preemption_rules_t *rules, placing_t job)
{
	const qos_t *qos = rules->qoss->pdata[job.qos];
	const site_t *site = rules->site;
	uint16_t mode = site_partition(site, job.partition)->preempt_mode;

	if (site_partition(site, job.partition)->yields_to_all)
		return FATE_REQUEUED;
	if (site->preemption == PREEMPT_NEVER ||
	    (is_by_qos(rules) && !qos->name))
		return FATE_SPARED;
	if (is_by_qos(rules) && qos->terms.has_preempt_mode)
		mode = qos->terms.preempt_mode;
	return fate_of_mode(mode, site->can_requeue);
}

bool preemption_outranks(const preemption_rules_t *rules, placing_t job,
			 placing_t victim)
{
	const site_t *site = rules->site;

	if (site_partition(site, job.partition)->yields_to_all)
		return false;
	if (site_partition(site, victim.partition)->yields_to_all)
		return true;
	if (is_by_qos(rules))
		return key_table_find(&rules->outranked,
				      key_of_qoss(job.qos, victim.qos));
	return tier_preempts(site_partition(site, job.partition)->tier, false,
			     site_partition(site, victim.partition)->tier);
}

static bool threatens(const preemption_rules_t *rules, placing_t other,
		      placing_t job)
{
	const qos_t *qos = rules->qoss->pdata[other.qos];

	/* What only root can start is the admin's own doing. */
	if (site_partition(rules->site, other.partition)->is_closed)
		return false;
	return preemption_outranks(rules, other, job) ||
	       (other.qos == job.qos && qos->terms.preempts_itself);
}

/* A QOS that preempts is one that the partition admits, so its lists go. */
static preemptor_t preemptor_of(const preemption_rules_t *rules,
				placing_t placing)
{
	preemptor_t preemptor = {
		site_partition(rules->site, placing.partition)->access,
		placing.qos, placing.partition
	};

	if (placing.qos)
		preemptor.access.allow_qos = preemptor.access.deny_qos = NULL;
	return preemptor;
}

static void meet(const preemption_rules_t *rules, placing_t job,
		 placing_t other, standing_t *standing, GArray *preemptors)
{
	const qos_t *qos = rules->qoss->pdata[other.qos];
	bool is_threat = threatens(rules, other, job);
	bool is_victim = preemption_outranks(rules, job, other) &&
			 preemption_fate(rules, other) != FATE_SPARED;
	preemptor_t preemptor = preemptor_of(rules, other);

	/* A job that the history has there runs, whatever the lists say now. */
	standing->has_victims |= is_victim;
	if (is_threat &&
	    (!qos->name || admission_admits_qos(rules->admission, qos->name,
						other.partition)))
		g_array_append_val(preemptors, preemptor);
}

static void meet_all(const preemption_rules_t *rules, placing_t job,
		     standing_t *standing)
{
	GArray *preemptors = g_array_new(false, false, sizeof(preemptor_t));
	const GArray *overlaps = rules->overlaps->pdata[job.partition];
	int qos_count = is_by_qos(rules) ? (int) rules->qoss->len : 1;
	danger_t *danger = &standing->danger;

	for (guint i = 0; i < overlaps->len; i++)
		for (int qos = 0; qos < qos_count; qos++)
			meet(rules, job,
			     (placing_t){ qos,
					  g_array_index(overlaps, int, i) },
			     standing, preemptors);
	if (preemptors->len)
		danger->fate = preemption_fate(rules, job);
	if (danger->fate != FATE_SPARED)
		danger->preemptors.count = preemptors->len;
	danger->preemptors.items =
		(preemptor_t *) g_array_free(preemptors, false);
}

static placing_t without_needless_qos(const preemption_rules_t *rules,
				      placing_t job)
{
	return (placing_t){ is_by_qos(rules) ? job.qos : 0, job.partition };
}

static const standing_t *standing_of(preemption_rules_t *rules, placing_t job)
{
	uint64_t key = key_of(job.qos, job.partition, 0);
	standing_t *standing = key_table_find(&rules->standings, key);

	if (standing)
		return standing;
	standing = g_new0(standing_t, 1);
	standing->danger.forces_sharing =
		site_partition(rules->site, job.partition)->forces_sharing;
	if (rules->site->preemption != PREEMPT_NEVER)
		meet_all(rules, job, standing);
	return key_table_add(&rules->standings, key, standing);
}

bool preemption_has_victims(preemption_rules_t *rules, placing_t job)
{
	return rules->site->preemption != PREEMPT_NEVER &&
	       standing_of(rules, without_needless_qos(rules, job))
		       ->has_victims;
}

risks_t preemption_risks(preemption_rules_t *rules, placing_t job, int home)
{
	placing_t guest = without_needless_qos(rules, job);
	uint64_t key = key_of(guest.qos, guest.partition, home);
	risks_t *risks = key_table_find(&rules->risks, key);
	const danger_t *at_home, *there;

	if (risks)
		return *risks;
	at_home = &standing_of(rules, (placing_t){ guest.qos, home })->danger;
	there = &standing_of(rules, guest)->danger;
	risks = g_new(risks_t, 1);
	*risks = (risks_t){ risk_of_move(at_home, there, false),
			    risk_of_move(at_home, there, true),
			    there->fate != FATE_SPARED };
	key_table_add(&rules->risks, key, risks);
	return *risks;
}
