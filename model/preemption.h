/* Whether a job would be in more danger of preemption than at home. */
#ifndef SPILLWAY_PREEMPTION_H
#define SPILLWAY_PREEMPTION_H

#include <stdbool.h>

/* What becomes of a job that is preempted. */
typedef enum {
	FATE_SPARED,
	FATE_SUSPENDED,
	FATE_REQUEUED,
	FATE_KILLED
} fate_t;

/* A partition's lists, each as "a,b" or NULL. */
typedef struct {
	const char *allow_groups;
	const char *allow_accounts, *deny_accounts;
	const char *allow_qos, *deny_qos;
} access_t;

/* A suspended job and a requeued one lose different things. */
static inline bool fate_is_no_worse(fate_t there, fate_t at_home)
{
	return there == FATE_SPARED || there == at_home ||
	       at_home == FATE_KILLED;
}

/* Whether, by the lists alone, wide admits everybody that narrow does. */
bool access_covers(const access_t *wide, const access_t *narrow);

/* Whether every word of the list "a,b" is in the other, and whether any is. */
bool words_within(const char *words, const char *list);
bool words_meet(const char *words, const char *list);

#endif
