#include "tests/unit/unit.h"

#include <glib.h>
#include <stdlib.h>

#include "model/state_format.h"

typedef struct {
	state_t state;
	observed_t observed;
	tuned_partition_t partitions[2];
} plugin_t;

static plugin_t *plugin_with(const char *first, const char *second)
{
	const char *const names[] = { first, second };
	plugin_t *plugin = g_new0(plugin_t, 1);

	plugin->state = (state_t){
		.observed = &plugin->observed,
		.settings = settings_parse(NULL, names, 2, (listener_t){ 0 }),
		.partitions = plugin->partitions,
		.predictor = predictor_create(),
	};
	return plugin;
}

static void plugin_free(plugin_t *plugin)
{
	settings_free((settings_t *) plugin->state.settings);
	predictor_free(plugin->state.predictor);
	g_free(plugin);
}

static job_traits_t job_of(uint32_t user)
{
	return (job_traits_t){ .user = user,
			       .name = UINT32_MAX,
			       .cpus = 3,
			       .limit = user % 2 ? 600 : INFINITY,
			       .submitted = 1.8e9 };
}

static plugin_t *experienced_plugin(guint32 seed)
{
	plugin_t *plugin = plugin_with("cpu", "big gpu");
	GRand *random = g_rand_new_with_seed(seed);
	double now = 1.8e9;

	for (uint32_t i = 0; i < 40; i++) {
		observer_t *observer = &plugin->partitions[i % 2].observer;
		double run = g_rand_int_range(random, 0, 500);
		job_traits_t job = job_of(i % 5);

		now += g_rand_int_range(random, 0, 300);
		observer_submitted(observer, now, 60, 1);
		observer_finished(observer, now, 60,
				  (resources_t){ 3, 1e6, i % 2 }, run);
		predictor_learn(plugin->state.predictor, &job, run);
	}
	plugin->partitions[0].knobs = KNOBS_UNTUNED;
	plugin->partitions[1].knobs = (knobs_t){ 0.88, 1.3, 2 };
	plugin->observed = (observed_t){ now - 9, 5, 4, 321 };
	plugin->state.saved_at = now;
	g_rand_free(random);
	return plugin;
}

static void everything_comes_back_by_name(void **unused G_GNUC_UNUSED)
{
	for (guint32 seed = 0; seed < 20; seed++) {
		plugin_t *before = experienced_plugin(seed);
		plugin_t *after = plugin_with("big gpu", "new");
		char *text = state_encode(&before->state);

		assert_null(state_decode(text, strlen(text), &after->state));
		assert_memory_equal(&after->partitions[0].observer,
				    &before->partitions[1].observer,
				    sizeof(observer_t));
		assert_close(after->partitions[0].knobs.t1, 0.88, 0);
		assert_int_equal(after->partitions[0].knobs.neighbours, 2);
		assert_close(after->partitions[1].observer.finished, 0, 0);
		assert_memory_equal(&after->observed, &before->observed,
				    sizeof(observed_t));
		assert_close(after->state.saved_at, before->state.saved_at, 0);
		for (uint32_t user = 0; user < 5; user++) {
			job_traits_t job = job_of(user);

			assert_close(
				predictor_guess(after->state.predictor, &job),
				predictor_guess(before->state.predictor, &job),
				0);
		}
		free(text);
		plugin_free(before);
		plugin_free(after);
	}
}

static void any_cut_or_flipped_byte_loads_nothing(void **unused G_GNUC_UNUSED)
{
	plugin_t *before = experienced_plugin(1);
	plugin_t *after = plugin_with("cpu", "big gpu");
	char *text = state_encode(&before->state);
	size_t length = strlen(text);

	for (size_t i = 0; i < length; i++) {
		char *cut = g_strndup(text, i), *flipped = g_strdup(text);

		flipped[i] ^= 1;
		assert_non_null(state_decode(cut, i, &after->state));
		assert_non_null(state_decode(flipped, length, &after->state));
		g_free(cut);
		g_free(flipped);
	}
	assert_close(after->state.saved_at, 0, 0);
	assert_close(after->partitions[0].observer.finished, 0, 0);
	free(text);
	plugin_free(before);
	plugin_free(after);
}

/* The file was written by the first release, and must never be changed. */
static void version_1_opens_whole(void **unused G_GNUC_UNUSED)
{
	char *path = g_build_filename(getenv("TEST_DATA"), "state", "version-1",
				      NULL);
	plugin_t *plugin = plugin_with("cpu", "big gpu");
	char *stored, *text, *again;
	gsize length;

	assert_true(g_file_get_contents(path, &stored, &length, NULL));
	text = g_strdup(stored);
	assert_null(state_decode(text, length, &plugin->state));
	assert_close(plugin->partitions[1].observer.finished, 20, 0);
	assert_close(plugin->partitions[1].knobs.t2, 1.3, 0);
	assert_close(plugin->observed.waited, 321, 0);
	again = state_encode(&plugin->state);
	assert_memory_equal(again, stored, strstr(stored, "\njob ") - stored);
	free(again);
	g_free(text);
	g_free(stored);
	g_free(path);
	plugin_free(plugin);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(everything_comes_back_by_name),
		cmocka_unit_test(any_cut_or_flipped_byte_loads_nothing),
		cmocka_unit_test(version_1_opens_whole),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
