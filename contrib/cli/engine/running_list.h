/* Running jobs, in the order in which their limits end. */
#ifndef SPILLWAY_ENGINE_RUNNING_LIST_H
#define SPILLWAY_ENGINE_RUNNING_LIST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
	double end; /* by its limit */
	uint32_t job;
	int first_part; /* in its zone's table, or -1 if it has ended */
} running_t;

/* Jobs that have ended keep their places for a while. Begins as all zeros. */
typedef struct {
	running_t *items;
	size_t count, room;
	size_t live;
} running_list_t;

void running_add(running_list_t *list, running_t job);

/* Returns its first part, or -1 if there is no such job. */
int running_remove(running_list_t *list, uint32_t job, double end);

/* The place of the first entry that ends later, live or not. */
size_t running_first_after(const running_list_t *list, double time);

/* The first end after then, or INFINITY. */
double running_next_end(const running_list_t *list, double time);

#endif
