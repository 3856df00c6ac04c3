#include "contrib/cli/replay/report.h"

#include <string.h>

#include "contrib/cli/page.h"
#include "contrib/cli/replay/idle_routes.h"
#include "contrib/cli/replay/policy_spillway.h"
#include "contrib/cli/replay/tables.h"
#include "contrib/cli/replay/verdict.h"

static void put_track(page_t *page, const report_t *report, size_t outcome,
		      track_t track)
{
	page_put_chart(page, chart_track(report->recording, outcome, track,
					 page_error(page)));
}

static void put_verdict(page_t *page, const report_t *report)
{
	const comparison_t *comparison = report->comparison;
	g_autofree char *verdict = verdict_text(comparison, true);

	if (*verdict)
		fprintf(page->out, "<p class=\"verdict%s\">%s</p>\n",
			verdict_match(comparison) == MATCH_POOR ? " doubt" : "",
			verdict);
}

static void put_idle_routes(page_t *page, const report_t *report)
{
	const comparison_t *comparison = report->comparison;
	g_autoptr(GArray) idle = idle_routes_find(comparison);

	if (!idle->len)
		return;
	fputs("<h2>Routes that carried no job</h2>\n<ul>\n", page->out);
	for (guint i = 0; i < idle->len; i++) {
		g_autofree char *line = idle_routes_describe(
			comparison, &g_array_index(idle, idle_routes_t, i));

		page_put_text(page, "<li>", line, "</li>\n");
	}
	fputs("</ul>\n", page->out);
}

static void put_configuration(page_t *page, const report_t *report)
{
	const replay_setup_t *setup = report->comparison->setup;

	if (!report->offer && !report->comparison->routes)
		return;
	fputs("<h2>slurm.conf</h2>\n", page->out);
	if (!report->offer) {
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
	page_put_text(page, "", report->offer, "</pre>\n");
}

static void put_waits(page_t *page, const report_t *report)
{
	fputs("<h2>Waits</h2>\n<p>Mean wait, by time of submission.</p>\n",
	      page->out);
	page_put_chart(page, chart_waits_over_time(report->recording,
						   page_error(page)));
	fputs("<p>Mean wait, by the job's home partition.</p>\n", page->out);
	page_put_chart(page, chart_waits_by_partition(report->comparison,
						      page_error(page)));
	page_put_table(
		page,
		"<p>Mean wait, by the job's width and by how much its user "
		"computes.</p>\n",
		comparison_classes(report->comparison));
	page_put_table(page, "<h2>Jobs with GPUs</h2>\n",
		       comparison_gpus(report->comparison));
}

static void put_policy(page_t *page, const report_t *report, size_t index)
{
	const comparison_t *comparison = report->comparison;
	const policy_t *policy = comparison_at(comparison, index)->policy;

	page_put_text(page, "<h2>Policy: ", policy->name, "</h2>\n");
	page_put_text(page, "<p class=\"note\">", policy->summary, "</p>\n");
	page_put_table(page, "", comparison_partitions(comparison, index));
	put_track(page, report, index, TRACK_LEVEL);
	if (policy != &policy_spillway)
		return;
	fputs("<h3>Tuned values</h3>\n<p>A partition takes guests up to the "
	      "level T1, and offers its jobs above T2 to so many neighbours. "
	      "The tuner chooses them from the observed load. Lines that agree "
	      "cover each other.</p>\n",
	      page->out);
	put_track(page, report, index, TRACK_T1);
	put_track(page, report, index, TRACK_T2);
	put_track(page, report, index, TRACK_NEIGHBOURS);
	put_track(page, report, index, TRACK_PHI);
}

static void put_method(page_t *page, const report_t *report)
{
	const comparison_t *comparison = report->comparison;
	g_auto(GStrv) notes = comparison_notes(comparison);

	page_put_table(page, "<h2>What was replayed</h2>\n",
		       comparison_sizes(comparison));
	for (char **note = notes; *note; note++)
		page_put_text(page, "<p class=\"note\">", *note, "</p>\n");
	fputs("<p class=\"note\">A level is what running and waiting jobs ask "
	      "for, over the partition's size. A point in a chart is the mean "
	      "over a hundredth of the period; a chart with many partitions "
	      "shows those with the most jobs.</p>\n",
	      page->out);
}

static void put_page(page_t *page, const void *content)
{
	const report_t *report = content;
	const comparison_t *comparison = report->comparison;
	const char *source =
		strcmp(report->source, "-") ? report->source : "standard input";

	page_put_text(page, "<title>Spillway replay of ", source,
		      "</title>\n<h1>Spillway replay</h1>\n");
	page_put_text(page, "<p class=\"note\">", source, "</p>\n");
	put_verdict(page, report);
	page_put_table(page, "", comparison_policies(comparison));
	page_put_table(page, "<h2>Preemption and second queues</h2>\n",
		       comparison_costs(comparison));
	page_put_table(page, "<h2>The history beside the simulation</h2>\n",
		       comparison_recorded(comparison));
	put_configuration(page, report);
	put_idle_routes(page, report);
	put_waits(page, report);
	for (size_t i = 0; i < comparison->outcomes->len; i++)
		put_policy(page, report, i);
	put_method(page, report);
}

bool report_write(const report_t *report, const char *path, GError **error)
{
	return page_write(path, put_page, report, error);
}
