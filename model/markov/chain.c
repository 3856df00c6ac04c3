#include "model/markov/chain.h"

#include <float.h>
#include <math.h>

#include "model/markov/segment.h"

/* A weighted sum, kept as a multiple of exp(scale) so that it cannot overflow.
 */
typedef struct {
	double scale;
	double weight, idle, busy, queue;
} tally_t;

/* The tally of each zone, and optionally the weights of some single states. */
typedef struct {
	chain_t chain;
	tally_t zones[ZONE_COUNT];
	int first, count;
	double *log_weights;
} walk_t;

static void tally_add(tally_t *sum, tally_t term)
{
	double factor;

	if (term.weight == 0)
		return;
	if (sum->weight == 0) {
		*sum = term;
		return;
	}
	if (term.scale > sum->scale) {
		tally_t smaller = *sum;

		*sum = term;
		term = smaller;
	}
	factor = exp(term.scale - sum->scale);
	sum->weight += factor * term.weight;
	sum->idle += factor * term.idle;
	sum->busy += factor * term.busy;
	sum->queue += factor * term.queue;
}

/* The states lie all below slots or all from there up. */
static void add_states(walk_t *walk, int zone, double log_weight, int first,
		       double mean)
{
	int slots = walk->chain.slots;
	tally_t term = { .scale = log_weight, .weight = 1 };

	if (first < slots) {
		term.idle = 1;
		term.busy = first + mean;
	} else {
		term.busy = slots;
		term.queue = first - slots + mean;
	}
	tally_add(&walk->zones[zone], term);
}

/* Records the states asked for within [first, end), given ln w(anchor). */
static void record(walk_t *walk, int zone, int first, int end, int anchor,
		   double log_weight)
{
	double offered = walk->chain.offered[zone];
	int slots = walk->chain.slots;

	for (int l = first > walk->first ? first : walk->first;
	     l < end && l - walk->first < walk->count; l++) {
		double *sum = &walk->log_weights[l - walk->first];
		double ratio =
			l < anchor
				? -segment_log_ratio(l, anchor, slots, offered)
				: segment_log_ratio(anchor, l, slots, offered);

		*sum = log_add(*sum, log_weight + ratio);
	}
}

/* Adds the states of [first, end), given ln w(first). Returns ln w(end). */
static double walk_up(walk_t *walk, int zone, int first, int end,
		      double log_weight)
{
	int slots = walk->chain.slots;

	record(walk, zone, first, end, first, log_weight);
	while (first < end) {
		int stop = first < slots && slots < end ? slots : end;
		segment_t segment = segment_sum(first, stop, slots,
						walk->chain.offered[zone]);

		log_weight += segment.over_first;
		add_states(walk, zone, log_weight, first, segment.mean);
		log_weight -= segment.over_end;
		first = stop;
	}
	return log_weight;
}

/* Adds the states below end to the low zone, given ln w(end). */
static void walk_down(walk_t *walk, int end, double log_weight)
{
	int slots = walk->chain.slots;

	record(walk, ZONE_LOW, 0, end, end, log_weight);
	while (end > 0) {
		int first = slots < end ? slots : 0;
		segment_t segment = segment_sum(first, end, slots,
						walk->chain.offered[ZONE_LOW]);

		log_weight += segment.over_end;
		add_states(walk, ZONE_LOW, log_weight, first, segment.mean);
		log_weight -= segment.over_first;
		end = first;
	}
}

static void walk_zones(walk_t *walk)
{
	const chain_t *chain = &walk->chain;
	double at_hi = walk_up(walk, ZONE_MIDDLE, chain->lo, chain->hi, 0);

	walk_down(walk, chain->lo, 0);
	walk_up(walk, ZONE_HIGH, chain->hi, SEGMENT_ENDLESS, at_hi);
}

/* A recurrence across the band, in units of exp(tally.scale). */
typedef struct {
	tally_t tally;
	double weight; /* of the current state */
	double flux;   /* between the layers: 1, in those units */
} band_t;

static inline void band_add(band_t *band, walk_t *walk, int zone, int l)
{
	tally_t *tally = &band->tally;
	int slots = walk->chain.slots;

	if (band->weight > 1e100) {
		double shrink = 1 / band->weight;

		*tally = (tally_t){ tally->scale + log(band->weight),
				    tally->weight * shrink,
				    tally->idle * shrink, tally->busy * shrink,
				    tally->queue * shrink };
		band->flux *= shrink;
		band->weight = 1;
	}
	tally->weight += band->weight;
	tally->idle += l < slots ? band->weight : 0;
	tally->busy += band->weight * (l < slots ? l : slots);
	tally->queue += l > slots ? band->weight * (l - slots) : 0;
	if (walk->count)
		record(walk, zone, l, l + 1, l,
		       tally->scale + log(band->weight));
}

/* Returns ln of the current weight. */
static double band_close(const band_t *band, walk_t *walk, int zone)
{
	walk->zones[zone] = band->tally;
	return band->tally.scale + log(fmax(band->weight, DBL_MIN));
}

static void walk_layers(walk_t *walk)
{
	const chain_t *chain = &walk->chain;
	double per_birth = 1 / chain->offered[ZONE_LOW];
	int slots = chain->slots;
	band_t low = { .flux = 1 }, high = { .flux = 1 };

	for (int l = chain->hi - 1; l >= chain->lo - 1; l--) {
		double deaths = l < slots ? l + 1 : slots;

		low.weight = low.weight * (deaths * per_birth) +
			     low.flux * per_birth;
		band_add(&low, walk, ZONE_LOW, l);
	}
	walk_down(walk, chain->lo - 1, band_close(&low, walk, ZONE_LOW));
	for (int l = chain->lo; l <= chain->hi; l++) {
		double per_death = 1.0 / (l < slots ? l : slots);

		high.weight =
			high.weight * (chain->offered[ZONE_HIGH] * per_death) +
			high.flux * per_death;
		if (l < chain->hi)
			band_add(&high, walk, ZONE_HIGH, l);
	}
	walk_up(walk, ZONE_HIGH, chain->hi, SEGMENT_ENDLESS,
		band_close(&high, walk, ZONE_HIGH));
}

static double log_weight_of(tally_t tally)
{
	return tally.weight > 0 ? tally.scale + log(tally.weight) : -INFINITY;
}

static double share_of(tally_t part, tally_t whole)
{
	return part.weight > 0 ? exp(part.scale - whole.scale) * part.weight /
					 whole.weight
			       : 0;
}

static chain_mass_t walk_chain(walk_t *walk)
{
	tally_t upper, all;

	for (int zone = 0; zone < ZONE_COUNT; zone++) {
		double *offered = &walk->chain.offered[zone];

		*offered = segment_clamp(*offered);
	}
	if (walk->chain.hysteresis)
		walk_layers(walk);
	else
		walk_zones(walk);
	upper = walk->zones[ZONE_HIGH];
	tally_add(&upper, walk->zones[ZONE_MIDDLE]);
	all = upper;
	tally_add(&all, walk->zones[ZONE_LOW]);
	return (chain_mass_t){
		.low = share_of(walk->zones[ZONE_LOW], all),
		.not_low = share_of(upper, all),
		.high = share_of(walk->zones[ZONE_HIGH], all),
		.idle = all.idle / all.weight,
		.busy = all.busy / all.weight,
		.queue = all.queue / all.weight,
		.log_odds = log_weight_of(upper) -
			    log_weight_of(walk->zones[ZONE_LOW]),
		.log_total = log_weight_of(all),
	};
}

bool chain_saturated(const chain_t *chain)
{
	return chain->offered[ZONE_HIGH] >= chain->slots;
}

chain_mass_t chain_solve(const chain_t *chain)
{
	walk_t walk = { .chain = *chain };

	if (!chain_saturated(chain))
		return walk_chain(&walk);
	return (chain_mass_t){ .not_low = 1,
			       .high = 1,
			       .busy = chain->slots,
			       .queue = INFINITY,
			       .log_odds = INFINITY,
			       .log_total = INFINITY };
}

void chain_probabilities(const chain_t *chain, int first, int count, double *p)
{
	walk_t walk = { .chain = *chain,
			.first = first,
			.count = count,
			.log_weights = p };
	double log_total = 0;

	for (int i = 0; i < count; i++)
		p[i] = -INFINITY;
	if (!chain_saturated(chain))
		log_total = walk_chain(&walk).log_total;
	for (int i = 0; i < count; i++)
		p[i] = exp(p[i] - log_total);
}
