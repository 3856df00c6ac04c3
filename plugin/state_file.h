/* Keeps what the plugin has learned across restarts. Call without Slurm's
 * locks. */
#ifndef SPILLWAY_STATE_FILE_H
#define SPILLWAY_STATE_FILE_H

#include "plugin/balancer.h"
#include "plugin/output.h"

/* For a configured balancer. A file that is no good is logged, and not used. */
void state_file_load(balancer_t *balancer);

void state_file_save(balancer_t *balancer, output_t *output);

#endif
