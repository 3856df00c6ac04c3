#include "plugin/move/victims.h"

resources_t *victims_by_node(const attempt_t *attempt)
{
	resources_t *held = xcalloc(node_record_count + 1, sizeof(*held));
	const job_record_t *victim;

	list_each (victim, attempt->victims) {
		const job_resources_t *resources = victim->job_resrcs;
		uint32_t host = 0;

		if (!resources || !resources->node_bitmap)
			continue;
		bitmap_each (n, resources->node_bitmap)
			held[n] = resources_add(
				held[n], layout_held_on(attempt->layout, victim,
							n, host++));
	}
	return held;
}

/* The scan has counted all that any guest could preempt. */
static void count_as_room(attempt_t *attempt)
{
	resources_t *held = victims_by_node(attempt), room = { 0 };
	partition_view_t *view = &attempt->view;

	array_each (n, attempt->owner->nodes)
		room = resources_add(room, held[*n]);
	view->allocated = resources_add(
		view->allocated,
		resources_sub(view->preemptable,
			      resources_min(room, view->preemptable)));
	xfree(held);
}

void victims_find(attempt_t *attempt)
{
	attempt->victims = slurm_find_preemptable_jobs(attempt->job);
	attempt->view = attempt->cluster->views[attempt->to];
	if (attempt->view.preemptable.cpus > 0)
		count_as_room(attempt);
}
