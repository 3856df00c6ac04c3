/*
 * The grammar of spillway_groups and spillway_routes, and of the lists of
 * partitions in them. It knows a partition only as a name and its index.
 */
#ifndef SPILLWAY_ROUTES_H
#define SPILLWAY_ROUTES_H

#include "model/complaints.h"

typedef struct {
	const char *const *names;
	int name_count;
	complaints_t *complaints;

	/*
	 * Hears each donor's receivers in the order in which it tries them, and
	 * may hear one again. Returns false when out of memory.
	 */
	bool (*connect)(void *context, int donor, int receiver);
	void *context;
} route_parser_t;

/*
 * Fills matches, which has room for every partition, with those that list
 * ("a+b*") names, each once and in the order written. Returns their number.
 */
int routes_match(const route_parser_t *parser, const char *option, char *list,
		 int *matches);

/* Either text may be NULL. */
void routes_parse(const route_parser_t *parser, const char *groups,
		  const char *routes);

#endif
