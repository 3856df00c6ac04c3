#include "plugin/placement.h"

#include "plugin/parity.h"

/* Selecting takes time for each node on offer, under the write locks. */
enum {
	SPARE_NODES = 8
};

/* A node is counted by every sieve before the first that holds it back. */
enum {
	SIEVE_SIZE,
	SIEVE_SMALL,
	SIEVE_LARGE,
	SIEVE_BUSY,
	SIEVE_HOME,
	SIEVE_ASLEEP,
	SIEVE_PLANNED,
	SIEVE_COUNT
};

static const reason_t sieve_reasons[SIEVE_COUNT] = {
	[SIEVE_SIZE] = REASON_FEATURES,	  [SIEVE_SMALL] = REASON_MEMORY,
	[SIEVE_LARGE] = REASON_MORE_CPUS, [SIEVE_BUSY] = REASON_NO_NODES,
	[SIEVE_HOME] = REASON_SAME_NODES, [SIEVE_ASLEEP] = REASON_ASLEEP,
	[SIEVE_PLANNED] = REASON_PLANNED,
};

typedef struct {
	int node;
	bool asleep;
	uint32_t weight;
	time_t needed;
	resources_t share;
} candidate_t;

typedef struct {
	attempt_t *attempt;
	bitstr_t *suited, *open;
	tally_t passed[SIEVE_COUNT];
	time_t longest_hole;
	ARRAY(candidate_t) candidates;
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

static time_t wake_time(int index, const part_record_t *partition)
{
	uint16_t own = node_record_table_ptr[index]->resume_timeout;

	if (own && own != NO_VAL16)
		return own;
	return partition->resume_timeout == NO_VAL16
		       ? slurm_conf.resume_timeout
		       : partition->resume_timeout;
}

/* Returns the sieve that holds back a node with room, or SIEVE_COUNT. */
static int sift_free_node(search_t *search, int index)
{
	const attempt_t *attempt = search->attempt;
	time_t needed = plan_node_needed(attempt->plan, index);
	time_t end = attempt->end;

	if (bit_test(attempt->home->bitmap, index))
		return SIEVE_HOME;
	if (attempt->layout->nodes[index].asleep) {
		if (!(attempt->allow & ALLOW_POWER_UP))
			return SIEVE_ASLEEP;
		end += wake_time(index, attempt->receiver->record);
	}
	if (needed == NEVER || needed >= end)
		return SIEVE_COUNT;
	search->longest_hole = MAX(search->longest_hole, needed);
	return SIEVE_PLANNED;
}

static void sift(search_t *search, int index)
{
	const attempt_t *attempt = search->attempt;
	const node_t *node = &attempt->layout->nodes[index];
	resources_t share = request_share(&attempt->as_guest, node, node->size);
	reason_t parity;
	int stop;

	if (share.cpus <= 0 || !bit_test(search->suited, index))
		return;
	parity = parity_of_node(attempt, node);
	stop = parity == REASON_MEMORY ? SIEVE_SMALL
	       : parity		       ? SIEVE_LARGE
				       : SIEVE_BUSY;
	for (int sieve = 0; sieve < stop; sieve++)
		tally_add(&search->passed[sieve], share);
	share = request_share(&attempt->as_guest, node, node_free(node));
	if (parity || share.cpus <= 0 || !node->usable ||
	    !bit_test(search->open, index))
		return;
	stop = sift_free_node(search, index);
	for (int sieve = SIEVE_BUSY; sieve < stop; sieve++)
		tally_add(&search->passed[sieve], share);
	if (stop == SIEVE_COUNT)
		*array_push(search->candidates) =
			(candidate_t){ index, node->asleep,
				       node_record_table_ptr[index]->weight,
				       plan_node_needed(attempt->plan, index),
				       share };
}

static bool passes_sieves(const search_t *search)
{
	attempt_t *attempt = search->attempt;
	time_t now = time(NULL);

	for (int sieve = 0; sieve < SIEVE_COUNT; sieve++) {
		if (request_met(&attempt->as_guest, &search->passed[sieve]))
			continue;
		if (sieve == SIEVE_PLANNED)
			return attempt_refuse(
				attempt, REASON_PLANNED,
				"hole=%lds needs=%.0fs",
				(long) MAX(search->longest_hole - now, 0),
				attempt->end == NEVER
					? INFINITY
					: (double) (attempt->end - now));
		return attempt_refuse(attempt, sieve_reasons[sieve], NULL);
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

static void choose(search_t *search, placement_t *placement)
{
	const request_t *request = &search->attempt->as_guest;
	const candidate_t *enough = NULL;
	tally_t tally = { 0 };

	qsort(search->candidates.items, search->candidates.count,
	      sizeof(candidate_t), by_preference);
	placement->all = bit_alloc(bit_size(search->open));
	array_each (candidate, search->candidates) {
		/* Spare nodes leave the select plugin a choice, but no worse
		 * one. */
		if (enough && !placement->best &&
		    (candidate - enough > SPARE_NODES + request->min_nodes ||
		     candidate->asleep != enough->asleep ||
		     candidate->needed != enough->needed))
			placement->best = bit_copy(placement->all);
		bit_set(placement->all, candidate->node);
		tally_add(&tally, candidate->share);
		if (!enough && request_met(request, &tally))
			enough = candidate;
	}
}

bool placement_find(attempt_t *attempt, placement_t *placement)
{
	search_t search = { .attempt = attempt,
			    .suited = request_suited_nodes(attempt->job,
							   attempt->receiver) };
	bool found;

	if (search.suited) {
		search.open = open_nodes(attempt->job, search.suited);
		array_each (index, attempt->receiver->nodes)
			sift(&search, *index);
	}
	found = passes_sieves(&search) && search.candidates.count;
	if (found)
		choose(&search, placement);
	FREE_NULL_BITMAP(search.suited);
	FREE_NULL_BITMAP(search.open);
	xfree(search.candidates.items);
	return found;
}

void placement_free(placement_t *placement)
{
	FREE_NULL_BITMAP(placement->all);
	FREE_NULL_BITMAP(placement->best);
}
