/* The prompts and commands that come along when a terminal's text is copied. */
#ifndef SPILLWAY_TRACE_PASTED_H
#define SPILLWAY_TRACE_PASTED_H

#include "contrib/cli/trace/input.h"

/* Looks at text up to its first line ending. A job's name can look the same. */
bool pasted_is_command(const char *text);

/* Passes over the lines on which a command that was just read goes on. */
void pasted_skip_rest(input_t *input, const char *line);

/* Passes over the commands, if any, that come next. */
void pasted_skip_commands(input_t *input);

#endif
