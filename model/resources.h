/* Amounts of the three things that can fill a partition. */
#ifndef SPILLWAY_RESOURCES_H
#define SPILLWAY_RESOURCES_H

#include <math.h>
#include <stdbool.h>

typedef struct {
	double cpus;
	double memory; /* MB; 0 where memory is not scheduled */
	double gpus;
} resources_t;

static inline resources_t resources_add(resources_t a, resources_t b)
{
	return (resources_t){ a.cpus + b.cpus, a.memory + b.memory,
			      a.gpus + b.gpus };
}

static inline resources_t resources_scale(resources_t a, double factor)
{
	return (resources_t){ a.cpus * factor, a.memory * factor,
			      a.gpus * factor };
}

static inline resources_t resources_sub(resources_t a, resources_t b)
{
	return resources_add(a, resources_scale(b, -1));
}

static inline resources_t resources_min(resources_t a, resources_t b)
{
	return (resources_t){ fmin(a.cpus, b.cpus), fmin(a.memory, b.memory),
			      fmin(a.gpus, b.gpus) };
}

static inline resources_t resources_max(resources_t a, resources_t b)
{
	return (resources_t){ fmax(a.cpus, b.cpus), fmax(a.memory, b.memory),
			      fmax(a.gpus, b.gpus) };
}

/* A resource that is not needed never stands in the way. */
static inline bool resources_fit(resources_t need, resources_t room)
{
	return (need.cpus <= room.cpus || need.cpus <= 0) &&
	       (need.memory <= room.memory || need.memory <= 0) &&
	       (need.gpus <= room.gpus || need.gpus <= 0);
}

/* The share of capacity that load takes, in its fullest resource. */
static inline double resources_level(resources_t load, resources_t capacity)
{
	double level;

	if (capacity.cpus <= 0)
		return INFINITY;
	level = load.cpus / capacity.cpus;
	if (capacity.memory > 0)
		level = fmax(level, load.memory / capacity.memory);
	if (capacity.gpus > 0)
		level = fmax(level, load.gpus / capacity.gpus);
	return level;
}

#endif
