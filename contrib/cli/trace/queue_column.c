#include "contrib/cli/trace/queue_column.h"

#include <math.h>
#include <string.h>

#include "contrib/cli/trace/values.h"

/* Sites do number their queues, but with small whole numbers. */
static bool is_wait(const char *text, double value, double wait)
{
	if (strchr(text, ':') || value != floor(value))
		return true;
	return wait >= 0 &&
	       (fabs(value - wait) < 1 || fabs(value - wait / 60) < 1);
}

void queue_column_note(queue_column_t *queue, const char *text, double wait,
		       size_t line)
{
	double value;

	queue->jobs++;
	if (!g_ascii_isdigit(*text) || !value_duration(text, 1, &value) ||
	    !is_wait(text, value, wait))
		return;
	queue->least = queue->waits++ ? MIN(queue->least, value) : value;
	if (value > queue->most) {
		queue->most = value;
		queue->line_of_most = line;
	}
}

/* It is chance if queue 0 has no waits, and queue 1 has waits of a second. */
bool queue_column_holds_waits(const queue_column_t *queue)
{
	return 2 * queue->waits > queue->jobs &&
	       (queue->most >= 60 || (queue->most > queue->least + 1 &&
				      10 * queue->waits >= 9 * queue->jobs));
}
