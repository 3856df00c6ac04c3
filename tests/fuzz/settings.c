/* Fuzzes the parser of SchedulerParameters, which runs inside slurmctld. */
#include <assert.h>
#include <glib.h>
#include <math.h>

#include "model/settings.h"
#include "tests/fuzz/fuzz.h"

static const char *const names[] = { "a", "b", "c", "gpu1", "gpu2" };

static void hear(void *errors, complaint_t kind, const char *text)
{
	assert(*text);
	*(int *) errors += kind == COMPLAINT_ERROR;
}

static void check(const settings_t *settings, int index)
{
	const partition_settings_t *partition = &settings->partitions[index];
	knobs_t knobs = settings_knobs(partition, KNOBS_UNTUNED, 100);
	unsigned seen = 1U << index;

	assert(knobs.t1 >= 0 && knobs.t2 >= 0);
	assert(knobs.neighbours >= 0);
	assert(knobs.neighbours <= partition->give_count);
	assert(!isnan(partition->move_cost) && !isnan(partition->max_lend));
	for (int i = 0; i < partition->give_count; i++) {
		int receiver = partition->give[i];

		assert(receiver >= 0 && receiver < settings->partition_count);
		assert(!(seen & 1U << receiver));
		seen |= 1U << receiver;
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *params = g_strndup((const char *) data, size);
	int errors = 0;
	settings_t *settings =
		settings_parse(params, names, G_N_ELEMENTS(names),
			       (listener_t){ hear, &errors });

	assert(!settings == (errors > 0));
	for (int i = 0; settings && i < settings->partition_count; i++)
		check(settings, i);
	settings_free(settings);
	return 0;
}
