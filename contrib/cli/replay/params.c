#include "contrib/cli/replay/params.h"

#include <string.h>

#include "contrib/cli/command.h"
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

char *params_with_group(const char *params, const sizes_t *sizes)
{
	const char *given = params ? params : "";
	g_autofree char *group = NULL;

	if (sizes->names->len < 2 ||
	    g_regex_match_simple("(^|,)\\s*spillway_(groups|routes)", given,
				 G_REGEX_CASELESS | G_REGEX_RAW, 0))
		return g_strdup(given);
	group = group_by_name(sizes->names);
	return g_strconcat("spillway_groups=", group, *given ? "," : "", given,
			   NULL);
}

static void complain(void *context G_GNUC_UNUSED, complaint_t kind,
		     const char *text)
{
	command_fail(STATUS_USAGE, "%s%s",
		     kind == COMPLAINT_WARNING ? "warning: " : "", text);
}

settings_t *params_parse(const char *params, const sizes_t *sizes)
{
	return settings_parse(params, (const char *const *) sizes->names->pdata,
			      (int) sizes->names->len,
			      (listener_t){ complain, NULL });
}
