#include "tests/unit/accounts_world.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "contrib/cli/site/accounts_notes.h"
#include "contrib/cli/site/priority.h"
#include "model/partition_rules.h"

static void print_tres(GString *text, tres_t tres)
{
	g_string_append_printf(text, " [%g %g %g %g %g]", tres.amount.cpus,
			       tres.amount.memory, tres.amount.gpus, tres.nodes,
			       tres.jobs);
}

static void print_member(GString *text, const priorities_t *priorities,
			 const membership_t *found)
{
	g_string_append_printf(text, "\n%d %d %d %g %g %g %d %d",
			       found->refusal, found->ignores_max_time,
			       found->has_budget, found->max_wall,
			       priority_of_member(priorities, found),
			       found->usage_factor, found->fate, found->risk);
	print_tres(text, found->most);
	for (int i = 0; i < found->limit_count; i++) {
		g_string_append_printf(text, " %u:%d", found->limits[i].counter,
				       found->limits[i].is_of_partition);
		print_tres(text, found->limits[i].most);
	}
}

static void add_all_kinds_of_job(world_t *w)
{
	static const char *const users[] = { "games", "lp",   "mail", "man",
					     "news",  "uucp", "ann" };
	static const char *const accounts[] = { NULL, "arts", "physics" };
	static const char *const qoss[] = { NULL, "low", "high" };

	for (size_t u = 0; u < G_N_ELEMENTS(users); u++)
		for (size_t a = 0; a < G_N_ELEMENTS(accounts); a++)
			for (size_t q = 0; q < G_N_ELEMENTS(qoss); q++)
				add_job(w, A, users[u], accounts[a], qoss[q]);
}

/* All that a replay can tell of the world's accounts. */
static char *describe(world_t *w)
{
	g_autoptr(priorities_t) priorities = NULL;
	GString *text = g_string_new(NULL);

	w->site->preemption = PREEMPT_BY_QOS;
	w->site->priority = (priority_options_t){ .fair_share = 1000,
						  .qos = 100,
						  .association = 10 };
	partition(w, A)->qos = "long";
	partition(w, B)->access.allow_accounts = "science";
	partition(w, C)->preempt_mode = CONF_PREEMPT_REQUEUE;
	add_all_kinds_of_job(w);
	priorities = priorities_new(w->site, memberships(w), 0);
	for (int job = 0; job < (int) w->trace->jobs->len; job++)
		priorities_charge(priorities, 0, member(w, job, A), job);
	priorities_recalculate(priorities, 60);
	for (int job = 0; job < (int) w->trace->jobs->len; job++)
		for (int where = A; where <= C; where++)
			print_member(text, priorities, member(w, job, where));
	return g_string_free(text, false);
}

static void assert_as_in_the_dump(world_t *w)
{
	g_auto(world_t) dumped = world_new();
	g_autofree char *got = describe(w), *wanted = NULL;

	give_samples(&dumped, "dump-26.05.cfg");
	wanted = describe(&dumped);
	assert_string_equal(got, wanted);
}

static void a_dump_is_read(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	int chem = add_job(&w, B, "lp", NULL, NULL);
	int high = add_job(&w, B, "games", NULL, "high");
	int arts = add_job(&w, B, "uucp", NULL, NULL);
	const membership_t *found;

	give_samples(&w, "dump-26.05.cfg");
	found = member(&w, chem, B);
	assert_close(found->most.amount.cpus, 16, 0);
	assert_close(found->most.nodes, 2, 0);
	assert_true(isinf(found->most.amount.gpus));
	assert_close(found->max_wall, 12 * 3600, 0);
	assert_int_equal(found->limit_count, 2);
	assert_close(found->limits[0].most.jobs, 10, 0);
	assert_close(found->limits[1].most.amount.memory, 1 << 20, 0);
	assert_true(member(&w, high, B)->ignores_max_time);
	assert_close(member(&w, high, B)->max_wall, 3 * 86400, 0);
	assert_close(member(&w, arts, B)->usage_factor, 0.5, 0);
}

static void every_form_gives_the_same(void **state G_GNUC_UNUSED)
{
	static const char *const forms[] = {
		"dump-22.05.cfg qos.psv",
		"assoc.psv qos.psv user.psv",
		"pasted.txt",
		"assoc-flat.psv dump-26.05.cfg",
		"dump-26.05.cfg assoc-flat.psv",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
		g_auto(world_t) w = world_new();

		give_samples(&w, forms[i]);
		assert_as_in_the_dump(&w);
	}
}

static accounts_t *ask_stand_in(const char *cluster)
{
	g_autofree char *folder = path_of_sample(".");
	g_autofree char *old = g_strdup(g_getenv("PATH"));
	g_autofree char *path = g_strconcat(folder, ":", old, NULL);
	accounts_t *accounts;

	g_setenv("PATH", path, true);
	accounts = accounts_ask(cluster);
	g_setenv("PATH", old, true);
	return accounts;
}

static void sacctmgr_gives_the_same(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();

	w.site->accounts = ask_stand_in("sandbox");
	assert_as_in_the_dump(&w);
	assert_null(ask_stand_in("unknown"));
	assert_null(ask_stand_in("one that makes it fail"));
}

static accounts_t *read_text(const char *text, const char *cluster,
			     GError **error)
{
	g_autofree char *path = NULL;
	accounts_t *accounts;

	close(g_file_open_tmp(NULL, &path, NULL));
	assert_true(g_file_set_contents_full(
		path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
	accounts =
		accounts_read((const char *[]){ path, NULL }, cluster, error);
	g_unlink(path);
	return accounts;
}

static char *sample(const char *name)
{
	g_autofree char *path = path_of_sample(name);
	char *text = NULL;

	assert_true(g_file_get_contents(path, &text, NULL, NULL));
	return text;
}

static void a_file_from_windows_gives_the_same(void **state G_GNUC_UNUSED)
{
	static const char *const names[] = { "dump-26.05.cfg", "pasted.txt" };

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_auto(world_t) w = world_new();
		g_autofree char *clean = sample(names[i]);
		g_autoptr(GString) text = g_string_new(clean);

		g_string_replace(text, "\n", " \r\n", 0);
		g_string_prepend(text, "\xef\xbb\xbf\r\n");
		w.site->accounts = read_text(text->str, NULL, NULL);
		assert_as_in_the_dump(&w);
	}
}

static void odd_but_real_lines_are_read(void **state G_GNUC_UNUSED)
{
	static const char *const texts[] = {
		"QOS - 'qos-a':Description='ann's: all':MaxTRESPerJob=cpu=3",
		"sacctmgr: QOS - "
		"'qos-a':MaxTRES=gres/gpu:a100=1,cpu=3:Priority=1",
		"# by hand\nqos - \"QOS-A\" : maxcpus=3 # was 4\n",
		"Name|MaxTRES\nqos-a|cpu=3",
		"Name|MaxTRES\nqos-a|cpu=9\nMaxCPUs|Name|\n3|qos-a|",
		"Cluster|Account|User|MaxTRES\ny|lab|ann|cpu=9\nx|lab|ann|cpu="
		"3",
		"User|Account|ParentName|MaxTRES\nann|lab||\n|lab|top|\n|top||"
		"cpu=3",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		g_auto(world_t) w = world_new();
		int job = add_job(&w, A, "ann", NULL, "qos-a");

		w.site->accounts = read_text(texts[i], "x", NULL);
		assert_close(member(&w, job, A)->most.amount.cpus, 3, 0);
	}
}

static void assert_refused(const char *text, const char *cluster,
			   const char *cause)
{
	g_autoptr(GError) error = NULL;

	assert_null(read_text(text, cluster, &error));
	if (!strstr(error->message, cause))
		fail_msg("'%s' lacks '%s'", error->message, cause);
}

static void an_error_names_line_and_cause(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "", ": the file is empty" },
		{ "# nothing\n", ": there is no account, user or QOS" },
		{ "hello\033[2J", ":1: 'hello?[2J' is neither from" },
		{ "x|root||1", ":1: this is no header" },
		{ "Account|Share\nlab|1", ":1: a table of associations needs" },
		{ "User|Share\nann|1", ":1: a table of users needs" },
		{ "Name|Priority\n\nq|1|2", ":3: the row has 3 values" },
		{ "Name|Priority\n|1", ":2: it names no account" },
		{ "Name|Priority\nq|-2", ":2: Priority is '-2', not a number" },
		{ "Name|GrpTRES\nq|mem=4X", ":2: GrpTRES is 'mem=4X', not a" },
		{ "Name|GrpTRES\nq|cpu", ":2: GrpTRES is 'cpu', not a list" },
		{ "Name|MaxWall\nq|long",
		  ":2: MaxWall is 'long', not minutes" },
		{ "Name|PreemptMode\nq|kill", ":2: PreemptMode is 'kill'" },
		{ "User - ann:Fairshare=x", ":1: Fairshare is 'x', not a" },
		{ "User - ann:Fairshare", ":1: 'Fairshare' is not a setting" },
		{ "User - 'ann:Fairshare=1", ":1: the quote in 'ann" },
		{ "User - ", ":1: no name follows" },
		{ "Cluster - x\nCluster - y", "the clusters 'x' and 'y'" },
		{ "Parent - a\nAccount - b\nParent - b\nAccount - a",
		  "is among its own parents" },
	};
	g_autofree char *fixed = sample("fixed-width.txt");

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
		assert_refused(cases[i][0], NULL, cases[i][1]);
	assert_refused(fixed, NULL, "run sacctmgr with -P");
	assert_refused("Cluster - x\nUser - ann", "y", "'x', but none of 'y'");
}

static char *notes_of(world_t *w)
{
	accounts_add_notes(w->site);
	g_ptr_array_add(w->site->notes, NULL);
	return g_strjoinv("\n", (char **) w->site->notes->pdata);
}

static void notes_name_what_is_not_simulated(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) w = world_new();
	g_autofree char *notes = NULL;

	give_samples(&w, "assoc.psv qos.psv");
	partition(&w, A)->qos = "long";
	partition(&w, B)->qos = "gone";
	notes = notes_of(&w);
	assert_string_equal(
		notes, "The accounts lack these QOSs of partitions, so their "
		       "limits are not simulated: gone.\n"
		       "These settings of associations and QOSs are not "
		       "simulated: GrpTRESMins, GrpWall, MaxSubmitPU and "
		       "limits on gres/gpu:a100.");
}

static void notes_name_what_is_missing(void **state G_GNUC_UNUSED)
{
	g_auto(world_t) flat = world_new(), bare = world_new();
	g_autofree char *of_flat = NULL, *of_bare = NULL;

	give_samples(&flat, "assoc-flat.psv");
	of_flat = notes_of(&flat);
	assert_non_null(strstr(of_flat, "directly under root"));
	assert_non_null(strstr(of_flat, "No QOSs are known"));
	assert_null(strstr(of_flat, "No associations"));
	bare.site->priority.fair_share = 1;
	bare.site->preemption = PREEMPT_BY_QOS;
	of_bare = notes_of(&bare);
	assert_non_null(strstr(of_bare, "have equal shares"));
	assert_non_null(strstr(of_bare, "no job is preempted"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_dump_is_read),
		cmocka_unit_test(every_form_gives_the_same),
		cmocka_unit_test(sacctmgr_gives_the_same),
		cmocka_unit_test(a_file_from_windows_gives_the_same),
		cmocka_unit_test(odd_but_real_lines_are_read),
		cmocka_unit_test(an_error_names_line_and_cause),
		cmocka_unit_test(notes_name_what_is_not_simulated),
		cmocka_unit_test(notes_name_what_is_missing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
