#include "contrib/cli/check/conf/gather.h"

#include "contrib/cli/check/conf/names.h"

typedef struct {
	const char *severity, *code;
	char *text;
	GPtrArray *partitions;
} shared_t;

static void free_shared(void *item)
{
	shared_t *shared = item;

	g_free(shared->text);
	g_ptr_array_unref(shared->partitions);
	g_free(shared);
}

gathering_t *gather_new(void)
{
	return g_ptr_array_new_with_free_func(free_shared);
}

static gboolean has_text(const void *shared, const void *text)
{
	return g_str_equal(((const shared_t *) shared)->text, text);
}

void gather(gathering_t *gathering, const char *severity, const char *code,
	    const char *partition, const char *format, ...)
{
	g_autofree char *text = NULL;
	shared_t *shared;
	va_list args;
	guint at;

	va_start(args, format);
	text = g_strdup_vprintf(format, args);
	va_end(args);
	if (g_ptr_array_find_with_equal_func(gathering, text, has_text, &at)) {
		shared = gathering->pdata[at];
	} else {
		shared = g_new(shared_t, 1);
		*shared = (shared_t){ severity, code, g_steal_pointer(&text),
				      g_ptr_array_new() };
		g_ptr_array_add(gathering, shared);
	}
	g_ptr_array_add(shared->partitions, (void *) partition);
}

void gather_report(gathering_t *gathering, json_object *findings,
		   const char *before)
{
	for (guint i = 0; i < gathering->len; i++) {
		const shared_t *shared = gathering->pdata[i];
		g_autofree char *names = names_in_brief(shared->partitions);

		json_object_object_add(
			findings_add(findings, shared->severity, shared->code,
				     "%s%s%s", before, names, shared->text),
			"partitions", names_to_json(shared->partitions));
	}
	g_ptr_array_unref(gathering);
}
