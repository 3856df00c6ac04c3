#include "plugin/scan/partition_options.h"

_Static_assert(CONF_UNSET == NO_VAL && CONF_UNLIMITED == INFINITE &&
		       CONF_UNSET16 == NO_VAL16 &&
		       CONF_UNLIMITED16 == INFINITE16 &&
		       CONF_OVERSUBSCRIBE_FORCE == SHARED_FORCE &&
		       CONF_PREEMPT_SUSPEND == PREEMPT_MODE_SUSPEND &&
		       CONF_PREEMPT_REQUEUE == PREEMPT_MODE_REQUEUE &&
		       CONF_PREEMPT_CANCEL == PREEMPT_MODE_CANCEL,
	       "model/partition_rules.h has other values than this Slurm");

/* Slurm keeps no estimate of how long an epilog takes. */
enum {
	EPILOG_SECONDS = 30
};

time_t partition_overrun(const part_record_t *record)
{
	uint32_t minutes = partition_overtime(record);

	if (minutes == INFINITE)
		return NEVER;
	return (time_t) minutes * 60 + slurm_conf.kill_wait +
	       (slurm_conf.epilog ? EPILOG_SECONDS : 0);
}

static uint64_t find_default(list_t *defaults, uint16_t type)
{
	job_defaults_t *entry;

	list_each (entry, defaults)
		if (entry->type == type)
			return entry->value;
	return 0;
}

uint64_t partition_gpu_default(const part_record_t *record, uint16_t type)
{
	uint64_t own = find_default(record->job_defaults_list, type);

	return own ? own : find_default(slurm_conf.job_defaults_list, type);
}

bool partition_admits_qos(const part_record_t *record, uint32_t qos_id)
{
	if (record->allow_qos_bitstr)
		return has_bit(record->allow_qos_bitstr, qos_id);
	return !has_bit(record->deny_qos_bitstr, qos_id);
}
