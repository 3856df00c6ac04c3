/* Tells recalls from other requeues, where neither state nor log does. */
#ifndef SPILLWAY_REPORT_RECALLS_H
#define SPILLWAY_REPORT_RECALLS_H

#include "contrib/cli/report/runs.h"

/*
 * A guest that ends by itself in its GraceTime is recorded as REQUEUED. It
 * counts as recalled if a job that could preempt it then began on its nodes.
 */
void recalls_infer(runs_t *runs);

#endif
