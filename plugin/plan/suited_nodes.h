/*
 * The nodes of a partition on which a job may run, by its features and GRES.
 * Slurm refreshes the bitmaps of the job's features, so hold the write locks.
 */
#ifndef SPILLWAY_SUITED_NODES_H
#define SPILLWAY_SUITED_NODES_H

#include "model/timeline/request.h"
#include "plugin/scan/layout.h"

typedef enum {
	FEATURES_ACTIVE, /* no node is rebooted for a guest */
	FEATURES_ANY
} features_t;

/*
 * Each of these gives some of the partition's nodes, and fewer than the one
 * before, or NULL if they lack something that the job insists on.
 */

/* Those that backfill hands to the select plugin. */
bitstr_t *nodes_considered(const job_record_t *job,
			   const partition_t *partition);

/* Those that also have its GRES. */
bitstr_t *nodes_suited(const job_record_t *job, const partition_t *partition,
		       features_t features);

/* The same, but only those that it names, if they will do. */
bitstr_t *nodes_wanted(const layout_t *layout, const job_record_t *job,
		       const request_t *request, const partition_t *partition);

/*
 * For a job whose nodes must all agree in one of several features, as in
 * "[a|b]": the nodes that have any. Otherwise NULL. Call it after one of the
 * above.
 */
bitstr_t *nodes_of_alternatives(const job_record_t *job);

#endif
