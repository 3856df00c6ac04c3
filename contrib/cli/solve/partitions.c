#include "contrib/cli/solve/partitions.h"

#include <math.h>

static void clear_partition(void *element)
{
	given_partition_t *partition = element;

	g_free(partition->name);
	g_array_unref(partition->give);
}

static given_partition_t *partition_at(GArray *partitions, guint index)
{
	return &g_array_index(partitions, given_partition_t, index);
}

static int find_partition(GArray *partitions, const char *name)
{
	for (guint i = 0; i < partitions->len; i++)
		if (g_str_equal(partition_at(partitions, i)->name, name))
			return (int) i;
	return -1;
}

static bool parse_give(GArray *partitions, int from, const char *text,
		       GError **error)
{
	g_auto(GStrv) names = g_strsplit(text, "+", 0);
	GArray *give = partition_at(partitions, from)->give;

	for (char **name = names; *name; name++) {
		int to = find_partition(partitions, g_strstrip(*name));

		if (to < 0)
			return REFUSE(error, "give: there is no partition '%s'",
				      *name);
		if (to == from)
			return REFUSE(error, "it cannot give to itself");
		for (guint k = 0; k < give->len; k++)
			if (g_array_index(give, int, k) == to)
				return REFUSE(error, "give: '%s' comes twice",
					      *name);
		g_array_append_val(give, to);
	}
	return true;
}

static bool parse_item(GArray *partitions, int index, char *item, bool *routed,
		       GError **error)
{
	double *given = partition_at(partitions, index)->given.at;
	const char *key = strsep(&item, "=");
	field_t field = g_str_equal(key, "phi") ? FIELD_LOAD : field_find(key);

	if (item && g_str_equal(key, "give")) {
		*routed = true;
		return parse_give(partitions, index, item, error);
	}
	if (!item ||
	    (field != FIELD_C && field != FIELD_LAMBDA && field != FIELD_LOAD &&
	     field != FIELD_OMEGA && field != FIELD_T1 && field != FIELD_T2))
		return REFUSE(error,
			      "expected c=, lambda=, load=, omega=, t1=, "
			      "t2= or give=, not '%s'",
			      key);
	if (!field_parse(field, item, &given[field], error))
		return false;
	if (!isnan(given[FIELD_LAMBDA] + given[FIELD_LOAD]))
		return REFUSE(error, "give lambda or load, not both");
	return true;
}

static bool add_name(GArray *partitions, const char *text, GError **error)
{
	g_autofree char *name = g_strstrip(g_strndup(text, strcspn(text, ":")));
	given_partition_t partition = { .given = record_empty() };

	if (!*name || strpbrk(name, "=,+"))
		return REFUSE(error,
			      "--partition '%s' must begin with a name, "
			      "as in a:c=8,load=1.2",
			      text);
	if (find_partition(partitions, name) >= 0)
		return REFUSE(error, "partition %s is given twice", name);
	if (partitions->len == MOST_PARTITIONS)
		return REFUSE(error, "more than %d partitions",
			      MOST_PARTITIONS);
	partition.name = g_steal_pointer(&name);
	partition.give = g_array_new(false, false, sizeof(int));
	partition.given.at[FIELD_PARTITION] = partitions->len;
	g_array_append_val(partitions, partition);
	return true;
}

static void connect_all(GArray *partitions)
{
	for (guint i = 0; i < partitions->len; i++) {
		for (guint k = 1; k < partitions->len; k++) {
			int to = (int) ((i + k) % partitions->len);

			g_array_append_val(partition_at(partitions, i)->give,
					   to);
		}
	}
}

GArray *partitions_parse(char **texts, GError **error)
{
	g_autoptr(GArray) partitions =
		g_array_new(false, false, sizeof(given_partition_t));
	bool routed = false;

	g_array_set_clear_func(partitions, clear_partition);
	for (char **text = texts; *text; text++)
		if (!add_name(partitions, *text, error))
			return NULL;
	for (int i = 0; texts[i]; i++) {
		const char *colon = strchr(texts[i], ':');
		g_auto(GStrv) items =
			g_strsplit(colon ? colon + 1 : "", ",", 0);

		for (char **item = items; *item; item++) {
			if (parse_item(partitions, i, g_strstrip(*item),
				       &routed, error))
				continue;
			g_prefix_error(error, "partition %s: ",
				       partition_at(partitions, i)->name);
			return NULL;
		}
	}
	if (!routed)
		connect_all(partitions);
	return g_steal_pointer(&partitions);
}
