#include "contrib/cli/check/conf/route.h"

#include <math.h>

#include "contrib/cli/check/conf/billing.h"
#include "contrib/cli/table.h"

typedef struct {
	const partition_t *home, *receiver;
	const partition_settings_t *donor, *lender;
	int to;
	GArray *obstacles;
} route_t;

static void clear_obstacle(void *obstacle)
{
	g_free(((obstacle_t *) obstacle)->text);
}

bool route_is_shut(const GArray *obstacles)
{
	return obstacles->len &&
	       g_array_index(obstacles, obstacle_t, 0).is_total;
}

G_GNUC_PRINTF(4, 5)
static void add(route_t *route, bool is_total, reason_t reason,
		const char *format, ...)
{
	obstacle_t obstacle = { reason, is_total, NULL };
	va_list args;

	if (route_is_shut(route->obstacles))
		return;
	if (is_total)
		g_array_set_size(route->obstacles, 0);
	va_start(args, format);
	obstacle.text = g_strdup_vprintf(format, args);
	va_end(args);
	g_array_append_val(route->obstacles, obstacle);
}

/* The text says why no job passes, or else which jobs do. */
#define never(route, ...) add(route, true, __VA_ARGS__)
#define only(route, ...) add(route, false, __VA_ARGS__)

static void check_states(route_t *route)
{
	const slurm_conf_partition_t *home = route->home->line;

	if (home->state_up != PARTITION_UP)
		never(route, REASON_HOME_DOWN, "home's State is not UP");
	if (route->receiver->line->state_up != PARTITION_UP)
		never(route, REASON_RECEIVER_DOWN,
		      "the receiver's State is not UP");
	if (home->req_resv_flag)
		never(route, REASON_RESERVATION,
		      "home has ReqResv=YES, and a job in a reservation stays");
	if (route->donor->jobs == JOBS_UNPINNED && !home->default_flag)
		only(route, REASON_OPTED_OUT,
		     "jobs that opt in: spillway_jobs is unpinned, and home is "
		     "not the default partition");
}

static bool is_neighbour(const route_t *route)
{
	const partition_settings_t *donor = route->donor;

	/* A route that is only being considered has no place yet. */
	return !settings_gives_to(donor, route->to) ||
	       donor->neighbours == NEIGHBOURS_AUTO ||
	       settings_place(donor, route->to) < donor->neighbours;
}

static void check_lending(route_t *route)
{
	const partition_settings_t *lender = route->lender;
	double cpus = route->receiver->nodes_known && route->receiver->cpus > 0
			      ? route->receiver->cpus
			      : G_MAXINT;

	if (!is_neighbour(route))
		never(route, REASON_NOT_NEIGHBOUR,
		      "spillway_neighbours=%d leaves the receiver out",
		      route->donor->neighbours);
	if (lender->t1.kind == THRESHOLD_SHARE &&
	    lender->t1.value * cpus < 1 - 1e-6)
		never(route, REASON_ABOVE_T1,
		      "spillway_t1 is less than one CPU");
	if (lender->max_lend * cpus < 1 - 1e-6)
		never(route, REASON_MAX_LEND,
		      "spillway_max_lend is less than one CPU");
	if (lender->max_guest_time < 60)
		never(route, REASON_GUEST_TIME,
		      "spillway_max_guest_time is below Slurm's shortest time "
		      "limit, a minute");
}

static void check_access(route_t *route)
{
	const slurm_conf_partition_t *home = route->home->line;
	const slurm_conf_partition_t *there = route->receiver->line;

	if (there->req_resv_flag)
		never(route, REASON_ACCESS, "the receiver has ReqResv=YES");
	if (there->root_only_flag && !home->root_only_flag)
		never(route, REASON_ACCESS,
		      "the receiver has RootOnly=YES, so only root's own jobs "
		      "pass");
	if (lists_are_disjoint(home->allow_accounts, home->deny_accounts,
			       there->allow_accounts, there->deny_accounts))
		never(route, REASON_ACCESS,
		      "by AllowAccounts and DenyAccounts no account may use "
		      "both, unless it is below one that is named");
	if (lists_are_disjoint(home->allow_qos, home->deny_qos,
			       there->allow_qos, there->deny_qos))
		never(route, REASON_ACCESS,
		      "by AllowQos and DenyQos, no QOS may use both");
	if (lists_are_disjoint(home->allow_groups, NULL, there->allow_groups,
			       NULL))
		never(route, REASON_ACCESS,
		      "their AllowGroups share no group, unless a user is in "
		      "one of each");
	else if (there->allow_groups &&
		 !(home->allow_groups &&
		   words_within(home->allow_groups, there->allow_groups)))
		only(route, REASON_ACCESS,
		     "jobs of the receiver's AllowGroups=%s",
		     there->allow_groups);
}

static uint32_t most_nodes(const partition_t *partition)
{
	uint32_t count = partition->nodes_known
				 ? g_hash_table_size(partition->nodes)
				 : INFINITE;

	return MIN(count, partition->line->max_nodes);
}

static void check_size(route_t *route)
{
	uint32_t least_at_home = MAX(route->home->line->min_nodes, 1);
	uint32_t least = route->receiver->line->min_nodes;

	if (least_at_home > most_nodes(route->receiver))
		never(route, REASON_SIZE,
		      "a job at home has at least %u nodes, and one in the "
		      "receiver at most %u",
		      least_at_home, most_nodes(route->receiver));
	if (least > MAX(most_nodes(route->home), 1))
		never(route, REASON_SIZE,
		      "the receiver has MinNodes=%u, and a job at home at most "
		      "%u",
		      least, most_nodes(route->home));
}

static void check_time(route_t *route)
{
	const slurm_conf_partition_t *home = route->home->line;
	uint32_t minutes = default_minutes(home->default_time, home->max_time);
	uint32_t most = route->receiver->line->max_time;
	double by_slurm = most == INFINITE ? INFINITY : 60.0 * most;
	double longest = fmin(by_slurm, route->lender->max_guest_time);
	g_autofree char *limit = table_format(COLUMN_DURATION, longest);

	if ((minutes == INFINITE ? INFINITY : 60.0 * minutes) > longest)
		only(route,
		     longest < by_slurm ? REASON_GUEST_TIME : REASON_TIME_LIMIT,
		     "jobs that give a --time of at most %s: home's default is "
		     "longer",
		     limit);
}

/* The receiver's nodes that home lacks, and how many of them are of a kind. */
typedef struct {
	const partition_t *home;
	int count, cloud, fewer_cpus, more_cpus, more_threads, less_memory;
} strangers_t;

static void count_stranger(void *name, void *line, void *context)
{
	strangers_t *strangers = context;
	const partition_t *home = strangers->home;
	const slurm_conf_node_t *node = line;

	if (g_hash_table_contains(home->nodes, name))
		return;
	strangers->count++;
	strangers->cloud += node->state && strcasestr(node->state, "CLOUD");
	if (home->cpus <= 0)
		return;
	strangers->fewer_cpus += node->cpus < home->least_cpus;
	strangers->more_cpus += node->cpus > home->most_cpus;
	strangers->more_threads += node->threads > home->most_threads;
	strangers->less_memory += node->real_memory < home->least_memory;
}

static void check_shapes(route_t *route, const strangers_t *nodes)
{
	const slurm_conf_partition_t *home = route->home->line;
	bool whole_at_home = !home->max_share;
	bool whole = whole_at_home || !route->receiver->line->max_share;

	if (whole_at_home && nodes->fewer_cpus == nodes->count)
		never(route, REASON_MEMORY,
		      "home gives whole nodes, and the receiver's are smaller");
	if (whole && (!whole_at_home || nodes->more_cpus == nodes->count))
		only(route, REASON_MORE_CPUS,
		     "jobs that ask for whole nodes of the receiver: "
		     "OverSubscribe=EXCLUSIVE would give others more CPUs");
	else if (nodes->more_threads == nodes->count &&
		 !(route->lender->allow & ALLOW_DEARER))
		only(route, REASON_DEARER,
		     "jobs that cost no more once they are rounded up to the "
		     "receiver's cores, which have more threads; see "
		     "spillway_allow=dearer");
	if (nodes->less_memory == nodes->count && cluster_schedules_memory() &&
	    !((home->def_mem_per_cpu | slurm_conf.def_mem_per_cpu) &
	      ~MEM_PER_CPU))
		only(route, REASON_MEMORY,
		     "jobs that ask for memory: others get a whole node's at "
		     "home, and the receiver's have less");
}

static void check_nodes(route_t *route)
{
	strangers_t nodes = { .home = route->home };

	if (!route->receiver->nodes_known)
		return;
	g_hash_table_foreach(route->receiver->nodes, count_stranger, &nodes);
	if (route->receiver->cpus <= 0)
		never(route, REASON_NO_NODES, "the receiver has no nodes");
	if (!nodes.count)
		never(route, REASON_SAME_NODES,
		      "every node of the receiver belongs to home too");
	if (nodes.cloud == nodes.count &&
	    !(route->lender->allow & ALLOW_POWER_UP))
		never(route, REASON_ASLEEP,
		      "the receiver has only cloud nodes, which sleep unless "
		      "its own jobs wake them; see spillway_allow=power_up");
	check_shapes(route, &nodes);
}

static void check_billing(route_t *route)
{
	bool always;
	g_autofree char *dearer = billing_dearer(
		route->home->line, route->receiver->line, &always);

	if (!dearer || (route->lender->allow & ALLOW_DEARER))
		return;
	if (always)
		never(route, REASON_DEARER,
		      "the receiver bills more for %s; see "
		      "spillway_allow=dearer",
		      dearer);
	else
		only(route, REASON_DEARER,
		     "jobs that cost no more, though the receiver bills more "
		     "for %s; see spillway_allow=dearer",
		     dearer);
}

static void check_safety(route_t *route)
{
	const danger_t *there = &route->receiver->danger;
	risk_t risk = risk_of_move(&route->home->danger, there,
				   route->lender->allow & ALLOW_PREEMPTIBLE);

	if (risk == RISK_TIME_SLICED)
		never(route, REASON_PREEMPTIBLE,
		      "the receiver has OverSubscribe=FORCE; see "
		      "spillway_allow=preemptible");
	else if (risk == RISK_KILLED)
		never(route, REASON_PREEMPTIBLE,
		      "a higher PriorityTier cancels jobs in the receiver, and "
		      "no guest would survive that");
	else if (risk == RISK_PREEMPTED)
		never(route, REASON_PREEMPTIBLE,
		      "a higher PriorityTier preempts jobs in the receiver; "
		      "see spillway_allow=preemptible");
	else if (risk == RISK_ALLOWED && there->fate == FATE_REQUEUED)
		only(route, REASON_PREEMPTIBLE,
		     "batch jobs that can be requeued: preemption in the "
		     "receiver would kill others");
}

static bool takes_whole_switches(const slurm_conf_partition_t *line)
{
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(24, 5, 0)
	return line->exclusive_topo;
#else
	(void) line;
	return false;
#endif
}

static uint32_t overtime(const slurm_conf_partition_t *line)
{
	return overtime_minutes(line->over_time_limit,
				slurm_conf.over_time_limit);
}

static void check_terms(route_t *route)
{
	const slurm_conf_partition_t *home = route->home->line;
	const slurm_conf_partition_t *there = route->receiver->line;

	if (there->hidden_flag && !home->hidden_flag)
		never(route, REASON_HIDDEN,
		      "the receiver has Hidden=YES, so squeue would not list "
		      "its guests");
	if (takes_whole_switches(home) || takes_whole_switches(there))
		never(route, REASON_ISOLATION,
		      "jobs take whole switches in one of the two partitions");
	if (overtime(home) > overtime(there))
		only(route, REASON_TIME_LIMIT,
		     "jobs without a time limit: home's OverTimeLimit is "
		     "longer");
}

GArray *route_obstacles(const cluster_t *cluster, const settings_t *settings,
			int from, int to)
{
	route_t route = {
		.home = &cluster->partitions[from],
		.receiver = &cluster->partitions[to],
		.donor = &settings->partitions[from],
		.lender = &settings->partitions[to],
		.to = to,
		.obstacles = g_array_new(false, false, sizeof(obstacle_t)),
	};

	g_array_set_clear_func(route.obstacles, clear_obstacle);
	check_states(&route);
	check_lending(&route);
	check_access(&route);
	check_terms(&route);
	check_billing(&route);
	check_safety(&route);
	check_nodes(&route);
	check_size(&route);
	check_time(&route);
	return route.obstacles;
}
