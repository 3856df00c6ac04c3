#include "tests/unit/unit.h"

#include <glib.h>

#include "contrib/cli/trace/host_list.h"

static void collect(const char *name, void *names)
{
	g_ptr_array_add(names, g_strdup(name));
}

static void assert_expands(const char *text, const char *want)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *got = NULL;

	host_list_expand(text, collect, names);
	assert_int_equal(host_list_count(text), names->len);
	g_ptr_array_add(names, NULL);
	got = g_strjoinv(" ", (char **) names->pdata);
	assert_string_equal(got, want);
}

static void expands_as_slurm_does(void **state G_GNUC_UNUSED)
{
	assert_expands("n1", "n1");
	assert_expands("a,n[8-10],b c", "a n8 n9 n10 b c");
	assert_expands("n[008-010,3]", "n008 n009 n010 n3");
	assert_expands(
		"r[1-2]-n[01,03-04]-ib",
		"r1-n01-ib r1-n03-ib r1-n04-ib r2-n01-ib r2-n03-ib r2-n04-ib");
	assert_expands("[1-2][0-1],x", "10 11 20 21 x");
}

static void refuses_what_is_no_list(void **state G_GNUC_UNUSED)
{
	static const char *const texts[] = {
		"",	 ",",	   "n[",    "n]",     "n[]",	"n[1",
		"n[1,]", "n[3-1]", "n[1-]", "n[a-c]", "n[[1]]", "a,n[1-2",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		assert_int_equal(host_list_count(texts[i]), 0);
}

static void bounds_hosts_and_names(void **state G_GNUC_UNUSED)
{
	g_autofree char *stem = g_strnfill(HOST_LIST_LONGEST_NAME - 1, 'n');
	g_autofree char *longest = g_strconcat(stem, "[9]", NULL);
	g_autofree char *name = g_strconcat(stem, "9", NULL);
	g_autofree char *too_long = g_strconcat(stem, "[9-10]", NULL);

	assert_int_equal(host_list_count("r[1-256]n[1-256]"),
			 HOST_LIST_MOST_HOSTS);
	assert_int_equal(host_list_count("r[1-256]n[1-256],x"), 0);
	assert_int_equal(
		host_list_count("[1-65536][1-65536][1-65536][1-65536]"), 0);
	assert_int_equal(host_list_count("n[0-18446744073709551616]"), 0);
	assert_expands(longest, name);
	assert_int_equal(host_list_count(too_long), 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(expands_as_slurm_does),
		cmocka_unit_test(refuses_what_is_no_list),
		cmocka_unit_test(bounds_hosts_and_names),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
