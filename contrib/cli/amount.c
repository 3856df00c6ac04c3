#include "contrib/cli/amount.h"

#include <glib.h>
#include <math.h>

#include "model/duration.h"
#include "model/number.h"

static double value_of(const char *text, amount_kind_t kind)
{
	char *unit;
	double value = g_ascii_strtod(text, &unit);

	if (unit == text)
		return NAN;
	if (!*unit)
		return value;
	if (kind == AMOUNT_FINE_TIME && g_str_equal(unit, "ms"))
		return value / 1e3;
	if (kind == AMOUNT_FINE_TIME && g_str_equal(unit, "us"))
		return value / 1e6;
	return amount_is_time(kind) && duration_parse(text, &value) ? value
								    : NAN;
}

bool amount_parse(const char *text, amount_range_t range, double *value)
{
	*value = value_of(text, range.kind);
	return number_in_range(*value,
			       (number_range_t){ range.lowest, range.highest,
						 range.kind == AMOUNT_WHOLE });
}
