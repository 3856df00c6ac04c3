#include "plugin/gate.h"

#include <unistd.h>

#include "plugin/standing.h"

static const double SLICE_SECONDS = 0.01;
enum {
	PAUSE_MICROSECONDS = 250
};

static void unlock(gate_t *gate)
{
	if (gate->locked)
		counted_unlock(&gate->balancer->counters, HOLD_WRITE);
	gate->locked = false;
}

static bool lock(gate_t *gate)
{
	balancer_t *balancer = gate->balancer;

	if (gate->locked || gate->stale)
		return gate->locked;
	if (!gate->plan)
		gate->plan = plan_create(balancer);
	counted_lock(&balancer->counters, HOLD_WRITE);
	gate->locked = true;
	gate->stale = slurmctld_config.shutdown_time ||
		      *gate->configuration != balancer->configuration ||
		      !layout_attach(&balancer->layout) ||
		      !plan_begin(gate->plan);
	if (gate->stale)
		unlock(gate);
	return gate->locked;
}

void gate_yield(gate_t *gate)
{
	if (!gate->locked ||
	    (!compat_accounting_is_closing() &&
	     stopwatch() - gate->balancer->counters.locked_at < SLICE_SECONDS))
		return;
	unlock(gate);
	usleep(PAUSE_MICROSECONDS);
}

void gate_close(gate_t *gate)
{
	unlock(gate);
	plan_free(gate->plan);
	gate->plan = NULL;
}

time_t gate_hole_end(gate_t *gate, int receiver)
{
	const layout_t *layout = &gate->balancer->layout;
	time_t end = 0;

	gate_yield(gate);
	if (!lock(gate))
		return NEVER;
	plan_partition(gate->plan, receiver);
	array_each (n, layout->partitions[receiver].nodes)
		if (layout->nodes[*n].usable &&
		    node_free(&layout->nodes[*n]).cpus > 0)
			end = MAX(end, plan_node_needed(gate->plan, *n));
	return end;
}

static bool is_as_scanned(const balancer_t *balancer, const move_t *move,
			  const job_record_t *job)
{
	return job &&
	       job->part_ptr ==
		       balancer->layout.partitions[move->from].record &&
	       !standing_blocked(job, time(NULL)) &&
	       !standing_pinned(job,
				&balancer->settings->partitions[move->from]) &&
	       request_shape(job) ==
		       balancer_entry(balancer, move->job->id)->shape;
}

bool gate_try(gate_t *gate, const move_t *move, bool start, attempt_t *attempt)
{
	const balancer_t *balancer = gate->balancer;
	entry_t *entry = balancer_entry(balancer, move->job->id);

	*attempt = (attempt_t){
		.balancer = balancer,
		.layout = &balancer->layout,
		.home = &balancer->layout.partitions[move->from],
		.receiver = &balancer->layout.partitions[move->to],
		.from = move->from,
		.to = move->to,
		.allow = balancer->settings->partitions[move->to].allow &
			 ~move->withheld,
	};
	gate_yield(gate);
	if (!lock(gate))
		return attempt_refuse(attempt, REASON_CHANGED, NULL);
	attempt->job = find_job_record(entry->job_id);
	if (!is_as_scanned(balancer, move, attempt->job) ||
	    attempt->home->record->state_up != PARTITION_UP) {
		entry->settled = false;
		return attempt_refuse(attempt, REASON_CHANGED, NULL);
	}
	if (attempt->receiver->record->state_up != PARTITION_UP)
		return attempt_refuse(attempt, REASON_RECEIVER_DOWN, NULL);
	if (entry->demand.node_cpus <= balancer->census[move->from].node_cpus)
		plan_partition(gate->plan, move->from);
	if (entry->fitting_tasks >= move->job->tasks)
		return attempt_refuse(attempt, REASON_STARTS_AT_HOME, NULL);
	attempt->plan = gate->plan;
	plan_partition(gate->plan, move->to);
	return attempt_move(attempt, start);
}
