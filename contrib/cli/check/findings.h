/* What `spillway check` has to say, as a JSON array that grows. */
#ifndef SPILLWAY_FINDINGS_H
#define SPILLWAY_FINDINGS_H

#include <glib.h>
#include <json.h>

#define SEVERITY_ERROR "error"
#define SEVERITY_WARNING "warning"
#define SEVERITY_NOTE "note"

/* code names the kind of finding for programs. Returns the new finding. */
json_object *findings_add(json_object *findings, const char *severity,
			  const char *code, const char *format, ...)
	G_GNUC_PRINTF(4, 5);

#endif
