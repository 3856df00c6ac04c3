/* A partition's AllowGroups, AllowAccounts, AllowQos and their Deny lists. */
#ifndef SPILLWAY_ACCESS_LISTS_H
#define SPILLWAY_ACCESS_LISTS_H

#include <stdbool.h>

/* Each is "a,b" or NULL. */
typedef struct {
	const char *allow_groups;
	const char *allow_accounts, *deny_accounts;
	const char *allow_qos, *deny_qos;
} access_t;

/* Whether, by the lists alone, wide admits everybody that narrow does. */
bool access_covers(const access_t *wide, const access_t *narrow);

/* Whether two partitions' lists of one kind leave no name that both admit. */
bool lists_are_disjoint(const char *allowed, const char *denied,
			const char *other_allowed, const char *other_denied);

/* Whether every word of the list "a,b" is in the other, and whether any is. */
bool words_within(const char *words, const char *list);
bool words_meet(const char *words, const char *list);

#endif
