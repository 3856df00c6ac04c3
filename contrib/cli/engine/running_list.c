#include "contrib/cli/engine/running_list.h"

#include <math.h>
#include <string.h>

#include "contrib/cli/engine/vector.h"

enum {
	LONG_SHIFT = 1024
};

/* The place of the first job that does not come before this one. */
static size_t place_of(const running_list_t *list, double end, uint32_t job)
{
	size_t low = 0, high = list->count;

	while (low < high) {
		size_t middle = (low + high) / 2;
		const running_t *other = &list->items[middle];

		if (other->end != end ? other->end < end : other->job < job)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

size_t running_first_after(const running_list_t *list, double time)
{
	return place_of(list, time, UINT32_MAX);
}

double running_next_end(const running_list_t *list, double time)
{
	for (size_t i = running_first_after(list, time); i < list->count; i++)
		if (list->items[i].first_part >= 0)
			return list->items[i].end;
	return INFINITY;
}

/*
 * Jobs of one limit keep coming to one place. So where many later ones must
 * move, they move far enough for more. Returns by how many places.
 */
static size_t open_gap(running_list_t *list, size_t at, size_t end,
		       double before)
{
	size_t behind = list->count - at, gap = (end - at) / 8;
	running_t next = list->items[at];

	if (end - at < LONG_SHIFT || next.end == before || !next.job)
		return 0;
	vector_reserve(*list, gap);
	memmove(list->items + at + gap, list->items + at,
		behind * sizeof(running_t));
	for (size_t i = 0; i < gap; i++)
		list->items[at + i] = (running_t){ next.end, 0, -1 };
	list->count += gap;
	return gap;
}

/* The later ones move only up to the first that has ended. */
void running_add(running_list_t *list, running_t job)
{
	size_t at = place_of(list, job.end, job.job), end;

	if (at && list->items[at - 1].first_part < 0)
		at--;
	for (end = at; end < list->count && list->items[end].first_part >= 0;)
		end++;
	if (end > at && list->count < 2 * list->live &&
	    open_gap(list, at, end, job.end))
		end = at;
	if (end == list->count)
		(void) vector_push(*list);
	memmove(list->items + at + 1, list->items + at,
		(end - at) * sizeof(job));
	list->items[at] = job;
	list->live++;
}

static void drop_ended(running_list_t *list)
{
	size_t kept = 0;

	vector_each (job, *list)
		if (job->first_part >= 0)
			list->items[kept++] = *job;
	list->count = kept;
}

int running_remove(running_list_t *list, uint32_t job, double end)
{
	size_t at = place_of(list, end, job);
	int part;

	if (at == list->count || list->items[at].job != job ||
	    list->items[at].end != end || list->items[at].first_part < 0)
		return -1;
	part = list->items[at].first_part;
	list->items[at].first_part = -1;
	if (--list->live < list->count / 2)
		drop_ended(list);
	return part;
}
