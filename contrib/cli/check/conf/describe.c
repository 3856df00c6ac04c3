#include "contrib/cli/check/conf/describe.h"

#include "contrib/cli/check/conf/answer.h"
#include "contrib/cli/check/conf/describe_nodes.h"
#include "contrib/cli/check/conf/describe_partition.h"
#include "contrib/cli/check/conf/unmodelled.h"
#include "contrib/cli/check/findings.h"
#include "contrib/cli/site/site.h"
#include "contrib/cli/trace/trace.h"

/* No release before 25.05 has this flag. */
#ifndef PRIORITY_FLAGS_MAX_TRES_GRES
#define PRIORITY_FLAGS_MAX_TRES_GRES 0
#endif

/* As in the plugin: Slurm keeps no estimate of how long an epilog takes. */
enum {
	EPILOG_SECONDS = 30
};

static double count_nodes(void)
{
	slurm_conf_node_t **lines;
	int line_count = slurm_conf_nodename_array(&lines);
	double count = 0;

	for (int i = 0; i < line_count; i++) {
		void *hosts = hostlist_create(lines[i]->nodenames);

		count += hosts ? (unsigned) hostlist_count(hosts) : 0;
		hostlist_destroy(hosts);
	}
	return count;
}

static bool is_within(double count, const char *what, int most)
{
	const char *file = slurm_conf.slurm_conf;

	if (count < 1)
		fprintf(stderr, "%s defines no %s\n", file, what);
	else if (count > most)
		fprintf(stderr,
			"%s defines %.0f %s, and a replay takes at most %d\n",
			file, count, what, most);
	return count >= 1 && count <= most;
}

/* Asked before the names of all the nodes are spelled out. */
static bool has_fit_size(void)
{
	slurm_conf_partition_t **lines;

	return is_within(count_nodes(), "nodes", SITE_MAX_NODES) &&
	       is_within(slurm_conf_partition_array(&lines), "partitions",
			 TRACE_MAX_PARTITIONS);
}

/* Passes them on as the parser's own. Returns false if one is an error. */
static bool complain(json_object *findings)
{
	json_object *finding;
	bool is_fit = true;

	document_each (finding, findings) {
		fprintf(stderr, "%s\n", document_text(finding, "message"));
		is_fit &= !document_says(finding, "severity", SEVERITY_ERROR);
	}
	return is_fit;
}

static double reset_days(void)
{
	switch (slurm_conf.priority_reset_period) {
	case PRIORITY_RESET_DAILY:
		return 1;
	case PRIORITY_RESET_WEEKLY:
		return 7;
	case PRIORITY_RESET_MONTHLY:
		return 365.25 / 12;
	case PRIORITY_RESET_QUARTERLY:
		return 365.25 / 4;
	case PRIORITY_RESET_YEARLY:
		return 365.25;
	default:
		return 0;
	}
}

/* priority/basic pays no heed to them. */
static void add_weights(json_object *priority)
{
	answer_number(priority, "age", slurm_conf.priority_weight_age);
	answer_number(priority, "association",
		      slurm_conf.priority_weight_assoc);
	answer_number(priority, "fair_share", slurm_conf.priority_weight_fs);
	answer_number(priority, "size", slurm_conf.priority_weight_js);
	answer_number(priority, "partition", slurm_conf.priority_weight_part);
	answer_number(priority, "qos", slurm_conf.priority_weight_qos);
	answer_text(priority, "tres", slurm_conf.priority_weight_tres);
}

static json_object *describe_priority(void)
{
	json_object *priority = json_object_new_object();
	uint32_t flags = slurm_conf.priority_flags;
	bool is_multifactor =
		!g_strcmp0(slurm_conf.priority_type, "priority/multifactor");

	answer_flag(priority, "is_multifactor", is_multifactor);
	if (is_multifactor)
		add_weights(priority);
	/* With PriorityMaxAge=0, every job has the whole weight at once. */
	answer_number(priority, "max_age", MAX(slurm_conf.priority_max_age, 1));
	answer_number(priority, "half_life", slurm_conf.priority_decay_hl);
	answer_number(priority, "period", slurm_conf.priority_calc_period);
	answer_number(priority, "reset_period", reset_days() * 24 * 3600);
	answer_flag(priority, "favours_small", slurm_conf.priority_favor_small);
	answer_flag(priority, "is_fair_tree", flags & PRIORITY_FLAGS_FAIR_TREE);
	answer_number(priority, "dampening", slurm_conf.fs_dampening_factor);
	answer_number(priority, "flags", flags);
	return priority;
}

static void add_accounting(json_object *report)
{
	const char *storage = slurm_conf.accounting_storage_type;
	uint32_t enforced = slurm_conf.accounting_storage_enforce;
	uint32_t flags = slurm_conf.priority_flags;

	answer_flag(report, "has_database",
		    storage && strstr(storage, "slurmdbd"));
	answer_flag(report, "enforces_associations",
		    enforced & ACCOUNTING_ENFORCE_ASSOCS);
	answer_flag(report, "enforces_qos", enforced & ACCOUNTING_ENFORCE_QOS);
	answer_flag(report, "enforces_limits",
		    enforced & ACCOUNTING_ENFORCE_LIMITS);
	answer_flag(report, "bills_by_maximum",
		    flags & (PRIORITY_FLAGS_MAX_TRES |
			     PRIORITY_FLAGS_MAX_TRES_GRES));
	answer_flag(report, "bill_adds_gpus",
		    flags & PRIORITY_FLAGS_MAX_TRES_GRES);
}

static void add_scheduling(json_object *report)
{
	answer_text(report, "params", slurm_conf.sched_params);
	answer_text(report, "auth_info", slurm_conf.authinfo);
	answer_text(report, "preempt_type", slurm_conf.preempt_type);
	answer_flag(report, "schedules_memory", cluster_schedules_memory());
	answer_flag(report, "merges_ends", !cluster_gives_whole_nodes());
	answer_flag(report, "exempts_for_a_time",
		    slurm_conf.preempt_exempt_time &&
			    slurm_conf.preempt_exempt_time < NO_VAL);
	answer_flag(report, "can_requeue", slurm_conf.job_requeue);
	answer_number(report, "ending_margin",
		      slurm_conf.kill_wait +
			      (slurm_conf.epilog ? EPILOG_SECONDS : 0));
	json_object_object_add(report, "priority", describe_priority());
}

static void add_cluster(json_object *report, const cluster_t *cluster,
			bool is_fragment)
{
	g_autoptr(GHashTable) places =
		describe_nodes(report, cluster, is_fragment);
	json_object *partitions = answer_array(report, "partitions");

	for (int i = 0; i < cluster->count; i++)
		json_object_array_add(
			partitions,
			describe_partition(&cluster->partitions[i], places));
	unmodelled_list(answer_array(report, "unmodelled"), cluster);
}

static void add_identity(json_object *report, const fragment_t *fragment)
{
	json_object *assumed = answer_array(report, "assumed");

	for (const char *const *line = fragment->assumed; *line; line++)
		json_object_array_add(assumed, table_json_text(*line));
	answer_text(report, "cluster_name",
		    fragment->lacks_name ? NULL : slurm_conf.cluster_name);
}

bool describe_conf(json_object *report, const fragment_t *fragment)
{
	g_autoptr(json_object) findings = json_object_new_array();
	cluster_t cluster;

	if (!has_fit_size())
		return false;
	add_identity(report, fragment);
	add_scheduling(report);
	add_accounting(report);
	cluster = cluster_read(findings);
	add_cluster(report, &cluster, fragment->is_fragment);
	cluster_clear(&cluster);
	return complain(findings);
}
