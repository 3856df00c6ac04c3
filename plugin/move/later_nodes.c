#include "plugin/move/later_nodes.h"

#include "plugin/move/allocation_tests.h"
#include "plugin/move/candidate_nodes.h"
#include "plugin/move/job_record.h"
#include "plugin/move/node_kinds.h"
#include "plugin/plan/suited_nodes.h"

typedef struct {
	attempt_t *attempt;
	bool (*test)(attempt_t *attempt, const allocation_t *allocation);
	bitstr_t *passed;
	bool any_fits;
} search_t;

static void judge(search_t *search, bitstr_t *nodes)
{
	attempt_t *attempt = search->attempt;
	allocation_t allocation;
	saved_job_t saved;

	record_save(&saved, attempt->job);
	if (allocation_when_free(attempt->layout, attempt->job, nodes,
				 &allocation)) {
		search->any_fits = true;
		if (search->test(attempt, &allocation)) {
			bit_or(search->passed, nodes);
			attempt->held = allocation.held;
		}
		allocation_free(&allocation);
	}
	record_restore(attempt->job, &saved);
}

/* Returns NULL, with the verdict set, if none pass. */
static bitstr_t *passing_nodes(search_t search, bitstr_t *among)
{
	bitstr_t *left = bit_copy(among);
	int kinds = 0;

	search.passed = bit_alloc(bit_size(among));
	for (; kinds < MOST_NODE_KINDS && bit_ffs(left) >= 0; kinds++) {
		bitstr_t *kind = node_kinds_take(left, NULL);

		judge(&search, kind);
		FREE_NULL_BITMAP(kind);
	}
	FREE_NULL_BITMAP(left);
	if (!search.any_fits && kinds > 1)
		judge(&search, among);
	if (!search.any_fits)
		attempt_refuse(search.attempt, REASON_FEATURES, NULL);
	if (bit_ffs(search.passed) < 0)
		FREE_NULL_BITMAP(search.passed);
	return search.passed;
}

/* Without spillway_allow=preempt, Slurm must find nothing to preempt. */
static bool could_preempt_unasked(const attempt_t *attempt)
{
	const partition_t *receiver = attempt->receiver;

	if (attempt->allow & ALLOW_PREEMPT)
		return false;
	array_each (other, attempt->owner->overlaps)
		if (could_preempt_in(attempt->job, receiver,
				     &attempt->layout->partitions[*other]))
			return true;
	return false;
}

static bitstr_t *acceptable_nodes(attempt_t *attempt)
{
	candidates_t candidates;
	bitstr_t *nodes = NULL;

	/* Those could not be excluded, and the job might jump the queue there.
	 */
	if (bit_overlap_any(attempt->home->bitmap, attempt->receiver->bitmap))
		attempt_refuse(attempt, REASON_SAME_NODES, NULL);
	else if (could_preempt_unasked(attempt))
		attempt_refuse(attempt, REASON_WOULD_PREEMPT, NULL);
	if (attempt->verdict.reason)
		return NULL;
	if (candidates_find(attempt, &candidates))
		nodes = passing_nodes(
			(search_t){ .attempt = attempt,
				    .test = allocation_is_acceptable },
			candidates.all);
	candidates_free(&candidates);
	return nodes;
}

bitstr_t *later_nodes_find(attempt_t *attempt)
{
	bitstr_t *nodes = acceptable_nodes(attempt);
	time_t start;

	if (!nodes)
		return NULL;
	start = allocation_start(attempt->layout, attempt->job, nodes,
				 attempt->victims, attempt->way == WAY_PREEMPT);
	if (start == NEVER) {
		attempt_refuse(attempt, REASON_NO_NODES, NULL);
		FREE_NULL_BITMAP(nodes);
	} else {
		attempt->verdict =
			(verdict_t){ .start = earlier(start, UINT32_MAX) };
	}
	return nodes;
}

bool later_nodes_exist(attempt_t *attempt)
{
	bitstr_t *suited =
		nodes_suited(attempt->job, attempt->receiver, FEATURES_ACTIVE);
	bitstr_t *nodes = NULL;
	bool exist;

	if (!suited)
		return attempt_refuse(attempt, REASON_FEATURES, NULL);
	bit_and(suited, attempt->owner->bitmap);
	if (bit_ffs(suited) >= 0 &&
	    bit_super_set(suited, attempt->home->bitmap)) {
		attempt_refuse(attempt, REASON_SAME_NODES, NULL);
	} else {
		bit_and_not(suited, attempt->home->bitmap);
		nodes = passing_nodes(
			(search_t){ .attempt = attempt,
				    .test = allocation_is_no_worse },
			suited);
	}
	exist = nodes;
	if (exist)
		attempt->verdict = (verdict_t){ .reason = REASON_NONE };
	FREE_NULL_BITMAP(nodes);
	FREE_NULL_BITMAP(suited);
	return exist;
}
