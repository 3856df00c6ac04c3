/* One number or length of time on the command line, held to a range. */
#ifndef SPILLWAY_AMOUNT_H
#define SPILLWAY_AMOUNT_H

#include <stdbool.h>

typedef enum {
	AMOUNT_NUMBER,
	AMOUNT_WHOLE,
	AMOUNT_TIME,	 /* seconds, or as in an option of slurm.conf */
	AMOUNT_FINE_TIME /* the same, or with the unit ms or us */
} amount_kind_t;

typedef struct {
	double lowest, highest;
	amount_kind_t kind;
} amount_range_t;

/*
 * Returns whether the whole text is an amount within the range. value is NAN
 * if it is no amount at all.
 */
bool amount_parse(const char *text, amount_range_t range, double *value);

static inline bool amount_is_time(amount_kind_t kind)
{
	return kind == AMOUNT_TIME || kind == AMOUNT_FINE_TIME;
}

#endif
