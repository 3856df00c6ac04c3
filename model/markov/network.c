#include "model/markov/network.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/markov/fixed_point.h"

/* Further down a list than this, nothing that a double can hold is left. */
#define UNREACHED 1e-30

/* The unknowns: one array of each, all in [0, 1]. */
enum {
	NOT_LOW,
	HIGH,
	SURPLUS,
	PULLS, /* as a share of capacity */
	UNKNOWNS
};

struct network_scratch {
	double *unknowns, *saved, *iteration;
	double *later; /* per entry of one list: P(all after it are not low) */
	int *take_start, *take;
	bool any_transit;
};

network_t *network_create(int count, int routes, balancing_t protocol)
{
	size_t n = count, size = UNKNOWNS * n;
	network_t *network = calloc(1, sizeof(*network));
	struct network_scratch *scratch;

	if (!network)
		return NULL;
	network->protocol = protocol;
	network->count = count;
	network->stations = calloc(n, sizeof(station_t));
	network->pressure = calloc(n, sizeof(pressure_t));
	network->held = calloc(n, sizeof(occupancy_t));
	network->take_count = calloc(2 * n + routes, sizeof(int));
	network->scratch = scratch = calloc(1, sizeof(*scratch));
	if (scratch)
		scratch->unknowns = calloc(size * (2 + FIXED_POINT_SCRATCH) + n,
					   sizeof(double));
	if (!network->stations || !network->pressure || !network->held ||
	    !network->take_count || !scratch || !scratch->unknowns) {
		network_free(network);
		return NULL;
	}
	scratch->saved = scratch->unknowns + size;
	scratch->later = scratch->saved + size;
	scratch->iteration = scratch->later + n;
	scratch->take_start = network->take_count + n;
	scratch->take = scratch->take_start + n;
	return network;
}

void network_free(network_t *network)
{
	if (!network)
		return;
	if (network->scratch)
		free(network->scratch->unknowns);
	free(network->scratch);
	free(network->take_count);
	free(network->held);
	free(network->pressure);
	free(network->stations);
	free(network);
}

/* A station pulls first from the donors that list it earliest. */
static void list_donors(network_t *network)
{
	struct network_scratch *scratch = network->scratch;
	const station_t *stations = network->stations;
	int *taken = network->take_count;
	int longest = 0, start = 0;

	for (int i = 0; i < network->count; i++)
		taken[i] = 0;
	for (int i = 0; i < network->count; i++) {
		if (stations[i].give_count > longest)
			longest = stations[i].give_count;
		for (int k = 0; k < stations[i].give_count; k++)
			taken[stations[i].give[k]]++;
	}
	for (int i = 0; i < network->count; i++) {
		scratch->take_start[i] = start;
		start += taken[i];
		taken[i] = 0;
	}
	for (int k = 0; k < longest; k++) {
		for (int i = 0; i < network->count; i++) {
			int j;

			if (k >= stations[i].give_count)
				continue;
			j = stations[i].give[k];
			scratch->take[scratch->take_start[j] + taken[j]++] = i;
		}
	}
}

static bool in_transit(const network_t *network, int i)
{
	return station_in_transit(&network->stations[i], network->protocol);
}

/* Offers rate to the first station in its low zone. Returns P(there is none).
 */
static double push_to_low(network_t *network, const station_t *donor,
			  double rate, const double *not_low)
{
	double reached = 1;

	for (int k = 0; k < donor->give_count && reached > UNREACHED; k++) {
		network->pressure[donor->give[k]].pushed_low += rate * reached;
		reached *= not_low[donor->give[k]];
	}
	return reached;
}

/* The same for a transit zone, when no station is low. */
static double push_to_transit(network_t *network, const station_t *donor,
			      double rate, const double *not_low,
			      const double *high)
{
	double *later = network->scratch->later;
	double reached = 1, none_low = 1;

	for (int k = donor->give_count - 1; k >= 0; k--) {
		later[k] = none_low;
		none_low *= not_low[donor->give[k]];
	}
	for (int k = 0; k < donor->give_count; k++) {
		int j = donor->give[k];
		bool transit = in_transit(network, j);

		if (transit)
			network->pressure[j].pushed_middle +=
				rate * reached * later[k];
		reached *= transit ? high[j] : not_low[j];
	}
	return reached;
}

static void push(network_t *network, int i, const double *not_low,
		 const double *high)
{
	const station_t *donor = &network->stations[i];
	pressure_t *pressure = &network->pressure[i];
	bool transit = in_transit(network, i);
	double offers = donor->arrivals * (transit ? not_low[i] : high[i]);

	pressure->stay_high = push_to_low(network, donor, offers, not_low);
	if (transit)
		pressure->stay_middle = pressure->stay_high;
	if (network->scratch->any_transit)
		pressure->stay_high = push_to_transit(network, donor,
						      donor->arrivals * high[i],
						      not_low, high);
}

static void pull(network_t *network, int i, double rate, const double *surplus)
{
	const struct network_scratch *scratch = network->scratch;
	const int *donors = scratch->take + scratch->take_start[i];
	double reached = 1;

	for (int k = 0; k < network->take_count[i] && reached > UNREACHED;
	     k++) {
		network->pressure[donors[k]].pulled += rate * reached;
		reached *= 1 - surplus[donors[k]];
	}
	network->pressure[i].pull_fails = reached;
}

static double capacity(const station_t *station)
{
	return station->slots * station->speed;
}

static void sweep(void *context, const double *y, double *image)
{
	network_t *network = context;
	const station_t *stations = network->stations;
	bool pulls = network->protocol.pull;
	int n = network->count;

	for (int i = 0; i < n; i++)
		network->pressure[i] = PRESSURE_NONE;
	for (int i = 0; i < n; i++) {
		if (network->protocol.push)
			push(network, i, y + NOT_LOW * n, y + HIGH * n);
		if (pulls)
			pull(network, i,
			     y[PULLS * n + i] * capacity(&stations[i]),
			     y + SURPLUS * n);
	}
	for (int i = 0; i < n; i++) {
		occupancy_t *held = &network->held[i];

		*held = station_solve(&stations[i], network->protocol,
				      &network->pressure[i]);
		image[NOT_LOW * n + i] = held->not_low;
		image[HIGH * n + i] = held->high;
		image[SURPLUS * n + i] = pulls ? held->surplus : 0;
		image[PULLS * n + i] =
			pulls ? held->pulls / capacity(&stations[i]) : 0;
	}
}

bool network_try(network_t *network, double tolerance, int sweeps)
{
	struct network_scratch *scratch = network->scratch;
	fixed_point_t problem = { .map = sweep,
				  .context = network,
				  .size = UNKNOWNS * (size_t) network->count,
				  .tolerance = tolerance,
				  .monotone = !network->protocol.pull,
				  .sweeps = sweeps,
				  .scratch = scratch->iteration };

	scratch->any_transit = false;
	for (int i = 0; i < network->count; i++)
		scratch->any_transit |= in_transit(network, i);
	list_donors(network);
	return fixed_point_solve(&problem, scratch->unknowns);
}

bool network_solve(network_t *network, double tolerance)
{
	return network_try(network, tolerance, 0);
}

void network_save(network_t *network)
{
	memcpy(network->scratch->saved, network->scratch->unknowns,
	       sizeof(double) * UNKNOWNS * network->count);
}

void network_restore(network_t *network)
{
	memcpy(network->scratch->unknowns, network->scratch->saved,
	       sizeof(double) * UNKNOWNS * network->count);
}

double network_p_receiver(const network_t *network, int station)
{
	const occupancy_t *held = &network->held[station];

	return in_transit(network, station)
		       ? held->low + (held->not_low - held->high)
		       : held->low;
}

double network_p_donor(const network_t *network, int station)
{
	const occupancy_t *held = &network->held[station];

	return in_transit(network, station) ? held->not_low : held->high;
}

totals_t network_totals(const network_t *network)
{
	double arrivals = 0, queue = 0, busy = 0, slots = 0;
	double moves = 0, probes = 0;

	for (int i = 0; i < network->count; i++) {
		const station_t *station = &network->stations[i];
		const occupancy_t *held = &network->held[i];

		arrivals += station->arrivals;
		slots += station->slots;
		queue += held->queue;
		busy += held->busy;
		moves += station_rate_out(station, &network->pressure[i], held);
		if (network->protocol.push)
			probes += station->give_count * station->arrivals *
				  network_p_donor(network, i);
		if (network->protocol.pull)
			probes += network->take_count[i] * held->pulls;
	}
	return (totals_t){ .arrivals = arrivals,
			   .wait = queue / arrivals,
			   .response = (queue + busy) / arrivals,
			   .moved_share = moves / arrivals,
			   .probes = probes / arrivals,
			   .utilisation = busy / slots };
}
