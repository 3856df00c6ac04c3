/*
 * What each association has used, with decay and resets. The result does not
 * depend on how often it is read.
 */
#ifndef SPILLWAY_SITE_USAGE_H
#define SPILLWAY_SITE_USAGE_H

#include "contrib/cli/site/site.h"

typedef struct usage usage_t;

usage_t *usage_new(const priority_options_t *options, int associations,
		   double now);
void usage_free(usage_t *usage);

/* Adds to the rate at which the association uses the cluster from now on. */
void usage_change_rate(usage_t *usage, double now, int association,
		       double change);

/* Gives each association's own, in seconds times the rate. */
void usage_read(usage_t *usage, double now, double *amounts);

#endif
