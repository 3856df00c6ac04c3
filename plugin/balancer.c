#include "plugin/balancer.h"

/* Pending RPCs at which we stand back, unless max_rpc_cnt is lower. */
enum {
	RPC_LIMIT = 64
};

balancer_t *balancer_create(void)
{
	balancer_t *balancer = xmalloc(sizeof(*balancer));

	balancer->predictor = predictor_create();
	balancer->watched_since = time(NULL);
	if (balancer->predictor)
		balancer->quotes = quotes_create();
	else
		xfree(balancer);
	return balancer;
}

static void free_partitions(balancer_t *balancer)
{
	for (int i = 0;
	     balancer->census && i < balancer->layout.partition_count; i++) {
		xfree(balancer->census[i].queue.items);
		xfree(balancer->census[i].others.items);
	}
	xfree(balancer->census);
	xfree(balancer->views);
	xfree(balancer->tuned);
	xfree(balancer->logged);
	rule_free(balancer->rule);
	settings_free(balancer->settings);
	balancer->rule = NULL;
	balancer->settings = NULL;
	layout_free(&balancer->layout);
}

void balancer_free(balancer_t *balancer)
{
	if (!balancer)
		return;
	free_partitions(balancer);
	ledger_free(&balancer->ledger);
	traffic_free(&balancer->traffic);
	predictor_free(balancer->predictor);
	quotes_free(balancer->quotes);
	xfree(balancer->guests.items);
	xfree(balancer->requeued.items);
	xfree(balancer->bookings.items);
	xfree(balancer->option_errors);
	xfree(balancer->state_folder);
	xfree(balancer);
}

typedef struct {
	char *errors;
	bool quiet;
} hearing_t;

static void hear(void *context, complaint_t kind, const char *text)
{
	hearing_t *hearing = context;

	if (kind == COMPLAINT_ERROR)
		xstrfmtcat(hearing->errors, "%s%s", hearing->errors ? "\n" : "",
			   text);
	if (hearing->quiet)
		return;
	if (kind == COMPLAINT_ERROR)
		complain("%s", text);
	else
		say("%s", text);
}

/* No routes, but still the metrics file, which tells of the error. */
static settings_t *idle_settings(const char *const *names, int count)
{
	const char *item =
		xstrcasestr(slurm_conf.sched_params, "spillway_metrics_file=");
	char *only = item ? xstrndup(item, strcspn(item, ",")) : NULL;
	hearing_t hearing = { .quiet = true };
	listener_t listener = { hear, &hearing };
	settings_t *settings = settings_parse(only, names, count, listener);

	if (!settings)
		settings = settings_parse(NULL, names, count, listener);
	xfree(hearing.errors);
	xfree(only);
	return settings;
}

static void read_settings(balancer_t *balancer, bool quiet)
{
	const layout_t *layout = &balancer->layout;
	const char **names =
		xcalloc(layout->partition_count + 1, sizeof(*names));
	hearing_t hearing = { .quiet = quiet };
	listener_t listener = { hear, &hearing };

	for (int i = 0; i < layout->partition_count; i++)
		names[i] = layout->partitions[i].name;
	balancer->settings = settings_parse(slurm_conf.sched_params, names,
					    layout->partition_count, listener);
	if (!balancer->settings)
		balancer->settings =
			idle_settings(names, layout->partition_count);
	xfree(balancer->option_errors);
	balancer->option_errors = hearing.errors;
	xfree(names);
}

static int read_rpc_limit(void)
{
	long limit = scheduler_parameter("max_rpc_cnt=");

	return limit > 0 && limit < RPC_LIMIT ? (int) limit : RPC_LIMIT;
}

static void announce(const balancer_t *balancer)
{
	if (balancer->option_errors)
		complain("nothing moves until the options are mended");
	else if (!balancer->settings->route_count)
		say("no routes, so nothing moves; to start, add "
		    "spillway_groups=PART1+PART2 to SchedulerParameters");
	else
		say("config mode=%s routes=%d", balancer_mode(balancer),
		    balancer->settings->route_count);
}

/* Returns whether the partitions have the names that they had. */
static bool inherit(balancer_t *balancer, const balancer_t *old)
{
	int count = balancer->layout.partition_count;
	bool same = count == old->layout.partition_count;

	balancer->census = xcalloc(count + 1, sizeof(*balancer->census));
	balancer->views = xcalloc(count + 1, sizeof(*balancer->views));
	balancer->tuned = xcalloc(count + 1, sizeof(*balancer->tuned));
	balancer->logged = xcalloc(count + 1, sizeof(*balancer->logged));
	for (int i = 0; i < count; i++) {
		const char *name = balancer->layout.partitions[i].name;
		int before = layout_find(&old->layout, name, strlen(name));

		balancer->tuned[i].knobs = KNOBS_UNTUNED;
		same &= before == i;
		if (before < 0)
			continue;
		balancer->tuned[i] = old->tuned[before];
		balancer->logged[i] = old->logged[before];
		balancer->views[i].donor = old->views[before].donor;
	}
	return same;
}

bool balancer_configure(balancer_t *balancer, unsigned configuration)
{
	balancer_t old = *balancer;
	bool same_names, quiet;

	layout_build(&balancer->layout);
	same_names = inherit(balancer, &old);
	/* Nodes that come and go are no reason to repeat ourselves. */
	quiet = same_names && old.settings &&
		configuration == old.configuration;
	free_partitions(&old);
	array_each (entry, balancer->ledger.entries) {
		entry->settled = false;
		if (!same_names)
			entry->partition = -1;
	}

	read_settings(balancer, quiet);
	balancer->rule =
		balancer->settings ? rule_create(balancer->settings) : NULL;
	if (!balancer->rule) {
		free_partitions(balancer);
		return false;
	}
	balancer->configuration = configuration;
	balancer->rpc_limit = read_rpc_limit();
	if (!quiet)
		announce(balancer);
	return true;
}

void balancer_set_knobs(balancer_t *balancer)
{
	for (int i = 0; i < balancer->layout.partition_count; i++) {
		balancer->views[i].knobs =
			settings_knobs(&balancer->settings->partitions[i],
				       balancer->tuned[i].knobs,
				       balancer->views[i].capacity.cpus);
		balancer->census[i].in_force = rule_knobs_in_force(
			balancer->settings, balancer->views, balancer->now, i);
	}
}

const char *balancer_state(const balancer_t *balancer, int index)
{
	const partition_view_t *view = &balancer->views[index];
	knobs_t knobs = balancer->census[index].in_force;
	double level = rule_level(view);
	double margin =
		view->donor ? balancer->settings->partitions[index].hysteresis
			    : 0;

	if (!view->up)
		return "down";
	if (level > knobs.t2 - margin)
		return "donor";
	return level < knobs.t1 ? "receiver" : "neutral";
}

const char *balancer_mode(const balancer_t *balancer)
{
	return balancer->option_errors ? "error"
				       : settings_mode_name(balancer->settings);
}

const char *balancer_model(tuner_status_t status)
{
	static const char *const names[] = { [TUNER_COLD] = "cold",
					     [TUNER_TUNED] = "tuned",
					     [TUNER_SATURATED] = "saturated",
					     [TUNER_FAILED] = "failed" };

	return names[status];
}
