/* spillway_metrics_file, in Prometheus's text format. */
#ifndef SPILLWAY_METRICS_H
#define SPILLWAY_METRICS_H

#include "plugin/balancer.h"
#include "plugin/output.h"

/* Does nothing unless the admin has named a file. */
void metrics_write(const balancer_t *balancer, output_t *output);

#endif
