#include "contrib/cli/explain/story.h"

#include <math.h>

#include "contrib/cli/status/snapshot.h"

static void print_move(const char *job, json_object *answer)
{
	json_object *move = document_member(answer, "move");
	const char *home = document_text(answer, "moved_from");
	const char *receiver = document_text(answer, "moved_to");
	g_autofree char *at = document_date(move, "at");
	g_autofree char *waited = document_format(move ? move : answer,
						  "waited", COLUMN_DURATION);
	g_autofree char *donor_level =
		document_format(move, "donor_level", COLUMN_SHARE);

	document_say("Job %s moved from %s to %s after waiting %s, and is %s.",
		     job, home, receiver, waited,
		     document_text(answer, "state"));
	if (!document_says(answer, "partition", receiver))
		document_say("It has the guest partition %s.",
			     document_text(answer, "partition"));
	if (document_says(answer, "source", "squeue"))
		return;
	if (!move) {
		printf("The levels are in slurmctld's log: look for \"move "
		       "JobId=%.0f\".\n",
		       document_number(answer, "job_id"));
		return;
	}
	document_say("At %s, %s was at %s with T2=%.0f%%.", at, home,
		     donor_level, 100 * document_number(move, "t2"));
	document_say("%s was at %.0f%% with T1=%.0f%%, and could start it at "
		     "once (cpus=%.0f).",
		     receiver, 100 * document_number(move, "receiver_level"),
		     100 * document_number(move, "t1"),
		     document_number(move, "cpus"));
}

static void print_waiting(const char *job, json_object *answer)
{
	json_object *donor = document_member(answer, "donor");
	g_autofree char *waited =
		document_format(answer, "waited", COLUMN_DURATION);
	g_autofree char *limit =
		document_format(answer, "limit", COLUMN_DURATION);
	g_autofree char *level = document_format(donor, "level", COLUMN_SHARE);
	g_autofree char *guests_end = document_date(answer, "guests_end");

	document_say("Job %s is PENDING (%s) in %s, and has waited %s.", job,
		     document_text(answer, "slurm_reason"),
		     document_text(answer, "partition"), waited);
	if (document_member(answer, "cpus"))
		printf("It asks for cpus=%.0f, with %s%s.\n",
		       document_number(answer, "cpus"),
		       *limit == '-' ? "no time limit" : "a time limit of ",
		       *limit == '-' ? "" : limit);
	if (document_member(answer, "guests_end"))
		document_say("It would fit but for guests, enough of which end "
			     "by %s.",
			     guests_end);
	if (donor)
		document_say("%s is at %s with T2=%.0f%% (%s).",
			     document_text(donor, "name"), level,
			     100 * document_number(donor, "t2"),
			     document_text(donor, "state"));
}

/* The meaning of a reason, and then its numbers. */
static char *spell_verdict(json_object *verdict)
{
	const char *detail = document_text(verdict, "detail");

	return g_strconcat(document_text(verdict, "meaning"),
			   *detail ? ": " : "", detail, NULL);
}

static void add_route(table_t *table, json_object *route)
{
	json_object *receiver = document_member(route, "receiver");
	g_autofree char *level =
		document_format(receiver, "level", COLUMN_SHARE);
	g_autofree char *t1 = document_format(receiver, "t1", COLUMN_SHARE);
	g_autofree char *why = spell_verdict(route);

	table_add_text(table, document_text(receiver, "name"));
	table_add_text(table, level);
	table_add_text(table, t1);
	table_add_number(
		table, fmax(document_number(receiver, "cpus") -
				    document_number(receiver, "cpus_allocated"),
			    0));
	table_add_text(table, document_text(route, "reason"));
	table_add_text(table, why);
}

static void print_noted_routes(json_object *routes)
{
	json_object *route;

	document_each (route, routes)
		document_say("It cannot move to %s (%s): %s.",
			     document_text(document_member(route, "receiver"),
					   "name"),
			     document_text(route, "reason"),
			     document_text(route, "meaning"));
}

static void print_obstacles(json_object *answer)
{
	static const table_column_t columns[] = {
		{ "TO", NULL, COLUMN_TEXT },
		{ "LEVEL", NULL, COLUMN_SHARE },
		{ "T1", NULL, COLUMN_SHARE },
		{ "IDLE_CPUS", NULL, COLUMN_COUNT },
		{ "REASON", NULL, COLUMN_TEXT },
		{ "MEANING", NULL, COLUMN_TEXT },
	};
	g_autoptr(table_t) table = table_new(columns, G_N_ELEMENTS(columns));
	json_object *stay = document_member(answer, "stay");
	json_object *routes = document_member(answer, "routes"), *route;
	g_autofree char *why = spell_verdict(stay);

	if (stay)
		document_say("It stays (%s): %s.",
			     document_text(stay, "reason"), why);
	if (document_says(answer, "source", "squeue")) {
		print_noted_routes(routes);
		if (!document_flag(answer, "noted"))
			puts("Spillway has no note on it. It keeps one for the "
			     "first runnable jobs of each\npartition that has "
			     "a "
			     "route, while its mode is on.");
		return;
	}
	if (!document_item(routes, 0))
		return;
	document_each (route, routes)
		add_route(table, route);
	putchar('\n');
	table_print(table, TABLE_TEXT, true, stdout);
}

void story_print(const char *job, json_object *answer)
{
	const char *notice = snapshot_mode_notice(answer);

	if (document_says(answer, "state", "PENDING")) {
		print_waiting(job, answer);
		if (notice)
			puts(notice);
		/* With bad options the plugin knows no routes. */
		if (!document_says(answer, "mode", "error"))
			print_obstacles(answer);
	} else if (document_member(answer, "moved_from")) {
		print_move(job, answer);
	} else {
		document_say("Job %s is %s in %s, and was not moved.", job,
			     document_text(answer, "state"),
			     document_text(answer, "partition"));
	}
}
