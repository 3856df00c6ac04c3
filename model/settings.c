#include "model/settings.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

void settings_free(settings_t *settings)
{
	if (!settings)
		return;
	for (int i = 0; i < settings->partition_count; i++) {
		free(settings->partitions[i].name);
		free(settings->partitions[i].give);
		free(settings->partitions[i].doors);
	}
	free(settings->partitions);
	free(settings->text);
	free(settings);
}

int settings_find(const settings_t *settings, const char *name)
{
	for (int i = 0; i < settings->partition_count; i++)
		if (!strcmp(settings->partitions[i].name, name))
			return i;
	return -1;
}

static double threshold_share(threshold_t threshold, double tuned, double cpus)
{
	switch (threshold.kind) {
	case THRESHOLD_SHARE:
		return threshold.value;
	case THRESHOLD_CPUS:
		return cpus > 0 ? threshold.value / cpus : 1;
	default:
		return tuned;
	}
}

knobs_t settings_knobs(const partition_settings_t *partition, knobs_t tuned,
		       double cpus)
{
	knobs_t knobs = {
		.t1 = threshold_share(partition->t1, tuned.t1, cpus),
		.t2 = threshold_share(partition->t2, tuned.t2, cpus),
		.neighbours = partition->neighbours == NEIGHBOURS_AUTO
				      ? tuned.neighbours
				      : partition->neighbours,
	};

	if (knobs.neighbours > partition->give_count)
		knobs.neighbours = partition->give_count;
	return knobs;
}

bool settings_list_has(const char *list, const char *name)
{
	if (!list || !name)
		return false;
	do {
		size_t length = strcspn(list, "+");

		if (!strncasecmp(list, name, length) && !name[length])
			return true;
		list += length;
	} while (*list++);
	return false;
}

bool settings_list_matches(const char *globs, const char *name)
{
	bool matches = false;

	if (!globs || !name)
		return false;
	do {
		size_t length = strcspn(globs, "+");
		char *glob = strndup(globs, length);

		/* Without memory, the safe answer is that the job stays. */
		matches = !glob || !fnmatch(glob, name, 0);
		free(glob);
		globs += length;
	} while (!matches && *globs++);
	return matches;
}
