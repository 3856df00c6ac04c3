#include "contrib/cli/report/events.h"

#include <string.h>

enum {
	KEY_BITS = 34,
	DIGIT_BITS = 12,
	DIGITS = 1 << DIGIT_BITS
};

static size_t digit_of(event_t event, int shift)
{
	return ((uint64_t) event.second << 2 | event.kind) >> shift &
	       (DIGITS - 1);
}

/* A radix sort, since qsort() would take as long as all the rest. */
void events_sort(GArray *events)
{
	event_t *items = (event_t *) events->data;
	g_autofree event_t *sorted = g_new(event_t, events->len);

	for (int shift = 0; events->len && shift < KEY_BITS;
	     shift += DIGIT_BITS) {
		guint place[DIGITS + 1] = { 0 };

		for (guint i = 0; i < events->len; i++)
			place[digit_of(items[i], shift) + 1]++;
		for (int digit = 1; digit < DIGITS; digit++)
			place[digit] += place[digit - 1];
		for (guint i = 0; i < events->len; i++)
			sorted[place[digit_of(items[i], shift)]++] = items[i];
		memcpy(items, sorted, events->len * sizeof(event_t));
	}
}
