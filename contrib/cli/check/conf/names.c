#include "contrib/cli/check/conf/names.h"

#include "contrib/cli/table.h"
#include "model/access_lists.h"

enum {
	MOST_NAMED = 5,
	NAMED_OF_MANY = 3
};

bool names_hint_at(const char *text, const char *words)
{
	g_autofree char *choice = g_strdelimit(g_strdup(words), ",", '|');
	g_autofree char *pattern =
		g_strdup_printf("(?<![a-z])(%s)(?![a-z])", choice);

	return text && g_regex_match_simple(pattern, text,
					    G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

void names_add_word(GString *list, const char *word)
{
	if (!words_within(word, list->str))
		g_string_append_printf(list, "%s%s", list->len ? "," : "",
				       word);
}

static guint count_named(const GPtrArray *names)
{
	return names->len > MOST_NAMED ? NAMED_OF_MANY : names->len;
}

static GString *join(const GPtrArray *names, guint count, const char *between)
{
	GString *text = g_string_new("");

	for (guint i = 0; i < count; i++)
		g_string_append_printf(text, "%s%s", i ? between : "",
				       (const char *) names->pdata[i]);
	return text;
}

char *names_in_prose(const GPtrArray *names)
{
	guint named = count_named(names);
	bool is_whole = named == names->len;
	GString *text = join(names, named - (is_whole && named > 1), ", ");

	if (!is_whole)
		g_string_append_printf(text, " and %u more",
				       names->len - named);
	else if (named > 1)
		g_string_append_printf(text, " and %s",
				       (const char *) names->pdata[named - 1]);
	return g_string_free(text, false);
}

char *names_in_brief(const GPtrArray *names)
{
	guint named = count_named(names);
	GString *text = join(names, named, "+");

	if (named < names->len)
		g_string_append_printf(text, "+(%u more)", names->len - named);
	return g_string_free(text, false);
}

char *names_in_full(const GPtrArray *names)
{
	return g_string_free(join(names, names->len, "+"), false);
}

GPtrArray *names_take_alike(GPtrArray *keys, guint first, const char **names)
{
	g_autofree char *key = g_strdup(keys->pdata[first]);
	GPtrArray *alike = key ? g_ptr_array_new() : NULL;

	for (guint i = first; key && i < keys->len; i++) {
		if (g_strcmp0(keys->pdata[i], key))
			continue;
		g_ptr_array_add(alike, (void *) names[i]);
		g_clear_pointer(&keys->pdata[i], g_free);
	}
	return alike;
}

json_object *names_to_json(const GPtrArray *names)
{
	json_object *array = json_object_new_array();

	for (guint i = 0; i < names->len; i++)
		json_object_array_add(array, table_json_text(names->pdata[i]));
	return array;
}
