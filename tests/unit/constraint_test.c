#include "tests/unit/unit.h"

#include "contrib/cli/site/constraint.h"

/* It lacks x and y. */
static const node_kind_t node = { .features = "a,b,avx512",
				  .gpu_types = "a100,t4" };

/* The constraints are separated by blanks. */
static void assert_all(bool suits, const char *constraints)
{
	g_auto(GStrv) each = g_strsplit(constraints, " ", 0);

	for (char **constraint = each; *constraint; constraint++)
		if (kind_suits(&node, *constraint, NULL) != suits)
			fail_msg("%s %s", *constraint,
				 suits ? "does not suit" : "suits");
}

static void names_match_whole(void **state G_GNUC_UNUSED)
{
	assert_true(kind_suits(&node, NULL, NULL));
	assert_true(kind_suits(&node, "", ""));
	assert_all(true, "a b avx512");
	assert_all(false, "x avx avx5120 A");
	assert_false(kind_suits(&(node_kind_t){ 0 }, "a", NULL));
}

static void signs_apply_from_left_to_right(void **state G_GNUC_UNUSED)
{
	assert_all(true, "a&b a,b a|x x|a x&y|a a|x&b a&(x|b) a|(x&y) (a) a,");
	assert_all(false, "a&x a,x x|y a|b&x x&(a|b) (a&x)|(b&y) (x|y)&a");
}

static void brackets_and_counts_are_hopeful(void **state G_GNUC_UNUSED)
{
	assert_all(true, "[a|x] [x|a] [x*2&a*1] [(a&b)*4&x*1] [(x|a)*1,y*2] "
			 "b&[x|a] [x|a]&b a*2 x*2 (x&y)*10");
	assert_all(false, "[x|y] [x*2&y*1] [(a&x)*4&y*1] x&[a|b] [a|b]&x");
}

static void malformed_text_suits_no_node(void **state G_GNUC_UNUSED)
{
	assert_all(false, "& &a a&&b a||b (a a) () (a|) ((a)) (a)b a(b) [a a] "
			  "[] [a| [[a]] [a|b]&[a|b] ([a|b]) [a&b] [a*1|b*1] "
			  "a* a*0 a*x a*-1 *2 (a*2)");
}

static void long_text_needs_no_stack(void **state G_GNUC_UNUSED)
{
	g_autofree char *nested = g_strnfill(1000000, '(');
	g_autoptr(GString) chain = g_string_new("");

	for (int i = 0; i < 100000; i++)
		g_string_append(chain, "(x)|");
	g_string_append(chain, "a");
	assert_false(kind_suits(&node, nested, NULL));
	assert_true(kind_suits(&node, chain->str, NULL));
}

static void a_type_of_gpu_must_be_there(void **state G_GNUC_UNUSED)
{
	assert_true(kind_suits(&node, NULL, "t4"));
	assert_true(kind_suits(&node, "a", "A100"));
	assert_false(kind_suits(&node, "a", "a10"));
	assert_false(kind_suits(&node, "x", "a100"));
	assert_false(kind_suits(&(node_kind_t){ .size.gpus = 4 }, NULL, "t4"));
}

static void what_is_unknown_rules_nothing_out(void **state G_GNUC_UNUSED)
{
	node_kind_t inferred = { .has_unknown_features = true };

	assert_true(kind_suits(&inferred, "x&y", "t4"));
	inferred.gpu_types = "a100";
	assert_false(kind_suits(&inferred, "x&y", "t4"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(names_match_whole),
		cmocka_unit_test(signs_apply_from_left_to_right),
		cmocka_unit_test(brackets_and_counts_are_hopeful),
		cmocka_unit_test(malformed_text_suits_no_node),
		cmocka_unit_test(long_text_needs_no_stack),
		cmocka_unit_test(a_type_of_gpu_must_be_there),
		cmocka_unit_test(what_is_unknown_rules_nothing_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
