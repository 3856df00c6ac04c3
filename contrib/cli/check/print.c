#include "contrib/cli/check/print.h"

#include <string.h>

#include "contrib/cli/check/findings.h"
#include "contrib/cli/document.h"

enum {
	SCREEN_COLUMNS = 80,
	/* Of 24, less those for the count of the rest and for the summary */
	SCREEN_ROWS = 20,
	MOST_OF_A_KIND = 2
};

static const char *const severities[] = { SEVERITY_ERROR, SEVERITY_WARNING,
					  SEVERITY_NOTE };

static int rows_of(json_object *finding)
{
	size_t length = strlen(document_text(finding, "severity")) + 2 +
			strlen(document_text(finding, "message"));

	return (length + SCREEN_COLUMNS - 1) / SCREEN_COLUMNS;
}

/* For each finding, how many of its severity and code come before it. */
static int *rank_in_kind(json_object *findings)
{
	g_autoptr(GHashTable) seen =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	int *ranks = g_new0(int, json_object_array_length(findings) + 1);
	json_object *finding;

	document_each (finding, findings) {
		char *kind = g_strconcat(document_text(finding, "severity"),
					 document_text(finding, "code"), NULL);
		const int *last = g_hash_table_lookup(seen, kind);

		ranks[finding_at] = last ? *last + 1 : 0;
		g_hash_table_insert(seen, kind, &ranks[finding_at]);
	}
	return ranks;
}

typedef struct {
	json_object *findings;
	int *ranks;
	bool *is_shown;
	int rows;
} screen_t;

/* The first finding is shown however long it is. */
static void fill(screen_t *screen, const char *severity, int most_of_a_kind)
{
	json_object *finding;

	document_each (finding, screen->findings) {
		if (screen->is_shown[finding_at] ||
		    screen->ranks[finding_at] >= most_of_a_kind ||
		    !document_says(finding, "severity", severity) ||
		    (screen->rows &&
		     screen->rows + rows_of(finding) > SCREEN_ROWS))
			continue;
		screen->is_shown[finding_at] = true;
		screen->rows += rows_of(finding);
	}
}

static void choose(screen_t *screen)
{
	fill(screen, SEVERITY_ERROR, 1);
	fill(screen, SEVERITY_ERROR, MOST_OF_A_KIND);
	fill(screen, SEVERITY_WARNING, 1);
	fill(screen, SEVERITY_ERROR, G_MAXINT);
	fill(screen, SEVERITY_WARNING, MOST_OF_A_KIND);
	fill(screen, SEVERITY_NOTE, 1);
	fill(screen, SEVERITY_NOTE, MOST_OF_A_KIND);
}

static bool fits(json_object *findings)
{
	json_object *finding;
	int rows = 0;

	document_each (finding, findings)
		rows += rows_of(finding);
	return rows <= SCREEN_ROWS + 2;
}

static void count_the_rest(const screen_t *screen)
{
	g_autoptr(GString) rest = g_string_new("");
	json_object *finding;

	for (size_t i = 0; i < G_N_ELEMENTS(severities); i++) {
		int count = 0;

		document_each (finding, screen->findings)
			count += !screen->is_shown[finding_at] &&
				 document_says(finding, "severity",
					       severities[i]);
		if (count)
			g_string_append_printf(
				rest, "%s%d %s%s", rest->len ? ", " : "", count,
				severities[i], count == 1 ? "" : "s");
	}
	if (rest->len)
		printf("Not shown: %s. --all prints them.\n", rest->str);
}

void check_print_findings(json_object *findings, bool all)
{
	size_t count = json_object_array_length(findings);
	screen_t screen = { findings, rank_in_kind(findings),
			    g_new0(bool, count + 1), 0 };
	json_object *finding;

	if (all || fits(findings))
		memset(screen.is_shown, true, count);
	else
		choose(&screen);
	for (size_t i = 0; i < G_N_ELEMENTS(severities); i++)
		document_each (finding, findings)
			if (screen.is_shown[finding_at] &&
			    document_says(finding, "severity", severities[i]))
				document_say("%s: %s", severities[i],
					     document_text(finding, "message"));
	count_the_rest(&screen);
	g_free(screen.ranks);
	g_free(screen.is_shown);
}
