#include "contrib/cli/trace/catalog.h"

#include <string.h>

#include "contrib/cli/trace/overlap.h"

/* Jobs come in runs of like ones, so the last entry is tried first. */
typedef struct {
	GArray *entries;
	GHashTable *indexes; /* by a copy of the entry */
	GEqualFunc are_equal;
	uint32_t last;
} list_t;

struct catalog {
	list_t needs, owners;
	GHashTable *names; /* as written, to the interned name */
	GHashTable *numbered_owners;
	GPtrArray *node_lists;
	GHashTable *node_list_indexes;
};

static void *as_pointer(uint64_t number)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): it is never followed. */
	return GSIZE_TO_POINTER(number);
}

static guint hash_parts(const uint64_t *parts, size_t count)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < count; i++)
		hash = overlap_mix(hash, parts[i]);
	return hash;
}

static guint hash_needs(const void *entry)
{
	const trace_needs_t *needs = entry;
	const uint64_t parts[] = { needs->memory,
				   needs->gpus,
				   needs->nodes,
				   needs->asked_nodes,
				   (uintptr_t) needs->gpu_type,
				   (uintptr_t) needs->constraint,
				   (uintptr_t) needs->partitions };

	return hash_parts(parts, G_N_ELEMENTS(parts));
}

static gboolean are_equal_needs(const void *first, const void *second)
{
	const trace_needs_t *a = first, *b = second;

	return a->memory == b->memory && a->gpus == b->gpus &&
	       a->nodes == b->nodes && a->asked_nodes == b->asked_nodes &&
	       a->gpu_type == b->gpu_type && a->constraint == b->constraint &&
	       a->partitions == b->partitions;
}

static guint hash_owner(const void *entry)
{
	const trace_owner_t *owner = entry;
	const uint64_t parts[] = { (uintptr_t) owner->user,
				   (uintptr_t) owner->group,
				   (uintptr_t) owner->account,
				   (uintptr_t) owner->qos };

	return hash_parts(parts, G_N_ELEMENTS(parts));
}

static gboolean are_equal_owners(const void *a, const void *b)
{
	return !memcmp(a, b, sizeof(trace_owner_t));
}

/* entries has only that of which nothing is known. */
static list_t list_of(GArray *entries, GHashFunc hash, GEqualFunc are_equal)
{
	list_t list = { .entries = entries,
			.indexes = g_hash_table_new_full(hash, are_equal,
							 g_free, NULL),
			.are_equal = are_equal };

	g_hash_table_insert(list.indexes,
			    g_malloc0(g_array_get_element_size(entries)), NULL);
	return list;
}

static uint32_t index_in(list_t *list, const void *entry, size_t size)
{
	void *index;

	if (list->are_equal(entry, list->entries->data + list->last * size))
		return list->last;
	if (!g_hash_table_lookup_extended(list->indexes, entry, NULL, &index)) {
		index = as_pointer(list->entries->len);
		g_array_append_vals(list->entries, entry, 1);
		g_hash_table_insert(list->indexes, g_memdup2(entry, size),
				    index);
	}
	list->last = GPOINTER_TO_UINT(index);
	return list->last;
}

catalog_t *catalog_new(trace_t *trace)
{
	catalog_t *catalog = g_new(catalog_t, 1);

	*catalog = (catalog_t){
		.needs = list_of(trace->needs, hash_needs, are_equal_needs),
		.owners = list_of(trace->owners, hash_owner, are_equal_owners),
		.names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					       NULL),
		.numbered_owners = g_hash_table_new(NULL, NULL),
		.node_lists = trace->node_lists,
		.node_list_indexes = g_hash_table_new(g_str_hash, g_str_equal),
	};
	return catalog;
}

void catalog_free(catalog_t *catalog)
{
	g_hash_table_unref(catalog->needs.indexes);
	g_hash_table_unref(catalog->owners.indexes);
	g_hash_table_unref(catalog->names);
	g_hash_table_unref(catalog->numbered_owners);
	g_hash_table_unref(catalog->node_list_indexes);
	g_free(catalog);
}

uint32_t catalog_needs(catalog_t *catalog, const trace_needs_t *needs)
{
	return index_in(&catalog->needs, needs, sizeof(*needs));
}

static const char *intern_without_id(const char *text)
{
	g_autofree char *name = g_strdup(text);
	char *id = strrchr(name, '(');

	if (id && id > name &&
	    !strcmp(id + 1 + strspn(id + 1, "0123456789"), ")"))
		*id = '\0';
	return g_intern_string(name);
}

static const char *intern(catalog_t *catalog, const char *text,
			  const char *last)
{
	const char *name;

	if (!text)
		return NULL;
	if (last && !strcmp(text, last))
		return last;
	name = g_hash_table_lookup(catalog->names, text);
	if (!name) {
		name = intern_without_id(text);
		g_hash_table_insert(catalog->names, g_strdup(text),
				    (char *) name);
	}
	return name;
}

uint32_t catalog_owner(catalog_t *catalog, trace_owner_t names)
{
	list_t *owners = &catalog->owners;
	trace_owner_t last =
		g_array_index(owners->entries, trace_owner_t, owners->last);
	trace_owner_t owner = {
		.user = intern(catalog, names.user, last.user),
		.group = intern(catalog, names.group, last.group),
		.account = intern(catalog, names.account, last.account),
		.qos = intern(catalog, names.qos, last.qos),
	};

	return index_in(owners, &owner, sizeof(owner));
}

static uint32_t add_numbered_owner(catalog_t *catalog, uint32_t user,
				   uint32_t group)
{
	g_autofree char *user_name =
		user ? g_strdup_printf("%u", user - 1) : NULL;
	g_autofree char *group_name =
		group ? g_strdup_printf("%u", group - 1) : NULL;

	return catalog_owner(catalog, (trace_owner_t){ .user = user_name,
						       .group = group_name });
}

uint32_t catalog_numbered_owner(catalog_t *catalog, uint32_t user,
				uint32_t group)
{
	void *key = as_pointer(overlap_mix(0, (uint64_t) group << 32 | user));
	void *index = g_hash_table_lookup(catalog->numbered_owners, key);

	if (!index && (user || group)) {
		index = as_pointer(add_numbered_owner(catalog, user, group));
		g_hash_table_insert(catalog->numbered_owners, key, index);
	}
	return GPOINTER_TO_UINT(index);
}

bool catalog_has_name(const catalog_t *catalog, const char *name)
{
	return g_hash_table_contains(catalog->names, name);
}

uint32_t catalog_node_list(catalog_t *catalog, const char *text)
{
	void *index = g_hash_table_lookup(catalog->node_list_indexes, text);

	if (!index) {
		char *copy = g_strdup(text);

		index = as_pointer(catalog->node_lists->len);
		g_ptr_array_add(catalog->node_lists, copy);
		g_hash_table_insert(catalog->node_list_indexes, copy, index);
	}
	return GPOINTER_TO_UINT(index);
}
