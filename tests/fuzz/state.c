/*
 * Fuzzes the reader of the state file, and the tuner and predictor on whatever
 * it lets through. The checksum is mended, or the fuzzer would get no further.
 */
#include <assert.h>
#include <glib.h>

#include "model/state_format.h"
#include "tests/fuzz/fuzz.h"

static const char *const names[] = { "cpu", "big gpu" };

static void use(state_t *state)
{
	job_traits_t job = { .user = 1, .cpus = 3, .limit = 600 };
	double guess = predictor_guess(state->predictor, &job), phi;

	assert(guess > 0 && isfinite(guess));
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		state->partitions[i].capacity = (resources_t){ 64, 1e6, 4 };
	tuner_retune(state->settings, state->partitions, state->saved_at, 1e-3,
		     &phi);
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		assert(!isnan(state->partitions[i].knobs.t1 +
			      state->partitions[i].knobs.t2));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *body = g_strndup((const char *) data, size);
	g_autofree char *text = NULL;
	char *end = strstr(body, "\nend ");
	settings_t *settings =
		settings_parse("spillway_groups=*", names, G_N_ELEMENTS(names),
			       (listener_t){ 0 });
	tuned_partition_t partitions[G_N_ELEMENTS(names)] = { 0 };
	observed_t observed;
	state_t state = { 0, &observed, settings, partitions,
			  predictor_create() };

	if (end) {
		end[1] = '\0';
		text = g_strdup_printf("%send %u\n", body,
				       predictor_hash(body));
	}
	if (!state_decode(end ? text : body, end ? strlen(text) : size, &state))
		use(&state);
	predictor_free(state.predictor);
	settings_free(settings);
	return 0;
}
