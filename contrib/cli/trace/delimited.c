#include "contrib/cli/trace/delimited.h"

#include <csv.h>
#include <string.h>

#include "contrib/cli/trace/fixed_width.h"
#include "contrib/cli/trace/parsable.h"
#include "contrib/cli/trace/pasted.h"

enum {
	TITLE_LINES = 20 /* how far down the header may be */
};

typedef struct {
	sheet_t *sheet;
	bool is_quoted; /* although '|' parts the cells */
	bool has_warned_of_id, has_warned_of_point;
	GString *previous; /* the line before, until the first row */

	struct csv_parser csv;
	GString *csv_text; /* the row's cells, each with a NUL */
	size_t csv_bytes;  /* fed since the last row ended */
} splitter_t;

/* Takes sacct's --format as it is, widths such as JobName%40 included. */
static bool set_given_columns(sheet_t *sheet, const char *list)
{
	g_auto(GStrv) names = g_strsplit_set(list, ",|", MAX_COLUMNS);

	for (char **name = names; *name; name++)
		*strchrnul(g_strstrip(*name), '%') = '\0';
	return sheet_set_columns(sheet, names, g_strv_length(names));
}

static void on_csv_cell(void *text, size_t size, void *context)
{
	splitter_t *splitter = context;

	g_string_append_len(splitter->csv_text, text ? text : "", size + 1);
}

static void add_csv_row(sheet_t *sheet)
{
	record_t record;

	if (sheet->count != sheet->width) {
		sheet_fail_width(sheet, sheet->count);
		return;
	}
	record = sheet_record(sheet);
	record_add(sheet->reader, &record);
}

static bool may_have_thousands(const char *text)
{
	size_t digits = strspn(text, DIGITS);

	return digits >= 1 && digits <= 3 && *text != '0' &&
	       text[digits] == '.' && strspn(text + digits + 1, DIGITS) == 3 &&
	       !text[digits + 4];
}

/* Where semicolons part the cells, commas are decimal, and points may not be.
 */
static void read_decimal_mark(splitter_t *splitter, char *cell)
{
	const sheet_t *sheet = splitter->sheet;

	if (!splitter->has_warned_of_point && may_have_thousands(cell) &&
	    sheet_has_field_at(sheet, (int) sheet->count)) {
		READER_WARN(
			sheet->reader,
			"the point in '%s' is read as a decimal point; if it "
			"marks thousands, save the file without such marks",
			cell);
		splitter->has_warned_of_point = true;
	}
	if (!cell[strspn(cell, DIGITS ",")])
		g_strdelimit(cell, ",", '.');
}

static void on_csv_row(int terminator G_GNUC_UNUSED, void *context)
{
	splitter_t *splitter = context;
	sheet_t *sheet = splitter->sheet;
	GString *text = splitter->csv_text;

	sheet->count = splitter->csv_bytes = 0;
	for (char *cell = text->str; cell < text->str + text->len;) {
		char *end = cell + strlen(cell);

		if (sheet->delimiter == ';')
			read_decimal_mark(splitter, cell);
		sheet_add_cell(sheet, cell, end);
		cell = end + 1;
	}
	if (sheet_classify_row(sheet))
		add_csv_row(sheet);
	g_string_truncate(text, 0);
}

static void split_csv(splitter_t *splitter, char *line)
{
	size_t size = strlen(line);

	line[size++] = '\n';
	splitter->csv_bytes += size;
	csv_set_delim(&splitter->csv, splitter->sheet->delimiter);
	if (csv_parse(&splitter->csv, line, size, on_csv_cell, on_csv_row,
		      splitter) != size)
		input_fail(&splitter->sheet->reader->input, "%s",
			   csv_strerror(csv_error(&splitter->csv)));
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

/* sacct quotes nothing, and no heading or partition has quotes of its own. */
static bool shows_quoting(const sheet_t *sheet, const char *line)
{
	g_auto(GStrv) cells = g_strsplit(line, "|", MAX_COLUMNS);
	size_t column = sheet->width ? sheet->column_of[FIELD_PARTITION] : 1;

	return column < g_strv_length(cells) &&
	       *g_strstrip(cells[column]) == '"' &&
	       g_str_has_suffix(cells[column] + 1, "\"");
}

static void choose_splitting(splitter_t *splitter, const char *line)
{
	sheet_t *sheet = splitter->sheet;

	if (!sheet->width || !sheet->delimiter)
		choose_delimiter(sheet, line);
	splitter->is_quoted = (splitter->is_quoted && sheet->width) ||
			      shows_quoting(sheet, line);
	g_string_assign(splitter->previous, line);
}

static bool fills_columns(const sheet_t *sheet, const char *line)
{
	char delimiter = sheet->delimiter ? sheet->delimiter : '|';
	size_t count = 1;

	for (; *line; line++)
		count += *line == delimiter;
	return sheet->width && count >= sheet->width;
}

/* A line that fills the columns is a job, however its first cell looks. */
static bool is_command(const sheet_t *sheet, const char *line)
{
	return !(g_ascii_isdigit(*line) && sheet->has_rows) &&
	       pasted_is_command(line) && !fills_columns(sheet, line);
}

/* As in "#1001", and unlike "# 1001" or "#JobID". */
static bool begins_with_id(const sheet_t *sheet, const char *line)
{
	size_t length = strcspn(line, " \t|;,");

	return (!sheet->column_of[FIELD_ID] ||
		!sheet->column_of[FIELD_RAW_ID]) &&
	       line[length] != ' ' && strcspn(line, DIGITS) < length;
}

static bool is_comment(splitter_t *splitter, const char *line)
{
	const sheet_t *sheet = splitter->sheet;

	if (*line != '#' || !sheet->width)
		return false;
	if (!fills_columns(sheet, line))
		return true;
	if (!begins_with_id(sheet, line))
		return !sheet_is_free_text(sheet, 0);
	if (!splitter->has_warned_of_id)
		READER_WARN(sheet->reader,
			    "the '#' is read as part of the job's id; to leave "
			    "a row out, begin it with '# '");
	splitter->has_warned_of_id = true;
	return false;
}

/* Returns false if it has dealt with the line, which starts no row. */
static bool begin_row(splitter_t *splitter, const char *line)
{
	sheet_t *sheet = splitter->sheet;

	if (!line[strspn(line, BLANKS)])
		return false;
	if (is_command(sheet, line)) {
		pasted_skip_rest(&sheet->reader->input, line);
		return false;
	}
	if (is_comment(splitter, line))
		return false;
	if (sheet->has_rows)
		return true;
	if (fixed_width_begins(splitter->previous->str, line)) {
		fixed_width_read(sheet, splitter->previous->str, line);
		return false;
	}
	choose_splitting(splitter, line);
	return sheet->delimiter;
}

static void read_lines(splitter_t *splitter)
{
	sheet_t *sheet = splitter->sheet;
	input_t *input = &sheet->reader->input;
	size_t row_line = 0, last_title = input->line + TITLE_LINES;
	char *line;

	while ((sheet->width || input->line < last_title) &&
	       splitter->csv_bytes <= TRACE_MAX_RECORD &&
	       (line = input_line(input))) {
		if (!splitter->csv_bytes) {
			row_line = input->line;
			if (!begin_row(splitter, line))
				continue;
		}
		if (sheet->delimiter == '|' && !splitter->is_quoted)
			parsable_read_row(sheet, line);
		else
			split_csv(splitter, line);
	}
	if (splitter->csv_bytes) {
		input->line = row_line;
		input_fail(input, "a quote is never closed");
	}
}

static void fail_without_header(sheet_t *sheet)
{
	input_t *input = &sheet->reader->input;

	input->line = MAX(sheet->likely_header.line, 1);
	if (sheet->likely_header.missing)
		input_fail(input,
			   "%s; rename the columns, or name them all in order "
			   "with --columns",
			   sheet->likely_header.missing);
	else if (sheet->delimiter)
		input_fail(input,
			   "no header names the columns; give them as in "
			   "--columns JobID,Partition,Submit,...");
	else
		input_fail(input, "not SWF, sacct's table with its header, "
				  "sacct --json, jobcomp/filetxt or CSV");
}

void delimited_read(reader_t *reader)
{
	g_autoptr(sheet_t) sheet = sheet_new(reader);
	g_autoptr(GString) previous = g_string_new("");
	g_autoptr(GString) csv_text = g_string_new("");
	splitter_t splitter = { .sheet = sheet,
				.previous = previous,
				.csv_text = csv_text };

	csv_init(&splitter.csv, CSV_APPEND_NULL | CSV_REPALL_NL);
	/* libcsv grows a cell by this much at a time. */
	csv_set_blk_size(&splitter.csv, TRACE_MAX_RECORD / 16);
	if (!reader->columns || set_given_columns(sheet, reader->columns))
		read_lines(&splitter);
	if (!sheet->width)
		fail_without_header(sheet);
	parsable_warn_of_stray_lines(sheet);
	csv_free(&splitter.csv);
}
