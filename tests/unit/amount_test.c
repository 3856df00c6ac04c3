#include "tests/unit/unit.h"

#include <glib.h>

#include "contrib/cli/amount.h"

static void each_kind_has_its_own_forms(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *text;
		amount_kind_t kind;
		bool is_taken;
		double value;
	} examples[] = {
		{ "2.5", AMOUNT_NUMBER, true, 2.5 },
		{ "1e3", AMOUNT_WHOLE, true, 1000 },
		{ "90", AMOUNT_TIME, true, 90 },
		{ "5m", AMOUNT_TIME, true, 300 },
		{ "1:99", AMOUNT_FINE_TIME, true, 159 },
		{ "250ms", AMOUNT_FINE_TIME, true, 0.25 },
		{ "50us", AMOUNT_FINE_TIME, true, 0.00005 },
		{ "2.5", AMOUNT_WHOLE, false, 2.5 },
		{ "-1", AMOUNT_NUMBER, false, -1 },
		{ "1h", AMOUNT_TIME, false, 3600 },
		{ "inf", AMOUNT_NUMBER, false, INFINITY },
		{ "", AMOUNT_NUMBER, false, NAN },
		{ "nan", AMOUNT_NUMBER, false, NAN },
		{ "5m", AMOUNT_NUMBER, false, NAN },
		{ "250ms", AMOUNT_TIME, false, NAN },
		{ "ms", AMOUNT_FINE_TIME, false, NAN },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
		amount_range_t range = { 0, 1000, examples[i].kind };
		double value;

		assert_int_equal(amount_parse(examples[i].text, range, &value),
				 examples[i].is_taken);
		if (isnan(examples[i].value))
			assert_true(isnan(value));
		else
			assert_close(value, examples[i].value, 1e-15);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_kind_has_its_own_forms),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
