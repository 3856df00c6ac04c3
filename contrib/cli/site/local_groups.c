#include "contrib/cli/site/local_groups.h"

#include <glib.h>
#include <grp.h>
#include <pwd.h>

#define NO_GROUP ((gid_t) -1)

enum {
	MOST_GROUPS_OF_USER = 65536 /* as in Linux */
};

struct local_groups {
	GHashTable *of_users, *of_lists; /* to a GArray of gid_t */
	GHashTable *ids;		 /* a group's name to its gid_t */
};

static GHashTable *new_table_of_arrays(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
				     (GDestroyNotify) g_array_unref);
}

local_groups_t *local_groups_new(void)
{
	local_groups_t *groups = g_new(local_groups_t, 1);

	*groups = (local_groups_t){
		.of_users = new_table_of_arrays(),
		.of_lists = new_table_of_arrays(),
		.ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					     g_free),
	};
	return groups;
}

void local_groups_free(local_groups_t *groups)
{
	if (!groups)
		return;
	g_hash_table_unref(groups->of_users);
	g_hash_table_unref(groups->of_lists);
	g_hash_table_unref(groups->ids);
	g_free(groups);
}

static gid_t id_of_group(local_groups_t *groups, const char *name)
{
	gid_t *id = g_hash_table_lookup(groups->ids, name);

	if (!id) {
		const struct group *entry = getgrnam(name);

		id = g_new(gid_t, 1);
		*id = entry ? entry->gr_gid : NO_GROUP;
		g_hash_table_insert(groups->ids, g_strdup(name), id);
	}
	return *id;
}

static const GArray *ids_of_list(local_groups_t *groups, const char *list)
{
	GArray *ids = g_hash_table_lookup(groups->of_lists, list);
	g_auto(GStrv) names = NULL;

	if (ids)
		return ids;
	ids = g_array_new(false, false, sizeof(gid_t));
	names = g_strsplit(list, ",", 0);
	for (char **name = names; *name; name++) {
		gid_t id = id_of_group(groups, *name);

		if (id != NO_GROUP)
			g_array_append_val(ids, id);
	}
	g_hash_table_insert(groups->of_lists, (char *) list, ids);
	return ids;
}

static const GArray *ids_of_user(local_groups_t *groups, const char *user)
{
	GArray *ids = g_hash_table_lookup(groups->of_users, user);
	int count = MOST_GROUPS_OF_USER;
	const struct passwd *entry;
	gid_t *found;

	if (ids)
		return ids;
	ids = g_array_new(false, false, sizeof(gid_t));
	entry = getpwnam(user);
	found = g_new(gid_t, count);
	if (entry && getgrouplist(user, entry->pw_gid, found, &count) >= 0)
		g_array_append_vals(ids, found, count);
	g_free(found);
	g_hash_table_insert(groups->of_users, (char *) user, ids);
	return ids;
}

bool local_groups_have(local_groups_t *groups, const char *list,
		       const char *user)
{
	const GArray *wanted = ids_of_list(groups, list), *own;

	if (!wanted->len)
		return false;
	own = ids_of_user(groups, user);
	for (guint i = 0; i < wanted->len; i++)
		for (guint k = 0; k < own->len; k++)
			if (g_array_index(wanted, gid_t, i) ==
			    g_array_index(own, gid_t, k))
				return true;
	return false;
}
