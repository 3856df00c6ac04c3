/* Prints the findings of `spillway check` for people. */
#ifndef SPILLWAY_CHECK_PRINT_H
#define SPILLWAY_CHECK_PRINT_H

#include <json.h>
#include <stdbool.h>

/*
 * Unless all is set, it keeps to a screen: the gravest findings and some of
 * each kind, and then a line that counts the rest.
 */
void check_print_findings(json_object *findings, bool all);

#endif
