/* Who could preempt a guest or slice its time, beside who can at home. */
#ifndef SPILLWAY_PREEMPTORS_H
#define SPILLWAY_PREEMPTORS_H

#include "plugin/attempt.h"

/* Also sets attempt->preemptible. */
bool preemptors_are_no_worse(attempt_t *attempt);

#endif
