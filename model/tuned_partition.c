#include "model/tuned_partition.h"

#include <string.h>

/* Changes smaller than these are within the noise of the estimates. */
#define PHI_STEP 0.04
#define SHAPE_STEP 0.25
#define CAPACITY_STEP 0.02
#define PROBE_COST_STEP 1.0

/* Of all that the search reads. Never zero. */
static uint64_t hash_settings(const partition_settings_t *partition)
{
	const double numbers[] = {
		partition->t1.kind,    partition->t1.value,
		partition->t2.kind,    partition->t2.value,
		partition->neighbours, partition->move_cost,
		partition->owner_wait, partition->take_count
	};
	uint64_t hash = 0;

	for (int k = 0; k < partition->give_count; k++)
		hash = hash * 33 + partition->give[k] + 1;
	for (size_t k = 0; k < sizeof(numbers) / sizeof(*numbers); k++) {
		uint64_t bits;

		memcpy(&bits, &numbers[k], sizeof(bits));
		hash = (hash ^ bits ^ (bits >> 32)) * 0x100000001b3;
	}
	return hash << 1 | 1;
}

static bool is_near(double a, double b, double step)
{
	return a <= b * (1 + step) && b <= a * (1 + step);
}

static bool is_like(demand_t a, demand_t b)
{
	if (fabs(a.phi - b.phi) > PHI_STEP * (b.phi > 1 ? b.phi : 1) ||
	    (a.phi > 0) != (b.phi > 0))
		return false;
	return is_near(a.width, b.width, SHAPE_STEP) &&
	       is_near(a.run, b.run, SHAPE_STEP) &&
	       is_near(a.burst, b.burst, 2 * SHAPE_STEP);
}

bool tuned_partition_is_current(const tuned_partition_t *partition,
				const partition_settings_t *settings,
				double probe_cost, double now)
{
	const tuner_basis_t *basis = &partition->basis;
	resources_t has = partition->capacity, had = basis->capacity;

	if (partition->status == TUNER_COLD &&
	    partition->observer.finished != basis->finished)
		return false;
	if (now >= basis->load_heeded_from &&
	    !(is_like(partition->demand, basis->demand) &&
	      is_near(probe_cost, basis->probe_cost, PROBE_COST_STEP)))
		return false;
	return is_near(has.cpus, had.cpus, CAPACITY_STEP) &&
	       is_near(has.memory, had.memory, CAPACITY_STEP) &&
	       is_near(has.gpus, had.gpus, CAPACITY_STEP) &&
	       basis->knobs.t1 == partition->knobs.t1 &&
	       basis->knobs.t2 == partition->knobs.t2 &&
	       basis->knobs.neighbours == partition->knobs.neighbours &&
	       basis->settings == hash_settings(settings);
}

void tuned_partition_set_basis(tuned_partition_t *partition,
			       const partition_settings_t *settings,
			       double probe_cost, double load_heeded_from)
{
	partition->basis = (tuner_basis_t){
		.settings = hash_settings(settings),
		.capacity = partition->capacity,
		.demand = partition->demand,
		.probe_cost = probe_cost,
		.finished = partition->observer.finished,
		.knobs = partition->knobs,
		.load_heeded_from = load_heeded_from,
	};
}
