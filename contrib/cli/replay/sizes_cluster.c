/* The sizes of partitions, as the running cluster gives them. */
#include "contrib/cli/replay/sizes.h"

/* sinfo goes on retrying a controller that is down. */
#define ASK_SINFO                                                              \
	"timeout --signal=KILL 3 sinfo --all --noheader --format=%R/%C"

/* Each line is "name/allocated/idle/other/total". */
static void add_line(const sizes_t *sizes, const char *line, guint64 *totals)
{
	g_auto(GStrv) words = g_strsplit(line, "/", 0);
	guint64 cpus;
	guint index;

	if (g_strv_length(words) == 5 &&
	    g_ptr_array_find_with_equal_func(sizes->names, words[0],
					     g_str_equal, &index) &&
	    g_ascii_string_to_unsigned(words[4], 10, 0, TRACE_MAX_CPUS, &cpus,
				       NULL))
		totals[index] = MIN(totals[index] + cpus, TRACE_MAX_CPUS);
}

void sizes_from_cluster(sizes_t *sizes)
{
	guint64 totals[TRACE_MAX_PARTITIONS] = { 0 };
	g_autofree char *output = NULL, *complaints = NULL;
	g_auto(GStrv) lines = NULL;
	size_t known = 0;
	int status;

	if (!g_spawn_command_line_sync(ASK_SINFO, &output, &complaints, &status,
				       NULL) ||
	    status)
		return;
	lines = g_strsplit(output, "\n", 0);
	for (char **line = lines; *line; line++)
		add_line(sizes, g_strstrip(*line), totals);
	for (size_t i = 0; i < sizes->names->len; i++)
		known += totals[i] > 0;
	for (size_t i = 0; i < sizes->names->len; i++)
		if (totals[i] && 2 * known > sizes->names->len)
			sizes_set(sizes, sizes->names->pdata[i], totals[i],
				  "running cluster");
}
