#include "contrib/cli/replay/doors.h"

static bool are_assumed(const site_t *site, const partition_settings_t *owner)
{
	return !site->has_real_nodes && owner->take_count &&
	       (owner->via || owner->allow & ALLOW_PREEMPTIBLE);
}

static void add_parts(overlay_t *overlay, const partition_settings_t *owner,
		      int index)
{
	for (int i = 0; i < owner->door_count; i++) {
		const site_partition_t *guests =
			site_partition(overlay->base, owner->doors[i]);

		if (!guests->is_closed || guests->is_drained)
			overlay_add_part(overlay, owner->doors[i], index);
	}
}

void doors_add(overlay_t *overlay, const settings_t *settings)
{
	for (int i = 0; i < settings->partition_count; i++) {
		const partition_settings_t *owner = &settings->partitions[i];

		if (are_assumed(overlay->base, owner))
			overlay_add_open(overlay, &i, 1,
					 owner->allow & ALLOW_PREEMPTIBLE);
		else if (owner->via && owner->take_count)
			add_parts(overlay, owner, i);
	}
}

void doors_add_note(site_t *site, const settings_t *settings)
{
	for (int i = 0; i < settings->partition_count; i++) {
		if (!are_assumed(site, &settings->partitions[i]))
			continue;
		site_note(site,
			  "With no slurm.conf, a receiver that has "
			  "spillway_via or "
			  "spillway_allow=preemptible is taken to have a guest "
			  "partition that admits every job. With preemptible, "
			  "its "
			  "own jobs requeue the guests.");
		return;
	}
}

doors_t doors_of(const site_t *site, const settings_t *settings, int owner)
{
	doors_t doors = { owner, 0 };

	for (int i = (int) site->partitions->len;
	     i-- > settings->partition_count;)
		if (g_array_index(site_partition(site, i)->lenders, int, 0) ==
		    owner)
			doors = (doors_t){ i, doors.count + 1 };
	if (!doors.count && !settings->partitions[owner].via)
		doors.count = 1;
	return doors;
}
