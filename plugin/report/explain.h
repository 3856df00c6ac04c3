/*
 * Answers `spillway explain`. The answer is worked out when asked, by the
 * checks that a real move goes through, so it covers any job and costs nothing
 * until then.
 */
#ifndef SPILLWAY_EXPLAIN_H
#define SPILLWAY_EXPLAIN_H

#include "plugin/modules.h"

/* Call both without Slurm's locks; the second straight after a scan. */
bool explain_is_asked(const modules_t *modules);
void explain_answer(modules_t *modules);

#endif
