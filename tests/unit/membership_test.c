#include "tests/unit/accounts_world.h"

#include <grp.h>
#include <pwd.h>

#include "model/partition_rules.h"

#define TREE                                                                   \
	"Cluster - 'x':QOS='normal'\n"                                         \
	"Account - 'science'\nAccount - 'arts'\n"                              \
	"Parent - 'science'\nAccount - 'physics':QOS='+high'\n"                \
	"Parent - 'physics'\nUser - 'ann':DefaultAccount='physics'\n"          \
	"User - 'bob':Partition='a'\nUser - 'bob':Partition='b':QOS='-high'\n" \
	"Parent - 'arts'\nUser - 'ann':DefaultAccount='physics'\n"

#define assert_admits(world, job, where)                                       \
	assert_int_equal(member(world, job, where)->refusal, REASON_NONE)
#define assert_refuses(world, job, where, reason)                              \
	assert_int_equal(member(world, job, where)->refusal, REASON_##reason)

static void home_admits_whatever_its_lists_say(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int job = add_job(&w, A, "ann", "arts", NULL);

	partition(&w, A)->access.allow_accounts = "physics";
	partition(&w, A)->is_closed = partition(&w, B)->is_closed = true;
	assert_admits(&w, job, A);
	assert_refuses(&w, job, B, ACCESS);
	assert_admits(&w, job, C);
}

static void lists_of_accounts_reach_subaccounts(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int physics = add_job(&w, A, "ann", "physics", NULL);
	int arts = add_job(&w, A, "ann", "arts", NULL);
	int newcomer = add_job(&w, A, "eve", "physics", NULL);

	give_accounts(&w, TREE);
	partition(&w, B)->access.allow_accounts = "root,Science";
	partition(&w, C)->access.deny_accounts = "science";
	assert_admits(&w, physics, B);
	assert_admits(&w, newcomer, B);
	assert_refuses(&w, arts, B, ACCESS);
	assert_refuses(&w, physics, C, ACCESS);
	assert_admits(&w, arts, C);
}

static void defaults_stand_in_for_the_history(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int by_default = add_job(&w, A, "ann", NULL, NULL);
	int high = add_job(&w, A, "ann", NULL, "high");

	give_accounts(&w, TREE);
	partition(&w, B)->access.allow_accounts = "physics";
	partition(&w, C)->access.deny_qos = "normal";
	assert_admits(&w, by_default, B);
	assert_refuses(&w, by_default, C, ACCESS);
	assert_admits(&w, high, C);
}

static void a_default_that_home_refuses_is_void(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int job = add_job(&w, A, "ann", NULL, NULL);

	give_accounts(&w, TREE);
	partition(&w, A)->access.allow_accounts = "arts";
	partition(&w, B)->access.allow_accounts = "physics";
	partition(&w, C)->access.allow_accounts = "arts,music";
	assert_refuses(&w, job, B, ACCESS);
	assert_admits(&w, job, C);
}

static void the_unknown_needs_evidence(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int ann = add_job(&w, A, "ann", NULL, NULL);
	int bob = add_job(&w, A, "bob", NULL, NULL);
	int nameless = add_job(&w, A, NULL, NULL, NULL);

	add_job(&w, B, "ann", NULL, NULL);
	add_job(&w, B, NULL, NULL, NULL);
	partition(&w, A)->access.allow_qos = "short";
	partition(&w, B)->access.allow_qos = "long";
	partition(&w, C)->access.allow_qos = "long,short";
	assert_admits(&w, ann, B);
	assert_refuses(&w, bob, B, ACCESS);
	assert_refuses(&w, nameless, B, ACCESS);
	assert_admits(&w, bob, C);
	assert_admits(&w, nameless, C);
}

static void the_history_shows_groups(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int of_group = add_job(&w, A, "ann", NULL, NULL);
	int of_b = add_job(&w, A, "bob", NULL, NULL);
	int of_c = add_job(&w, C, "eve", NULL, NULL);
	int stranger = add_job(&w, A, "joe", NULL, NULL);

	add_owned_job(&w, A, (trace_owner_t){ .user = "ann", .group = "lab1" });
	add_job(&w, B, "bob", NULL, NULL);
	partition(&w, B)->access.allow_groups = "lab1";
	partition(&w, C)->access.allow_groups = "lab1,lab2";
	assert_admits(&w, of_group, B);
	assert_admits(&w, of_b, C);
	assert_refuses(&w, of_c, B, ACCESS);
	assert_refuses(&w, stranger, C, ACCESS);
}

static void the_machine_shows_groups(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	const struct passwd *user = getpwnam("daemon");
	const struct group *group = user ? getgrgid(user->pw_gid) : NULL;
	int job = add_job(&w, A, "daemon", NULL, NULL);

	if (!group) {
		skip();
		return;
	}
	partition(&w, B)->access.allow_groups = g_intern_string(group->gr_name);
	partition(&w, C)->access.allow_groups = "root,no-such-group";
	assert_admits(&w, job, B);
	assert_refuses(&w, job, C, ACCESS);
}

static void a_listed_user_needs_an_association(void **state G_GNUC_UNUSED)
{
	for (int enforces = 0; enforces < 2; enforces++) {
		g_auto(world_t) w = world_new();
		int normal = add_job(&w, A, "bob", "physics", "normal");
		int high = add_job(&w, A, "bob", "physics", "high");
		int unlisted = add_job(&w, A, "eve", "physics", "high");
		reason_t wanted = enforces ? REASON_ASSOCIATION : REASON_NONE;

		give_accounts(&w, TREE);
		w.site->enforces_associations = w.site->enforces_qos = enforces;
		assert_admits(&w, normal, B);
		assert_int_not_equal(member(&w, normal, A)->association,
				     member(&w, normal, B)->association);
		assert_int_equal(member(&w, normal, C)->refusal, wanted);
		assert_int_equal(member(&w, high, B)->refusal, wanted);
		assert_admits(&w, unlisted, C);
	}
}

static void limits_need_accounts_and_enforcement(void **state G_GNUC_UNUSED)
{
	for (int has_accounts = 0; has_accounts < 2; has_accounts++) {
		g_auto(world_t) w = world_new();
		int job = add_job(&w, A, "ann", NULL, "q");

		if (has_accounts)
			give_accounts(&w, "QOS - q:GrpJobs=1:MaxWall=5");
		w.site->enforces_limits = !has_accounts;
		assert_int_equal(member(&w, job, A)->limit_count, 0);
		assert_false(tres_is_limited(member(&w, job, A)->most));
		assert_true(isinf(member(&w, job, A)->max_wall));
	}
}

static void the_first_to_set_a_limit_wins(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int plain = add_job(&w, A, "ann", NULL, "plain");
	int over = add_job(&w, A, "ann", NULL, "over");

	give_accounts(
		&w, "QOS - part:MaxTRES=cpu=4:MaxWall=10\n"
		    "QOS - plain:MaxTRES=cpu=2,mem=2G:MaxWall=20\n"
		    "QOS - over:MaxTRES=cpu=8:Flags=OverPartQOS:LimitFactor=2\n"
		    "Account - lab:MaxTRES=cpu=1,mem=1G,node=3:MaxWall=5\n"
		    "Parent - lab\nUser - ann:MaxTRES=gres/gpu=1");
	partition(&w, A)->qos = "part";
	assert_close(member(&w, plain, A)->most.amount.cpus, 4, 0);
	assert_close(member(&w, plain, A)->most.amount.memory, 2048, 0);
	assert_close(member(&w, plain, A)->most.amount.gpus, 1, 0);
	assert_close(member(&w, plain, A)->most.nodes, 3, 0);
	assert_close(member(&w, plain, A)->max_wall, 600, 0);
	assert_close(member(&w, plain, B)->most.amount.cpus, 2, 0);
	assert_close(member(&w, over, A)->most.amount.cpus, 8, 0);
	assert_close(member(&w, over, A)->most.nodes, 6, 0);
	assert_close(member(&w, over, A)->max_wall, 600, 0);
	assert_close(member(&w, over, B)->max_wall, 300, 0);
}

static void counters_are_shared_as_in_slurm(void **state G_GNUC_UNUSED)
{
	static const uint32_t counters[][3] = { { 0, 1, 2 },
						{ 0, 3, 2 },
						{ 0, 1, 4 } };
	g_auto(world_t) w = world_new();

	add_job(&w, A, "ann", "lab", NULL);
	add_job(&w, A, "bob", "lab", NULL);
	add_job(&w, B, "ann", "arts", NULL);
	add_job(&w, A, NULL, NULL, NULL);
	give_accounts(&w, "QOS - q:GrpJobs=9:MaxJobsPU=2:MaxTRESPA=cpu=8");
	partition(&w, A)->qos = partition(&w, B)->qos = "q";
	for (int job = 0; job < 3; job++) {
		const membership_t *found = member(&w, job, A);

		assert_int_equal(found->limit_count, 3);
		for (int i = 0; i < 3; i++) {
			assert_int_equal(found->limits[i].counter,
					 counters[job][i]);
			assert_true(found->limits[i].is_of_partition);
		}
		assert_close(found->limits[0].most.jobs, 9, 0);
		assert_close(found->limits[1].most.jobs, 2, 0);
		assert_close(found->limits[2].most.amount.cpus, 8, 0);
	}
	assert_int_equal(member(&w, 3, A)->limit_count, 1);
	assert_int_equal(member(&w, 0, C)->limit_count, 0);
}

static void a_job_counts_against_what_it_overrides(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int plain = add_job(&w, A, "ann", "lab", "normal");
	int freed = add_job(&w, A, "ann", "lab", "q");
	const shared_limit_t *bound, *free_of;

	give_accounts(&w, "QOS - q:GrpTRES=cpu=99:MaxJobsPA=50\n"
			  "Account - lab:GrpTRES=cpu=8,node=2:MaxJobs=3\n"
			  "Parent - lab\nUser - ann");
	assert_int_equal(member(&w, plain, A)->limit_count, 2);
	assert_int_equal(member(&w, freed, A)->limit_count, 4);
	bound = member(&w, plain, A)->limits;
	free_of = member(&w, freed, A)->limits + 2;
	for (int i = 0; i < 2; i++) {
		assert_int_equal(bound[i].counter, free_of[i].counter);
		assert_false(bound[i].is_of_partition);
	}
	assert_close(bound[0].most.jobs, 3, 0);
	assert_true(isinf(free_of[0].most.jobs));
	assert_true(isinf(bound[1].most.jobs));
	assert_close(bound[1].most.amount.cpus, 8, 0);
	assert_true(isinf(free_of[1].most.amount.cpus));
	assert_close(free_of[1].most.nodes, 2, 0);
}

static void a_relative_qos_gives_percentages(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int job = add_job(&w, A, "ann", NULL, "own");

	give_accounts(&w, "QOS - own:Flags=Relative:MaxTRES=cpu=25\n"
			  "QOS - part:Flags=Relative:GrpTRES=cpu=25:GrpJobs=7");
	partition(&w, A)->qos = "part";
	assert_close(member(&w, job, A)->most.amount.cpus, 8, 0);
	assert_close(member(&w, job, A)->limits->most.amount.cpus, 4, 0);
	assert_close(member(&w, job, A)->limits->most.jobs, 7, 0);
}

static void only_a_partitions_budget_is_evaded(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int job = add_job(&w, A, "ann", NULL, "normal");
	int under_it = add_job(&w, A, "ann", NULL, "q");
	int bound = add_job(&w, C, "bob", NULL, "normal");

	give_accounts(&w, "QOS - q:GrpTRESMins=cpu=10\nUser - ann:GrpWall=5\n"
			  "User - bob:Partition=c:GrpWall=5\nUser - bob");
	partition(&w, A)->qos = partition(&w, B)->qos = "q";
	assert_true(member(&w, job, A)->has_budget);
	assert_false(member(&w, job, B)->has_budget);
	assert_true(member(&w, job, C)->has_budget);
	assert_false(member(&w, under_it, C)->has_budget);
	assert_true(member(&w, bound, B)->has_budget);
}

static bool preempts(world_t *w, int job, int where, int victim, int there)
{
	return memberships_preempt(memberships(w), member(w, job, where), where,
				   member(w, victim, there), there);
}

static bool may_preempt(world_t *w, int job, int where)
{
	return memberships_may_preempt(memberships(w), member(w, job, where),
				       where);
}

static void use_tiers(world_t *w, int of_a, int of_b, int of_c)
{
	const int tiers[] = { of_a, of_b, of_c };

	w->site->preemption = PREEMPT_BY_TIER;
	for (int i = A; i <= C; i++) {
		partition(w, i)->tier = tiers[i];
		partition(w, i)->preempt_mode = CONF_PREEMPT_REQUEUE;
	}
}

static void a_higher_tier_preempts(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int job = add_job(&w, A, "ann", NULL, NULL);

	use_tiers(&w, 3, 2, 1);
	assert_true(preempts(&w, job, A, job, C));
	assert_false(preempts(&w, job, C, job, A));
	assert_false(preempts(&w, job, C, job, C));
	assert_true(may_preempt(&w, job, B));
	assert_false(may_preempt(&w, job, C));
	assert_int_equal(member(&w, job, C)->fate, FATE_REQUEUED);
	assert_close(member(&w, job, B)->victim_rank, 2, 0);
	assert_int_equal(member(&w, job, C)->risk, RISK_PREEMPTED);
	assert_int_equal(member(&w, job, C)->allowed_risk, RISK_ALLOWED);
}

static void only_shared_nodes_matter(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int job = add_job(&w, A, "ann", NULL, NULL);

	use_tiers(&w, 3, 2, 1);
	partition(&w, C)->preempt_mode = 0;
	assert_false(may_preempt(&w, job, A));
	assert_false(preempts(&w, job, A, job, C));
	assert_int_equal(member(&w, job, B)->risk, RISK_NONE);
	assert_int_equal(member(&w, job, C)->risk, RISK_NONE);
}

static void risk_goes_by_fate_and_preemptor(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int job = add_job(&w, A, "ann", NULL, NULL);

	use_tiers(&w, 3, 1, 2);
	w.site->can_requeue = false;
	partition(&w, C)->is_closed = partition(&w, B)->forces_sharing = true;
	assert_int_equal(member(&w, job, C)->allowed_risk, RISK_KILLED);
	assert_int_equal(member(&w, job, B)->risk, RISK_TIME_SLICED);
	assert_int_equal(member(&w, job, B)->allowed_risk, RISK_NONE);
}

static void use_qoss(world_t *w)
{
	use_tiers(w, 1, 2, 3);
	w->site->preemption = PREEMPT_BY_QOS;
}

static void a_qos_preempts_those_on_its_list(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int high = add_job(&w, A, "ann", NULL, "high");
	int low = add_job(&w, A, "ann", NULL, "low");
	int scrap = add_job(&w, A, "ann", NULL, "scrap");

	use_qoss(&w);
	give_accounts(&w,
		      "QOS - high:Preempt='low,scrap'\nQOS - low:Priority=7\n"
		      "QOS - scrap:PreemptMode=cancel");
	partition(&w, A)->access.deny_qos = "high";
	partition(&w, C)->access.allow_qos = "low,scrap";
	assert_true(preempts(&w, high, B, low, C));
	assert_false(preempts(&w, low, C, scrap, B));
	assert_true(may_preempt(&w, high, B));
	assert_false(may_preempt(&w, low, C));
	assert_int_equal(member(&w, low, B)->fate, FATE_REQUEUED);
	assert_int_equal(member(&w, scrap, B)->fate, FATE_KILLED);
	assert_close(member(&w, low, B)->victim_rank, 7, 0);
	assert_int_equal(member(&w, low, C)->risk, RISK_PREEMPTED);
	assert_int_equal(member(&w, scrap, B)->risk, RISK_KILLED);
	assert_int_equal(member(&w, high, B)->risk, RISK_NONE);
}

static void unknown_qoss_preempt_nothing(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int high = add_job(&w, C, "ann", NULL, "high");
	int low = add_job(&w, C, "ann", NULL, "low");

	use_qoss(&w);
	assert_false(preempts(&w, high, C, low, A));
	assert_false(may_preempt(&w, high, C));
	assert_int_equal(member(&w, low, A)->risk, RISK_NONE);
}

static void memberships_stay_where_they_are(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	const membership_t *first[500];

	for (int job = 0; job < (int) G_N_ELEMENTS(first); job++) {
		g_autofree char *user = g_strdup_printf("user%d", job);

		add_job(&w, job % 3, user, NULL, NULL);
	}
	for (int job = 0; job < (int) G_N_ELEMENTS(first); job++)
		first[job] = member(&w, job, B);
	for (int job = 0; job < (int) G_N_ELEMENTS(first); job++) {
		assert_ptr_equal(member(&w, job, B), first[job]);
		assert_int_equal(first[job]->association, job + 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(home_admits_whatever_its_lists_say),
		cmocka_unit_test(lists_of_accounts_reach_subaccounts),
		cmocka_unit_test(defaults_stand_in_for_the_history),
		cmocka_unit_test(a_default_that_home_refuses_is_void),
		cmocka_unit_test(the_unknown_needs_evidence),
		cmocka_unit_test(the_history_shows_groups),
		cmocka_unit_test(the_machine_shows_groups),
		cmocka_unit_test(a_listed_user_needs_an_association),
		cmocka_unit_test(limits_need_accounts_and_enforcement),
		cmocka_unit_test(the_first_to_set_a_limit_wins),
		cmocka_unit_test(counters_are_shared_as_in_slurm),
		cmocka_unit_test(a_job_counts_against_what_it_overrides),
		cmocka_unit_test(a_relative_qos_gives_percentages),
		cmocka_unit_test(only_a_partitions_budget_is_evaded),
		cmocka_unit_test(a_higher_tier_preempts),
		cmocka_unit_test(only_shared_nodes_matter),
		cmocka_unit_test(risk_goes_by_fate_and_preemptor),
		cmocka_unit_test(a_qos_preempts_those_on_its_list),
		cmocka_unit_test(unknown_qoss_preempt_nothing),
		cmocka_unit_test(memberships_stay_where_they_are),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
