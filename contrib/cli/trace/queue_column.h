/*
 * A column called "queue" is the partition in most histories, but in some it
 * is the time that the job queued. Only its values tell which.
 */
#ifndef SPILLWAY_TRACE_QUEUE_COLUMN_H
#define SPILLWAY_TRACE_QUEUE_COLUMN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
	bool is_partition;  /* whether the file's partitions come from it */
	size_t jobs, waits; /* those whose value is their wait */
	double least, most;
	size_t line_of_most;
} queue_column_t;

/* wait is negative if unknown. */
void queue_column_note(queue_column_t *queue, const char *text, double wait,
		       size_t line);

bool queue_column_holds_waits(const queue_column_t *queue);

#endif
