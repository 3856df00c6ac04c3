/*
 * The partitions in which a receiver's guests run. Each guest partition is cut
 * into one door for each owner, which has the nodes that both have.
 */
#ifndef SPILLWAY_REPLAY_DOORS_H
#define SPILLWAY_REPLAY_DOORS_H

#include "contrib/cli/site/overlay.h"
#include "model/settings.h"

/* In the order in which they are tried. */
typedef struct {
	int first, count;
} doors_t;

/* With no slurm.conf to show a guest partition, it makes one up. */
void doors_add(overlay_t *overlay, const settings_t *settings);

/* Says so, if it will. */
void doors_add_note(site_t *site, const settings_t *settings);

/* site is that of the overlay. An owner without any is its own door. */
doors_t doors_of(const site_t *site, const settings_t *settings, int owner);

#endif
