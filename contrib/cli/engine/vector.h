/* A typed array that grows, for loops in which GArray's calls would show. */
#ifndef SPILLWAY_ENGINE_VECTOR_H
#define SPILLWAY_ENGINE_VECTOR_H

#include <glib.h>

#define VECTOR(type)                                                           \
	struct {                                                               \
		type *items; /* NOLINT(bugprone-macro-parentheses) */          \
		size_t count, room;                                            \
	}

void *vector_grow(void *items, size_t *room, size_t wanted, size_t size)
	__attribute__((returns_nonnull));

static inline void *vector_grown(void *items, size_t *room, size_t wanted,
				 size_t size)
{
	if (items && wanted <= *room)
		return items;
	return vector_grow(items, room, wanted, size);
}

/* NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers. */
#define vector_reserve(vector, more)                                           \
	((vector).items = vector_grown((vector).items, &(vector).room,         \
				       (vector).count + (more),                \
				       sizeof(*(vector).items)))
/* NOLINTEND(bugprone-sizeof-expression) */

/* The new last item, which is not yet set. */
#define vector_push(vector)                                                    \
	(vector_reserve(vector, 1), &(vector).items[(vector).count++])

#define vector_each(item, vector)                                              \
	for (__typeof__(*(vector).items) *(item) = (vector).items;             \
	     (item) && (item) < (vector).items + (vector).count; (item)++)

#endif
