#include "contrib/cli/trace/parsable.h"

#include <string.h>

#include "contrib/cli/trace/surplus.h"
#include "model/comment.h"

static bool split(sheet_t *sheet, char *line)
{
	bool more = true;

	for (sheet->count = 0; more;) {
		char *end = strchrnul(line, '|');

		more = *end != '\0';
		if (!sheet_add_cell(sheet, line, end))
			return false;
		line = end + 1;
	}
	return true;
}

static void append_cells(GString *row, const sheet_t *sheet)
{
	for (size_t i = 0; i < sheet->count; i++) {
		if (i)
			g_string_append_c(row, '|');
		g_string_append(row, sheet->cells[i]);
	}
}

/* Whether the cells, but for the last, begin a job's row. */
static bool starts_like_job(const sheet_t *sheet)
{
	int id = sheet->column_of[FIELD_ID];
	bool has_number = false;

	if (id != NO_COLUMN && id + 1 < (int) sheet->count &&
	    !g_ascii_isdigit(*sheet->cells[id]))
		return false;
	for (field_t field = 0; field < FIELD_FIRST_DETAIL; field++) {
		int column = sheet->column_of[field];

		if (column == NO_COLUMN || column + 1 >= (int) sheet->count ||
		    sheet_is_free_text(sheet, column))
			continue;
		if (!record_can_read(sheet->reader, field,
				     sheet->cells[column]))
			return false;
		has_number |= g_ascii_isdigit(*sheet->cells[column]);
	}
	return has_number;
}

/*
 * Whether the line goes on with a text that ended the row before. That row was
 * whole without it, unless this is where the job's home is named.
 */
static bool is_rest_of_last_text(const sheet_t *sheet)
{
	int last = sheet->free_texts[sheet->free_text_count - 1].column;

	for (size_t i = 0; i < sheet->count; i++)
		if (strstr(sheet->cells[i], MARKER_PREFIX))
			return false;
	return sheet->count >= sheet->width - last &&
	       !sheet_has_field_after(sheet, last) && !starts_like_job(sheet) &&
	       !sheet->reader->input.line_is_open;
}

/* A row that was cut short must not swallow the job after it. */
static bool goes_on(const sheet_t *sheet, size_t cells_so_far)
{
	return cells_so_far + sheet->count - 1 == sheet->width ||
	       cells_so_far == 1 ||
	       (sheet->count < sheet->width && !starts_like_job(sheet));
}

static bool join_lines(sheet_t *sheet, GString *row)
{
	size_t count = sheet->count;

	append_cells(row, sheet);
	while (count < sheet->width) {
		char *line = input_line(&sheet->reader->input);

		if (!line || row->len > TRACE_MAX_RECORD ||
		    !split(sheet, line) || !goes_on(sheet, count))
			return false;
		g_string_append_c(row, '\n');
		append_cells(row, sheet);
		count += sheet->count - 1;
	}
	return true;
}

static void add_row(sheet_t *sheet)
{
	record_t record;

	if (sheet->count > sheet->width && !surplus_merge(sheet))
		return;
	record = sheet_record(sheet);
	record_add(sheet->reader, &record);
}

static bool breaks_only_in_free_text(const sheet_t *sheet)
{
	for (size_t i = 0; i < sheet->width; i++)
		if (strchr(sheet->cells[i], '\n') &&
		    !sheet_is_free_text(sheet, i))
			return false;
	return true;
}

/* A fault is reported at the row's first line. */
static void add_broken_row(sheet_t *sheet)
{
	input_t *input = &sheet->reader->input;
	g_autoptr(GString) row = g_string_new("");
	size_t count = sheet->count, first_line = input->line;
	bool is_whole = sheet->free_texts[0].column < (int) count &&
			join_lines(sheet, row);
	size_t last_line = input->line;

	input->line = first_line;
	if (is_whole && split(sheet, row->str) &&
	    (sheet->count == sheet->width || surplus_merge(sheet)) &&
	    breaks_only_in_free_text(sheet))
		add_row(sheet);
	else
		sheet_fail_width(sheet, count);
	input->line = last_line;
}

void parsable_read_row(sheet_t *sheet, char *line)
{
	bool follows_row = sheet->has_rows;

	if (!split(sheet, line) || !sheet_classify_row(sheet))
		return;
	if (sheet->count >= sheet->width)
		add_row(sheet);
	else if (!sheet->free_text_count)
		sheet_fail_width(sheet, sheet->count);
	else if (!follows_row || !is_rest_of_last_text(sheet))
		add_broken_row(sheet);
	else if (!sheet->strays.count++)
		sheet->strays.first_line = sheet->reader->input.line;
}

/* Nothing tells them from jobs in another format, or from sacct's errors. */
void parsable_warn_of_stray_lines(const sheet_t *sheet)
{
	if (!sheet->strays.count)
		return;
	sheet->reader->input.line = sheet->strays.first_line;
	READER_WARN(sheet->reader,
		    "too few fields for a job, so it is ignored as the rest of "
		    "a name or comment (%zu such in all)",
		    sheet->strays.count);
}
