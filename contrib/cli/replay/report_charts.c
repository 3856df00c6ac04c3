#include "contrib/cli/replay/report_charts.h"

#include <gsl/gsl_sort.h>

#include "contrib/cli/chart.h"
#include "contrib/cli/engine/sim.h"

enum {
	BINS = 100,
	SAMPLES_PER_BIN = 32,
	/* More would not be legible; those with the most jobs are shown. */
	MAX_LINES = 8,
	MAX_BAR_GROUPS = 16,
	CHART_HEIGHT = 320
};

typedef struct {
	double sum[BINS], count[BINS];
} means_t;

typedef struct {
	const policy_t *policy;
	means_t waits; /* by time of submission */
	means_t tracks[TRACK_COUNT][MAX_LINES];
} run_t;

struct recording {
	const replay_setup_t *setup;
	double start, span;
	size_t shown[MAX_LINES], shown_count; /* partitions */
	GArray *runs; /* run_t; the last is the one under way */
};

typedef struct {
	const char *name;
	double seconds;
} unit_t;

static unit_t unit_for(double seconds)
{
	static const unit_t units[] = { { "days", 86400 },
					{ "hours", 3600 },
					{ "minutes", 60 } };

	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (seconds >= 3 * units[i].seconds)
			return units[i];
	return (unit_t){ "seconds", 1 };
}

/* Puts up to limit partitions in shown, in their usual order. */
static size_t busiest(const replay_setup_t *setup, size_t *shown, size_t limit)
{
	size_t count = setup->settings->partition_count, taken = 0;
	double jobs[TRACE_MAX_PARTITIONS] = { 0 };

	for (size_t i = 0; i < setup->trace->jobs->len; i++)
		jobs[g_array_index(setup->trace->jobs, trace_job_t, i).home]++;
	gsl_sort_largest_index(shown, MIN(limit, count), jobs, 1, count);
	for (size_t i = 0; i < MIN(limit, count); i++)
		jobs[shown[i]] = -1;
	for (size_t i = 0; i < count; i++)
		if (jobs[i] < 0)
			shown[taken++] = i;
	return taken;
}

/* To the last arrival; after a short burst, for as long as its work takes. */
static double span_of(const replay_setup_t *setup)
{
	const trace_job_t *jobs = (trace_job_t *) setup->trace->jobs->data;
	size_t count = setup->trace->jobs->len;
	double work[TRACE_MAX_PARTITIONS] = { 0 };
	double arrivals = jobs[count - 1].submit - jobs[0].submit, busy = 1;

	for (size_t i = 0; i < count; i++) {
		const trace_job_t *job = &jobs[i];
		double cpus = site_partition(setup->site, job->home)->size.cpus;

		if (job->cpus > cpus)
			continue;
		work[job->home] += (double) job->run * job->cpus / cpus;
		busy = MAX(busy, MAX(work[job->home], job->run));
	}
	return busy > 4 * arrivals ? busy : arrivals;
}

static run_t *run_at(const recording_t *recording, size_t index)
{
	return &g_array_index(recording->runs, run_t, index);
}

static void note(const recording_t *recording, means_t *means, double time,
		 double value)
{
	double share = (time - recording->start) / recording->span;
	size_t bin = MIN(share * BINS, BINS - 1);

	if (share <= 1 && isfinite(value)) {
		means->sum[bin] += value;
		means->count[bin]++;
	}
}

static void sample(void *context, const sim_t *sim, double time)
{
	const recording_t *recording = context;
	run_t *run = run_at(recording, recording->runs->len - 1);

	for (size_t i = 0; i < recording->shown_count; i++) {
		const sim_partition_t *partition =
			&sim->partitions[recording->shown[i]];
		const double values[TRACK_COUNT] = {
			[TRACK_LEVEL] = 100 * sim_level(partition),
			[TRACK_T1] = 100 * partition->knobs.t1,
			[TRACK_T2] = 100 * partition->knobs.t2,
			[TRACK_NEIGHBOURS] = partition->knobs.neighbours,
			[TRACK_PHI] = partition->phi,
		};

		for (track_t track = 0; track < TRACK_COUNT; track++)
			note(recording, &run->tracks[track][i], time,
			     values[track]);
	}
}

recording_t *recording_new(replay_setup_t *setup)
{
	recording_t *recording = g_new0(recording_t, 1);

	recording->setup = setup;
	recording->start =
		g_array_index(setup->trace->jobs, trace_job_t, 0).submit;
	recording->span = span_of(setup);
	recording->shown_count = busiest(setup, recording->shown, MAX_LINES);
	recording->runs = g_array_new(false, true, sizeof(run_t));
	g_array_set_size(recording->runs, 1);
	setup->sample = sample;
	setup->sample_context = recording;
	setup->sample_period = recording->span / (BINS * SAMPLES_PER_BIN);
	return recording;
}

void recording_free(recording_t *recording)
{
	if (!recording)
		return;
	g_array_unref(recording->runs);
	g_free(recording);
}

void recording_add(recording_t *recording, const replay_result_t *result)
{
	const GArray *jobs = recording->setup->trace->jobs;
	run_t *run = run_at(recording, recording->runs->len - 1);

	run->policy = result->policy;
	for (size_t i = 0; i < jobs->len; i++) {
		double submit = g_array_index(jobs, trace_job_t, i).submit;

		note(recording, &run->waits, submit,
		     result_wait(result, recording->setup->trace, i));
	}
	g_array_set_size(recording->runs, recording->runs->len + 1);
}

/* A chart while it is put together. It owns its series' values. */
typedef struct {
	chart_t chart;
	GArray *series;
	GPtrArray *values;
	double highest;
	size_t points;
} draft_t;

static draft_t draft_new(chart_kind_t kind, const char *y_label)
{
	return (draft_t){
		.chart = { .kind = kind,
			   .y_label = y_label,
			   .height = CHART_HEIGHT },
		.series = g_array_new(false, false, sizeof(chart_series_t)),
		.values = g_ptr_array_new_with_free_func(g_free),
	};
}

static void draft_add(draft_t *draft, const char *label, const double *x,
		      const double *y, size_t count)
{
	double *values = g_new(double, 2 * count + 1);
	chart_series_t series = { label, values + count, values, count };

	for (size_t i = 0; i < count; i++) {
		values[i] = y[i];
		values[count + i] = x ? x[i] : 0;
		draft->highest = fmax(draft->highest, y[i]);
		draft->points += !isnan(y[i]);
	}
	g_ptr_array_add(draft->values, values);
	g_array_append_val(draft->series, series);
}

static void draft_add_means(draft_t *draft, const recording_t *recording,
			    const char *label, const means_t *means)
{
	double bin = recording->span / BINS / unit_for(recording->span).seconds;
	double x[BINS], y[BINS];
	size_t count = 0;

	for (size_t i = 0; i < BINS; i++) {
		if (means->count[i]) {
			x[count] = (i + 0.5) * bin;
			y[count++] = means->sum[i] / means->count[i];
		}
	}
	draft_add(draft, label, x, y, count);
}

/* Divides every y by unit, and raises it to lowest. */
static void draft_scale(draft_t *draft, double unit, double lowest)
{
	for (size_t i = 0; i < draft->series->len; i++) {
		size_t count =
			g_array_index(draft->series, chart_series_t, i).count;
		double *y = draft->values->pdata[i];

		for (size_t j = 0; j < count; j++)
			y[j] = y[j] / unit < lowest ? lowest : y[j] / unit;
	}
}

/* Releases the draft. */
static char *draft_draw(draft_t *draft, const recording_t *recording,
			GError **error)
{
	g_autoptr(GArray) series = draft->series;
	g_autoptr(GPtrArray) values = draft->values;
	g_autofree char *x_label =
		recording ? g_strconcat(unit_for(recording->span).name,
					" since the first job", NULL)
			  : NULL;

	draft->chart.x_label = x_label;
	draft->chart.series = (chart_series_t *) series->data;
	draft->chart.series_count = values->len;
	return draft->points ? chart_svg(&draft->chart, error) : NULL;
}

/* On a linear axis, one policy's backlog flattens the others' waits. */
static void draft_scale_waits(draft_t *draft, bool far_apart)
{
	unit_t unit = unit_for(draft->highest);

	if (far_apart && draft->highest > 3600) {
		draft->chart.log_y = true;
		draft->chart.y_label = "minutes (1 or less at the bottom)";
		draft_scale(draft, 60, 1);
		return;
	}
	draft->chart.y_label = unit.name;
	draft_scale(draft, unit.seconds, 0);
}

char *chart_waits_over_time(const recording_t *recording, GError **error)
{
	draft_t draft = draft_new(CHART_LINES, NULL);

	for (size_t i = 0; i + 1 < recording->runs->len; i++)
		draft_add_means(&draft, recording,
				run_at(recording, i)->policy->name,
				&run_at(recording, i)->waits);
	draft_scale_waits(&draft, true);
	return draft_draw(&draft, recording, error);
}

char *chart_waits_by_partition(const comparison_t *comparison, GError **error)
{
	draft_t draft = draft_new(CHART_BARS, NULL);
	const char *names[MAX_BAR_GROUPS];
	size_t shown[MAX_BAR_GROUPS];
	size_t count = busiest(comparison->setup, shown, MAX_BAR_GROUPS);
	double best = INFINITY; /* of the policies' mean waits */

	for (size_t i = 0; i < comparison->outcomes->len; i++) {
		const outcome_t *outcome = comparison_at(comparison, i);
		double waits[MAX_BAR_GROUPS];

		for (size_t j = 0; j < count; j++) {
			names[j] = comparison_name(comparison, (int) shown[j]);
			waits[j] = outcome->summary->partitions[shown[j]]
					   .wait_mean;
		}
		draft_add(&draft, outcome->policy->name, NULL, waits, count);
		best = fmin(best, outcome->summary->all.wait_mean);
	}
	draft.chart.categories = names;
	draft_scale_waits(&draft, draft.highest > 50 * best);
	return draft_draw(&draft, NULL, error);
}

static bool has_track(const partition_settings_t *partition, track_t track)
{
	if (track == TRACK_T1)
		return partition->take_count;
	if (track == TRACK_T2 || track == TRACK_NEIGHBOURS)
		return partition->give_count;
	return true;
}

char *chart_track(const recording_t *recording, size_t outcome, track_t track,
		  GError **error)
{
	static const char *const labels[TRACK_COUNT] = {
		[TRACK_LEVEL] = "level (%)",
		[TRACK_T1] = "T1 (%)",
		[TRACK_T2] = "T2 (%)",
		[TRACK_NEIGHBOURS] = "neighbours",
		[TRACK_PHI] = "observed load (phi)",
	};
	const partition_settings_t *partitions =
		recording->setup->settings->partitions;
	draft_t draft = draft_new(CHART_LINES, labels[track]);

	for (size_t i = 0; i < recording->shown_count; i++) {
		const partition_settings_t *partition =
			&partitions[recording->shown[i]];

		if (has_track(partition, track))
			draft_add_means(
				&draft, recording, partition->name,
				&run_at(recording, outcome)->tracks[track][i]);
		else /* keeps the colours of the others */
			draft_add(&draft, NULL, NULL, NULL, 0);
	}
	if (track != TRACK_LEVEL) {
		draft.chart.height = 4 * CHART_HEIGHT / 5;
	} else if (draft.highest > 500) {
		draft.chart.log_y = true;
		draft.chart.y_label = "level (%; 10 or less at the bottom)";
		draft_scale(&draft, 1, 10);
	}
	return draft_draw(&draft, recording, error);
}
