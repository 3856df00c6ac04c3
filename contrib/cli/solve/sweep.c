#include "contrib/cli/solve/sweep.h"

enum {
	MOST_ROWS = 200000, /* cases times their unequal partitions */
	MOST_PROBABILITIES = 1000000,
	HIGHEST_STATE = 100000000
};

static bool parse_states(const char *text, states_t *states, GError **error)
{
	g_auto(GStrv) ends = g_strsplit(text, ":", 2);
	guint64 first = 0, last = 0;

	if (!*ends ||
	    (ends[1] && !g_ascii_string_to_unsigned(
				ends[0], 10, 0, HIGHEST_STATE, &first, NULL)) ||
	    !g_ascii_string_to_unsigned(ends[ends[1] != NULL], 10, first,
					HIGHEST_STATE, &last, NULL))
		return REFUSE(
			error,
			"--states takes LAST or FIRST:LAST, up to %d, not '%s'",
			HIGHEST_STATE, text);
	*states = (states_t){ (int) first, (int) (last - first + 1) };
	return true;
}

static bool check_identical_load(const GArray *phis, GError **error)
{
	if (!phis)
		return REFUSE(error, "give the load with --phi; see --help");
	for (guint i = 0; i < phis->len; i++)
		if (g_array_index(phis, double, i) >= 1)
			return REFUSE(error,
				      "phi must be below 1, not %g: identical "
				      "partitions are then saturated",
				      g_array_index(phis, double, i));
	return true;
}

static double combinations(const sweep_t *sweep)
{
	double count = 1;

	for (field_t field = 0; field < FIELD_COUNT; field++)
		count *= sweep_width(sweep, field);
	return count;
}

static bool check_size(const sweep_t *sweep, GError **error)
{
	double rows = combinations(sweep) *
		      (sweep->partitions ? sweep->partitions->len : 1);

	if (rows > MOST_ROWS)
		return REFUSE(error, "that makes %.0f rows; the most is %d",
			      rows, MOST_ROWS);
	if (rows * sweep->states.count > MOST_PROBABILITIES)
		return REFUSE(
			error,
			"that makes %.0f state probabilities; the most is %d",
			rows * sweep->states.count, MOST_PROBABILITIES);
	return true;
}

static case_t combination(const sweep_t *sweep, size_t number)
{
	case_t c = { .whole = record_empty(), .partitions = sweep->partitions };

	for (int field = FIELD_COUNT - 1; field >= 0; field--) {
		const GArray *values = sweep->values[field];

		if (!values)
			continue;
		c.whole.at[field] =
			g_array_index(values, double, number % values->len);
		number /= values->len;
	}
	return c;
}

static GBytes *parameters_of(const case_t *c)
{
	double values[FIELD_COUNT];
	size_t count = 0;

	for (field_t field = 0; field < FIELD_COUNT; field++)
		if (field_is_parameter(field))
			values[count++] = c->whole.at[field];
	return g_bytes_new(values, count * sizeof(*values));
}

/* A scheme that ignores a parameter would repeat a case for each value. */
static void list_cases(sweep_t *sweep)
{
	g_autoptr(GHashTable) seen =
		g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
				      (GDestroyNotify) g_bytes_unref, NULL);
	bool one_scheme = sweep_width(sweep, FIELD_SCHEME) == 1;
	size_t count = (size_t) combinations(sweep);

	sweep->cases = g_array_new(false, false, sizeof(case_t));
	g_array_set_clear_func(sweep->cases, (GDestroyNotify) case_clear);
	for (size_t number = 0; number < count; number++) {
		case_t c = combination(sweep, number);
		bool possible = case_resolve(
			&c, one_scheme,
			sweep->skipped ? NULL : &sweep->first_skip);

		sweep->skipped += !possible;
		if (possible && g_hash_table_add(seen, parameters_of(&c)))
			g_array_append_val(sweep->cases, c);
		else
			case_clear(&c);
	}
}

bool sweep_plan(sweep_t *sweep, char *const *parameters, char **partitions,
		const char *states, GError **error)
{
	for (field_t field = 0; field < FIELD_COUNT; field++) {
		if (!parameters[field])
			continue;
		sweep->values[field] = field_parse_list(
			field, parameters[field], MOST_ROWS, error);
		if (!sweep->values[field])
			return false;
	}
	if (partitions)
		sweep->partitions = partitions_parse(partitions, error);
	if (partitions ? !sweep->partitions
		       : !check_identical_load(sweep->values[FIELD_PHI], error))
		return false;
	if ((states && !parse_states(states, &sweep->states, error)) ||
	    !check_size(sweep, error))
		return false;
	list_cases(sweep);
	if (!sweep->cases->len)
		g_propagate_error(error, g_steal_pointer(&sweep->first_skip));
	return sweep->cases->len;
}

static void free_array(GArray *array)
{
	if (array)
		g_array_unref(array);
}

void sweep_clear(sweep_t *sweep)
{
	for (field_t field = 0; field < FIELD_COUNT; field++)
		free_array(sweep->values[field]);
	free_array(sweep->cases);
	free_array(sweep->partitions);
	g_clear_error(&sweep->first_skip);
}

bool sweep_varies(const sweep_t *sweep)
{
	return combinations(sweep) > 1;
}

char *sweep_label(const sweep_t *sweep, const case_t *c, uint64_t hidden)
{
	GString *label = g_string_new("");

	for (field_t field = 0; field < FIELD_COUNT; field++) {
		g_autofree char *part = NULL;

		if (hidden & field_bit(field) || sweep_width(sweep, field) == 1)
			continue;
		part = field_label(field, c->whole.at[field]);
		g_string_append_printf(label, "%s%s", label->len ? " " : "",
				       part);
	}
	return g_string_free(label, false);
}
