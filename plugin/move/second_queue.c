#include "plugin/move/second_queue.h"

#include "plugin/move/guest_marker.h"
#include "plugin/move/job_record.h"
#include "plugin/move/new_place.h"
#include "plugin/move/record_audit.h"
#include "plugin/scan/eligibility.h"

/* Returns their names, or NULL if there are none. */
static char *exclude_others(job_details_t *details, const partition_t *door,
			    bitstr_t *nodes)
{
	bitstr_t *others = bit_copy(door->bitmap);
	char *names = NULL;

	bit_and_not(others, nodes);
	if (bit_ffs(others) >= 0) {
		names = bitmap2node_name(others);
		xstrfmtcat(details->exc_nodes, "%s%s",
			   details->exc_nodes ? "," : "", names);
		if (!details->exc_node_bitmap)
			details->exc_node_bitmap = bit_alloc(bit_size(others));
		bit_or(details->exc_node_bitmap, others);
	}
	FREE_NULL_BITMAP(others);
	return names;
}

/* A list that its user has written since is left alone. */
static void include_again(job_details_t *details, const char *names)
{
	size_t length = strlen(names);
	size_t all = details->exc_nodes ? strlen(details->exc_nodes) : 0;
	char *ours = all >= length && length ? details->exc_nodes + all - length
					     : NULL;

	if (!ours || strcmp(ours, names) != 0 ||
	    (all > length && ours[-1] != ','))
		return;
	FREE_NULL_BITMAP(details->exc_node_bitmap);
	if (all == length) {
		xfree(details->exc_nodes);
		return;
	}
	ours[-1] = '\0';
	details->exc_node_bitmap = compat_nodes_named(details->exc_nodes);
}

/* As Slurm would at its start at home, and so that a requeue forgets it. */
static uint32_t give_time_of_home(job_record_t *job, const partition_t *home)
{
	if (job->time_limit != NO_VAL)
		return 0;
	job->time_limit = job_minutes(job, home->record);
	job->limit_set.time = 1;
	return job->time_limit;
}

void second_queue_join(const attempt_t *attempt, bitstr_t *nodes)
{
	job_record_t *job = attempt->job;
	second_place_t place = { .way = attempt->way,
				 .home = attempt->home->name,
				 .receiver = attempt->owner->name,
				 .door = attempt->receiver->name };
	char *before, *excluded, *text;

	if (is_array_remainder(job))
		compat_split_task(job);
	before = audit_describe(job);
	audit_departure(before, job);
	xfree(before);
	excluded = exclude_others(job->details, attempt->receiver, nodes);
	place.excluded = excluded ? excluded : "";
	place.minutes = give_time_of_home(job, attempt->home);
	text = second_place_spell(&place);
	marker_put(job, QUEUED_VARIABLE, text);
	xfree(text);
	xfree(excluded);
	text = xstrdup_printf("%s,%s", place.home, place.door);
	place_wait_in(job, text, job->assoc_ptr);
	xfree(text);
}

static void leave_after_start(job_record_t *job, const second_place_t *place)
{
	bool is_guest = second_place_is_taken(job, place);

	record_drop_list(job);
	record_set_string(&job->partition,
			  is_guest ? place->door : place->home);
	if (is_guest)
		marker_set(job, place->home, place->receiver);
}

void second_queue_leave(job_record_t *job, const second_place_t *place)
{
	bool holds = second_place_holds(job, place);

	marker_put(job, QUEUED_VARIABLE, NULL);
	include_again(job->details, place->excluded);
	if (!IS_JOB_PENDING(job)) {
		if (holds)
			leave_after_start(job, place);
		return;
	}
	if (place->minutes && job->time_limit == place->minutes &&
	    job->limit_set.time == 1) {
		job->time_limit = NO_VAL;
		job->limit_set.time = 0;
	}
	if (!holds)
		return;
	place_wait_in(job, place->home, job->assoc_ptr);
	place_forget_the_old(job);
}
