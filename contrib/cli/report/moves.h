/* What slurmctld knows of guests, and accounting may not. */
#ifndef SPILLWAY_REPORT_MOVES_H
#define SPILLWAY_REPORT_MOVES_H

#include "contrib/cli/trace/trace.h"

/* A move or a return. Names are interned. */
typedef struct {
	double at; /* NAN if the line has no date */
	const char *home;
	const char *owner, *ran_in; /* NULL if only the marker is known */
	bool is_return, is_recall, is_matched;
} logged_move_t;

typedef struct {
	GPtrArray *all;		       /* logged_move_t */
	GHashTable *by_job, *by_array; /* an id to a list of those */
	size_t logged;		       /* the moves that came from a log */
} moves_t;

moves_t *moves_new(void);
void moves_free(moves_t *moves);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(moves_t, moves_free)

/* Adds those of slurmctld's log, which may be compressed. */
bool moves_read_log(moves_t *moves, const char *path, GError **error);

/* Adds those of accounting_live_comments(), which it changes. It may be NULL.
 */
void moves_read_comments(moves_t *moves, char *comments);

/* The move that began this run, or NULL. Each is given once. */
const logged_move_t *moves_take_start(moves_t *moves, const trace_job_t *job,
				      const char *ran_in, double start);

/* Likewise, the return that ended it. */
const logged_move_t *moves_take_end(moves_t *moves, const trace_job_t *job,
				    double end);

#endif
