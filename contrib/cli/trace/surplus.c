#include "contrib/cli/trace/surplus.h"

#include <string.h>

/* What speaks against a reading. No sum of one kind reaches the next kind. */
#define UNUSUAL ((int64_t) 1 << 16)
#define IMPOSSIBLE ((int64_t) 1 << 32)
enum {
	BAR_IN_CONSTRAINTS = 1,
	BAR_IN_NAME,
	BAR_ELSEWHERE,
	UNUSUAL_DETAIL
};

/* A free text's shift counts the surplus cells in it and before it. */
typedef struct {
	int64_t cost;
	int shifts[MAX_FREE_TEXTS];
} reading_t;

static bool is_usual(const reader_t *reader, field_t field, const char *text)
{
	switch (field) {
	case FIELD_ID:
	case FIELD_RAW_ID:
		return g_ascii_isdigit(*text);
	case FIELD_PARTITION:
		return g_hash_table_contains(reader->partitions, text);
	case FIELD_CLUSTER:
		return !g_strcmp0(text, reader->cluster);
	case FIELD_STATE:
		return g_ascii_isupper(text[0]) && g_ascii_isupper(text[1]);
	case FIELD_TRES:
	case FIELD_REQUESTED_TRES:
		return !*text || strchr(text, '=');
	case FIELD_GROUP:
	case FIELD_ACCOUNT:
	case FIELD_QOS:
		return catalog_has_name(reader->catalog, text);
	case FIELD_GRES:
	case FIELD_REQUESTED_GRES:
		return !*text || strchr(text, ':');
	default:
		return field < FIELD_FIRST_DETAIL ? *text
						  : g_ascii_isdigit(*text);
	}
}

/* The last free text before a column, or -1. */
static int free_text_before(const sheet_t *sheet, int column)
{
	int index = (int) sheet->free_text_count - 1;

	while (index >= 0 && sheet->free_texts[index].column >= column)
		index--;
	return index;
}

/* Of the fields between one free text and the next. */
static int64_t cost_of_shift(const sheet_t *sheet, int index, int shift)
{
	int first = sheet->free_texts[index].column + 1;
	int end = index + 1 < (int) sheet->free_text_count
			  ? sheet->free_texts[index + 1].column
			  : (int) sheet->width;
	int64_t cost = 0;

	for (field_t field = 0; field < FIELD_COUNT; field++) {
		int column = sheet->column_of[field];
		const char *text;

		if (column < first || column >= end)
			continue;
		text = sheet->cells[column + shift];
		if (!record_can_read(sheet->reader, field, text))
			cost += IMPOSSIBLE;
		else if (!is_usual(sheet->reader, field, text))
			cost += field < FIELD_FIRST_DETAIL ? UNUSUAL
							   : UNUSUAL_DETAIL;
	}
	return cost;
}

static bool can_be_feature(const char *text)
{
	return *text && !strpbrk(text, " /\n");
}

/* Of the '|' with which a free text's shift grows to this one. */
static int64_t cost_of_bar(const sheet_t *sheet, int index, int shift)
{
	const free_text_t *text = &sheet->free_texts[index];
	char *const *after = &sheet->cells[text->column + shift];

	if (text->column == sheet->column_of[FIELD_NAME])
		return BAR_IN_NAME;
	if (!text->is_constraints)
		return BAR_ELSEWHERE;
	return can_be_feature(after[-1]) && can_be_feature(after[0])
		       ? BAR_IN_CONSTRAINTS
		       : UNUSUAL;
}

/* Extends the best reading for each shift by one more free text. */
static void extend(const sheet_t *sheet, int index, reading_t *best)
{
	int surplus = sheet->count - sheet->width;

	for (int shift = 1; shift <= surplus; shift++) {
		int64_t cost =
			best[shift - 1].cost + cost_of_bar(sheet, index, shift);

		if (!index || cost < best[shift].cost) {
			best[shift] = best[shift - 1];
			best[shift].cost = cost;
		}
	}
	for (int shift = 0; shift <= surplus; shift++) {
		best[shift].shifts[index] = shift;
		best[shift].cost += cost_of_shift(sheet, index, shift);
	}
}

/* With other_than, it is the best reading that gives another partition. */
static reading_t best_reading(const sheet_t *sheet, const reading_t *other_than)
{
	int surplus = sheet->count - sheet->width;
	int column = sheet->column_of[FIELD_PARTITION];
	char *const *partition = &sheet->cells[column];
	reading_t *best = g_new0(reading_t, surplus + 1), whole;

	for (int index = 0; index < (int) sheet->free_text_count; index++) {
		extend(sheet, index, best);
		if (!other_than || index != free_text_before(sheet, column))
			continue;
		for (int shift = 0; shift <= surplus; shift++)
			if (!strcmp(partition[shift],
				    partition[other_than->shifts[index]]))
				best[shift].cost += IMPOSSIBLE;
	}
	whole = best[surplus];
	g_free(best);
	return whole;
}

static bool is_partition_in_doubt(const sheet_t *sheet, const reading_t *best)
{
	int index = free_text_before(sheet, sheet->column_of[FIELD_PARTITION]);

	return index >= 0 && index + 1 < (int) sheet->free_text_count &&
	       best_reading(sheet, best).cost / UNUSUAL == best->cost / UNUSUAL;
}

/* The cells lie in one line, in order, so the first has room for them all. */
static void join_cells(char **cells, int more)
{
	char *end = cells[0] + strlen(cells[0]);

	for (int i = 1; i <= more; i++) {
		size_t length = strlen(cells[i]);

		*end++ = '|';
		memmove(end, cells[i], length + 1);
		end += length;
	}
}

static void apply(sheet_t *sheet, const reading_t *reading)
{
	for (size_t i = 0; i < sheet->free_text_count; i++) {
		int column = sheet->free_texts[i].column;
		int more =
			reading->shifts[i] - (i ? reading->shifts[i - 1] : 0);
		char **cells = &sheet->cells[column];

		join_cells(cells, more);
		sheet->count -= more;
		memmove(cells + 1, cells + 1 + more,
			(sheet->count - column - 1) * sizeof(*cells));
	}
}

bool surplus_merge(sheet_t *sheet)
{
	reading_t best = best_reading(sheet, NULL);

	if (!sheet->free_text_count || best.cost >= IMPOSSIBLE)
		return sheet_fail_width(sheet, sheet->count);
	if (is_partition_in_doubt(sheet, &best))
		return input_fail(
			&sheet->reader->input,
			"a '|' within a value leaves it unclear which "
			"field is the partition; export Partition as "
			"the first column");
	apply(sheet, &best);
	return true;
}
