/* What `spillway replay` prints. offer is from params_to_offer(), or NULL. */
#ifndef SPILLWAY_REPLAY_OUTPUT_H
#define SPILLWAY_REPLAY_OUTPUT_H

#include <json.h>
#include <stdio.h>

#include "contrib/cli/replay/comparison.h"

void comparison_print(const comparison_t *comparison, const char *offer,
		      FILE *out);
json_object *comparison_to_json(const comparison_t *comparison,
				const char *offer);

#endif
