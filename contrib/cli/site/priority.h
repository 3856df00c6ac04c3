/* priority/multifactor: jobs' priorities, and the usage behind fair share. */
#ifndef SPILLWAY_SITE_PRIORITY_H
#define SPILLWAY_SITE_PRIORITY_H

#include "contrib/cli/site/membership.h"
#include "contrib/cli/site/priority_flags.h"

typedef struct priorities priorities_t;

/*
 * Nobody has any usage at first, and resets of usage are counted from now. The
 * arguments must outlive it.
 */
priorities_t *priorities_new(const site_t *site, memberships_t *memberships,
			     double now);
void priorities_free(priorities_t *priorities);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(priorities_t, priorities_free)

/* A job begins to run at this billing rate, or with a negative one, stops. */
void priorities_charge(priorities_t *priorities, double now,
		       const membership_t *member, double rate);

/* Works out fair share afresh, as Slurm does in each PriorityCalcPeriod. */
void priorities_recalculate(priorities_t *priorities, double now);

/* What a job's size adds in a partition. It does not change as the job waits.
 */
double priority_of_size(const priorities_t *priorities, int partition,
			resources_t amount, uint32_t nodes, double limit);

/* What its owner and partition add, as of the last recalculation. */
double priority_of_member(const priorities_t *priorities,
			  const membership_t *member);

static inline double priority_of_age(const priority_options_t *options,
				     double waited)
{
	return waited < options->max_age
		       ? options->age * waited / options->max_age
		       : options->age;
}

#endif
