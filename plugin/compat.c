#include "plugin/compat.h"

#if SLURM_SINCE(23, 11)
#include "src/common/extra_constraints.h"
typedef resv_exc_t reserved_cores_t;
#define free_reserved reservation_delete_resv_exc_parts
#else
typedef bitstr_t *reserved_cores_t;
#define free_reserved(cores) FREE_NULL_BITMAP(*(cores))
#endif

static void find_reserved(job_record_t *job, time_t start, bitstr_t *nodes,
			  reserved_cores_t *cores)
{
	bitstr_t *unreserved = NULL;
	bool overlap = false;

	if (!has_reservations())
		return;
	if (job_test_resv(job, &start, false, &unreserved, cores, &overlap,
			  false))
		bit_clear_all(nodes);
	else if (unreserved)
		bit_and(nodes, unreserved);
	FREE_NULL_BITMAP(unreserved);
}

/* Slurm's test may hold the job, or look up its reservation and report that. */
void compat_drop_reserved(const job_record_t *job, time_t start,
			  uint32_t minutes, bitstr_t *nodes)
{
	reserved_cores_t cores = { 0 };
	job_record_t copy = *job;

	copy.time_limit = minutes;
	if (copy.resv_name && !copy.resv_ptr && resv_list)
		copy.resv_ptr = copy.resv_list ? list_peek(copy.resv_list)
					       : find_resv_name(copy.resv_name);
	if (copy.resv_name && !copy.resv_ptr) {
		bit_clear_all(nodes);
		return;
	}
	if (copy.resv_ptr)
		copy.resv_id = copy.resv_ptr->resv_id;
	find_reserved(&copy, start, nodes, &cores);
	free_reserved(&cores);
}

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

int compat_select_test(job_record_t *job, bitstr_t *nodes, uint32_t least,
		       uint32_t most, uint32_t wanted, uint16_t mode,
		       list_t *victims)
{
	list_t *chosen = NULL;
	reserved_cores_t cores = { 0 };
	int status = SLURM_ERROR;

	if (mode == SELECT_MODE_RUN_NOW)
		find_reserved(job, time(NULL), nodes, &cores);
	if ((uint32_t) bit_set_count(nodes) >= least)
#if SLURM_SINCE(24, 11)
		status =
			select_g_job_test(job, nodes, least, most, wanted, mode,
					  victims, &chosen, &cores, NULL);
#elif SLURM_SINCE(23, 11)
		status = select_g_job_test(job, nodes, least, most, wanted,
					   mode, victims, &chosen, &cores);
#else
		status = select_g_job_test(job, nodes, least, most, wanted,
					   mode, victims, &chosen, cores);
#endif
	FREE_NULL_LIST(chosen);
	free_reserved(&cores);
	return status;
}

void compat_free_priorities(job_record_t *job)
{
#if SLURM_SINCE(24, 5)
	if (COMPAT_PRIORITIES(job)) {
		xfree(COMPAT_PRIORITIES(job)->priority_array);
#if SLURM_SINCE(24, 11)
		xfree(COMPAT_PRIORITIES(job)->priority_array_names);
#else
		xfree(COMPAT_PRIORITIES(job)->priority_array_parts);
#endif
	}
#endif
	xfree(COMPAT_PRIORITIES(job));
}

void compat_split_task(job_record_t *job)
{
	job_array_pre_sched(job);
#if SLURM_SINCE(24, 11)
	job_array_post_sched(job, true);
#else
	job_array_post_sched(job);
#endif
}

#if !SLURM_SINCE(23, 11)
static void call_item(void *item)
{
	(*(void (**)(void)) item)();
}
#endif

/*
 * A sched plugin hears of a reconfigure only when it is over. But its first
 * step frees the old options, and among them a list that only clients fill.
 */
void compat_before_reconfigure(void (*notify)(void))
{
#if SLURM_SINCE(23, 11)
	(void) notify;
#else
	static void (*waiting)(void);
	list_t **list = (list_t **) &slurm_conf.select_conf_key_pairs;

	if (!notify) {
		FREE_NULL_LIST(*list);
	} else if (!*list) {
		waiting = notify;
		*list = list_create(call_item);
		list_append(*list, &waiting);
	}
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

uint8_t compat_with_whole_nodes(uint8_t whole_node)
{
	return (SLURM_SINCE(24, 5) ? whole_node : 0) | WHOLE_NODE_REQUIRED;
}

uint8_t compat_with_other_users_off(uint8_t whole_node)
{
#if !SLURM_SINCE(24, 5)
	if (whole_node)
		return whole_node == WHOLE_NODE_MCS ? 0 : whole_node;
#endif
	return whole_node | WHOLE_NODE_USER;
}

bool compat_has_topology(const part_record_t *partition)
{
#if SLURM_SINCE(25, 5)
	return partition->topology_idx ||
	       topology_get_plugin_id() != TOPOLOGY_PLUGIN_FLAT;
#else
	const char *plugin = slurm_conf.topology_plugin;

	(void) partition;
	return plugin && !strstr(plugin, "none") && !strstr(plugin, "default");
#endif
}

void compat_add_whole_switches(const part_record_t *partition, bitstr_t *nodes)
{
	(void) partition;
#if SLURM_SINCE(25, 5)
	topology_g_whole_topo(nodes, partition->topology_idx);
#elif SLURM_SINCE(24, 5)
	topology_g_whole_topo(nodes);
#else
	(void) nodes;
#endif
}

bool compat_comes_with_the_node(const gres_state_t *gres)
{
#if SLURM_SINCE(23, 2)
	if (gres->config_flags & GRES_CONF_EXPLICIT)
		return false;
#endif
	return !gres_id_shared(gres->config_flags);
}

bool compat_limits_cpus_per_node(const part_record_t *partition)
{
#if SLURM_SINCE(23, 2)
	if (partition->max_cpus_per_socket != INFINITE)
		return true;
#endif
	return partition->max_cpus_per_node != INFINITE;
}

bool compat_meets_extra(const job_record_t *job, node_record_t *node)
{
#if SLURM_SINCE(23, 11)
	return !job->extra_constraints ||
	       extra_constraints_test(job->extra_constraints, node->extra_data);
#else
	(void) job, (void) node;
	return true;
#endif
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

/*
 * slurmctld accepts heterogeneous jobs only if the scheduler's name is that of
 * stock backfill, and it looks once. Backfill does run, so have it look now, at
 * an empty request that has no connection to answer on.
 */
void compat_allow_heterogeneous_jobs(void)
{
	char backfill[] = "sched/backfill";
	char *configured = slurm_conf.schedtype;
	log_options_t only_errors = LOG_OPTS_INITIALIZER;
	slurm_msg_t request;
#if SLURM_SINCE(25, 5)
	persist_conn_t nowhere = { .version = SLURM_PROTOCOL_VERSION };
#endif

	only_errors.stderr_level = only_errors.syslog_level =
		only_errors.logfile_level = LOG_LEVEL_ERROR;
	slurm_msg_t_init(&request);
	request.msg_type = REQUEST_HET_JOB_ALLOCATION;
	request.protocol_version = SLURM_PROTOCOL_VERSION;
	request.auth_uid = slurm_conf.slurm_user_id;
#if SLURM_SINCE(25, 11)
	request.pcon = &nowhere;
#elif SLURM_SINCE(25, 5)
	request.conn = &nowhere;
#endif
	slurm_conf.schedtype = backfill;
	/* Its two lines about the request would look like a fault. */
	log_alter(only_errors, LOG_DAEMON, NULL);
	errno = ENOTCONN; /* or the lost answer is logged as an error */
	for (slurmctld_rpc_t *rpc = slurmctld_rpcs; rpc->msg_type; rpc++)
		if (rpc->msg_type == request.msg_type)
			rpc->func(&request);
	update_logging();
	slurm_conf.schedtype = configured;
}
