/*
 * Wide jobs seldom meet a hole that fits them. So a job that has waited for a
 * receiver's spillway_patience queues there too, and Slurm drains nodes for it.
 */
#ifndef SPILLWAY_PATIENCE_H
#define SPILLWAY_PATIENCE_H

#include "model/rule.h"

/* No job of the donor queues twice before it has waited so long. */
double patience_least(const settings_t *settings, int from);

/* Call after rule_pass(). Returns how many jobs now queue twice that did not.
 */
size_t patience_pass(const settings_t *settings, partition_view_t *views,
		     double now, const rule_host_t *host);

#endif
