#include "contrib/cli/report/recalls.h"

#include "contrib/cli/report/events.h"

/* Seconds, for the guest's epilog and Slurm's next pass */
#define TAKEOVER 120

enum {
	GUEST_ENDS,
	OWNER_STARTS
};

/* With no slurm.conf, any may. */
static bool can_preempt(const site_t *site, const run_t *run,
			const run_t *guest)
{
	if (site->preemption == PREEMPT_BY_TIER)
		return site_partition(site, run->job->ran_in)->tier >
		       site_partition(site, guest->job->ran_in)->tier;
	return !site->file || site->preemption == PREEMPT_BY_QOS;
}

static bool share_hardware(const hardware_t *hardware, const run_t *a,
			   const run_t *b)
{
	uint32_t a_count, b_count;
	const int *of_a = hardware_nodes(hardware, a->job, a->owner, &a_count);
	const int *of_b = hardware_nodes(hardware, b->job, b->owner, &b_count);

	if (!hardware->has_nodes)
		return a->owner == b->owner;
	for (uint32_t i = 0; i < a_count; i++)
		for (uint32_t j = 0; j < b_count; j++)
			if (of_a[i] == of_b[j])
				return true;
	return false;
}

static bool is_taken_over(const runs_t *runs, const GArray *events, guint at)
{
	const event_t *end = &g_array_index(events, event_t, at);
	const run_t *guest = &runs->all[end->run];

	while (++at < events->len) {
		const event_t *event = &g_array_index(events, event_t, at);
		const run_t *run = &runs->all[event->run];

		if (event->second - end->second > TAKEOVER)
			break;
		if (event->kind == OWNER_STARTS && run->submit <= guest->end &&
		    can_preempt(runs->hardware->site, run, guest) &&
		    share_hardware(runs->hardware, run, guest))
			return true;
	}
	return false;
}

void recalls_infer(runs_t *runs)
{
	g_autoptr(GArray) events = g_array_new(false, false, sizeof(event_t));
	bool has_doubt = false;

	for (uint32_t i = 0; i < runs->count; i++) {
		const run_t *run = &runs->all[i];
		event_t event =
			run->is_guest
				? event_at(run->end, 0, i, GUEST_ENDS)
				: event_at(run->start, 0, i, OWNER_STARTS);

		has_doubt |= run->may_be_recalled;
		if (run->may_be_recalled || (run->has_run && !run->is_guest))
			g_array_append_val(events, event);
	}
	if (!has_doubt)
		return;
	events_sort(events);
	for (guint i = 0; i < events->len; i++) {
		const event_t *event = &g_array_index(events, event_t, i);

		if (event->kind == GUEST_ENDS)
			runs->all[event->run].is_recalled =
				is_taken_over(runs, events, i);
	}
}
