#include "model/rule_offers.h"

#include <stdlib.h>

#include "model/heap.h"

void offers_add(offers_t *offers, offer_t offer)
{
	if (offers->count == offers->space) {
		size_t space = 2 * offers->space + 64;
		offer_t *items =
			reallocarray(offers->items, space, sizeof(*items));

		if (!items)
			return;
		offers->items = items;
		offers->space = space;
	}
	offers->items[offers->count++] = offer;
}

static bool goes_before(const void *first, const void *second)
{
	const offer_t *a = first, *b = second;

	if (a->band != b->band)
		return a->band < b->band;
	if (a->rank != b->rank)
		return a->rank < b->rank;
	return a->from != b->from ? a->from < b->from : a->job < b->job;
}

static heap_t heap_of(const offers_t *offers)
{
	return (heap_t){ offers->items, offers->count, sizeof(offer_t),
			 goes_before };
}

static void sift_down(offers_t *offers, size_t at)
{
	offer_t sinking = offers->items[at];

	heap_replace(heap_of(offers), at, &sinking);
}

void offers_order(offers_t *offers)
{
	for (size_t i = offers->count / 2; i--;)
		sift_down(offers, i);
}

void offers_demote_first(offers_t *offers)
{
	sift_down(offers, 0);
}

void offers_drop_first(offers_t *offers)
{
	heap_pop(heap_of(offers));
	offers->count--;
}
