#include "plugin/placement.h"

#include "plugin/idle_gpus.h"

/* Selecting takes time for each node on offer, under the write locks. */
enum {
	SPARE_NODES = 8
};

/* A node is counted by every sieve before the first that holds it back. */
enum {
	SIEVE_SIZE,
	SIEVE_BUSY,
	SIEVE_HOME,
	SIEVE_ASLEEP,
	SIEVE_PLANNED,
	SIEVE_GPUS,
	SIEVE_WINDOWS,
	SIEVE_COUNT
};

static const reason_t sieve_reasons[SIEVE_COUNT] = {
	[SIEVE_SIZE] = REASON_FEATURES,	     [SIEVE_BUSY] = REASON_NO_NODES,
	[SIEVE_HOME] = REASON_SAME_NODES,    [SIEVE_ASLEEP] = REASON_ASLEEP,
	[SIEVE_PLANNED] = REASON_PLANNED,    [SIEVE_GPUS] = REASON_IDLE_GPUS,
	[SIEVE_WINDOWS] = REASON_END_WINDOW,
};

typedef struct {
	attempt_t *attempt;
	placement_t *placement;
	bitstr_t *suited, *open;
	bitstr_t *harmless; /* by the end windows; NULL until needed */
	tally_t passed[SIEVE_COUNT];
	time_t longest_hole;
} search_t;

/* Nodes that are up, unreserved for long enough, and hold nothing to preempt.
 */
static bitstr_t *open_nodes(job_record_t *job, bitstr_t *suited)
{
	bitstr_t *open = bit_copy(suited);
	list_t *victims = slurm_find_preemptable_jobs(job);
	job_record_t *victim, *component;

	bit_and(open, avail_node_bitmap);
	bit_and_not(open, cg_node_bitmap);
	compat_drop_reserved(job, time(NULL), open);
	bit_and_not(open, rs_node_bitmap);
	list_each (victim, victims) {
		if (victim->node_bitmap)
			bit_and_not(open, victim->node_bitmap);
		list_each (component, victim->het_job_list)
			if (component->node_bitmap)
				bit_and_not(open, component->node_bitmap);
	}
	FREE_NULL_LIST(victims);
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

static bool is_in_a_hole(search_t *search, int index)
{
	const attempt_t *attempt = search->attempt;
	time_t needed = plan_node_needed(attempt->plan, index);
	time_t end = attempt->end;

	if (attempt->layout->nodes[index].asleep)
		end += wake_time(index, attempt->receiver->record);
	if (needed == NEVER || needed >= end)
		return true;
	search->longest_hole = MAX(search->longest_hole, needed);
	return false;
}

/* Hopeful: the guest may not get as many of the node's GPUs as it could. */
static resources_t share_beside_gpus(const attempt_t *attempt, int index)
{
	const request_t *request = &attempt->as_guest;
	const node_t *node = &attempt->layout->nodes[index];
	double gpus = request->whole_nodes
			      ? node->size.gpus
			      : request->total.gpus -
					request->per_node.gpus *
						(request->min_nodes - 1);

	return request_share(request, node,
			     idle_gpus_leave(attempt, index, fmax(gpus, 0)));
}

/* Returns the sieve that holds back a node with room, or SIEVE_COUNT. */
static int sift_free_node(search_t *search, int index)
{
	const attempt_t *attempt = search->attempt;

	if (bit_test(attempt->home->bitmap, index))
		return SIEVE_HOME;
	if (attempt->layout->nodes[index].asleep &&
	    !(attempt->allow & ALLOW_POWER_UP))
		return SIEVE_ASLEEP;
	if (!is_in_a_hole(search, index))
		return SIEVE_PLANNED;
	if (share_beside_gpus(attempt, index).cpus <= 0)
		return SIEVE_GPUS;
	if (!search->harmless)
		search->harmless = plan_harmless_nodes(
			attempt->plan, attempt->to, attempt->at_home.limit);
	return bit_test(search->harmless, index) ? SIEVE_COUNT : SIEVE_WINDOWS;
}

static void sift(search_t *search, int index)
{
	const attempt_t *attempt = search->attempt;
	const node_t *node = &attempt->layout->nodes[index];
	placement_t *placement = search->placement;
	resources_t share = request_share(&attempt->as_guest, node, node->size);
	int stop;

	if (share.cpus <= 0)
		return;
	tally_add(&search->passed[SIEVE_SIZE], share);
	share = request_share(&attempt->as_guest, node, node_free(node));
	if (share.cpus <= 0 || !node->usable || !bit_test(search->open, index))
		return;
	stop = sift_free_node(search, index);
	for (int sieve = SIEVE_BUSY; sieve < stop; sieve++) {
		if (sieve == SIEVE_GPUS)
			share = share_beside_gpus(attempt, index);
		tally_add(&search->passed[sieve], share);
	}
	if (stop < SIEVE_COUNT)
		return;
	bit_set(placement->all, index);
	*array_push(placement->candidates) =
		(candidate_t){ index, node->asleep,
			       node_record_table_ptr[index]->weight,
			       placement->is_left_to_slurm
				       ? NEVER
				       : plan_node_needed(attempt->plan, index),
			       share };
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
	for (int sieve = 0; sieve < SIEVE_COUNT; sieve++) {
		if (request_met(&search->attempt->as_guest,
				&search->passed[sieve]))
			continue;
		return sieve == SIEVE_PLANNED
			       ? refuse_for_plan(search)
			       : attempt_refuse(search->attempt,
						sieve_reasons[sieve], NULL);
	}
	return true;
}

/* Awake nodes first, then the shortest hole, then as Slurm would pack them. */
static int by_preference(const void *left, const void *right)
{
	const candidate_t *a = left, *b = right;

	if (a->asleep != b->asleep)
		return COMPARE(a->asleep, b->asleep);
	if (a->needed != b->needed)
		return COMPARE(a->needed, b->needed);
	if (a->weight != b->weight)
		return COMPARE(a->weight, b->weight);
	return COMPARE(a->node, b->node);
}

/* Spare nodes leave the select plugin a choice, but no worse one. */
static bool is_spare(const placement_t *placement, const candidate_t *candidate,
		     const candidate_t *enough, uint32_t spares)
{
	return candidate->asleep == enough->asleep &&
	       candidate->needed == enough->needed &&
	       (placement->is_left_to_slurm ||
		spares < SPARE_NODES + placement->request->min_nodes);
}

bitstr_t *placement_best(const placement_t *placement, bitstr_t *among)
{
	bitstr_t *best = bit_alloc(bit_size(among));
	const candidate_t *enough = NULL;
	tally_t tally = { 0 };
	uint32_t spares = 0;

	array_each (candidate, placement->candidates) {
		if (!bit_test(among, candidate->node))
			continue;
		if (enough && !is_spare(placement, candidate, enough, spares++))
			break;
		bit_set(best, candidate->node);
		tally_add(&tally, candidate->share);
		if (!enough && request_met(placement->request, &tally))
			enough = candidate;
	}
	if (!enough)
		FREE_NULL_BITMAP(best);
	return best;
}

static bool is_mixed(bitstr_t *nodes)
{
	bitstr_t *others = bit_copy(nodes);
	bitstr_t *first = layout_take_kind(others, NULL);
	bool mixed = bit_ffs(others) >= 0;

	FREE_NULL_BITMAP(first);
	FREE_NULL_BITMAP(others);
	return mixed;
}

static void sift_all(search_t *search)
{
	const part_record_t *receiver = search->attempt->receiver->record;
	job_record_t *job = search->attempt->job;
	placement_t *placement = search->placement;
	bitstr_t *alternatives = request_alternatives(job);

	if (alternatives)
		bit_and(search->suited, alternatives);
	placement->has_alternatives = alternatives;
	placement->is_mixed = is_mixed(search->suited);
	placement->is_left_to_slurm = compat_has_topology(receiver) ||
				      (receiver->flags & PART_FLAG_LLN) ||
				      (slurm_conf.select_type_param & CR_LLN);
	search->open = open_nodes(job, search->suited);
	drop_unshared(job, search->open);
	bitmap_each (n, search->suited)
		sift(search, n);
	FREE_NULL_BITMAP(alternatives);
}

bool placement_find(attempt_t *attempt, placement_t *placement)
{
	search_t search = { .attempt = attempt,
			    .placement = placement,
			    .suited = request_suited_nodes(attempt->job,
							   attempt->receiver,
							   FEATURES_ACTIVE) };
	bool found;

	*placement = (placement_t){ .request = &attempt->as_guest,
				    .all = bit_alloc(node_record_count) };
	if (search.suited)
		sift_all(&search);
	found = passes_sieves(&search) && placement->candidates.count;
	if (found)
		qsort(placement->candidates.items, placement->candidates.count,
		      sizeof(candidate_t), by_preference);
	FREE_NULL_BITMAP(search.suited);
	FREE_NULL_BITMAP(search.open);
	FREE_NULL_BITMAP(search.harmless);
	return found;
}

void placement_free(placement_t *placement)
{
	FREE_NULL_BITMAP(placement->all);
	xfree(placement->candidates.items);
}
