/* Finds y = map(y) in the unit cube, by Anderson acceleration where it can. */
#ifndef SPILLWAY_FIXED_POINT_H
#define SPILLWAY_FIXED_POINT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
	void (*map)(void *context, const double *y, double *image);
	void *context;
	size_t size;
	double tolerance; /* on the largest |map(y) - y| */
	bool monotone;	  /* plain iteration then needs no damping */
	int sweeps; /* if not 0, give up after this many from the start given */
	double *scratch; /* FIXED_POINT_SCRATCH * size doubles */
} fixed_point_t;

enum {
	FIXED_POINT_DEPTH = 5,
	FIXED_POINT_SCRATCH = 2 * FIXED_POINT_DEPTH + 4
};

/*
 * Starts from y, and again from zero if that fails. On success y is the
 * argument of the last call of map. Returns false if nothing converged.
 */
bool fixed_point_solve(const fixed_point_t *problem, double *y);

#endif
