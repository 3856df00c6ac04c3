/* The GPUs and other GRES that the select plugin has picked for a job. */
#ifndef SPILLWAY_GRES_COUNT_H
#define SPILLWAY_GRES_COUNT_H

#include "plugin/scan/layout.h"

/* Returns NULL for a job that asks for no GPU. */
const gres_job_state_t *gres_first_gpus(const layout_t *layout,
					const job_record_t *job);

/* The next two need the TRES read lock. */

/* A new array of the TRES that the job asks for, with those of GRES at 0. */
uint64_t *gres_tres_without(const job_record_t *job);

/* Adds to tres what the job gets on one node, by type too. Returns its GPUs. */
double gres_count(const layout_t *layout, const job_record_t *job, int node,
		  uint64_t *tres);

#endif
