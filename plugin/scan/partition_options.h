/* What a partition's options come to, with the cluster's defaults filled in. */
#ifndef SPILLWAY_PARTITION_OPTIONS_H
#define SPILLWAY_PARTITION_OPTIONS_H

#include "model/partition_rules.h"
#include "plugin/util.h"

/* OverTimeLimit in minutes, or INFINITE. */
static inline uint32_t partition_overtime(const part_record_t *record)
{
	return overtime_minutes(record->over_time_limit,
				slurm_conf.over_time_limit);
}

/* How long a job may keep its nodes after its limit has run out. */
time_t partition_overrun(const part_record_t *record);

/* A partition's JOB_DEF_CPU_PER_GPU or JOB_DEF_MEM_PER_GPU, or 0. */
uint64_t partition_gpu_default(const part_record_t *record, uint16_t type);

/* Slurm's own test of this writes to the log when it fails. */
bool partition_admits_qos(const part_record_t *record, uint32_t qos_id);

#endif
