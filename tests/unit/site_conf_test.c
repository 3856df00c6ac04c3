#include "tests/unit/unit.h"

#include <glib/gstdio.h>

#include "contrib/cli/conf_reader.h"
#include "contrib/cli/site/site_conf.h"
#include "model/partition_rules.h"

#define COMPLETE "ClusterName=Lab\nSlurmctldHost=127.0.0.1\n"
#define SMALL "NodeName=n1 CPUs=4 RealMemory=4000\nPartitionName=p Nodes=n1\n"
#define HOUR 3600.0
#define DAY (24 * HOUR)

#define assert_is(got, want) assert_close(got, want, 0)

#define assert_has(text, part)                                                 \
	do {                                                                   \
		if (!strstr(text, part))                                       \
			fail_msg("'%s' is not in '%s'", part, text);           \
	} while (0)

/* Each test runs in a folder of its own, and has one site at a time. */
static char *folder;
static site_t *site;
static GError *error;
static GPtrArray *warnings, *first;

static int set_up(void **state G_GNUC_UNUSED)
{
	folder = g_dir_make_tmp("site conf XXXXXX", NULL);
	warnings = g_ptr_array_new_with_free_func(g_free);
	first = g_ptr_array_new();
	return g_chdir(folder);
}

static int tear_down(void **state G_GNUC_UNUSED)
{
	g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
	int status = g_chdir(folder);

	for (const char *name; !status && (name = g_dir_read_name(files));)
		status = g_unlink(name);
	status = status || g_chdir("/") || g_rmdir(folder);
	g_free(folder);
	site_free(site);
	site = NULL;
	g_clear_error(&error);
	g_ptr_array_unref(warnings);
	g_ptr_array_unref(first);
	return status;
}

static void try_file(const char *file)
{
	site_free(site);
	g_clear_error(&error);
	site = site_read_conf(file, first, warnings, &error);
}

static void need_parser(void)
{
	if (!*BUILT_FOR)
		skip();
}

static void read_file(const char *file)
{
	need_parser();
	try_file(file);
	if (!site)
		fail_msg("%s", error ? error->message : "there is no site");
}

static void read_example(const char *name)
{
	g_autofree char *path = NULL;

	need_parser();
	path = g_build_filename(g_getenv("TEST_DATA"), "sites", name, NULL);
	read_file(path);
	assert_string_equal(site->file, path);
	assert_int_equal(warnings->len, 0);
}

static void save(const char *name, const char *text, gssize length)
{
	need_parser();
	g_unlink(name);
	assert_true(g_file_set_contents(name, text, length, NULL));
}

static void read_text(const char *text)
{
	save("slurm.conf", text, -1);
	read_file("slurm.conf");
}

static void assert_file_is_refused(const char *file, const char *cause)
{
	try_file(file);
	assert_null(site);
	assert_non_null(error);
	assert_has(error->message, cause);
}

static void assert_refused(const char *text, const char *cause)
{
	save("slurm.conf", text, -1);
	assert_file_is_refused("slurm.conf", cause);
}

static const site_partition_t *named(const char *name)
{
	int index = site_find_partition(site, name);

	assert_true(index >= 0);
	return site_partition(site, index);
}

/* Each node is "CPUS/THREADS MEMORY", and then whatever else it has. */
static void assert_nodes(const char *want)
{
	g_autoptr(GString) text = g_string_new("");

	for (int node = 0; node < (int) site->nodes->len; node++) {
		const node_kind_t *kind =
			site_kind(site, site_kind_index(site, node));

		g_string_append_printf(text, "%s%.0f/%d %.0f", node ? "; " : "",
				       kind->size.cpus, kind->threads,
				       kind->size.memory);
		if (kind->size.gpus > 0)
			g_string_append_printf(text, " %.0f*%s",
					       kind->size.gpus,
					       kind->gpu_types ?: "gpu");
		if (kind->features)
			g_string_append_printf(text, " %s", kind->features);
		if (kind->weight != 1)
			g_string_append_printf(text, " w%u", kind->weight);
	}
	assert_string_equal(text->str, want);
}

static void assert_members(const char *partition, const char *want)
{
	const GArray *nodes = named(partition)->nodes;
	g_autoptr(GString) text = g_string_new("");

	for (guint i = 0; i < nodes->len; i++)
		g_string_append_printf(text, "%s%d", i ? "," : "",
				       g_array_index(nodes, int, i));
	assert_string_equal(text->str, want);
}

static const char *last_note(void)
{
	assert_true(site->notes->len > 0);
	return site->notes->pdata[site->notes->len - 1];
}

static void campus_has_its_nodes_once(void **state G_GNUC_UNUSED)
{
	read_example("campus.conf");
	assert_nodes("16/2 128000 4*a100; 16/2 512000; 8/2 32000; 8/2 32000; "
		     "12/1 48000; 8/1 48000; 16/2 64000; 16/2 64000; "
		     "8/1 64000 2*v100");
	assert_int_equal(site->kinds->len, 7);
	assert_members("normal", "2,3,5");
	assert_members("physics", "6,7");
	assert_is(named("scavenger")->size.cpus, 108);
	assert_is(named("scavenger")->size.gpus, 6);
	assert_true(site->has_real_nodes && site->schedules_memory);
}

static void campus_has_its_rules(void **state G_GNUC_UNUSED)
{
	const resources_t job = { 4, 8192, 1 };

	read_example("campus.conf");
	assert_int_equal(site->partitions->len, 9);
	assert_is(named("normal")->max_time, 2 * DAY);
	assert_is(named("short")->default_time, 2 * HOUR);
	assert_is(named("short")->memory_per_cpu, 2000);
	assert_ptr_equal(named("long")->qos, g_intern_string("long"));
	assert_ptr_equal(named("physics")->access.allow_accounts,
			 g_intern_string("physics"));
	assert_string_equal(named("chem")->access.allow_groups, "lp");
	assert_int_equal(named("chem")->tier, 10);
	assert_int_equal(site->preemption, PREEMPT_BY_TIER);
	assert_int_equal(named("normal")->preempt_mode, 0);
	assert_int_equal(named("scavenger")->preempt_mode,
			 CONF_PREEMPT_REQUEUE);
	assert_is(billing_rate(&named("a100")->billing, job, 1, NULL), 36);
	assert_is(billing_rate(&named("chem")->billing, job, 1, NULL), 0);
	assert_true(site->priority.is_multifactor);
	assert_is(site->priority.fair_share, 100000);
}

static void the_other_examples_are_read(void **state G_GNUC_UNUSED)
{
	read_example("generations.conf");
	assert_members("old", "5,6,7,8");
	assert_string_equal(site_kind(site, site_kind_index(site, 3))->features,
			    "intel,avx512");
	read_example("labs.conf");
	assert_is(named("lab2")->default_time, 7 * DAY);
	assert_true(named("admins")->is_closed && named("admins")->is_hidden);
	read_example("national.conf");
	assert_true(named("standard")->whole_nodes);
	assert_string_equal(named("highmem")->access.allow_qos, "highmem,ops");
	assert_is(named("gpu")->memory_per_gpu, 16000);
	assert_is(named("gpu")->size.gpus, 4);
	read_example("tiers.conf");
	assert_members("hour", "0,1,2,3,4,5");
	assert_members("week", "0,1,2,3,4,5");
}

static void nodes_are_as_slurm_schedules_them(void **state G_GNUC_UNUSED)
{
	read_text("NodeName=DEFAULT Sockets=1 CoresPerSocket=4 "
		  "ThreadsPerCore=2 RealMemory=1000\n"
		  "NodeName=n10 CoreSpecCount=1 MemSpecLimit=100\n"
		  "NodeName=n9 CpuSpecList=0-2 Weight=7\n"
		  "NodeName=n8 CPUs=4 CoreSpecCount=1 Features=x,y\n"
		  "PartitionName=p Nodes=n10,n8\n");
	assert_nodes("3/1 1000 x,y; 4/2 1000 w7; 6/2 900");
	assert_members("p", "0,2");
	/* No two jobs share a core, unless Slurm is not told of the cores. */
	read_text("SelectTypeParameters=CR_CPU\nNodeName=a CPUs=8\n"
		  "NodeName=b CoresPerSocket=4 ThreadsPerCore=2 RealMemory=9\n"
		  "PartitionName=p Nodes=ALL\n");
	assert_nodes("8/1 0; 8/2 0");
	assert_false(site->schedules_memory);
}

static void only_whole_gpus_count(void **state G_GNUC_UNUSED)
{
	read_text("NodeName=a Gres=gpu\n"
		  "NodeName=b Gres=gpu:A100:2(S:0,1),shard:a100:8,mps:200\n"
		  "NodeName=c Gres=gpu:t4:no_consume:1,gpumem:16G\n"
		  "NodeName=d Gres=gpu:2080ti:2,gpu:t4,gpu:2080ti:1,gpu:k80:0\n"
		  "PartitionName=p Nodes=ALL\n");
	assert_nodes("1/1 0 1*gpu; 1/1 0 2*a100; 1/1 0; 1/1 0 4*2080ti,t4");
	assert_has(last_note(), "waits: several types of GPU on one node.");
}

static void nodes_out_of_service_are_left_out(void **state G_GNUC_UNUSED)
{
	read_text("NodeName=a State=DOWN\nNodeName=b CPUs=2 State=CLOUD\n"
		  "NodeName=c State=drain\nNodeName=d State=FUTURE\n"
		  "NodeName=e[1-2] CPUs=3 State=UNKNOWN Features=new\n"
		  "DownNodes=e1 Reason=fan\nNodeSet=fresh Feature=new\n"
		  "PartitionName=p Nodes=a,b,c,d\n"
		  "PartitionName=q Nodes=fresh\nPartitionName=r Nodes=a\n");
	assert_nodes("2/1 0; 3/1 0 new");
	assert_members("p", "0");
	assert_members("q", "1");
	assert_members("r", "");
	assert_has(last_note(), "leaves out 4 nodes");
}

static void a_plain_partition_has_no_limits(void **state G_GNUC_UNUSED)
{
	const site_partition_t *p;

	read_text(SMALL "PartitionName=q AllowGroups=ALL AllowQos=all\n");
	p = named("q");
	assert_string_equal(p->source, "slurm.conf");
	assert_memory_equal(&p->access, &(access_t){ 0 }, sizeof(access_t));
	assert_true(isinf(p->max_time) && isinf(p->max_nodes));
	assert_true(isinf(p->max_memory_per_cpu) &&
		    isinf(p->max_memory_per_node));
	assert_is(p->default_time + p->overtime + p->min_nodes, 0);
	assert_is(p->memory_per_cpu + p->memory_per_node + p->memory_per_gpu,
		  0);
	assert_false(p->is_closed || p->is_hidden || p->whole_nodes ||
		     p->is_least_loaded_first || p->forces_sharing || p->qos);
	assert_true(p->tier == 1 && p->job_factor == 1 && !p->preempt_mode);
	assert_is(p->billing.weights.cpus, 1);
}

static void a_partition_overrides_the_cluster(void **state G_GNUC_UNUSED)
{
	const site_partition_t *p, *q;

	read_text("DefMemPerCPU=100\nMaxMemPerNode=900\nDefCpuPerGPU=2\n"
		  "DefMemPerGPU=300\nOverTimeLimit=5\nPreemptMode=CANCEL\n"
		  "PreemptType=preempt/partition_prio\n" SMALL
		  "PartitionName=q DefMemPerNode=200 MaxMemPerCPU=400 "
		  "DefCpuPerGPU=6 DefMemPerGPU=700 OverTimeLimit=UNLIMITED "
		  "PreemptMode=REQUEUE MaxTime=60 DefaultTime=90\n");
	p = named("p"), q = named("q");
	assert_true(p->memory_per_cpu == 100 && p->memory_per_node == 0);
	assert_true(q->memory_per_cpu == 0 && q->memory_per_node == 200);
	assert_true(isinf(p->max_memory_per_cpu) &&
		    p->max_memory_per_node == 900);
	assert_true(q->max_memory_per_cpu == 400 &&
		    isinf(q->max_memory_per_node));
	assert_true(p->cpus_per_gpu == 2 && p->memory_per_gpu == 300);
	assert_true(q->cpus_per_gpu == 6 && q->memory_per_gpu == 700);
	assert_true(p->overtime == 300 && isinf(q->overtime));
	assert_int_equal(p->preempt_mode, CONF_PREEMPT_CANCEL);
	assert_int_equal(q->preempt_mode, CONF_PREEMPT_REQUEUE);
	assert_is(q->default_time, HOUR);
}

static void a_partitions_own_options_are_read(void **state G_GNUC_UNUSED)
{
	read_text("PreemptType=preempt/qos\nPreemptMode=SUSPEND,GANG\n" SMALL
		  "PartitionName=q MinNodes=2 MaxNodes=3 LLN=YES QOS=Big "
		  "OverSubscribe=FORCE:2 PriorityJobFactor=9 PreemptMode=OFF "
		  "DenyAccounts=X,y DenyQos=z State=DRAIN\n"
		  "PartitionName=r ReqResv=YES OverSubscribe=FORCE:1\n");
	assert_true(named("q")->min_nodes == 2 && named("q")->max_nodes == 3);
	assert_true(named("q")->is_least_loaded_first);
	assert_true(named("q")->forces_sharing && !named("r")->forces_sharing);
	assert_true(named("q")->is_closed && named("r")->is_closed);
	assert_int_equal(named("q")->job_factor, 9);
	assert_string_equal(named("q")->qos, "big");
	assert_string_equal(named("q")->access.deny_accounts, "x,y");
	assert_string_equal(named("q")->access.deny_qos, "z");
	assert_int_equal(site->preemption, PREEMPT_BY_QOS);
	assert_int_equal(named("q")->preempt_mode, CONF_PREEMPT_SUSPEND);
}

static void priority_is_read(void **state G_GNUC_UNUSED)
{
	const priority_options_t *got;

	read_text(
		SMALL
		"PriorityType=priority/multifactor\nPriorityWeightAge=1\n"
		"PriorityWeightAssoc=2\nPriorityWeightFairshare=3\n"
		"PriorityWeightJobSize=4\nPriorityWeightPartition=5\n"
		"PriorityWeightQOS=6\nPriorityWeightTRES=Mem=8,GRES/gpu=9\n"
		"PriorityMaxAge=0\nPriorityDecayHalfLife=0\n"
		"PriorityCalcPeriod=2\nPriorityUsageResetPeriod=WEEKLY\n"
		"PriorityFavorSmall=YES\nFairShareDampeningFactor=7\n"
		"PriorityFlags=NO_FAIR_TREE,MAX_TRES,SMALL_RELATIVE_TO_TIME\n");
	got = &site->priority;
	assert_true(got->age == 1 && got->association == 2);
	assert_true(got->fair_share == 3 && got->size == 4);
	assert_true(got->partition == 5 && got->qos == 6);
	assert_true(got->tres.cpus == 0 && got->tres.memory == 8 &&
		    got->tres.gpus == 9);
	assert_true(got->max_age == 1 && got->half_life == 0);
	assert_true(got->period == 120 && got->reset_period == 7 * DAY);
	assert_true(got->favours_small && !got->is_fair_tree);
	assert_true(got->dampening == 7 && got->flags == 6);
	assert_true(named("p")->billing.by_maximum);

	read_text(SMALL "PriorityType=priority/basic\nPriorityWeightAge=1\n");
	got = &site->priority;
	assert_true(!got->is_multifactor && got->age == 0);
	assert_true(got->tres.cpus == 0 && got->is_fair_tree);
	assert_true(got->max_age == 7 * DAY && got->half_life == 7 * DAY);
}

static void a_fragment_gets_the_usual_lines(void **state G_GNUC_UNUSED)
{
	read_text(SMALL);
	assert_true(site->schedules_memory && site->backfill.merges_ends);
	assert_true(site->enforces_associations && site->enforces_qos &&
		    site->enforces_limits);
	assert_false(site->cluster_name || site->has_database || site->params);
	assert_true(site->can_requeue && site->preemption == PREEMPT_NEVER);
	assert_true(site->requeue_pause == 121 && site->ending_margin == 30);
	assert_is(site->backfill.interval, 30);
	assert_int_equal(site->notes->len, 1);
	assert_has(last_note(), "assumes SelectType=select/cons_tres, "
				"SelectTypeParameters=CR_Core_Memory and "
				"AccountingStorageEnforce=qos,limits.");

	read_text(SMALL "ClusterName=x\nSelectType=select/linear\n");
	assert_string_equal(site->cluster_name, "x");
	assert_true(named("p")->whole_nodes && !site->backfill.merges_ends);
	assert_false(site->schedules_memory);
	assert_has(last_note(), "assumes AccountingStorageEnforce=");
	read_text("NodeName=n\nPartitionName=p Nodes=n\n");
	assert_nodes("1/1 0");
}

static void a_complete_file_is_taken_at_its_word(void **state G_GNUC_UNUSED)
{
	read_text(COMPLETE SMALL
		  "SelectType=select/cons_tres\n"
		  "SelectTypeParameters=CR_Core,CR_LLN\nJobRequeue=0\n"
		  "KillWait=5\nEpilog=/bin/true\nAuthInfo=cred_expire=9\n"
		  "SchedulerParameters=bf_window=60,spillway_t1=90%\n"
		  "AccountingStorageType=accounting_storage/slurmdbd\n");
	assert_string_equal(site->cluster_name, "lab");
	assert_string_equal(site->params, "bf_window=60,spillway_t1=90%");
	assert_false(site->schedules_memory || site->can_requeue);
	assert_false(site->enforces_associations || site->enforces_qos ||
		     site->enforces_limits);
	assert_true(site->has_database && named("p")->is_least_loaded_first);
	assert_true(site->requeue_pause == 10 && site->ending_margin == 35);
	assert_is(site->backfill.window, HOUR);
	assert_int_equal(site->notes->len + warnings->len, 0);

	read_text(COMPLETE SMALL "SchedulerType=sched/builtin\n"
				 "AccountingStorageEnforce=qos\n");
	assert_is(site->backfill.interval, INFINITY);
	assert_true(site->enforces_associations && site->enforces_qos &&
		    !site->enforces_limits);
}

static void files_are_included_however_saved(void **state G_GNUC_UNUSED)
{
	g_autofree char *path = NULL;

	save("inner.conf", "\xef\xbb\xbfNodeName=n1 \\\r\n CPUs=3 \r\n", -1);
	save("outer.conf",
	     "SelectTypeParameters=CR_Core\r\nInclude inner.conf\r\n", -1);
	read_text("\xef\xbb\xbfInclude outer.conf\r\n"
		  "PartitionName=p Nodes=n1 # no end of line");
	assert_nodes("3/1 0");
	path = g_build_filename(folder, "slurm.conf", NULL);
	assert_int_equal(g_chdir("/"), 0);
	read_file(path);
	assert_members("p", "0");
	assert_false(site->schedules_memory);
	assert_int_equal(warnings->len, 0);
}

static void the_historys_partitions_come_first(void **state G_GNUC_UNUSED)
{
	g_ptr_array_add(first, "gone");
	g_ptr_array_add(first, "q");
	read_text(SMALL "PartitionName=q Nodes=n1\n");
	assert_int_equal(site_find_partition(site, "gone"), 0);
	assert_int_equal(site_find_partition(site, "q"), 1);
	assert_int_equal(site_find_partition(site, "p"), 2);
	assert_members("gone", "");
	assert_members("q", "0");
}

static void what_is_not_simulated_is_noted(void **state G_GNUC_UNUSED)
{
	read_text(SMALL "TopologyPlugin=topology/tree\nLicenses=x:1\n"
			"PreemptMode=GANG\nSuspendTime=60\n"
			"JobSubmitPlugins=lua\nMaxNodeCount=9\n"
			"SchedulerParameters=bf_min_age_reserve=60\n"
			"PartitionName=q OverSubscribe=YES MaxCPUsPerNode=2 "
			"ExclusiveUser=YES GraceTime=9\n");
	assert_has(last_note(),
		   "waits: topology, oversubscription, gang scheduling, "
		   "licenses, MaxCPUsPerNode, ExclusiveUser, GraceTime, power "
		   "saving, nodes that only the controller can list, "
		   "job_submit plugins and bf_min_age_reserve.");
}

static void the_parsers_warnings_are_passed_on(void **state G_GNUC_UNUSED)
{
	read_text(SMALL "KillWait=1\nKillWait=2\n");
	assert_is(site->ending_margin, 2);
	assert_int_equal(warnings->len, 1);
	assert_true(g_str_has_prefix(warnings->pdata[0], "KillWait"));
}

static void a_bad_file_is_refused_with_its_cause(void **state G_GNUC_UNUSED)
{
	assert_refused(SMALL "Colour=blue\n", "unrecognized key: Colour");
	assert_null(strstr(error->message, "error: "));
	assert_refused(SMALL "blue\n", "slurm.conf line 3");
	assert_refused(SMALL "Include missing.conf\n", "missing.conf");
	assert_refused(SMALL "PartitionName=q Nodes=x\n", "names the node x");
	assert_refused(SMALL "PartitionName=p\n", "p is defined twice");
	assert_refused(SMALL "PartitionName=q TRESBillingWeights=CPU=x\n",
		       "CPU=x of partition q");
	assert_refused(SMALL "DownNodes=n1\n", "every node is DOWN");
	assert_refused(COMPLETE "PartitionName=p\n", "defines no nodes");
	assert_refused(COMPLETE "NodeName=n\n", "defines no partitions");
	assert_refused("", "too short");
	save("slurm.conf", "\xff\xfeN\0o\0d\0e\0", 10);
	assert_file_is_refused("slurm.conf", "save it as UTF-8");
	assert_file_is_refused("nothing.conf", "cannot read nothing.conf");
	assert_file_is_refused(".", "not a regular file");
}

static void size_has_its_bounds(void **state G_GNUC_UNUSED)
{
	g_autoptr(GString) many = NULL;

	read_text("NodeName=b[1-50000] CPUs=2\nNodeName=a[1-50000]\n"
		  "PartitionName=all Nodes=ALL\n"
		  "PartitionName=some Nodes=a[9-10],b50000\n");
	assert_is(named("all")->size.cpus, 150000);
	assert_members("some", "8,9,99999");
	assert_refused(SMALL "NodeName=r[1-4]n[1-50000]\n", "200001 nodes");
	many = g_string_new(SMALL);
	for (int i = 0; i < 1000; i++)
		g_string_append_printf(many, "PartitionName=p%d\n", i);
	assert_refused(many->str, "1001 partitions");
}

static void the_machine_may_have_no_file(void **state G_GNUC_UNUSED)
{
	g_setenv("SLURM_CONF", "own.conf", true);
	try_file(NULL);
	assert_false(site || error);
	if (!*BUILT_FOR)
		assert_file_is_refused("own.conf", "--disable-plugin");
	save("own.conf", SMALL, -1);
	read_file(NULL);
	assert_string_equal(site->file, "own.conf");
	save("own.conf", SMALL "Colour=blue\n", -1);
	assert_file_is_refused(NULL, "Colour");
}

#define in_folder(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		in_folder(campus_has_its_nodes_once),
		in_folder(campus_has_its_rules),
		in_folder(the_other_examples_are_read),
		in_folder(nodes_are_as_slurm_schedules_them),
		in_folder(only_whole_gpus_count),
		in_folder(nodes_out_of_service_are_left_out),
		in_folder(a_plain_partition_has_no_limits),
		in_folder(a_partition_overrides_the_cluster),
		in_folder(a_partitions_own_options_are_read),
		in_folder(priority_is_read),
		in_folder(a_fragment_gets_the_usual_lines),
		in_folder(a_complete_file_is_taken_at_its_word),
		in_folder(files_are_included_however_saved),
		in_folder(the_historys_partitions_come_first),
		in_folder(what_is_not_simulated_is_noted),
		in_folder(the_parsers_warnings_are_passed_on),
		in_folder(a_bad_file_is_refused_with_its_cause),
		in_folder(size_has_its_bounds),
		in_folder(the_machine_may_have_no_file),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
