#include "plugin/record.h"

/*
 * Not the whole record: Slurm frees and replaces some of what it points to,
 * even in a try that fails.
 */
/* clang-format off */
#define JOB_FIELDS(X) \
	X(part_ptr) X(assoc_id) X(assoc_ptr) X(priority) X(bit_flags) \
	X(state_reason) X(qos_blocking_ptr) X(billable_tres) \
	X(start_time) X(end_time) X(end_time_exp) X(time_last_active) \
	X(time_limit) X(limit_set.time) \
	X(cpu_cnt) X(total_cpus) X(node_cnt_wag) \
	X(req_switch) X(best_switch) X(wait4switch_start) \
	COMPAT_JOB_FIELDS(X)

#define DETAILS_FIELDS(X) \
	X(pn_min_memory) X(orig_pn_min_memory) \
	X(cpus_per_task) X(pn_min_cpus) X(min_cpus) X(max_cpus) \
	X(min_gres_cpu) X(min_job_gres_cpu) X(num_tasks) X(min_nodes) \
	X(whole_node) X(share_res) X(core_spec)

#define JOB_STRINGS(X) \
	X(partition) X(state_desc) \
	X(tres_per_task) X(cpus_per_tres) X(mem_per_tres)
/* clang-format on */

void record_save(saved_job_t *saved, const job_record_t *job)
{
	saved->job = *job;
	saved->details = *job->details;
#define SAVE(field) saved->job.field = xstrdup(job->field);
	JOB_STRINGS(SAVE)
}

void record_forget(saved_job_t *saved)
{
#define FORGET(field) xfree(saved->job.field);
	JOB_STRINGS(FORGET)
}

static void set_string(char **field, const char *text)
{
	if (!xstrcmp(*field, text))
		return;
	xfree(*field);
	*field = xstrdup(text);
}

void record_restore(job_record_t *job, const saved_job_t *saved)
{
#define RESTORE(field) job->field = saved->job.field;
#define RESTORE_DETAIL(field) job->details->field = saved->details.field;
#define RESTORE_STRING(field) set_string(&job->field, saved->job.field);
	JOB_FIELDS(RESTORE)
	DETAILS_FIELDS(RESTORE_DETAIL)
	JOB_STRINGS(RESTORE_STRING)

	/* A split gives the two records ids and lists of their own. */
	if (job->details->feature_list == saved->details.feature_list &&
	    job->details->prefer_list == saved->details.prefer_list) {
		RESTORE_DETAIL(features_use)
		RESTORE_DETAIL(feature_list_use)
	}
	if (job->job_resrcs != saved->job.job_resrcs)
		free_job_resources(&job->job_resrcs);
}

void record_set_partition(job_record_t *job, part_record_t *partition,
			  slurmdb_assoc_rec_t *association)
{
	job->part_ptr = partition;
	set_string(&job->partition, partition->name);
	job->assoc_ptr = association;
	job->assoc_id = association ? association->id : 0;
}

bool record_find_association(const job_record_t *job, part_record_t *partition,
			     slurmdb_assoc_rec_t **association)
{
	slurmdb_assoc_rec_t wanted = { .uid = job->user_id,
				       .acct = job->account,
				       .partition = partition->name };
	bool enforced = accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS;

	*association = NULL;
	if (enforced || job->assoc_ptr)
		assoc_mgr_fill_in_assoc(acct_db_conn, &wanted,
					accounting_enforce, association, false);
	if (!*association && !enforced)
		*association = job->assoc_ptr;
	return *association || !enforced;
}
