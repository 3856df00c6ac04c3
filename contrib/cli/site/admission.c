#include "contrib/cli/site/admission.h"

#include "contrib/cli/site/local_groups.h"

struct admission {
	const site_t *site;
	const submitters_t *submitters;
	/* Each partition's lists of one kind, from accounts_name() */
	access_t *by_account, *by_qos;
	local_groups_t *local_groups;
};

admission_t *admission_new(const site_t *site, const submitters_t *submitters)
{
	admission_t *admission = g_new(admission_t, 1);
	int count = (int) site->partitions->len;

	*admission = (admission_t){ .site = site,
				    .submitters = submitters,
				    .by_account = g_new(access_t, count),
				    .by_qos = g_new(access_t, count),
				    .local_groups = local_groups_new() };
	for (int i = 0; i < count; i++) {
		const access_t *lists = &site_partition(site, i)->access;

		admission->by_account[i] = (access_t){
			.allow_accounts = accounts_name(lists->allow_accounts),
			.deny_accounts = accounts_name(lists->deny_accounts)
		};
		admission->by_qos[i] = (access_t){
			.allow_qos = accounts_name(lists->allow_qos),
			.deny_qos = accounts_name(lists->deny_qos)
		};
	}
	return admission;
}

void admission_free(admission_t *admission)
{
	if (!admission)
		return;
	g_free(admission->by_account);
	g_free(admission->by_qos);
	local_groups_free(admission->local_groups);
	g_free(admission);
}

static bool implies_group(const admission_t *admission, int entered,
			  const char *list)
{
	const char *needed =
		site_partition(admission->site, entered)->access.allow_groups;

	return needed && words_within(needed, list);
}

static bool history_shows_group(const admission_t *admission,
				const history_user_t *user, const char *list)
{
	for (guint i = 0; i < user->groups->len; i++)
		if (words_meet(user->groups->pdata[i], list))
			return true;
	for (guint i = 0; i < user->homes->len; i++)
		if (implies_group(admission, g_array_index(user->homes, int, i),
				  list))
			return true;
	return false;
}

static bool admits_user(admission_t *admission, const submitter_t *submitter,
			int partition)
{
	const char *list =
		site_partition(admission->site, partition)->access.allow_groups;
	const history_user_t *user = submitter->user;

	if (!list)
		return true;
	if (!user->name)
		return words_meet(submitter->group, list) ||
		       implies_group(admission, submitter->home, list);
	return g_str_equal(user->name, "root") ||
	       history_shows_group(admission, user, list) ||
	       local_groups_have(admission->local_groups, list, user->name);
}

/*
 * Root is left out as a parent. Before Slurm 23.02 a list did not reach
 * subaccounts, and one that names root is most likely meant that way.
 */
static bool lists_account(const submitter_t *submitter, const char *list)
{
	if (words_meet(submitter->account, list))
		return true;
	for (const association_t *at = submitter->association; at->parent;
	     at = at->parent)
		if (!at->user && words_meet(at->account, list))
			return true;
	return false;
}

static bool passes_by_account(const access_t *lists,
			      const submitter_t *submitter)
{
	return lists->allow_accounts
		       ? lists_account(submitter, lists->allow_accounts)
		       : !lists_account(submitter, lists->deny_accounts);
}

static bool lists_admit_qos(const access_t *lists, const char *name)
{
	return lists->allow_qos ? words_meet(name, lists->allow_qos)
				: !words_meet(name, lists->deny_qos);
}

static bool passes_by_qos(const access_t *lists, const submitter_t *submitter)
{
	return lists_admit_qos(lists, submitter->qos_name);
}

bool admission_admits_qos(const admission_t *admission, const char *name,
			  int partition)
{
	return lists_admit_qos(&admission->by_qos[partition], name);
}

static bool lists_admit(const access_t *lists, const submitter_t *submitter,
			int partition, known_t known,
			bool (*passes)(const access_t *, const submitter_t *))
{
	const access_t *at_home = &lists[submitter->home];

	/* A default that its home refuses cannot be what the job had. */
	if (known == KNOWN_FROM_HISTORY ||
	    (known == KNOWN_BY_DEFAULT && passes(at_home, submitter)))
		return passes(&lists[partition], submitter);
	return access_covers(&lists[partition], at_home) ||
	       (submitter->user->name &&
		user_has_jobs_in(submitter->user, partition));
}

static bool has_valid_association(const admission_t *admission,
				  const submitter_t *submitter, int partition)
{
	const association_t *association;

	if (!submitter->user->has_associations)
		return true;
	association = submitter_listed_in(admission->submitters, submitter,
					  partition);
	if (!association)
		return !admission->site->enforces_associations;
	return !admission->site->enforces_qos || !submitter->qos_known ||
	       !association->terms.qos_list ||
	       words_meet(submitter->qos_name, association->terms.qos_list);
}

reason_t admission_refusal(admission_t *admission, const submitter_t *submitter,
			   int partition)
{
	if (partition == submitter->home)
		return REASON_NONE;
	if (site_partition(admission->site, partition)->is_closed)
		return REASON_ACCESS;
	if (!has_valid_association(admission, submitter, partition))
		return REASON_ASSOCIATION;
	if (lists_admit(admission->by_account, submitter, partition,
			submitter->account_known, passes_by_account) &&
	    lists_admit(admission->by_qos, submitter, partition,
			submitter->qos_known, passes_by_qos) &&
	    admits_user(admission, submitter, partition))
		return REASON_NONE;
	return REASON_ACCESS;
}
