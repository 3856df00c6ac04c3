#include "contrib/cli/replay/route_tally.h"

void route_tally_init(route_tally_t *tally, const settings_t *settings)
{
	size_t count = settings->partition_count;

	*tally = (route_tally_t){
		.routes = g_array_new(false, false, sizeof(route_result_t)),
		.firsts = g_new(int, count),
		.places = g_new(int16_t, count * count),
		.partition_count = (int) count,
	};
	memset(tally->places, -1, count * count * sizeof(int16_t));
	for (int from = 0; from < tally->partition_count; from++) {
		const partition_settings_t *donor = &settings->partitions[from];

		tally->firsts[from] = (int) tally->routes->len;
		for (int i = 0; i < donor->give_count; i++) {
			route_result_t route = { .from = from,
						 .to = donor->give[i],
						 .passing = REASON_NO_NODES };

			tally->places[from * count + route.to] = (int16_t) i;
			g_array_append_val(tally->routes, route);
		}
	}
	tally->leads = g_new0(uint32_t, tally->routes->len);
}

void route_tally_destroy(route_tally_t *tally)
{
	g_array_unref(tally->routes);
	g_free(tally->firsts);
	g_free(tally->places);
	g_free(tally->leads);
}

/* A majority vote, which needs no count for each reason. */
void route_note_job(route_tally_t *tally, int from, int to, reason_t lasting)
{
	route_result_t *route = route_of(tally, from, to);
	uint32_t *lead =
		&tally->leads[route - (route_result_t *) tally->routes->data];

	route->waited++;
	route->admitted += !lasting;
	if (!lasting)
		return;
	if (!*lead)
		route->lasting = lasting;
	*lead += route->lasting == lasting ? 1 : -1;
}
