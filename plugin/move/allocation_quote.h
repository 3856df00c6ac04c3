/*
 * What a waiting job would get in a partition once there is room, by asking the
 * select plugin about each kind of node there. The answers are remembered by
 * the job's size. Everything here needs the write locks and an attached layout.
 */
#ifndef SPILLWAY_ALLOCATION_QUOTE_H
#define SPILLWAY_ALLOCATION_QUOTE_H

#include "model/no_worse_off.h"
#include "plugin/scan/layout.h"

typedef struct {
	home_range_t range;
	uint32_t most_nodes;
	uint64_t cpus_per_gpu,
		memory_per_gpu; /* the defaults that apply, or 0 */
	uint64_t *most_tres;	/* valid until the next quote is made */
} quote_t;

typedef struct quotes quotes_t;

quotes_t *quotes_create(void);
void quotes_free(quotes_t *quotes);

/* Leaves the job as it was. Returns NULL if it could never run there. */
const quote_t *quote_for(quotes_t *quotes, const layout_t *layout,
			 job_record_t *job, const partition_t *partition);

/* Whether quote_for() has the answer at hand. */
bool quote_is_known(const quotes_t *quotes, const job_record_t *job,
		    const partition_t *partition);

#endif
