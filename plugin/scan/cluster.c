#include "plugin/scan/cluster.h"

#include "plugin/scan/guest_home.h"

static void free_census(cluster_t *cluster, int count)
{
	for (int i = 0; i < count; i++) {
		xfree(cluster->census[i].queue.items);
		xfree(cluster->census[i].others.items);
	}
	xfree(cluster->census);
}

void cluster_free(cluster_t *cluster)
{
	free_census(cluster, cluster->layout.partition_count);
	config_free(&cluster->config);
	layout_free(&cluster->layout);
	job_cache_free(&cluster->jobs);
	xfree(cluster->views);
	xfree(cluster->guests.items);
	xfree(cluster->requeued.items);
	xfree(cluster->noted.items);
	xfree(cluster->queued_twice.items);
	xfree(cluster->former_indexes);
}

/* Returns whether the partitions have the names that they had. */
static bool find_former_indexes(cluster_t *cluster, const layout_t *old)
{
	int count = cluster->layout.partition_count;
	bool same = count == old->partition_count;

	xrecalloc(cluster->former_indexes, count + 1, sizeof(int));
	for (int i = 0; i < count; i++) {
		const char *name = cluster->layout.partitions[i].name;

		cluster->former_indexes[i] = layout_named(old, name);
		same &= cluster->former_indexes[i] == i;
	}
	return same;
}

void *cluster_carry_over(const cluster_t *cluster, void *old, size_t item_size)
{
	char *items = xcalloc(cluster->layout.partition_count + 1, item_size);

	for (int i = 0; old && i < cluster->layout.partition_count; i++)
		if (cluster->former_indexes[i] >= 0)
			memcpy(items + i * item_size,
			       (char *) old +
				       cluster->former_indexes[i] * item_size,
			       item_size);
	xfree(old);
	return items;
}

bool cluster_rebuild(cluster_t *cluster)
{
	layout_t old = cluster->layout;
	bool same_names;
	int count;

	layout_build(&cluster->layout);
	count = cluster->layout.partition_count;
	same_names = find_former_indexes(cluster, &old);
	free_census(cluster, old.partition_count);
	layout_free(&old);
	cluster->census = xcalloc(count + 1, sizeof(census_t));
	cluster->views = cluster_carry_over(cluster, cluster->views,
					    sizeof(partition_view_t));
	for (int i = 0; i < count; i++)
		cluster->views[i] =
			(partition_view_t){ .donor = cluster->views[i].donor };
	array_each (entry, cluster->jobs.entries) {
		job_cache_doubt(entry);
		if (!same_names)
			entry->partition = -1;
	}
	cluster->rebuilds++;
	return config_read(&cluster->config, &cluster->layout, same_names);
}

bool cluster_attach(cluster_t *cluster)
{
	return !config_is_outdated(&cluster->config) &&
	       layout_attach(&cluster->layout);
}

bool cluster_book_if_started(cluster_t *cluster, const job_record_t *job,
			     cached_job_t *entry)
{
	size_t length;
	int first_node = 0;

	if (!IS_JOB_RUNNING(job))
		return false;
	/* Our own guests are booked as they start. */
	if (!guest_home(job, &length))
		layout_add_job(&cluster->layout, job, false, &first_node);
	if (entry)
		entry->on_nodes = true;
	return true;
}

void cluster_book_guest(cluster_t *cluster, const move_t *move,
			const job_record_t *guest)
{
	cached_job_t *entry = cluster_job(cluster, move->job->id);
	int first_node = 0;
	resources_t held =
		layout_add_job(&cluster->layout, guest, true, &first_node);

	/* The rule adds what the job was thought to need. */
	view_add_guest(&cluster->views[move->to],
		       resources_sub(held, move->job->need));
	*array_push(cluster->guests) = (guest_t){ guest->job_id, move->from };
	job_cache_doubt(entry);
	if (guest->job_id == entry->job_id) {
		entry->was_guest = entry->on_nodes = true;
		entry->started = guest->start_time;
		entry->partition = layout_index_of(&cluster->layout,
						   guest->part_ptr, move->to);
	}
}

void cluster_book_second_queue(cluster_t *cluster, const move_t *move,
			       const job_record_t *job)
{
	*array_push(cluster->guests) = (guest_t){ job->job_id, move->from };
	job_cache_doubt(cluster_job(cluster, move->job->id));
}
