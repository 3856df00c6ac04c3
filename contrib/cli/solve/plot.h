/* Draws one result of a sweep against one parameter, a curve for the others. */
#ifndef SPILLWAY_SOLVE_PLOT_H
#define SPILLWAY_SOLVE_PLOT_H

#include "contrib/cli/solve/sweep.h"

typedef struct {
	field_t x, y;
	bool log_y;
} plot_t;

/* x and y are keys, or NULL for the defaults. The cases need not be solved. */
bool plot_plan(plot_t *plot, const sweep_t *sweep, const char *x, const char *y,
	       GError **error);

bool plot_write(const plot_t *plot, const sweep_t *sweep, const char *path,
		GError **error);

#endif
