#include "contrib/cli/check/conf/suggest_routes.h"

#include "contrib/cli/check/conf/names.h"

static GPtrArray *members_of(const plan_t *plan, int first)
{
	GPtrArray *members = g_ptr_array_new();

	for (int i = first; i < plan->count; i++)
		if (plan->lenders[i].group == first)
			g_ptr_array_add(members,
					plan->partitions[i].line->name);
	return members;
}

char *suggest_groups(const plan_t *plan)
{
	g_autoptr(GString) groups = g_string_new("");

	for (int i = 0; i < plan->count; i++) {
		g_autoptr(GPtrArray) members = members_of(plan, i);
		g_autofree char *group = names_in_full(members);

		if (members->len)
			g_string_append_printf(groups, "%s%s",
					       groups->len ? "/" : "", group);
	}
	return groups->len ? params_hide_slurm_words(groups->str) : NULL;
}

static void propose_group(proposal_t *proposal, params_t *params,
			  const GPtrArray *members)
{
	g_autofree char *group = names_in_full(members);
	g_autofree char *names = names_in_prose(members);
	g_autofree char *option = g_strconcat("spillway_groups=", group, NULL);

	params_extend(params, "spillway_groups", group);
	proposal_add(proposal, "group", option,
		     "%s have the same users and terms, so each may run the "
		     "waiting jobs of the others. A job that comes later may "
		     "have to wait for a guest. A program that needs one kind "
		     "of processor must ask for it with --constraint.",
		     names);
}

static bool needs_route(const plan_t *plan, int from, int to)
{
	return plan_gives(plan, from, to) && !plan_groups(plan, from, to) &&
	       !settings_gives_to(&plan->settings->partitions[from], to);
}

/* Owners that lend to each other then have one list, since none asks itself. */
static GPtrArray *receivers_of(const plan_t *plan, int from, bool with_itself)
{
	const lender_t *own = &plan->lenders[from];
	GPtrArray *receivers = g_ptr_array_new();
	guint others = 0;

	with_itself &=
		own->has_guests && plan->survey->profiles[from].is_closed;
	for (int to = 0; to < plan->count; to++) {
		others += needs_route(plan, from, to);
		if (to == from ? with_itself : needs_route(plan, from, to))
			g_ptr_array_add(receivers,
					plan->partitions[to].line->name);
	}
	if (!others)
		g_ptr_array_set_size(receivers, 0);
	return receivers;
}

/* Donors with the same key share a route. NULL if it needs none. */
static char *key_of(const plan_t *plan, int from)
{
	const profile_t *home = &plan->survey->profiles[from];
	g_autoptr(GPtrArray) receivers = receivers_of(plan, from, true);
	g_autofree char *names = names_in_full(receivers);

	return receivers->len
		       ? g_strdup_printf("%d%d%s", home->is_closed,
					 profile_is_all_gpus(home), names)
		       : NULL;
}

static void propose_route(proposal_t *proposal, params_t *params,
			  const plan_t *plan, int first,
			  const GPtrArray *donors)
{
	const profile_t *home = &plan->survey->profiles[first];
	g_autoptr(GPtrArray) receivers =
		receivers_of(plan, first, donors->len > 1);
	g_autofree char *from = names_in_full(donors);
	g_autofree char *to = names_in_full(receivers);
	g_autofree char *route = g_strconcat(from, ">", to, NULL);
	g_autofree char *option = g_strconcat("spillway_routes=", route, NULL);
	g_autofree char *givers = names_in_prose(donors);
	g_autofree char *takers = names_in_prose(receivers);

	params_extend(params, "spillway_routes", route);
	proposal_add(
		proposal, "route", option,
		"Waiting jobs of %s may start on idle %s of %s%s.%s", givers,
		profile_is_all_gpus(home) ? "GPUs" : "nodes", takers,
		home->is_closed ? ", as guests with none of that owner's "
				  "rights"
				: "",
		profile_is_all_gpus(home)
			? " Those are no worse than home's, and a job that "
			  "names a type of GPU gets that type."
			: " They get no less memory than at home, but "
			  "perhaps another kind of processor.");
}

void suggest_routes(proposal_t *proposal, params_t *params, const plan_t *plan)
{
	g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);

	for (int i = 0; i < plan->count; i++) {
		g_autoptr(GPtrArray) members = members_of(plan, i);

		if (members->len)
			propose_group(proposal, params, members);
		g_ptr_array_add(keys, key_of(plan, i));
	}
	for (int first = 0; first < plan->count; first++) {
		g_autoptr(GPtrArray) donors = names_take_alike(
			keys, first, plan->survey->cluster->names);

		if (donors)
			propose_route(proposal, params, plan, first, donors);
	}
}
