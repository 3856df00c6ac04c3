/* Who preempts whom at a site, by tier or by QOS, and what a move risks. */
#ifndef SPILLWAY_SITE_PREEMPTION_RULES_H
#define SPILLWAY_SITE_PREEMPTION_RULES_H

#include "contrib/cli/site/admission.h"
#include "model/preemption.h"

/* All that preemption asks of a job. */
typedef struct {
	int qos, partition;
} placing_t;

typedef struct {
	risk_t by_default, if_allowed;
	bool is_threatened; /* some job could preempt it there */
} risks_t;

typedef struct preemption_rules preemption_rules_t;

/* The arguments must outlive it. */
preemption_rules_t *preemption_rules_new(const site_t *site,
					 const accounts_t *accounts,
					 const admission_t *admission);
void preemption_rules_free(preemption_rules_t *rules);

/* What becomes of the job if something preempts it. */
fate_t preemption_fate(const preemption_rules_t *rules, placing_t job);

/* Whether the rules put one above the other, whatever the victim's fate. */
bool preemption_outranks(const preemption_rules_t *rules, placing_t job,
			 placing_t victim);

/* Whether a job that it could preempt can run on any node of its partition. */
bool preemption_has_victims(preemption_rules_t *rules, placing_t job);

risks_t preemption_risks(preemption_rules_t *rules, placing_t job, int home);

#endif
