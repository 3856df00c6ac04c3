/* Who should lend to whom, and on which terms, beyond what is set already. */
#ifndef SPILLWAY_CONF_SUGGEST_PLAN_H
#define SPILLWAY_CONF_SUGGEST_PLAN_H

#include "contrib/cli/check/conf/route.h"

typedef struct {
	bool is_new;	 /* the plan gives it donors */
	bool has_guests; /* they come through guest partitions, */
	uint16_t tier;	 /* of this PriorityTier, */
	bool recalls;	 /* from which its own jobs requeue them */
	int group;	 /* the first member of its group, or NO_GROUP */
	int allow;	 /* the words of spillway_allow that it lacks */
	bool rounds_up;	 /* its cores can make a job dearer than at home */
	bool lends_half;
	bool caps_time; /* at its own MaxTime */
} lender_t;

enum {
	NO_GROUP = -1
};

typedef struct {
	const survey_t *survey;
	const settings_t *settings;
	const partition_t *partitions;
	int count;
	bool *gives; /* see plan_gives() */
	lender_t *lenders;
	int route_count;
} plan_t;

plan_t plan_make(const survey_t *survey, const settings_t *settings);
void plan_clear(plan_t *plan);

/* A route that is set already counts if the plan is what opens it. */
static inline bool plan_gives(const plan_t *plan, int from, int to)
{
	return plan->gives[from * plan->count + to];
}

static inline bool plan_groups(const plan_t *plan, int a, int b)
{
	return plan->lenders[a].group != NO_GROUP &&
	       plan->lenders[a].group == plan->lenders[b].group;
}

/*
 * Adds to nodes those that the receiver would lend to the donor: its GPU nodes
 * if the donor has only such, and otherwise its others.
 */
void plan_add_lent_nodes(const plan_t *plan, int from, int to,
			 GHashTable *nodes);

#endif
