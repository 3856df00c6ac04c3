/* What an admin asks first: who waits, who lends, and what it costs owners. */
#ifndef SPILLWAY_HEADLINE_H
#define SPILLWAY_HEADLINE_H

#include "contrib/cli/document.h"

/* Three lines and an empty one. */
void headline_print(json_object *snapshot);

#endif
