#include "plugin/ledger.h"

#include "plugin/standing.h"

static void array_key(void *item, const char **key, uint32_t *length)
{
	*key = (const char *) &((array_entry_t *) item)->array_job_id;
	*length = sizeof(uint32_t);
}

void ledger_free(ledger_t *ledger)
{
	xfree(ledger->entries.items);
	xhash_free(ledger->arrays);
}

void ledger_begin(ledger_t *ledger)
{
	if (!ledger->arrays)
		ledger->arrays = xhash_init(array_key, xfree_ptr);
	ledger->old_count = ledger->entries.count;
	ledger->entries.count = 0;
	ledger->read = 0;
	ledger->scan++;
}

entry_t *ledger_meet(ledger_t *ledger, const job_record_t *job)
{
	const entry_t *old = NULL;
	entry_t *entry;

	while (!old && ledger->read < ledger->old_count)
		if (ledger->entries.items[ledger->read++].record == job)
			old = &ledger->entries.items[ledger->read - 1];
	/* With an old entry found, this stays at or before it. */
	entry = array_push(ledger->entries);
	/* A record changes its id when it becomes a task of its array. */
	if (!old || old->job_id != job->job_id)
		*entry = (entry_t){ .record = job,
				    .job_id = job->job_id,
				    .restarts = job->restart_cnt,
				    .partition = -1 };
	else if (entry != old)
		*entry = *old;
	return entry;
}

static void drop_if_unmet(void *item, void *context)
{
	const array_entry_t *array = item;
	ledger_t *ledger = context;
	uint32_t id = array->array_job_id;

	if (array->scan != ledger->scan)
		xhash_delete(ledger->arrays, (const char *) &id, sizeof(id));
}

void ledger_end(ledger_t *ledger)
{
	xhash_walk(ledger->arrays, drop_if_unmet, ledger);
}

array_entry_t *ledger_find_array(const ledger_t *ledger, uint32_t job_id)
{
	return xhash_get(ledger->arrays, (const char *) &job_id,
			 sizeof(job_id));
}

array_entry_t *ledger_meet_array(ledger_t *ledger, const job_record_t *job)
{
	array_entry_t *array;

	if (!job->array_job_id)
		return NULL;
	array = ledger_find_array(ledger, job->array_job_id);
	if (!array) {
		array = xmalloc(sizeof(*array));
		array->array_job_id = job->array_job_id;
		xhash_add(ledger->arrays, array);
	}
	if (array->scan != ledger->scan) {
		array->scan = ledger->scan;
		array->allowance = standing_throttle(job);
		array->throttled = array->allowance != INFINITE;
	}
	return array;
}
