#include "contrib/cli/site/accounts_notes.h"

#include <string.h>

#include "contrib/cli/site/associations.h"
#include "contrib/cli/table.h"

enum {
	MOST_NAMES = 20 /* in one sentence */
};

/* As "a, b and c", fit to print. */
static char *list_of(GHashTable *names)
{
	g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_keys(names),
					      (GCompareFunc) strcmp);
	g_autoptr(GString) text = g_string_new(NULL);
	const GList *at = sorted;

	for (int i = 0; at && i < MOST_NAMES; i++, at = at->next) {
		if (i > 0)
			g_string_append(text, at->next ? ", " : " and ");
		g_string_append_printf(text, "%.40s", (const char *) at->data);
	}
	if (at)
		g_string_append_printf(text, " and %u more",
				       g_hash_table_size(names) - MOST_NAMES);
	return table_harmless(text->str);
}

static void note_names(site_t *site, const char *opening, GHashTable *names)
{
	g_autofree char *list = list_of(names);

	if (g_hash_table_size(names))
		site_note(site, "%s: %s.", opening, list);
}

static void note_unlisted_qoss(site_t *site)
{
	g_autoptr(GHashTable) unlisted = g_hash_table_new(NULL, NULL);

	for (int i = 0; i < (int) site->partitions->len; i++) {
		const char *name = accounts_name(site_partition(site, i)->qos);

		if (name && !accounts_find_qos(site->accounts, name)->name)
			g_hash_table_add(unlisted, (char *) name);
	}
	note_names(site,
		   "The accounts lack these QOSs of partitions, so their "
		   "limits are not simulated",
		   unlisted);
}

/* One account alone can only be under root. */
static bool lacks_parents(const accounts_t *accounts)
{
	int count = 0;
	bool lacks = false;

	for (guint i = 1; i < accounts->associations->len; i++) {
		const association_t *at = accounts->associations->pdata[i];

		count += !at->user;
		lacks |= !at->user && !at->is_parent_known;
	}
	return lacks && count > 1;
}

static void note_no_associations(site_t *site)
{
	if (site->priority.fair_share > 0)
		site_note(site, "No associations are known, so the history's "
				"accounts and users have equal shares.");
	if (site->enforces_limits)
		site_note(site, "No associations are known, so their limits "
				"are not simulated.");
}

static void note_no_qoss(site_t *site)
{
	if (site->enforces_limits || site->priority.qos > 0)
		site_note(site, "No QOSs are known, so their limits and "
				"priorities are not simulated.");
	if (site->preemption == PREEMPT_BY_QOS)
		site_note(site, "Preemption goes by QOS, and no QOSs are "
				"known, so no job is preempted.");
}

void accounts_add_notes(site_t *site)
{
	const accounts_t *accounts = site->accounts;

	if (!accounts || accounts->associations->len == 1)
		note_no_associations(site);
	if (!accounts || accounts->qoss->len == 1)
		note_no_qoss(site);
	else if (site->enforces_limits)
		note_unlisted_qoss(site);
	if (!accounts)
		return;
	if (lacks_parents(accounts))
		site_note(site, "Accounts whose parent is not given are taken "
				"to be directly under root. To give it, add "
				"the word 'tree' to 'sacctmgr -P show assoc'.");
	note_names(site,
		   "These settings of associations and QOSs are not simulated",
		   accounts->ignored);
}
