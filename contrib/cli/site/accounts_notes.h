/* What a report must say of the accounts: what they lack, and what is unused.
 */
#ifndef SPILLWAY_SITE_ACCOUNTS_NOTES_H
#define SPILLWAY_SITE_ACCOUNTS_NOTES_H

#include "contrib/cli/site/site.h"

/* Adds to site->notes. Call it once site->accounts is set, or left NULL. */
void accounts_add_notes(site_t *site);

#endif
