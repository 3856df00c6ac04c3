/* What slurm.conf says to the plugin. Reading it needs the read locks. */
#ifndef SPILLWAY_CONFIG_H
#define SPILLWAY_CONFIG_H

#include "model/rule.h"
#include "plugin/scan/layout.h"

typedef struct {
	const _Atomic unsigned *reconfigures; /* slurmctld's, so far */
	unsigned generation;  /* their number when this was read */
	settings_t *settings; /* without routes if the options have an error */
	rule_t *rule;	      /* for those settings */
	char *option_errors;
	char *state_folder;
	int rpc_limit;
	bool lets_guests_preempt; /* in any receiver */
} config_t;

/*
 * Reads the options for the layout's partitions, and logs what they come to
 * unless nothing is new. Returns false, with no settings, when out of memory.
 */
bool config_read(config_t *config, const layout_t *layout, bool same_names);
void config_read_folder(config_t *config);
void config_free(config_t *config);

/* "on", "observe", "off" or "error" */
const char *config_mode(const config_t *config);

static inline bool config_is_outdated(const config_t *config)
{
	return *config->reconfigures != config->generation;
}

/* Whether slurmctld has so many requests to serve that we should stand back. */
static inline bool config_is_crowded(const config_t *config)
{
	return GLANCE(slurmctld_config.server_thread_count) >=
	       config->rpc_limit;
}

#endif
