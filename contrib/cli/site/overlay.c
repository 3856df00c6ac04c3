#include "contrib/cli/site/overlay.h"

#include "contrib/cli/site/scheduler_params.h"

void overlay_init(overlay_t *overlay, const site_t *base)
{
	*overlay = (overlay_t){ .site = *base, .base = base };
	overlay->site.partitions =
		g_array_new(false, false, sizeof(site_partition_t));
	g_array_append_vals(overlay->site.partitions, base->partitions->data,
			    base->partitions->len);
}

void overlay_destroy(overlay_t *overlay)
{
	GArray *partitions = overlay->site.partitions;

	for (guint i = overlay->base->partitions->len; i < partitions->len;
	     i++) {
		site_partition_t *added =
			site_partition(&overlay->site, (int) i);

		g_array_unref(added->nodes);
		g_array_unref(added->lenders);
		if (added->known_constraints)
			g_hash_table_unref(added->known_constraints);
	}
	g_array_unref(partitions);
}

/* Counts for each node how many of the partitions have it. Free the result. */
static int *count_sharers(const site_t *site, const int *partitions, int count)
{
	int *sharers = g_new0(int, site->nodes->len + 1);

	for (int i = 0; i < count; i++) {
		const GArray *nodes =
			site_partition(site, partitions[i])->nodes;

		for (guint n = 0; n < nodes->len; n++)
			sharers[g_array_index(nodes, int, n)]++;
	}
	return sharers;
}

/* It gets the nodes that have at least so many sharers. */
static int add(site_t *site, site_partition_t terms, const int *sharers,
	       int least)
{
	int index = (int) site->partitions->len;

	terms.nodes = g_array_new(false, false, sizeof(int));
	terms.lenders = g_array_new(false, false, sizeof(int));
	terms.size = (resources_t){ 0 };
	terms.known_constraints = NULL;
	terms.is_closed = false;
	g_array_append_val(site->partitions, terms);
	for (int node = 0; node < (int) site->nodes->len; node++)
		if (sharers[node] >= least)
			site_join(site, index, node);
	return index;
}

void overlay_add_part(overlay_t *overlay, int guest_partition, int lender)
{
	site_t *site = &overlay->site;
	g_autofree int *sharers =
		count_sharers(site, (int[]){ guest_partition, lender }, 2);
	guint node = 0;
	int index;

	while (node < site->nodes->len && sharers[node] < 2)
		node++;
	if (node == site->nodes->len)
		return;
	index = add(site, *site_partition(site, guest_partition), sharers, 2);
	g_array_append_val(site_partition(site, index)->lenders, lender);
}

static gboolean is_unknown_to(void *constraint, void *value G_GNUC_UNUSED,
			      void *known)
{
	return !g_hash_table_contains(known, constraint);
}

static void add_to(void *constraint, void *value G_GNUC_UNUSED, void *known)
{
	g_hash_table_add(known, constraint);
}

/* A job may get any lender's nodes, so all of them must know its constraint. */
static void share_constraints(site_partition_t *added, GHashTable *known)
{
	if (!known)
		return;
	if (added->known_constraints) {
		g_hash_table_foreach_remove(added->known_constraints,
					    is_unknown_to, known);
		return;
	}
	added->known_constraints = g_hash_table_new(NULL, NULL);
	g_hash_table_foreach(known, add_to, added->known_constraints);
}

/* Frees tier 0, and turns preemption on for no partition that lacked it. */
static void make_lowest_tier(overlay_t *overlay)
{
	site_t *site = &overlay->site;

	if (overlay->has_lowest_tier)
		return;
	overlay->has_lowest_tier = true;
	for (int i = 0; i < (int) site->partitions->len; i++) {
		site_partition(site, i)->tier++;
		if (site->preemption == PREEMPT_NEVER)
			site_partition(site, i)->preempt_mode = 0;
	}
	if (site->preemption == PREEMPT_NEVER)
		site->preemption = PREEMPT_BY_TIER;
	if (!site->has_real_nodes)
		site->requeue_pause = scheduler_params_requeue_pause("", "");
}

int overlay_add_open(overlay_t *overlay, const int *lenders, int count,
		     bool yields)
{
	site_t *site = &overlay->site;
	int *sharers = count_sharers(site, lenders, count);
	site_partition_t terms = site_open_partition(""), *added;
	int index;

	if (yields)
		make_lowest_tier(overlay);
	terms.tier = yields ? 0 : site_partition(site, lenders[0])->tier;
	terms.yields_to_all = yields;
	index = add(site, terms, sharers, 1);
	g_free(sharers);
	added = site_partition(site, index);
	g_array_append_vals(added->lenders, lenders, count);
	for (int i = 0; i < count; i++)
		share_constraints(
			added,
			site_partition(site, lenders[i])->known_constraints);
	return index;
}
