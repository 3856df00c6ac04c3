#include "contrib/cli/replay/verdict.h"

#include <math.h>

#include "contrib/cli/replay/policy_baselines.h"
#include "contrib/cli/replay/policy_spillway.h"
#include "contrib/cli/table.h"

/* Chance alone moves a mean wait by a tenth, and one partition's by more. */
#define CLOSE_FACTOR 1.5
#define PARTITION_FACTOR 2.0
#define SLIGHT_SECONDS 60.0
#define MANY_JOBS 0.1
#define FEW_JOBS 0.05
#define SLIGHT_GAIN 0.02

static bool differs(const figures_t *figures, double factor)
{
	double low = MIN(figures->recorded_wait, figures->replayed_wait);
	double high = MAX(figures->recorded_wait, figures->replayed_wait);

	return high > factor * low && high > low + SLIGHT_SECONDS;
}

/* Of those that differ, the one with the most jobs, if it has many; or -1. */
static int odd_partition(const comparison_t *comparison, const summary_t *alone)
{
	double most = MANY_JOBS * alone->all.recorded_jobs;
	int odd = -1;

	for (int i = 0; i < comparison->setup->settings->partition_count; i++) {
		const figures_t *figures = &alone->partitions[i];

		if (figures->recorded_jobs >= most &&
		    differs(figures, PARTITION_FACTOR)) {
			most = figures->recorded_jobs;
			odd = i;
		}
	}
	return odd;
}

match_t verdict_match(const comparison_t *comparison)
{
	const summary_t *alone = comparison_find(comparison, &policy_none);

	if (!alone || !alone->all.recorded_jobs)
		return MATCH_UNKNOWN;
	if (differs(&alone->all, CLOSE_FACTOR))
		return MATCH_POOR;
	return odd_partition(comparison, alone) < 0 ? MATCH_CLOSE
						    : MATCH_IN_PART;
}

const char *match_code(match_t match)
{
	static const char *const codes[] = { [MATCH_UNKNOWN] = "unknown",
					     [MATCH_CLOSE] = "close",
					     [MATCH_IN_PART] = "in_part",
					     [MATCH_POOR] = "poor" };

	return codes[match];
}

static bool is_loss(const comparison_t *comparison)
{
	const summary_t *spillway =
		comparison_find(comparison, &policy_spillway);
	const summary_t *alone = comparison_find(comparison, &policy_none);

	return alone && spillway->all.wait_mean >
				(1 + SLIGHT_GAIN) * alone->all.wait_mean;
}

bool verdict_is_nothing(const comparison_t *comparison)
{
	const summary_t *spillway =
		comparison_find(comparison, &policy_spillway);

	return spillway &&
	       (!(spillway->all.moved_share > 0) || is_loss(comparison));
}

typedef struct {
	const comparison_t *comparison;
	GString *text;
	bool as_html;
} paragraph_t;

static void say(paragraph_t *paragraph, const char *words)
{
	g_string_append(paragraph->text, words);
}

static void say_wait(paragraph_t *paragraph, const char *before, double seconds)
{
	g_autofree char *wait = table_format(COLUMN_DURATION, seconds);

	g_string_append_printf(paragraph->text,
			       paragraph->as_html ? "%s<b>%s</b>" : "%s%s",
			       before, wait);
}

static void say_name(paragraph_t *paragraph, int partition)
{
	g_autofree char *name = table_harmless(
		comparison_name(paragraph->comparison, partition));
	g_autofree char *escaped = g_markup_escape_text(name, -1);

	say(paragraph, paragraph->as_html ? escaped : name);
}

static void say_both(paragraph_t *paragraph, const figures_t *figures)
{
	say_wait(paragraph, "the history records a mean wait of ",
		 figures->recorded_wait);
	say_wait(paragraph, ", and the simulation gives ",
		 figures->replayed_wait);
	say(paragraph, " with every job at home. ");
}

static void say_doubt(paragraph_t *paragraph, const summary_t *alone)
{
	const figures_t *all = &alone->all;

	say(paragraph, "Do not rely on the waits below: ");
	say_both(paragraph, all);
	if (all->replayed_wait < all->recorded_wait)
		say(paragraph,
		    "Your jobs waited for something that is not simulated, "
		    "such "
		    "as limits, reservations or nodes that were down, and "
		    "moving them may not help with that. ");
	else
		say(paragraph,
		    "The simulated cluster is smaller or stricter than "
		    "yours was, which makes any gain look larger. ");
	say(paragraph,
	    paragraph->comparison->setup->site->has_real_nodes
		    ? "Take the figures only as a hint of which policy does "
		      "better. "
		    : "Take the figures only as a hint, and give your "
		      "slurm.conf with --conf. ");
}

static void say_match(paragraph_t *paragraph, match_t match)
{
	const summary_t *alone =
		comparison_find(paragraph->comparison, &policy_none);
	int odd = match == MATCH_IN_PART
			  ? odd_partition(paragraph->comparison, alone)
			  : -1;

	if (match == MATCH_POOR) {
		say_doubt(paragraph, alone);
	} else if (match == MATCH_CLOSE) {
		say(paragraph, "The simulation is close to what happened: ");
		say_both(paragraph, &alone->all);
	} else if (match == MATCH_IN_PART) {
		say(paragraph, "Trust the totals, but not the figures of ");
		say_name(paragraph, odd);
		say(paragraph, ": there ");
		say_both(paragraph, &alone->partitions[odd]);
	}
}

static void say_gain(paragraph_t *paragraph, const summary_t *spillway)
{
	const summary_t *alone =
		comparison_find(paragraph->comparison, &policy_none);
	const summary_t *multi =
		comparison_find(paragraph->comparison, &policy_multi);

	if (!(spillway->all.moved_share > 0)) {
		say(paragraph,
		    "There is nothing to gain: Spillway would move no job. ");
		return;
	}
	if (is_loss(paragraph->comparison))
		say(paragraph,
		    "There is nothing to gain: jobs would wait longer. ");
	else if (alone && spillway->all.wait_mean >=
				  (1 - SLIGHT_GAIN) * alone->all.wait_mean)
		say(paragraph, "There is next to nothing to gain. ");
	say_wait(paragraph, "With Spillway the mean wait is ",
		 spillway->all.wait_mean);
	g_string_append_printf(paragraph->text,
			       ", and %.0f%% of jobs leave their partition. ",
			       100 * spillway->all.moved_share);
	if (alone) {
		say_wait(paragraph, "With every job at home it is ",
			 alone->all.wait_mean);
		say(paragraph, ". ");
	}
	if (multi) {
		say_wait(paragraph, "With -p home,others it is ",
			 multi->all.wait_mean);
		say(paragraph, ". ");
	}
}

static void say_left_out(paragraph_t *paragraph)
{
	const comparison_t *comparison = paragraph->comparison;
	double share =
		(double) (comparison->too_wide + comparison->no_partition) /
		comparison->setup->trace->jobs->len;

	if (share > FEW_JOBS)
		g_string_append_printf(
			paragraph->text,
			"This replay leaves out %.0f%% of the jobs, since the "
			"simulated cluster has no nodes for them. ",
			100 * share);
}

char *verdict_text(const comparison_t *comparison, bool as_html)
{
	const summary_t *spillway =
		comparison_find(comparison, &policy_spillway);
	paragraph_t paragraph = { comparison, g_string_new(""), as_html };
	match_t match = verdict_match(comparison);

	say_left_out(&paragraph);
	if (match == MATCH_POOR)
		say_match(&paragraph, match);
	if (spillway && spillway->all.jobs)
		say_gain(&paragraph, spillway);
	if (match != MATCH_POOR)
		say_match(&paragraph, match);
	return g_strchomp(g_string_free(paragraph.text, false));
}
