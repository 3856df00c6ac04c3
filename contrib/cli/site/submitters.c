#include "contrib/cli/site/submitters.h"

#include <string.h>

static void free_user(void *item)
{
	history_user_t *user = item;

	g_array_unref(user->homes);
	g_ptr_array_unref(user->groups);
	g_free(user);
}

static history_user_t *need_user(submitters_t *submitters, const char *name)
{
	history_user_t *user = g_hash_table_lookup(submitters->users, name);

	if (user)
		return user;
	user = g_new(history_user_t, 1);
	*user = (history_user_t){
		.name = name,
		.listed_name = accounts_name(name ? name : ""),
		.index = g_hash_table_size(submitters->users),
		.homes = g_array_new(false, false, sizeof(int)),
		.groups = g_ptr_array_new(),
	};
	g_hash_table_insert(submitters->users, (char *) name, user);
	return user;
}

bool user_has_jobs_in(const history_user_t *user, int partition)
{
	for (guint i = 0; i < user->homes->len; i++)
		if (g_array_index(user->homes, int, i) == partition)
			return true;
	return false;
}

static void learn_of_user(history_user_t *user, int home, const char *group)
{
	if (!user_has_jobs_in(user, home))
		g_array_append_val(user->homes, home);
	if (group && !g_ptr_array_find(user->groups, group, NULL))
		g_ptr_array_add(user->groups, (char *) group);
}

static void choose_account(const accounts_t *accounts, submitter_t *submitter,
			   const char *recorded)
{
	const listed_user_t *listed = g_hash_table_lookup(
		accounts->users, submitter->user->listed_name);

	submitter->user->has_associations = listed && listed->first_account;
	if (recorded) {
		submitter->account = accounts_name(recorded);
		submitter->account_known = KNOWN_FROM_HISTORY;
	} else if (listed) {
		submitter->account = listed->default_account
					     ? listed->default_account
					     : listed->first_account;
		if (listed->default_account || !listed->has_other_accounts)
			submitter->account_known = KNOWN_BY_DEFAULT;
	}
}

/* Returns NULL if the list has more than one word, or none. */
static const char *only_word(const char *list)
{
	g_autofree char *word = g_strndup(list, strcspn(list, ","));

	return *word && words_within(list, word) ? g_intern_string(word) : NULL;
}

static const char *default_qos(const accounts_t *accounts, const terms_t *terms)
{
	const char *name = terms->default_qos;

	if (name && (!terms->qos_list || words_meet(name, terms->qos_list)))
		return name;
	name = terms->qos_list ? only_word(terms->qos_list) : NULL;
	if (!name)
		name = accounts_root(accounts)->terms.default_qos;
	return name ? name : accounts_name("normal");
}

static void choose_qos(const submitters_t *submitters, submitter_t *submitter,
		       const char *recorded)
{
	const terms_t *terms = &submitter->association->terms;

	if (recorded) {
		submitter->qos_name = accounts_name(recorded);
		submitter->qos_known = KNOWN_FROM_HISTORY;
	} else {
		submitter->qos_name = default_qos(submitters->accounts, terms);
		if (submitter->account_known &&
		    submitter_listed_in(submitters, submitter,
					submitter->home) &&
		    (terms->qos_list || terms->default_qos))
			submitter->qos_known = KNOWN_BY_DEFAULT;
	}
	submitter->qos =
		accounts_find_qos(submitters->accounts, submitter->qos_name);
}

static association_t *find_in_tree(const submitters_t *submitters,
				   const char *user, const char *account,
				   const char *partition)
{
	association_t *listed = accounts_find_association(
		submitters->accounts, user, account, partition);

	return listed ? listed
		      : association_set_find(submitters->added, user, account,
					     NULL);
}

static association_t *add_to_tree(submitters_t *submitters, const char *user,
				  const char *account, association_t *parent)
{
	association_t *added = association_set_add(submitters->added, user,
						   account, NULL, parent);

	added->index = (int) submitters->tree->len;
	association_inherit(added);
	g_ptr_array_add(submitters->tree, added);
	return added;
}

static const association_t *association_at_home(submitters_t *submitters,
						const submitter_t *submitter,
						bool may_add)
{
	association_t *root = accounts_root(submitters->accounts), *found;
	const char *user = submitter->user->listed_name;
	const char *account =
		submitter->account ? submitter->account : root->account;

	found = find_in_tree(submitters, user, account,
			     submitters->partition_names[submitter->home]);
	if (found || !may_add)
		return found ? found : root;
	found = find_in_tree(submitters, NULL, account, NULL);
	if (!found)
		found = add_to_tree(submitters, NULL, account, root);
	return add_to_tree(submitters, user, account, found);
}

static const submitter_t *need_submitter(submitters_t *submitters,
					 const trace_job_t *job, bool may_add)
{
	uint64_t key = key_of(job->owner, job->home, 0);
	submitter_t *submitter =
		key_table_find(&submitters->by_owner_and_home, key);
	const trace_owner_t *owner = trace_owner(submitters->trace, job);

	if (submitter)
		return submitter;
	submitter = g_new(submitter_t, 1);
	*submitter =
		(submitter_t){ .home = job->home,
			       .group = owner->group,
			       .user = need_user(submitters, owner->user) };
	learn_of_user(submitter->user, job->home, owner->group);
	choose_account(submitters->accounts, submitter, owner->account);
	submitter->association =
		association_at_home(submitters, submitter, may_add);
	choose_qos(submitters, submitter, owner->qos);
	return key_table_add(&submitters->by_owner_and_home, key, submitter);
}

const submitter_t *submitter_of(submitters_t *submitters,
				const trace_job_t *job)
{
	return need_submitter(submitters, job, false);
}

submitters_t *submitters_new(const site_t *site, const trace_t *trace)
{
	submitters_t *submitters = g_new(submitters_t, 1);
	accounts_t *no_accounts = site->accounts ? NULL : accounts_new();
	accounts_t *accounts = site->accounts ? site->accounts : no_accounts;

	*submitters = (submitters_t){
		.trace = trace,
		.accounts = accounts,
		.no_accounts = no_accounts,
		.partition_names = g_new(const char *, site->partitions->len),
		.tree = g_ptr_array_copy(accounts->associations, NULL, NULL),
		.added = association_set_new(),
		.users = g_hash_table_new_full(NULL, NULL, NULL, free_user),
		.by_owner_and_home = key_table_new(),
	};
	for (int i = 0; i < (int) site->partitions->len; i++)
		submitters->partition_names[i] =
			accounts_name(site_partition(site, i)->name);
	for (guint i = 0; i < trace->jobs->len; i++)
		need_submitter(submitters,
			       &g_array_index(trace->jobs, trace_job_t, i),
			       true);
	return submitters;
}

void submitters_free(submitters_t *submitters)
{
	if (!submitters)
		return;
	key_table_clear(&submitters->by_owner_and_home, g_free);
	g_hash_table_unref(submitters->users);
	g_hash_table_unref(submitters->added);
	g_ptr_array_unref(submitters->tree);
	g_free(submitters->partition_names);
	accounts_free(submitters->no_accounts);
	g_free(submitters);
}

const association_t *submitter_listed_in(const submitters_t *submitters,
					 const submitter_t *submitter,
					 int partition)
{
	if (!submitter->user->has_associations)
		return NULL;
	return accounts_find_association(
		submitters->accounts, submitter->user->listed_name,
		submitter->account, submitters->partition_names[partition]);
}
