/* The key=value lines in slurmctld's log. */
#ifndef SPILLWAY_JOURNAL_H
#define SPILLWAY_JOURNAL_H

#include "plugin/attempt.h"

void journal_move(const char *event, const attempt_t *attempt,
		  const move_record_t *move);

/* Counts a refusal, once per job and reason, and logs it if the admin asked. */
void journal_refusal(balancer_t *balancer, const move_t *move,
		     const verdict_t *verdict);

/* The same for what the rule itself refuses, for some donors at each call. */
void journal_rule_refusals(balancer_t *balancer);

/* What the rule said, as a verdict with the numbers behind it. */
verdict_t journal_rule_verdict(const balancer_t *balancer, const move_t *move,
			       reason_t reason);

/* These say what has changed, and not too often. */
void journal_states(balancer_t *balancer);
void journal_tuning(balancer_t *balancer, double solve_seconds);
void journal_observed(balancer_t *balancer);

#endif
