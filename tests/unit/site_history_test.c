#include "tests/unit/unit.h"

#include <glib/gstdio.h>
#include <string.h>

#include "contrib/cli/site/site_history.h"
#include "contrib/cli/trace/trace_file.h"

/* In these histories no job waits, and each of a test's rows is one job. */
#define PLACES "Partition|Submit|Elapsed|NCPUS|NodeList\n"
#define NEEDS "Partition|Submit|Elapsed|NodeList|AllocTRES|AdminComment\n"

static char *scratch;

static site_t *infer_file(const char *path, const char *partitions)
{
	g_autoptr(trace_t) trace =
		trace_read((const char *[]){ path, NULL }, NULL, NULL);
	g_autoptr(sizes_t) sizes = NULL;

	assert_non_null(trace);
	sizes = sizes_of_trace(trace);
	assert_true(sizes_parse(sizes, partitions, NULL));
	return site_infer(trace, sizes);
}

static site_t *infer(const char *history, const char *partitions)
{
	g_unlink(scratch);
	assert_true(g_file_set_contents(scratch, history, -1, NULL));
	return infer_file(scratch, partitions);
}

/* Each run of like nodes as "partitions=CPUs/GPUs:types/memory". */
static char *describe(const site_t *site)
{
	g_autoptr(GPtrArray) members = g_ptr_array_new_with_free_func(g_free);
	GString *text = g_string_new("");
	double cpus = 0;

	for (guint i = 0; i <= site->nodes->len; i++)
		g_ptr_array_add(members, g_strdup(""));
	for (guint i = 0; i < site->partitions->len; i++) {
		const site_partition_t *partition = site_partition(site, i);

		for (guint j = 0; j < partition->nodes->len; j++) {
			void **names = &members->pdata[g_array_index(
				partition->nodes, int, j)];
			g_autofree char *before = *names;

			*names = g_strconcat(before, *before ? "+" : "",
					     partition->name, NULL);
		}
	}
	for (guint i = 0; i < site->nodes->len; i++) {
		const node_kind_t *kind =
			site_kind(site, site_kind_index(site, i));

		cpus += kind->size.cpus;
		if (!strcmp(members->pdata[i], members->pdata[i + 1]))
			continue;
		g_string_append_printf(text, " %s=%.0f",
				       (char *) members->pdata[i], cpus);
		if (kind->size.gpus)
			g_string_append_printf(text, "/%.0f:%s",
					       kind->size.gpus,
					       kind->gpu_types ?: "gpu");
		if (kind->size.memory)
			g_string_append_printf(text, "/%.0fM",
					       kind->size.memory);
		cpus = 0;
	}
	return g_strchug(g_string_free(text, false));
}

static void assert_site(const site_t *site, const char *want)
{
	g_autofree char *got = describe(site);

	assert_string_equal(got, want);
}

static void assert_pools(const char *history, const char *partitions,
			 const char *want)
{
	g_autoptr(site_t) site = infer(history, partitions);

	assert_site(site, want);
}

static bool has_note(const site_t *site, const char *words)
{
	for (guint i = 0; i < site->notes->len; i++)
		if (strstr(site->notes->pdata[i], words))
			return true;
	return false;
}

/* Two jobs on the same nodes, one after the other. */
#define TWICE(partition, when, rest)                                           \
	partition "|" #when "0|5|" rest "\n" partition "|" #when "5|5|" rest   \
		  "\n"

static void sizes_a_lone_partition_by_its_peak(void **state G_GNUC_UNUSED)
{
	g_autoptr(site_t) site =
		infer(PLACES "a|0|10|32|\na|5|5|64|\na|10|5|64|\na|7|0|64|\nb|"
			     "0|0|64|\nc|0|1|32|\n",
		      "c=320,idle=32");

	assert_site(site, "a=96 b=64 c=320 idle=32");
	assert_int_equal(site->nodes->len, 512 / 32);
	assert_true(site_kind(site, 0)->has_unknown_features);
	assert_string_equal(site_partition(site, 0)->source, "peak use");
	assert_string_equal(site_partition(site, 2)->source, "--partitions");
	assert_true(has_note(site, "For a and b, the size is the most CPUs"));
	assert_true(has_note(site, "NodeList is missing for a, b and c,"));
}

static void reads_the_files_that_misled(void **state G_GNUC_UNUSED)
{
	g_autofree char *same = g_build_filename(
		g_getenv("TEST_DATA"), "history/same-nodes.psv", NULL);
	g_autofree char *gpu = g_build_filename(g_getenv("TEST_DATA"),
						"history/gpu-job.psv", NULL);
	g_autoptr(site_t) tiers = infer_file(same, "short=4,long=4");
	g_autoptr(site_t) apart = infer_file(gpu, "gpu=4,cpu=4");

	assert_site(tiers, "long+short=4");
	assert_true(has_note(tiers, "long and short share nodes, so the "
				    "cluster has 4 CPUs in all."));
	assert_site(apart, "cpu=4 gpu=4/1:gpu");
	assert_true(has_note(apart, "There are GPUs in gpu,"));
}

#define NESTED PLACES TWICE("all", 1, "40|n[1-10]") TWICE("a", 2, "16|n[1-4]")
#define CROSSED PLACES TWICE("a", 1, "4|n[1-4]") TWICE("b", 2, "4|n[4-7]")

static void groups_nodes_by_their_partitions(void **state G_GNUC_UNUSED)
{
	assert_pools(NESTED, "", "all=24 a+all=16");
	assert_pools(CROSSED, "", "a=3 b=3 a+b=1");
	/* A job whose nodes are unknown is spread over its partition. */
	assert_pools(NESTED "all|90|5|80|\n", "", "all=48 a+all=32");
	/* A guest shows the nodes of the partition that it ran in. */
	assert_pools(NEEDS "a|0|5|a1|cpu=2|\nb|0|5|b1|cpu=4|spillway:from=a\n",
		     "", "a=4 b=4");
}

static void invents_no_private_nodes(void **state G_GNUC_UNUSED)
{
	g_autoptr(site_t) site = infer(PLACES TWICE("a", 1, "10|n[1-10]")
					       TWICE("b", 2, "10|n[3-12]"),
				       "");

	assert_site(site, "a+b=10");
	assert_true(has_note(site, "Some nodes count as part of a and b"));
	assert_pools(PLACES TWICE("all", 1, "20|n[2-21]")
			     TWICE("a", 2, "4|n[1-4]"),
		     "", "all=17 a+all=4");
	/* Neither came back to a node, so one in common is enough. */
	assert_pools(PLACES "a|0|5|4|n[1-4]\nb|0|5|4|n[4-7]\n", "", "a+b=8");
	/* But one job does not give its partition the whole cluster. */
	assert_pools(PLACES TWICE("all", 1, "9|n[1-9]") "a|0|5|1|n1\n", "",
		     "all=8 a+all=1");
	/* Nor does a scavenger make one partition of those below it. */
	assert_pools(PLACES TWICE("all", 1, "10|n[1-10]")
			     TWICE("a", 2, "9|n[1-9]") TWICE("b", 3, "1|n10"),
		     "", "a+all=9 all+b=1");
}

static void scales_to_the_given_sizes(void **state G_GNUC_UNUSED)
{
#define SAME PLACES "a|0|5|4|n1\nb|5|5|4|n1\nc|10|5|4|n1\n"
	g_autoptr(site_t) site =
		infer(PLACES TWICE("all", 1, "2|n[1-2]") TWICE("a", 2, "1|n1")
			      TWICE("b", 3, "1|n2"),
		      "a=8,b=8,all=10");

	assert_site(site, "a+all=8 all+b=8");
	assert_true(has_note(site, "The size given for all is raised"));
	assert_pools(NESTED, "all=100,a=90", "all=10 a+all=90");
	assert_pools(NESTED, "all=10000,a=10000", "a+all=10000");
	assert_pools(NESTED, "all=80", "all=48 a+all=32");
	assert_pools(NESTED, "a=4", "all=36 a+all=4");
	assert_pools(SAME, "a=4,b=12,c=12", "b+c=8 a+b+c=4");
	assert_pools(SAME, "a=16", "a+b+c=16");
	assert_pools(SAME, "a=1", "b+c=3 a+b+c=1");
	assert_pools(CROSSED TWICE("all", 3, "20|n[1-20]"), "a=8,b=8,all=40",
		     "all=28 a+all=4 all+b=4 a+all+b=4");
}

static void gives_pools_their_gpus_and_memory(void **state G_GNUC_UNUSED)
{
	assert_pools(NEEDS "g|0|9|g1|cpu=1,mem=10,gres/gpu:v100=1|\n"
			   "g|5|9|g[1-2]|cpu=2,mem=60,gres/gpu:a100=4|\n"
			   "c|0|9|c1|cpu=1|\n",
		     "g=8", "c=1 g=8/5:a100,v100/30M");
	assert_pools(NEEDS TWICE("all", 1, "c[1-3],g1|cpu=4,mem=40|") TWICE(
			     "g", 2,
			     "g1|cpu=1,mem=99,gres/gpu=1|") "all|30|5||cpu=1,"
							    "gres/gpu=2|\n",
		     "", "all=3/10M all+g=1/2:gpu/99M");
}

static void lets_each_job_fit_its_home(void **state G_GNUC_UNUSED)
{
	assert_pools(NEEDS
		     "a|0|5|a1|cpu=1,mem=10|\n"
		     "b|0|5|b1|cpu=2,mem=50,gres/gpu:t4=2|spillway:from=a\n",
		     "", "a=2/2:t4/50M b=2/2:t4/50M");
	/* The nodes with its memory are made too few for it. */
	assert_pools(NEEDS TWICE("all", 1, "n[1-3]|cpu=3,mem=3|") TWICE(
			     "a", 2, "n1|cpu=1|") "all|30|5|n1|cpu=4,mem=90|\n",
		     "a=1,all=4", "all=3/90M a+all=1/90M");
}

static void learns_limits_and_constraints(void **state G_GNUC_UNUSED)
{
	g_autoptr(site_t) site =
		infer("Partition|Constraints|Submit|Elapsed|NCPUS|Timelimit\n"
		      "a|x|y|0|9000|1|60\na||0|1|1|5\na||0|1|1|\nb||0|1|1|\nc||"
		      "0|1|1|5\nc||0|1|1|UNLIMITED\n",
		      "idle=1");
	GHashTable *known = site_partition(site, 0)->known_constraints;

	assert_close(site_partition(site, 0)->max_time, 3600, 0);
	for (int i = 1; i < 4; i++)
		assert_true(isinf(site_partition(site, i)->max_time));
	assert_int_equal(g_hash_table_size(known), 1);
	assert_true(g_hash_table_contains(known, g_intern_string("x|y")));
	assert_int_equal(
		g_hash_table_size(site_partition(site, 1)->known_constraints),
		0);
	assert_null(site_partition(site, 3)->known_constraints);
}

/* Each partition has so many jobs, and the shared one so many accounts. */
static site_t *infer_owners(int jobs, int accounts)
{
	g_autoptr(GString) history =
		g_string_new("JobID|Partition|Submit|Elapsed|NCPUS|Account\n");

	for (int i = 0; i < jobs; i++)
		g_string_append_printf(
			history,
			"9000_%d|array|%d|1|1|a0\n"
			"1%03d|lab|1|1|1|a%d\n2%03d|shared|1|1|1|a%d\n",
			i, i + 1, i, i % 2, i, i % accounts);
	return infer(history->str, "");
}

static void finds_partitions_with_owners(void **state G_GNUC_UNUSED)
{
	g_autoptr(site_t) site = infer_owners(50, 10);
	g_autoptr(site_t) few_jobs = infer_owners(49, 10);
	g_autoptr(site_t) few_accounts = infer_owners(50, 9);

	assert_ptr_equal(site_partition(site, 1)->access.allow_accounts,
			 g_intern_string("a0,a1"));
	assert_true(has_note(site, "Only a few accounts used lab,"));
	assert_false(has_note(few_jobs, "Only"));
	assert_null(site_partition(few_accounts, 1)->access.allow_accounts);
}

static void finds_partitions_with_their_own_qos(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) history =
		g_string_new("Partition|Submit|Elapsed|NCPUS|QOS\na|1|1|1|"
			     "ops\nb|1|1|1|ops\n");
	g_autoptr(site_t) site = NULL;

	for (int i = 0; i < 50; i++)
		g_string_append_printf(
			history,
			"a|%d|1|1|big\nb|1|1|1|normal\nc|1|1|1|normal\n", i);
	site = infer(history->str, "");
	assert_string_equal(site_partition(site, 0)->access.allow_qos,
			    "big,ops");
	assert_true(has_note(site, "The jobs of a had QOSs of their own"));
}

static void stays_small_with_many_partitions(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) history = g_string_new(PLACES);
	g_autoptr(site_t) site = NULL;

	for (int i = 0; i < TRACE_MAX_PARTITIONS; i++)
		g_string_append_printf(history, "p%d|%d|1|%d|n[%d-%d]\n", i, i,
				       9000 + i, 2 * i, 2 * i + 2);
	site = infer(history->str, "");
	assert_in_range(site->nodes->len, 16384, 32768);
	for (int i = 0; i < TRACE_MAX_PARTITIONS; i++)
		assert_true(site_partition(site, i)->size.cpus >= 9000 + i);
	assert_true(has_note(site, "all 1000 partitions share nodes"));
	for (guint i = 0; i < site->notes->len; i++)
		assert_true(strlen(site->notes->pdata[i]) < 200);
}

static void leaves_out_nodes_past_its_bound(void **state G_GNUC_UNUSED)
{
	g_autoptr(site_t) site =
		infer(PLACES "a|0|1|1|a[1-65536]\na|1|1|1|b[1-65536]\na|2|1|1|"
			     "c[1-65536]\nb|3|1|1|d[1-65536]\n",
		      "");

	assert_site(site, "a=1 b=1");
	assert_true(
		has_note(site, "The NodeList of 1 of the jobs is left out"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(sizes_a_lone_partition_by_its_peak),
		cmocka_unit_test(reads_the_files_that_misled),
		cmocka_unit_test(groups_nodes_by_their_partitions),
		cmocka_unit_test(invents_no_private_nodes),
		cmocka_unit_test(scales_to_the_given_sizes),
		cmocka_unit_test(gives_pools_their_gpus_and_memory),
		cmocka_unit_test(lets_each_job_fit_its_home),
		cmocka_unit_test(learns_limits_and_constraints),
		cmocka_unit_test(finds_partitions_with_owners),
		cmocka_unit_test(finds_partitions_with_their_own_qos),
		cmocka_unit_test(stays_small_with_many_partitions),
		cmocka_unit_test(leaves_out_nodes_past_its_bound),
	};
	int failed;

	g_close(g_file_open_tmp(NULL, &scratch, NULL), NULL);
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	g_unlink(scratch);
	g_free(scratch);
	return failed;
}
