/*
 * A table of typed cells. People get rounded durations and percentages;
 * programs get seconds and shares of 1. A cell's text is never markup.
 */
#ifndef SPILLWAY_TABLE_H
#define SPILLWAY_TABLE_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum {
	COLUMN_TEXT,
	COLUMN_COUNT,
	COLUMN_NUMBER,
	COLUMN_DURATION, /* seconds */
	COLUMN_SHARE	 /* 1 is 100% */
} column_type_t;

typedef struct {
	const char *key;     /* for programs */
	const char *heading; /* for people; NULL means the key */
	column_type_t type;
} table_column_t;

typedef enum {
	TABLE_TEXT,
	TABLE_PARSABLE, /* as Slurm's --parsable2 */
	TABLE_CSV,
	TABLE_JSON, /* an array with an object for each row */
	TABLE_HTML
} table_format_t;

typedef struct table table_t;

/* The columns are copied, but their strings must outlive the table. */
table_t *table_new(const table_column_t *columns, size_t count);
void table_free(table_t *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table_t, table_free)

/*
 * Each fills the next cell, row by row. Text may stand in a column of numbers
 * ("auto"). NULL and NAN are empty cells. JSON has null for those, and for
 * infinity.
 */
void table_add_text(table_t *table, const char *text);
void table_add_number(table_t *table, double number);

void table_print(const table_t *table, table_format_t format, bool header,
		 FILE *out);

/* What TABLE_JSON prints, as part of a larger document. The caller owns it. */
json_object *table_to_json(const table_t *table);

/* The object of a table's first row. The caller owns it. */
json_object *table_row_to_json(const table_t *table);

/* One cell's value in JSON. */
json_object *table_json_number(double number);
json_object *table_json_text(const char *text);

/* Prints a document in the command's one JSON style, and releases it. */
void table_print_json(json_object *document, FILE *out);

/* A number as people read it: "1h 05m", "83.2%". Free with g_free(). */
char *table_format(column_type_t type, double number);

/* Valid UTF-8 with '?' for each control character. Free with g_free(). */
char *table_harmless(const char *text);

#endif
