/*
 * What the plugin has against a guest for what the job and the partitions are,
 * whatever the load: access, size, risk, and being no worse off than at home.
 */
#ifndef SPILLWAY_REPLAY_GUEST_TERMS_H
#define SPILLWAY_REPLAY_GUEST_TERMS_H

#include "contrib/cli/engine/sim.h"

typedef struct guest_terms guest_terms_t;

guest_terms_t *guest_terms_new(const sim_t *sim);
void guest_terms_free(guest_terms_t *terms);

/* Whether the options keep the job at home. */
bool guest_is_pinned(const sim_t *sim, uint32_t job);

/* REASON_NONE if it could be a guest there, given room. */
reason_t guest_lasting_objection(guest_terms_t *terms, uint32_t job, int to);

/* The same for one placement, with only this much of spillway_allow. */
reason_t guest_objection(guest_terms_t *terms, const ask_t *ask,
			 const placement_t *placement, int allow);

#endif
