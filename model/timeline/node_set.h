/* A set of nodes, by their indexes in a node_table_t. */
#ifndef SPILLWAY_NODE_SET_H
#define SPILLWAY_NODE_SET_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct {
	uint64_t *words;
	int word_count;
} node_set_t;

static inline int node_set_words(int node_count)
{
	return node_count / 64 + 1;
}

static inline bool node_set_has(const node_set_t *set, int node)
{
	return set->words[node / 64] >> node % 64 & 1;
}

static inline void node_set_add(node_set_t *set, int node)
{
	set->words[node / 64] |= (uint64_t) 1 << node % 64;
}

static inline void node_set_remove(node_set_t *set, int node)
{
	set->words[node / 64] &= ~((uint64_t) 1 << node % 64);
}

static inline void node_set_clear(node_set_t *set)
{
	memset(set->words, 0, set->word_count * sizeof(uint64_t));
}

static inline void node_set_copy(node_set_t *to, const node_set_t *from)
{
	memcpy(to->words, from->words, to->word_count * sizeof(uint64_t));
}

static inline int node_set_count(const node_set_t *set)
{
	int count = 0;

	for (int i = 0; i < set->word_count; i++)
		count +=
			set->words[i] ? __builtin_popcountll(set->words[i]) : 0;
	return count;
}

/* The first member from node on, or -1. */
static inline int node_set_next(const node_set_t *set, int node)
{
	uint64_t mask = UINT64_MAX << node % 64;

	for (int i = node / 64; i < set->word_count; i++, mask = UINT64_MAX)
		if (set->words[i] & mask)
			return 64 * i + __builtin_ctzll(set->words[i] & mask);
	return -1;
}

/* The body may remove the node at hand. */
#define node_set_each(node, set)                                               \
	for (int node = node_set_next(set, 0); node >= 0;                      \
	     node = node_set_next(set, node + 1))

#endif
