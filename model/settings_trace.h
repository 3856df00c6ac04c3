/* How the options were written, which the settings themselves do not show. */
#ifndef SPILLWAY_SETTINGS_TRACE_H
#define SPILLWAY_SETTINGS_TRACE_H

#include "model/settings.h"

/* "name=value" or "name@scope=value". The strings last only for the call. */
typedef struct {
	const option_t *option;
	const char *scope; /* NULL if there is none */
	const char *value;
} assignment_t;

typedef struct {
	void (*see)(void *context, const assignment_t *assignment);
	void *context;
} tracer_t;

/* As settings_parse(), and shows tracer each good assignment in turn. */
settings_t *settings_parse_traced(const char *params, const char *const *names,
				  int count, listener_t listener,
				  tracer_t tracer);

/* The words of spillway_allow, up to one without text */
extern const option_word_t settings_allowances[];

/* Of an option for partitions: false if it is a receiver's. */
static inline bool settings_option_is_donors(const option_t *option)
{
	return option->offset < offsetof(partition_settings_t, take_count);
}

#endif
