#include "contrib/cli/site/associations.h"

#include "contrib/cli/command.h"

enum {
	UNNUMBERED = -1,
	BEING_NUMBERED = -2
};

const char *accounts_name(const char *text)
{
	g_autofree char *lower = text ? g_ascii_strdown(text, -1) : NULL;

	return g_intern_string(lower);
}

terms_t terms_unset(void)
{
	return (terms_t){ .group = tres_all(INFINITY),
			  .per_job = tres_all(INFINITY),
			  .per_user = tres_all(INFINITY),
			  .per_account = tres_all(INFINITY),
			  .max_wall = INFINITY,
			  .priority = INFINITY,
			  .shares = INFINITY,
			  .usage_factor = INFINITY,
			  .limit_factor = INFINITY };
}

static guint hash_association(const void *item)
{
	const association_t *association = item;

	return (g_direct_hash(association->user) * 1000003 +
		g_direct_hash(association->account)) *
		       1000003 +
	       g_direct_hash(association->partition);
}

static gboolean are_same(const void *first, const void *second)
{
	const association_t *a = first, *b = second;

	return a->user == b->user && a->account == b->account &&
	       a->partition == b->partition;
}

GHashTable *association_set_new(void)
{
	return g_hash_table_new_full(hash_association, are_same, g_free, NULL);
}

association_t *association_set_find(GHashTable *set, const char *user,
				    const char *account, const char *partition)
{
	association_t wanted = { .user = user,
				 .account = account,
				 .partition = partition };

	return g_hash_table_lookup(set, &wanted);
}

association_t *association_set_add(GHashTable *set, const char *user,
				   const char *account, const char *partition,
				   association_t *parent)
{
	association_t *added = g_new(association_t, 1);

	*added = (association_t){ .user = user,
				  .account = account,
				  .partition = partition,
				  .parent = parent,
				  .index = parent ? UNNUMBERED : 0,
				  .terms = terms_unset() };
	g_hash_table_add(set, added);
	return added;
}

/* A dump has lists such as "+high,-low", which change the parent's. */
static const char *inherited_list(const char *own, const char *of_parent)
{
	g_autofree char *both = NULL;
	g_autoptr(GString) list = NULL;
	g_auto(GStrv) words = NULL;

	if (!own || (*own != '+' && *own != '-'))
		return own ? own : of_parent;
	if (!of_parent)
		return NULL;
	both = g_strconcat(of_parent, ",", own, NULL);
	words = g_strsplit(both, ",", 0);
	list = g_string_new(NULL);
	for (char **word = words; *word; word++) {
		const char *name = *word + (**word == '+');
		g_autofree char *removal = g_strconcat("-", name, NULL);

		if (*name != '-' && !words_meet(removal, own))
			g_string_append_printf(list, "%s,", name);
	}
	return g_intern_string(list->str);
}

void association_inherit(association_t *association)
{
	const terms_t *parent = &association->parent->terms;
	terms_t *own = &association->terms;

	own->per_job = tres_combine(own->per_job, parent->per_job, limit_or);
	own->per_user = tres_combine(own->per_user, parent->per_user, limit_or);
	own->max_wall = limit_or(own->max_wall, parent->max_wall);
	own->priority = limit_or(own->priority, parent->priority);
	own->qos_list = inherited_list(own->qos_list, parent->qos_list);
	if (!own->default_qos)
		own->default_qos = parent->default_qos;
}

static association_t *add(accounts_t *accounts, const char *user,
			  const char *account, const char *partition,
			  association_t *parent)
{
	association_t *added = association_set_add(
		accounts->association_set, user, account, partition, parent);

	g_ptr_array_add(accounts->associations, added);
	return added;
}

accounts_t *accounts_new(void)
{
	accounts_t *accounts = g_new(accounts_t, 1);

	*accounts = (accounts_t){
		.associations = g_ptr_array_new(),
		.association_set = association_set_new(),
		.qoss = g_ptr_array_new_with_free_func(g_free),
		.qos_by_name = g_hash_table_new(NULL, NULL),
		.users = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.ignored = g_hash_table_new(NULL, NULL),
	};
	add(accounts, NULL, accounts_name("root"), NULL, NULL);
	accounts_need_qos(accounts, NULL);
	return accounts;
}

void accounts_free(accounts_t *accounts)
{
	if (!accounts)
		return;
	g_ptr_array_unref(accounts->associations);
	g_hash_table_unref(accounts->association_set);
	g_ptr_array_unref(accounts->qoss);
	g_hash_table_unref(accounts->qos_by_name);
	g_hash_table_unref(accounts->users);
	g_hash_table_unref(accounts->ignored);
	g_free(accounts);
}

association_t *accounts_need_account(accounts_t *accounts, const char *name)
{
	association_t *found =
		accounts_find_association(accounts, NULL, name, NULL);

	return found ? found
		     : add(accounts, NULL, name, NULL, accounts_root(accounts));
}

association_t *accounts_need_association(accounts_t *accounts, const char *user,
					 const char *account,
					 const char *partition)
{
	association_t *found = association_set_find(accounts->association_set,
						    user, account, partition);
	listed_user_t *listed = accounts_need_user(accounts, user);

	if (!listed->first_account)
		listed->first_account = account;
	listed->has_other_accounts |= listed->first_account != account;
	return found ? found
		     : add(accounts, user, account, partition,
			   accounts_need_account(accounts, account));
}

listed_user_t *accounts_need_user(accounts_t *accounts, const char *name)
{
	listed_user_t *user = g_hash_table_lookup(accounts->users, name);

	if (!user) {
		user = g_new0(listed_user_t, 1);
		g_hash_table_insert(accounts->users, (char *) name, user);
	}
	return user;
}

qos_t *accounts_need_qos(accounts_t *accounts, const char *name)
{
	qos_t *qos = g_hash_table_lookup(accounts->qos_by_name, name);

	if (!qos) {
		qos = g_new(qos_t, 1);
		*qos = (qos_t){ name, (int) accounts->qoss->len,
				terms_unset() };
		g_ptr_array_add(accounts->qoss, qos);
		g_hash_table_insert(accounts->qos_by_name, (char *) name, qos);
	}
	return qos;
}

/* A list that was sorted or edited may have an account before its parent. */
static bool number_with_ancestors(association_t *association,
				  GPtrArray *numbered, GError **error)
{
	g_autoptr(GSList) from_top = NULL;

	for (; association->index == UNNUMBERED;
	     association = association->parent) {
		association->index = BEING_NUMBERED;
		from_top = g_slist_prepend(from_top, association);
	}
	if (association->index == BEING_NUMBERED)
		return REFUSE(error,
			      "the account '%.40s' is among its own parents",
			      association->account);
	for (GSList *at = from_top; at; at = at->next) {
		association = at->data;
		association->index = (int) numbered->len;
		association_inherit(association);
		g_ptr_array_add(numbered, association);
	}
	return true;
}

bool accounts_settle(accounts_t *accounts, GError **error)
{
	g_autoptr(GPtrArray) as_read = accounts->associations;

	accounts->associations = g_ptr_array_sized_new(as_read->len);
	g_ptr_array_add(accounts->associations, as_read->pdata[0]);
	for (guint i = 1; i < as_read->len; i++)
		if (!number_with_ancestors(as_read->pdata[i],
					   accounts->associations, error))
			return false;
	return true;
}

association_t *accounts_find_association(const accounts_t *accounts,
					 const char *user, const char *account,
					 const char *partition)
{
	GHashTable *set = accounts->association_set;
	association_t *own =
		association_set_find(set, user, account, partition);

	return own ? own : association_set_find(set, user, account, NULL);
}

const qos_t *accounts_find_qos(const accounts_t *accounts, const char *name)
{
	const qos_t *qos = g_hash_table_lookup(accounts->qos_by_name, name);

	return qos ? qos : accounts->qoss->pdata[0];
}
