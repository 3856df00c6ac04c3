#include "contrib/cli/replay/sizes.h"

#include <string.h>

#include "contrib/cli/command.h"

static void add_partition(sizes_t *sizes, const char *name)
{
	g_ptr_array_add(sizes->names, g_strdup(name));
	g_ptr_array_add(sizes->sources, NULL);
	g_array_set_size(sizes->cpus, sizes->names->len);
}

sizes_t *sizes_new(void)
{
	sizes_t *sizes = g_new(sizes_t, 1);

	sizes->names = g_ptr_array_new_with_free_func(g_free);
	sizes->cpus = g_array_new(false, true, sizeof(uint32_t));
	sizes->sources = g_ptr_array_new();
	return sizes;
}

sizes_t *sizes_of_trace(const trace_t *trace)
{
	sizes_t *sizes = sizes_new();

	for (size_t i = 0; i < trace->partitions->len; i++)
		add_partition(sizes, trace->partitions->pdata[i]);
	return sizes;
}

void sizes_free(sizes_t *sizes)
{
	if (!sizes)
		return;
	g_ptr_array_unref(sizes->names);
	g_array_unref(sizes->cpus);
	g_ptr_array_unref(sizes->sources);
	g_free(sizes);
}

bool sizes_set(sizes_t *sizes, const char *name, uint32_t cpus,
	       const char *source)
{
	guint index = sizes->names->len;

	if (!g_ptr_array_find_with_equal_func(sizes->names, name, g_str_equal,
					      &index))
		add_partition(sizes, name);
	if (sizes->sources->pdata[index])
		return false;
	g_array_index(sizes->cpus, uint32_t, index) = cpus;
	sizes->sources->pdata[index] = (char *) source;
	return true;
}

/* Returns what is wrong with the item, or NULL. */
static const char *parse_item(sizes_t *sizes, const char *item)
{
	const char *equals = strrchr(item, '=');
	g_autofree char *name = NULL;
	guint64 cpus;

	if (!equals || equals == item)
		return "is not of the form NAME=CPUS";
	if (!g_ascii_string_to_unsigned(equals + 1, 10, 1, TRACE_MAX_CPUS,
					&cpus, NULL))
		return "needs a whole number of CPUs, from 1 to 100 million";
	name = g_strndup(item, equals - item);
	if (!sizes_set(sizes, name, cpus, "--partitions"))
		return "repeats a partition";
	if (sizes->names->len > TRACE_MAX_PARTITIONS)
		return "is one partition too many";
	return NULL;
}

bool sizes_parse(sizes_t *sizes, const char *text, GError **error)
{
	g_auto(GStrv) items = g_strsplit(text, ",", 0);

	for (char **item = items; *item; item++) {
		const char *fault = parse_item(sizes, g_strstrip(*item));

		if (fault)
			return REFUSE(error, "--partitions: '%s' %s", *item,
				      fault);
	}
	return true;
}
