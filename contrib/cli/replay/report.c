#include "contrib/cli/replay/report.h"

#include <string.h>

#include "contrib/cli/command.h"
#include "contrib/cli/replay/idle_routes.h"
#include "contrib/cli/replay/policy_spillway.h"
#include "contrib/cli/replay/tables.h"
#include "contrib/cli/replay/verdict.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\">\n"
	"<style>\n"
	"body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430;\n"
	"  background: #fff; max-width: 1000px; margin: 2em auto;\n"
	"  padding: 0 1em; overflow-wrap: anywhere }\n"
	"h1 { margin-bottom: 0 }\n"
	"h2 { margin-top: 1.8em; border-bottom: 1px solid #d5dae1 }\n"
	"p { margin: .5em 0 }\n"
	".note { color: #566173; font-size: 14px }\n"
	".verdict { font-size: 19px; margin: 1em 0; padding: .7em 1em;\n"
	"  background: #eef5fa; border-left: 4px solid #0072b2 }\n"
	".doubt { background: #fdf3e3; border-left-color: #d55e00 }\n"
	"li { font-size: 14px }\n"
	".wide { overflow-x: auto; margin: 1em 0 }\n"
	"table { border-collapse: collapse; font-size: 14px; width: 100%;\n"
	"  font-variant-numeric: tabular-nums; white-space: nowrap }\n"
	"th, td { padding: .3em .5em; text-align: right;\n"
	"  border-bottom: 1px solid #e4e7ec }\n"
	".text { text-align: left }\n"
	"pre { background: #f3f4f6; padding: 1em; white-space: pre-wrap;\n"
	"  user-select: all }\n"
	"svg { display: block; max-width: 100%; height: auto }\n"
	"</style>\n";

typedef struct {
	const report_t *report;
	FILE *out;
	GError *error; /* the first */
} page_t;

static void put_text(page_t *page, const char *before, const char *text,
		     const char *after)
{
	g_autofree char *harmless = table_harmless(text);
	g_autofree char *escaped = g_markup_escape_text(harmless, -1);

	fprintf(page->out, "%s%s%s", before, escaped, after);
}

/* These two take their last argument over, which may be NULL. */
static void put_table(page_t *page, const char *heading, table_t *table)
{
	if (!table)
		return;
	fprintf(page->out, "%s<div class=\"wide\">\n", heading);
	table_print(table, TABLE_HTML, true, page->out);
	fputs("</div>\n", page->out);
	table_free(table);
}

static void put_chart(page_t *page, char *svg)
{
	if (svg)
		fputs(svg, page->out);
	g_free(svg);
}

static GError **first_error(page_t *page)
{
	return page->error ? NULL : &page->error;
}

static void put_track(page_t *page, size_t outcome, track_t track)
{
	put_chart(page, chart_track(page->report->recording, outcome, track,
				    first_error(page)));
}

static void put_verdict(page_t *page)
{
	const comparison_t *comparison = page->report->comparison;
	g_autofree char *verdict = verdict_text(comparison, true);

	if (*verdict)
		fprintf(page->out, "<p class=\"verdict%s\">%s</p>\n",
			verdict_match(comparison) == MATCH_POOR ? " doubt" : "",
			verdict);
}

static void put_idle_routes(page_t *page)
{
	const comparison_t *comparison = page->report->comparison;
	g_autoptr(GArray) idle = idle_routes_find(comparison);

	if (!idle->len)
		return;
	fputs("<h2>Routes that carried no job</h2>\n<ul>\n", page->out);
	for (guint i = 0; i < idle->len; i++) {
		g_autofree char *line = idle_routes_describe(
			comparison, &g_array_index(idle, idle_routes_t, i));

		put_text(page, "<li>", line, "</li>\n");
	}
	fputs("</ul>\n", page->out);
}

static void put_configuration(page_t *page)
{
	const replay_setup_t *setup = page->report->comparison->setup;

	if (!page->report->offer && !page->report->comparison->routes)
		return;
	fputs("<h2>slurm.conf</h2>\n", page->out);
	if (!page->report->offer) {
		fputs(setup->settings->route_count
			      ? "<p>There is nothing to add to it.</p>\n"
			      : "<p>No route joins two partitions, so no job "
				"can move.</p>\n",
		      page->out);
		return;
	}
	fprintf(page->out,
		"<p>These are the settings that were replayed, less any routes "
		"that were of no use. %s Join only partitions that can run "
		"each "
		"other's programs.</p>\n"
		"<pre>SchedulerType=sched/spillway\nSchedulerParameters=",
		setup->site->file ? "They include your own SchedulerParameters."
				  : "Keep your other SchedulerParameters.");
	put_text(page, "", page->report->offer, "</pre>\n");
}

static void put_waits(page_t *page)
{
	fputs("<h2>Waits</h2>\n<p>Mean wait, by time of submission.</p>\n",
	      page->out);
	put_chart(page, chart_waits_over_time(page->report->recording,
					      first_error(page)));
	fputs("<p>Mean wait, by the job's home partition.</p>\n", page->out);
	put_chart(page, chart_waits_by_partition(page->report->comparison,
						 first_error(page)));
	put_table(page,
		  "<p>Mean wait, by the job's width and by how much its user "
		  "computes.</p>\n",
		  comparison_classes(page->report->comparison));
	put_table(page, "<h2>Jobs with GPUs</h2>\n",
		  comparison_gpus(page->report->comparison));
}

static void put_policy(page_t *page, size_t index)
{
	const comparison_t *comparison = page->report->comparison;
	const policy_t *policy = comparison_at(comparison, index)->policy;

	put_text(page, "<h2>Policy: ", policy->name, "</h2>\n");
	put_text(page, "<p class=\"note\">", policy->summary, "</p>\n");
	put_table(page, "", comparison_partitions(comparison, index));
	put_track(page, index, TRACK_LEVEL);
	if (policy != &policy_spillway)
		return;
	fputs("<h3>Tuned values</h3>\n<p>A partition takes guests up to the "
	      "level T1, and offers its jobs above T2 to so many neighbours. "
	      "The tuner chooses them from the observed load. Lines that agree "
	      "cover each other.</p>\n",
	      page->out);
	put_track(page, index, TRACK_T1);
	put_track(page, index, TRACK_T2);
	put_track(page, index, TRACK_NEIGHBOURS);
	put_track(page, index, TRACK_PHI);
}

static void put_method(page_t *page)
{
	const comparison_t *comparison = page->report->comparison;
	g_auto(GStrv) notes = comparison_notes(comparison);

	put_table(page, "<h2>What was replayed</h2>\n",
		  comparison_sizes(comparison));
	for (char **note = notes; *note; note++)
		put_text(page, "<p class=\"note\">", *note, "</p>\n");
	fputs("<p class=\"note\">A level is what running and waiting jobs ask "
	      "for, over the partition's size. A point in a chart is the mean "
	      "over a hundredth of the period; a chart with many partitions "
	      "shows those with the most jobs.</p>\n"
	      "<p class=\"note\">Made by spillway " PACKAGE_VERSION
	      ".</p>\n</html>\n",
	      page->out);
}

static void put_page(page_t *page)
{
	const comparison_t *comparison = page->report->comparison;
	const char *source = strcmp(page->report->source, "-")
				     ? page->report->source
				     : "standard input";

	fputs(head, page->out);
	put_text(page, "<title>Spillway replay of ", source,
		 "</title>\n<h1>Spillway replay</h1>\n");
	put_text(page, "<p class=\"note\">", source, "</p>\n");
	put_verdict(page);
	put_table(page, "", comparison_policies(comparison));
	put_table(page, "<h2>Preemption and second queues</h2>\n",
		  comparison_costs(comparison));
	put_table(page, "<h2>The history beside the simulation</h2>\n",
		  comparison_recorded(comparison));
	put_configuration(page);
	put_idle_routes(page);
	put_waits(page);
	for (size_t i = 0; i < comparison->outcomes->len; i++)
		put_policy(page, i);
	put_method(page);
}

bool report_write(const report_t *report, const char *path, GError **error)
{
	g_autofree char *html = NULL;
	size_t size;
	page_t page = { report, open_memstream(&html, &size), NULL };

	put_page(&page);
	fclose(page.out);
	if (page.error) {
		g_propagate_prefixed_error(error, page.error,
					   "cannot draw the charts: ");
		return false;
	}
	return command_write_text(path, html, error);
}
