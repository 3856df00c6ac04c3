#include "contrib/cli/site/key_table.h"

enum {
	FIRST_BITS = 4
};

static size_t slot_count(const key_table_t *table)
{
	return (size_t) 1 << table->bits;
}

static key_table_t table_with(unsigned bits)
{
	key_table_t table = { .bits = bits };

	table.slots = g_new0(key_slot_t, slot_count(&table));
	return table;
}

key_table_t key_table_new(void)
{
	return table_with(FIRST_BITS);
}

void key_table_clear(key_table_t *table, GDestroyNotify free_value)
{
	for (size_t i = 0; free_value && i < slot_count(table); i++)
		if (table->slots[i].value)
			free_value(table->slots[i].value);
	g_free(table->slots);
}

static void grow(key_table_t *table)
{
	key_table_t grown = table_with(table->bits + 1);

	for (size_t i = 0; i < slot_count(table); i++)
		if (table->slots[i].value)
			*key_table_slot(&grown, table->slots[i].key) =
				table->slots[i];
	grown.count = table->count;
	g_free(table->slots);
	*table = grown;
}

void *key_table_add(key_table_t *table, uint64_t key, void *value)
{
	if (2 * ++table->count > slot_count(table))
		grow(table);
	*key_table_slot(table, key) = (key_slot_t){ key, value };
	return value;
}
