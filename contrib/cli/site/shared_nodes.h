/*
 * Groups nodes into pools by the partitions that have them. A partition may
 * have nodes that its jobs never used. To take those for another's alone would
 * show a gain that is not there, so doubt is settled in favour of sharing.
 */
#ifndef SPILLWAY_SITE_SHARED_NODES_H
#define SPILLWAY_SITE_SHARED_NODES_H

#include "contrib/cli/site/node_use.h"
#include "contrib/cli/site/pools.h"

/*
 * Gives each partition at least one pool, as yet of no size. Sets is_widened
 * for those that get nodes on which they ran no job. Returns each node's pool.
 */
GPtrArray *shared_nodes_group(const node_use_t *use, pools_t *pools,
			      bool *is_widened);

#endif
