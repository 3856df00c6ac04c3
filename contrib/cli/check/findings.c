#include "contrib/cli/check/findings.h"

#include "contrib/cli/table.h"

json_object *findings_add(json_object *findings, const char *severity,
			  const char *code, const char *format, ...)
{
	json_object *finding = json_object_new_object();
	g_autofree char *message = NULL;
	va_list args;

	va_start(args, format);
	message = g_strdup_vprintf(format, args);
	va_end(args);
	json_object_object_add(finding, "severity", table_json_text(severity));
	json_object_object_add(finding, "code", table_json_text(code));
	json_object_object_add(finding, "message", table_json_text(message));
	json_object_array_add(findings, finding);
	return finding;
}
