/* What the plugin has done and cost since it was loaded, and the timed locks.
 */
#ifndef SPILLWAY_COUNTERS_H
#define SPILLWAY_COUNTERS_H

#include "model/reason.h"
#include "plugin/util.h"

enum {
	HOLD_BUCKETS = 8
};

/* Upper bounds in seconds; the last is infinite. */
extern const double hold_bounds[HOLD_BUCKETS];

typedef enum {
	HOLD_READ,
	HOLD_WRITE,
	HOLD_KINDS
} hold_kind_t;

typedef struct {
	uint64_t buckets[HOLD_BUCKETS]; /* each hold is in one only */
	double seconds;
} hold_times_t;

typedef struct {
	hold_times_t holds[HOLD_KINDS];
	double locked_at;

	uint64_t refusals[REASON_COUNT];
	uint64_t returns;
	uint64_t probes; /* tries that started nothing */
	double probe_seconds;
	double start_seconds; /* in tries that did */
	uint64_t solves;
	double solve_seconds;
} counters_t;

/* Both kinds read the configuration, the partitions and the federation. */
void counted_lock(counters_t *counters, hold_kind_t kind);
void counted_unlock(counters_t *counters, hold_kind_t kind);

#endif
