#include "contrib/cli/tune/amount_list.h"

#include "contrib/cli/command.h"

static const char *noun_for(amount_kind_t kind)
{
	if (amount_is_time(kind))
		return "a time";
	return kind == AMOUNT_WHOLE ? "a whole number" : "a number";
}

bool amount_list_parse(const amount_spec_t *spec, const char *text,
		       double *values, size_t count, GError **error)
{
	amount_range_t range = spec->range;
	const char *unit = amount_is_time(range.kind) ? "s" : "";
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

		if (!amount_parse(item, range, &values[i]))
			return REFUSE(
				error,
				"%s: '%s' is not %s from %.15g%s to %.15g%s",
				spec->option, item, noun_for(range.kind),
				range.lowest, unit, range.highest, unit);
	}
	return true;
}
