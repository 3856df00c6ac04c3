#include "contrib/cli/trace/sheet.h"

#include <string.h>

sheet_t *sheet_new(reader_t *reader)
{
	sheet_t *sheet = g_new0(sheet_t, 1);

	sheet->reader = reader;
	return sheet;
}

void sheet_free(sheet_t *sheet)
{
	g_free(sheet->likely_header.missing);
	g_free(sheet);
}

static bool is_constraints(const char *name)
{
	field_t field;
	int rank;

	return record_find_field(name, &field, &rank) &&
	       field == FIELD_CONSTRAINTS;
}

static bool is_free_text(const char *name)
{
	static const char *const names[] = {
		"JobName",	 "name",       "Comment", "AdminComment",
		"SystemComment", "SubmitLine", "WorkDir", "Extra",
		"Licenses",	 "StdIn",      "StdOut",  "StdErr",
		"Container",	 "WCKey",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (record_same_name(name, names[i]))
			return true;
	return is_constraints(name);
}

static void find_free_texts(sheet_t *sheet, char *const *names)
{
	sheet->free_text_count = 0;
	for (int i = 0; i < (int) sheet->width; i++)
		if (sheet->free_text_count < MAX_FREE_TEXTS &&
		    is_free_text(names[i]))
			sheet->free_texts[sheet->free_text_count++] =
				(free_text_t){ i, is_constraints(names[i]) };
}

bool sheet_is_free_text(const sheet_t *sheet, int column)
{
	for (size_t i = 0; i < sheet->free_text_count; i++)
		if (sheet->free_texts[i].column == column)
			return true;
	return false;
}

bool sheet_has_field_at(const sheet_t *sheet, int column)
{
	for (field_t field = 0; sheet->width && field < FIELD_COUNT; field++)
		if (sheet->column_of[field] == column)
			return true;
	return false;
}

bool sheet_has_field_after(const sheet_t *sheet, int column)
{
	for (field_t field = 0; field < FIELD_FIRST_DETAIL; field++)
		if (sheet->column_of[field] > column)
			return true;
	return false;
}

/* Returns the needed columns that are not among the names, or NULL. */
static char *find_fields(char *const *names, size_t count, int *column_of)
{
	record_t present = { 0 };
	int ranks[FIELD_COUNT] = { 0 }, rank;
	field_t field;

	for (field = 0; field < FIELD_COUNT; field++)
		column_of[field] = NO_COLUMN;
	for (int i = 0; i < (int) count; i++) {
		if (!record_find_field(names[i], &field, &rank) ||
		    (present.text[field] && ranks[field] <= rank))
			continue;
		present.text[field] = names[i];
		ranks[field] = rank;
		column_of[field] = i;
	}
	return record_missing_columns(&present);
}

bool sheet_set_columns(sheet_t *sheet, char *const *names, size_t count)
{
	g_autofree char *missing = find_fields(names, count, sheet->column_of);
	reader_t *reader = sheet->reader;

	sheet->width = count;
	if (missing)
		return input_fail(&reader->input, "%s", missing);
	find_free_texts(sheet, names);
	reader->queue.is_partition = record_same_name(
		names[sheet->column_of[FIELD_PARTITION]], "queue");
	return true;
}

bool sheet_add_cell(sheet_t *sheet, char *cell, char *end)
{
	if (sheet->count == MAX_COLUMNS)
		return input_fail(&sheet->reader->input, "more than %d fields",
				  MAX_COLUMNS);
	while (end > cell && end[-1] == ' ')
		end--;
	*end = '\0';
	while (*cell == ' ')
		cell++;
	sheet->cells[sheet->count++] = cell;
	return true;
}

bool sheet_fail_width(sheet_t *sheet, size_t count)
{
	return input_fail(&sheet->reader->input,
			  "%zu fields, where %s names %zu", count,
			  sheet->reader->columns ? "--columns" : "the header",
			  sheet->width);
}

static bool is_header(const sheet_t *sheet)
{
	int known = 0, rank;
	field_t field;

	for (size_t i = 0; i < sheet->count; i++)
		known += record_find_field(sheet->cells[i], &field, &rank) &&
			 field < FIELD_FIRST_DETAIL;
	return known >= 2;
}

static void note_likely_header(sheet_t *sheet)
{
	int column_of[FIELD_COUNT];
	size_t words = 0;

	for (size_t i = 0; i < sheet->count; i++)
		words += *sheet->cells[i] != '\0';
	if (words <= sheet->likely_header.width)
		return;
	sheet->likely_header.line = sheet->reader->input.line;
	sheet->likely_header.width = words;
	g_free(sheet->likely_header.missing);
	sheet->likely_header.missing =
		find_fields(sheet->cells, sheet->count, column_of);
}

/* --parsable ends each line with a delimiter, as some CSV does. */
static void begin_rows(sheet_t *sheet)
{
	sheet->width += sheet->count == sheet->width + 1 &&
			!*sheet->cells[sheet->width] &&
			(sheet->reader->columns || sheet->delimiter != '|');
	sheet->has_rows = true;
}

/* A header may come again, where several exports were joined. */
bool sheet_classify_row(sheet_t *sheet)
{
	bool has_number = false, has_text = false;

	for (size_t i = 0; i < sheet->count && !has_number; i++) {
		has_number = g_ascii_isdigit(*sheet->cells[i]);
		has_text |= *sheet->cells[i] != '\0';
	}
	if (!has_text || sheet->reader->input.error)
		return false;
	if (!has_number && is_header(sheet)) {
		if (!sheet->reader->columns)
			sheet_set_columns(sheet, sheet->cells, sheet->count);
		return false;
	}
	if (!has_number && !sheet->width)
		note_likely_header(sheet);
	if (!sheet->width ||
	    (!has_number && !sheet->has_rows && sheet->reader->columns))
		return false;
	if (!sheet->has_rows)
		begin_rows(sheet);
	return true;
}

record_t sheet_record(const sheet_t *sheet)
{
	record_t record = { .loose_ids = !strchr("| ", sheet->delimiter) };

	for (field_t field = 0; field < FIELD_COUNT; field++)
		if (sheet->column_of[field] != NO_COLUMN)
			record.text[field] =
				sheet->cells[sheet->column_of[field]];
	return record;
}
