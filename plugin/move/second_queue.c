#include "plugin/move/second_queue.h"

#include "plugin/move/guest_marker.h"
#include "plugin/move/job_record.h"
#include "plugin/move/new_place.h"
#include "plugin/move/record_audit.h"
#include "plugin/scan/eligibility.h"

/*
 * Returns the names of those that the partition has now, or NULL. The bitmap,
 * which Slurm does not save, also covers any that it may be given later.
 */
static char *exclude_others(const attempt_t *attempt, bitstr_t *nodes)
{
	job_details_t *details = attempt->job->details;
	bitstr_t *others = bit_copy(nodes);
	char *names = NULL;

	bit_or(others, attempt->home->bitmap);
	bit_not(others);
	if (!details->exc_node_bitmap)
		details->exc_node_bitmap = bit_alloc(bit_size(others));
	bit_or(details->exc_node_bitmap, others);
	bit_and(others, attempt->receiver->bitmap);
	if (bit_ffs(others) >= 0) {
		names = bitmap2node_name(others);
		xstrfmtcat(details->exc_nodes, "%s%s",
			   details->exc_nodes ? "," : "", names);
	}
	FREE_NULL_BITMAP(others);
	return names;
}

/* A list that its user has written since is left alone. */
static void include_again(job_details_t *details, const char *names)
{
	char *all = details->exc_nodes;
	char *ours = all && *names && strlen(all) >= strlen(names)
			     ? all + strlen(all) - strlen(names)
			     : NULL;

	if (ours && !strcmp(ours, names)) {
		if (ours == all)
			xfree(details->exc_nodes);
		else if (ours[-1] == ',')
			ours[-1] = '\0';
	}
	FREE_NULL_BITMAP(details->exc_node_bitmap);
	/* In a reconfigure there are no nodes, and Slurm does this next. */
	if (details->exc_nodes && node_record_count)
		details->exc_node_bitmap =
			compat_nodes_named(details->exc_nodes);
}

/* Its user has sent it to a partition whose nodes we had excluded. */
static void release_if_held_by_exclusion(job_record_t *job)
{
	if (job->priority || job->direct_set_prio ||
	    job->state_reason != FAIL_BAD_CONSTRAINTS)
		return;
	job->state_reason = WAIT_NO_REASON;
	xfree(job->state_desc);
	set_job_prio(job);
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
	excluded = exclude_others(attempt, nodes);
	place.excluded = excluded ? excluded : "";
	place.minutes = give_time_of_home(job, attempt->home);
	text = second_place_spell(&place);
	marker_put(job, QUEUED_VARIABLE, text);
	xfree(text);
	xfree(excluded);
	/* Slurm would keep the rate of a run that it has had at home. */
	job->billable_tres = NO_VAL;
	text = xstrdup_printf("%s,%s", place.home, place.door);
	place_wait_in(job, text, job->assoc_ptr);
	xfree(text);
}

static part_record_t *named(const job_record_t *job, const char *name)
{
	part_record_t *partition;

	list_each (partition, job->part_ptr_list)
		if (!xstrcmp(partition->name, name))
			return partition;
	return NULL;
}

bool second_queue_select(job_record_t *job, const second_place_t *place)
{
	part_record_t *door = named(job, place->door);

	if (!door || !job_independent(job))
		return false;
	acct_policy_handle_accrue_time(job, false);
	job->part_ptr = door;
	record_use_constraint(job);
	return job_limits_check(&job, false) == WAIT_NO_REASON &&
	       !license_job_test(job, time(NULL), true) &&
	       compat_select_nodes(job) == SLURM_SUCCESS;
}

bool second_queue_is_all_it_has(const job_record_t *job,
				const second_place_t *place)
{
	return IS_JOB_PENDING(job) && second_place_holds(job, place) &&
	       !find_part_record((char *) place->home);
}

/* One that was cancelled as it waited can yet be requeued where it points. */
static void leave_after_start(job_record_t *job, const second_place_t *place)
{
	bool is_guest = second_place_is_taken(job, place);
	part_record_t *home = named(job, place->home);

	/* A requeue has counted it as submitted to both again. */
	if (IS_JOB_PENDING(job))
		place_wait_in(job, place->door, job->assoc_ptr);
	record_drop_list(job);
	if (is_guest)
		marker_set(job, place->home, place->receiver);
	else
		job->part_ptr = home;
	record_set_string(&job->partition,
			  is_guest ? place->door : place->home);
}

void second_queue_leave(job_record_t *job, const second_place_t *place)
{
	bool holds = second_place_holds(job, place);

	if (second_queue_is_all_it_has(job, place))
		return;
	marker_put(job, QUEUED_VARIABLE, NULL);
	include_again(job->details, place->excluded);
	if (!IS_JOB_PENDING(job) || second_place_is_taken(job, place)) {
		if (holds)
			leave_after_start(job, place);
		return;
	}
	if (place->minutes && job->time_limit == place->minutes &&
	    job->limit_set.time == 1) {
		job->time_limit = NO_VAL;
		job->limit_set.time = 0;
	}
	release_if_held_by_exclusion(job);
	/* A reconfigure takes the list away, but not its priorities. */
	if (!job->part_ptr_list)
		record_drop_list(job);
	if (!holds)
		return;
	place_wait_in(job, place->home, job->assoc_ptr);
	place_forget_the_old(job);
}
