#include "contrib/cli/report/caveats.h"

#include "contrib/cli/report/slurm_time.h"

/* A history may miss so much of a period without remark. */
#define UNCOVERED 0.1

#define NOTE(totals, ...)                                                      \
	g_ptr_array_add((totals)->notes, g_strdup_printf(__VA_ARGS__))

typedef struct {
	size_t runs, still_running, unplaced, guessed_recalls;
	size_t of_first_user;
	const char *first_user;
	double first_start, last_end;
} census_t;

static census_t take_census(const runs_t *runs, period_t period)
{
	census_t census = { .first_start = period.until };

	for (uint32_t i = 0; i < runs->count; i++) {
		const run_t *run = &runs->all[i];
		const char *user = trace_owner(runs->trace, run->job)->user;

		if (!run->has_run || !run_is_within(run, period))
			continue;
		if (!census.runs++)
			census.first_user = user;
		census.first_start = MIN(census.first_start, run->start);
		census.last_end = MAX(census.last_end, run->end);
		census.of_first_user += user && user == census.first_user;
		census.still_running +=
			run->job->state == RUN_GOES_ON && !run->is_guest;
		census.unplaced +=
			runs->hardware->has_nodes &&
			!runs->hardware->lists[run->job->node_list].count;
		census.guessed_recalls +=
			run->is_recalled && run->may_be_recalled;
	}
	return census;
}

static void note_hardware(totals_t *totals, const runs_t *runs,
			  const census_t *census)
{
	const hardware_t *hardware = runs->hardware;
	g_autoptr(GString) unsized = g_string_new("");

	for (int i = 0; i < totals->count; i++) {
		const party_t *party = &totals->parties[i];

		if ((party->is_owner || party->is_borrower) &&
		    !party->size.cpus &&
		    !g_str_equal(party->name, UNKNOWN_HOME))
			g_string_append_printf(unsized, "%s%s",
					       unsized->len ? ", " : "",
					       party->name);
		if (party->lent.runs &&
		    hardware_is_guest_partition(hardware, i))
			NOTE(totals,
			     "%s is a guest partition, and the owner of %.0f "
			     "of its guests cannot be told without their "
			     "NodeList or --log.",
			     party->name, party->lent.runs);
	}
	if (unsized->len)
		NOTE(totals,
		     "Shares, waits and gains need a partition's size, and "
		     "that of %s is unknown. Give --conf or --partitions.",
		     unsized->str);
	if (!hardware->has_nodes && hardware->site->nodes->len && census->runs)
		NOTE(totals, "Without slurm.conf and the jobs' NodeList, each "
			     "partition counts as one pool, so waits behind "
			     "guests are rough.");
	if (census->unplaced)
		NOTE(totals,
		     "Runs on nodes that slurm.conf lacks or marks as down "
		     "(%zu) are left out of the waits behind guests.",
		     census->unplaced);
	if (!runs->has_starts)
		NOTE(totals, "The history lacks the start of some jobs, so "
			     "waits and gains are unknown.");
}

static void note_markers(totals_t *totals, const census_t *census,
			 sources_t sources)
{
	double lost = 0, guests = 0;

	for (int i = 0; i < totals->count; i++) {
		lost += totals->parties[i].lent.lost_markers;
		guests += totals->parties[i].lent.runs;
	}
	if (lost)
		NOTE(totals,
		     "Guests that had no marker in their AdminComment (%.0f) "
		     "are counted too.%s",
		     lost,
		     sources.has_log
			     ? ""
			     : " There may be more, which --log would show.");
	if (sources.has_log && !sources.logged_moves)
		NOTE(totals, "The log has no line of a move.");
	if (sources.has_log)
		return;
	if (census->still_running && !sources.has_live_comments)
		NOTE(totals,
		     "Accounting gets a guest's marker only when it ends, so "
		     "some of the jobs that were still running (%zu) may be "
		     "guests. Give --log to count them.",
		     census->still_running);
	if (census->runs && !guests)
		NOTE(totals,
		     "No job is marked as a guest. If the history lacks "
		     "AdminComment, or a script overwrites it, give --log.");
}

static void note_coverage(totals_t *totals, const census_t *census)
{
	g_autofree char *first = slurm_time_format(census->first_start);
	g_autofree char *last = slurm_time_format(census->last_end);
	double hours = period_overlap(totals->period, census->first_start,
				      census->last_end) /
		       3600;

	if (!census->runs)
		NOTE(totals, "No job ran in this period.");
	else if (hours < (1 - UNCOVERED) * totals_hours(totals))
		NOTE(totals,
		     "The jobs ran only from %s to %s, but the shares are of "
		     "the whole period.",
		     first, last);
}

void caveats_add(totals_t *totals, const runs_t *runs, sources_t sources)
{
	census_t census = take_census(runs, totals->period);
	size_t incomplete = runs->trace->skipped[SKIP_INCOMPLETE];

	note_coverage(totals, &census);
	if (sources.is_from_files && census.runs > 1 &&
	    census.of_first_user == census.runs)
		NOTE(totals,
		     "All of these jobs are %s's. If the export lacked "
		     "--allusers, or PrivateData hid the others, the figures "
		     "are too low.",
		     census.first_user);
	if (incomplete)
		NOTE(totals, "Records %s (%zu) are left out.",
		     trace_skip_reasons[SKIP_INCOMPLETE].meaning, incomplete);
	note_hardware(totals, runs, &census);
	note_markers(totals, &census, sources);
	if (census.guessed_recalls)
		NOTE(totals,
		     "Requeued guests whose nodes another job took at once "
		     "(%zu) count as recalled.",
		     census.guessed_recalls);
}
