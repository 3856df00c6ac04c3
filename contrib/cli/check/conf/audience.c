#include "contrib/cli/check/conf/audience.h"

#include "contrib/cli/check/conf/names.h"

#define STAFF_NAMES                                                            \
	"root,wheel,[a-z]*admins?,[a-z]*staff,(sys|hpc)?ops,operators?,"       \
	"support,maint,maintenance"

/* Slurm's default QOS, and the group that many systems put every user in */
static const char *const everybody[LIST_KINDS] = { "users", "", "normal" };

const char *audience_key(list_kind_t kind)
{
	static const char *const keys[] = { "Groups", "Accounts", "Qos" };

	return keys[kind];
}

const char *audience_allowed(const slurm_conf_partition_t *line,
			     list_kind_t kind)
{
	const char *lists[] = { line->allow_groups, line->allow_accounts,
				line->allow_qos };

	return lists[kind] && *lists[kind] ? lists[kind] : NULL;
}

const char *audience_denied(const slurm_conf_partition_t *line,
			    list_kind_t kind)
{
	const char *lists[] = { NULL, line->deny_accounts, line->deny_qos };

	return lists[kind] && *lists[kind] && !audience_allowed(line, kind)
		       ? lists[kind]
		       : NULL;
}

static GStrv split(const char *list)
{
	return g_strsplit(list ? list : "", ",", 0);
}

static char *without(const char *list, const char *unwanted)
{
	g_auto(GStrv) words = split(list);
	GString *rest = g_string_new("");

	for (char **word = words; *word; word++)
		if (!words_meet(*word, unwanted))
			names_add_word(rest, *word);
	return g_string_free(rest, false);
}

/* Such as a hidden partition for maintenance, over all nodes. */
static bool is_backstage(const cluster_t *cluster, const partition_t *partition)
{
	const partition_t *usual = cluster_default(cluster);

	return (partition->line->hidden_flag ||
		partition->line->root_only_flag) &&
	       usual && usual != partition &&
	       partition_contains(partition, usual);
}

/* The different lists of the partitions that are up. */
static GHashTable *collect_lists(const cluster_t *cluster, list_kind_t kind)
{
	GHashTable *lists = g_hash_table_new(g_str_hash, g_str_equal);

	for (int i = 0; i < cluster->count; i++) {
		const slurm_conf_partition_t *line =
			cluster->partitions[i].line;

		if (line->state_up == PARTITION_UP &&
		    audience_allowed(line, kind))
			g_hash_table_add(lists,
					 (void *) audience_allowed(line, kind));
	}
	return lists;
}

/*
 * Staff are let in beside each partition's own users. Two owners may well share
 * an account or a group, so those must be on three lists.
 */
static bool is_on_most_lists(GHashTable *lists, const char *word,
			     list_kind_t kind)
{
	guint count = 0;
	GHashTableIter at;
	void *list;

	g_hash_table_iter_init(&at, lists);
	while (g_hash_table_iter_next(&at, &list, NULL))
		count += words_meet(word, list) && !g_str_equal(word, list);
	return count >= (kind == LIST_QOS ? 2 : 3) &&
	       2 * count > g_hash_table_size(lists);
}

static void find_plain_staff(GString *staff, const cluster_t *cluster,
			     list_kind_t kind)
{
	for (int i = 0; i < cluster->count; i++) {
		const partition_t *partition = &cluster->partitions[i];
		g_auto(GStrv) words =
			split(audience_allowed(partition->line, kind));
		bool is_alone = g_strv_length(words) == 1 &&
				is_backstage(cluster, partition);

		for (char **word = words; *word; word++)
			if (is_alone || names_hint_at(*word, STAFF_NAMES))
				names_add_word(staff, *word);
	}
}

static void find_common_staff(GString *staff, const cluster_t *cluster,
			      list_kind_t kind)
{
	g_autoptr(GHashTable) lists = collect_lists(cluster, kind);
	GHashTableIter at;
	void *list;

	g_hash_table_iter_init(&at, lists);
	while (g_hash_table_iter_next(&at, &list, NULL)) {
		g_auto(GStrv) words = split(list);

		for (char **word = words; *word; word++)
			if (is_on_most_lists(lists, *word, kind))
				names_add_word(staff, *word);
	}
}

/* The default partition has users: those of its own name, or its first. */
static void add_users(GString *users, const char *list, const char *name,
		      const char *staff)
{
	g_autofree char *first = without(list, staff);

	first[strcspn(first, ",")] = '\0';
	if (words_meet(name, list))
		names_add_word(users, name);
	else
		names_add_word(users, *first ? first : list);
}

static void read_kind(audience_t *audience, const cluster_t *cluster,
		      list_kind_t kind)
{
	const partition_t *usual = cluster_default(cluster);
	const char *list = usual ? audience_allowed(usual->line, kind) : NULL;
	g_autoptr(GString) suspects = g_string_new("");
	g_autoptr(GString) cleared = g_string_new(everybody[kind]);
	g_autofree char *staff = NULL, *ordinary = NULL;

	find_plain_staff(suspects, cluster, kind);
	if (list)
		add_users(cleared, list, usual->line->name, suspects->str);
	find_common_staff(suspects, cluster, kind);
	staff = without(suspects->str, cleared->str);
	ordinary = without(list, staff);
	audience->staff[kind] = g_string_new(staff);
	audience->ordinary[kind] =
		g_string_new(kind == LIST_QOS ? cleared->str : ordinary);
}

audience_t audience_read(const cluster_t *cluster)
{
	audience_t audience;

	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++)
		read_kind(&audience, cluster, kind);
	return audience;
}

void audience_clear(audience_t *audience)
{
	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++) {
		g_string_free(audience->staff[kind], true);
		g_string_free(audience->ordinary[kind], true);
	}
}

/* A user has several QOSs to choose from, but is in only some of the groups. */
static bool admits_public(const audience_t *audience,
			  const slurm_conf_partition_t *line, list_kind_t kind)
{
	const char *allowed = audience_allowed(line, kind);
	const char *ordinary = audience->ordinary[kind]->str;

	if (line->default_flag)
		return true;
	if (!allowed)
		return kind != LIST_QOS ||
		       !words_meet(ordinary, audience_denied(line, kind));
	if (kind == LIST_QOS)
		return words_meet(ordinary, allowed);
	return words_meet(everybody[kind], allowed) ||
	       (*ordinary && words_within(ordinary, allowed));
}

bool audience_is_public(const audience_t *audience,
			const slurm_conf_partition_t *line)
{
	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++)
		if (!admits_public(audience, line, kind))
			return false;
	return true;
}

bool audience_is_staff(const audience_t *audience,
		       const slurm_conf_partition_t *line)
{
	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++)
		if (audience_allowed(line, kind) &&
		    words_within(audience_allowed(line, kind),
				 audience->staff[kind]->str))
			return true;
	return line->root_only_flag;
}

static char *say_closed(const slurm_conf_partition_t *there, list_kind_t kind)
{
	return g_strdup_printf(
		"the receiver's %s%s keeps home's users out; see spillway_via",
		audience_allowed(there, kind) ? "Allow" : "Deny",
		audience_key(kind));
}

char *audience_obstacle(const audience_t *audience, list_kind_t kind,
			const slurm_conf_partition_t *home,
			const slurm_conf_partition_t *there, bool *is_total)
{
	const char *at_home = audience_allowed(home, kind);
	const char *allowed = audience_allowed(there, kind);
	const char *denied = audience_denied(there, kind);
	g_autofree char *users = without(at_home, audience->staff[kind]->str);
	const char *own = *users ? users : at_home;

	*is_total = true;
	if (own &&
	    (allowed ? words_within(own, allowed) : !words_meet(own, denied)))
		return NULL;
	if (own && allowed && !words_meet(own, allowed) &&
	    words_meet(at_home, allowed))
		return g_strdup_printf("their Allow%s share only what seems to "
				       "be for staff (%s); see spillway_via",
				       audience_key(kind),
				       audience->staff[kind]->str);
	if (lists_are_disjoint(own, audience_denied(home, kind), allowed,
			       denied) ||
	    (!admits_public(audience, there, kind) &&
	     (admits_public(audience, home, kind) || (allowed && !own))))
		return say_closed(there, kind);
	*is_total = false;
	return allowed ? g_strdup_printf("jobs of the receiver's Allow%s=%s",
					 audience_key(kind), allowed)
		       : NULL;
}
