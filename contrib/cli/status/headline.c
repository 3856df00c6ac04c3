#include "contrib/cli/status/headline.h"

enum {
	MOST_NAMED = 3
};

typedef struct {
	const char *title, *if_none;
	const char *key, *other_key; /* those with either are named */
	void (*spell)(GString *line, json_object *partition);
} question_t;

static void add_count(GString *line, json_object *partition, const char *key,
		      const char *noun)
{
	double count = document_number(partition, key);

	g_string_append_printf(line, "%.0f %s%s", count, noun,
			       count == 1 ? "" : "s");
}

static void spell_waiting(GString *line, json_object *partition)
{
	add_count(line, partition, "waiting", "job");
}

static void spell_lent(GString *line, json_object *partition)
{
	g_string_append_printf(line, "%.0f of ",
			       document_number(partition, "cpus_lent"));
	add_count(line, partition, "cpus", "CPU");
	if (!(document_number(partition, "gpus_lent") > 0))
		return;
	g_string_append(line, " and ");
	add_count(line, partition, "gpus_lent", "GPU");
}

static void spell_delay(GString *line, json_object *partition)
{
	g_autofree char *total =
		document_format(partition, "owner_delay", COLUMN_DURATION);

	add_count(line, partition, "behind_guests", "job");
	g_string_append_printf(line, " now, %s in all", total);
}

static int by_falling_value(const void *a, const void *b, void *key)
{
	double first = document_number(*(json_object *const *) a, key);
	double second = document_number(*(json_object *const *) b, key);

	return (first < second) - (first > second);
}

static void answer(json_object *snapshot, const question_t *question)
{
	g_autoptr(GPtrArray) named = g_ptr_array_new();
	g_autoptr(GString) line = g_string_new(NULL);
	json_object *partition;

	document_each (partition, document_member(snapshot, "partitions"))
		if (document_number(partition, question->key) > 0 ||
		    document_number(partition, question->other_key) > 0)
			g_ptr_array_add(named, partition);
	g_ptr_array_sort_with_data(named, by_falling_value,
				   (char *) question->key);
	for (guint i = 0; i < MIN(named->len, MOST_NAMED); i++) {
		g_string_append_printf(line, "%s%s ", i ? "; " : "",
				       document_text(named->pdata[i], "name"));
		question->spell(line, named->pdata[i]);
	}
	if (named->len > MOST_NAMED)
		g_string_append_printf(line, "; and %u more",
				       named->len - MOST_NAMED);
	document_say("%-15s%s", question->title,
		     named->len ? line->str : question->if_none);
}

void headline_print(json_object *snapshot)
{
	static const question_t questions[] = {
		{ "Waiting:", "no job", "waiting", "waiting", spell_waiting },
		{ "Lent:", "nothing", "cpus_lent", "gpus_lent", spell_lent },
		{ "Behind guests:", "no owner's job so far", "owner_delay",
		  "behind_guests", spell_delay },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(questions); i++)
		answer(snapshot, &questions[i]);
	putchar('\n');
}
