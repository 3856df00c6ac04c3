#include "contrib/cli/check/conf/route.h"

#include <math.h>

#include "contrib/cli/check/conf/billing.h"
#include "contrib/cli/check/conf/gpu_models.h"
#include "contrib/cli/table.h"

typedef struct {
	const survey_t *survey;
	const partition_t *home, *receiver;
	const partition_t
		*door; /* where guests run: the receiver, without via */
	const partition_settings_t *donor, *lender;
	int from, to;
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
	if (route->door != route->receiver) {
		g_autofree char *plain = obstacle.text;

		obstacle.text = g_strdup_printf("%s [via %s]", plain,
						route->door->line->name);
	}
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
	if (!partition_runs_jobs(route->door->line))
		never(route, REASON_GUEST_PARTITION,
		      "the guest partition starts no job");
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
	const slurm_conf_partition_t *there = route->door->line;

	if (there->req_resv_flag)
		never(route, REASON_ACCESS, "the receiver has ReqResv=YES");
	if (there->root_only_flag && !home->root_only_flag)
		never(route, REASON_ACCESS,
		      "the receiver has RootOnly=YES, so only root's own jobs "
		      "pass");
	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++) {
		bool is_total;
		g_autofree char *text = audience_obstacle(
			&route->survey->audience, kind, home, there, &is_total);

		if (text)
			add(route, is_total, REASON_ACCESS, "%s", text);
	}
}

static uint32_t count_nodes(const partition_t *partition)
{
	return partition->nodes_known ? g_hash_table_size(partition->nodes)
				      : INFINITE;
}

static uint32_t most_nodes(const partition_t *partition)
{
	return MIN(count_nodes(partition), partition->line->max_nodes);
}

static void check_size(route_t *route)
{
	uint32_t least_at_home = MAX(route->home->line->min_nodes, 1);
	uint32_t least = route->door->line->min_nodes;
	uint32_t most =
		MIN(count_nodes(route->receiver), most_nodes(route->door));

	if (least_at_home > most)
		never(route, REASON_SIZE,
		      "a job at home has at least %u nodes, and one in the "
		      "receiver at most %u",
		      least_at_home, most);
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
	uint32_t most = route->door->line->max_time;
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

/* The nodes that guests may use and home lacks, and how many of them are of a
 * kind. */
typedef struct {
	const route_t *route;
	int lent, count, cloud, with_gpus;
	int fewer_cpus, more_cpus, more_threads, less_memory;
} strangers_t;

static void count_stranger(void *name, void *line, void *context)
{
	strangers_t *strangers = context;
	const partition_t *home = strangers->route->home;
	const slurm_conf_node_t *node = line;

	if (!g_hash_table_contains(strangers->route->door->nodes, name))
		return;
	strangers->lent++;
	if (g_hash_table_contains(home->nodes, name))
		return;
	strangers->count++;
	strangers->cloud += node_is_cloud(node);
	strangers->with_gpus += g_hash_table_contains(
		strangers->route->survey->gpu_nodes, name);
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
	bool whole = whole_at_home || !route->door->line->max_share;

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

static bool has_gpu_defaults(const slurm_conf_partition_t *line)
{
	return line->job_defaults_list || slurm_conf.job_defaults_list;
}

static void check_gpus(route_t *route, const strangers_t *nodes)
{
	const profile_t *home = &route->survey->profiles[route->from];

	/* The default partition gets jobs of every kind. */
	if (profile_is_all_gpus(home) && !nodes->with_gpus &&
	    !route->home->line->default_flag)
		never(route, REASON_FEATURES,
		      "home is for GPUs, and the receiver has none");
	if (!home->gpu_nodes && nodes->with_gpus == nodes->count &&
	    !route->door->danger.fate && !cluster_preempts_by_qos() &&
	    !has_gpu_defaults(route->receiver->line) &&
	    !has_gpu_defaults(route->door->line))
		never(route, REASON_IDLE_GPUS,
		      "home has no GPUs, and the receiver's idle GPUs keep all "
		      "of its CPUs; see DefCpuPerGPU");
}

static void check_nodes(route_t *route)
{
	strangers_t nodes = { .route = route };

	if (!route->receiver->nodes_known || !route->door->nodes_known ||
	    route_is_shut(route->obstacles))
		return;
	g_hash_table_foreach(route->receiver->nodes, count_stranger, &nodes);
	if (route->receiver->cpus <= 0)
		never(route, REASON_NO_NODES, "the receiver has no nodes");
	if (!nodes.lent)
		never(route, REASON_GUEST_PARTITION,
		      "the guest partition has none of the receiver's nodes");
	if (!nodes.count)
		never(route, REASON_SAME_NODES,
		      "every node of the receiver belongs to home too");
	if (nodes.cloud == nodes.count &&
	    !(route->lender->allow & ALLOW_POWER_UP))
		never(route, REASON_ASLEEP,
		      "the receiver has only cloud nodes, which sleep unless "
		      "its own jobs wake them; see spillway_allow=power_up");
	check_gpus(route, &nodes);
	check_shapes(route, &nodes);
}

static void check_billing(route_t *route)
{
	g_autofree char *dearer = NULL;
	bool always;

	if (route_is_shut(route->obstacles) ||
	    (route->lender->allow & ALLOW_DEARER))
		return;
	dearer = billing_dearer(route->home->line, route->door->line, &always);
	if (!dearer)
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
	const danger_t *there = &route->door->danger;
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
	const slurm_conf_partition_t *there = route->door->line;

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

static route_t begin(const survey_t *survey, const settings_t *settings,
		     int from, int to, const partition_t *door)
{
	route_t route = {
		.survey = survey,
		.home = &survey->cluster->partitions[from],
		.receiver = &survey->cluster->partitions[to],
		.door = door,
		.donor = &settings->partitions[from],
		.lender = &settings->partitions[to],
		.from = from,
		.to = to,
		.obstacles = g_array_new(false, false, sizeof(obstacle_t)),
	};

	g_array_set_clear_func(route.obstacles, clear_obstacle);
	return route;
}

GArray *route_obstacles_in(const survey_t *survey, const settings_t *settings,
			   int from, int to, const partition_t *door)
{
	route_t route = begin(survey, settings, from, to, door);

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

/* Lower is better. What shuts the donor's own guest partition says the most. */
static guint badness(const GArray *obstacles)
{
	reason_t reason;

	if (!route_is_shut(obstacles))
		return obstacles->len;
	reason = g_array_index(obstacles, obstacle_t, 0).reason;
	return REASON_COUNT + (reason == REASON_ACCESS) +
	       2 * (reason == REASON_GUEST_PARTITION);
}

GArray *route_obstacles(const survey_t *survey, const settings_t *settings,
			int from, int to)
{
	const partition_settings_t *lender = &settings->partitions[to];
	const partition_t *partitions = survey->cluster->partitions;
	GArray *best = NULL;
	route_t route;

	for (int i = 0; i < lender->door_count && (!best || best->len); i++) {
		g_autoptr(GArray) obstacles =
			route_obstacles_in(survey, settings, from, to,
					   &partitions[lender->doors[i]]);

		if (best && badness(best) <= badness(obstacles))
			continue;
		if (best)
			g_array_unref(best);
		best = g_steal_pointer(&obstacles);
	}
	if (best)
		return best;
	route = begin(survey, settings, from, to, &partitions[to]);
	never(&route, REASON_GUEST_PARTITION,
	      "spillway_via names no partition that exists");
	return route.obstacles;
}

bool route_has_fit_gpus(const survey_t *survey, int from, int to)
{
	const partition_t *partitions = survey->cluster->partitions;
	const char *own = survey->profiles[from].gpu_types->str;
	const char *others = survey->profiles[to].gpu_types->str;
	gpu_step_t step = gpu_step(own, others);

	if (step != GPUS_UNKNOWN)
		return step != GPUS_UNFIT;
	return bill_is_higher(billing_price(partitions[to].line, others),
			      billing_price(partitions[from].line, own));
}
