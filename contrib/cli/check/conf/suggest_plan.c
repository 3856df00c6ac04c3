#include "contrib/cli/check/conf/suggest_plan.h"

#include <math.h>

#include "contrib/cli/check/conf/billing.h"
#include "contrib/cli/check/conf/gpu_models.h"
#include "contrib/cli/check/conf/suggest_roles.h"

/* Nodes with about twice the memory for each CPU are there for that memory. */
static const double BIG_MEMORY = 1.9;

enum {
	QUICK_MINUTES = 120 /* a MaxTime that is meant to keep nodes free */
};

static const profile_t *profile_of(const plan_t *plan, int partition)
{
	return &plan->survey->profiles[partition];
}

void plan_add_lent_nodes(const plan_t *plan, int from, int to,
			 GHashTable *nodes)
{
	bool wants_gpus = profile_is_all_gpus(profile_of(plan, from));
	bool has_only_gpus = profile_is_all_gpus(profile_of(plan, to));
	GHashTableIter at;
	void *name, *line;

	/* A node that is down has no kind, and goes with the rest. */
	g_hash_table_iter_init(&at, plan->partitions[to].nodes);
	while (g_hash_table_iter_next(&at, &name, &line))
		if (wants_gpus ==
		    (has_only_gpus ||
		     g_hash_table_contains(plan->survey->gpu_nodes, name)))
			g_hash_table_insert(nodes, name, line);
}

static bool has_obstacle(const GArray *obstacles, reason_t reason)
{
	for (guint i = 0; i < obstacles->len; i++)
		if (g_array_index(obstacles, obstacle_t, i).reason == reason)
			return true;
	return false;
}

/* With a guest partition that has home's terms, only the nodes matter. */
static bool opens_for_guests(const plan_t *plan, int from, int to)
{
	g_autoptr(GHashTable) nodes = g_hash_table_new(g_str_hash, g_str_equal);
	partition_t door = { .line = plan->partitions[from].line,
			     .nodes = nodes,
			     .nodes_known = true };
	g_autoptr(GArray) obstacles = NULL;

	plan_add_lent_nodes(plan, from, to, nodes);
	obstacles = route_obstacles_in(plan->survey, plan->settings, from, to,
				       &door);
	return g_hash_table_size(nodes) && !route_is_shut(obstacles) &&
	       !has_obstacle(obstacles, REASON_MORE_CPUS);
}

static bool same_words(const char *a, const char *b)
{
	return words_within(a, b) && words_within(b, a);
}

/* Whether home's jobs get in as they are, on terms like home's. */
static bool opens_directly(const plan_t *plan, int from, int to)
{
	const slurm_conf_partition_t *home = plan->partitions[from].line;
	const slurm_conf_partition_t *there = plan->partitions[to].line;
	const profile_t *own = profile_of(plan, from);
	const profile_t *other = profile_of(plan, to);
	bool always;
	g_autofree char *dearer = billing_dearer(home, there, &always);
	g_autoptr(GArray) obstacles =
		route_obstacles(plan->survey, plan->settings, from, to);

	return !dearer && !route_is_shut(obstacles) &&
	       !has_obstacle(obstacles, REASON_ACCESS) &&
	       !has_obstacle(obstacles, REASON_MORE_CPUS) &&
	       same_words(home->qos_char, there->qos_char) &&
	       same_words(home->allow_alloc_nodes, there->allow_alloc_nodes) &&
	       (!other->gpu_nodes ||
		(own->gpu_nodes && route_has_fit_gpus(plan->survey, from, to)));
}

/* Slurm's default RealMemory of 1 MB says nothing. */
static bool has_big_memory(const profile_t *profile, const profile_t *other)
{
	return other->most_memory > 1 &&
	       profile->least_memory >= BIG_MEMORY * other->most_memory;
}

/* Whether a user who chose home would be content with the receiver's nodes. */
static bool is_no_step_down(const plan_t *plan, int from, int to)
{
	const profile_t *home = profile_of(plan, from);
	const profile_t *there = profile_of(plan, to);

	if (there->families & ~home->families)
		return false;
	if (profile_is_all_gpus(home))
		return there->gpu_nodes &&
		       route_has_fit_gpus(plan->survey, from, to);
	/* A route carries all of home's jobs, even if few of them use GPUs. */
	if (home->gpu_types->len && there->gpu_types->len &&
	    !route_has_fit_gpus(plan->survey, from, to))
		return false;
	return home->is_closed || !has_big_memory(home, there);
}

/* Users pay more for a partition because they want it. */
static bool is_cheaper(const plan_t *plan, int from, int to)
{
	const profile_t *home = profile_of(plan, from);
	const profile_t *there = profile_of(plan, to);
	const char *own = home->gpu_types->str, *others = there->gpu_types->str;
	bool for_gpus = profile_is_all_gpus(home);

	if (for_gpus ? gpu_step(own, others) == GPUS_NEWER
		     : has_big_memory(there, home))
		return false;
	return bill_is_higher(billing_price(plan->partitions[from].line,
					    for_gpus ? own : NULL),
			      billing_price(plan->partitions[to].line,
					    for_gpus ? others : NULL));
}

static bool is_wanted(const plan_t *plan, int from, int to)
{
	const partition_t *home = &plan->partitions[from];
	const partition_t *there = &plan->partitions[to];

	if (partitions_overlap(home, there) || !is_no_step_down(plan, from, to))
		return false;
	if (profile_of(plan, to)->cloud_nodes == profile_of(plan, to)->nodes)
		return false;
	/* select/linear gives whole nodes, and a guest gets no more CPUs. */
	if (cluster_gives_whole_nodes() &&
	    (there->least_cpus > home->most_cpus ||
	     there->most_cpus < home->least_cpus))
		return false;
	if (profile_of(plan, to)->is_closed)
		return true;
	return !profile_of(plan, from)->is_closed &&
	       !is_cheaper(plan, from, to) &&
	       there->line->max_time >=
		       MIN(home->line->max_time, QUICK_MINUTES + 1);
}

static void give(plan_t *plan, int from, int to)
{
	plan->gives[from * plan->count + to] = true;
	plan->lenders[to].is_new = true;
	plan->lenders[to].has_guests |= !opens_directly(plan, from, to);
	plan->route_count++;
}

/* Whether guest partitions would open the routes that are set into it. */
static bool can_be_mended(const plan_t *plan, int to)
{
	bool is_shut = false;

	for (int from = 0; from < plan->count; from++) {
		g_autoptr(GArray) obstacles = NULL;

		if (!settings_gives_to(&plan->settings->partitions[from], to))
			continue;
		if (!opens_for_guests(plan, from, to))
			return false;
		obstacles =
			route_obstacles(plan->survey, plan->settings, from, to);
		is_shut |= route_is_shut(obstacles);
	}
	return is_shut;
}

/* A receiver that the admin has set up gets no further donors. */
static void find_donors(plan_t *plan, const bool *may_give, bool lends, int to)
{
	const partition_settings_t *own = &plan->settings->partitions[to];
	bool mends = own->take_count && can_be_mended(plan, to);

	if (own->via || (own->take_count ? !mends : !lends))
		return;
	for (int from = 0; from < plan->count; from++)
		if (mends ? settings_gives_to(&plan->settings->partitions[from],
					      to)
			  : may_give[from] && is_wanted(plan, from, to) &&
				    opens_for_guests(plan, from, to))
			give(plan, from, to);
}

static bool are_equals(const plan_t *plan, int a, int b)
{
	return plan_gives(plan, a, b) && plan_gives(plan, b, a) &&
	       !plan->lenders[a].has_guests && !plan->lenders[b].has_guests;
}

static bool may_join(const plan_t *plan, int first, int newcomer)
{
	for (int i = first + 1; i < newcomer; i++)
		if (plan->lenders[i].group == first &&
		    !are_equals(plan, i, newcomer))
			return false;
	return are_equals(plan, first, newcomer);
}

static void form_group(plan_t *plan, int first)
{
	for (int i = first + 1; i < plan->count; i++)
		if (plan->lenders[i].group == NO_GROUP &&
		    may_join(plan, first, i))
			plan->lenders[first].group = plan->lenders[i].group =
				first;
}

/* The highest tier of the scavengers that it could preempt, or -1. */
static int scavengers_tier(const plan_t *plan, int to)
{
	int tier = -1;

	for (int i = 0; i < plan->count; i++)
		if (survey_scavenges(plan->survey, i, to) &&
		    survey_may_preempt(&plan->partitions[to],
				       &plan->partitions[i]))
			tier = MAX(tier,
				   plan->partitions[i].line->priority_tier);
	return tier;
}

static bool site_can_recall(void)
{
	uint32_t exempt = slurm_conf.preempt_exempt_time;

	return cluster_preempts_by_tier() && slurm_conf.job_requeue &&
	       (!exempt || exempt == INFINITE || exempt == NO_VAL);
}

/* Above the scavengers and below the owner, or level with it if none is free.
 */
static void place_guests(lender_t *lender, int owner, int scavengers)
{
	int tier = MIN(1, owner - (site_can_recall() && owner));

	if (scavengers >= 0 && cluster_preempts_by_tier())
		tier = scavengers + 1;
	lender->tier = tier;
	lender->recalls = site_can_recall() && tier < owner;
	if (lender->recalls || cluster_preempts_by_qos())
		lender->allow |= ALLOW_PREEMPTIBLE;
}

/*
 * A guest takes the first guest partition that is not dearer than its home. So
 * dearer can be allowed only if they all have the same weights.
 */
static void mind_threads(plan_t *plan, int to)
{
	const slurm_conf_partition_t *first = NULL;
	lender_t *lender = &plan->lenders[to];
	bool has_one_price = true, always;

	for (int from = 0; from < plan->count; from++) {
		const slurm_conf_partition_t *line =
			plan->partitions[from].line;
		g_autofree char *up = NULL, *down = NULL;

		if (!plan_gives(plan, from, to))
			continue;
		first = first ?: line;
		up = billing_dearer(first, line, &always);
		down = billing_dearer(line, first, &always);
		has_one_price &= !up && !down;
		lender->rounds_up |=
			billing_price(line, NULL) > 0 &&
			profile_of(plan, to)->most_threads >
				profile_of(plan, from)->most_threads;
	}
	if (lender->rounds_up && (has_one_price || !lender->has_guests))
		lender->allow |= ALLOW_DEARER;
}

/* For a receiver whose jobs cannot get their nodes back from guests. */
static void limit_lending(plan_t *plan, int to)
{
	const partition_settings_t *own = &plan->settings->partitions[to];
	const partition_t *receiver = &plan->partitions[to];
	lender_t *lender = &plan->lenders[to];
	bool takes_whole_nodes = cluster_gives_whole_nodes(), is_longer = false;

	for (int from = 0; from < plan->count; from++) {
		const slurm_conf_partition_t *home =
			plan->partitions[from].line;

		if (!plan_gives(plan, from, to))
			continue;
		takes_whole_nodes |= !home->max_share;
		is_longer |= home->max_time > receiver->line->max_time;
	}
	/* Half must hold a job: a core or a GPU, or a node if it takes one. */
	lender->lends_half =
		own->max_lend >= 1 && lender->group == NO_GROUP &&
		receiver->cpus >= 4 &&
		(profile_of(plan, to)->nodes > 1 ||
		 !(takes_whole_nodes || profile_of(plan, to)->gpu_nodes));
	lender->caps_time = lender->has_guests && is_longer &&
			    receiver->line->max_time &&
			    isinf(own->max_guest_time);
}

static void set_terms(plan_t *plan, int to)
{
	const partition_settings_t *own = &plan->settings->partitions[to];
	lender_t *lender = &plan->lenders[to];
	int scavengers = scavengers_tier(plan, to);

	if (!lender->is_new && (!own->take_count || own->via))
		return;
	if (scavengers >= 0)
		lender->allow |= ALLOW_PREEMPT;
	if (lender->has_guests)
		place_guests(lender, plan->partitions[to].line->priority_tier,
			     scavengers);
	mind_threads(plan, to);
	if (lender->is_new && !lender->recalls)
		limit_lending(plan, to);
	lender->allow &= ~own->allow;
	lender->rounds_up &= !(own->allow & ALLOW_DEARER);
}

plan_t plan_make(const survey_t *survey, const settings_t *settings)
{
	int count = survey->cluster->count;
	plan_t plan = { .survey = survey,
			.settings = settings,
			.partitions = survey->cluster->partitions,
			.count = count,
			.gives = g_new0(bool, (size_t) count *count + 1),
			.lenders = g_new0(lender_t, count + 1) };
	bool *lends = roles_choose_lenders(survey);
	bool *may_give = g_new0(bool, count + 1);

	for (int i = 0; i < count; i++) {
		may_give[i] = !roles_why_left_out(survey, i);
		plan.lenders[i].group = NO_GROUP;
	}
	for (int i = 0; i < count; i++)
		find_donors(&plan, may_give, lends[i], i);
	for (int i = 0; i < count; i++)
		if (plan.lenders[i].group == NO_GROUP)
			form_group(&plan, i);
	for (int i = 0; i < count; i++)
		set_terms(&plan, i);
	g_free(may_give);
	g_free(lends);
	return plan;
}

void plan_clear(plan_t *plan)
{
	g_free(plan->gives);
	g_free(plan->lenders);
}
