/*
 * What `spillway suggest` answers with: a JSON array of suggestions. Each has a
 * "kind", a "comment" that gives its reason and cost, and a "text". That is a
 * line of slurm.conf, an option, or null for a remark.
 */
#ifndef SPILLWAY_CONF_PROPOSAL_H
#define SPILLWAY_CONF_PROPOSAL_H

#include "contrib/cli/check/conf/answer.h"

typedef json_object proposal_t;

G_GNUC_PRINTF(4, 5)
static inline void proposal_add(proposal_t *proposal, const char *kind,
				const char *text, const char *format, ...)
{
	json_object *suggestion = json_object_new_object();
	g_autofree char *comment = NULL;
	va_list args;

	va_start(args, format);
	comment = g_strdup_vprintf(format, args);
	va_end(args);
	answer_text(suggestion, "kind", kind);
	answer_text(suggestion, "comment", comment);
	answer_text(suggestion, "text", text);
	json_object_array_add(proposal, suggestion);
}

#endif
