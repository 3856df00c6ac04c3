#include "tests/unit/identical_case.h"
#include "tests/unit/unit.h"

enum {
	RING = 9
};

static const balancing_t push = { .push = true };

typedef struct {
	GRand *random;
	network_t *network;
} fixture_t;

static int set_up(void **state)
{
	fixture_t *fixture = g_new(fixture_t, 1);

	*fixture = (fixture_t){ g_rand_new_with_seed(1),
				network_create(1, 0, push) };
	*state = fixture;
	return 0;
}

static int tear_down(void **state)
{
	fixture_t *fixture = *state;

	g_rand_free(fixture->random);
	network_free(fixture->network);
	g_free(fixture);
	return 0;
}

static totals_t solve(network_t *network)
{
	const station_t *station = network->stations;

	if (!identical_solve(network))
		fail_msg("c=%g lambda=%.17g t1=%g t2=%g v=%d", station->slots,
			 station->arrivals, station->t1, station->t2,
			 station->give_count);
	return network_totals(network);
}

static station_t *draw(fixture_t *fixture, int kind, double most_slots,
		       int most_neighbours)
{
	identical_case(fixture->network, fixture->random, kind,
		       floor(log_uniform(fixture->random, 1, most_slots + 1)),
		       most_neighbours);
	return fixture->network->stations;
}

static void keeps_every_job_and_never_adds_waiting(void **state)
{
	fixture_t *fixture = *state;
	network_t *network = fixture->network;

	for (int round = 0; round < 20000; round++) {
		const station_t *station =
			draw(fixture, round % CASE_KINDS, 1e5, 300);
		double tolerance = station->slots > 1000 ? 1e-6 : 1e-9;
		totals_t totals = solve(network);

		assert_close(network->held->busy, station->arrivals, tolerance);
		assert_close(
			1 + station_rate_in(network->pressure, network->held) /
					station->arrivals,
			1 + totals.moved_share, tolerance);
		assert_true(network->held->queue <=
			    station_queue_alone(station) * (1 + tolerance) +
				    1e-300);
	}
}

static double erlang_c_wait(int slots, double offered)
{
	double blocked = 1;

	for (int k = 1; k <= slots; k++)
		blocked = offered * blocked / (k + offered * blocked);
	return blocked / (1 - offered / slots * (1 - blocked)) /
	       (slots - offered);
}

static void with_no_neighbours_is_erlang_c(void **state)
{
	fixture_t *fixture = *state;

	for (int round = 0; round < 1000; round++) {
		station_t *station = draw(fixture, round % CASE_KINDS, 300, 1);

		station->give_count = 0;
		assert_close(
			solve(fixture->network).wait,
			erlang_c_wait((int) station->slots, station->arrivals),
			1e-9);
	}
}

static void single_slots_have_closed_forms(void **state)
{
	fixture_t *fixture = *state;
	network_t *network = fixture->network;

	for (int round = 0; round < 1000; round++) {
		station_t *station = draw(fixture, round % CASE_KINDS, 1, 50);
		double phi = station->arrivals;

		solve(network);
		assert_close(network->held->idle, 1 - phi, 1e-9);
		network->protocol = push;
		station->t1 = station->t2 = 1;
		assert_close(solve(network).response,
			     1 / (1 - pow(phi, station->give_count + 1)), 1e-9);
	}
}

static void equals_a_ring_of_unequal_stations(void **state)
{
	fixture_t *fixture = *state;
	int next[2 * RING];

	for (int i = 0; i < 2 * RING; i++)
		next[i] = (i + 1) % RING;
	for (int round = 0; round < 500; round++) {
		const station_t *station =
			draw(fixture, round % CASE_KINDS, 200, RING - 1);
		totals_t one = solve(fixture->network), all;
		network_t *ring = network_create(RING, RING * RING,
						 fixture->network->protocol);
		correction_t correction;

		for (int i = 0; i < RING; i++) {
			ring->stations[i] = *station;
			ring->stations[i].give = next + i;
		}
		assert_true(network_solve(ring, 1e-12));
		all = network_totals(ring);
		assert_close(all.response, one.response, 1e-6);
		assert_close(1 + all.moved_share, 1 + one.moved_share, 1e-6);
		assert_close(1 + all.probes, 1 + one.probes, 1e-6);
		assert_true(correction_find(ring->stations, RING, &correction));
		assert_close(correction.floor,
			     identical_correction(station, RING).floor, 1e-9);
		network_free(ring);
	}
}

static void hysteresis_with_no_band_is_one_threshold(void **state)
{
	fixture_t *fixture = *state;

	for (int round = 0; round < 500; round++) {
		station_t *station = draw(fixture, CASE_HYSTERESIS, 1000, 8);
		totals_t layered;

		station->t2 = station->t1;
		layered = solve(fixture->network);
		fixture->network->protocol = push;
		assert_close(solve(fixture->network).wait + 1e-200,
			     layered.wait + 1e-200, 1e-8);
	}
}

static void faster_rates_change_only_the_times(void **state)
{
	fixture_t *fixture = *state;

	for (int round = 0; round < 500; round++) {
		station_t *station = draw(fixture, round % CASE_KINDS, 100, 8);
		totals_t slow = solve(fixture->network), fast;
		double idle = fixture->network->held->idle;

		station->arrivals *= 3;
		station->speed *= 3;
		fast = solve(fixture->network);
		assert_close(3 * fast.response, slow.response, 1e-9);
		assert_close(fast.moved_share, slow.moved_share, 1e-8);
		assert_close(fixture->network->held->idle, idle, 1e-8);
	}
}

/* Thresholds anywhere, loads to within a millionth of 0 and of 1. */
static void solves_extreme_cases(void **state)
{
	fixture_t *fixture = *state;
	GRand *random = fixture->random;

	for (int round = 0; round < 10000; round++) {
		int kind = round % CASE_KINDS;
		station_t *station = draw(fixture, kind, 1e4, 100000);
		double lo = floor(log_uniform(random, 1, 3 * station->slots));
		double hi = lo + floor(log_uniform(random, 1, 3000));
		double margin = log_uniform(random, 1e-6, 0.5);

		if (fixture->network->protocol.pull)
			hi = fmax(hi, station->slots);
		station->t1 = kind < CASE_TRANSIT ? lo : hi;
		station->t2 = kind < CASE_TRANSIT ? hi : lo;
		station->arrivals =
			station->slots *
			(g_rand_boolean(random) ? margin : 1 - margin);
		solve(fixture->network);
		assert_close(fixture->network->held->busy, station->arrivals,
			     1e-6);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(keeps_every_job_and_never_adds_waiting),
		cmocka_unit_test(with_no_neighbours_is_erlang_c),
		cmocka_unit_test(single_slots_have_closed_forms),
		cmocka_unit_test(equals_a_ring_of_unequal_stations),
		cmocka_unit_test(hysteresis_with_no_band_is_one_threshold),
		cmocka_unit_test(faster_rates_change_only_the_times),
		cmocka_unit_test(solves_extreme_cases),
	};

	return cmocka_run_group_tests(tests, set_up, tear_down);
}
