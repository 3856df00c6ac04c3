#include "contrib/cli/solve/fields.h"

#include <math.h>

#include "contrib/cli/amount.h"

static const char *const schemes[SCHEME_COUNT + 1] = {
	[SCHEME_NONE] = "none",	      [SCHEME_DIFFUSION] = "df",
	[SCHEME_BROWNIAN] = "br",     [SCHEME_ONE] = "one",
	[SCHEME_TRANSIT] = "dt",      [SCHEME_CENTRAL] = "cs",
	[SCHEME_HYSTERESIS] = "hyst",
};
static const char *const initiatives[INITIATIVE_COUNT + 1] = {
	[INITIATIVE_NONE] = "none",
	[INITIATIVE_PUSH] = "push",
	[INITIATIVE_PULL] = "pull",
	[INITIATIVE_SYM] = "sym",
};

/* clang-format off */
const field_spec_t fields[FIELD_COUNT] = {
	[FIELD_PARTITION] = { "partition", NULL, ROLE_OF_PARTITION, .type = COLUMN_TEXT },
	[FIELD_SCHEME] = { "scheme", "how partitions are paired", ROLE_PARAMETER, .type = COLUMN_TEXT, .words = schemes },
	[FIELD_INITIATIVE] = { "initiative", "who starts a move", ROLE_PARAMETER, .type = COLUMN_TEXT, .words = initiatives },
	[FIELD_N] = { "n", "partitions", ROLE_PARAMETER, .type = COLUMN_COUNT, .lowest = 1, .highest = 1e6 },
	[FIELD_C] = { "c", "slots of a partition", ROLE_PARAMETER, .type = COLUMN_COUNT, .lowest = 1, .highest = 1e6 },
	[FIELD_V] = { "v", "neighbours", ROLE_PARAMETER, .type = COLUMN_COUNT, .lowest = 0, .highest = 1e6 },
	[FIELD_T1] = { "t1", "a receiver has fewer jobs than this", ROLE_PARAMETER, .type = COLUMN_COUNT, .lowest = 1, .highest = 2e6 },
	[FIELD_T2] = { "t2", "a donor has at least this many", ROLE_PARAMETER, .type = COLUMN_COUNT, .lowest = 1, .highest = 2e6 },
	[FIELD_OMEGA] = { "omega", "1 / mean run time", ROLE_PARAMETER, .type = COLUMN_NUMBER, .lowest = 1e-9, .highest = 1e9 },
	[FIELD_PHI] = { "phi", "load", ROLE_PARAMETER, .type = COLUMN_NUMBER, .lowest = 1e-9, .highest = 1e3 },
	[FIELD_LAMBDA] = { "lambda", NULL, ROLE_OF_PARTITION, .type = COLUMN_NUMBER, .lowest = 0, .highest = 1e15 },
	[FIELD_LOAD] = { "load", NULL, ROLE_OF_PARTITION, .type = COLUMN_NUMBER, .lowest = 0, .highest = 1e3 },
	[FIELD_WAIT] = { "wait", "mean wait", ROLE_RESULT, .type = COLUMN_NUMBER, .headline = true },
	[FIELD_WAIT_CORRECTED] = { "wait_corrected", "mean wait with fixed neighbours", ROLE_RESULT, .type = COLUMN_NUMBER, .headline = true },
	[FIELD_WAIT_UNBALANCED] = { "wait_unbalanced", "mean wait with no balancing", ROLE_RESULT, .type = COLUMN_NUMBER },
	[FIELD_RESPONSE] = { "response", "mean response time", ROLE_RESULT, .type = COLUMN_NUMBER, .headline = true },
	[FIELD_QUEUE] = { "queue", "waiting jobs per partition", ROLE_STATION_RESULT, .type = COLUMN_NUMBER },
	[FIELD_BUSY] = { "busy", "busy slots per partition", ROLE_STATION_RESULT, .type = COLUMN_NUMBER },
	[FIELD_P_RECEIVER] = { "p_receiver", "probability of being a receiver", ROLE_STATION_RESULT, .type = COLUMN_NUMBER },
	[FIELD_P_DONOR] = { "p_donor", "probability of being a donor", ROLE_STATION_RESULT, .type = COLUMN_NUMBER },
	[FIELD_P_IDLE] = { "p_idle", "probability of an idle slot", ROLE_STATION_RESULT, .type = COLUMN_NUMBER, .headline = true },
	[FIELD_MOVED_SHARE] = { "moved_share", "moves per job", ROLE_RESULT, .type = COLUMN_NUMBER, .headline = true },
	[FIELD_RATE_OUT] = { "rate_out", NULL, ROLE_OF_PARTITION, .type = COLUMN_NUMBER },
	[FIELD_RATE_IN] = { "rate_in", NULL, ROLE_OF_PARTITION, .type = COLUMN_NUMBER },
	[FIELD_TRANSFER_RATE] = { "transfer_rate", "moves per unit of time", ROLE_RESULT, .type = COLUMN_NUMBER },
	[FIELD_PROBES] = { "probes_per_job", "probes per job", ROLE_RESULT, .type = COLUMN_NUMBER },
	[FIELD_MESSAGE_RATE] = { "message_rate", "state messages per unit of time", ROLE_RESULT, .type = COLUMN_NUMBER, .headline = true },
	[FIELD_COST] = { "cost", "response time / share of idle slots", ROLE_RESULT, .type = COLUMN_NUMBER },
	[FIELD_SPEEDUP] = { "speedup", "speed-up over one slot at this load", ROLE_RESULT, .type = COLUMN_NUMBER },
	[FIELD_EFFICIENCY] = { "efficiency", "speed-up per slot", ROLE_RESULT, .type = COLUMN_NUMBER },
	[FIELD_SIM_WAIT] = { "sim_wait", "simulated mean wait", ROLE_SIMULATED_RESULT, .type = COLUMN_NUMBER, .headline = true },
	[FIELD_SIM_WAIT_CI] = { "sim_wait_ci", "plus or minus, at 95% confidence", ROLE_SIMULATED_RESULT, .type = COLUMN_NUMBER, .headline = true },
	[FIELD_SIM_RESPONSE] = { "sim_response", "simulated mean response time", ROLE_SIMULATED_RESULT, .type = COLUMN_NUMBER },
	[FIELD_SIM_RESPONSE_CI] = { "sim_response_ci", "plus or minus, at 95% confidence", ROLE_SIMULATED_RESULT, .type = COLUMN_NUMBER },
	[FIELD_SIM_MOVED_SHARE] = { "sim_moved_share", "simulated share run away from home", ROLE_SIMULATED_RESULT, .type = COLUMN_NUMBER, .headline = true },
	[FIELD_SIM_MOVED_SHARE_CI] = { "sim_moved_share_ci", "plus or minus, at 95% confidence", ROLE_SIMULATED_RESULT, .type = COLUMN_NUMBER },
	[FIELD_SIM_JOBS] = { "sim_jobs", "simulated jobs", ROLE_SIMULATED_RESULT, .type = COLUMN_COUNT, .lowest = 1000, .highest = 2e7 },
};
/* clang-format on */

record_t record_empty(void)
{
	record_t record;

	for (field_t field = 0; field < FIELD_COUNT; field++)
		record.at[field] = NAN;
	return record;
}

field_t field_find(const char *key)
{
	field_t field = 0;

	while (field < FIELD_COUNT && !g_str_equal(key, fields[field].key))
		field++;
	return field;
}

static bool parse_word(const field_spec_t *spec, const char *text,
		       double *value, GError **error)
{
	g_autofree char *known = g_strjoinv(", ", (char **) spec->words);

	for (int i = 0; spec->words[i]; i++) {
		*value = i;
		if (!g_ascii_strcasecmp(text, spec->words[i]))
			return true;
	}
	return REFUSE(error, "%s '%s' is not one of %s", spec->key, text,
		      known);
}

static bool parse_number(const field_spec_t *spec, const char *text,
			 double *value, GError **error)
{
	bool whole = spec->type == COLUMN_COUNT;
	amount_range_t range = { spec->lowest, spec->highest,
				 whole ? AMOUNT_WHOLE : AMOUNT_NUMBER };

	if (amount_parse(text, range, value))
		return true;
	if (isnan(*value))
		return REFUSE(error, "%s: '%s' is not a number", spec->key,
			      text);
	return REFUSE(error, "%s must be %sfrom %.15g to %.15g, not %s",
		      spec->key, whole ? "a whole number " : "", spec->lowest,
		      spec->highest, text);
}

bool field_parse(field_t field, const char *text, double *value, GError **error)
{
	const field_spec_t *spec = &fields[field];

	return (spec->words ? parse_word : parse_number)(spec, text, value,
							 error);
}

/* So that 0.1 + 2 * 0.1 is the 0.3 that a person would have typed. */
static double tidy(double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	return g_ascii_strtod(
		g_ascii_formatd(text, sizeof(text), "%.14g", value), NULL);
}

static bool append_range(GArray *values, field_t field, const char *text,
			 size_t most, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, ":", 3);
	field_spec_t step_spec = { "the step of a range",
				   .type = fields[field].type, .lowest = 1e-9,
				   .highest = 1e9 };
	double first, last, step = 1, steps;

	if (step_spec.type == COLUMN_COUNT)
		step_spec.lowest = 1;
	else if (!parts[2])
		return REFUSE(error,
			      "%s: the range %s needs a third part, its step",
			      fields[field].key, text);
	if (!field_parse(field, parts[0], &first, error) ||
	    !field_parse(field, parts[1], &last, error) ||
	    (parts[2] && !parse_number(&step_spec, parts[2], &step, error)))
		return false;
	steps = floor((last - first) / step + 1e-9);
	if (steps < 0)
		return REFUSE(error, "%s: the range %s runs backwards",
			      fields[field].key, text);
	if (values->len + steps >= most)
		return REFUSE(error, "%s: more than %zu values",
			      fields[field].key, most);
	for (int i = 0; i <= steps; i++) {
		double value = tidy(first + i * step);

		g_array_append_val(values, value);
	}
	return true;
}

GArray *field_parse_list(field_t field, const char *text, size_t most,
			 GError **error)
{
	g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
	/* An empty text has no items at all, and must not pass. */
	g_auto(GStrv) items = g_strsplit(*text ? text : " ", ",", 0);

	for (char **item = items; *item; item++) {
		double value;

		if (strchr(g_strstrip(*item), ':') && !fields[field].words) {
			if (!append_range(values, field, *item, most, error))
				return NULL;
		} else if (field_parse(field, *item, &value, error)) {
			g_array_append_val(values, value);
		} else {
			return NULL;
		}
	}
	return g_steal_pointer(&values);
}

char *field_label(field_t field, double value)
{
	if (fields[field].words)
		return g_strdup(fields[field].words[(int) value]);
	return g_strdup_printf("%s=%.10g", fields[field].key, value);
}
