/* The numbers and times that `spillway tune` takes, singly or as lists. */
#ifndef SPILLWAY_TUNE_AMOUNT_LIST_H
#define SPILLWAY_TUNE_AMOUNT_LIST_H

#include <glib.h>
#include <stdbool.h>

#include "contrib/cli/amount.h"

typedef struct {
	const char *option;
	const char *fallback; /* NULL if the option is required */
	amount_range_t range;
} amount_spec_t;

/*
 * Fills count values from text, which may be NULL and holds either that many
 * or one for all.
 */
bool amount_list_parse(const amount_spec_t *spec, const char *text,
		       double *values, size_t count, GError **error);

#endif
