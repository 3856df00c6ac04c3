#include "plugin/move/attempt.h"

#include <stdarg.h>

bool attempt_refuse(attempt_t *attempt, reason_t reason, const char *detail,
		    ...)
{
	verdict_t *verdict = &attempt->verdict;
	va_list args;

	*verdict = (verdict_t){ .reason = reason };
	if (detail) {
		verdict->detail[0] = ' ';
		va_start(args, detail);
		vsnprintf(verdict->detail + 1, sizeof(verdict->detail) - 1,
			  detail, args);
		va_end(args);
	}
	return false;
}

bool attempt_refuse_limit(attempt_t *attempt, reason_t reason,
			  uint32_t state_reason)
{
	return attempt_refuse(attempt, reason, "limit=%s",
			      compat_reason_name(state_reason));
}
