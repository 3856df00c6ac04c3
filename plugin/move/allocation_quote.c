#include "plugin/move/allocation_quote.h"

#include "plugin/move/allocation.h"
#include "plugin/move/gres_count.h"
#include "plugin/move/job_record.h"
#include "plugin/move/node_kinds.h"
#include "plugin/move/record_audit.h"
#include "plugin/plan/suited_nodes.h"
#include "plugin/scan/job_request.h"

enum {
	REMEMBERED_QUOTES = 4096,
	/* Nodes can change their features and GRES without a reconfigure. */
	VALID_SECONDS = 600,
	RETRY_SECONDS = 10
};

typedef struct {
	uint64_t key;
	time_t expires;
	quote_t quote;
} slot_t;

struct quotes {
	slot_t slots[REMEMBERED_QUOTES];
};

quotes_t *quotes_create(void)
{
	return xmalloc(sizeof(quotes_t));
}

void quotes_free(quotes_t *quotes)
{
	for (int i = 0; quotes && i < REMEMBERED_QUOTES; i++)
		xfree(quotes->slots[i].quote.most_tres);
	xfree(quotes);
}

static uint64_t key_of(const job_record_t *job, const partition_t *partition)
{
	uint64_t setup = hash_mix(last_part_update, slurmctld_tres_cnt);
	uint64_t flags = job->qos_ptr ? job->qos_ptr->flags : 0;

	return hash_mix(hash_mix(job_size_key(job), setup),
			flags << 32 | partition->name_hash);
}

static bool is_valid(const slot_t *slot, uint64_t key)
{
	return slot->key == key && slot->expires > time(NULL);
}

bool quote_is_known(const quotes_t *quotes, const job_record_t *job,
		    const partition_t *partition)
{
	uint64_t key = key_of(job, partition);

	return is_valid(&quotes->slots[key % REMEMBERED_QUOTES], key);
}

static void widen(quote_t *quote, allocation_t *allocation)
{
	resources_t amount = { allocation->cpus, allocation->memory,
			       allocation->gpus };
	home_range_t *range = &quote->range;

	if (!quote->most_tres) {
		range->least = amount;
		quote->most_tres =
			xcalloc(slurmctld_tres_cnt, sizeof(uint64_t));
	}
	range->least = resources_min(range->least, amount);
	range->most = resources_max(range->most, amount);
	range->most_billing = fmax(range->most_billing, allocation->billing);
	quote->most_nodes = MAX(quote->most_nodes, allocation->node_count);
	for (int i = 0; i < slurmctld_tres_cnt; i++)
		quote->most_tres[i] =
			MAX(quote->most_tres[i], allocation->tres[i]);
}

static void ask_about(quote_t *quote, const layout_t *layout, job_record_t *job,
		      bitstr_t *nodes)
{
	const gres_job_state_t *gpus;
	allocation_t allocation;
	saved_job_t saved;

	record_save(&saved, job);
	if (allocation_when_free(layout, job, nodes, &allocation)) {
		widen(quote, &allocation);
		allocation_free(&allocation);
		if ((gpus = gres_first_gpus(layout, job))) {
			quote->cpus_per_gpu = gpus->def_cpus_per_gres;
			quote->memory_per_gpu = gpus->def_mem_per_gres;
		}
	}
	record_restore(job, &saved);
}

static void ask_about_each_kind(quote_t *quote, const layout_t *layout,
				job_record_t *job, const partition_t *partition)
{
	bitstr_t *suited = nodes_suited(job, partition, FEATURES_ANY);
	bitstr_t *left = suited ? bit_copy(suited) : NULL;
	int kinds = 0;

	/* The nodes that a job names go with any kind. */
	for (; left && kinds < MOST_NODE_KINDS && bit_ffs(left) >= 0; kinds++) {
		bitstr_t *kind = node_kinds_take(left, NULL);

		if (job->details->req_node_bitmap)
			bit_or(kind, job->details->req_node_bitmap);
		ask_about(quote, layout, job, kind);
		FREE_NULL_BITMAP(kind);
	}
	if (!quote->most_tres && kinds > 1)
		ask_about(quote, layout, job, suited);
	FREE_NULL_BITMAP(left);
	FREE_NULL_BITMAP(suited);
}

static void fill(slot_t *slot, uint64_t key, const layout_t *layout,
		 job_record_t *job, const partition_t *partition)
{
	char *before = audit_describe(job);
	time_t now = time(NULL);
	saved_job_t saved;

	xfree(slot->quote.most_tres);
	*slot = (slot_t){ .key = key };
	record_save(&saved, job);
	job->part_ptr = partition->record;
	record_use_constraint(job);
	job_limits_check(&job, false);
	ask_about_each_kind(&slot->quote, layout, job, partition);
	record_restore(job, &saved);
	audit_compare(before, job, AUDIT_UNCHANGED);
	xfree(before);
	/* A second change within the second would not show in the key. */
	slot->expires = now + (last_part_update >= now ? 1
			       : slot->quote.most_tres ? VALID_SECONDS
						       : RETRY_SECONDS);
}

const quote_t *quote_for(quotes_t *quotes, const layout_t *layout,
			 job_record_t *job, const partition_t *partition)
{
	uint64_t key = key_of(job, partition);
	slot_t *slot = &quotes->slots[key % REMEMBERED_QUOTES];

	if (!is_valid(slot, key))
		fill(slot, key, layout, job, partition);
	return slot->quote.most_tres ? &slot->quote : NULL;
}
