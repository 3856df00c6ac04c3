/* Who could preempt a guest or slice its time, beside who can at home. */
#ifndef SPILLWAY_PREEMPTION_RISK_H
#define SPILLWAY_PREEMPTION_RISK_H

#include "plugin/move/attempt.h"

/* Also sets attempt->preemptible. */
bool preemption_risk_is_no_worse(attempt_t *attempt);

#endif
