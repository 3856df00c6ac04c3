/*
 * What the site's select plugin would give a job, found by asking it. These
 * change the job's record as a start does, so call them after record_save().
 * They need the write locks, and the job must point at the partition in
 * question.
 */
#ifndef SPILLWAY_ALLOCATION_H
#define SPILLWAY_ALLOCATION_H

#include "plugin/scan/layout.h"

typedef struct {
	int node;
	resources_t amount;
} portion_t;

typedef struct {
	bitstr_t *nodes;
	uint32_t node_count;
	uint16_t threads; /* the most that a core of those has */
	double cpus, gpus;
	double memory;	/* that it can count on, even where none is scheduled */
	uint64_t *tres; /* as accounting would record them */
	double billing;

	/* What nobody else could then have; by node only from allocation_now()
	 */
	ARRAY(portion_t) portions;
	resources_t held;
} allocation_t;

/* On some of the nodes, as they are. Returns false if the job does not fit. */
bool allocation_now(const layout_t *layout, job_record_t *job, bitstr_t *among,
		    uint32_t most_nodes, allocation_t *allocation);

/* On as few of them as will do, once the jobs there have ended. */
bool allocation_when_free(const layout_t *layout, job_record_t *job,
			  bitstr_t *among, allocation_t *allocation);

/*
 * When it could start on those nodes by the limits of the jobs there, or with
 * now, only at once; or NEVER. victims may be NULL. Leaves the record as it
 * was.
 */
time_t allocation_start(const layout_t *layout, job_record_t *job,
			bitstr_t *among, list_t *victims, bool now);

void allocation_free(allocation_t *allocation);

/* The rate at which a partition bills those TRES. Takes no lock. */
double allocation_bill(uint64_t *tres, const part_record_t *partition);

#endif
