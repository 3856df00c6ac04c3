#include "contrib/cli/document.h"

#include <math.h>

#include "contrib/cli/command.h"

json_object *document_load(const char *path, GError **error)
{
	g_autoptr(json_object) document = NULL;
	g_autofree char *text = NULL;

	if (!g_file_get_contents(path, &text, NULL, error))
		return NULL;
	document = json_tokener_parse(text);
	if (json_object_is_type(document, json_type_object))
		return g_steal_pointer(&document);
	g_set_error(error, COMMAND_ERROR, 0, "%s is damaged", path);
	return NULL;
}

json_object *document_member(json_object *object, const char *key)
{
	return json_object_object_get(object, key);
}

const char *document_text(json_object *object, const char *key)
{
	const char *text = json_object_get_string(document_member(object, key));

	return text ? text : "";
}

double document_number(json_object *object, const char *key)
{
	json_object *member = document_member(object, key);

	return member ? json_object_get_double(member) : NAN;
}

bool document_flag(json_object *object, const char *key)
{
	return json_object_get_boolean(document_member(object, key));
}

bool document_says(json_object *object, const char *key, const char *text)
{
	return g_str_equal(document_text(object, key), text);
}

char *document_format(json_object *object, const char *key, column_type_t type)
{
	double number = document_number(object, key);

	/* Whole percents, as in the log. A level is null if it is infinite. */
	if (type == COLUMN_SHARE)
		return isnan(number) ? g_strdup("inf")
				     : g_strdup_printf("%.0f%%", 100 * number);
	return table_format(type, number);
}

char *document_date(json_object *object, const char *key)
{
	g_autoptr(GDateTime) date = g_date_time_new_from_unix_local(
		json_object_get_int64(document_member(object, key)));

	return date ? g_date_time_format(date, "%FT%T") : g_strdup("-");
}

json_object *document_item(json_object *array, size_t index)
{
	return json_object_is_type(array, json_type_array)
		       ? json_object_array_get_idx(array, index)
		       : NULL;
}

void document_say(const char *format, ...)
{
	g_autofree char *line = NULL, *harmless = NULL;
	va_list args;

	va_start(args, format);
	line = g_strdup_vprintf(format, args);
	va_end(args);
	harmless = table_harmless(line);
	puts(harmless);
}
