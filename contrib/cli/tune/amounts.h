/* The numbers and times that `spillway tune` takes, singly or as lists. */
#ifndef SPILLWAY_TUNE_AMOUNTS_H
#define SPILLWAY_TUNE_AMOUNTS_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
	const char *option;
	const char *fallback; /* NULL if the option is required */
	double lowest, highest;
	enum {
		AMOUNT_NUMBER,
		AMOUNT_WHOLE,
		AMOUNT_TIME /* seconds, or with a unit from us up */
	} kind;
} amount_spec_t;

/*
 * Fills count values from text, which may be NULL and holds either that many
 * or one for all.
 */
bool amounts_parse(const amount_spec_t *spec, const char *text, double *values,
		   size_t count, GError **error);

#endif
