#include "contrib/cli/check/conf/repeats.h"

#include "contrib/cli/check/conf/answer.h"
#include "contrib/cli/check/conf/cluster.h"
#include "contrib/cli/check/conf/fragment.h"
#include "src/common/xmalloc.h"
#include "src/common/xstring.h"

static int keep_value(void **kept, slurm_parser_enum_t type G_GNUC_UNUSED,
		      const char *key G_GNUC_UNUSED, const char *value,
		      const char *line G_GNUC_UNUSED,
		      char **leftover G_GNUC_UNUSED)
{
	*kept = xstrdup(value);
	return 1;
}

/* One of Spillway's is kept by any item for the same option, which adds to it.
 */
static bool is_kept(const char *item, char *const *later)
{
	size_t name =
		g_ascii_strncasecmp(item, "spillway_", strlen("spillway_"))
			? 0
			: strcspn(item, "@=");

	for (; *later; later++)
		if (!g_ascii_strcasecmp(item, *later) ||
		    (name && strcspn(*later, "@=") == name &&
		     !g_ascii_strncasecmp(item, *later, name)))
			return true;
	return false;
}

static bool keeps_all(const char *earlier, const char *later)
{
	g_auto(GStrv) items = cluster_split_params(earlier);
	g_auto(GStrv) later_items = cluster_split_params(later);

	for (char **item = items; *item; item++)
		if (!is_kept(*item, later_items))
			return false;
	return true;
}

repeats_t repeats_find(const char *file)
{
	static s_p_options_t keys[] = {
		{ .key = "SchedulerType", S_P_ARRAY, keep_value, xfree_ptr },
		{ .key = "SchedulerParameters",
		  S_P_ARRAY,
		  keep_value,
		  xfree_ptr },
		{ 0 }
	};
	s_p_hashtbl_t *table = fragment_skim(file, keys);
	repeats_t repeats = { .keeps_params = true };
	void **values;

	s_p_get_array(&values, &repeats.types, "SchedulerType", table);
	s_p_get_array(&values, &repeats.params, "SchedulerParameters", table);
	for (int i = 0; i < repeats.params - 1; i++)
		repeats.keeps_params &=
			keeps_all(values[i], values[repeats.params - 1]);
	s_p_hashtbl_destroy(table);
	return repeats;
}

void repeats_report(json_object *report, repeats_t repeats)
{
	json_object *keys = answer_array(report, "harmless_repeats");

	if (repeats.types > 1 && cluster_uses_spillway())
		json_object_array_add(keys, table_json_text("SchedulerType"));
	if (repeats.params > 1 && repeats.keeps_params)
		json_object_array_add(keys,
				      table_json_text("SchedulerParameters"));
}
