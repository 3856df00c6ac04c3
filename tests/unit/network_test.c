#include "model/markov/correction.h"
#include "model/markov/network.h"
#include "tests/unit/golden.h"

enum {
	MOST = 8
};

enum {
	CASE,
	INITIATIVE,
	PART,
	SLOTS,
	ARRIVALS,
	SPEED,
	T1,
	T2,
	GIVE,
	QUEUE,
	BUSY,
	P_RECEIVER,
	P_DONOR,
	P_IDLE,
	RATE_OUT,
	RATE_IN,
	WAIT,
	RESPONSE,
	MOVED_SHARE
};

static station_t read_station(char **row, int *give)
{
	g_auto(GStrv) targets = g_strsplit(row[GIVE], ",", -1);
	station_t station = { .slots = golden_number(row, SLOTS),
			      .arrivals = golden_number(row, ARRIVALS),
			      .speed = golden_number(row, SPEED),
			      .t1 = golden_number(row, T1),
			      .t2 = golden_number(row, T2),
			      .give = give };

	for (int k = 0; targets[k] && *targets[k] != '-'; k++)
		give[station.give_count++] = (int) golden_number(targets, k);
	return station;
}

static void check_golden_case(char ***rows, int count)
{
	const char *initiative = rows[0][INITIATIVE];
	network_t *network = network_create(
		count, MOST * MOST,
		(balancing_t){ .push = !g_str_equal(initiative, "pull"),
			       .pull = !g_str_equal(initiative, "push") });
	double tolerance = 0;
	int give[MOST][MOST];
	totals_t totals;

	for (int i = 0; i < count; i++) {
		network->stations[i] = read_station(rows[i], give[i]);
		tolerance = fmax(tolerance,
				 golden_tolerance(network->stations[i].slots));
	}
	assert_true(network_solve(network, 1e-12));
	totals = network_totals(network);
	for (int i = 0; i < count; i++) {
		const occupancy_t *held = &network->held[i];
		const pressure_t *pressure = &network->pressure[i];
		const double got[] = {
			held->queue,
			held->busy,
			network_p_receiver(network, i),
			network_p_donor(network, i),
			held->idle,
			station_rate_out(&network->stations[i], pressure, held),
			station_rate_in(pressure, held),
			totals.wait,
			totals.response,
			totals.moved_share,
		};

		for (int column = QUEUE; column <= MOVED_SHARE; column++)
			assert_close(got[column - QUEUE],
				     golden_number(rows[i], column), tolerance);
	}
	network_free(network);
}

static void matches_the_golden_values(void **state)
{
	g_autoptr(GPtrArray) table = golden_rows("unequal.tsv");
	char ***rows = (char ***) table->pdata;
	guint first = 0;

	(void) state;
	assert_int_equal(table->len, 23);
	for (guint i = 1; i <= table->len; i++) {
		if (i < table->len &&
		    g_str_equal(rows[i][CASE], rows[first][CASE]))
			continue;
		check_golden_case(rows + first, (int) (i - first));
		first = i;
	}
}

/* A ring, with fractional slots and thresholds where there is pull. */
static network_t *random_network(GRand *random, int give[MOST][MOST])
{
	int count = g_rand_int_range(random, 2, MOST + 1);
	int kind = g_rand_int_range(random, 0, 4);
	balancing_t protocol = { .push = kind != 0,
				 .pull = kind < 2,
				 .hysteresis = kind == 3 };
	network_t *network = network_create(count, MOST * MOST, protocol);

	for (int i = 0; i < count; i++) {
		station_t *station = &network->stations[i];
		double slots = exp(g_rand_double_range(random, 0, 6));
		double below =
			fmax(1, slots * g_rand_double_range(random, 0.7, 1));
		double above = slots + g_rand_double_range(random, 0, 6);
		bool swap = protocol.hysteresis ||
			    (!protocol.pull && g_rand_boolean(random));

		*station = (station_t){
			.slots = slots,
			.speed = g_rand_double_range(random, 0.5, 2),
			.t1 = swap ? above : below,
			.t2 = swap ? below : above,
			.give = give[i],
			.give_count = g_rand_int_range(random, 0, count),
		};
		station->arrivals = slots * station->speed *
				    g_rand_double_range(random, 0.2, 1.1);
		for (int k = 0; k < count - 1; k++)
			give[i][k] = (i + k + 1) % count;
	}
	return network;
}

static void check_conservation(const network_t *network)
{
	double moved_in = 0, moved_out = 0;

	for (int i = 0; i < network->count; i++) {
		const station_t *station = &network->stations[i];
		const occupancy_t *held = &network->held[i];
		double in = station_rate_in(&network->pressure[i], held);
		double out =
			station_rate_out(station, &network->pressure[i], held);

		assert_close(station->arrivals + in - out,
			     station->speed * held->busy, 1e-8);
		moved_in += in;
		moved_out += out;
	}
	assert_close(1 + moved_in, 1 + moved_out, 1e-7);
}

static void conserves_jobs_and_scales_with_time(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	int stable = 0;

	(void) state;
	for (int round = 0; round < 1000; round++) {
		int give[MOST][MOST];
		network_t *network = random_network(random, give);
		totals_t before, after;

		assert_true(network_solve(network, 1e-12));
		before = network_totals(network);
		if (isfinite(before.wait)) {
			stable++;
			check_conservation(network);
			for (int i = 0; i < network->count; i++) {
				network->stations[i].arrivals *= 7;
				network->stations[i].speed *= 7;
			}
			assert_true(network_solve(network, 1e-12));
			after = network_totals(network);
			assert_close(7 * after.response, before.response, 1e-7);
			assert_close(1 + after.moved_share,
				     1 + before.moved_share, 1e-9);
		}
		network_free(network);
	}
	assert_in_range(stable, 600, 999);
}

static const int to_first[] = { 0 }, to_second[] = { 1 };

static double wait_of_hot_pair(double threshold, bool pull)
{
	network_t *network = network_create(
		2, 2, (balancing_t){ .push = true, .pull = pull });
	double wait;

	network->stations[0] =
		(station_t){ 1, 1.5, 1, threshold, threshold, to_second, 1 };
	network->stations[1] =
		(station_t){ 1, 0.3, 1, threshold, threshold, to_first, 1 };
	assert_true(network_solve(network, 1e-9));
	wait = network_totals(network).wait;
	network_free(network);
	return wait;
}

static void spare_capacity_alone_does_not_make_push_stable(void **state)
{
	(void) state;
	assert_true(isinf(wait_of_hot_pair(1, false)));
	assert_true(isfinite(wait_of_hot_pair(2, false)));
	assert_true(isfinite(wait_of_hot_pair(1, true)));
}

/* M/M/1 waits 1 at half load, and M/M/2 a third. */
static void corrects_towards_the_pooled_wait(void **state)
{
	station_t pair[] = { { 1, 0.5, 1, 1, 1, to_second, 1 },
			     { 1, 0.5, 1, 1, 1, to_first, 1 } };
	correction_t correction;

	(void) state;
	assert_true(correction_find(pair, 2, &correction));
	assert_close(correction_apply(correction, 0), 1.0 / 3, 1e-12);
	assert_close(correction_apply(correction, 1), 1, 1e-12);
	pair[0].give_count = pair[1].give_count = 0;
	assert_true(correction_find(pair, 2, &correction));
	assert_close(correction_apply(correction, 1), 1, 1e-12);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(matches_the_golden_values),
		cmocka_unit_test(conserves_jobs_and_scales_with_time),
		cmocka_unit_test(
			spare_capacity_alone_does_not_make_push_stable),
		cmocka_unit_test(corrects_towards_the_pooled_wait),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
