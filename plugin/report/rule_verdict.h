/* Puts the rule's own refusals as the log and `spillway explain` give them. */
#ifndef SPILLWAY_RULE_VERDICT_H
#define SPILLWAY_RULE_VERDICT_H

#include "plugin/move/verdict.h"
#include "plugin/scan/cluster.h"

/* The rule's reason, or a more exact one that the scan knows. */
reason_t rule_verdict_reason(const cluster_t *cluster, const move_t *move,
			     reason_t reason);

/* The same, with the numbers behind it. */
verdict_t rule_verdict(const cluster_t *cluster, const move_t *move,
		       reason_t reason);

#endif
