#include "contrib/cli/tune/amounts.h"

#include <math.h>

#include "contrib/cli/command.h"
#include "model/options.h"

static bool parse_one(const amount_spec_t *spec, const char *text,
		      double *value)
{
	char *unit;

	*value = g_ascii_strtod(text, &unit);
	if (unit == text || (*unit && spec->kind != AMOUNT_TIME))
		return false;
	if (g_str_equal(unit, "ms") || g_str_equal(unit, "us"))
		*value /= *unit == 'm' ? 1e3 : 1e6;
	else if (*unit && !option_parse_time(text, value))
		return false;
	return *value >= spec->lowest && *value <= spec->highest &&
	       (spec->kind != AMOUNT_WHOLE || *value == floor(*value));
}

bool amounts_parse(const amount_spec_t *spec, const char *text, double *values,
		   size_t count, GError **error)
{
	static const char *const kinds[] = { [AMOUNT_NUMBER] = "a number",
					     [AMOUNT_WHOLE] = "a whole number",
					     [AMOUNT_TIME] = "a time" };
	const char *unit = spec->kind == AMOUNT_TIME ? "s" : "";
	g_auto(GStrv) items = NULL;
	guint length;

	if (!text && !spec->fallback)
		return REFUSE(error, "give %s; see --help", spec->option);
	items = g_strsplit(text ? text : spec->fallback, ",", 0);
	length = g_strv_length(items);
	if (length != 1 && length != count)
		return count == 1 ? REFUSE(error, "%s takes one value",
					   spec->option)
				  : REFUSE(error,
					   "%s takes one value or %zu, not %u",
					   spec->option, count, length);
	for (size_t i = 0; i < count; i++) {
		const char *item = g_strstrip(items[i % length]);

		if (!parse_one(spec, item, &values[i]))
			return REFUSE(
				error,
				"%s: '%s' is not %s from %.15g%s to %.15g%s",
				spec->option, item, kinds[spec->kind],
				spec->lowest, unit, spec->highest, unit);
	}
	return true;
}
