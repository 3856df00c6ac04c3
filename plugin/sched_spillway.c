/* The entry points. The plugin loads stock backfill, and works beside it. */
#include "plugin/thread.h"
#include "plugin/util.h"

const char plugin_name[] = "Spillway: backfill that balances partitions";
const char plugin_type[] = "sched/spillway";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/* What it was built for, as text that `spillway check` finds in the file. */
__attribute__((used)) static const char built_for[] =
	"spillway-built-for=" SLURM_RELEASE;

int init(void);
void fini(void);
int sched_p_reconfig(void);

static plugin_context_t *backfill;
static int (*backfill_reconfig)(void);

int init(void)
{
	static const char *symbols[] = { "sched_p_reconfig" };

	if (!backfill)
		backfill = plugin_context_create("sched", "sched/backfill",
						 (void **) &backfill_reconfig,
						 symbols, sizeof(symbols));
	/* No guest is safe without its plan. The main scheduler runs on. */
	if (!backfill) {
		complain("cannot load sched/backfill; nothing moves");
		return SLURM_SUCCESS;
	}
	compat_allow_heterogeneous_jobs();
	if (!slurmctld_config.scheduling_disabled)
		thread_start();
	return SLURM_SUCCESS;
}

void fini(void)
{
	thread_stop();
	if (backfill)
		plugin_context_destroy(backfill);
	backfill = NULL;
}

int sched_p_reconfig(void)
{
	thread_reconfigure();
	return backfill ? backfill_reconfig() : SLURM_SUCCESS;
}
