#include "tests/unit/unit.h"

#include <glib.h>
#include <json.h>

#include "model/comment.h"

static void a_marker_comes_and_goes_without_a_trace(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][3] = {
		{ "", "a", "spillway:from=a" },
		{ "ticket 42", "a", "ticket 42 spillway:from=a" },
		{ "{ not closed", "a", "{ not closed spillway:from=a" },
		{ "", "my \"50%\"", "spillway:from=my%20%2250%25%22" },
		{ "{}", "a", "{\"spillway\":\"spillway:from=a\"}" },
		{ " { }\n", "a", " {\"spillway\":\"spillway:from=a\" }\n" },
		{ "{\"n\": {}\n}", "a\\b",
		  "{\"n\": {},\"spillway\":\"spillway:from=a%5Cb\"\n}" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *marked =
			comment_marked(cases[i][0], cases[i][1]);
		json_object *before = json_tokener_parse(cases[i][0]);
		json_object *after = json_tokener_parse(marked);

		assert_string_equal(marked, cases[i][2]);
		assert_true(!before == !after);
		comment_unmark(marked);
		assert_string_equal(marked, cases[i][0]);
		json_object_put(before);
		json_object_put(after);
	}
}

static void other_json_is_left_alone(void **state G_GNUC_UNUSED)
{
	assert_null(comment_marked("[1, 2]", "a"));
	assert_null(comment_marked(" \"text\"", "a"));
}

static void
a_marker_is_removed_from_what_others_made_of_it(void **state G_GNUC_UNUSED)
{
	static const char *const cases[][2] = {
		{ "x spillway:from=a spillway:shared=0/254 y", "x y" },
		{ "spillway:from=a y", "y" },
		{ "nospillway:from=a", "nospillway:from=a" },
		{ "{ \"spillway\" : \"spillway:from=a\", \"n\": 1 }",
		  "{  \"n\": 1 }" },
		{ "{\"m\": 1, \"spillway\": \"spillway:from=a\", \"n\": 1}",
		  "{\"m\": 1, \"n\": 1}" },
		{ "{\"old\": \"spillway:from=a\"}", "{\"old\": \"\"}" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *comment = g_strdup(cases[i][0]);

		comment_unmark(comment);
		assert_string_equal(comment, cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_marker_comes_and_goes_without_a_trace),
		cmocka_unit_test(other_json_is_left_alone),
		cmocka_unit_test(
			a_marker_is_removed_from_what_others_made_of_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
