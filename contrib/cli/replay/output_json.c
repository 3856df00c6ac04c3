/* A comparison as one JSON document. */
#include "contrib/cli/replay/idle_routes.h"
#include "contrib/cli/replay/output.h"
#include "contrib/cli/replay/tables.h"
#include "contrib/cli/replay/verdict.h"

/* Takes the table over. NULL gives an empty array. */
static json_object *rows_of(table_t *table)
{
	json_object *rows =
		table ? table_to_json(table) : json_object_new_array();

	table_free(table);
	return rows;
}

static void add(json_object *object, const char *key, json_object *value)
{
	json_object_object_add(object, key, value);
}

static void add_count(json_object *object, const char *key, size_t count)
{
	add(object, key, json_object_new_uint64(count));
}

static json_object *texts_of(const GPtrArray *texts)
{
	json_object *list = json_object_new_array();

	for (guint i = 0; i < texts->len; i++)
		json_object_array_add(list, table_json_text(texts->pdata[i]));
	return list;
}

static json_object *policies_of(const comparison_t *comparison)
{
	json_object *policies = rows_of(comparison_policies(comparison));

	for (size_t i = 0; i < comparison->outcomes->len; i++) {
		json_object *policy = json_object_array_get_idx(policies, i);
		const summary_t *summary =
			comparison_at(comparison, i)->summary;

		add(policy, "prediction_factor",
		    table_json_number(summary->prediction_factor));
		add(policy, "prediction_error",
		    table_json_number(summary->prediction_error));
		add_count(policy, "preemptions", summary->preemptions);
		add_count(policy, "recalls", summary->recalls);
		add(policy, "lost_work", table_json_number(summary->lost_work));
		add(policy, "queued_twice_share",
		    table_json_number(summary->queued_twice_share));
		add_count(policy, "most_queued_twice",
			  summary->most_queued_twice);
		add(policy, "partitions",
		    rows_of(comparison_partitions(comparison, i)));
		add(policy, "by_width", rows_of(comparison_widths(summary)));
		add(policy, "by_user", rows_of(comparison_users(summary)));
	}
	return policies;
}

static json_object *left_out_of(const comparison_t *comparison)
{
	json_object *counts = json_object_new_object();

	for (int i = 0; i < SKIP_REASONS; i++)
		add_count(counts, trace_skip_reasons[i].key,
			  comparison->setup->trace->skipped[i]);
	add_count(counts, "too_wide", comparison->too_wide);
	add_count(counts, "no_partition", comparison->no_partition);
	return counts;
}

static json_object *cluster_of(const site_t *site)
{
	json_object *cluster = json_object_new_object();
	resources_t size = site_size(site, NULL);

	add(cluster, "conf", table_json_text(site->file));
	add_count(cluster, "cpus", (size_t) size.cpus);
	add_count(cluster, "gpus", (size_t) size.gpus);
	add(cluster, "notes", texts_of(site->notes));
	return cluster;
}

static json_object *idle_routes_of(const comparison_t *comparison)
{
	g_autoptr(GArray) idle = idle_routes_find(comparison);
	json_object *list = json_object_new_array();

	for (guint i = 0; i < idle->len; i++) {
		const idle_routes_t *routes =
			&g_array_index(idle, idle_routes_t, i);
		json_object *item = json_object_new_object();

		add(item, "from",
		    table_json_text(comparison_name(comparison, routes->from)));
		add(item, "to", texts_of(routes->to));
		add(item, "reason", table_json_text(idle_routes_code(routes)));
		json_object_array_add(list, item);
	}
	return list;
}

json_object *comparison_to_json(const comparison_t *comparison,
				const char *offer)
{
	json_object *document = json_object_new_object();
	g_autofree char *verdict = verdict_text(comparison, false);

	add(document, "verdict", table_json_text(verdict));
	add(document, "match",
	    table_json_text(match_code(verdict_match(comparison))));
	add(document, "policies", policies_of(comparison));
	add(document, "gpus", rows_of(comparison_gpus(comparison)));
	add(document, "recorded", rows_of(comparison_recorded(comparison)));
	add(document, "idle_routes", idle_routes_of(comparison));
	add(document, "params", table_json_text(offer));
	add(document, "cluster", cluster_of(comparison->setup->site));
	add(document, "sizes", rows_of(comparison_sizes(comparison)));
	add(document, "skipped", left_out_of(comparison));
	add_count(document, "assumed_limits",
		  comparison->setup->trace->assumed_limits);
	return document;
}
