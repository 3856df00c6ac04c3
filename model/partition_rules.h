/*
 * What the plugin and `spillway check` both make of a partition's options. The
 * values are as Slurm's parser leaves them.
 */
#ifndef SPILLWAY_PARTITION_RULES_H
#define SPILLWAY_PARTITION_RULES_H

#include <stdbool.h>
#include <stdint.h>

/* The plugin asserts that these are Slurm's. */
#define CONF_UNSET 0xfffffffeU
#define CONF_UNLIMITED 0xffffffffU
enum {
	CONF_UNSET16 = 0xfffe,
	CONF_UNLIMITED16 = 0xffff,
	CONF_OVERSUBSCRIBE_FORCE = 0x8000,
	CONF_PREEMPT_SUSPEND = 1,
	CONF_PREEMPT_REQUEUE = 2,
	CONF_PREEMPT_CANCEL = 8
};

/* OverSubscribe=FORCE:1 shares a node only with a job that it preempts. */
static inline bool oversubscribe_is_forced(uint16_t max_share)
{
	return max_share > (CONF_OVERSUBSCRIBE_FORCE | 1);
}

/* The limit of a job that gives none, in minutes or CONF_UNLIMITED. */
static inline uint32_t default_minutes(uint32_t default_time, uint32_t max_time)
{
	return default_time == CONF_UNSET ? max_time : default_time;
}

/* From the partition's OverTimeLimit and the cluster's, likewise. */
static inline uint32_t overtime_minutes(uint16_t own, uint16_t of_cluster)
{
	uint16_t minutes = own == CONF_UNSET16 ? of_cluster : own;

	return minutes == CONF_UNLIMITED16 ? CONF_UNLIMITED : minutes;
}

/* Of two rates or weights. The margin is for memory that Slurm has rounded. */
static inline bool bill_is_higher(double there, double at_home)
{
	return there > at_home * 1.001;
}

#endif
