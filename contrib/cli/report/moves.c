#include "contrib/cli/report/moves.h"

#include <math.h>
#include <string.h>

#include "contrib/cli/trace/input.h"
#include "contrib/cli/trace/job_id.h"
#include "contrib/cli/trace/record.h"

#define PREFIX "sched/spillway: "

enum {
	/* A line may follow its event by so many seconds, as after an epilog.
	 */
	LATEST_LINE = 600,
	EARLIEST_LINE = -5
};

static GHashTable *new_index(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
				     (GDestroyNotify) g_ptr_array_unref);
}

moves_t *moves_new(void)
{
	moves_t *moves = g_new0(moves_t, 1);

	moves->all = g_ptr_array_new_with_free_func(g_free);
	moves->by_job = new_index();
	moves->by_array = new_index();
	return moves;
}

void moves_free(moves_t *moves)
{
	g_hash_table_unref(moves->by_job);
	g_hash_table_unref(moves->by_array);
	g_ptr_array_unref(moves->all);
	g_free(moves);
}

static void file_under(GHashTable *index, uint64_t id, logged_move_t *move)
{
	GPtrArray *list = g_hash_table_lookup(index, &id);

	if (!list) {
		list = g_ptr_array_new();
		g_hash_table_insert(index, g_memdup2(&id, sizeof(id)), list);
	}
	g_ptr_array_add(list, move);
}

static void add(moves_t *moves, logged_move_t move, uint64_t job,
		uint64_t array)
{
	logged_move_t *kept = g_memdup2(&move, sizeof(move));

	g_ptr_array_add(moves->all, kept);
	file_under(moves->by_job, job, kept);
	if (array)
		file_under(moves->by_array, array, kept);
}

/* key is as in " from=". */
static const char *name_after(const char *line, const char *key)
{
	const char *found = strstr(line, key);
	g_autofree char *name = NULL;

	if (!found)
		return NULL;
	found += strlen(key);
	name = g_strndup(found, strcspn(found, BLANKS));
	return *name ? g_intern_string(name) : NULL;
}

static uint64_t id_after(const char *line, const char *key)
{
	const char *found = strstr(line, key);

	return found ? job_id_number(found + strlen(key)) : 0;
}

/* Slurm's own date has brackets, and that of syslog has none. */
static double date_of(calendar_t *calendar, char *line)
{
	char *date = line + (*line == '['), *fraction;
	double at;

	date[strcspn(date, "] ")] = '\0';
	fraction = strchr(date, '.');
	if (fraction) {
		const char *zone = fraction + 1 + strspn(fraction + 1, DIGITS);

		memmove(fraction, zone, strlen(zone) + 1);
	}
	return strchr(date, 'T') && value_time(calendar, date, &at) ? at : NAN;
}

static void read_line(moves_t *moves, calendar_t *calendar, char *line)
{
	const char *event = strstr(line, PREFIX);
	logged_move_t move = { 0 };
	uint64_t job, array;

	if (!event)
		return;
	event += strlen(PREFIX);
	move.is_return = g_str_has_prefix(event, "return JobId=");
	if (!move.is_return && !g_str_has_prefix(event, "move JobId="))
		return;
	move.home = name_after(event, move.is_return ? " to=" : " from=");
	move.owner = name_after(event, move.is_return ? " from=" : " to=");
	move.ran_in = name_after(event, " via=") ?: move.owner;
	move.is_recall = strstr(event, " recalled=yes");
	job = id_after(event, " JobId=");
	array = id_after(event, " task=");
	if (!move.home || !move.owner)
		return;
	move.at = date_of(calendar, line);
	add(moves, move, job, array);
	moves->logged += !move.is_return;
}

bool moves_read_log(moves_t *moves, const char *path, GError **error)
{
	calendar_t *calendar = calendar_new();
	input_t input;

	input_open(&input, path);
	input.is_log = true;
	while (input_next_file(&input))
		for (char *line; (line = input_line(&input));)
			read_line(moves, calendar, line);
	input_close(&input);
	calendar_free(calendar);
	if (input.error)
		g_propagate_error(error, input.error);
	return !input.error;
}

void moves_read_comments(moves_t *moves, char *comments)
{
	uint64_t job = 0;

	for (const char *line; (line = strsep(&comments, "\n"));) {
		size_t digits = strspn(line, DIGITS);
		g_autofree char *home = NULL;

		/* Any other line goes on with the comment before it. */
		if (digits && line[digits] == '|') {
			job = job_id_number(line);
			line += digits + 1;
		}
		home = record_marked_home(line);
		if (home && *home)
			add(moves,
			    (logged_move_t){ .at = NAN,
					     .home = g_intern_string(home) },
			    job, 0);
	}
}

/* How far the line is from the event, or INFINITY if it is of another. */
static double distance(const logged_move_t *move, const trace_job_t *job,
		       double at)
{
	double lag = move->at - at;

	if (!move->owner)
		return job->state == RUN_GOES_ON ? 2 * LATEST_LINE : INFINITY;
	if (isnan(lag))
		return LATEST_LINE;
	return lag >= EARLIEST_LINE && lag < LATEST_LINE ? fabs(lag) : INFINITY;
}

/* With no JobIDRaw, every task has the id of its array. */
static const GPtrArray *lines_of(const moves_t *moves, const trace_job_t *job)
{
	return g_hash_table_lookup(
		job->lacks_own_id ? moves->by_array : moves->by_job, &job->id);
}

/* ran_in is NULL for a return. */
static const logged_move_t *take(moves_t *moves, const trace_job_t *job,
				 const char *ran_in, double at)
{
	const GPtrArray *lines = lines_of(moves, job);
	logged_move_t *nearest = NULL;
	double least = INFINITY;

	for (guint i = 0; lines && i < lines->len && least > 0; i++) {
		logged_move_t *move = lines->pdata[i];

		if (move->is_matched || move->is_return != !ran_in ||
		    (ran_in && move->ran_in && move->ran_in != ran_in) ||
		    distance(move, job, at) >= least)
			continue;
		nearest = move;
		least = distance(move, job, at);
	}
	if (nearest)
		nearest->is_matched = true;
	return nearest;
}

const logged_move_t *moves_take_start(moves_t *moves, const trace_job_t *job,
				      const char *ran_in, double start)
{
	return take(moves, job, ran_in, start);
}

const logged_move_t *moves_take_end(moves_t *moves, const trace_job_t *job,
				    double end)
{
	return take(moves, job, NULL, end);
}
