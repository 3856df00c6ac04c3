/*
 * The types of value that an option can have, each with its parser, and the
 * search of a table of options by name.
 */
#ifndef SPILLWAY_OPTIONS_H
#define SPILLWAY_OPTIONS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

enum {
	NEIGHBOURS_AUTO = -1,
	NEIGHBOURS_ALL = INT_MAX
};

typedef struct {
	enum {
		THRESHOLD_AUTO,
		THRESHOLD_SHARE,
		THRESHOLD_CPUS
	} kind;
	double value; /* a share of 1 is 100% */
} threshold_t;

typedef struct option_spec option_t;

typedef struct {
	/* Stores text in field, which may then point into text. */
	bool (*parse)(const option_t *option, const char *text, void *field);
	const char *expects; /* NULL if the option's words say it all */
	bool is_list;
} option_type_t;

typedef struct {
	const char *text;
	int value;
} option_word_t;

struct option_spec {
	const char *name;
	const char *fallback; /* the default, as an admin would write it */
	const option_type_t *type;
	const option_word_t *words; /* the choices, up to a NULL text */
	bool per_partition;
	size_t offset; /* of its field */
};

/* The field is an int: a word's value, several of them or-ed, or a count. */
extern const option_type_t option_word, option_flags, option_neighbours;

/* A threshold_t */
extern const option_type_t option_threshold;

/* A double: seconds, the same from 1, the same or INFINITY, or a share of 1. */
extern const option_type_t option_duration, option_period, option_bound,
	option_share;

/* A string, or NULL for "none". */
extern const option_type_t option_graph, option_names, option_path;

/* What the option takes, for a complaint. */
void option_describe(const option_t *option, char *text, size_t size);

/* table ends with a NULL name. Case-blind. Returns NULL for an unknown name. */
const option_t *option_find(const option_t *table, const char *name);
const option_t *option_nearest(const option_t *table, const char *name);

#endif
