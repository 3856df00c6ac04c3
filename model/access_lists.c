#include "model/access_lists.h"

#include <string.h>

static const char *first_word(const char *list)
{
	return list ? list + strspn(list, ",") : "";
}

static const char *next_word(const char *word)
{
	return first_word(word + strcspn(word, ","));
}

static bool has_word(const char *list, const char *word)
{
	size_t length = strcspn(word, ",");

	for (const char *at = first_word(list); *at; at = next_word(at))
		if (strcspn(at, ",") == length && !strncmp(at, word, length))
			return true;
	return false;
}

bool words_within(const char *words, const char *list)
{
	for (const char *at = first_word(words); *at; at = next_word(at))
		if (!has_word(list, at))
			return false;
	return true;
}

bool words_meet(const char *words, const char *list)
{
	for (const char *at = first_word(words); *at; at = next_word(at))
		if (has_word(list, at))
			return true;
	return false;
}

/* As in Slurm, a list of the allowed overrides one of the denied. */
static bool lists_cover(const char *allowed, const char *denied,
			const char *narrow_allowed, const char *narrow_denied)
{
	if (allowed)
		return narrow_allowed && words_within(narrow_allowed, allowed);
	return narrow_allowed ? !words_meet(narrow_allowed, denied)
			      : words_within(denied, narrow_denied);
}

bool access_covers(const access_t *wide, const access_t *narrow)
{
	return lists_cover(wide->allow_groups, NULL, narrow->allow_groups,
			   NULL) &&
	       lists_cover(wide->allow_accounts, wide->deny_accounts,
			   narrow->allow_accounts, narrow->deny_accounts) &&
	       lists_cover(wide->allow_qos, wide->deny_qos, narrow->allow_qos,
			   narrow->deny_qos);
}

bool lists_are_disjoint(const char *allowed, const char *denied,
			const char *other_allowed, const char *other_denied)
{
	if (allowed)
		return other_allowed ? !words_meet(allowed, other_allowed)
				     : words_within(allowed, other_denied);
	return other_allowed && words_within(other_allowed, denied);
}
