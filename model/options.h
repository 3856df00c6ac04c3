/* The option table, which drives parsing, checking and the manual's test. */
#ifndef SPILLWAY_OPTIONS_H
#define SPILLWAY_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

#define OPTION_PREFIX "spillway_"

typedef struct option_spec option_t;

typedef struct {
	/* Stores text in field, which may then point into text. */
	bool (*parse)(const option_t *option, const char *text, void *field);
	const char *expects; /* NULL if the option's words say it all */
	bool is_list;
} option_type_t;

struct option_spec {
	const char *name;
	const char *fallback; /* the default, as an admin would write it */
	const option_type_t *type;
	const char *words; /* the choices in enum order, as in "a|b" */
	bool per_partition;
	size_t offset; /* in partition_settings_t or else in settings_t */
};

extern const option_t option_table[]; /* ends with a NULL name */

/* Case-blind. Returns NULL for an unknown name. */
const option_t *option_find(const char *name);
const option_t *option_nearest(const char *name);

#endif
