/* Plain decimal numbers, and the ranges that input is held to. */
#ifndef SPILLWAY_NUMBER_H
#define SPILLWAY_NUMBER_H

#include <stdbool.h>

typedef struct {
	double lowest, highest;
	bool is_whole;
} number_range_t;

/*
 * Reads up to nine digits and any fraction. Unlike strtod(), it takes no sign,
 * exponent, hex, "inf" or "nan". Returns where the number ends, or NULL.
 */
const char *number_scan(const char *text, double *number);

/* NAN is in no range. */
bool number_in_range(double number, number_range_t range);

#endif
