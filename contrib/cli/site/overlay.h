/*
 * A site with the partitions that one policy adds to it. They lie over the
 * nodes of their lenders, and come after the site's own partitions.
 */
#ifndef SPILLWAY_SITE_OVERLAY_H
#define SPILLWAY_SITE_OVERLAY_H

#include "contrib/cli/site/site.h"

typedef struct {
	site_t site; /* shares all but the list of partitions with the base */
	const site_t *base;
	bool has_lowest_tier;
} overlay_t;

/* The base must outlive it. */
void overlay_init(overlay_t *overlay, const site_t *base);
void overlay_destroy(overlay_t *overlay);

/* Adds the part of a guest partition that is the lender's, if there is any. */
void overlay_add_part(overlay_t *overlay, int guest_partition, int lender);

/*
 * Returns the index of a new partition that admits everybody. If it yields, it
 * has the lowest tier, and any other job requeues its jobs.
 */
int overlay_add_open(overlay_t *overlay, const int *lenders, int count,
		     bool yields);

#endif
