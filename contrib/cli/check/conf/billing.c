#include "contrib/cli/check/conf/billing.h"

#include <math.h>

/* Slurm's own reader of weights needs the database's list of resources. */
static GHashTable *read_weights(const slurm_conf_partition_t *partition)
{
	static const char units[] = "kmgtp";
	const char *text = partition->billing_weights_str;
	g_autofree char *lower =
		g_ascii_strdown(text && *text ? text : "cpu=1", -1);
	g_auto(GStrv) items = g_strsplit(lower, ",", 0);
	GHashTable *weights =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	for (char **item = items; *item; item++) {
		char *value = *item, *unit;
		const char *name = strsep(&value, "=");
		double weight = g_ascii_strtod(value ? value : "", &unit);
		const char *prefix = *unit ? strchr(units, *unit) : NULL;
		/* Memory is counted in megabytes. */
		int base = g_str_equal(name, "mem") ? 2 : 0;

		if (prefix)
			weight /= pow(1024, MAX(prefix - units + 1 - base, 0));
		g_hash_table_insert(weights, g_strdup(name),
				    g_memdup2(&weight, sizeof(weight)));
	}
	return weights;
}

static double weight_of(GHashTable *weights, const char *name)
{
	const double *weight = g_hash_table_lookup(weights, name);

	return weight ? *weight : 0;
}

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
		double before = weight_of(at_home, name);
		double after = weight_of(there, name);

		if (after < before || (by_maximum && before > 0 &&
				       !bill_is_higher(after, before)))
			return true;
	}
	return false;
}

char *billing_dearer(const slurm_conf_partition_t *home,
		     const slurm_conf_partition_t *receiver, bool *always)
{
	g_autoptr(GHashTable) at_home = read_weights(home);
	g_autoptr(GHashTable) there = read_weights(receiver);
	const char *dearer = NULL;
	GHashTableIter at;
	void *name;

	g_hash_table_iter_init(&at, there);
	while (g_hash_table_iter_next(&at, &name, NULL))
		if (bill_is_higher(weight_of(there, name),
				   weight_of(at_home, name)) &&
		    (!dearer || every_job_uses(name)))
			dearer = name;
	*always =
		dearer && every_job_uses(dearer) && !has_relief(at_home, there);
	return g_strdup(dearer);
}
