#include "plugin/move/node_search.h"

#include "plugin/move/allocation_tests.h"
#include "plugin/move/candidate_nodes.h"
#include "plugin/move/job_record.h"
#include "plugin/move/node_kinds.h"

typedef struct {
	attempt_t *attempt;
	candidates_t candidates;
	allocation_t allocation; /* the last that was offered */
	verdict_t first_refusal;
} search_t;

typedef enum {
	OFFER_NONE,
	OFFER_REFUSED,
	OFFER_ACCEPTED
} offer_result_t;

static offer_result_t ask_slurm(search_t *search, bitstr_t *nodes,
				uint32_t most_nodes, bool is_final)
{
	attempt_t *attempt = search->attempt;
	offer_result_t result = OFFER_NONE;
	allocation_t allocation;
	saved_job_t saved;

	record_save(&saved, attempt->job);
	if (allocation_now(attempt->layout, attempt->job, nodes, most_nodes,
			   &allocation)) {
		bool is_settled = is_final || allocation.node_count == 1 ||
				  bit_equal(allocation.nodes, nodes);

		result = !is_settled || allocation_is_acceptable(attempt,
								 &allocation)
				 ? OFFER_ACCEPTED
				 : OFFER_REFUSED;
		allocation_free(&search->allocation);
		search->allocation = allocation;
	}
	record_restore(attempt->job, &saved);
	if (result == OFFER_REFUSED && !search->first_refusal.reason) {
		search->first_refusal = attempt->verdict;
		search->first_refusal.hangs_on_room =
			allocation.node_count > 1 ||
			search->candidates.is_mixed;
	}
	return result;
}

/* The start will have only the picked nodes to choose from, so judge that. */
static offer_result_t try_nodes(search_t *search, bitstr_t *nodes,
				uint32_t most_nodes)
{
	offer_result_t result = ask_slurm(search, nodes, most_nodes, false);
	bitstr_t *picked = search->allocation.nodes;

	if (result != OFFER_ACCEPTED || search->allocation.node_count == 1 ||
	    bit_equal(picked, nodes))
		return result;
	picked = bit_copy(picked);
	result = ask_slurm(search, picked, most_nodes, true);
	FREE_NULL_BITMAP(picked);
	return result;
}

/* Home's quote is for free nodes, where tasks are laid out in another way. */
static offer_result_t try_idle_nodes(search_t *search, bitstr_t *nodes)
{
	offer_result_t result = OFFER_REFUSED;
	bitstr_t *idle, *best;

	if (bit_super_set(search->allocation.nodes, idle_node_bitmap))
		return result;
	idle = bit_copy(nodes);
	bit_and(idle, idle_node_bitmap);
	best = candidates_best(&search->candidates, idle);
	if (best)
		result = try_nodes(search, best, INFINITE);
	FREE_NULL_BITMAP(best);
	FREE_NULL_BITMAP(idle);
	return result;
}

static bool search_among(search_t *search, bitstr_t *nodes)
{
	uint32_t as_at_home = search->attempt->quote.most_nodes;
	bitstr_t *best = candidates_best(&search->candidates, nodes);
	offer_result_t result;

	if (!best)
		return false;
	result = try_nodes(search, best, INFINITE);
	if (result == OFFER_NONE && !bit_equal(best, nodes))
		result = try_nodes(search, nodes, INFINITE);
	/* Spread over scraps of nodes, it takes what is per node many times. */
	if (result == OFFER_REFUSED &&
	    search->allocation.node_count > as_at_home)
		result = try_nodes(search, nodes, as_at_home);
	if (result == OFFER_REFUSED)
		result = try_idle_nodes(search, nodes);
	FREE_NULL_BITMAP(best);
	return result == OFFER_ACCEPTED;
}

static bool search_each_kind(search_t *search)
{
	const candidates_t *candidates = &search->candidates;
	list_t *features = candidates->has_alternatives
				   ? search->attempt->job->details->feature_list
				   : NULL;
	bitstr_t *left = bit_copy(candidates->all);
	bool found = false;

	for (int i = 0; !found && i < MOST_NODE_KINDS && bit_ffs(left) >= 0;
	     i++) {
		bitstr_t *kind = node_kinds_take(left, features);

		found = (features || !bit_equal(kind, candidates->all)) &&
			search_among(search, kind);
		FREE_NULL_BITMAP(kind);
	}
	FREE_NULL_BITMAP(left);
	return found;
}

static bool find_allocation(search_t *search)
{
	attempt_t *attempt = search->attempt;

	if (!candidates_find(attempt, &search->candidates))
		return false;
	if ((!search->candidates.has_alternatives &&
	     search_among(search, search->candidates.all)) ||
	    search_each_kind(search)) {
		attempt->verdict = (verdict_t){ .reason = REASON_NONE };
		attempt->held = search->allocation.held;
		return true;
	}
	attempt->verdict = search->first_refusal;
	if (!attempt->verdict.reason)
		attempt_refuse(attempt, REASON_NO_NODES, NULL);
	return false;
}

bool node_search(attempt_t *attempt, allocation_t *allocation)
{
	search_t search = { .attempt = attempt };
	bool found = find_allocation(&search);

	*allocation = search.allocation;
	candidates_free(&search.candidates);
	return found;
}
