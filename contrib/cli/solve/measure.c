#include "contrib/cli/solve/measure.h"

#include <math.h>

#include "contrib/cli/solve/identical.h"

/* Where rounding keeps the first from being met, the second is. */
#define TOLERANCE 1e-12
#define LOOSE_TOLERANCE 1e-9

static double probability(const chain_t *chain, int l)
{
	double p;

	chain_probabilities(chain, l, 1, &p);
	return p;
}

/* How often the station changes its zone or layer, up or down. */
static double state_changes(const network_t *network, int i)
{
	const station_t *station = &network->stations[i];
	const pressure_t *pressure = &network->pressure[i];
	chain_t chain = station_chain(station, network->protocol, pressure);
	double rises;

	if (chain.hysteresis)
		return 2 * station->speed * exp(-chain_solve(&chain).log_total);
	rises = (station->arrivals + pressure->pushed_low) *
		probability(&chain, chain.lo - 1);
	if (chain.lo < chain.hi)
		rises += (station->arrivals * pressure->stay_middle +
			  pressure->pushed_middle) *
			 probability(&chain, chain.hi - 1);
	return 2 * rises;
}

/* Its donors watch a station under push, and its receivers under pull. */
static double message_rate(const case_t *c, const network_t *network)
{
	balancing_t protocol = network->protocol;
	double n = c->whole.at[FIELD_N], v = c->whole.at[FIELD_V], rate = 0;
	int count = network->count;
	bool *watches;

	if (!c->partitions)
		return n * state_changes(network, 0) *
		       fmin(n - 1, v * (protocol.push + protocol.pull));
	watches = g_new0(bool, count *count);
	for (int i = 0; i < count; i++) {
		const station_t *donor = &network->stations[i];

		for (int k = 0; k < donor->give_count; k++) {
			watches[donor->give[k] * count + i] |= protocol.push;
			watches[i * count + donor->give[k]] |= protocol.pull;
		}
	}
	for (int i = 0; i < count; i++) {
		int watchers = 0;

		for (int j = 0; j < count; j++)
			watchers += watches[i * count + j];
		rate += watchers * state_changes(network, i);
	}
	g_free(watches);
	return rate;
}

static void measure_station(const case_t *c, const network_t *network, int i,
			    double *at)
{
	const occupancy_t *held = &network->held[i];
	const pressure_t *pressure = &network->pressure[i];
	bool central = c->whole.at[FIELD_SCHEME] == SCHEME_CENTRAL;

	at[FIELD_QUEUE] = held->queue;
	at[FIELD_BUSY] = held->busy;
	at[FIELD_P_RECEIVER] =
		central ? held->low : network_p_receiver(network, i);
	at[FIELD_P_DONOR] = central ? held->high : network_p_donor(network, i);
	at[FIELD_P_IDLE] = held->idle;
	if (!c->partitions)
		return;
	at[FIELD_RATE_OUT] =
		station_rate_out(&network->stations[i], pressure, held);
	at[FIELD_RATE_IN] = station_rate_in(pressure, held);
}

static void measure_whole(case_t *c, const network_t *network,
			  correction_t correction)
{
	totals_t totals = network_totals(network);
	double *at = c->whole.at;
	double copies = at[FIELD_N] / network->count;
	double slots = 0, capacity = 0, alone = 0;

	for (int i = 0; i < network->count; i++) {
		const station_t *station = &network->stations[i];

		slots += station->slots;
		capacity += station->slots * station->speed;
		alone += station_queue_alone(station);
	}
	at[FIELD_WAIT] = totals.wait;
	at[FIELD_WAIT_CORRECTED] = correction_apply(correction, totals.wait);
	at[FIELD_WAIT_UNBALANCED] = alone / totals.arrivals;
	at[FIELD_RESPONSE] = totals.response;
	at[FIELD_MOVED_SHARE] = totals.moved_share;
	at[FIELD_TRANSFER_RATE] = copies * totals.arrivals * totals.moved_share;
	at[FIELD_PROBES] = totals.probes;
	at[FIELD_MESSAGE_RATE] = message_rate(c, network);
	at[FIELD_COST] = totals.response / fmax(1 - totals.utilisation, 0);
	/* Against one slot of the mean speed, at the same load. */
	at[FIELD_SPEEDUP] = isinf(totals.response)
				    ? 0
				    : slots / (capacity * (1 - at[FIELD_PHI]) *
					       totals.response);
	at[FIELD_EFFICIENCY] = at[FIELD_SPEEDUP] / (copies * slots);
}

static bool solve(const case_t *c, network_t *network, correction_t *correction)
{
	if (!c->partitions) {
		*correction = identical_correction(network->stations,
						   (int) c->whole.at[FIELD_N]);
		return identical_solve(network);
	}
	return correction_find(network->stations, network->count, correction) &&
	       (network_solve(network, TOLERANCE) ||
		network_solve(network, LOOSE_TOLERANCE));
}

bool case_measure(case_t *c, states_t states)
{
	g_autoptr(network_t) network = case_network(c);
	correction_t correction;

	if (!solve(c, network, &correction))
		return false;
	measure_whole(c, network, correction);
	c->states = g_new(double, network->count *states.count);
	for (int i = 0; i < network->count; i++) {
		chain_t chain =
			station_chain(&network->stations[i], network->protocol,
				      &network->pressure[i]);

		measure_station(c, network, i,
				c->partitions ? c->parts[i].at : c->whole.at);
		if (states.count)
			chain_probabilities(&chain, states.first, states.count,
					    c->states + i * states.count);
	}
	return true;
}
