#include "contrib/cli/trace/delimited.h"

#include <csv.h>
#include <string.h>

#include "contrib/cli/trace/record.h"

enum {
	MAX_COLUMNS = 4096,
	TITLE_LINES = 20, /* how far down the header may be */
	NO_COLUMN = -1
};

typedef struct {
	reader_t *reader;
	char delimiter;
	size_t width; /* 0 until the columns are known */
	int column_of[FIELD_COUNT];
	GArray *free_text; /* the columns that may hold a '|' */
	bool has_rows;

	/* The current row */
	char *cells[MAX_COLUMNS];
	size_t count;

	struct csv_parser csv;
	GString *csv_text; /* the row's cells, each with a NUL */
	size_t csv_bytes;  /* fed since the last row ended */
} sheet_t;

static bool is_free_text(const char *column)
{
	static const char *const names[] = {
		"Comment",    "AdminComment", "SystemComment", "Constraints",
		"SubmitLine", "WorkDir",      "Extra",	       "Licenses",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (!g_ascii_strcasecmp(column, names[i]))
			return true;
	return false;
}

static bool set_columns(sheet_t *sheet, char *const *names, size_t count)
{
	record_t present = { 0 };
	int ranks[FIELD_COUNT] = { 0 }, rank;
	field_t field;

	sheet->width = count;
	g_array_set_size(sheet->free_text, 0);
	for (field = 0; field < FIELD_COUNT; field++)
		sheet->column_of[field] = NO_COLUMN;
	for (int i = 0; i < (int) count; i++) {
		if (is_free_text(names[i]))
			g_array_append_val(sheet->free_text, i);
		if (!record_find_field(names[i], &field, &rank) ||
		    (present.text[field] && ranks[field] <= rank))
			continue;
		present.text[field] = names[i];
		ranks[field] = rank;
		sheet->column_of[field] = i;
	}
	if (present.text[FIELD_NAME])
		g_array_prepend_val(sheet->free_text,
				    sheet->column_of[FIELD_NAME]);
	return record_check_fields(sheet->reader, &present);
}

/* Takes sacct's --format as it is, widths such as JobName%40 included. */
static bool set_given_columns(sheet_t *sheet, const char *list)
{
	g_auto(GStrv) names = g_strsplit_set(list, ",|", MAX_COLUMNS);

	for (char **name = names; *name; name++)
		*strchrnul(g_strstrip(*name), '%') = '\0';
	return set_columns(sheet, names, g_strv_length(names));
}

/* The column at wide spans the surplus cells, and the rest move up. */
static bool add_row(sheet_t *sheet, int wide, size_t surplus)
{
	record_t record = { .loose_ids = sheet->delimiter != '|' };
	g_autoptr(GString) joined = NULL;

	if (surplus) {
		joined = g_string_new(sheet->cells[wide]);
		for (size_t i = 1; i <= surplus; i++)
			g_string_append_printf(joined, "|%s",
					       sheet->cells[wide + i]);
	}
	for (field_t field = 0; field < FIELD_COUNT; field++) {
		int column = sheet->column_of[field];

		if (joined && column == wide)
			record.text[field] = joined->str;
		else if (column != NO_COLUMN)
			record.text[field] =
				sheet->cells[column +
					     (column > wide ? surplus : 0)];
	}
	return record_add(sheet->reader, &record);
}

/* The surplus belongs to the first free text with which the row makes sense. */
static bool add_long_row(sheet_t *sheet)
{
	input_t *input = &sheet->reader->input;

	for (size_t i = 0; i < sheet->free_text->len; i++) {
		if (add_row(sheet, g_array_index(sheet->free_text, int, i),
			    sheet->count - sheet->width))
			return true;
		g_clear_error(&input->error);
	}
	return false;
}

static void read_job(sheet_t *sheet)
{
	size_t count = sheet->count;
	bool is_parsable = sheet->delimiter == '|';

	/* --parsable ends each line with a delimiter, as some CSV does. */
	if (!sheet->has_rows)
		sheet->width += count == sheet->width + 1 &&
				!*sheet->cells[count - 1] &&
				(sheet->reader->columns || !is_parsable);
	sheet->has_rows = true;
	if (count == sheet->width)
		add_row(sheet, NO_COLUMN, 0);
	else if (count < sheet->width || !is_parsable || !add_long_row(sheet))
		input_fail(&sheet->reader->input,
			   "%zu fields, where %s names %zu", count,
			   sheet->reader->columns ? "--columns" : "the header",
			   sheet->width);
}

static bool is_header(const sheet_t *sheet)
{
	int known = 0, rank;
	field_t field;

	for (size_t i = 0; i < sheet->count; i++)
		known += record_find_field(sheet->cells[i], &field, &rank);
	return known >= 2;
}

/* A header may come again, where several exports were joined. */
static void read_row(sheet_t *sheet)
{
	bool has_number = false, has_text = false;

	for (size_t i = 0; i < sheet->count && !has_number; i++) {
		has_number = g_ascii_isdigit(*sheet->cells[i]);
		has_text |= *sheet->cells[i] != '\0';
	}
	if (!has_text || sheet->reader->input.error)
		return;
	if (!has_number && is_header(sheet)) {
		if (!sheet->reader->columns)
			set_columns(sheet, sheet->cells, sheet->count);
	} else if (sheet->width &&
		   (has_number || sheet->has_rows || !sheet->reader->columns)) {
		read_job(sheet);
	}
}

static bool add_cell(sheet_t *sheet, char *cell, char *end)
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

static void split_parsable(sheet_t *sheet, char *line)
{
	bool more = true;

	for (sheet->count = 0; more;) {
		char *end = strchrnul(line, '|');

		more = *end != '\0';
		if (!add_cell(sheet, line, end))
			return;
		line = end + 1;
	}
	read_row(sheet);
}

static void on_csv_cell(void *text, size_t size, void *context)
{
	sheet_t *sheet = context;

	g_string_append_len(sheet->csv_text, text ? text : "", size + 1);
}

static void on_csv_row(int terminator G_GNUC_UNUSED, void *context)
{
	sheet_t *sheet = context;
	GString *text = sheet->csv_text;

	sheet->count = sheet->csv_bytes = 0;
	for (char *cell = text->str; cell < text->str + text->len;) {
		char *end = cell + strlen(cell);

		/* Where semicolons part the cells, commas are decimal. */
		if (sheet->delimiter == ';' &&
		    !cell[strspn(cell, "0123456789,")])
			g_strdelimit(cell, ",", '.');
		add_cell(sheet, cell, end);
		cell = end + 1;
	}
	read_row(sheet);
	g_string_truncate(text, 0);
}

static void split_csv(sheet_t *sheet, char *line)
{
	size_t size = strlen(line);

	line[size++] = '\n';
	sheet->csv_bytes += size;
	csv_set_delim(&sheet->csv, sheet->delimiter);
	if (csv_parse(&sheet->csv, line, size, on_csv_cell, on_csv_row,
		      sheet) != size)
		input_fail(&sheet->reader->input, "%s",
			   csv_strerror(csv_error(&sheet->csv)));
}

/* In this order, since lists of nodes and resources hold commas. */
static void choose_delimiter(sheet_t *sheet, const char *line)
{
	for (const char *c = "|\t;,"; *c; c++) {
		if (strchr(line, *c) != strrchr(line, *c)) {
			sheet->delimiter = *c;
			return;
		}
	}
	if (sheet->width)
		sheet->delimiter = '|';
}

static void read_lines(sheet_t *sheet)
{
	input_t *input = &sheet->reader->input;
	size_t row_line = 0;
	char *line;

	while ((sheet->width || input->line < TITLE_LINES) &&
	       sheet->csv_bytes <= TRACE_MAX_RECORD &&
	       (line = input_line(input))) {
		if (!sheet->csv_bytes) {
			row_line = input->line;
			if (!line[strspn(line, BLANKS)] ||
			    (*line == '#' && sheet->width))
				continue;
			if (!sheet->width || !sheet->delimiter)
				choose_delimiter(sheet, line);
		}
		if (sheet->delimiter == '|')
			split_parsable(sheet, line);
		else if (sheet->delimiter)
			split_csv(sheet, line);
	}
	if (sheet->csv_bytes) {
		input->line = row_line;
		input_fail(input, "a quote is never closed");
	}
}

static void fail_without_header(sheet_t *sheet)
{
	input_t *input = &sheet->reader->input;

	input->line = 1;
	if (sheet->delimiter)
		input_fail(input,
			   "no header names the columns; give them as in "
			   "--columns JobID,Partition,Submit,...");
	else
		input_fail(input, "not SWF, sacct --parsable2, sacct --json, "
				  "jobcomp/filetxt or CSV");
}

void delimited_read(reader_t *reader)
{
	g_autofree sheet_t *sheet = g_new0(sheet_t, 1);
	g_autoptr(GArray) free_text = g_array_new(false, false, sizeof(int));
	g_autoptr(GString) csv_text = g_string_new("");

	sheet->reader = reader;
	sheet->free_text = free_text;
	sheet->csv_text = csv_text;
	csv_init(&sheet->csv, CSV_APPEND_NULL | CSV_REPALL_NL);
	/* libcsv grows a cell by this much at a time. */
	csv_set_blk_size(&sheet->csv, TRACE_MAX_RECORD / 16);
	if (!reader->columns || set_given_columns(sheet, reader->columns))
		read_lines(sheet);
	if (!sheet->width)
		fail_without_header(sheet);
	csv_free(&sheet->csv);
}
