/* Solves z = map(z) for one number, by secant steps within a bracket. */
#ifndef SPILLWAY_BRACKET_H
#define SPILLWAY_BRACKET_H

/*
 * map(z) - z must be positive far below the root and negative far above it.
 * Returns the argument of the last call of map, which is within tolerance *
 * (1 + |z|) of the root, or NAN on failure.
 */
double bracket_solve(double (*map)(void *context, double z), void *context,
		     double start, double tolerance);

#endif
