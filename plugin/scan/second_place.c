#include "plugin/scan/second_place.h"

#include "plugin/scan/guest_home.h"

bool is_queued_to_preempt(const job_record_t *job)
{
	const char *why = way_name(WAY_PREEMPT);

	return !xstrncmp(guest_text(job, QUEUED_VARIABLE), why, strlen(why));
}

static const char *next_field(char **rest)
{
	return *rest ? strsep(rest, ",") : "";
}

bool second_place_read(const job_record_t *job, second_place_t *place)
{
	char *rest = xstrdup(guest_text(job, QUEUED_VARIABLE));

	if (!rest)
		return false;
	place->text = rest;
	place->way = is_queued_to_preempt(job) ? WAY_PREEMPT : WAY_PATIENCE;
	next_field(&rest);
	place->home = next_field(&rest);
	place->receiver = next_field(&rest);
	place->door = next_field(&rest);
	place->minutes = strtoul(next_field(&rest), NULL, 10);
	place->excluded = rest ? rest : "";
	return true;
}

char *second_place_spell(const second_place_t *place)
{
	return xstrdup_printf("%s,%s,%s,%s,%u,%s", way_name(place->way),
			      place->home, place->receiver, place->door,
			      place->minutes, place->excluded);
}

bool second_place_holds(const job_record_t *job, const second_place_t *place)
{
	const part_record_t *named;

	list_each (named, job->part_ptr_list)
		if (xstrcmp(named->name, place->home) &&
		    xstrcmp(named->name, place->door))
			return false;
	/* Nobody else can have put it in a drained partition alone. */
	return job->part_ptr_list ||
	       (job->part_ptr && !xstrcmp(job->part_ptr->name, place->door) &&
		!(job->part_ptr->state_up & PARTITION_SUBMIT));
}

bool second_place_is_taken(const job_record_t *job, const second_place_t *place)
{
	/* One that is cancelled as it waits points at either partition. */
	return (!IS_JOB_PENDING(job) || IS_JOB_COMPLETING(job)) &&
	       job->node_bitmap && job->part_ptr &&
	       bit_overlap_any(job->node_bitmap, job->part_ptr->node_bitmap) &&
	       !xstrcmp(job->part_ptr->name, place->door) &&
	       second_place_holds(job, place);
}
