/* Slurm's lists of hosts, such as "a1,rack[1-2]n[01-04,09]". */
#ifndef SPILLWAY_TRACE_HOST_LIST_H
#define SPILLWAY_TRACE_HOST_LIST_H

#include <stdint.h>

enum {
	HOST_LIST_MOST_HOSTS = 65536,
	HOST_LIST_LONGEST_NAME = 255
};

/*
 * Returns 0 if the text is no such list, or is past those bounds. Its time
 * grows with the text, and not with the hosts.
 */
uint32_t host_list_count(const char *text);

typedef void host_visitor_t(const char *name, void *context);

/* Only for a list that host_list_count() accepts. */
void host_list_expand(const char *text, host_visitor_t *visit, void *context);

#endif
