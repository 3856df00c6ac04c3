/* The timeline beside a naive planner, which tries every minute in turn. */
#include "tests/unit/unit.h"

#include <glib.h>

#include "tests/unit/small_cluster.h"

enum {
	TRIALS = 4000,
	MOST_WAITING = 6,
	MINUTE = 60,
	LONGEST_MINUTES = 12,
	HORIZON = (MOST_WAITING + 3) * LONGEST_MINUTES * MINUTE
};

typedef struct {
	small_cluster_t cluster;
	small_job_t jobs[MOST_WAITING];
	int job_count;
} trial_t;

/* What the naive planner has given away: room now, and whole nodes later. */
typedef struct {
	node_job_t parts[MOST_RUNNING + (MOST_WAITING + 1) * MOST_NODES];
	int part_count;
	time_t starts[MOST_WAITING];
	unsigned nodes[MOST_WAITING];
} naive_t;

static int up_to(GRand *random, int most)
{
	return g_rand_int_range(random, 0, most + 1);
}

static time_t some_minutes(GRand *random)
{
	return MINUTE * (1 + up_to(random, LONGEST_MINUTES - 1));
}

static resources_t some_amount(GRand *random)
{
	return (resources_t){ 1 + up_to(random, 5), up_to(random, 6),
			      up_to(random, 3) ? 0 : 1 };
}

static void invent(trial_t *trial, guint32 seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	small_cluster_t *cluster = &trial->cluster;
	int node_count = 2 + up_to(random, MOST_NODES - 2);

	*trial = (trial_t){ .job_count = 1 + up_to(random, MOST_WAITING - 1) };
	for (int n = 0; n < node_count; n++) {
		add_node(cluster, (resources_t){ 4 << up_to(random, 1), 8,
						 up_to(random, 2) });
		cluster->nodes[n].usable = up_to(random, 9);
		for (int i = up_to(random, 5); i > 0; i--) {
			resources_t amount = some_amount(random);

			if (resources_fit(amount,
					  node_free(&cluster->nodes[n])))
				run_on(cluster, n, amount,
				       NOW + some_minutes(random));
		}
	}
	if (!up_to(random, 2)) {
		cluster->reservation.nodes = up_to(random, EVERY_NODE);
		cluster->reservation.start = NOW + some_minutes(random);
		cluster->reservation.end =
			cluster->reservation.start + some_minutes(random);
	}
	for (int i = 0; i < trial->job_count; i++) {
		resources_t on_each = some_amount(random);
		time_t limit = some_minutes(random);

		trial->jobs[i] = job_of(1 + up_to(random, 2), on_each, limit);
		if (!up_to(random, 3))
			trial->jobs[i].suited =
				1 + up_to(random, EVERY_NODE - 1);
	}
}

static bool has_room(const trial_t *trial, const naive_t *naive,
		     const small_job_t *job, int node, time_t start)
{
	const request_t *request = &job->waiter.request;
	resources_t free = trial->cluster.nodes[node].size;

	if (!trial->cluster.nodes[node].usable || !(job->suited >> node & 1) ||
	    is_reserved(&trial->cluster, node, start, start + request->limit))
		return false;
	for (int i = 0; i < naive->part_count; i++)
		if (naive->parts[i].node == node && naive->parts[i].end > start)
			free = resources_sub(free, naive->parts[i].amount);
	for (const small_job_t *ahead = trial->jobs; ahead < job; ahead++) {
		time_t from = naive->starts[ahead - trial->jobs];

		if (from > NOW &&
		    (naive->nodes[ahead - trial->jobs] >> node & 1) &&
		    from < start + request->limit &&
		    start < from + ahead->waiter.request.limit)
			return false;
	}
	return resources_fit(request->per_node, free);
}

/* Slurm's choice is its own. This one takes nodes with no free CPU first. */
static unsigned choose(const trial_t *trial, const naive_t *naive,
		       const small_job_t *job, time_t start)
{
	uint32_t missing = job->waiter.request.min_nodes;
	unsigned chosen = 0;

	for (int roomy = 0; roomy <= 1; roomy++) {
		for (int n = 0; missing && n < trial->cluster.table.node_count;
		     n++) {
			if ((node_free(&trial->cluster.nodes[n]).cpus > 0) !=
				    roomy ||
			    !has_room(trial, naive, job, n, start))
				continue;
			chosen |= 1U << n;
			missing--;
		}
	}
	return missing ? 0 : chosen;
}

static void place(const trial_t *trial, naive_t *naive, int index)
{
	const small_job_t *job = &trial->jobs[index];
	time_t start = NOW;

	while (start < NOW + HORIZON &&
	       !(naive->nodes[index] = choose(trial, naive, job, start)))
		start += MINUTE;
	naive->starts[index] = naive->nodes[index] ? start : NEVER;
	for (int n = 0; start == NOW && n < MOST_NODES; n++)
		if (naive->nodes[index] >> n & 1)
			naive->parts[naive->part_count++] = (node_job_t){
				.amount = job->waiter.request.per_node,
				.end = NOW + job->waiter.request.limit,
				.node = n
			};
}

/* With guests, one takes all that is free on each node, for as long as it may.
 */
static naive_t plan_naively(const trial_t *trial, bool with_guests,
			    time_t overstay)
{
	const small_cluster_t *cluster = &trial->cluster;
	naive_t naive = { .part_count = cluster->table.jobs.count };

	memcpy(naive.parts, cluster->running, sizeof(cluster->running));
	for (int n = 0; with_guests && n < cluster->table.node_count; n++)
		if (node_free(&cluster->nodes[n]).cpus > 0)
			naive.parts[naive.part_count++] = (node_job_t){
				.amount = node_free(&cluster->nodes[n]),
				.end = timeline_needed(cluster->timeline, n) +
				       overstay,
				.node = n
			};
	for (int i = 0; i < trial->job_count; i++)
		place(trial, &naive, i);
	return naive;
}

/* Runs check on each trial with a free CPU. Returns how many it counted. */
static int for_each_trial(void (*prepare)(trial_t *),
			  bool (*check)(const trial_t *, guint32 seed))
{
	int counted = 0;
	trial_t trial;

	for (guint32 seed = 1; seed <= TRIALS; seed++) {
		invent(&trial, seed);
		if (prepare)
			prepare(&trial);
		if (open_timeline(&trial.cluster)) {
			for (int i = 0; i < trial.job_count; i++)
				enter(&trial.cluster, &trial.jobs[i]);
			counted += check(&trial, seed);
		}
		timeline_free(trial.cluster.timeline);
	}
	return counted;
}

/* Counts the trials in which guests that stayed a minute more would do harm. */
static bool check_no_delay(const trial_t *trial, guint32 seed)
{
	naive_t alone = plan_naively(trial, false, 0);
	naive_t in_time = plan_naively(trial, true, 0);
	naive_t too_long = plan_naively(trial, true, MINUTE);

	for (int i = 0; i < trial->job_count; i++)
		if (in_time.starts[i] > alone.starts[i])
			fail_msg("seed %u: guests put job %d off from %ld to "
				 "%ld s",
				 seed, i, (long) (alone.starts[i] - NOW),
				 (long) (in_time.starts[i] - NOW));
	return memcmp(alone.starts, too_long.starts, sizeof(alone.starts)) != 0;
}

static void drop_job(trial_t *trial, int index)
{
	memmove(&trial->jobs[index], &trial->jobs[index + 1],
		(--trial->job_count - index) * sizeof(small_job_t));
}

/* Behind the first job that must wait, only backfill's plan gives a start. */
static void keep_head_of_line(trial_t *trial)
{
	naive_t naive = plan_naively(trial, false, 0);

	for (int i = 0; i < trial->job_count; i++)
		if (naive.starts[i] > NOW)
			trial->job_count = i + 1;
}

static void guests_delay_no_job_at_the_head(void **state G_GNUC_UNUSED)
{
	assert_true(for_each_trial(keep_head_of_line, check_no_delay) >
		    TRIALS / 2);
}

/* Starts the first job that can start now. Returns false if there is none. */
static bool start_one(trial_t *trial, const naive_t *naive)
{
	for (int i = 0; i < trial->job_count; i++) {
		const request_t *request = &trial->jobs[i].waiter.request;

		if (naive->starts[i] > NOW)
			continue;
		for (int n = 0; n < MOST_NODES; n++)
			if (naive->nodes[i] >> n & 1)
				run_on(&trial->cluster, n, request->per_node,
				       NOW + request->limit);
		drop_job(trial, i);
		return true;
	}
	return false;
}

static void let_backfill_run(trial_t *trial)
{
	naive_t backfill;

	do
		backfill = plan_naively(trial, false, 0);
	while (start_one(trial, &backfill));
	trial->cluster.moment.backfill_done = NOW - 1;
	for (int i = 0; i < trial->job_count; i++) {
		if (backfill.starts[i] == NEVER)
			continue;
		trial->jobs[i].planned = backfill.nodes[i];
		trial->jobs[i].waiter.is_planned = true;
		trial->jobs[i].waiter.backfill_start = backfill.starts[i];
	}
}

static void guests_delay_no_job_that_backfill_plans(void **state G_GNUC_UNUSED)
{
	assert_true(for_each_trial(let_backfill_run, check_no_delay) >
		    TRIALS / 4);
}

static void keep_one_plain_job(trial_t *trial)
{
	trial->job_count = 1;
	trial->jobs[0].suited = EVERY_NODE;
	trial->cluster.reservation.nodes = 0;
}

/* Counts the trials in which the job must wait, and the estimate is exact. */
static bool check_same_plan(const trial_t *trial, guint32 seed)
{
	const waiter_t *waiter = &trial->jobs[0].waiter;
	naive_t naive = plan_naively(trial, false, 0);
	time_t start = waiter->fitting_tasks ? NOW : waiter->estimate;
	uint32_t claimed = 0;

	if (start != naive.starts[0])
		fail_msg("seed %u: the start is %ld, not %ld", seed,
			 (long) start, (long) naive.starts[0]);
	for (int n = 0; n < trial->cluster.table.node_count; n++)
		claimed += timeline_needed(trial->cluster.timeline, n) != NEVER;
	if (start != NEVER && claimed != waiter->request.min_nodes)
		fail_msg("seed %u: it claims %u nodes", seed, claimed);
	return start > NOW && start != NEVER;
}

static void a_lone_job_claims_no_more_than_it_needs(void **state G_GNUC_UNUSED)
{
	assert_true(for_each_trial(keep_one_plain_job, check_same_plan) >
		    TRIALS / 5);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(guests_delay_no_job_at_the_head),
		cmocka_unit_test(guests_delay_no_job_that_backfill_plans),
		cmocka_unit_test(a_lone_job_claims_no_more_than_it_needs),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
