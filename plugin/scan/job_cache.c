#include "plugin/scan/job_cache.h"

#include "plugin/scan/eligibility.h"

static void array_key(void *item, const char **key, uint32_t *length)
{
	*key = (const char *) &((cached_array_t *) item)->array_job_id;
	*length = sizeof(uint32_t);
}

void job_cache_free(job_cache_t *cache)
{
	xfree(cache->entries.items);
	xhash_free(cache->arrays);
}

void job_cache_begin(job_cache_t *cache)
{
	if (!cache->arrays)
		cache->arrays = xhash_init(array_key, xfree_ptr);
	cache->old_count = cache->entries.count;
	cache->entries.count = 0;
	cache->read = 0;
	cache->scan++;
}

cached_job_t *job_cache_meet(job_cache_t *cache, const job_record_t *job)
{
	const cached_job_t *old = NULL;
	cached_job_t *entry;

	while (!old && cache->read < cache->old_count)
		if (cache->entries.items[cache->read++].record == job)
			old = &cache->entries.items[cache->read - 1];
	/* With an old entry found, this stays at or before it. */
	entry = array_push(cache->entries);
	/* A record changes its id when it becomes a task of its array. */
	if (!old || old->job_id != job->job_id)
		*entry = (cached_job_t){ .record = job,
					 .job_id = job->job_id,
					 .restarts = job->restart_cnt,
					 .partition = -1 };
	else if (entry != old)
		*entry = *old;
	entry->plan.fitting_tasks = 0;
	return entry;
}

void job_cache_start_over(cached_job_t *entry)
{
	entry->job_events.counted = entry->job_events.learned = false;
	entry->prefilter.offered = false;
	entry->plan.fits_since = 0;
	entry->log.told = 0;
	entry->job_notes.key = 0;
}

static void drop_if_unmet(void *item, void *context)
{
	const cached_array_t *array = item;
	job_cache_t *cache = context;
	uint32_t id = array->array_job_id;

	if (array->scan != cache->scan)
		xhash_delete(cache->arrays, (const char *) &id, sizeof(id));
}

void job_cache_end(job_cache_t *cache)
{
	xhash_walk(cache->arrays, drop_if_unmet, cache);
}

cached_array_t *job_cache_find_array(const job_cache_t *cache, uint32_t job_id)
{
	return xhash_get(cache->arrays, (const char *) &job_id, sizeof(job_id));
}

cached_array_t *job_cache_meet_array(job_cache_t *cache,
				     const job_record_t *job)
{
	cached_array_t *array;

	if (!job->array_job_id)
		return NULL;
	array = job_cache_find_array(cache, job->array_job_id);
	if (!array) {
		array = xmalloc(sizeof(*array));
		array->array_job_id = job->array_job_id;
		xhash_add(cache->arrays, array);
	}
	if (array->scan != cache->scan) {
		array->scan = cache->scan;
		array->allowance = array_throttle(job);
		array->throttled = array->allowance != INFINITE;
	}
	return array;
}
