/*
 * Times the Markov solver and the tuner, in CPU time, beside GSL.
 *
 *   make tests/bench/solver && tests/bench/solver
 */
#include <stdio.h>
#include <time.h>

#include "contrib/cli/tune/steady_load.h"
#include "model/tuner.h"
#include "tests/bench/solver_gsl.h"
#include "tests/unit/identical_case.h"

enum {
	CASES = 500,
	RANDOM_CASES = 100000,
	CLUSTERS = 8
};

static const double sizes[] = { 2, 100, 1000, 100000 };

static double microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return 1e6 * now.tv_sec + 1e-3 * now.tv_nsec;
}

/* The least of three, so that an interrupt is not taken for a slow case. */
static double time_solve(network_t *network)
{
	double least = INFINITY;

	for (int run = 0; run < 3; run++) {
		double start = microseconds();

		identical_solve(network);
		least = fmin(least, microseconds() - start);
	}
	return least;
}

static void time_identical(network_t *network, GRand *random)
{
	static const char *const names[CASE_KINDS] = { "push", "pull", "sym",
						       "dt", "hyst" };

	printf("Identical partitions: mean / worst us of %d random cases\n%8s",
	       CASES, "c");
	for (int kind = 0; kind < CASE_KINDS; kind++)
		printf("%15s", names[kind]);
	for (size_t k = 0; k < G_N_ELEMENTS(sizes); k++) {
		printf("\n%8.0f", sizes[k]);
		for (int kind = 0; kind < CASE_KINDS; kind++) {
			double total = 0, worst = 0;

			for (int round = 0; round < CASES; round++) {
				double took;

				identical_case(network, random, kind, sizes[k],
					       64);
				took = time_solve(network);
				total += took;
				worst = fmax(worst, took);
			}
			printf("%8.1f /%5.0f", total / CASES, worst);
		}
	}
	puts("\n");
}

static void time_baseline(network_t *network, double slots, int cases,
			  double (*baseline)(const station_t *),
			  const char *name)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	double ours = 0, theirs = 0;
	int wrong = 0;

	for (int round = 0; round < cases; round++) {
		double start, queue;

		/* A dense solve of a longer chain would take minutes. */
		do
			identical_case(network, random, CASE_PUSH, slots, 64);
		while (baseline == gsl_queue_by_states &&
		       network->stations->arrivals > 0.9 * slots);
		ours += time_solve(network);
		start = microseconds();
		queue = baseline(network->stations);
		theirs += microseconds() - start;
		wrong += !(fabs(queue - network->held->queue) <=
			   1e-6 * (1 + queue));
	}
	printf("%8.0f%10s%10.1f%12.1f%8d of %d\n", slots, name, ours / cases,
	       theirs / cases, wrong, cases);
}

static void time_baselines(network_t *network)
{
	printf("Push, beside GSL's hybrids on the truncated chain: mean us\n"
	       "%8s%10s%10s%12s%16s\n",
	       "c", "unknowns", "spillway", "GSL", "GSL failed");
	for (size_t k = 0; k < G_N_ELEMENTS(sizes); k++) {
		if (sizes[k] <= 100)
			time_baseline(network, sizes[k], 50,
				      gsl_queue_by_states, "states");
		time_baseline(network, sizes[k], 200, gsl_queue_by_zones, "2");
	}
}

/* A solve fails too if it does not conserve jobs. */
static int count_failures(network_t *network, GRand *random)
{
	int failures = 0;

	for (int round = 0; round < RANDOM_CASES; round++) {
		identical_case(network, random, round % CASE_KINDS,
			       floor(log_uniform(random, 1, 100001)), 300);
		failures +=
			!identical_solve(network) ||
			fabs(network->held->busy / network->stations->arrivals -
			     1) > 1e-6;
	}
	printf("\n%d failures in %d random cases\n\n", failures, RANDOM_CASES);
	return failures;
}

static void complain(void *context G_GNUC_UNUSED,
		     complaint_t kind G_GNUC_UNUSED, const char *text)
{
	g_error("%s", text);
}

static settings_t *settings_for(int count, const char *params)
{
	g_auto(GStrv) names = g_new0(char *, count + 1);

	for (int i = 0; i < count; i++)
		names[i] = g_strdup_printf("%c%d", i % 2 ? 'b' : 'a', i);
	return settings_parse(params, (const char *const *) names, count,
			      (listener_t){ complain, NULL });
}

/* Those named a* are the busier half. */
static void draw_cluster(tuned_partition_t *partitions, int count, double phi,
			 GRand *random)
{
	double width = log_uniform(random, 1, 16);

	for (int i = 0; i < count; i++) {
		double cpus = round(log_uniform(random, 32, 4096));
		double run = log_uniform(random, 600, 14400);
		double load = phi * (1 + g_rand_double(random) *
						 (i % 2 ? -0.6 : 0.6));

		partitions[i] = (tuned_partition_t){
			.observer = steady_load_observer(
				load * cpus / (width * run),
				(resources_t){ .cpus = width }, run),
			.capacity = { .cpus = cpus },
			.knobs = KNOBS_UNTUNED,
		};
	}
}

static int time_retunes(int count, const char *name, const char *params,
			GRand *random)
{
	settings_t *settings = settings_for(count, params);
	g_autofree tuned_partition_t *partitions =
		g_new(tuned_partition_t, count);
	double total = 0, worst = 0, unchanged = 0;
	int failures = 0;

	for (int round = 0; round < CLUSTERS; round++) {
		double start, took, phi;

		draw_cluster(partitions, count,
			     0.5 + 0.6 * round / (CLUSTERS - 1), random);
		start = microseconds();
		failures += tuner_retune(settings, partitions, 0, 0.001,
					 &phi) == TUNER_FAILED;
		took = microseconds() - start;
		tuner_retune(settings, partitions, 0, 0.001, &phi);
		unchanged += microseconds() - start - took;
		total += took;
		worst = fmax(worst, took);
	}
	printf("%8d%22s%10.1f%10.1f%11.3f%8d\n", count, name,
	       total / CLUSTERS / 1e3, worst / 1e3, unchanged / CLUSTERS / 1e3,
	       failures);
	settings_free(settings);
	return failures;
}

static int time_tuner(GRand *random)
{
	static const int counts[] = { 4, 64, 300 };
	int failures = 0;

	printf("A full retune of unequal partitions, at loads of 0.5 to 1.1: "
	       "ms\n"
	       "%8s%22s%10s%10s%11s%8s\n",
	       "n", "routes", "mean", "worst", "unchanged", "failed");
	for (size_t k = 0; k < G_N_ELEMENTS(counts); k++) {
		failures += time_retunes(counts[k], "one group",
					 "spillway_groups=*", random);
		failures += time_retunes(
			counts[k], "group, dear moves",
			"spillway_groups=*,spillway_move_cost=2h", random);
		failures += time_retunes(counts[k], "one-way, dear moves",
					 "spillway_routes=a*>b*,spillway_move_"
					 "cost=2h,spillway_owner_wait=10s",
					 random);
	}
	return failures;
}

int main(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	network_t *network = network_create(1, 0, (balancing_t){ 0 });
	int failures;

	time_identical(network, random);
	time_baselines(network);
	failures = count_failures(network, random) + time_tuner(random);
	network_free(network);
	return failures > 0;
}
