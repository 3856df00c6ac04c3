#include "contrib/cli/site/billing.h"

#include <string.h>

#define TYPED_GPU "gres/gpu:"

/* Slurm's own reader of weights needs the database's list of resources. */
static bool read_weight(const char *name, const char *value, double *weight)
{
	static const char units[] = "kmgtp";
	/* Memory is counted in megabytes. */
	int base = g_str_equal(name, "mem") ? 2 : 0;
	const char *prefix;
	char *unit;

	*weight = g_ascii_strtod(value, &unit);
	prefix = *unit ? strchr(units, *unit) : NULL;
	if (prefix)
		*weight /= pow(1024, MAX(prefix - units + 1 - base, 0));
	return unit != value && (prefix || !*unit) && isfinite(*weight);
}

GHashTable *billing_read_weights(const char *text, bool *is_valid)
{
	g_autofree char *lower =
		g_ascii_strdown(text && *text ? text : "cpu=1", -1);
	g_auto(GStrv) items = g_strsplit(lower, ",", 0);
	GHashTable *weights =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);

	for (char **item = items; *item; item++) {
		char *value = *item;
		const char *name = strsep(&value, "=");
		double *weight;

		if (!*name && !value)
			continue;
		weight = g_new(double, 1);
		if (!read_weight(name, value ? value : "", weight) && is_valid)
			*is_valid = false;
		g_hash_table_insert(weights, g_strdup(name), weight);
	}
	return weights;
}

double billing_weight(GHashTable *weights, const char *name)
{
	const double *weight = g_hash_table_lookup(weights, name);

	return weight ? *weight : 0;
}

static void add_if_typed_gpu(void *name, void *weight, void *context)
{
	billing_t *billing = context;
	const char *type;

	if (!g_str_has_prefix(name, TYPED_GPU))
		return;
	if (!billing->gpu_types)
		billing->gpu_types =
			g_hash_table_new_full(NULL, NULL, NULL, g_free);
	type = g_intern_string((const char *) name + strlen(TYPED_GPU));
	g_hash_table_insert(billing->gpu_types, (void *) type,
			    g_memdup2(weight, sizeof(double)));
}

bool billing_read(billing_t *billing, const char *text)
{
	bool is_valid = true;
	g_autoptr(GHashTable) weights = billing_read_weights(text, &is_valid);

	billing->weights = (resources_t){ billing_weight(weights, "cpu"),
					  billing_weight(weights, "mem"),
					  billing_weight(weights, "gres/gpu") };
	billing->node_weight = billing_weight(weights, "node");
	billing_clear(billing);
	g_hash_table_foreach(weights, add_if_typed_gpu, billing);
	return is_valid;
}
