#include "contrib/cli/replay/params.h"

#include <string.h>

#include "contrib/cli/command.h"
#include "contrib/cli/engine/result.h"
#include "model/slurm_words.h"

static bool can_be_listed(const char *name)
{
	const char *plain = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.";

	return !name[strspn(name, plain)] && !slurm_word_within(name);
}

/* The line may be pasted where "*" would take in other partitions too. */
static char *group_by_name(const GPtrArray *names)
{
	g_autoptr(GString) group = g_string_new("");

	for (size_t i = 0; i < names->len; i++) {
		if (!can_be_listed(names->pdata[i]))
			return g_strdup("*");
		g_string_append_printf(group, "%s%s", i ? "+" : "",
				       (char *) names->pdata[i]);
	}
	return g_strdup(group->str);
}

bool params_have_routes(const char *params)
{
	return params &&
	       g_regex_match_simple("(^|,)\\s*spillway_(groups|routes)", params,
				    G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static GStrv words_of(const char *params)
{
	GStrv words = g_strsplit(params ? params : "", ",", 0);

	for (char **word = words; *word; word++)
		g_strstrip(*word);
	return words;
}

static bool has_same_key(const char *word, const char *other)
{
	size_t length = strcspn(word, "=");

	return length == strcspn(other, "=") &&
	       !g_ascii_strncasecmp(word, other, length);
}

static void append_word(GString *params, const char *word)
{
	if (*word && !has_same_key(word, "spillway_mode"))
		g_string_append_printf(params, "%s%s", params->len ? "," : "",
				       word);
}

static bool is_replaced(const char *word, char **given)
{
	for (; *given; given++)
		if (has_same_key(word, *given) ||
		    (params_have_routes(word) && params_have_routes(*given)))
			return true;
	return false;
}

char *params_merge(const char *own, const char *given)
{
	g_auto(GStrv) own_words = words_of(own), given_words = words_of(given);
	GString *params = g_string_new("");

	for (char **word = own_words; *word; word++)
		if (!is_replaced(*word, given_words))
			append_word(params, *word);
	for (char **word = given_words; *word; word++)
		append_word(params, *word);
	return g_string_free(params, false);
}

char *params_with_group(const char *params, const GPtrArray *names)
{
	const char *given = params ? params : "";
	g_autofree char *group = NULL;

	if (names->len < 2 || params_have_routes(given))
		return g_strdup(given);
	group = group_by_name(names);
	return g_strconcat("spillway_groups=", group, *given ? "," : "", given,
			   NULL);
}

static void complain(void *context G_GNUC_UNUSED, complaint_t kind,
		     const char *text)
{
	command_fail(STATUS_USAGE, "%s%s",
		     kind == COMPLAINT_WARNING ? "warning: " : "", text);
}

settings_t *params_parse(const char *params, const GPtrArray *names)
{
	return settings_parse(params, (const char *const *) names->pdata,
			      (int) names->len, (listener_t){ complain, NULL });
}

static void complain_but_of_via(void *context, complaint_t kind,
				const char *text)
{
	if (kind != COMPLAINT_WARNING ||
	    !g_str_has_prefix(text, "spillway_via: no partition"))
		complain(context, kind, text);
}

settings_t *params_parse_for_pools(const char *params, const GPtrArray *names)
{
	return settings_parse(params, (const char *const *) names->pdata,
			      (int) names->len,
			      (listener_t){ complain_but_of_via, NULL });
}

/* `spillway check` may object to one that no job has shown to be open. */
static bool is_of_use(const route_result_t *route, bool is_checked)
{
	return route->moved ||
	       (!is_checked && (route->admitted || !route->waited));
}

/* As the value of spillway_routes. Sets is_all if none can be left out. */
static GString *routes_of_use(const settings_t *settings, const GArray *routes,
			      bool is_checked, bool *is_all)
{
	GString *text = g_string_new("");
	int from = -1;

	*is_all = true;
	for (guint i = 0; i < routes->len; i++) {
		const route_result_t *route =
			&g_array_index(routes, route_result_t, i);
		const char *donor = settings->partitions[route->from].name;
		const char *receiver = settings->partitions[route->to].name;

		*is_all &= is_of_use(route, is_checked);
		if (!is_of_use(route, is_checked))
			continue;
		if (!can_be_listed(donor) || !can_be_listed(receiver)) {
			*is_all = true;
			break;
		}
		if (route->from == from)
			g_string_append_c(text, '+');
		else
			g_string_append_printf(text, "%s%s>",
					       text->len ? "/" : "", donor);
		g_string_append(text, receiver);
		from = route->from;
	}
	return text;
}

char *params_to_offer(const char *params, const settings_t *settings,
		      const GArray *routes, bool is_checked)
{
	g_autoptr(GString) kept = NULL;
	bool is_all = true;

	if (!settings->route_count || (is_checked && !routes))
		return NULL;
	if (routes)
		kept = routes_of_use(settings, routes, is_checked, &is_all);
	if (is_all)
		return g_strdup(params);
	return kept->len
		       ? params_merge(params,
				      g_string_prepend(kept, "spillway_routes=")
					      ->str)
		       : NULL;
}
