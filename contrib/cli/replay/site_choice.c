#include "contrib/cli/replay/site_choice.h"

#include "contrib/cli/command.h"
#include "contrib/cli/replay/params.h"
#include "contrib/cli/site/accounts_notes.h"
#include "contrib/cli/site/scheduler_params.h"
#include "contrib/cli/site/site_conf.h"
#include "contrib/cli/site/site_history.h"

static guint count_known(const site_t *site, const trace_t *trace)
{
	guint known = 0;

	for (guint i = 0; i < trace->partitions->len; i++)
		known += site_partition(site, (int) i)->nodes->len > 0;
	return known;
}

static void print_warnings(const GPtrArray *warnings)
{
	for (guint i = 0; i < warnings->len; i++)
		command_fail(STATUS_OK, "warning: %s",
			     (char *) warnings->pdata[i]);
}

static site_t *read_given_conf(const char *file, const trace_t *trace,
			       GError **error)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(site_t) site =
		site_read_conf(file, trace->partitions, warnings, error);

	print_warnings(warnings);
	if (!site || count_known(site, trace))
		return g_steal_pointer(&site);
	g_set_error(
		error, COMMAND_ERROR, 0,
		"%s has no nodes for any partition of the history, such as %s",
		file, (char *) trace->partitions->pdata[0]);
	return NULL;
}

/* The history may be of another cluster than this machine's. */
static site_t *read_own_conf(const trace_t *trace)
{
	g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) error = NULL;
	g_autoptr(site_t) site =
		site_read_conf(NULL, trace->partitions, warnings, &error);

	if (error)
		command_fail(STATUS_OK,
			     "warning: going on without slurm.conf: %s",
			     error->message);
	if (!site || 2 * count_known(site, trace) <= trace->partitions->len)
		return NULL;
	print_warnings(warnings);
	return g_steal_pointer(&site);
}

static bool infer_site(const char *partitions, const trace_t *trace,
		       site_t **site, GError **error)
{
	g_autoptr(sizes_t) sizes = sizes_of_trace(trace);

	if (!partitions)
		sizes_from_cluster(sizes);
	else if (!sizes_parse(sizes, partitions, error))
		return false;
	*site = site_infer(trace, sizes);
	return true;
}

static bool add_accounts(site_t *site, const char *const *files, GError **error)
{
	if (files &&
	    !(site->accounts = accounts_read(files, site->cluster_name, error)))
		return false;
	if (files && !site->has_real_nodes)
		site->enforces_associations = site->enforces_qos =
			site->enforces_limits = true;
	if (!files && site->has_database && site->cluster_name)
		site->accounts = accounts_ask(site->cluster_name);
	accounts_add_notes(site);
	return true;
}

/* Slurm's own options count too, so that one can try another backfill. */
static void add_params(site_t *site, const char *given)
{
	char *params = params_merge(site->params, given);
	backfill_options_t backfill = scheduler_params_backfill(params);

	g_free(site->params);
	site->params = params;
	backfill.merges_ends = site->backfill.merges_ends;
	if (site->backfill.interval == INFINITY &&
	    !(given && strcasestr(given, "bf_interval=")))
		site_note(site,
			  "This site runs no backfill, so none is simulated. "
			  "Spillway would bring it, unless bf_interval is -1; "
			  "to see that, add --params bf_interval=30.");
	else if (site->has_real_nodes)
		site->backfill = backfill;
}

int site_choose(const site_choice_t *choice, const trace_t *trace,
		site_t **site)
{
	g_autoptr(GError) error = NULL;

	if (choice->conf &&
	    !(*site = read_given_conf(choice->conf, trace, &error)))
		return command_fail(STATUS_FAILED, "%s", error->message);
	if (!choice->conf && !choice->partitions)
		*site = read_own_conf(trace);
	if (!*site && !infer_site(choice->partitions, trace, site, &error))
		return command_fail(STATUS_USAGE, "%s", error->message);
	if (!add_accounts(*site, choice->accounts, &error))
		return command_fail(STATUS_FAILED, "%s", error->message);
	add_params(*site, choice->params);
	return STATUS_OK;
}
