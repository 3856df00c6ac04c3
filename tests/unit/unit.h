/* What every unit test includes: cmocka, and the headers that it needs first.
 */
#ifndef SPILLWAY_UNIT_H
#define SPILLWAY_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* cmocka's own comparison rounds to float. The tolerance is relative. */
#define assert_close(got, want, tolerance)                                     \
	do {                                                                   \
		double got_ = (got), want_ = (want);                           \
		if (got_ != want_ &&                                           \
		    !(fabs(got_ - want_) <= fabs(want_) * (tolerance)))        \
			fail_msg("%s is %.17g, not %.17g", #got, got_, want_); \
	} while (0)

#endif
