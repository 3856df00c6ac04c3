#include "contrib/cli/check/conf/params_line.h"

#include "contrib/cli/check/conf/partition_line.h"
#include "model/settings.h"
#include "model/slurm_words.h"

params_t *params_of_site(void)
{
	g_auto(GStrv) items = cluster_split_params(slurm_conf.sched_params);
	params_t *params = g_ptr_array_new_with_free_func(g_free);

	for (char **item = items; *item; item++)
		g_ptr_array_add(params, g_strdup(*item));
	return params;
}

char *params_hide_slurm_words(const char *text)
{
	GString *hidden = g_string_new(text);
	const char *word;

	while ((word = slurm_word_within(hidden->str))) {
		gssize at = strcasestr(hidden->str, word) - hidden->str;

		g_string_insert_c(hidden, at + 1, ']');
		g_string_insert_c(hidden, at, '[');
	}
	return g_string_free(hidden, false);
}

/* What follows the option's name and the mark in item, or NULL. */
static const char *after(const char *item, const char *option, char mark)
{
	size_t length = strlen(option);

	return !g_ascii_strncasecmp(item, option, length) &&
			       item[length] == mark
		       ? item + length + 1
		       : NULL;
}

void params_extend(params_t *params, const char *option, const char *value)
{
	g_autofree char *hidden = params_hide_slurm_words(value);

	for (guint i = params->len; i--;) {
		g_autofree char *item = NULL;
		const char *old = after(params->pdata[i], option, '=');

		if (!old)
			continue;
		item = params->pdata[i];
		params->pdata[i] =
			g_ascii_strcasecmp(old, "none")
				? g_strconcat(item, "/", hidden, NULL)
				: g_strconcat(option, "=", hidden, NULL);
		return;
	}
	g_ptr_array_add(params, g_strconcat(option, "=", hidden, NULL));
}

/* The item without these partitions in its scope, or NULL if none is left. */
static char *narrow(const char *item, const char *scope, const char *partitions)
{
	g_autofree char *list = g_strndup(scope, strcspn(scope, "="));
	g_auto(GStrv) names = g_strsplit(list, "+", 0);
	GString *rest = g_string_new_len(item, scope - item);
	bool is_empty = true;

	for (char **name = names; *name; name++) {
		if (settings_list_has(partitions, *name))
			continue;
		g_string_append_printf(rest, "%s%s", is_empty ? "" : "+",
				       *name);
		is_empty = false;
	}
	g_string_append(rest, scope + strlen(list));
	return g_string_free(rest, is_empty);
}

void params_set(params_t *params, const char *option, const char *partitions,
		const char *value)
{
	g_autofree char *item =
		g_strconcat(option, "@", partitions, "=", value, NULL);

	for (guint i = params->len; i--;) {
		const char *scope = after(params->pdata[i], option, '@');
		char *rest;

		if (!scope)
			continue;
		rest = narrow(params->pdata[i], scope, partitions);
		g_ptr_array_remove_index(params, i);
		if (rest)
			g_ptr_array_insert(params, i, rest);
	}
	g_ptr_array_add(params, params_hide_slurm_words(item));
}

char *params_value(const params_t *params)
{
	GString *value = g_string_new("");

	for (guint i = 0; i < params->len; i++)
		g_string_append_printf(value, "%s%s", i ? "," : "",
				       (const char *) params->pdata[i]);
	return g_string_free(value, false);
}

char *params_line(const params_t *params)
{
	g_autofree char *value = params_value(params);

	return partition_line_word("SchedulerParameters", value);
}
