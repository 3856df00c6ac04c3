#include "contrib/cli/solve/print.h"

#include <math.h>

/* Which fields a table has, and what a row of it is. */
enum {
	OF_WHOLE = 1,
	OF_PARTS = 2,	    /* a row for each unequal partition */
	ONLY_HEADLINES = 4, /* and the parameters that vary */
	WITH_STATES = 8,
	WITH_SATURATED = 16
};

static bool is_saturated(const case_t *c, int part)
{
	return c->partitions && isinf(c->parts[part].at[FIELD_QUEUE]);
}

/* As in "a+b", or NULL if none is. */
static char *saturated_names(const case_t *c)
{
	GString *names = g_string_new("");

	for (int i = 0; i < case_stations(c); i++)
		if (is_saturated(c, i))
			g_string_append_printf(names, "%s%s",
					       names->len ? "+" : "",
					       case_partition(c, i)->name);
	return g_string_free(names, !names->len);
}

static double value_of(const case_t *c, int part, field_t field, int content)
{
	if ((content & OF_PARTS) && c->parts &&
	    !isnan(c->parts[part].at[field]))
		return c->parts[part].at[field];
	return content & OF_WHOLE ? c->whole.at[field] : NAN;
}

static bool has_field(const sweep_t *sweep, field_t field, int content)
{
	if ((content & ONLY_HEADLINES) && !fields[field].headline &&
	    sweep_width(sweep, field) == 1)
		return false;
	return !isnan(value_of(sweep_case(sweep, 0), 0, field, content));
}

static void add_value(table_t *table, const case_t *c, field_t field,
		      double value)
{
	if (field == FIELD_PARTITION)
		table_add_text(table, case_partition(c, (int) value)->name);
	else if (fields[field].words)
		table_add_text(table, fields[field].words[(int) value]);
	else
		table_add_number(table, value);
}

static table_t *new_table(const sweep_t *sweep, int content)
{
	g_autoptr(GArray) columns =
		g_array_new(false, false, sizeof(table_column_t));
	table_column_t column = { 0 };

	for (field_t field = 0; field < FIELD_COUNT; field++) {
		column.key = fields[field].key;
		column.type = fields[field].type;
		if (has_field(sweep, field, content))
			g_array_append_val(columns, column);
	}
	column = (table_column_t){ "saturated", NULL, COLUMN_TEXT };
	if ((content & WITH_SATURATED) && sweep->partitions)
		g_array_append_val(columns, column);
	for (int k = 0; (content & WITH_STATES) && k < sweep->states.count;
	     k++) {
		g_autofree char *key =
			g_strdup_printf("p%d", sweep->states.first + k);

		column = (table_column_t){ g_intern_string(key), NULL,
					   COLUMN_NUMBER };
		g_array_append_val(columns, column);
	}
	return table_new((table_column_t *) columns->data, columns->len);
}

static void add_rows(table_t *table, const sweep_t *sweep, const case_t *c,
		     int content)
{
	g_autofree char *saturated = saturated_names(c);
	int states = content & WITH_STATES ? sweep->states.count : 0;

	for (int i = 0; i < (content & OF_PARTS ? case_stations(c) : 1); i++) {
		for (field_t field = 0; field < FIELD_COUNT; field++) {
			if (has_field(sweep, field, content))
				add_value(table, c, field,
					  value_of(c, i, field, content));
		}
		if ((content & WITH_SATURATED) && c->partitions)
			table_add_text(table, saturated);
		for (int k = 0; k < states; k++)
			table_add_number(table, c->states[i * states + k]);
	}
}

static void print_cases(const sweep_t *sweep, int content,
			table_format_t format)
{
	g_autoptr(table_t) table = new_table(sweep, content);

	for (size_t i = 0; i < sweep->cases->len; i++)
		add_rows(table, sweep, sweep_case(sweep, i), content);
	table_print(table, format, true, stdout);
}

void sweep_print_csv(const sweep_t *sweep)
{
	print_cases(sweep, OF_WHOLE | OF_PARTS | WITH_SATURATED | WITH_STATES,
		    TABLE_CSV);
}

static void print_in_full(const sweep_t *sweep)
{
	static const table_column_t columns[] = {
		{ "figure", NULL, COLUMN_TEXT },
		{ "value", NULL, COLUMN_NUMBER },
		{ "meaning", NULL, COLUMN_TEXT },
	};
	g_autoptr(table_t) table = table_new(columns, G_N_ELEMENTS(columns));
	const case_t *c = sweep_case(sweep, 0);
	g_autofree char *saturated = saturated_names(c);

	for (field_t field = 0; field < FIELD_COUNT; field++) {
		if (!has_field(sweep, field, OF_WHOLE))
			continue;
		table_add_text(table, fields[field].key);
		add_value(table, c, field, c->whole.at[field]);
		table_add_text(table, fields[field].meaning);
	}
	if (saturated) {
		table_add_text(table, "saturated");
		table_add_text(table, saturated);
		table_add_text(table,
			       "partitions whose queues grow without end");
	}
	table_print(table, TABLE_TEXT, true, stdout);
	if (c->partitions) {
		putchar('\n');
		print_cases(sweep, OF_PARTS, TABLE_TEXT);
	}
}

static void print_states(const sweep_t *sweep, const case_t *c)
{
	int count = case_stations(c), states = sweep->states.count;
	table_column_t *columns = g_new0(table_column_t, count + 1);
	g_autofree char *label = sweep_label(sweep, c, 0);
	g_autoptr(table_t) table = NULL;

	columns[0] = (table_column_t){ "jobs", NULL, COLUMN_COUNT };
	for (int i = 0; i < count; i++)
		columns[i + 1] =
			(table_column_t){ c->partitions
						  ? case_partition(c, i)->name
						  : "probability",
					  NULL, COLUMN_NUMBER };
	table = table_new(columns, count + 1);
	g_free(columns);
	for (int k = 0; k < states; k++) {
		table_add_number(table, sweep->states.first + k);
		for (int i = 0; i < count; i++)
			table_add_number(table, c->states[i * states + k]);
	}
	printf("\nState probabilities%s%s\n", *label ? ", " : "", label);
	table_print(table, TABLE_TEXT, true, stdout);
}

void sweep_print_text(const sweep_t *sweep)
{
	if (sweep_varies(sweep))
		print_cases(sweep, OF_WHOLE | ONLY_HEADLINES | WITH_SATURATED,
			    TABLE_TEXT);
	else
		print_in_full(sweep);
	for (size_t i = 0; sweep->states.count && i < sweep->cases->len; i++)
		print_states(sweep, sweep_case(sweep, i));
}

static table_t *case_table(const sweep_t *sweep, const case_t *c, int content)
{
	table_t *table = new_table(sweep, content);

	add_rows(table, sweep, c, content);
	return table;
}

static void add_json_states(json_object *object, const sweep_t *sweep,
			    const case_t *c, int part)
{
	int count = sweep->states.count;
	json_object *states;

	if (!count)
		return;
	states = json_object_new_array_ext(count);
	for (int k = 0; k < count; k++)
		json_object_array_add(
			states, table_json_number(c->states[part * count + k]));
	json_object_object_add(object, "first_state",
			       json_object_new_int(sweep->states.first));
	json_object_object_add(object, "states", states);
}

static void add_json_parts(json_object *object, const sweep_t *sweep,
			   const case_t *c)
{
	g_autoptr(table_t) table = case_table(sweep, c, OF_PARTS);
	json_object *parts = table_to_json(table);
	json_object *saturated = json_object_new_array();

	for (int i = 0; i < case_stations(c); i++) {
		add_json_states(json_object_array_get_idx(parts, i), sweep, c,
				i);
		if (is_saturated(c, i))
			json_object_array_add(
				saturated,
				table_json_text(case_partition(c, i)->name));
	}
	json_object_object_add(object, "saturated", saturated);
	json_object_object_add(object, "partitions", parts);
}

static json_object *json_case(const sweep_t *sweep, const case_t *c)
{
	g_autoptr(table_t) table = case_table(sweep, c, OF_WHOLE);
	json_object *object = table_row_to_json(table);

	if (c->partitions)
		add_json_parts(object, sweep, c);
	else
		add_json_states(object, sweep, c, 0);
	return object;
}

void sweep_print_json(const sweep_t *sweep)
{
	json_object *cases;

	if (!sweep_varies(sweep)) {
		table_print_json(json_case(sweep, sweep_case(sweep, 0)),
				 stdout);
		return;
	}
	cases = json_object_new_array();
	for (size_t i = 0; i < sweep->cases->len; i++)
		json_object_array_add(cases,
				      json_case(sweep, sweep_case(sweep, i)));
	table_print_json(cases, stdout);
}
