#include "model/markov/chain.h"

#include <glib.h>

#include "tests/unit/unit.h"

enum {
	STATES = 2000
};

/*
 * The monograph's equations for c = 2, v = 4, T1 = 3, T2 = 5 and phi = 0.9.
 * They serve three jobs at once in state 3 and two above it, which is a chain
 * of three slots whose upper zones are offered half as much again.
 */
static void reproduces_the_published_vector(void **state)
{
	static const double published[] = { 0.0832712, 0.184537, 0.204473,
					    0.151043,  0.135939, 0.122345,
					    0.0601631, 0.0295851 };
	const double arrivals = 1.8;
	double sent = 0, received = 0, p[G_N_ELEMENTS(published)];
	chain_t chain = { .slots = 3, .lo = 3, .hi = 5 };

	(void) state;
	for (int round = 0; round < 500; round++) {
		chain_mass_t mass;

		chain.offered[ZONE_LOW] = arrivals + received;
		chain.offered[ZONE_MIDDLE] = 3 * arrivals / 2;
		chain.offered[ZONE_HIGH] = 3 * arrivals / (2 + sent);
		mass = chain_solve(&chain);
		chain_probabilities(&chain, 0, G_N_ELEMENTS(p), p);
		sent = arrivals * (1 - pow(mass.not_low, 4));
		received =
			(received + sent * (mass.high - p[5]) / mass.low) / 2;
	}
	for (size_t l = 0; l < G_N_ELEMENTS(p); l++)
		assert_true(fabs(p[l] - published[l]) < 1e-5);
}

static void check_balance(const chain_t *chain, const double *p)
{
	for (int l = 0; l < chain->hi + 5 && p[l] > 1e-200; l++) {
		int zone = (l >= chain->lo) + (l >= chain->hi);

		assert_close(p[l + 1] * MIN(l + 1, chain->slots),
			     p[l] * chain->offered[zone], 1e-10);
	}
}

static void closed_forms_agree_with_sums_over_states(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	(void) state;
	for (int round = 0; round < 300; round++) {
		chain_t chain = { .slots = g_rand_int_range(random, 1, 200),
				  .lo = g_rand_int_range(random, 1, 250),
				  .hysteresis = round % 2 };
		double p[STATES], total = 0, jobs = 0, idle = 0;
		chain_mass_t mass;

		chain.hi = chain.lo + g_rand_int_range(random, 0, 50);
		for (int zone = 0; zone < ZONE_COUNT; zone++)
			chain.offered[zone] =
				chain.slots *
				g_rand_double_range(random, 0.1,
						    zone == ZONE_HIGH ? 0.95
								      : 2);
		if (round % 10 == 0)
			chain.offered[ZONE_MIDDLE] = chain.slots;
		mass = chain_solve(&chain);
		chain_probabilities(&chain, 0, STATES, p);
		for (int l = 0; l < STATES; l++) {
			total += p[l];
			jobs += l * p[l];
			idle += l < chain.slots ? p[l] : 0;
		}
		assert_close(total, 1, 1e-10);
		assert_close(mass.low + mass.not_low, 1, 1e-12);
		assert_close(mass.busy + mass.queue, jobs, 1e-10);
		assert_close(mass.idle, idle, 1e-9);
		if (!chain.hysteresis)
			check_balance(&chain, p);
	}
}

static void a_saturated_chain_is_always_full(void **state)
{
	chain_t chain = {
		.slots = 4, .lo = 4, .hi = 6, .offered = { 1, 1, 4 }
	};
	chain_mass_t mass = chain_solve(&chain);
	double p;

	(void) state;
	chain_probabilities(&chain, 3, 1, &p);
	assert_close(p, 0, 0);
	assert_close(mass.high, 1, 0);
	assert_close(mass.busy, 4, 0);
	assert_true(isinf(mass.queue));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reproduces_the_published_vector),
		cmocka_unit_test(closed_forms_agree_with_sums_over_states),
		cmocka_unit_test(a_saturated_chain_is_always_full),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
