#include "contrib/cli/table.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#define EXACT_FORMAT "%.15g"

typedef struct {
	char *text; /* NULL for a number */
	double number;
} cell_t;

struct table {
	table_column_t *columns;
	size_t width;
	GArray *cells;
};

static void clear_cell(void *cell)
{
	g_free(((cell_t *) cell)->text);
}

table_t *table_new(const table_column_t *columns, size_t count)
{
	table_t *table = g_new(table_t, 1);

	table->columns = g_memdup2(columns, count * sizeof(*columns));
	table->width = count;
	table->cells = g_array_new(false, false, sizeof(cell_t));
	g_array_set_clear_func(table->cells, clear_cell);
	return table;
}

void table_free(table_t *table)
{
	if (!table)
		return;
	g_array_unref(table->cells);
	g_free(table->columns);
	g_free(table);
}

void table_add_text(table_t *table, const char *text)
{
	cell_t cell = { g_strdup(text), NAN };

	g_array_append_val(table->cells, cell);
}

void table_add_number(table_t *table, double number)
{
	cell_t cell = { NULL, number };

	g_array_append_val(table->cells, cell);
}

static char *format_duration(double seconds)
{
	const char *sign = seconds < 0 ? "-" : "";
	double size = fabs(seconds), whole = round(size);
	double minutes = round(size / 60), hours = round(size / 3600);

	if (whole < 60)
		return g_strdup_printf("%s%.3gs", sign, size);
	if (whole < 3600)
		return g_strdup_printf("%s%.0fm %02.0fs", sign,
				       floor(whole / 60), fmod(whole, 60));
	if (minutes < 24 * 60)
		return g_strdup_printf("%s%.0fh %02.0fm", sign,
				       floor(minutes / 60), fmod(minutes, 60));
	return g_strdup_printf("%s%.0fd %02.0fh", sign, floor(hours / 24),
			       fmod(hours, 24));
}

char *table_format(column_type_t type, double number)
{
	if (isnan(number))
		return g_strdup("-");
	if (isinf(number))
		return g_strdup(number > 0 ? "inf" : "-inf");
	if (type == COLUMN_DURATION)
		return format_duration(number);
	if (type == COLUMN_SHARE)
		return g_strdup_printf("%.1f%%", 100 * number);
	if (type == COLUMN_COUNT ||
	    (fabs(number) >= 1e3 && fabs(number) < 1e12))
		return g_strdup_printf("%.0f", number);
	return g_strdup_printf("%.4g", number);
}

char *table_harmless(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *harmless = g_string_new("");

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);

		g_string_append_unichar(harmless,
					g_unichar_isprint(c) ? c : '?');
	}
	return g_string_free(harmless, false);
}

json_object *table_json_number(double number)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	if (!isfinite(number))
		return NULL;
	snprintf(text, sizeof(text), EXACT_FORMAT, number);
	return json_object_new_double_s(number, text);
}

json_object *table_json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? json_object_new_string(valid) : NULL;
}

json_object *table_to_json(const table_t *table)
{
	json_object *rows = json_object_new_array(), *row = NULL;

	for (size_t i = 0; i < table->cells->len; i++) {
		const cell_t *cell = &g_array_index(table->cells, cell_t, i);

		if (i % table->width == 0) {
			row = json_object_new_object();
			json_object_array_add(rows, row);
		}
		json_object_object_add(
			row, table->columns[i % table->width].key,
			cell->text ? table_json_text(cell->text)
				   : table_json_number(cell->number));
	}
	return rows;
}

json_object *table_row_to_json(const table_t *table)
{
	json_object *rows = table_to_json(table);
	json_object *row = json_object_get(json_object_array_get_idx(rows, 0));

	json_object_put(rows);
	return row;
}

void table_print_json(json_object *document, FILE *out)
{
	int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
		    JSON_C_TO_STRING_NOSLASHESCAPE;

	fprintf(out, "%s\n", json_object_to_json_string_ext(document, style));
	json_object_put(document);
}

static char *spell_cell(const cell_t *cell, column_type_t type, bool for_people)
{
	if (cell->text)
		return table_harmless(cell->text);
	if (for_people)
		return table_format(type, cell->number);
	if (isnan(cell->number))
		return g_strdup("");
	return g_strdup_printf(EXACT_FORMAT, cell->number);
}

/* The text of the header and of every cell, row by row. */
static GPtrArray *spell(const table_t *table, bool header, bool for_people)
{
	GPtrArray *words = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; header && i < table->width; i++) {
		const table_column_t *column = &table->columns[i];

		g_ptr_array_add(words,
				table_harmless(for_people && column->heading
						       ? column->heading
						       : column->key));
	}
	for (size_t i = 0; i < table->cells->len; i++)
		g_ptr_array_add(
			words,
			spell_cell(&g_array_index(table->cells, cell_t, i),
				   table->columns[i % table->width].type,
				   for_people));
	return words;
}

static int screen_width(const char *text)
{
	int width = 0;

	for (; *text; text = g_utf8_next_char(text)) {
		gunichar c = g_utf8_get_char(text);

		width += g_unichar_iszerowidth(c) ? 0 : 1 + g_unichar_iswide(c);
	}
	return width;
}

static void print_aligned(const table_t *table, const GPtrArray *words,
			  FILE *out)
{
	int *widths = g_new0(int, table->width);

	for (size_t i = 0; i < words->len; i++)
		widths[i % table->width] = MAX(widths[i % table->width],
					       screen_width(words->pdata[i]));
	for (size_t i = 0; i < words->len; i++) {
		const char *word = words->pdata[i];
		size_t column = i % table->width;
		int gap = widths[column] - screen_width(word);
		bool last = column + 1 == table->width;

		if (table->columns[column].type == COLUMN_TEXT)
			fprintf(out, "%s%*s", word, last ? 0 : gap, "");
		else
			fprintf(out, "%*s%s", gap, "", word);
		fputs(last ? "\n" : "  ", out);
	}
	g_free(widths);
}

static void print_delimited(const table_t *table, const GPtrArray *words,
			    char delimiter, FILE *out)
{
	for (size_t i = 0; i < words->len; i++) {
		char *word = words->pdata[i];

		/* --parsable2 has no quoting. */
		if (delimiter == '|')
			fputs(g_strdelimit(word, "|", '?'), out);
		else if (strpbrk(word, ",\""))
			csv_fwrite(out, word, strlen(word));
		else
			fputs(word, out);
		fputc((i + 1) % table->width ? delimiter : '\n', out);
	}
}

static void print_html(const table_t *table, const GPtrArray *words,
		       bool header, FILE *out)
{
	fputs("<table>\n", out);
	for (size_t i = 0; i < words->len; i++) {
		g_autofree char *word =
			g_markup_escape_text(words->pdata[i], -1);
		const char *tag = header && i < table->width ? "th" : "td";
		size_t column = i % table->width;
		bool is_text = table->columns[column].type == COLUMN_TEXT;

		fprintf(out, "%s<%s%s>%s</%s>%s", column ? "" : "<tr>", tag,
			is_text ? " class=\"text\"" : "", word, tag,
			column + 1 == table->width ? "</tr>\n" : "");
	}
	fputs("</table>\n", out);
}

void table_print(const table_t *table, table_format_t format, bool header,
		 FILE *out)
{
	g_autoptr(GPtrArray) words = NULL;

	g_assert(table->width > 0);
	if (format == TABLE_JSON) {
		table_print_json(table_to_json(table), out);
		return;
	}
	words = spell(table, header,
		      format == TABLE_TEXT || format == TABLE_HTML);
	if (format == TABLE_TEXT)
		print_aligned(table, words, out);
	else if (format == TABLE_HTML)
		print_html(table, words, header, out);
	else
		print_delimited(table, words, format == TABLE_CSV ? ',' : '|',
				out);
}
