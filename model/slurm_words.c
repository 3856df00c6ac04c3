#include "model/slurm_words.h"

#include <string.h>
#include <strings.h>

/* The names that releases 22.05 to 26.05 look for. */
static const char *const words[] = {
	"allow_zero_lic",
	"assoc_limit_stop",
	"batch_sched_delay=",
	"bb_array_stage_cnt=",
	"bf_allow_magnetic_slot",
	"bf_busy_nodes",
	"bf_continue",
	"bf_hetjob_immediate",
	"bf_hetjob_prio=",
	"bf_interval=",
	"bf_job_part_count_reserve=",
	"bf_licenses",
	"bf_max_job_array_resv=",
	"bf_max_job_assoc=",
	"bf_max_job_part=",
	"bf_max_job_start=",
	"bf_max_job_test=",
	"bf_max_job_user=",
	"bf_max_job_user_part=",
	"bf_max_time=",
	"bf_min_age_reserve=",
	"bf_min_prio_reserve=",
	"bf_node_space_size=",
	"bf_one_resv_per_job",
	"bf_resolution=",
	"bf_running_job_reserve",
	"bf_topopt_enable",
	"bf_topopt_iterations=",
	"bf_window=",
	"bf_window_linear=",
	"bf_yield_interval=",
	"bf_yield_rpc_cnt=",
	"bf_yield_rpc_count=",
	"bf_yield_sleep=",
	"build_queue_timeout=",
	"correspond_after_task_cnt=",
	"default_queue_depth=",
	"defer",
	"defer_batch",
	"delay_boot=",
	"disable_hetero_steps",
	"disable_hetjob_steps",
	"disable_job_shrink",
	"enable_hetero_steps",
	"enable_hetjob_steps",
	"enable_job_state_cache",
	"enable_user_top",
	"extra_constraints",
	"ignore_constraint_validation",
	"ignore_numa",
	"ignore_prefer_validation",
	"jobs_per_user_per_hour=",
	"max_array_tasks=",
	"max_job_bf=",
	"max_rpc_cnt=",
	"max_rpc_count=",
	"max_sched_time=",
	"max_script_size=",
	"max_submit_line_size=",
	"max_switch_wait=",
	"no_backup_scheduling",
	"no_env_cache",
	"nohold_on_prolog_fail",
	"pack_serial_at_end",
	"partition_job_depth=",
	"permit_job_expansion",
	"preempt_reorder_count=",
	"preempt_strict_order",
	"preempt_youngest_first",
	"reduce_completing_frag",
	"requeue_delay=",
	"requeue_on_resume_failure",
	"requeue_setup_env_fail",
	"salloc_wait_nodes",
	"sbatch_wait_nodes",
	"sched_interval=",
	"sched_max_job_start=",
	"sched_min_interval=",
	"spec_cores_first",
	"step_retry_count=",
	"step_retry_time=",
	"time_min_as_soft_limit",
	"whole_hetjob",
	"whole_pack",
	NULL,
};

const char *slurm_word_within(const char *text)
{
	for (const char *const *word = words; *word; word++)
		if (strcasestr(text, *word))
			return *word;
	return NULL;
}

bool slurm_word_is_flag(const char *word)
{
	for (const char *const *known = words; *known; known++)
		if (!strcasecmp(word, *known))
			return true;
	return false;
}
