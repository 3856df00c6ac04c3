#include "model/markov/station.h"

#include <math.h>

chain_t station_chain(const station_t *station, balancing_t protocol,
		      const pressure_t *pressure)
{
	double arrivals = station->arrivals, speed = station->speed;
	bool ordered = station->t1 <= station->t2;

	return (chain_t){
		.slots = (int) station->slots,
		.lo = (int) (ordered ? station->t1 : station->t2),
		.hi = (int) (ordered ? station->t2 : station->t1),
		.hysteresis = protocol.hysteresis,
		.offered = {
			[ZONE_LOW] = (arrivals + pressure->pushed_low) /
				(speed * fmax(pressure->pull_fails, 1e-30)),
			[ZONE_MIDDLE] = (arrivals * pressure->stay_middle +
					 pressure->pushed_middle) / speed,
			[ZONE_HIGH] = arrivals * pressure->stay_high /
				(speed + pressure->pulled / station->slots),
		},
	};
}

/* Adds share of the station with these whole numbers to held. */
static void add_whole(occupancy_t *held, double share, const station_t *station,
		      balancing_t protocol, const pressure_t *pressure)
{
	chain_t chain = station_chain(station, protocol, pressure);
	chain_mass_t mass = chain_solve(&chain);

	held->low += share * mass.low;
	held->not_low += share * mass.not_low;
	held->high += share * mass.high;
	held->idle += share * mass.idle;
	held->busy += share * mass.busy * station->speed;
	held->queue += share * mass.queue;
	held->surplus += share * mass.high *
			 fmin(chain.offered[ZONE_HIGH] / chain.slots, 1);
	held->pulls +=
		share * station->speed * chain.offered[ZONE_LOW] * mass.low;
}

/*
 * Averages over the whole stations that come of rounding slots, t1 and t2 up
 * when their fractions pass one common cut. That keeps their order, and keeps
 * jobs conserved, since every flow is linear in the occupancy.
 */
occupancy_t station_solve(const station_t *station, balancing_t protocol,
			  const pressure_t *pressure)
{
	const double exact[] = { station->slots, station->t1, station->t2 };
	station_t whole = *station;
	double *const rounded[] = { &whole.slots, &whole.t1, &whole.t2 };
	occupancy_t held = { 0 };
	double cut = 0;

	while (cut < 1) {
		double next = 1;

		for (int k = 0; k < 3; k++) {
			double below = (int) exact[k];
			double fraction = exact[k] - below;

			*rounded[k] = below + (fraction > cut);
			if (fraction > cut && fraction < next)
				next = fraction;
		}
		whole.speed = station->speed * (station->slots / whole.slots);
		add_whole(&held, next - cut, &whole, protocol, pressure);
		cut = next;
	}
	held.busy /= station->speed;
	return held;
}

double station_rate_in(const pressure_t *pressure, const occupancy_t *held)
{
	return pressure->pushed_low * held->low +
	       pressure->pushed_middle * (held->not_low - held->high) +
	       held->pulls * (1 - pressure->pull_fails);
}

double station_rate_out(const station_t *station, const pressure_t *pressure,
			const occupancy_t *held)
{
	double pushed =
		held->high * (1 - pressure->stay_high) +
		(held->not_low - held->high) * (1 - pressure->stay_middle);

	return station->arrivals * pushed + pressure->pulled * held->surplus;
}

double station_queue_alone(const station_t *station)
{
	station_t alone = *station;

	alone.t1 = alone.t2 = alone.slots;
	return station_solve(&alone, (balancing_t){ 0 }, &PRESSURE_NONE).queue;
}
