#include "tests/unit/unit.h"

#include "contrib/cli/site/billing.h"

/* 4 CPUs, 32 GB and 2 GPUs of this type, on 3 nodes */
static double bill(billing_t billing, const char *weights, const char *type)
{
	double rate;

	assert_true(billing_read(&billing, weights));
	rate = billing_rate(&billing, (resources_t){ 4, 32768, 2 }, 3,
			    g_intern_string(type));
	billing_clear(&billing);
	return rate;
}

static void weights_add_up(void **state G_GNUC_UNUSED)
{
	const billing_t sum = { 0 };

	assert_close(bill(sum, NULL, NULL), 4, 0);
	assert_close(bill(sum, "", NULL), 4, 0);
	assert_close(bill(sum, "CPU=0", NULL), 0, 0);
	assert_close(bill(sum, "Node=5,", NULL), 15, 0);
	assert_close(bill(sum, "CPU=1,Mem=0.25G,GRES/gpu=10", NULL), 32, 0);
	assert_close(bill(sum, "cpu=1,License/x=9,GRES/gpumem=9", NULL), 4, 0);
}

static void memory_is_weighed_by_its_unit(void **state G_GNUC_UNUSED)
{
	const billing_t sum = { 0 };

	assert_close(bill(sum, "Mem=1", NULL), 32768, 0);
	assert_close(bill(sum, "Mem=1M", NULL), 32768, 0);
	assert_close(bill(sum, "Mem=1g", NULL), 32, 0);
	assert_close(bill(sum, "Mem=64T", NULL), 2, 0);
	assert_close(bill(sum, "CPU=512K", NULL), 2, 0);
}

static void a_type_adds_to_any_gpu(void **state G_GNUC_UNUSED)
{
	static const char weights[] = "GRES/gpu=1,GRES/gpu:A100=10";
	const billing_t sum = { 0 };

	assert_close(bill(sum, weights, "a100"), 22, 0);
	assert_close(bill(sum, weights, "v100"), 2, 0);
	assert_close(bill(sum, weights, NULL), 2, 0);
}

static void the_dearest_resource_may_decide(void **state G_GNUC_UNUSED)
{
	static const char weights[] =
		"CPU=1,Mem=0.25G,Node=1,GRES/gpu=3,GRES/gpu:a100=5";
	const billing_t most = { .by_maximum = true };
	const billing_t with_gpus = { .by_maximum = true, .adds_gpus = true };

	assert_close(bill(most, weights, "v100"), 8, 0);
	assert_close(bill(most, weights, "a100"), 10, 0);
	assert_close(bill(with_gpus, weights, "v100"), 8 + 6, 0);
	assert_close(bill(with_gpus, weights, "a100"), 8 + 6 + 10, 0);
}

static void a_weight_must_be_a_number(void **state G_GNUC_UNUSED)
{
	static const char *const bad[] = { "CPU",     "CPU=",	"CPU=many",
					   "Mem=1X",  "Mem=G",	"CPU=nan",
					   "CPU=inf", "CPU=1,5" };
	billing_t billing = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		if (billing_read(&billing, bad[i]))
			fail_msg("%s was read", bad[i]);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(weights_add_up),
		cmocka_unit_test(memory_is_weighed_by_its_unit),
		cmocka_unit_test(a_type_adds_to_any_gpu),
		cmocka_unit_test(the_dearest_resource_may_decide),
		cmocka_unit_test(a_weight_must_be_a_number),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
