#include "plugin/move/candidate_nodes.h"

#include "plugin/move/idle_gpus.h"
#include "plugin/move/node_kinds.h"
#include "plugin/move/victims.h"
#include "plugin/plan/suited_nodes.h"

/* Selecting takes time for each node on offer, under the write locks. */
enum {
	SPARE_NODES = 8
};

typedef struct {
	attempt_t *attempt;
	candidates_t *candidates;
	bitstr_t *suited, *open;
	resources_t *yielded; /* by node, to a guest that preempts; or NULL */
	bitstr_t *harmless;   /* by the end windows; NULL until needed */
	tally_t *passed;      /* by each sieve */
	time_t longest_hole;
} search_t;

/* Nodes that are up, unreserved for long enough, and have no victim on them. */
static bitstr_t *open_nodes(job_record_t *job, bitstr_t *suited,
			    list_t *victims)
{
	bitstr_t *open = bit_copy(suited);
	job_record_t *victim, *component;

	bit_and(open, avail_node_bitmap);
	bit_and_not(open, cg_node_bitmap);
	compat_drop_reserved(job, time(NULL), job->time_limit, open);
	bit_and_not(open, rs_node_bitmap);
	list_each (victim, victims) {
		if (victim->node_bitmap)
			bit_and_not(open, victim->node_bitmap);
		list_each (component, victim->het_job_list)
			if (component->node_bitmap)
				bit_and_not(open, component->node_bitmap);
	}
	/* Gang scheduling would have the guest take turns with those there. */
	if ((slurm_conf.preempt_mode & PREEMPT_MODE_GANG) &&
	    (job->part_ptr->max_share & ~SHARED_FORCE) > 1)
		bit_and(open, idle_node_bitmap);
	return open;
}

/* Nodes that are kept for another user or label, or from this job's company. */
static void drop_unshared(job_record_t *job, bitstr_t *open)
{
	bitstr_t *shared = bit_copy(share_node_bitmap);

	filter_by_node_owner(job, shared);
	filter_by_node_mcs(job, slurm_mcs_get_select(job), shared);
	bit_and(open, shared);
	FREE_NULL_BITMAP(shared);
}

static time_t wake_time(int index, const part_record_t *partition)
{
	uint16_t own = node_record_table_ptr[index]->resume_timeout;

	if (own && own != NO_VAL16)
		return own;
	return partition->resume_timeout == NO_VAL16
		       ? slurm_conf.resume_timeout
		       : partition->resume_timeout;
}

/* A sieve lets a node pass or not, and may lower the guest's share of it. */

static bool is_large_enough(search_t *search, int index, resources_t *share)
{
	const attempt_t *attempt = search->attempt;

	*share = request_full_share(&attempt->as_guest,
				    &attempt->layout->table.nodes[index]);
	return share->cpus > 0;
}

static bool has_room(search_t *search, int index, resources_t *share)
{
	const node_t *node = &search->attempt->layout->table.nodes[index];

	*share = request_share(
		&search->attempt->as_guest, node,
		search->yielded
			? resources_add(node_free(node), search->yielded[index])
			: node_free(node));
	return share->cpus > 0 && node->usable && bit_test(search->open, index);
}

static bool is_not_of_home(search_t *search, int index, resources_t *share)
{
	(void) share;
	return !bit_test(search->attempt->home->bitmap, index);
}

static bool may_be_awake(search_t *search, int index, resources_t *share)
{
	(void) share;
	return !search->attempt->layout->table.nodes[index].asleep ||
	       (search->attempt->allow & ALLOW_POWER_UP);
}

static bool is_not_wanted_back(search_t *search, int index, resources_t *share)
{
	const attempt_t *attempt = search->attempt;

	(void) share;
	return !attempt->is_recallable ||
	       plan_node_wanted(attempt->plan, index) >=
		       time(NULL) + (time_t) attempt->horizon;
}

static bool is_in_a_hole(search_t *search, int index, resources_t *share)
{
	const attempt_t *attempt = search->attempt;
	time_t needed = plan_node_needed(attempt->plan, index);
	time_t end = attempt->end;

	(void) share;
	if (attempt->layout->table.nodes[index].asleep)
		end += wake_time(index, attempt->receiver->record);
	if (needed == NEVER || needed >= end)
		return true;
	search->longest_hole = later(search->longest_hole, needed);
	return false;
}

/* Hopeful: the guest may not get as many of the node's GPUs as it could. */
static bool has_room_beside_gpus(search_t *search, int index,
				 resources_t *share)
{
	const attempt_t *attempt = search->attempt;
	const request_t *request = &attempt->as_guest;
	const node_t *node = &attempt->layout->table.nodes[index];
	double gpus = request->whole_nodes
			      ? node->size.gpus
			      : request->total.gpus -
					request->per_node.gpus *
						(request->min_nodes - 1);

	*share = request_share(request, node,
			       idle_gpus_leave(attempt, index, fmax(gpus, 0)));
	return share->cpus > 0;
}

/* Slurm will place it, and may give it all that the GPUs there would need. */
static bool strands_no_gpus(search_t *search, int index, resources_t *share)
{
	const attempt_t *attempt = search->attempt;

	(void) share;
	return attempt->as_guest.total.gpus > 0 ||
	       attempt->layout->table.nodes[index].size.gpus <= 0 ||
	       has_bit(attempt->preemptible, index);
}

static bool is_usable(search_t *search, int index, resources_t *share)
{
	(void) share;
	return search->attempt->layout->table.nodes[index].usable;
}

static bool spares_end_windows(search_t *search, int index, resources_t *share)
{
	const attempt_t *attempt = search->attempt;

	(void) share;
	if (!search->harmless)
		search->harmless = plan_harmless_nodes(
			attempt->plan, attempt->to, attempt->at_home.limit);
	return bit_test(search->harmless, index);
}

enum {
	STARTS = 1 << WAY_START,
	PREEMPTS = 1 << WAY_PREEMPT,
	WAITS = 1 << WAY_PATIENCE,
	ALWAYS = STARTS | PREEMPTS | WAITS
};

/* The first that leaves too few nodes gives the reason for the refusal. */
static const struct {
	bool (*passes)(search_t *search, int index, resources_t *share);
	reason_t reason;
	int ways; /* in which it applies */
} sieves[] = {
	{ is_large_enough, REASON_FEATURES, ALWAYS },
	{ has_room, REASON_NO_NODES, STARTS | PREEMPTS },
	{ is_usable, REASON_NO_NODES, WAITS },
	{ is_not_of_home, REASON_SAME_NODES, ALWAYS },
	{ may_be_awake, REASON_ASLEEP, ALWAYS },
	{ is_in_a_hole, REASON_PLANNED, STARTS | PREEMPTS },
	{ is_not_wanted_back, REASON_WANTED_BACK, STARTS | PREEMPTS },
	{ has_room_beside_gpus, REASON_IDLE_GPUS, STARTS },
	{ strands_no_gpus, REASON_IDLE_GPUS, PREEMPTS | WAITS },
	{ spares_end_windows, REASON_END_WINDOW, STARTS | PREEMPTS },
};

static void sift(search_t *search, int index)
{
	const attempt_t *attempt = search->attempt;
	candidates_t *candidates = search->candidates;
	resources_t share = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(sieves); i++) {
		if ((sieves[i].ways & 1 << attempt->way) &&
		    !sieves[i].passes(search, index, &share))
			return;
		tally_add(&search->passed[i], share);
	}
	bit_set(candidates->all, index);
	*array_push(candidates->list) = (candidate_t){
		.node = index,
		.asleep = attempt->layout->table.nodes[index].asleep,
		.is_wanted_back =
			attempt->is_recallable &&
			plan_node_wanted(attempt->plan, index) < attempt->end,
		.weight = node_record_table_ptr[index]->weight,
		.needed = candidates->is_left_to_slurm
				  ? NEVER
				  : plan_node_needed(attempt->plan, index),
		.share = share,
	};
}

static bool refuse_for_plan(const search_t *search)
{
	attempt_t *attempt = search->attempt;
	time_t now = time(NULL);
	char needs[SECONDS_TEXT];

	return attempt_refuse(
		attempt, REASON_PLANNED, "hole=%lds needs=%s",
		(long) MAX(search->longest_hole - now, 0),
		spell_seconds(needs, attempt->end == NEVER
					     ? INFINITY
					     : attempt->end - now));
}

static bool passes_sieves(const search_t *search)
{
	for (size_t i = 0; i < ARRAY_SIZE(sieves); i++) {
		if (request_met(&search->attempt->as_guest, &search->passed[i]))
			continue;
		return sieves[i].reason == REASON_PLANNED
			       ? refuse_for_plan(search)
			       : attempt_refuse(search->attempt,
						sieves[i].reason, NULL);
	}
	return true;
}

/*
 * Awake nodes first, then those that it would not be recalled from, then the
 * shortest hole, then as Slurm would pack them.
 */
static int by_preference(const void *left, const void *right)
{
	const candidate_t *a = left, *b = right;

	if (a->asleep != b->asleep)
		return COMPARE(a->asleep, b->asleep);
	if (a->is_wanted_back != b->is_wanted_back)
		return COMPARE(a->is_wanted_back, b->is_wanted_back);
	if (a->needed != b->needed)
		return COMPARE(a->needed, b->needed);
	if (a->weight != b->weight)
		return COMPARE(a->weight, b->weight);
	return COMPARE(a->node, b->node);
}

/* Spare nodes leave the select plugin a choice, but no worse one. */
static bool is_spare(const candidates_t *candidates,
		     const candidate_t *candidate, const candidate_t *enough,
		     uint32_t spares)
{
	return candidate->asleep == enough->asleep &&
	       candidate->is_wanted_back == enough->is_wanted_back &&
	       candidate->needed == enough->needed &&
	       (candidates->is_left_to_slurm ||
		spares < SPARE_NODES + candidates->request->min_nodes);
}

bitstr_t *candidates_best(const candidates_t *candidates, bitstr_t *among)
{
	bitstr_t *best = bit_alloc(bit_size(among));
	const candidate_t *enough = NULL;
	tally_t tally = { 0 };
	uint32_t spares = 0;

	array_each (candidate, candidates->list) {
		if (!bit_test(among, candidate->node))
			continue;
		if (enough &&
		    !is_spare(candidates, candidate, enough, spares++))
			break;
		bit_set(best, candidate->node);
		tally_add(&tally, candidate->share);
		if (!enough && request_met(candidates->request, &tally))
			enough = candidate;
	}
	if (!enough)
		FREE_NULL_BITMAP(best);
	return best;
}

static void sift_all(search_t *search)
{
	const part_record_t *receiver = search->attempt->receiver->record;
	job_record_t *job = search->attempt->job;
	candidates_t *candidates = search->candidates;
	bitstr_t *alternatives = nodes_of_alternatives(job);

	bit_and(search->suited, search->attempt->owner->bitmap);
	if (alternatives)
		bit_and(search->suited, alternatives);
	candidates->has_alternatives = alternatives;
	candidates->is_mixed = node_kinds_are_mixed(search->suited);
	candidates->is_left_to_slurm = compat_has_topology(receiver) ||
				       (receiver->flags & PART_FLAG_LLN) ||
				       (slurm_conf.select_type_param & CR_LLN);
	if (search->attempt->way == WAY_PREEMPT)
		search->yielded = victims_by_node(search->attempt);
	search->open =
		open_nodes(job, search->suited,
			   search->yielded ? NULL : search->attempt->victims);
	drop_unshared(job, search->open);
	bitmap_each (n, search->suited)
		sift(search, n);
	FREE_NULL_BITMAP(alternatives);
}

bool candidates_find(attempt_t *attempt, candidates_t *candidates)
{
	tally_t passed[ARRAY_SIZE(sieves)] = { 0 };
	search_t search = { .attempt = attempt,
			    .passed = passed,
			    .candidates = candidates,
			    .suited = nodes_suited(attempt->job,
						   attempt->receiver,
						   FEATURES_ACTIVE) };
	bool found;

	*candidates = (candidates_t){ .request = &attempt->as_guest,
				      .all = bit_alloc(node_record_count) };
	if (search.suited)
		sift_all(&search);
	found = passes_sieves(&search) && candidates->list.count;
	if (found)
		qsort(candidates->list.items, candidates->list.count,
		      sizeof(candidate_t), by_preference);
	FREE_NULL_BITMAP(search.suited);
	FREE_NULL_BITMAP(search.open);
	FREE_NULL_BITMAP(search.harmless);
	xfree(search.yielded);
	return found;
}

void candidates_free(candidates_t *candidates)
{
	FREE_NULL_BITMAP(candidates->all);
	xfree(candidates->list.items);
}
