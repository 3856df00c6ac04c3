/* Unequal partitions, as --partition gives them. */
#ifndef SPILLWAY_SOLVE_PARTITIONS_H
#define SPILLWAY_SOLVE_PARTITIONS_H

#include "contrib/cli/solve/fields.h"

enum {
	MOST_PARTITIONS = 1000
};

typedef struct {
	char *name;
	record_t given;
	GArray *give; /* int */
} given_partition_t;

/*
 * Reads each "NAME:KEY=VALUE,..." into an array of given_partition_t. If none
 * has a route, each gives to all, beginning with the one after it.
 */
GArray *partitions_parse(char **texts, GError **error);

#endif
