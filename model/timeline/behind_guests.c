#include "model/timeline/behind_guests.h"

typedef struct {
	bool fits;
	time_t last_gone, first_left; /* ends of guests */
} outlook_t;

/* With the guests gone that end by then. */
static outlook_t look_at(const node_table_t *table, const request_t *request,
			 const node_set_t *nodes, time_t at)
{
	outlook_t outlook = { .first_left = NEVER };
	tally_t tally = { 0 };

	node_set_each (n, nodes) {
		const node_t *node = &table->nodes[n];
		resources_t free = node_free(node);

		if (!node->usable)
			continue;
		for (int i = node->first_job; i >= 0;
		     i = table->jobs.items[i].next) {
			const node_job_t *job = &table->jobs.items[i];

			if (job->is_guest && job->end <= at) {
				free = resources_add(free, job->amount);
				outlook.last_gone =
					later(outlook.last_gone, job->end);
			} else if (job->is_guest) {
				outlook.first_left =
					earlier(outlook.first_left, job->end);
			}
		}
		tally_add(&tally, request_share(request, node, free));
	}
	outlook.fits = request_met(request, &tally);
	return outlook;
}

time_t behind_guests_until(const node_table_t *table, const request_t *request,
			   const node_set_t *nodes)
{
	outlook_t without = look_at(table, request, nodes, NEVER), with;
	time_t soonest, latest = without.last_gone;

	if (!without.fits || (with = look_at(table, request, nodes, 0)).fits)
		return 0;
	for (soonest = with.first_left; soonest < latest;) {
		outlook_t halfway = look_at(table, request, nodes,
					    soonest + (latest - soonest) / 2);

		if (halfway.fits)
			latest = halfway.last_gone;
		else
			soonest = halfway.first_left;
	}
	return latest;
}
