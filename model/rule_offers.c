#include "model/rule_offers.h"

#include <stdlib.h>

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

static bool goes_before(const offer_t *a, const offer_t *b)
{
	if (a->band != b->band)
		return a->band < b->band;
	if (a->rank != b->rank)
		return a->rank < b->rank;
	return a->from != b->from ? a->from < b->from : a->job < b->job;
}

static void sift_down(offers_t *offers, size_t at)
{
	offer_t *heap = offers->items;
	offer_t sinking = heap[at];

	for (size_t child; (child = 2 * at + 1) < offers->count; at = child) {
		if (child + 1 < offers->count &&
		    goes_before(&heap[child + 1], &heap[child]))
			child++;
		if (!goes_before(&heap[child], &sinking))
			break;
		heap[at] = heap[child];
	}
	heap[at] = sinking;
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
	offers->items[0] = offers->items[--offers->count];
	sift_down(offers, 0);
}
