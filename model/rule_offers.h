/* The jobs on offer in one pass of the rule, as a heap: the best is first. */
#ifndef SPILLWAY_RULE_OFFERS_H
#define SPILLWAY_RULE_OFFERS_H

#include <stddef.h>

#include "model/resources.h"

typedef struct {
	double rank; /* the lowest of a band goes first; then queue order */
	resources_t load;	 /* of its home, up to and with its last task */
	struct waiting_job *job; /* only its place in the queue matters here */
	int from;
	int band; /* of priority; the lowest goes first */
} offer_t;

typedef struct {
	offer_t *items; /* from malloc() */
	size_t count, space;
} offers_t;

/* Appends. Without memory the offer is lost, and waits for a later pass. */
void offers_add(offers_t *offers, offer_t offer);

/* Makes a heap of the offers, once they have been added or changed. */
void offers_order(offers_t *offers);

/* Mends the heap after the rank of the first has risen. */
void offers_demote_first(offers_t *offers);

void offers_drop_first(offers_t *offers);

#endif
