/* Findings that hold for several partitions, gathered so as to be said once. */
#ifndef SPILLWAY_CONF_GATHER_H
#define SPILLWAY_CONF_GATHER_H

#include "contrib/cli/check/findings.h"

typedef GPtrArray gathering_t;

gathering_t *gather_new(void);

/* severity, code and partition must outlive the gathering. */
void gather(gathering_t *gathering, const char *severity, const char *code,
	    const char *partition, const char *format, ...) G_GNUC_PRINTF(5, 6);

/*
 * Adds a finding for each different text, and frees the gathering. Its message
 * is before, the partitions in brief, and the text. Its member "partitions"
 * has them all.
 */
void gather_report(gathering_t *gathering, json_object *findings,
		   const char *before);

#endif
