/*
 * The record of a job that we have queue in a receiver too. Like a guest's home
 * it is in the job's environment, so it is saved with the list of partitions
 * that it explains:
 *
 *     SPILLWAY_QUEUED=WHY,HOME,RECEIVER,PARTITION,MINUTES,NODES
 */
#ifndef SPILLWAY_SECOND_PLACE_H
#define SPILLWAY_SECOND_PLACE_H

#include "model/rule.h"
#include "plugin/util.h"

#define QUEUED_VARIABLE "SPILLWAY_QUEUED="

typedef struct {
	way_t way;
	const char *home, *receiver;
	const char *door;     /* the partition that was added */
	uint32_t minutes;     /* the time limit that it was given, or 0 */
	const char *excluded; /* the nodes that it was kept off, or "" */
	char *text;	      /* which the strings point into */
} second_place_t;

/* Returns false if the job has none. Otherwise xfree() the text. */
bool second_place_read(const job_record_t *job, second_place_t *place);

/* Returns the variable's value. Free it with xfree(). */
char *second_place_spell(const second_place_t *place);

/* Whether the job names no partition but those two, as we left it. */
bool second_place_holds(const job_record_t *job, const second_place_t *place);

/* Whether Slurm has started it in the partition that we added. */
bool second_place_is_taken(const job_record_t *job,
			   const second_place_t *place);

bool is_queued_to_preempt(const job_record_t *job);

static inline const char *way_name(way_t way)
{
	return way == WAY_PREEMPT ? "preempt" : "patience";
}

#endif
