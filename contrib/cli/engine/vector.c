#include "contrib/cli/engine/vector.h"

void *vector_grow(void *items, size_t *room, size_t wanted, size_t size)
{
	*room = 2 * MAX(wanted, 1);
	return g_realloc_n(items, *room, size);
}
