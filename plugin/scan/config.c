#include "plugin/scan/config.h"

/* Pending RPCs at which we stand back, unless max_rpc_cnt is lower. */
enum {
	RPC_LIMIT = 64
};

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

static void read_settings(config_t *config, const layout_t *layout, bool quiet)
{
	const char **names =
		xcalloc(layout->partition_count + 1, sizeof(*names));
	hearing_t hearing = { .quiet = quiet };
	listener_t listener = { hear, &hearing };

	for (int i = 0; i < layout->partition_count; i++)
		names[i] = layout->partitions[i].name;
	config->settings = settings_parse(slurm_conf.sched_params, names,
					  layout->partition_count, listener);
	if (!config->settings)
		config->settings =
			idle_settings(names, layout->partition_count);
	xfree(config->option_errors);
	config->option_errors = hearing.errors;
	xfree(names);
}

static int read_rpc_limit(void)
{
	long limit = scheduler_parameter("max_rpc_cnt=");

	return limit > 0 && limit < RPC_LIMIT ? (int) limit : RPC_LIMIT;
}

static void announce(const config_t *config)
{
	if (config->option_errors)
		complain("nothing moves until the options are mended");
	else if (!config->settings->route_count)
		say("no routes, so nothing moves; to start, add "
		    "spillway_groups=PART1+PART2 to SchedulerParameters");
	else
		say("config mode=%s routes=%d", config_mode(config),
		    config->settings->route_count);
}

static void forget_settings(config_t *config)
{
	rule_free(config->rule);
	settings_free(config->settings);
	config->rule = NULL;
	config->settings = NULL;
}

bool config_read(config_t *config, const layout_t *layout, bool same_names)
{
	unsigned generation = *config->reconfigures;
	/* Nodes that come and go are no reason to repeat ourselves. */
	bool quiet = same_names && config->settings &&
		     generation == config->generation;

	forget_settings(config);
	read_settings(config, layout, quiet);
	config->rule = config->settings ? rule_create(config->settings) : NULL;
	if (!config->rule) {
		forget_settings(config);
		return false;
	}
	config->generation = generation;
	config->rpc_limit = read_rpc_limit();
	config->lets_guests_preempt = false;
	for (int i = 0; i < layout->partition_count; i++)
		if (config->settings->partitions[i].allow & ALLOW_PREEMPT)
			config->lets_guests_preempt = true;
	if (!quiet)
		announce(config);
	return true;
}

void config_read_folder(config_t *config)
{
	if (!xstrcmp(config->state_folder, slurm_conf.state_save_location))
		return;
	xfree(config->state_folder);
	config->state_folder = xstrdup(slurm_conf.state_save_location);
}

void config_free(config_t *config)
{
	forget_settings(config);
	xfree(config->option_errors);
	xfree(config->state_folder);
}

const char *config_mode(const config_t *config)
{
	return config->option_errors ? "error"
				     : settings_mode_name(config->settings);
}
