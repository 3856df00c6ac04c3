#include "tests/unit/unit.h"

#include <glib.h>

#include "model/timeline/request.h"

/* Of nodes with 8 CPUs, 16,000 MB and 2 GPUs */
static partition_terms_t plain_partition(void)
{
	return (partition_terms_t){ .smallest = { 8, 16000, 2 },
				    .least_threads = 1,
				    .max_nodes = ANY_NODE_COUNT,
				    .schedules_memory = true };
}

static node_t plain_node(void)
{
	return (node_t){ .size = { 8, 16000, 2 }, .threads = 1 };
}

static request_t in_plain_partition(job_options_t job)
{
	partition_terms_t partition = plain_partition();

	return request_of(&job, &partition);
}

#define assert_amount(amount, want_cpus, want_memory, want_gpus)               \
	do {                                                                   \
		assert_close((amount).cpus, want_cpus, 0);                     \
		assert_close((amount).memory, want_memory, 0);                 \
		assert_close((amount).gpus, want_gpus, 0);                     \
	} while (0)

static void a_bare_job_takes_a_cpu_and_all_memory(void **state G_GNUC_UNUSED)
{
	request_t request = in_plain_partition((job_options_t){ 0 });

	assert_amount(request.total, 1, 16000, 0);
	assert_true(request.whole_memory);
	assert_int_equal(request.min_nodes, 1);
	assert_int_equal(request.max_nodes, ANY_NODE_COUNT);
}

static void tasks_per_node_multiply(void **state G_GNUC_UNUSED)
{
	job_options_t job = { .min_nodes = 3,
			      .tasks_per_node = 2,
			      .cpus_per_task = 3,
			      .memory_per_cpu = 100 };
	request_t request = in_plain_partition(job);

	assert_amount(request.per_node, 6, 600, 0);
	assert_amount(request.total, 18, 1800, 0);
	job.overcommits = true;
	assert_amount(in_plain_partition(job).total, 3, 300, 0);
}

static void memory_per_node_counts_on_each(void **state G_GNUC_UNUSED)
{
	request_t request = in_plain_partition((job_options_t){
		.min_nodes = 2, .cpus = 10, .memory_per_node = 500 });

	assert_amount(request.per_node, 1, 500, 0);
	assert_amount(request.total, 10, 1000, 0);
	assert_false(request.whole_memory);
}

static void gpus_bring_their_cpus_and_memory(void **state G_GNUC_UNUSED)
{
	job_options_t job = { .min_nodes = 2,
			      .tasks = 3,
			      .cpus_per_gpu = 2,
			      .memory_per_gpu = 1000,
			      .memory_per_cpu = 1 };
	request_t request;

	job_options_add_gpus(&job, (gpu_options_t){ .per_task = 1 });
	request = in_plain_partition(job);
	assert_amount(request.per_node, 2, 1000, 1);
	assert_amount(request.total, 6, 3000, 3);

	job_options_add_gpus(&job, (gpu_options_t){ .per_node = 2 });
	assert_amount(in_plain_partition(job).total, 14, 7000, 7);
}

static void one_node_must_have_it_all(void **state G_GNUC_UNUSED)
{
	partition_terms_t partition = plain_partition();
	job_options_t job = { .cpus = 6, .memory_per_cpu = 10 };

	partition.max_nodes = 1;
	assert_amount(request_of(&job, &partition).per_node, 6, 60, 0);

	/* A job that is over the limit is judged by what it asks. */
	job.min_nodes = 2;
	assert_int_equal(request_of(&job, &partition).max_nodes, 2);
}

static void cores_and_nodes_are_given_whole(void **state G_GNUC_UNUSED)
{
	partition_terms_t partition = plain_partition();
	job_options_t job = { .cpus = 3, .memory_per_cpu = 100 };

	partition.least_threads = 2;
	assert_amount(request_of(&job, &partition).total, 4, 400, 0);

	/* Idle threads are the job's, but bring no memory. */
	job.threads_per_core = 1;
	assert_amount(request_of(&job, &partition).total, 6, 300, 0);
	assert_true(request_of(&job, &partition).spares_threads);

	job = (job_options_t){ .cpus = 9, .memory_per_cpu = 100 };
	partition.whole_nodes = true;
	assert_amount(request_of(&job, &partition).total, 16, 1600, 0);
}

static void unscheduled_memory_is_not_counted(void **state G_GNUC_UNUSED)
{
	partition_terms_t partition = plain_partition();
	job_options_t job = { 0 };

	partition.schedules_memory = false;
	assert_amount(request_of(&job, &partition).total, 1, 0, 0);
	assert_false(request_of(&job, &partition).whole_memory);
	job.names_memory = true;
	assert_true(request_of(&job, &partition).whole_memory);
}

static void a_share_is_what_memory_and_tasks_allow(void **state G_GNUC_UNUSED)
{
	request_t request = in_plain_partition((job_options_t){
		.cpus = 12, .cpus_per_task = 3, .memory_per_cpu = 1000 });
	node_t node = plain_node();

	assert_close(request_full_share(&request, &node).cpus, 6, 0);
	assert_close(request_share(&request, &node, (resources_t){ 8, 5500, 0 })
			     .cpus,
		     3, 0);
	assert_close(request_share(&request, &node, (resources_t){ 8, 2999, 0 })
			     .cpus,
		     0, 0);
	assert_close(
		request_share(&request, &node, (resources_t){ 2, 16000, 0 })
			.cpus,
		0, 0);
}

static void whole_nodes_share_nothing(void **state G_GNUC_UNUSED)
{
	request_t request = in_plain_partition(
		(job_options_t){ .whole_nodes = true, .memory_per_node = 1 });
	node_t node = plain_node();

	assert_amount(request_full_share(&request, &node), 8, 16000, 2);
	assert_close(
		request_share(&request, &node, (resources_t){ 7, 16000, 2 })
			.cpus,
		0, 0);
}

static void a_tally_needs_nodes_cpus_and_gpus(void **state G_GNUC_UNUSED)
{
	request_t request = { .total = { 4, 0, 1 }, .min_nodes = 2 };
	tally_t tally = { 0 };

	tally_add(&tally, (resources_t){ 4, 0, 0 });
	tally_add(&tally, (resources_t){ 0 });
	tally_add(&tally, (resources_t){ 1, 0, 0 });
	assert_int_equal(tally.nodes, 2);
	assert_false(request_met(&request, &tally));
	tally_add(&tally, (resources_t){ 1, 0, 1 });
	assert_true(request_met(&request, &tally));
	request.min_nodes = 4;
	assert_false(request_met(&request, &tally));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_bare_job_takes_a_cpu_and_all_memory),
		cmocka_unit_test(tasks_per_node_multiply),
		cmocka_unit_test(memory_per_node_counts_on_each),
		cmocka_unit_test(gpus_bring_their_cpus_and_memory),
		cmocka_unit_test(one_node_must_have_it_all),
		cmocka_unit_test(cores_and_nodes_are_given_whole),
		cmocka_unit_test(unscheduled_memory_is_not_counted),
		cmocka_unit_test(a_share_is_what_memory_and_tasks_allow),
		cmocka_unit_test(whole_nodes_share_nothing),
		cmocka_unit_test(a_tally_needs_nodes_cpus_and_gpus),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
