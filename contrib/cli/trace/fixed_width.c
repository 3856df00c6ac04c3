#include "contrib/cli/trace/fixed_width.h"

#include <string.h>

#include "contrib/cli/trace/cut_values.h"
#include "contrib/cli/trace/pasted.h"

typedef struct {
	sheet_t *sheet;
	GArray *widths; /* size_t for each column */
	GString *row;
	cut_values_t cut;
} layout_t;

typedef enum {
	ROW_WHOLE,
	ROW_BROKEN, /* by a line break within a free text */
	ROW_MISALIGNED
} row_shape_t;

bool fixed_width_begins(const char *header, const char *ruler)
{
	g_autofree char *names = NULL;
	char *rest, *name;
	int known = 0, rank;
	field_t field;

	if (*ruler != '-' || ruler[strspn(ruler, "- ")] ||
	    !strstr(ruler, "- -"))
		return false;
	names = g_strdup(header);
	rest = names;
	while (known < 2 && (name = strtok_r(rest, " ", &rest)))
		known += record_find_field(name, &field, &rank);
	return known == 2;
}

static size_t width_of(const layout_t *layout, size_t column)
{
	return g_array_index(layout->widths, size_t, column);
}

static void measure(layout_t *layout, const char *ruler)
{
	g_array_set_size(layout->widths, 0);
	while (*ruler && layout->widths->len <= MAX_COLUMNS) {
		size_t width = strspn(ruler, "-");

		g_array_append_val(layout->widths, width);
		ruler += width + strspn(ruler + width, " ");
	}
}

static bool set_columns(layout_t *layout, const char *header, const char *ruler)
{
	sheet_t *sheet = layout->sheet;
	g_autofree char *names = g_strdup(header);
	char *rest = names, *name;

	measure(layout, ruler);
	sheet->count = 0;
	while ((name = strtok_r(rest, " ", &rest)))
		if (!sheet_add_cell(sheet, name, name + strlen(name)))
			return false;
	if (sheet->count != layout->widths->len)
		return input_fail(&sheet->reader->input,
				  "%u columns of dashes under %zu names",
				  layout->widths->len, sheet->count);
	for (size_t i = 0; i < sheet->count; i++)
		if (strlen(sheet->cells[i]) == width_of(layout, i))
			sheet->cells[i] = cut_values_heading(sheet->cells[i]);
	return sheet_set_columns(sheet, sheet->cells, sheet->count);
}

/* A number or Elapsed that is too wide is not cut, but pushes the rest on. */
static size_t cell_length(const char *cell, size_t width)
{
	size_t number = g_ascii_isdigit(*cell) ? strspn(cell, DIGITS "-:.") : 0;

	return number > width ? number : strnlen(cell, width);
}

/* Editors strip the blanks that end a line, so it may lack its last cells. */
static row_shape_t shape_of(const layout_t *layout, const char *row)
{
	const sheet_t *sheet = layout->sheet;

	for (size_t i = 0; i < sheet->width && *row; i++) {
		size_t length = cell_length(row, width_of(layout, i));
		bool has_text = strspn(row, " ") < length;

		if (length < width_of(layout, i) && has_text) {
			if (sheet_is_free_text(sheet, i) &&
			    (*row == ' ' || sheet_has_field_after(sheet, i)))
				return ROW_BROKEN;
			return *row == ' ' || !i ? ROW_MISALIGNED : ROW_WHOLE;
		}
		if (row[length] && row[length] != ' ')
			return ROW_MISALIGNED;
		row += length + (row[length] == ' ');
	}
	return row[strspn(row, BLANKS)] ? ROW_MISALIGNED : ROW_WHOLE;
}

static void add_row(layout_t *layout)
{
	sheet_t *sheet = layout->sheet;
	char *cell = layout->row->str;
	record_t record;

	sheet->count = 0;
	for (size_t i = 0; i < sheet->width; i++) {
		char *end = cell + cell_length(cell, width_of(layout, i));
		char *next = end + (*end == ' ');

		sheet_add_cell(sheet, cell, end);
		cell = next;
	}
	record = sheet_record(sheet);
	for (field_t field = 0; field < FIELD_COUNT; field++) {
		const char *text = record.text[field];

		record.is_cut[field] =
			text && g_str_has_suffix(text, "+") &&
			strlen(text) ==
				width_of(layout, sheet->column_of[field]);
	}
	if (cut_values_settle(&layout->cut, sheet->reader, &record))
		record_add(sheet->reader, &record);
}

static void read_row(layout_t *layout, const char *line)
{
	enum {
		MOST_LINES = 100
	};
	input_t *input = &layout->sheet->reader->input;
	row_shape_t shape = shape_of(layout, line);

	if (shape != ROW_WHOLE && pasted_is_command(line)) {
		pasted_skip_rest(input, line);
		return;
	}
	g_string_assign(layout->row, line);
	for (int lines = 1; shape == ROW_BROKEN && lines < MOST_LINES &&
			    (line = input_line(input));
	     lines++) {
		g_string_append_printf(layout->row, "\n%s", line);
		shape = shape_of(layout, layout->row->str);
	}
	if (shape == ROW_WHOLE)
		add_row(layout);
	else
		input_fail(input, "the row does not line up with the dashes "
				  "under the header; export with sacct -P");
}

/* Every job has a number somewhere, so this heads another export. */
static void read_words(layout_t *layout, const char *line)
{
	input_t *input = &layout->sheet->reader->input;
	g_autofree char *header = g_strdup(line);

	line = input_line(input);
	if (line && fixed_width_begins(header, line)) {
		set_columns(layout, header, line);
		return;
	}
	input->line -= line != NULL;
	input_fail(input, "'%.40s' is neither a job nor a header", header);
}

void fixed_width_read(sheet_t *sheet, const char *header, const char *ruler)
{
	g_autoptr(GArray) widths = g_array_new(false, false, sizeof(size_t));
	g_autoptr(GString) row = g_string_new("");
	layout_t layout = { .sheet = sheet, .widths = widths, .row = row };
	input_t *input = &sheet->reader->input;
	const char *line;

	sheet->delimiter = ' ';
	input->line--;
	set_columns(&layout, header, ruler);
	input->line++;
	while ((line = input_line(input))) {
		if (strpbrk(line, DIGITS))
			read_row(&layout, line);
		else if (pasted_is_command(line))
			pasted_skip_rest(input, line);
		else if (line[strspn(line, BLANKS)])
			read_words(&layout, line);
	}
}
