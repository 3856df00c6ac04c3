/*
 * The Markov model of partitions that routes join. A moved job keeps its size,
 * so all stations serve one typical job, whose run time is the unit of time.
 */
#ifndef SPILLWAY_TUNER_MODEL_H
#define SPILLWAY_TUNER_MODEL_H

#include "model/markov/correction.h"
#include "model/markov/network.h"
#include "model/tuned_partition.h"

typedef struct {
	const settings_t *settings;
	tuned_partition_t *partitions; /* all of them, with their workloads */
	const int *members;
	int count;
	double probe_cost;
} tuner_group_t;

/* A member that has capacity. */
typedef struct {
	const partition_settings_t *settings;
	tuned_partition_t *partition;
	knobs_t knobs; /* to try; what the admin has fixed overrides them */
	double queue_alone;
} tuner_site_t;

typedef struct {
	int count;
	tuner_site_t *sites;
	network_t *network; /* a station per site; NULL if there is no load */
	double run;	    /* seconds */
	double probe_cost;

	double wait, cost; /* of the last solve, in run times */
	double untuned_cost;

	int resource; /* the one that measures sizes */
	int *routes, *station_of;
	correction_t correction;
	bool corrected; /* whether correction is that of the routes in use */
} tuner_model_t;

/* Returns false when out of memory. Clear the model in either case. */
bool tuner_model_build(tuner_model_t *model, const tuner_group_t *group);
void tuner_model_clear(tuner_model_t *model);

/*
 * Sizes the stations' slots by single jobs, or by the bursts in which they
 * come. A model is built with the latter.
 */
void tuner_model_size(tuner_model_t *model, bool by_bursts);

/*
 * Solves for the sites' knobs. Returns what waits, moves and probes cost a job,
 * in run times: infinite if a station is saturated, and NAN on failure.
 */
double tuner_model_cost(tuner_model_t *model);

/*
 * The same for knobs that are only of use if they cost less than bound. Gives
 * up early, with an infinite cost, on those that cannot or are near saturation.
 */
double tuner_model_try(tuner_model_t *model, double bound);

/* For the knobs last solved. */
forecast_t tuner_model_forecast(const tuner_model_t *model, int site);

#endif
