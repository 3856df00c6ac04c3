#include "contrib/cli/check/conf/billing.h"

#include "contrib/cli/site/billing.h"

static bool every_job_uses(const char *name)
{
	return g_str_equal(name, "cpu") || g_str_equal(name, "node") ||
	       (g_str_equal(name, "mem") && cluster_schedules_memory());
}

/* Whether some job's bill could stay the same, or fall. */
static bool has_relief(GHashTable *at_home, GHashTable *there)
{
	/* With MAX_TRES only the dearest resource of a job is billed. */
	bool by_maximum = slurm_conf.priority_flags & PRIORITY_FLAGS_MAX_TRES;
	GHashTableIter at;
	void *name;

	g_hash_table_iter_init(&at, at_home);
	while (g_hash_table_iter_next(&at, &name, NULL)) {
		double before = billing_weight(at_home, name);
		double after = billing_weight(there, name);

		if (after < before || (by_maximum && before > 0 &&
				       !bill_is_higher(after, before)))
			return true;
	}
	return false;
}

char *billing_dearer(const slurm_conf_partition_t *home,
		     const slurm_conf_partition_t *receiver, bool *always)
{
	g_autoptr(GHashTable) at_home =
		billing_read_weights(home->billing_weights_str, NULL);
	g_autoptr(GHashTable) there =
		billing_read_weights(receiver->billing_weights_str, NULL);
	const char *dearer = NULL;
	GHashTableIter at;
	void *name;

	g_hash_table_iter_init(&at, there);
	while (g_hash_table_iter_next(&at, &name, NULL))
		if (bill_is_higher(billing_weight(there, name),
				   billing_weight(at_home, name)) &&
		    (!dearer || every_job_uses(name)))
			dearer = name;
	*always =
		dearer && every_job_uses(dearer) && !has_relief(at_home, there);
	return g_strdup(dearer);
}

double billing_price(const slurm_conf_partition_t *line, const char *gpu_type)
{
	resources_t amount = { 1, 4096, gpu_type != NULL };
	billing_t billing = { 0 };
	double price;

	billing_read(&billing, line->billing_weights_str);
	price = billing_rate(&billing, amount, 1, g_intern_string(gpu_type));
	billing_clear(&billing);
	return price;
}
