/*
 * Pointers by a key of 64 bits. GHashTable would need each key on the heap,
 * and two indirect calls for a lookup that the replay makes for every job.
 */
#ifndef SPILLWAY_SITE_KEY_TABLE_H
#define SPILLWAY_SITE_KEY_TABLE_H

#include <glib.h>
#include <stdint.h>

typedef struct {
	uint64_t key;
	void *value; /* NULL in a free slot */
} key_slot_t;

typedef struct {
	key_slot_t *slots;
	unsigned bits; /* of a slot's index */
	size_t count;
} key_table_t;

key_table_t key_table_new(void);

/* free_value may be NULL. */
void key_table_clear(key_table_t *table, GDestroyNotify free_value);

/* The key must be new, and the value not NULL. Returns the value. */
void *key_table_add(key_table_t *table, uint64_t key, void *value);

static inline uint64_t key_of(uint32_t first, uint16_t second, uint16_t third)
{
	return (uint64_t) first << 32 | (uint32_t) second << 16 | third;
}

/* The slot that has the key, or else the free one where it belongs. */
static inline key_slot_t *key_table_slot(const key_table_t *table, uint64_t key)
{
	size_t last = ((size_t) 1 << table->bits) - 1;
	uint64_t mixed = key * UINT64_C(0x9e3779b97f4a7c15);
	size_t at = (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93) >>
		    (64 - table->bits);

	while (table->slots[at].value && table->slots[at].key != key)
		at = (at + 1) & last;
	return &table->slots[at];
}

static inline void *key_table_find(const key_table_t *table, uint64_t key)
{
	return key_table_slot(table, key)->value;
}

#endif
