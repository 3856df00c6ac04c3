/*
 * What the plugin has against a guest for what the job and the partitions are,
 * whatever the load: access, size, risk, and being no worse off than at home.
 */
#ifndef SPILLWAY_REPLAY_GUEST_TERMS_H
#define SPILLWAY_REPLAY_GUEST_TERMS_H

#include "contrib/cli/engine/sim.h"
#include "contrib/cli/replay/doors.h"

typedef struct guest_terms guest_terms_t;

guest_terms_t *guest_terms_new(const sim_t *sim);
void guest_terms_free(guest_terms_t *terms);

doors_t guest_doors(const guest_terms_t *terms, int to);

/* Whether any job so far could have been recalled from there. */
bool guests_are_recalled(const guest_terms_t *terms, int to);

/* Whether the options keep the job in that home. */
bool guest_is_pinned(const sim_t *sim, const entry_t *entry);

/* REASON_NONE if it could be a guest there, given room, and then by this door.
 */
reason_t guest_lasting_objection(guest_terms_t *terms, const entry_t *entry,
				 int to, ask_t *by_door);

/* The same against queueing by that door too, where Slurm picks the nodes. */
reason_t guest_queue_objection(guest_terms_t *terms, const entry_t *entry,
			       const ask_t *ask, int allow);

/* Whether the owners' jobs would simply take its nodes back. */
bool guest_can_be_recalled(const site_t *site, const ask_t *ask, int allow);

bool guest_is_at_risk(const ask_t *ask, int allow);

/* The same for one placement, with only this much of spillway_allow. */
reason_t guest_objection(guest_terms_t *terms, const ask_t *ask,
			 const placement_t *placement, int allow);

#endif
