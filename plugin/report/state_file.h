/* Keeps what the plugin has learned across restarts. Call it with no lock. */
#ifndef SPILLWAY_STATE_FILE_H
#define SPILLWAY_STATE_FILE_H

#include "plugin/modules.h"
#include "plugin/report/file_output.h"

/* Call after the first scan. A file that is no good is logged, and not used. */
void state_file_load(modules_t *modules);

void state_file_save(modules_t *modules, output_t *output);

#endif
