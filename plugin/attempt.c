#include "plugin/attempt.h"

#include <stdarg.h>

#include "plugin/admission.h"
#include "plugin/audit.h"
#include "plugin/home_limits.h"
#include "plugin/idle_gpus.h"
#include "plugin/parity.h"
#include "plugin/placement.h"
#include "plugin/rivals.h"
#include "plugin/standing.h"
#include "plugin/start.h"

bool attempt_refuse(attempt_t *attempt, reason_t reason, const char *detail,
		    ...)
{
	verdict_t *verdict = &attempt->verdict;
	va_list args;

	*verdict = (verdict_t){ .reason = reason };
	if (detail) {
		verdict->detail[0] = ' ';
		va_start(args, detail);
		vsnprintf(verdict->detail + 1, sizeof(verdict->detail) - 1,
			  detail, args);
		va_end(args);
	}
	return false;
}

bool attempt_refuse_limit(attempt_t *attempt, reason_t reason,
			  uint32_t state_reason)
{
	return attempt_refuse(attempt, reason, "limit=%s",
			      compat_reason_name(state_reason));
}

static bool leaves_room(attempt_t *attempt, const allocation_t *allocation)
{
	const partition_view_t *view = &attempt->balancer->views[attempt->to];
	const partition_settings_t *lender =
		&attempt->balancer->settings->partitions[attempt->to];
	reason_t reason = rule_room_objection(lender, view, allocation->held);
	char detail[sizeof(attempt->verdict.detail)];

	if (!reason)
		return true;
	rule_room_detail(lender, view, allocation->held, detail,
			 sizeof(detail));
	return attempt_refuse(attempt, reason, "%s", detail);
}

static bool is_acceptable(attempt_t *attempt, const allocation_t *allocation)
{
	return parity_holds(attempt, allocation) &&
	       leaves_room(attempt, allocation) &&
	       idle_gpus_are_spared(attempt, allocation) &&
	       admission_of_allocation(attempt, allocation) &&
	       home_limits_hold(attempt, allocation) &&
	       rivals_are_spared(attempt, allocation);
}

/* The search for nodes on which Slurm would give the guest what is acceptable.
 */
typedef struct {
	attempt_t *attempt;
	placement_t placement;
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

		result = !is_settled || is_acceptable(attempt, &allocation)
				 ? OFFER_ACCEPTED
				 : OFFER_REFUSED;
		allocation_free(&search->allocation);
		search->allocation = allocation;
	}
	record_restore(attempt->job, &saved);
	if (result == OFFER_REFUSED && !search->first_refusal.reason) {
		search->first_refusal = attempt->verdict;
		search->first_refusal.hangs_on_room =
			allocation.node_count > 1 || search->placement.is_mixed;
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
	best = placement_best(&search->placement, idle);
	if (best)
		result = try_nodes(search, best, INFINITE);
	FREE_NULL_BITMAP(best);
	FREE_NULL_BITMAP(idle);
	return result;
}

static bool search_among(search_t *search, bitstr_t *nodes)
{
	uint32_t as_at_home = search->attempt->quote.most_nodes;
	bitstr_t *best = placement_best(&search->placement, nodes);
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
	const placement_t *placement = &search->placement;
	list_t *features = placement->has_alternatives
				   ? search->attempt->job->details->feature_list
				   : NULL;
	bitstr_t *left = bit_copy(placement->all);
	bool found = false;

	for (int i = 0; !found && i < MOST_NODE_KINDS && bit_ffs(left) >= 0;
	     i++) {
		bitstr_t *kind = layout_take_kind(left, features);

		found = (features || !bit_equal(kind, placement->all)) &&
			search_among(search, kind);
		FREE_NULL_BITMAP(kind);
	}
	FREE_NULL_BITMAP(left);
	return found;
}

static bool find_allocation(search_t *search)
{
	attempt_t *attempt = search->attempt;

	if (!placement_find(attempt, &search->placement))
		return false;
	if ((!search->placement.has_alternatives &&
	     search_among(search, search->placement.all)) ||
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

static bool find_quote(attempt_t *attempt)
{
	const quote_t *quote =
		quote_for(attempt->balancer->quotes, attempt->layout,
			  attempt->job, attempt->home);

	if (!quote)
		return attempt_refuse_limit(attempt, REASON_HOME_LIMIT,
					    FAIL_BAD_CONSTRAINTS);
	attempt->quote = *quote;
	attempt->quote.most_tres = NULL;
	return true;
}

bool attempt_move(attempt_t *attempt, bool start)
{
	job_record_t *job = attempt->job;
	search_t search = { .attempt = attempt };
	time_t last_update;
	saved_job_t saved;
	char *before;
	bool passed;

	attempt->verdict = (verdict_t){ .reason = REASON_NONE };
	/* What this changes is what Slurm's next look at the job would. */
	if (standing_is_falsely_invalid(job))
		job->state_reason = WAIT_NO_REASON;
	if (!job_independent(job) || !IS_JOB_PENDING(job))
		return attempt_refuse(attempt, REASON_NOT_RUNNABLE, NULL);
	last_update = last_job_update;
	before = audit_describe(job);
	record_save(&saved, job);
	passed = admission_at_home(attempt) && find_quote(attempt) &&
		 admission_as_guest(attempt) && find_allocation(&search);
	if (passed && start) {
		passed = start_guest(attempt, &search.allocation, &saved,
				     before);
	} else {
		record_restore(job, &saved);
		audit_compare(before, job, AUDIT_UNCHANGED);
	}
	/* Or backfill would take this for news, and start over. */
	if (!passed || !start)
		last_job_update = last_update;
	xfree(before);
	FREE_NULL_BITMAP(attempt->preemptible);
	allocation_free(&search.allocation);
	placement_free(&search.placement);
	return passed;
}
