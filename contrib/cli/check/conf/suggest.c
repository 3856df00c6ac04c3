#include "contrib/cli/check/conf/suggest.h"

#include "contrib/cli/check/conf/names.h"
#include "contrib/cli/check/conf/review.h"
#include "contrib/cli/check/conf/suggest_guests.h"
#include "contrib/cli/check/conf/suggest_options.h"
#include "contrib/cli/check/conf/suggest_roles.h"
#include "contrib/cli/check/conf/suggest_routes.h"
#include "contrib/cli/check/findings.h"

static void say_error(void *context G_GNUC_UNUSED, complaint_t kind,
		      const char *text)
{
	if (kind == COMPLAINT_ERROR)
		fprintf(stderr, "%s\n", text);
}

static settings_t *read_settings(const cluster_t *cluster, const char *params)
{
	return settings_parse(params, cluster->names, cluster->count,
			      (listener_t){ say_error, NULL });
}

static bool is_in_a_route(const plan_t *plan, int partition)
{
	for (int i = 0; i < plan->count; i++)
		if (plan_gives(plan, partition, i))
			return true;
	return plan->lenders[partition].is_new ||
	       settings_is_routed(&plan->settings->partitions[partition]);
}

static bool shares_with_all(const plan_t *plan, int partition)
{
	for (int i = 0; i < plan->count; i++)
		if (!roles_why_left_out(plan->survey, i) &&
		    !partitions_overlap(&plan->partitions[i],
					&plan->partitions[partition]))
			return false;
	return true;
}

static const char *why_unrouted(const plan_t *plan, int partition)
{
	const profile_t *profile = &plan->survey->profiles[partition];
	const char *why = roles_why_left_out(plan->survey, partition);

	if (why)
		return why;
	if (shares_with_all(plan, partition))
		return "no other partition for ordinary jobs has further "
		       "nodes, and "
		       "Slurm already fills shared nodes from every queue";
	if (profile->cloud_nodes == profile->nodes)
		return "cloud nodes cost money, so whether guests may wake "
		       "them "
		       "is for you to say, with spillway_allow=power_up";
	return "no other partition has nodes that are known to suit the jobs";
}

static void remark_on_the_rest(proposal_t *proposal, const plan_t *plan)
{
	g_autoptr(GPtrArray) whys = g_ptr_array_new_with_free_func(g_free);

	for (int i = 0; i < plan->count; i++)
		g_ptr_array_add(whys,
				is_in_a_route(plan, i)
					? NULL
					: g_strdup(why_unrouted(plan, i)));
	for (int first = 0; first < plan->count; first++) {
		g_autofree char *why = g_strdup(whys->pdata[first]);
		g_autoptr(GPtrArray) alike = names_take_alike(
			whys, first, plan->survey->cluster->names);
		g_autofree char *names = alike ? names_in_prose(alike) : NULL;

		if (names)
			proposal_add(proposal, "remark", NULL,
				     "No route for %s: %s.", names, why);
	}
}

static void remark_on_the_site(proposal_t *proposal, const plan_t *plan)
{
	g_autoptr(json_object) findings = json_object_new_array();
	bool has_guests = false, has_direct_route = false;
	json_object *finding;

	for (int i = 0; i < plan->count; i++) {
		has_guests |= plan->lenders[i].has_guests;
		has_direct_route |=
			plan->lenders[i].is_new && !plan->lenders[i].has_guests;
	}
	if (has_guests && !cluster_preempts_by_tier() &&
	    !cluster_preempts_by_qos())
		proposal_add(proposal, "remark", NULL,
			     "This cluster has no preemption, and these lines "
			     "leave it so. With preempt/partition_prio, owners "
			     "could take their nodes back at once, and so lend "
			     "all of them. Guests would then lose some work.");
	review_job_submit(findings, SEVERITY_NOTE);
	document_each (finding, findings)
		proposal_add(proposal, "remark", NULL, "%s%s.",
			     has_direct_route
				     ? "`spillway check` will warn that "
				     : "",
			     document_text(finding, "message"));
}

static void propose_scheduler(proposal_t *proposal, repeats_t repeats)
{
	bool has_backfill = !g_strcmp0(slurm_conf.schedtype, "sched/backfill");

	if (!cluster_uses_spillway())
		proposal_add(
			proposal, "scheduler", "SchedulerType=sched/spillway",
			"This takes a restart of slurmctld. Backfill %s.%s",
			has_backfill ? "runs as before"
				     : "comes with it, and this cluster "
				       "has none so far",
			repeats.types ? " Remove the earlier SchedulerType "
					"line, or Slurm logs an error."
				      : "");
}

/* Returns false if Spillway would refuse the line, as too long. */
static bool propose_params(proposal_t *proposal, const plan_t *plan,
			   const params_t *params, repeats_t repeats)
{
	g_autofree char *value = params_value(params);
	g_autofree char *line = params_line(params);
	settings_t *settings = read_settings(plan->survey->cluster, value);
	bool is_good = settings;

	settings_free(settings);
	proposal_add(proposal, "parameters", line,
		     "This line has the options above. To see first what would "
		     "move, add spillway_mode=observe.%s",
		     repeats.params
			     ? " It keeps what the earlier "
			       "SchedulerParameters line says, so remove "
			       "that one, or Slurm logs an error."
			     : "");
	return is_good;
}

static bool changes_options(const plan_t *plan)
{
	for (int i = 0; i < plan->count; i++)
		if (plan->lenders[i].allow)
			return true;
	return plan->route_count;
}

static bool propose_lines(proposal_t *proposal, const plan_t *plan,
			  const inherited_t *inherited, repeats_t repeats)
{
	g_autoptr(GPtrArray) params = params_of_site();
	g_autoptr(GPtrArray) vias = NULL;
	bool is_good;

	proposal_add(proposal, "remark", NULL,
		     "From `spillway suggest`, for the end of slurm.conf.");
	vias = suggest_guests(proposal, plan, inherited);
	suggest_routes(proposal, params, plan);
	suggest_options(proposal, params, plan, vias);
	is_good = propose_params(proposal, plan, params, repeats);
	propose_scheduler(proposal, repeats);
	remark_on_the_site(proposal, plan);
	remark_on_the_rest(proposal, plan);
	return is_good;
}

static void propose_no_route(proposal_t *proposal, const plan_t *plan,
			     repeats_t repeats)
{
	if (!plan->settings->route_count) {
		proposal_add(proposal, "remark", NULL,
			     "Nothing can be gained by Spillway here.");
		remark_on_the_rest(proposal, plan);
	} else if (cluster_uses_spillway()) {
		proposal_add(proposal, "remark", NULL,
			     "Spillway is set up, and there is nothing more to "
			     "add.");
	} else {
		propose_scheduler(proposal, repeats);
	}
}

static void list_routes(json_object *routes, const plan_t *plan)
{
	for (int from = 0; from < plan->count; from++) {
		for (int to = 0; to < plan->count; to++) {
			json_object *route;

			if (!plan_gives(plan, from, to))
				continue;
			route = json_object_new_object();
			answer_text(route, "from",
				    plan->partitions[from].line->name);
			answer_text(route, "to",
				    plan->partitions[to].line->name);
			json_object_array_add(routes, route);
		}
	}
}

static bool propose(json_object *report, const cluster_t *cluster,
		    const settings_t *settings, const inherited_t *inherited,
		    repeats_t repeats)
{
	proposal_t *proposal = answer_array(report, "suggestions");
	survey_t survey = survey_take(cluster);
	plan_t plan = plan_make(&survey, settings);
	bool is_good = true;

	if (changes_options(&plan))
		is_good = propose_lines(proposal, &plan, inherited, repeats);
	else
		propose_no_route(proposal, &plan, repeats);
	list_routes(answer_array(report, "routes"), &plan);
	plan_clear(&plan);
	survey_clear(&survey);
	return is_good;
}

static bool has_nodes(const cluster_t *cluster)
{
	for (int i = 0; i < cluster->count; i++)
		if (cluster->partitions[i].cpus > 0)
			return true;
	fprintf(stderr, "%s defines no partition with nodes\n",
		slurm_conf.slurm_conf);
	return false;
}

bool suggest_conf(json_object *report, repeats_t repeats)
{
	g_autoptr(json_object) findings = json_object_new_array();
	cluster_t cluster = cluster_read(findings);
	inherited_t inherited = partition_line_probe(&cluster);
	settings_t *settings = read_settings(&cluster, slurm_conf.sched_params);
	bool is_good = settings;
	json_object *finding;

	document_each (finding, findings) {
		if (!document_says(finding, "severity", SEVERITY_ERROR))
			continue;
		fprintf(stderr, "%s\n", document_text(finding, "message"));
		is_good = false;
	}
	cluster_find_dangers(&cluster);
	is_good = is_good && has_nodes(&cluster) &&
		  propose(report, &cluster, settings, &inherited, repeats);
	settings_free(settings);
	cluster_clear(&cluster);
	return is_good;
}
