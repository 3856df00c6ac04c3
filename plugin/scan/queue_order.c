#include "plugin/scan/queue_order.h"

typedef struct {
	uint32_t rank, place;
} sort_key_t;

/* A radix sort, since qsort() on a deep queue is most of a scan's cost. */
static void sort_by_byte(sort_key_t **keys, sort_key_t **spare, size_t count,
			 int shift)
{
	size_t starts[257] = { 0 };
	sort_key_t *from = *keys, *to = *spare;

	for (size_t i = 0; i < count; i++)
		starts[(from[i].rank >> shift & 255) + 1]++;
	for (int byte = 0; byte < 256; byte++)
		starts[byte + 1] += starts[byte];
	for (size_t i = 0; i < count; i++)
		to[starts[from[i].rank >> shift & 255]++] = from[i];
	*keys = to;
	*spare = from;
}

/* Follows each cycle of the permutation, which needs no second queue. */
static void arrange(waiting_job_t *queue, sort_key_t *keys, size_t count)
{
	for (uint32_t first = 0; first < count; first++) {
		waiting_job_t held = queue[first];
		uint32_t at = first;

		while (keys[at].place != first) {
			uint32_t next = keys[at].place;

			queue[at] = queue[next];
			keys[at].place = at;
			at = next;
		}
		queue[at] = held;
		keys[at].place = at;
	}
}

void queue_sort(cluster_t *cluster, int partition)
{
	waiting_job_t *queue = cluster->census[partition].queue.items;
	size_t count = cluster->census[partition].queue.count;
	sort_key_t *room, *keys, *spare;
	uint32_t differing = 0;
	bool sorted = true;

	cluster->views[partition].queue = queue;
	cluster->views[partition].queue_length = count;
	if (count < 2)
		return;
	keys = room = xmalloc_nz(2 * count * sizeof(*room));
	spare = room + count;
	for (uint32_t i = 0; i < count; i++) {
		keys[i] = (sort_key_t){
			~cluster_job(cluster, queue[i].id)->priority, i
		};
		differing |= keys[i].rank ^ keys[0].rank;
		sorted &= !i || keys[i - 1].rank <= keys[i].rank;
	}
	for (int shift = 0; !sorted && shift < 32; shift += 8)
		if (differing >> shift & 255)
			sort_by_byte(&keys, &spare, count, shift);
	if (!sorted)
		arrange(queue, keys, count);
	xfree(room);
}
