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

#define REASON_IS_TRUE(identifier, code, meaning) [REASON_##identifier] = true,
static const bool lasting[REASON_COUNT] = { REASONS_LASTING(REASON_IS_TRUE) };

bool reason_is_lasting(reason_t reason)
{
	return lasting[reason];
}
