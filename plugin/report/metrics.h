/* spillway_metrics_file, in Prometheus's text format. */
#ifndef SPILLWAY_METRICS_H
#define SPILLWAY_METRICS_H

#include "plugin/modules.h"
#include "plugin/report/file_output.h"

/* Does nothing unless the admin has named a file. */
void metrics_write(const modules_t *modules, output_t *output);

#endif
