#include "contrib/cli/site/site_conf.h"

#include <string.h>

#include "contrib/cli/command.h"
#include "contrib/cli/conf_reader.h"
#include "contrib/cli/site/scheduler_params.h"
#include "contrib/cli/trace/trace.h"

#define SOURCE "slurm.conf"

enum {
	/* Of a file that is no slurm.conf, the parser finds fault with each
	 * line. */
	MOST_COMPLAINTS = 5
};

/* For a member that is missing or null, these give 0, INFINITY and NULL. */
static double amount(json_object *object, const char *key)
{
	return json_object_get_double(document_member(object, key));
}

static double limit(json_object *object, const char *key)
{
	return document_member(object, key) ? amount(object, key) : INFINITY;
}

static const char *name(json_object *object, const char *key)
{
	const char *text = document_text(object, key);

	return *text ? g_intern_string(text) : NULL;
}

/* The kinds all differ, and site_add_nodes() would compare each pair. */
static bool read_nodes(site_t *site, json_object *conf, GError **error)
{
	json_object *item;

	document_each (item, document_member(conf, "kinds")) {
		node_kind_t kind = {
			.size = { amount(item, "cpus"), amount(item, "memory"),
				  amount(item, "gpus") },
			.threads = amount(item, "threads"),
			.weight = amount(item, "weight"),
			.features = name(item, "features"),
			.gpu_types = name(item, "gpu_types"),
		};

		g_array_append_val(site->kinds, kind);
	}
	document_each (item, document_member(conf, "nodes")) {
		int kind = json_object_get_int(item);

		g_array_append_val(site->nodes, kind);
	}
	return site->nodes->len ||
	       REFUSE(error, "every node is DOWN, DRAIN or FUTURE");
}

static void read_access(site_partition_t *partition, json_object *item)
{
	partition->access = (access_t){
		.allow_groups = name(item, "allow_groups"),
		.allow_accounts = name(item, "allow_accounts"),
		.deny_accounts = name(item, "deny_accounts"),
		.allow_qos = name(item, "allow_qos"),
		.deny_qos = name(item, "deny_qos"),
	};
	partition->is_closed = document_flag(item, "is_closed");
	partition->is_down = document_flag(item, "is_down");
	partition->is_drained = document_flag(item, "is_drained");
	partition->is_hidden = document_flag(item, "is_hidden");
	partition->qos = name(item, "qos");
}

static void read_amounts(site_partition_t *partition, json_object *item)
{
	partition->max_time = limit(item, "max_time");
	partition->min_nodes = amount(item, "min_nodes");
	partition->max_nodes = limit(item, "max_nodes");
	partition->max_memory_per_cpu = limit(item, "max_memory_per_cpu");
	partition->max_memory_per_node = limit(item, "max_memory_per_node");
	partition->default_time = amount(item, "default_time");
	partition->memory_per_cpu = amount(item, "memory_per_cpu");
	partition->memory_per_node = amount(item, "memory_per_node");
	partition->memory_per_gpu = amount(item, "memory_per_gpu");
	partition->cpus_per_gpu = amount(item, "cpus_per_gpu");
	partition->overtime = limit(item, "overtime");
}

static void read_placement(site_partition_t *partition, json_object *item)
{
	partition->whole_nodes = document_flag(item, "whole_nodes");
	partition->is_least_loaded_first =
		document_flag(item, "is_least_loaded_first");
	partition->forces_sharing = document_flag(item, "forces_sharing");
	partition->tier = amount(item, "tier");
	partition->job_factor = amount(item, "job_factor");
	partition->preempt_mode = amount(item, "preempt_mode");
}

static bool read_billing(site_partition_t *partition, json_object *item,
			 json_object *conf, GError **error)
{
	const char *weights = document_text(item, "billing");

	partition->billing.by_maximum = document_flag(conf, "bills_by_maximum");
	partition->billing.adds_gpus = document_flag(conf, "bill_adds_gpus");
	return billing_read(&partition->billing, weights) ||
	       REFUSE(error,
		      "TRESBillingWeights=%s of partition %s has a weight that "
		      "is not a number",
		      weights, partition->name);
}

static void join_nodes(site_t *site, int index, json_object *runs)
{
	json_object *run;

	document_each (run, runs) {
		int last = amount(run, "last");

		for (int node = amount(run, "first"); node <= last; node++)
			site_join(site, index, node);
	}
}

static bool read_partition(site_t *site, json_object *item, json_object *conf,
			   GError **error)
{
	const char *title = document_text(item, "name");
	int index = site_find_partition(site, title);
	site_partition_t *partition;

	if (index < 0)
		index = site_add_partition(site, title);
	partition = site_partition(site, index);
	if (partition->source)
		return REFUSE(error, "partition %s is defined twice", title);
	partition->source = SOURCE;
	join_nodes(site, index, document_member(item, "nodes"));
	read_access(partition, item);
	read_amounts(partition, item);
	read_placement(partition, item);
	return read_billing(partition, item, conf, error);
}

static bool read_partitions(site_t *site, json_object *conf,
			    const GPtrArray *first, GError **error)
{
	guint first_count = first ? first->len : 0;
	json_object *item;

	for (guint i = 0; i < first_count; i++)
		site_add_partition(site, first->pdata[i]);
	document_each (item, document_member(conf, "partitions"))
		if (!read_partition(site, item, conf, error))
			return false;
	for (guint i = 0; i < first_count; i++)
		site_partition(site, (int) i)->source = SOURCE;
	return site->partitions->len <= TRACE_MAX_PARTITIONS ||
	       REFUSE(error,
		      "with those of the history there are %u partitions, and "
		      "a replay takes at most %d",
		      site->partitions->len, TRACE_MAX_PARTITIONS);
}

static bool read_priority(site_t *site, json_object *item, GError **error)
{
	const char *tres = document_text(item, "tres");
	billing_t weighed = { 0 };
	bool is_valid = !*tres || billing_read(&weighed, tres);

	site->priority = (priority_options_t){
		.is_multifactor = document_flag(item, "is_multifactor"),
		.age = amount(item, "age"),
		.association = amount(item, "association"),
		.fair_share = amount(item, "fair_share"),
		.size = amount(item, "size"),
		.partition = amount(item, "partition"),
		.qos = amount(item, "qos"),
		.tres = weighed.weights,
		.max_age = amount(item, "max_age"),
		.half_life = amount(item, "half_life"),
		.period = amount(item, "period"),
		.reset_period = amount(item, "reset_period"),
		.favours_small = document_flag(item, "favours_small"),
		.is_fair_tree = document_flag(item, "is_fair_tree"),
		.dampening = amount(item, "dampening"),
		.flags = amount(item, "flags"),
	};
	billing_clear(&weighed);
	return is_valid ||
	       REFUSE(error,
		      "PriorityWeightTRES=%s has a weight that is not a number",
		      tres);
}

static void read_scheduling(site_t *site, json_object *conf)
{
	const char *params = document_text(conf, "params");

	site->params = *params ? g_strdup(params) : NULL;
	site->backfill = scheduler_params_backfill(params);
	site->backfill.merges_ends = document_flag(conf, "merges_ends");
	if (document_says(conf, "scheduler", "sched/builtin"))
		site->backfill.interval = INFINITY;
	if (document_says(conf, "preempt_type", "preempt/partition_prio"))
		site->preemption = PREEMPT_BY_TIER;
	else if (document_says(conf, "preempt_type", "preempt/qos"))
		site->preemption = PREEMPT_BY_QOS;
	site->schedules_memory = document_flag(conf, "schedules_memory");
	site->can_requeue = document_flag(conf, "can_requeue");
	site->exempts_for_a_time = document_flag(conf, "exempts_for_a_time");
	site->requeue_pause = scheduler_params_requeue_pause(
		params, document_text(conf, "auth_info"));
	site->ending_margin = amount(conf, "ending_margin");
}

static void read_accounting(site_t *site, json_object *conf)
{
	site->cluster_name = name(conf, "cluster_name");
	site->has_database = document_flag(conf, "has_database");
	site->enforces_associations =
		document_flag(conf, "enforces_associations");
	site->enforces_qos = document_flag(conf, "enforces_qos");
	site->enforces_limits = document_flag(conf, "enforces_limits");
}

/* Notes "opening a, b and c.", unless the array is empty. */
static void note_list(site_t *site, const char *opening, json_object *array)
{
	g_autoptr(GString) list = g_string_new("");
	size_t left = json_object_array_length(array);
	json_object *item;

	document_each (item, array) {
		g_string_append(list, json_object_get_string(item));
		if (--left)
			g_string_append(list, left > 1 ? ", " : " and ");
	}
	if (list->len)
		site_note(site, "%s %s.", opening, list->str);
}

static bool mixes_gpu_types(const site_t *site)
{
	for (guint i = 0; i < site->kinds->len; i++) {
		const char *types = site_kind(site, (int) i)->gpu_types;

		if (types && strchr(types, ','))
			return true;
	}
	return false;
}

static void add_notes(site_t *site, json_object *conf)
{
	json_object *unmodelled = document_member(conf, "unmodelled");
	double left_out = amount(conf, "nodes_left_out");

	note_list(
		site,
		"The file is only part of a slurm.conf, so the replay assumes",
		document_member(conf, "assumed"));
	if (left_out > 0)
		site_note(site,
			  "The replay leaves out %.0f node%s that slurm.conf "
			  "marks as DOWN, DRAIN or FUTURE.",
			  left_out, left_out == 1 ? "" : "s");
	if (mixes_gpu_types(site))
		json_object_array_add(
			unmodelled,
			table_json_text("several types of GPU on one node"));
	note_list(site,
		  "The replay does not simulate these things in slurm.conf, "
		  "which also change waits:",
		  unmodelled);
}

static site_t *read_site(json_object *conf, const GPtrArray *first,
			 GError **error)
{
	g_autoptr(site_t) site = site_new();

	site->has_real_nodes = true;
	site->file = g_strdup(document_text(conf, "file"));
	if (!read_nodes(site, conf, error) ||
	    !read_partitions(site, conf, first, error) ||
	    !read_priority(site, document_member(conf, "priority"), error)) {
		g_prefix_error(error, "%s: ", site->file);
		return NULL;
	}
	read_scheduling(site, conf);
	read_accounting(site, conf);
	add_notes(site, conf);
	return g_steal_pointer(&site);
}

static void refuse(GStrv lines, GError **error)
{
	g_autoptr(GString) message = g_string_new("");

	for (int i = 0; lines[i] && i < MOST_COMPLAINTS; i++) {
		g_autofree char *line = table_harmless(lines[i]);

		g_string_append_printf(message, "%s%s", i ? "\n" : "", line);
	}
	g_set_error_literal(error, COMMAND_ERROR, 0,
			    message->len ? message->str
					 : "spillway-conf gave no answer");
}

site_t *site_read_conf(const char *file, const GPtrArray *first,
		       GPtrArray *warnings, GError **error)
{
	g_autofree char *complaints = NULL;
	g_autoptr(json_object) conf =
		conf_reader_ask("describe", file, &complaints);
	g_auto(GStrv) lines = conf_reader_lines(complaints);

	if (!document_member(conf, "file")) {
		/* An answer without a file says that there is none. */
		if (file || (!conf && conf_reader_runs()))
			refuse(lines, error);
		return NULL;
	}
	for (char **line = lines; warnings && *line; line++)
		g_ptr_array_add(warnings, table_harmless(*line));
	return read_site(conf, first, error);
}
