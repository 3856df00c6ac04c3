#include "tests/unit/accounts_world.h"

#include "contrib/cli/site/priority.h"

#define DAY 86400.0

/* The settings of a real slurmctld 22.05 that had the sample accounts. */
enum {
	FAIR_TREE,
	CLASSIC,   /* with PriorityFavorSmall and a dampening factor of 2 */
	OBLIVIOUS, /* with SMALL_RELATIVE_TO_TIME and NO_NORMAL_ALL */
	SETTINGS
};

/* The jobs that ran there, and the FairShare that sshare then showed. */
static const struct {
	const char *user, *account, *qos;
	double cpus, seconds, factors[SETTINGS];
} sshare[] = {
	{ "root", "root", "normal", 0, 0, { 1, 1, 1 } },
	{ "games", "arts", "low", 1, 4, { .909091, .850667, .954842 } },
	{ "uucp", "arts", "low", 4, 8, { .818182, .564482, .714502 } },
	{ "lp", "chem", "normal", 3, 5, { .636364, .526681, .457947 } },
	{ "mail", "chem", "normal", 0, 0, { .727273, .626332, 1 } },
	{ "games", "physics", "high", 4, 6, { .363636, .324210, .101532 } },
	{ "man", "physics", "normal", 2, 9, { .545455, .427798, .217638 } },
	{ "news", "physics", "normal", 0, 0, { .545455, .427798, 1 } },
	{ "games", "users", "normal", 0, 0, { .272727, .353553, 1 } },
	{ "lp", "users", "normal", 1, 3, { .090909, .044194, .001953 } },
	{ "man", "users", "normal", 0, 0, { .272727, .353553, 1 } },
};

/* The jobs that waited there, and the priority that sprio showed. */
static const struct {
	struct {
		const char *user, *account, *qos;
	} by;
	struct {
		resources_t amount;
		int partition, nodes, minutes;
	} asks;
	double priorities[SETTINGS];
} sprio[] = {
	{ { "games", "physics", "high" },
	  { { 4, 2000, 1 }, A, 1, 5 },
	  { 1075303, 1252543, 55398198 } },
	{ { "lp", "chem", "low" },
	  { { 12, 8000, 0 }, B, 2, 30 },
	  { 942196, 815847, 161886836 } },
	{ { "man", "physics", "normal" },
	  { { 1, 100, 0 }, A, 1, 2 },
	  { 969121, 1105630, 4494304 } },
};

static priority_options_t real_options(int setting)
{
	return (priority_options_t){
		.is_multifactor = true,
		.fair_share = 1e6,
		.qos = 1e5,
		.association = 2e5,
		.partition = 3e5,
		.size = 4e5,
		.tres = { 1e4, 2e4, 3e4 },
		.is_fair_tree = setting == FAIR_TREE,
		.favours_small = setting == CLASSIC,
		.dampening = setting == CLASSIC ? 2 : 1,
		.flags = setting != OBLIVIOUS
				 ? 0
				 : PRIORITY_DEPTH_OBLIVIOUS |
					   PRIORITY_SIZE_RELATIVE |
					   PRIORITY_NO_NORMAL_ASSOC |
					   PRIORITY_NO_NORMAL_PART |
					   PRIORITY_NO_NORMAL_QOS |
					   PRIORITY_NO_NORMAL_TRES,
	};
}

static void run(world_t *w, priorities_t *priorities, int job, double start,
		double end, double rate)
{
	priorities_charge(priorities, start, member(w, job, A), rate);
	priorities_charge(priorities, end, member(w, job, A), -rate);
}

static double factor_of(world_t *w, const priorities_t *priorities, int job)
{
	const membership_t *found = member(w, job, A);

	return (priority_of_member(priorities, found) - found->fixed_priority) /
	       w->site->priority.fair_share;
}

static priorities_t *as_on_the_real_cluster(world_t *w, int setting)
{
	priorities_t *priorities;

	give_samples(w, "dump-26.05.cfg");
	w->site->priority = real_options(setting);
	partition(w, A)->job_factor = 4;
	for (size_t i = 0; i < G_N_ELEMENTS(sshare); i++)
		add_job(w, A, sshare[i].user, sshare[i].account, sshare[i].qos);
	for (size_t i = 0; i < G_N_ELEMENTS(sprio); i++)
		add_job(w, sprio[i].asks.partition, sprio[i].by.user,
			sprio[i].by.account, sprio[i].by.qos);
	priorities = priorities_new(w->site, memberships(w), 0);
	for (int i = 0; i < (int) G_N_ELEMENTS(sshare); i++)
		run(w, priorities, i, 10 * i, 10 * i + sshare[i].seconds,
		    sshare[i].cpus);
	priorities_recalculate(priorities, 1000);
	return priorities;
}

static void fair_share_is_as_sshare_shows(void **state G_GNUC_UNUSED)
{
	for (int setting = 0; setting < SETTINGS; setting++) {
		g_auto(world_t) w = world_new();
		g_autoptr(priorities_t) p = as_on_the_real_cluster(&w, setting);

		for (int i = 0; i < (int) G_N_ELEMENTS(sshare); i++)
			assert_close(round(1e6 * factor_of(&w, p, i)),
				     round(1e6 * sshare[i].factors[setting]),
				     0);
	}
}

static void priority_is_as_sprio_shows(void **state G_GNUC_UNUSED)
{
	for (int setting = 0; setting < SETTINGS; setting++) {
		g_auto(world_t) w = world_new();
		g_autoptr(priorities_t) p = as_on_the_real_cluster(&w, setting);

		for (int i = 0; i < (int) G_N_ELEMENTS(sprio); i++) {
			int where = sprio[i].asks.partition;
			int job = (int) G_N_ELEMENTS(sshare) + i;
			double priority =
				priority_of_member(p, member(&w, job, where)) +
				priority_of_size(p, where, sprio[i].asks.amount,
						 sprio[i].asks.nodes,
						 60.0 * sprio[i].asks.minutes);

			assert_close(floor(priority),
				     sprio[i].priorities[setting], 0);
		}
	}
}

/* Two users under root, whose classic factors show their usage. */
static priorities_t *of_two_users(world_t *w, double half_life, double reset)
{
	w->site->priority = (priority_options_t){ .fair_share = 1,
						  .half_life = half_life,
						  .reset_period = reset };
	add_job(w, A, "ann", NULL, NULL);
	add_job(w, A, "bob", NULL, NULL);
	return priorities_new(w->site, memberships(w), 0);
}

static double ratio_of_usage(world_t *w, priorities_t *priorities, double now)
{
	priorities_recalculate(priorities, now);
	return log2(factor_of(w, priorities, 0)) /
	       log2(factor_of(w, priorities, 1));
}

static void usage_halves_in_a_half_life(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	g_autoptr(priorities_t) p = of_two_users(&w, DAY, 0);

	run(&w, p, 0, 0, 3600, 8);
	run(&w, p, 1, 2 * DAY, 2 * DAY + 3600, 8);
	assert_close(ratio_of_usage(&w, p, 3 * DAY), 0.25, 1e-5);
}

static void running_jobs_count_after_any_gap(void **state G_GNUC_UNUSED)
{
	static const double steps[] = { 300, DAY, 3000 * DAY };

	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
		g_auto(world_t) w = world_new();
		g_autoptr(priorities_t) p = of_two_users(&w, DAY, 0);
		double end = 3000 * DAY;

		priorities_charge(p, 0, member(&w, 0, A), 1);
		for (int left = 1000; left > 0; left--)
			if (left * steps[i] > DAY && left * steps[i] < end)
				priorities_recalculate(p,
						       end - left * steps[i]);
		priorities_charge(p, end - DAY, member(&w, 1, A), 1);
		assert_close(ratio_of_usage(&w, p, end), 2, 1e-5);
	}
}

static void a_reset_forgets_earlier_usage(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	g_autoptr(priorities_t) p = of_two_users(&w, 0, DAY);

	priorities_charge(p, 0, member(&w, 0, A), 1);
	run(&w, p, 1, 0, 100, 1);
	assert_close(ratio_of_usage(&w, p, 1000), 10, 1e-9);
	run(&w, p, 1, 5 * DAY - 900, 5 * DAY + 100, 1);
	assert_close(ratio_of_usage(&w, p, 5 * DAY + 300), 3, 1e-9);
}

static void the_history_gives_a_tree(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	g_autoptr(priorities_t) p = NULL;
	int heavy = add_job(&w, A, "ann", "big", NULL);
	int colleague = add_job(&w, A, "bob", "big", NULL);
	int light = add_job(&w, A, "eve", "small", NULL);
	int elsewhere = add_job(&w, B, "ann", "big", "other");

	w.site->priority =
		(priority_options_t){ .fair_share = 1, .is_fair_tree = true };
	p = priorities_new(w.site, memberships(&w), 0);
	assert_close(factor_of(&w, p, heavy), 1, 0);
	assert_close(factor_of(&w, p, light), 1, 0);
	run(&w, p, heavy, 0, 100, 1);
	run(&w, p, light, 100, 110, 1);
	priorities_recalculate(p, 200);
	assert_close(factor_of(&w, p, light), 1, 0);
	assert_close(factor_of(&w, p, colleague), 2.0 / 3, 1e-12);
	assert_close(factor_of(&w, p, heavy), 1.0 / 3, 1e-12);
	assert_close(factor_of(&w, p, elsewhere), 1.0 / 3, 1e-12);
}

/* The first round shuffles all users, and the others move a few. */
static void ranks_follow_usage_however_it_changes(void **state G_GNUC_UNUSED)
{
	enum {
		USERS = 300
	};
	g_auto(world_t) w = world_new();
	g_autoptr(GRand) dice = g_rand_new_with_seed(1);
	g_autoptr(priorities_t) p = NULL;
	double used[USERS] = { 0 };

	for (int job = 0; job < USERS; job++) {
		g_autofree char *user = g_strdup_printf("user%d", job);

		add_job(&w, A, user, NULL, NULL);
	}
	w.site->priority = (priority_options_t){ .fair_share = USERS,
						 .is_fair_tree = true };
	p = priorities_new(w.site, memberships(&w), 0);
	for (int now = 0, turn = 0; turn < 5; turn++) {
		for (int i = 0; i < (turn ? 3 : 2 * USERS); i++, now++) {
			int job = g_rand_int_range(dice, 0, USERS);
			double rate = g_rand_int_range(dice, 1, 50);

			run(&w, p, job, now, now + 1, rate);
			used[job] += rate;
		}
		priorities_recalculate(p, now);
		for (int job = 0; job < USERS; job++) {
			int rank = 0;

			for (int other = 0; other < USERS; other++)
				rank += used[other] >= used[job];
			assert_close(priority_of_member(p, member(&w, job, A)),
				     rank, 1e-12);
		}
	}
}

static void without_a_weight_nothing_is_counted(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int job = add_job(&w, A, "ann", NULL, NULL);
	g_autoptr(priorities_t) p = priorities_new(w.site, memberships(&w), 0);

	run(&w, p, job, 0, 10, 1);
	priorities_recalculate(p, 20);
	assert_close(priority_of_member(p, member(&w, job, A)), 0, 0);
	assert_close(priority_of_size(p, B, (resources_t){ 1, 1, 1 }, 1, 60), 0,
		     0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(fair_share_is_as_sshare_shows),
		cmocka_unit_test(priority_is_as_sprio_shows),
		cmocka_unit_test(usage_halves_in_a_half_life),
		cmocka_unit_test(running_jobs_count_after_any_gap),
		cmocka_unit_test(a_reset_forgets_earlier_usage),
		cmocka_unit_test(the_history_gives_a_tree),
		cmocka_unit_test(ranks_follow_usage_however_it_changes),
		cmocka_unit_test(without_a_weight_nothing_is_counted),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
