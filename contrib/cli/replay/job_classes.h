/* The kinds of job whose waits are shown apart. */
#ifndef SPILLWAY_REPLAY_JOB_CLASSES_H
#define SPILLWAY_REPLAY_JOB_CLASSES_H

#include "contrib/cli/trace/trace.h"

typedef struct {
	const char *key, *label;
} job_class_t;

enum {
	WIDTH_CLASSES = 5,
	USER_CLASSES = 3
};

extern const job_class_t width_classes[WIDTH_CLASSES],
	user_classes[USER_CLASSES];

int class_of_width(uint32_t cpus);

/*
 * For each job, the class of its user, by the CPU time of all that user's jobs.
 * Returns NULL if there are under four users.
 */
uint8_t *classes_of_users(const trace_t *trace);

#endif
