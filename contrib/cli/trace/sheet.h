/* A table of named columns, however its cells are parted: rows to records. */
#ifndef SPILLWAY_TRACE_SHEET_H
#define SPILLWAY_TRACE_SHEET_H

#include "contrib/cli/trace/record.h"

enum {
	MAX_COLUMNS = 4096,
	MAX_FREE_TEXTS = 32,
	NO_COLUMN = -1
};

/* A column that users fill, so that it may hold a '|' or a line break. */
typedef struct {
	int column;
	bool is_constraints;
} free_text_t;

typedef struct {
	reader_t *reader;
	char delimiter;
	size_t width; /* 0 until the columns are known */
	int column_of[FIELD_COUNT];
	free_text_t free_texts[MAX_FREE_TEXTS]; /* from left to right */
	size_t free_text_count;
	bool has_rows;

	/* The widest row of words so far, for when no header is recognised */
	struct {
		size_t line, width;
		char *missing;
	} likely_header;

	/* The lines that were taken as the rest of a row's last text */
	struct {
		size_t first_line, count;
	} strays;

	/* The current row */
	char *cells[MAX_COLUMNS];
	size_t count;
} sheet_t;

sheet_t *sheet_new(reader_t *reader);
void sheet_free(sheet_t *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sheet_t, sheet_free)

/* These return false once they have called input_fail(). */
bool sheet_set_columns(sheet_t *sheet, char *const *names, size_t count);
bool sheet_add_cell(sheet_t *sheet, char *cell, char *end);
bool sheet_fail_width(sheet_t *sheet, size_t count);

/* Takes in a header, passes over a title, and is true of any other row. */
bool sheet_classify_row(sheet_t *sheet);

/* The current row's cells as fields. It must have one for each column. */
record_t sheet_record(const sheet_t *sheet);

bool sheet_is_free_text(const sheet_t *sheet, int column);
bool sheet_has_field_at(const sheet_t *sheet, int column);

/* Fields that hold only details do not count. */
bool sheet_has_field_after(const sheet_t *sheet, int column);

#endif
