/* Sends requeued guests home. This is done in every mode, to undo our own move.
 */
#ifndef SPILLWAY_HOMECOMING_H
#define SPILLWAY_HOMECOMING_H

#include "plugin/balancer.h"

/* For the guests that the last scan found pending. Takes the write locks
 * itself. */
void homecoming_run(balancer_t *balancer);

#endif
