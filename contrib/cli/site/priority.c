#include "contrib/cli/site/priority.h"

#include "contrib/cli/site/classic_share.h"
#include "contrib/cli/site/fair_tree.h"
#include "contrib/cli/site/usage.h"

struct priorities {
	const site_t *site;
	tres_t cluster;
	double *factors; /* of fair share, for each association */

	/* The rest is empty if fair share has no weight. */
	share_tree_t tree;
	usage_t *usage;
	double *amounts;
	fair_tree_t *fair_tree; /* this or the next is NULL */
	classic_share_t *classic;
};

static void start_fair_share(priorities_t *priorities,
			     const GPtrArray *associations, double now)
{
	const priority_options_t *options = &priorities->site->priority;

	priorities->tree = share_tree_of(associations);
	priorities->usage = usage_new(options, priorities->tree.count, now);
	priorities->amounts = g_new(double, priorities->tree.count);
	if (options->is_fair_tree)
		priorities->fair_tree = fair_tree_new(&priorities->tree);
	else
		priorities->classic =
			classic_share_new(&priorities->tree, options);
	priorities_recalculate(priorities, now);
}

priorities_t *priorities_new(const site_t *site, memberships_t *memberships,
			     double now)
{
	const GPtrArray *associations = memberships_associations(memberships);
	priorities_t *priorities = g_new(priorities_t, 1);

	*priorities = (priorities_t){
		.site = site,
		.cluster = tres_of_site(site),
		.factors = g_new0(double, associations->len),
	};
	if (site->priority.fair_share > 0)
		start_fair_share(priorities, associations, now);
	return priorities;
}

void priorities_free(priorities_t *priorities)
{
	if (!priorities)
		return;
	classic_share_free(priorities->classic);
	fair_tree_free(priorities->fair_tree);
	g_free(priorities->amounts);
	usage_free(priorities->usage);
	g_free(priorities->tree.nodes);
	g_free(priorities->factors);
	g_free(priorities);
}

void priorities_charge(priorities_t *priorities, double now,
		       const membership_t *member, double rate)
{
	if (priorities->usage)
		usage_change_rate(priorities->usage, now, member->association,
				  rate * member->usage_factor);
}

void priorities_recalculate(priorities_t *priorities, double now)
{
	if (!priorities->usage)
		return;
	usage_read(priorities->usage, now, priorities->amounts);
	share_tree_sum(&priorities->tree, priorities->amounts);
	if (priorities->fair_tree)
		fair_tree_rank(priorities->fair_tree, priorities->amounts,
			       priorities->factors);
	else
		classic_share_rate(priorities->classic, priorities->amounts,
				   priorities->factors);
}

static double share_of(double part, double whole)
{
	return whole > 0 ? part / whole : 0;
}

static double size_factor(const priorities_t *priorities, double cpus,
			  uint32_t nodes, double limit)
{
	const priority_options_t *options = &priorities->site->priority;
	double by_cpus = share_of(cpus, priorities->cluster.amount.cpus);
	double by_nodes = share_of(MAX(nodes, 1), priorities->cluster.nodes);
	double factor = (by_cpus + by_nodes) / 2;

	if (options->flags & PRIORITY_SIZE_RELATIVE)
		factor = fmax(by_cpus, by_nodes) / fmax(ceil(limit / 60), 1);
	factor = MIN(factor, 1);
	return options->favours_small ? 1 - factor : factor;
}

static double priority_of_tres(const priority_options_t *options,
			       resources_t amount, resources_t whole)
{
	if (options->flags & PRIORITY_NO_NORMAL_TRES)
		whole = (resources_t){ 1, 1, 1 };
	return options->tres.cpus * share_of(amount.cpus, whole.cpus) +
	       options->tres.memory * share_of(amount.memory, whole.memory) +
	       options->tres.gpus * share_of(amount.gpus, whole.gpus);
}

double priority_of_size(const priorities_t *priorities, int partition,
			resources_t amount, uint32_t nodes, double limit)
{
	const site_t *site = priorities->site;

	return site->priority.size *
		       size_factor(priorities, amount.cpus, nodes, limit) +
	       priority_of_tres(&site->priority, amount,
				site_partition(site, partition)->size);
}

double priority_of_member(const priorities_t *priorities,
			  const membership_t *member)
{
	return member->fixed_priority +
	       priorities->site->priority.fair_share *
		       priorities->factors[member->association];
}
