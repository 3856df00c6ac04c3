/* The figures of a report. NAN is unknown. */
#ifndef SPILLWAY_REPORT_TOTALS_H
#define SPILLWAY_REPORT_TOTALS_H

#include "contrib/cli/report/runs.h"

enum {
	PERIOD_STEPS = 120
};

/* Of the guests of one owner, of one home, or of both */
typedef struct {
	double runs;  /* that overlap the period */
	double moves; /* those that started in it */
	double cpu_hours, gpu_hours;
	double recalls, lost_cpu_hours, lost_gpu_hours;
	double hours_gained;
	double lost_markers;
} guest_sum_t;

typedef struct {
	const char *name;
	bool is_owner, is_borrower; /* and is to be shown as one */
	resources_t size;	    /* 0 if unknown */
	guest_sum_t lent, borrowed;
	guest_sum_t *by_home; /* of lent; NULL if it had no guest */
	double own_jobs;      /* that waited or started in the period */
	double delayed_jobs, delay_hours;
	double longest_delay;		/* seconds */
	double lent_cpus[PERIOD_STEPS]; /* the mean in each part of the period
					 */
} party_t;

typedef struct {
	period_t period;
	party_t *parties; /* for each partition */
	int count;
	GPtrArray *notes; /* sentences on what the figures lack */
} totals_t;

/* With only_owner not -1, it counts the guests of that owner alone. */
totals_t *totals_new(const runs_t *runs, period_t period, int only_owner);
void totals_free(totals_t *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(totals_t, totals_free)

static inline double totals_hours(const totals_t *totals)
{
	return (totals->period.until - totals->period.since) / 3600;
}

/* The share of so many CPUs or GPUs that these hours are. */
static inline double totals_share(const totals_t *totals, double hours,
				  double size)
{
	return size > 0 ? hours / size / totals_hours(totals) : NAN;
}

#endif
