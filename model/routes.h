/* Turns spillway_groups and spillway_routes into each donor's list of
 * receivers. */
#ifndef SPILLWAY_ROUTES_H
#define SPILLWAY_ROUTES_H

#include "model/settings.h"

/* One run of the parser, as settings.c and routes.c share it. */
typedef struct {
	settings_t *settings;
	listener_t listener;
	bool failed;
} parser_t;

void parser_complain(parser_t *parser, complaint_t kind, const char *format,
		     ...) __attribute__((format(printf, 3, 4)));

/*
 * Fills matches, which has room for every partition, with those that list
 * ("a+b*") names, each once and in the order written. Returns their number.
 */
int routes_match(parser_t *parser, const char *option, char *list,
		 int *matches);

/* Sets give, give_count, take_count and route_count. */
void routes_build(parser_t *parser);

#endif
