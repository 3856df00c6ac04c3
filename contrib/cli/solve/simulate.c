#include "contrib/cli/solve/simulate.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

#include "contrib/cli/replay/generate.h"
#include "contrib/cli/replay/protocol.h"
#include "contrib/cli/engine/replay.h"

enum {
	/* The first batches warm up. The last is cut short by the drain. */
	BATCHES = 20,
	WARM_BATCHES = 4,
	ALL_BATCHES = WARM_BATCHES + BATCHES + 1,

	/* A batch must outlast the cluster's memory, which is some run times.
	 */
	FEWEST_RUNS = 4 * ALL_BATCHES,
	DEFAULT_RUNS = 40 * ALL_BATCHES,
	DEFAULT_JOBS = 1000000,
	MOST_DEFAULT_JOBS = 4000000
};

/* The engine counts seconds. This many make a run time in the first partition.
 */
#define SECONDS 3600.0

typedef struct {
	settings_t settings;
	int *ring;
	uint32_t *cpus;
	double *speeds, *t1, *t2;
	sizes_t *weights; /* the generator shares out jobs by size */
	double arrivals;
} cluster_t;

static void cluster_clear(cluster_t *cluster)
{
	g_free(cluster->settings.partitions);
	g_free(cluster->ring);
	g_free(cluster->cpus);
	g_free(cluster->speeds);
	g_free(cluster->t1);
	g_free(cluster->t2);
	sizes_free(cluster->weights);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cluster_t, cluster_clear)

static const station_t *station_of(const network_t *network, int i)
{
	return &network->stations[i % network->count];
}

bool simulate_plan(case_t *c, double jobs, GError **error)
{
	g_autoptr(network_t) network = case_network(c);
	double count = c->whole.at[FIELD_N], arrivals = 0, slowest = INFINITY;
	double per_run;

	if (count > MOST_PARTITIONS)
		return REFUSE(error, "--simulate takes at most %d partitions",
			      MOST_PARTITIONS);
	for (int i = 0; i < count; i++) {
		arrivals += station_of(network, i)->arrivals;
		slowest = fmin(slowest, station_of(network, i)->speed);
	}
	per_run = arrivals / slowest;
	if (isnan(jobs))
		jobs = CLAMP(round(DEFAULT_RUNS * per_run), DEFAULT_JOBS,
			     MOST_DEFAULT_JOBS);
	c->whole.at[FIELD_SIM_JOBS] = jobs;
	return jobs >= FEWEST_RUNS * per_run ||
	       REFUSE(error,
		      "a cluster of this size needs --jobs %.0f to reach "
		      "a steady state",
		      ceil(FEWEST_RUNS * per_run));
}

static void add_partition(cluster_t *cluster, const network_t *network, int i)
{
	const station_t *station = station_of(network, i);
	g_autofree char *name = g_strdup_printf("%d", i);

	sizes_set(cluster->weights, name,
		  (uint32_t) round(1e9 * station->arrivals / cluster->arrivals),
		  "");
	cluster->settings.partitions[i] = (partition_settings_t){
		.name = cluster->weights->names->pdata[i],
		.give = station->give ? (int *) station->give
				      : cluster->ring + i + 1,
		.give_count = station->give_count,
		.neighbours = NEIGHBOURS_ALL,
	};
	cluster->cpus[i] = (uint32_t) station->slots;
	cluster->speeds[i] = station->speed / network->stations->speed;
	cluster->t1[i] = station->t1;
	cluster->t2[i] = station->t2;
}

static cluster_t cluster_of(const network_t *network, int count)
{
	cluster_t cluster = {
		.settings = { .partition_count = count,
			      .partitions =
				      g_new(partition_settings_t, count) },
		.ring = g_new(int, 2 * count),
		.cpus = g_new(uint32_t, count),
		.speeds = g_new(double, count),
		.t1 = g_new(double, count),
		.t2 = g_new(double, count),
		.weights = sizes_new(),
	};

	for (int i = 0; i < count; i++) {
		cluster.ring[i] = cluster.ring[count + i] = i;
		cluster.arrivals += station_of(network, i)->arrivals;
	}
	for (int i = 0; i < count; i++)
		add_partition(&cluster, network, i);
	return cluster;
}

/* Sets a mean and its interval from the means of the batches. */
static void conclude(const double *batches, double *mean, double *half_width)
{
	*mean = gsl_stats_mean(batches, 1, BATCHES);
	*half_width = gsl_cdf_tdist_Pinv(0.975, BATCHES - 1) *
		      gsl_stats_sd(batches, 1, BATCHES) / sqrt(BATCHES);
}

/* unit is the model's unit of time, in seconds. */
static void summarise(double *at, const replay_setup_t *setup,
		      const replay_result_t *result, double unit)
{
	const trace_job_t *jobs = (trace_job_t *) setup->trace->jobs->data;
	size_t size = setup->trace->jobs->len / ALL_BATCHES;
	double waits[BATCHES] = { 0 }, responses[BATCHES] = { 0 };
	double moved[BATCHES] = { 0 };

	for (size_t k = 0; k < BATCHES * size; k++) {
		size_t i = WARM_BATCHES * size + k;
		double wait = result->start[i] - jobs[i].submit;
		double run = jobs[i].run / setup->speeds[result->partition[i]];

		waits[k / size] += wait / (unit * size);
		responses[k / size] += (wait + run) / (unit * size);
		moved[k / size] +=
			(result->partition[i] != jobs[i].home) / (double) size;
	}
	conclude(waits, &at[FIELD_SIM_WAIT], &at[FIELD_SIM_WAIT_CI]);
	conclude(responses, &at[FIELD_SIM_RESPONSE],
		 &at[FIELD_SIM_RESPONSE_CI]);
	conclude(moved, &at[FIELD_SIM_MOVED_SHARE],
		 &at[FIELD_SIM_MOVED_SHARE_CI]);
}

void simulate(case_t *c, unsigned long seed)
{
	g_autoptr(network_t) network = case_network(c);
	g_auto(cluster_t) cluster =
		cluster_of(network, (int) c->whole.at[FIELD_N]);
	double speed = network->stations->speed;
	workload_t workload = { .seed = seed,
				.jobs = c->whole.at[FIELD_SIM_JOBS],
				.run = SECONDS,
				.load = cluster.arrivals / (speed * 1e9),
				.skew = 1 };
	g_autoptr(trace_t) trace = generate_poisson(&workload, cluster.weights);
	protocol_t protocol = { .scheme = network->protocol.hysteresis
						  ? PROTOCOL_HYSTERESIS
						  : PROTOCOL_THRESHOLDS,
				.push = network->protocol.push,
				.pull = network->protocol.pull,
				.counts_jobs = true,
				.many_hops = true,
				.t1 = cluster.t1,
				.t2 = cluster.t2 };
	g_autoptr(site_t) site = site_of_pools(
		NULL, cluster.cpus, cluster.settings.partition_count);
	replay_setup_t setup = { .trace = trace,
				 .site = site,
				 .settings = &cluster.settings,
				 .speeds = cluster.speeds,
				 .protocol = &protocol };
	g_autoptr(replay_result_t) result =
		replay_run(&setup, &policy_protocol);

	summarise(c->whole.at, &setup, result, SECONDS * speed);
}
