/* What the limits of associations and QOSs count, and how limits combine. */
#ifndef SPILLWAY_SITE_TRES_H
#define SPILLWAY_SITE_TRES_H

#include <stdint.h>

#include "contrib/cli/site/site.h"

/* What limits count. As a limit, INFINITY is none. */
typedef struct {
	resources_t amount;
	double nodes, jobs;
} tres_t;

/* A limit on running jobs together, such as GrpTRES or MaxJobsPerUser. */
typedef struct {
	uint32_t counter; /* from 0; equal for all jobs that count together */
	/* A job counts even where another limit overrides this one for it. */
	tres_t most;
	bool is_of_partition; /* from its QOS, or from an association for it */
} shared_limit_t;

static inline tres_t tres_all(double value)
{
	return (tres_t){ { value, value, value }, value, value };
}

static inline tres_t tres_combine(tres_t a, tres_t b,
				  double (*combine)(double, double))
{
	return (tres_t){ { combine(a.amount.cpus, b.amount.cpus),
			   combine(a.amount.memory, b.amount.memory),
			   combine(a.amount.gpus, b.amount.gpus) },
			 combine(a.nodes, b.nodes),
			 combine(a.jobs, b.jobs) };
}

static inline double limit_or(double limit, double otherwise)
{
	return isinf(limit) ? otherwise : limit;
}

static inline bool tres_is_limited(tres_t limit)
{
	return isfinite(limit.amount.cpus) || isfinite(limit.amount.memory) ||
	       isfinite(limit.amount.gpus) || isfinite(limit.nodes) ||
	       isfinite(limit.jobs);
}

static inline tres_t tres_of_site(const site_t *site)
{
	tres_t total = { .nodes = site->nodes->len };

	for (int node = 0; node < (int) site->nodes->len; node++)
		total.amount = resources_add(
			total.amount,
			site_kind(site, site_kind_index(site, node))->size);
	return total;
}

#endif
