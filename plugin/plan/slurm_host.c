#include "plugin/plan/slurm_host.h"

#include "plugin/plan/suited_nodes.h"
#include "plugin/scan/eligibility.h"
#include "plugin/scan/job_request.h"

/* Frees bitmap, and returns false if that is NULL. */
static bool move_to_set(bitstr_t *bitmap, node_set_t *nodes)
{
	if (!bitmap)
		return false;
	node_set_clear(nodes);
	bitmap_each (n, bitmap)
		node_set_add(nodes, n);
	FREE_NULL_BITMAP(bitmap);
	return true;
}

static bitstr_t *bitmap_of(const node_set_t *nodes)
{
	bitstr_t *bitmap = bit_alloc(node_record_count);

	node_set_each (n, nodes)
		bit_set(bitmap, n);
	return bitmap;
}

static bool suited_nodes(void *context, const waiter_t *waiter,
			 node_set_t *nodes)
{
	const slurm_host_t *host = context;

	return move_to_set(nodes_wanted(host->layout, waiter_job(waiter),
					&waiter->request, host->partition),
			   nodes);
}

static bool planned_nodes(void *context, const waiter_t *waiter,
			  node_set_t *nodes)
{
	(void) context;
	return move_to_set(compat_nodes_named(waiter_job(waiter)->sched_nodes),
			   nodes);
}

static uint64_t size_key(void *context, const waiter_t *waiter)
{
	(void) context;
	return job_size_key(waiter_job(waiter));
}

/* The request's limit may be the job's least time, or a partition's default. */
static void drop_reserved(void *context, const waiter_t *waiter, time_t start,
			  node_set_t *nodes)
{
	time_t limit = waiter->request.limit;
	bitstr_t *unreserved;

	(void) context;
	if (!has_reservations())
		return;
	unreserved = bit_alloc(node_record_count);
	bit_set_all(unreserved);
	compat_drop_reserved(waiter_job(waiter), start,
			     limit == NEVER ? INFINITE : limit / 60,
			     unreserved);
	if (bit_ffc(unreserved) >= 0)
		node_set_each (n, nodes)
			if (!bit_test(unreserved, n))
				node_set_remove(nodes, n);
	FREE_NULL_BITMAP(unreserved);
}

static void add_whole_switches(void *context, const waiter_t *waiter,
			       node_set_t *nodes)
{
	const slurm_host_t *host = context;
	const part_record_t *partition = host->partition->record;
	bitstr_t *bitmap;

	if (!(waiter_job(waiter)->details->whole_node & WHOLE_TOPO) &&
	    !(partition->flags & PART_FLAG_EXCLUSIVE_TOPO))
		return;
	bitmap = bitmap_of(nodes);
	compat_add_whole_switches(partition, bitmap);
	move_to_set(bitmap, nodes);
}

/* The first end among the reservations of the nodes that have begun by then. */
static time_t first_release(bitstr_t *nodes, time_t now, time_t by)
{
	slurmctld_resv_t *reservation;
	time_t first = NEVER;

	list_each (reservation, resv_list) {
		if (reservation->start_time > by ||
		    reservation->end_time <= now || !reservation->node_bitmap ||
		    !bit_overlap_any(nodes, reservation->node_bitmap))
			continue;
		/* One of cores leaves the rest of its nodes to others. */
		first = earlier(first,
				reservation->core_bitmap &&
						reservation->start_time <= now
					? now
					: reservation->end_time);
	}
	return first;
}

static time_t first_return(void *context, const node_set_t *nodes, time_t by)
{
	const slurm_host_t *host = context;
	bitstr_t *bitmap = bitmap_of(nodes);
	bool is_rebooting = bit_overlap_any(bitmap, rs_node_bitmap);
	time_t first =
		is_rebooting ? host->now : first_release(bitmap, host->now, by);

	FREE_NULL_BITMAP(bitmap);
	return first;
}

static bool has_reserved_cores(void *context, const node_set_t *nodes)
{
	slurmctld_resv_t *reservation;

	(void) context;
	list_each (reservation, resv_list) {
		if (!reservation->core_bitmap || !reservation->node_bitmap)
			continue;
		bitmap_each (n, reservation->node_bitmap)
			if (node_set_has(nodes, n))
				return true;
	}
	return false;
}

timeline_host_t slurm_host_answers(slurm_host_t *host)
{
	return (timeline_host_t){
		.suited_nodes = suited_nodes,
		.planned_nodes = planned_nodes,
		.size_key = size_key,
		.drop_reserved = drop_reserved,
		.add_whole_switches = add_whole_switches,
		.first_return = first_return,
		.has_reserved_cores = has_reserved_cores,
		.context = host,
	};
}

bool slurm_host_is_plain(const part_record_t *partition)
{
	uint32_t type = partition->cr_type | slurm_conf.select_type_param;

	return !compat_has_topology(partition) &&
	       !compat_limits_cpus_per_node(partition) && !(type & CR_SOCKET) &&
	       !(partition->flags &
		 (PART_FLAG_EXCLUSIVE_USER | PART_FLAG_EXCLUSIVE_TOPO)) &&
	       partition->min_nodes <= 1;
}

static bool is_plain_job(const job_record_t *job)
{
	const job_details_t *details = job->details;
	const multi_core_data_t *cores = details->mc_ptr;

	return !job->gres_list_req && !job->req_switch && !job->time_min &&
	       !details->feature_list && !details->req_node_bitmap &&
	       !details->contiguous && details->core_spec == NO_VAL16 &&
	       !(details->whole_node & ~WHOLE_NODE_REQUIRED) &&
	       !(job->bit_flags & SPREAD_JOB) &&
	       !(job->mcs_label &&
		 slurm_mcs_get_select((job_record_t *) job)) &&
	       !(cores && cores->ntasks_per_socket &&
		 cores->ntasks_per_socket < NO_VAL16);
}

waiter_t slurm_host_waiter(const slurm_host_t *host, const job_record_t *job)
{
	return (waiter_t){
		.job = job,
		.request =
			job_least_request(host->layout, job, host->partition),
		.eligible = eligible_since(job),
		.backfill_start = job->start_time,
		.is_planned = job->sched_nodes && job->start_time,
		.keeps_backfill_start = job->het_job_id,
		.is_preempting = job->preempt_in_progress,
		.is_plain = is_plain_job(job),
	};
}
