#include "contrib/cli/replay/idle_routes.h"

enum {
	MOST_NAMES = 50
};

static void clear_routes(void *routes)
{
	g_ptr_array_unref(((idle_routes_t *) routes)->to);
}

static reason_t reason_of(const route_result_t *route)
{
	if (!route->waited)
		return REASON_NONE;
	return route->admitted ? route->passing : route->lasting;
}

static idle_routes_t *routes_like(GArray *all, int from, reason_t reason)
{
	idle_routes_t fresh = { from, NULL, reason };

	for (guint i = all->len; i--;) {
		idle_routes_t *known = &g_array_index(all, idle_routes_t, i);

		if (known->from != from)
			break;
		if (known->reason == reason)
			return known;
	}
	fresh.to = g_ptr_array_new();
	g_array_append_val(all, fresh);
	return &g_array_index(all, idle_routes_t, all->len - 1);
}

GArray *idle_routes_find(const comparison_t *comparison)
{
	GArray *all = g_array_new(false, false, sizeof(idle_routes_t));

	g_array_set_clear_func(all, clear_routes);
	for (guint i = 0; comparison->routes && i < comparison->routes->len;
	     i++) {
		const route_result_t *route =
			&g_array_index(comparison->routes, route_result_t, i);

		if (!route->moved)
			g_ptr_array_add(
				routes_like(all, route->from, reason_of(route))
					->to,
				(char *) comparison_name(comparison,
							 route->to));
	}
	return all;
}

const char *idle_routes_code(const idle_routes_t *routes)
{
	return routes->reason ? reason_code(routes->reason) : "no_queue";
}

char *idle_routes_describe(const comparison_t *comparison,
			   const idle_routes_t *routes)
{
	const char *from = comparison_name(comparison, routes->from);
	GString *line = g_string_new(from);

	for (guint i = 0; i < MIN(routes->to->len, MOST_NAMES); i++)
		g_string_append_printf(line, "%c%s", i ? '+' : '>',
				       (char *) routes->to->pdata[i]);
	if (routes->to->len > MOST_NAMES)
		g_string_append_printf(line, " and %u more",
				       routes->to->len - MOST_NAMES);
	if (routes->reason)
		g_string_append_printf(line, ": for a waiting job, %s (%s)",
				       reason_meaning(routes->reason),
				       idle_routes_code(routes));
	else
		g_string_append_printf(line, ": no job waited in %s", from);
	return g_string_free(line, false);
}
