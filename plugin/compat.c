#include "plugin/compat.h"

int compat_select_nodes(job_record_t *job)
{
#if SLURM_SINCE(24, 11)
	job_node_select_t selection = { .job_ptr = job };

	return select_nodes(&selection, false, false,
			    SLURMDB_JOB_FLAG_BACKFILL);
#else
	return select_nodes(job, false, NULL, NULL, false,
			    SLURMDB_JOB_FLAG_BACKFILL);
#endif
}

void compat_count_submit(job_record_t *job, bool add)
{
#if SLURM_SINCE(23, 11)
	(add ? acct_policy_add_job_submit
	     : acct_policy_remove_job_submit)(job, false);
#else
	(add ? acct_policy_add_job_submit : acct_policy_remove_job_submit)(job);
#endif
}

/* whole_node was one of several values before it became a set of flags. */
bool compat_wants_whole_nodes(const job_record_t *job)
{
#if SLURM_SINCE(24, 5)
	return job->details->whole_node & WHOLE_NODE_REQUIRED;
#else
	return job->details->whole_node == WHOLE_NODE_REQUIRED;
#endif
}

void compat_want_whole_nodes(job_record_t *job)
{
#if SLURM_SINCE(24, 5)
	job->details->whole_node |= WHOLE_NODE_REQUIRED;
#else
	job->details->whole_node = WHOLE_NODE_REQUIRED;
#endif
	job->details->share_res = 0;
}

bool compat_has_several_qos(const job_record_t *job)
{
#if SLURM_SINCE(24, 11)
	return job->qos_list && list_count(job->qos_list) > 1;
#else
	(void) job;
	return false;
#endif
}

bool compat_admits_account(job_record_t *job)
{
	char *account = job->assoc_ptr ? job->assoc_ptr->acct : NULL;
#if SLURM_SINCE(23, 2)
	assoc_mgr_lock_t locks = { .assoc = READ_LOCK };
	int status;

	assoc_mgr_lock(&locks);
	status = part_policy_valid_acct(job->part_ptr, account, job);
	assoc_mgr_unlock(&locks);
	return status == SLURM_SUCCESS;
#else
	char **allowed = job->part_ptr->allow_account_array;
	bool by_allow = allowed && *allowed;

	for (char **name = by_allow ? allowed
				    : job->part_ptr->deny_account_array;
	     name && *name; name++)
		if (!xstrcmp(*name, account))
			return by_allow;
	return !by_allow;
#endif
}

void compat_report_job(job_record_t *job)
{
#if SLURM_SINCE(24, 11)
	jobacct_storage_g_job_start(acct_db_conn, job);
#else
	/*
	 * A job with no row yet is left to Slurm's own thread. Asking for the
	 * row here would hold the locks, and could swap it for the last run's.
	 */
	jobacct_storage_job_start_direct(acct_db_conn, job);
#endif
}

bitstr_t *compat_nodes_named(char *names)
{
	bitstr_t *nodes = NULL;

#if SLURM_SINCE(24, 11)
	node_name2bitmap(names, true, &nodes, NULL);
#else
	node_name2bitmap(names, true, &nodes);
#endif
	return nodes;
}

void compat_drop_reserved(job_record_t *job, time_t start, bitstr_t *nodes)
{
	bitstr_t *unreserved = NULL;
	bool overlap = false;
#if SLURM_SINCE(23, 11)
	resv_exc_t cores = { 0 };
#else
	bitstr_t *cores = NULL;
#endif

	if (!resv_list || !list_count(resv_list))
		return;
	if (job_test_resv(job, &start, false, &unreserved, &cores, &overlap,
			  false))
		bit_clear_all(nodes);
	else if (unreserved)
		bit_and(nodes, unreserved);
	FREE_NULL_BITMAP(unreserved);
#if SLURM_SINCE(23, 11)
	reservation_delete_resv_exc_parts(&cores);
#else
	FREE_NULL_BITMAP(cores);
#endif
}

/*
 * slurmctld accepts heterogeneous jobs only if the scheduler's name is that of
 * stock backfill, and it looks once. Backfill does run, so have it look now, at
 * an empty request that has no connection to answer on.
 */
void compat_allow_heterogeneous_jobs(void)
{
	char backfill[] = "sched/backfill";
	char *configured = slurm_conf.schedtype;
	slurm_msg_t request;
#if SLURM_SINCE(25, 5)
	persist_conn_t nowhere = { .version = SLURM_PROTOCOL_VERSION };
#endif

	slurm_msg_t_init(&request);
	request.msg_type = REQUEST_HET_JOB_ALLOCATION;
	request.protocol_version = SLURM_PROTOCOL_VERSION;
	request.auth_uid = slurm_conf.slurm_user_id;
#if SLURM_SINCE(25, 5)
	request.pcon = &nowhere;
#endif
	slurm_conf.schedtype = backfill;
	errno = ENOTCONN; /* or the lost answer is logged as an error */
	for (slurmctld_rpc_t *rpc = slurmctld_rpcs; rpc->msg_type; rpc++)
		if (rpc->msg_type == request.msg_type)
			rpc->func(&request);
	slurm_conf.schedtype = configured;
}
