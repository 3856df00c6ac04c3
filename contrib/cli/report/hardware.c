#include "contrib/cli/report/hardware.h"

#include "contrib/cli/command.h"
#include "contrib/cli/conf_reader.h"
#include "contrib/cli/replay/sizes.h"
#include "contrib/cli/site/site_conf.h"
#include "contrib/cli/trace/host_list.h"

typedef struct {
	GHashTable *by_name; /* to a place in indexes */
	GArray *listed;
} naming_t;

static void add_if_known(const char *name, void *context)
{
	naming_t *naming = context;
	const int *node = g_hash_table_lookup(naming->by_name, name);

	if (node)
		g_array_append_val(naming->listed, *node);
}

static void find_listed_nodes(hardware_t *hardware, const trace_t *trace)
{
	g_autofree char *complaints = NULL;
	g_autoptr(json_object) conf =
		conf_reader_ask("describe", hardware->site->file, &complaints);
	g_autoptr(GHashTable) by_name =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	naming_t naming = { by_name, hardware->listed };
	json_object *names = document_member(conf, "node_names"), *name;

	for (int node = 0; node < (int) hardware->site->nodes->len &&
			   (name = document_item(names, node));
	     node++)
		g_hash_table_insert(by_name,
				    (char *) json_object_get_string(name),
				    g_memdup2(&node, sizeof(node)));
	for (guint i = 1; i < trace->node_lists->len; i++) {
		span_t *list = &hardware->lists[i];

		list->first = hardware->listed->len;
		host_list_expand(trace->node_lists->pdata[i], add_if_known,
				 &naming);
		list->count = hardware->listed->len - list->first;
	}
	hardware->has_nodes = hardware->listed->len > 0;
}

static void make_pools(site_t *site, const resources_t *sizes)
{
	for (int i = 0; i < (int) site->partitions->len; i++) {
		site_partition_t *partition = site_partition(site, i);

		g_array_set_size(partition->nodes, 0);
		partition->size = (resources_t){ 0 };
		partition->whole_nodes = false;
		if (sizes[i].cpus > 0)
			site_join(site, i,
				  site_add_nodes(
					  site,
					  (node_kind_t){ .size = sizes[i],
							 .has_unknown_features =
								 true },
					  1));
	}
}

/* For a history that does not say which nodes its jobs had. */
static void pool_nodes(site_t *site)
{
	resources_t *sizes = g_new0(resources_t, site->partitions->len + 1);

	for (int i = 0; i < (int) site->partitions->len; i++)
		sizes[i] = site_partition(site, i)->size;
	make_pools(site, sizes);
	g_free(sizes);
}

static site_t *site_of_sizes(const trace_t *trace, const char *partitions,
			     GError **error)
{
	g_autoptr(sizes_t) given = sizes_of_trace(trace);
	site_t *site;

	if (partitions && !sizes_parse(given, partitions, error))
		return NULL;
	site = site_new();
	for (guint i = 0; i < given->names->len; i++)
		site_partition(site,
			       site_add_partition(site, given->names->pdata[i]))
			->size.cpus = g_array_index(given->cpus, uint32_t, i);
	return site;
}

/* A history from a file may be of another cluster than this machine's. */
static bool knows_history(const site_t *site, const trace_t *trace)
{
	guint known = 0;

	for (guint i = 0; i < trace->partitions->len; i++)
		known += site_partition(site, (int) i)->nodes->len > 0;
	return 2 * known >= trace->partitions->len;
}

static site_t *read_own_conf(const trace_t *trace)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(site_t) site =
		site_read_conf(NULL, trace->partitions, NULL, &error);

	if (error)
		command_fail(STATUS_OK,
			     "warning: going on without slurm.conf: %s",
			     error->message);
	return site && knows_history(site, trace) ? g_steal_pointer(&site)
						  : NULL;
}

static void warn_of_error(void *context G_GNUC_UNUSED, complaint_t kind,
			  const char *text)
{
	if (kind != COMPLAINT_WARNING)
		command_fail(STATUS_OK,
			     "warning: going on without the routes: %s", text);
}

static settings_t *read_settings(const site_t *site)
{
	g_autofree const char **names =
		g_new0(const char *, site->partitions->len + 1);

	for (int i = 0; i < (int) site->partitions->len; i++)
		names[i] = site_partition(site, i)->name;
	return settings_parse(site->params, names, (int) site->partitions->len,
			      (listener_t){ warn_of_error, NULL });
}

hardware_t *hardware_read(const trace_t *trace, const char *conf,
			  const char *partitions, GError **error)
{
	site_t *site =
		conf ? site_read_conf(conf, trace->partitions, NULL, error)
		: partitions ? NULL
			     : read_own_conf(trace);
	hardware_t *hardware;

	if (!site &&
	    (conf || !(site = site_of_sizes(trace, partitions, error))))
		return NULL;
	hardware = g_new(hardware_t, 1);
	*hardware = (hardware_t){
		.site = site,
		.settings = site->params ? read_settings(site) : NULL,
		.lists = g_new0(span_t, trace->node_lists->len),
		.listed = g_array_new(false, false, sizeof(int)),
	};
	if (site->file)
		find_listed_nodes(hardware, trace);
	if (!hardware->has_nodes)
		pool_nodes(site);
	return hardware;
}

void hardware_free(hardware_t *hardware)
{
	site_free(hardware->site);
	settings_free(hardware->settings);
	g_free(hardware->lists);
	g_array_unref(hardware->listed);
	g_free(hardware);
}

int hardware_partition(hardware_t *hardware, const char *name)
{
	int index = site_find_partition(hardware->site, name);

	return index < 0 ? site_add_partition(hardware->site, name) : index;
}

const int *hardware_nodes(const hardware_t *hardware, const trace_job_t *job,
			  int partition, uint32_t *count)
{
	const GArray *pool = site_partition(hardware->site, partition)->nodes;
	span_t list = hardware->lists[job->node_list];

	*count = hardware->has_nodes ? list.count : pool->len;
	return hardware->has_nodes
		       ? &g_array_index(hardware->listed, int, list.first)
		       : (const int *) pool->data;
}

const partition_settings_t *hardware_settings(const hardware_t *hardware,
					      int partition)
{
	const settings_t *settings = hardware->settings;

	return settings && partition >= 0 &&
			       partition < settings->partition_count
		       ? &settings->partitions[partition]
		       : NULL;
}

static bool lends_through(const partition_settings_t *owner, int partition)
{
	for (int i = 0; owner->via && i < owner->door_count; i++)
		if (owner->doors[i] == partition)
			return owner->take_count > 0;
	return false;
}

bool hardware_is_guest_partition(const hardware_t *hardware, int partition)
{
	const partition_settings_t *owner;

	for (int i = 0; (owner = hardware_settings(hardware, i)); i++)
		if (i != partition && lends_through(owner, partition))
			return true;
	return false;
}

static int by_number(const void *a, const void *b)
{
	return *(const int *) a - *(const int *) b;
}

static bool has_its_nodes(const hardware_t *hardware, int owner,
			  const trace_job_t *job)
{
	GArray *own = site_partition(hardware->site, owner)->nodes;
	uint32_t count;
	const int *nodes = hardware_nodes(hardware, job, owner, &count);

	for (uint32_t i = 0; i < count; i++)
		if (!g_array_binary_search(own, &nodes[i], by_number, NULL))
			return false;
	return true;
}

/*
 * Of owners that share the nodes, it is the first on the routes of home. A
 * route may be gone by now, so the others come after those.
 */
int hardware_owner(const hardware_t *hardware, const trace_job_t *job, int home)
{
	const partition_settings_t *donor = hardware_settings(hardware, home);
	const partition_settings_t *owner;
	bool is_placed = hardware->lists[job->node_list].count > 0;
	int best = job->ran_in, best_place = INT_MAX, count = 0;

	owner = hardware_settings(hardware, job->ran_in);
	if (donor && owner && !owner->via &&
	    settings_gives_to(donor, job->ran_in))
		return job->ran_in;
	for (int i = 0; (owner = hardware_settings(hardware, i)); i++) {
		int place = donor ? settings_place(donor, i) : INT_MAX;

		if (i == home || !lends_through(owner, job->ran_in) ||
		    !has_its_nodes(hardware, i, job))
			continue;
		if (!count++ || place < best_place) {
			best = i;
			best_place = place;
		}
	}
	return is_placed || count == 1 ? best : job->ran_in;
}

int hardware_only_donor(const hardware_t *hardware, int owner)
{
	const partition_settings_t *donor;
	const partition_settings_t *receiver =
		hardware_settings(hardware, owner);

	if (!receiver || receiver->take_count != 1)
		return -1;
	for (int i = 0; (donor = hardware_settings(hardware, i)); i++)
		if (settings_gives_to(donor, owner))
			return i;
	return -1;
}
