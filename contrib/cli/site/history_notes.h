/* Says what was inferred of a site, in notes that do not grow with its size. */
#ifndef SPILLWAY_SITE_HISTORY_NOTES_H
#define SPILLWAY_SITE_HISTORY_NOTES_H

#include "contrib/cli/site/node_use.h"
#include "contrib/cli/site/pools.h"
#include "contrib/cli/site/site.h"

/* The arrays are by partition. */
typedef struct {
	site_t *site;
	const node_use_t *use;
	const pools_t *pools;
	const uint32_t *given; /* sizes, or 0 */
	const bool *is_widened;
} inference_t;

void history_notes_add(const inference_t *inference);

#endif
