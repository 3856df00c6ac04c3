/* Lets a check say why it fails and fail in one statement. */
#ifndef SPILLWAY_SOLVE_REFUSE_H
#define SPILLWAY_SOLVE_REFUSE_H

#include "contrib/cli/command.h"

/* Sets error from a format and its arguments, and is false. */
#define REFUSE(error, ...)                                                     \
	(g_set_error(error, COMMAND_ERROR, 0, __VA_ARGS__), false)

#endif
