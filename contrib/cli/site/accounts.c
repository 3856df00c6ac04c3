#include "contrib/cli/site/accounts.h"

void accounts_free(accounts_t *accounts)
{
	g_free(accounts);
}
