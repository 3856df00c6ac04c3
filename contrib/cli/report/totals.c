#include "contrib/cli/report/totals.h"

#include "contrib/cli/report/delays.h"
#include "contrib/cli/report/gains.h"

#define HOUR 3600

static void add_guest(guest_sum_t *sum, const run_t *run, period_t period,
		      double gain)
{
	double hours = period_overlap(period, run->start, run->end) / HOUR;

	sum->runs++;
	sum->moves += period_has(period, run->start);
	sum->cpu_hours += run->amount.cpus * hours;
	sum->gpu_hours += run->amount.gpus * hours;
	sum->hours_gained += gain / HOUR;
	sum->lost_markers += run->lost_marker;
	if (!run->is_recalled || !period_has_end(period, run->end))
		return;
	sum->recalls++;
	sum->lost_cpu_hours += run->amount.cpus * run->job->run / HOUR;
	sum->lost_gpu_hours += run->amount.gpus * run->job->run / HOUR;
}

static void add_over_time(party_t *owner, const run_t *run, period_t period)
{
	double step = (period.until - period.since) / PERIOD_STEPS;

	for (int i = (int) (MAX(run->start - period.since, 0) / step);
	     i < PERIOD_STEPS && period.since + i * step < run->end; i++) {
		period_t part = { period.since + i * step,
				  period.since + (i + 1) * step };

		owner->lent_cpus[i] +=
			run->amount.cpus / step *
			period_overlap(part, run->start, run->end);
	}
}

static void add_guests(totals_t *totals, const runs_t *runs, int only_owner)
{
	g_autofree double *gains = gains_measure(runs, totals->period);

	for (uint32_t i = 0; i < runs->count; i++) {
		const run_t *run = &runs->all[i];
		party_t *owner = &totals->parties[run->owner];
		party_t *home = &totals->parties[run->home];

		if (!run->is_guest || !run_is_within(run, totals->period) ||
		    (only_owner >= 0 && run->owner != only_owner))
			continue;
		owner->is_owner = home->is_borrower = true;
		if (!owner->by_home)
			owner->by_home = g_new0(guest_sum_t, totals->count);
		add_guest(&owner->lent, run, totals->period, gains[i]);
		add_guest(&owner->by_home[run->home], run, totals->period,
			  gains[i]);
		add_guest(&home->borrowed, run, totals->period, gains[i]);
		add_over_time(owner, run, totals->period);
	}
}

static void add_delays(totals_t *totals, const runs_t *runs)
{
	bool *owners = g_new(bool, (guint) totals->count);
	g_autofree double *delays = NULL;

	for (int i = 0; i < totals->count; i++)
		owners[i] = totals->parties[i].size.cpus > 0 &&
			    totals->parties[i].is_owner;
	delays = delays_measure(runs, owners, totals->period);
	g_free(owners);
	for (uint32_t i = 0; i < runs->count; i++) {
		const run_t *run = &runs->all[i];
		party_t *home = &totals->parties[run->home];

		home->own_jobs += period_has(totals->period, run->start) ||
				  period_overlap(totals->period, run->submit,
						 run->start) > 0;
		home->delayed_jobs += delays[i] > 0;
		home->delay_hours += delays[i] / HOUR;
		home->longest_delay = MAX(home->longest_delay, delays[i]);
	}
}

static void mark_unknown(party_t *party, bool has_starts)
{
	if (party->size.cpus > 0 && has_starts)
		return;
	party->delayed_jobs = party->delay_hours = party->longest_delay =
		party->borrowed.hours_gained = NAN;
}

totals_t *totals_new(const runs_t *runs, period_t period, int only_owner)
{
	const site_t *site = runs->hardware->site;
	totals_t *totals = g_new(totals_t, 1);

	*totals = (totals_t){ period, g_new0(party_t, site->partitions->len),
			      (int) site->partitions->len,
			      g_ptr_array_new_with_free_func(g_free) };
	for (int i = 0; i < totals->count; i++) {
		const partition_settings_t *settings =
			hardware_settings(runs->hardware, i);
		party_t *party = &totals->parties[i];

		party->name = site_partition(site, i)->name;
		party->size = site_partition(site, i)->size;
		party->is_owner = only_owner >= 0
					  ? i == only_owner
					  : settings && settings->take_count;
		party->is_borrower =
			only_owner < 0 && settings && settings->give_count;
	}
	add_guests(totals, runs, only_owner);
	add_delays(totals, runs);
	for (int i = 0; i < totals->count; i++)
		mark_unknown(&totals->parties[i], runs->has_starts);
	return totals;
}

void totals_free(totals_t *totals)
{
	for (int i = 0; i < totals->count; i++)
		g_free(totals->parties[i].by_home);
	g_free(totals->parties);
	g_ptr_array_unref(totals->notes);
	g_free(totals);
}
