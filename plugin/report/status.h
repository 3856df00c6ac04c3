/* The snapshot behind `spillway status`, as JSON. */
#ifndef SPILLWAY_STATUS_H
#define SPILLWAY_STATUS_H

#include "plugin/modules.h"
#include "plugin/report/file_output.h"

/* stopped is NULL while the plugin runs, and else says why it does not. */
void status_write(const modules_t *modules, output_t *output,
		  const char *stopped);

/* One partition's object, as the snapshot and an explanation both give it. */
void status_print_partition(FILE *out, const modules_t *modules, int index);

#endif
