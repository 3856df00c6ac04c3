#include "model/markov/correction.h"

#include <math.h>
#include <stdlib.h>

/* Beyond this a pool's slots are merged, as a chain counts them in an int. */
#define MOST_SLOTS 1e9

typedef struct {
	double slots, capacity, arrivals;
} pool_t;

static void pool_add(pool_t *pool, const station_t *station)
{
	pool->slots += station->slots;
	pool->capacity += station->slots * station->speed;
	pool->arrivals += station->arrivals;
}

/* Breadth first. marks[j] is origin + 1 once j is in found. */
static pool_t pool_around(const station_t *stations, int count, int origin,
			  int *found, int *marks)
{
	pool_t pool = { 0 };
	int next = 0, size = 0;

	found[size++] = origin;
	marks[origin] = origin + 1;
	for (int hop = 0; hop < CORRECTION_HOPS; hop++) {
		for (int end = size; next < end && size < count; next++) {
			const station_t *station = &stations[found[next]];

			for (int k = 0; k < station->give_count; k++) {
				int j = station->give[k];

				if (marks[j] != origin + 1) {
					marks[j] = origin + 1;
					found[size++] = j;
				}
			}
		}
	}
	for (int k = 0; k < size; k++)
		pool_add(&pool, &stations[found[k]]);
	return pool;
}

double correction_pooled_wait(double slots, double capacity, double load)
{
	station_t pool = { .slots = fmin(slots, MOST_SLOTS),
			   .arrivals = load * capacity };

	pool.speed = capacity / pool.slots;
	if (load >= 1)
		return INFINITY;
	return load > 0 ? station_queue_alone(&pool) / pool.arrivals : 0;
}

correction_t correction_between(double pooled, double alone)
{
	if (pooled >= alone)
		return (correction_t){ alone, 0 };
	return (correction_t){ pooled, 1 - pooled / alone };
}

bool correction_find(const station_t *stations, int count,
		     correction_t *correction)
{
	int *found = calloc(2 * (size_t) count, sizeof(int));
	double pooled = 0, alone = 0;
	pool_t all = { 0 };

	if (!found)
		return false;
	for (int i = 0; i < count; i++)
		pool_add(&all, &stations[i]);
	for (int i = 0; i < count; i++) {
		pool_t pool;

		if (stations[i].arrivals <= 0)
			continue;
		pool = pool_around(stations, count, i, found, found + count);
		pooled += stations[i].arrivals *
			  correction_pooled_wait(
				  pool.slots, pool.capacity,
				  fmin(pool.arrivals / pool.capacity,
				       all.arrivals / all.capacity));
		alone += station_queue_alone(&stations[i]);
	}
	free(found);
	*correction =
		correction_between(pooled / all.arrivals, alone / all.arrivals);
	return true;
}

double correction_apply(correction_t correction, double wait)
{
	return isinf(wait) ? wait : correction.floor + correction.slope * wait;
}
