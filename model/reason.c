#include "model/reason.h"

#define REASON_TEXTS(identifier, code, meaning) { code, meaning },
static const struct {
	const char *code, *meaning;
} texts[] = { REASONS(REASON_TEXTS) };

const char *reason_code(reason_t reason)
{
	return texts[reason].code;
}

const char *reason_meaning(reason_t reason)
{
	return texts[reason].meaning;
}
