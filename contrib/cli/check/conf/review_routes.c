#include "contrib/cli/check/conf/review_routes.h"

#include "contrib/cli/check/conf/gather.h"
#include "contrib/cli/check/conf/gpu_models.h"

typedef struct {
	const survey_t *survey;
	const settings_t *settings;
	const partition_t *partitions;
	const char **names;
} review_t;

/* Staff, or a user who is on both lists, may get past access lists. */
static const char *verdict_on(const obstacle_t *obstacle)
{
	if (!obstacle->is_total)
		return "carries only";
	return obstacle->reason == REASON_ACCESS
		       ? "can never carry an ordinary job:"
		       : "can never carry a job:";
}

static void gather_obstacles(gathering_t *donors, const GArray *obstacles,
			     const char *donor, const char *receiver)
{
	for (guint i = 0; i < obstacles->len; i++) {
		const obstacle_t *obstacle =
			&g_array_index(obstacles, obstacle_t, i);
		const char *code = reason_code(obstacle->reason);

		gather(donors,
		       obstacle->is_total ? SEVERITY_WARNING : SEVERITY_NOTE,
		       code, donor, ">%s %s %s (%s)", receiver,
		       verdict_on(obstacle), obstacle->text, code);
	}
}

static void gather_gpu_types(gathering_t *donors, const review_t *review,
			     int from, int to)
{
	const profile_t *home = &review->survey->profiles[from];
	const profile_t *there = &review->survey->profiles[to];
	const char *own = home->gpu_types->str, *others = there->gpu_types->str;
	bool is_up;

	if (!*own || !*others || gpu_step(own, others) == GPUS_SAME)
		return;
	is_up = route_has_fit_gpus(review->survey, from, to);
	gather(donors, is_up ? SEVERITY_NOTE : SEVERITY_WARNING, "gpu_types",
	       review->names[from],
	       ">%s leads from %s to %s GPUs: a job that names its type stays, "
	       "and others get %s (gpu_types)",
	       review->names[to], own, others,
	       is_up ? "the better card" : "a card that may not do for them");
}

static int review_donors(json_object *findings, const review_t *review, int to)
{
	gathering_t *donors = gather_new();
	int open = 0;

	for (int from = 0; from < review->settings->partition_count; from++) {
		g_autoptr(GArray) obstacles = NULL;

		if (!settings_gives_to(&review->settings->partitions[from], to))
			continue;
		obstacles = route_obstacles(review->survey, review->settings,
					    from, to);
		gather_obstacles(donors, obstacles, review->names[from],
				 review->names[to]);
		if (route_is_shut(obstacles))
			continue;
		gather_gpu_types(donors, review, from, to);
		open++;
	}
	gather_report(donors, findings, "route ");
	return open;
}

/* What is wrong with a guest partition of this owner, or NULL. */
static const char *fault_of(const review_t *review, int owner, int door)
{
	const partition_t *guests = &review->partitions[door];
	const partition_t *lender = &review->partitions[owner];

	if (!partition_runs_jobs(guests->line))
		return "starts no job; give it State=DRAIN";
	if (guests->nodes_known && lender->nodes_known &&
	    !partitions_overlap(guests, lender))
		return survey_is_owners_own(review->survey, owner, guests->line)
			       ? NULL
			       : "has none of the owner's nodes";
	if (guests->line->priority_tier > lender->line->priority_tier)
		return "has a higher PriorityTier than the owner, so guests "
		       "outrank the owner's jobs";
	if (guests->line->state_up == PARTITION_UP &&
	    !guests->line->root_only_flag && door != owner)
		return "is UP, so users can submit to it and pass by the "
		       "lending limits; give it State=DRAIN";
	return NULL;
}

static bool is_lent(const review_t *review, int owner, const char *node)
{
	const partition_settings_t *lender =
		&review->settings->partitions[owner];

	for (int i = 0; i < lender->door_count; i++)
		if (g_hash_table_contains(
			    review->partitions[lender->doors[i]].nodes, node))
			return true;
	return false;
}

static bool lends_only_some(const review_t *review, int owner)
{
	GHashTable *nodes = review->partitions[owner].nodes;
	guint lent = 0;
	GHashTableIter at;
	void *name;

	g_hash_table_iter_init(&at, nodes);
	while (g_hash_table_iter_next(&at, &name, NULL))
		lent += is_lent(review, owner, name);
	return lent && lent < g_hash_table_size(nodes);
}

static void gather_doors(gathering_t *owners, const review_t *review, int owner)
{
	const partition_settings_t *lender =
		&review->settings->partitions[owner];
	const char *code = reason_code(REASON_GUEST_PARTITION);

	for (int i = 0; i < lender->door_count; i++) {
		const char *fault = fault_of(review, owner, lender->doors[i]);

		if (fault)
			gather(owners, SEVERITY_WARNING, code,
			       review->names[owner],
			       ": the guest partition %s %s (%s)",
			       review->names[lender->doors[i]], fault, code);
	}
	if (lends_only_some(review, owner))
		gather(owners, SEVERITY_NOTE, code, review->names[owner],
		       ": some nodes are in none of the guest partitions, and "
		       "are not lent (%s)",
		       code);
}

static bool guests_may_preempt(const review_t *review, int to, int victim)
{
	const partition_settings_t *lender = &review->settings->partitions[to];

	for (int i = 0; i < lender->door_count; i++)
		if (survey_may_preempt(&review->partitions[lender->doors[i]],
				       &review->partitions[victim]))
			return true;
	return false;
}

static bool is_door_of(const partition_settings_t *lender, int partition)
{
	for (int i = 0; i < lender->door_count; i++)
		if (lender->doors[i] == partition)
			return true;
	return false;
}

static void gather_scavenger(gathering_t *receivers, const review_t *review,
			     int to, int scavenger)
{
	const partition_settings_t *lender = &review->settings->partitions[to];
	bool can_help = survey_may_preempt(&review->partitions[to],
					   &review->partitions[scavenger]);
	const char *remedy = "see spillway_allow=preempt";

	if (!can_help)
		remedy = "the receiver cannot preempt them";
	else if (!guests_may_preempt(review, to, scavenger))
		remedy = "to preempt them, a guest partition needs a higher "
			 "PriorityTier than theirs";
	else if (lender->allow & ALLOW_PREEMPT)
		return;
	gather(receivers, can_help ? SEVERITY_WARNING : SEVERITY_NOTE,
	       "scavenger", review->names[to],
	       ": jobs of %s can fill the nodes, and no guest then finds room; "
	       "%s (scavenger)",
	       review->names[scavenger], remedy);
}

int review_routes(json_object *findings, const survey_t *survey,
		  const settings_t *settings)
{
	const cluster_t *cluster = survey->cluster;
	review_t review = { survey, settings, cluster->partitions,
			    cluster->names };
	gathering_t *receivers = gather_new();
	int open = 0;

	for (int to = 0; to < cluster->count; to++) {
		const partition_settings_t *lender = &settings->partitions[to];
		int open_here = review_donors(findings, &review, to);

		open += open_here;
		if (lender->take_count && lender->via)
			gather_doors(receivers, &review, to);
		for (int i = 0; open_here && i < cluster->count; i++)
			if (survey_scavenges(survey, i, to) &&
			    !is_door_of(lender, i))
				gather_scavenger(receivers, &review, to, i);
	}
	gather_report(receivers, findings, "receiver ");
	return open;
}
