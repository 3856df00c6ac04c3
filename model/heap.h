/*
 * A binary heap in an array that the caller owns, with the first in order at
 * index 0. It is inline, so that the size and the order are compiled in.
 */
#ifndef SPILLWAY_HEAP_H
#define SPILLWAY_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct {
	void *items;
	size_t count;
	size_t size; /* of one item */
	bool (*is_before)(const void *a, const void *b);
} heap_t;

#define HEAP_INLINE static inline __attribute__((always_inline))

HEAP_INLINE void *heap_at(heap_t heap, size_t index)
{
	return (char *) heap.items + index * heap.size;
}

/*
 * Stores item, which is outside the heap, in place of the one at index, and
 * then lets it sink past those that go before it.
 */
HEAP_INLINE void heap_replace(heap_t heap, size_t index, const void *item)
{
	for (size_t child; (child = 2 * index + 1) < heap.count;
	     index = child) {
		child += child + 1 < heap.count &&
			 heap.is_before(heap_at(heap, child + 1),
					heap_at(heap, child));
		if (!heap.is_before(heap_at(heap, child), item))
			break;
		memcpy(heap_at(heap, index), heap_at(heap, child), heap.size);
	}
	memcpy(heap_at(heap, index), item, heap.size);
}

/* The array must have room for one more. The caller then counts it. */
HEAP_INLINE void heap_push(heap_t heap, const void *item)
{
	size_t index = heap.count;

	while (index) {
		size_t parent = (index - 1) / 2;

		if (!heap.is_before(item, heap_at(heap, parent)))
			break;
		memcpy(heap_at(heap, index), heap_at(heap, parent), heap.size);
		index = parent;
	}
	memcpy(heap_at(heap, index), item, heap.size);
}

/* Drops the first of at least one. The caller then counts one less. */
HEAP_INLINE void heap_pop(heap_t heap)
{
	heap.count--;
	if (heap.count)
		heap_replace(heap, 0, heap_at(heap, heap.count));
}

#endif
