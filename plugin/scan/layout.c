#include "plugin/scan/layout.h"

#include "model/predictor.h"

static void copy_partition(partition_t *partition, part_record_t *record)
{
	partition->name = xstrdup(record->name);
	partition->name_hash = predictor_hash(record->name);
	partition->record = record;
	partition->tier = record->priority_tier;
	partition->bitmap = record->node_bitmap ? bit_copy(record->node_bitmap)
						: bit_alloc(node_record_count);
	for (int n = 0; n < MIN(node_record_count, bit_size(partition->bitmap));
	     n++)
		if (bit_test(partition->bitmap, n))
			*array_push(partition->nodes) = n;
}

static int by_falling_tier(const void *a, const void *b, void *context)
{
	const partition_t *partitions = context;

	return partitions[*(const int *) b].tier -
	       partitions[*(const int *) a].tier;
}

static void find_overlaps(layout_t *layout, partition_t *partition)
{
	for (int i = 0; i < layout->partition_count; i++) {
		const partition_t *other = &layout->partitions[i];

		if (other == partition ||
		    bit_overlap_any(partition->bitmap, other->bitmap))
			*array_push(partition->overlaps) = i;
	}
	qsort_r(partition->overlaps.items, partition->overlaps.count,
		sizeof(int), by_falling_tier, layout->partitions);
}

void layout_build(layout_t *layout)
{
	char gpu[] = "gpu";
	part_record_t *record;

	*layout = (layout_t){
		.partitions =
			xcalloc(list_count(part_list) + 1, sizeof(partition_t)),
		.table = { .nodes = xcalloc(node_record_count + 1,
					    sizeof(node_t)),
			   .node_count = node_record_count },
		.gpu_id = gres_build_id(gpu),
		.schedules_memory = slurm_conf.select_type_param & CR_MEMORY,
		.gives_whole_nodes =
			!xstrcmp(slurm_conf.select_type, "select/linear"),
	};
	layout->merges_ends = !layout->gives_whole_nodes;
	layout->window_step = MAX(scheduler_parameter("bf_window_linear="), 0);
	list_each (record, part_list)
		copy_partition(&layout->partitions[layout->partition_count++],
			       record);
	for (int i = 0; i < layout->partition_count; i++)
		find_overlaps(layout, &layout->partitions[i]);
}

void layout_free(layout_t *layout)
{
	for (int i = 0; i < layout->partition_count; i++) {
		partition_t *partition = &layout->partitions[i];

		xfree(partition->name);
		FREE_NULL_BITMAP(partition->bitmap);
		xfree(partition->nodes.items);
		xfree(partition->overlaps.items);
	}
	xfree(layout->partitions);
	xfree(layout->table.nodes);
	xfree(layout->table.jobs.items);
	*layout = (layout_t){ 0 };
}

static bool still_describes(const partition_t *partition,
			    const part_record_t *record)
{
	if (strcmp(partition->name, record->name) != 0 ||
	    partition->tier != record->priority_tier)
		return false;
	if (!record->node_bitmap)
		return !partition->nodes.count;
	return bit_size(record->node_bitmap) == bit_size(partition->bitmap) &&
	       bit_equal(record->node_bitmap, partition->bitmap);
}

bool layout_attach(layout_t *layout)
{
	partition_t *partition = layout->partitions;
	part_record_t *record;

	if (!partition || layout->table.node_count != node_record_count ||
	    layout->partition_count != list_count(part_list))
		return false;
	list_each (record, part_list) {
		if (!still_describes(partition, record))
			return false;
		partition++->record = record;
	}
	return true;
}

static double gpus_of_node(const layout_t *layout, const node_record_t *record)
{
	gres_state_t *gres;

	list_each (gres, record->gres_list) {
		const gres_node_state_t *state = gres->gres_data;

		if (gres->plugin_id == layout->gpu_id && !state->no_consume)
			return state->gres_cnt_avail;
	}
	return 0;
}

static void read_node(const layout_t *layout, int index, node_t *node)
{
	const node_record_t *record = node_record_table_ptr[index];

	*node = (node_t){ .first_job = -1 };
	if (!record || !record->name || !record->cpus_efctv)
		return;
	node->size.cpus = record->cpus_efctv;
	node->memory = record->real_memory -
		       MIN(record->real_memory, record->mem_spec_limit);
	node->size.memory = layout->schedules_memory ? node->memory : 0;
	node->size.gpus = gpus_of_node(layout, record);
	node->threads = MAX(record->tpc, 1);
	node->usable = bit_test(avail_node_bitmap, index) &&
		       !IS_NODE_MAINT(record) &&
		       !(record->node_state & NODE_STATE_RES);
	node->asleep =
		IS_NODE_POWERED_DOWN(record) || IS_NODE_POWERING_UP(record);
	node->kept = record->owner != NO_VAL || record->mcs_label;
	node->fingerprint =
		hash_mix(index, node->usable + 2 * node->asleep +
					4 * !!IS_NODE_COMPLETING(record));
}

static void find_extremes(const layout_t *layout, partition_t *partition)
{
	bool first = true;

	array_each (index, partition->nodes) {
		const node_t *node = &layout->table.nodes[*index];

		if (node->size.cpus <= 0)
			continue;
		partition->smallest =
			first ? node->size
			      : resources_min(partition->smallest, node->size);
		partition->largest =
			first ? node->size
			      : resources_max(partition->largest, node->size);
		if (first || node->threads < partition->least_threads)
			partition->least_threads = node->threads;
		first = false;
	}
}

void layout_read_nodes(layout_t *layout)
{
	layout->table.jobs.count = 0;
	for (int n = 0; n < layout->table.node_count; n++)
		read_node(layout, n, &layout->table.nodes[n]);
	for (int i = 0; i < layout->partition_count; i++)
		find_extremes(layout, &layout->partitions[i]);
}

resources_t layout_held_on(const layout_t *layout, const job_record_t *job,
			   int node, uint32_t host)
{
	const job_resources_t *held = job->job_resrcs;
	uint16_t core = MAX(layout->table.nodes[node].threads, 1);
	resources_t amount = { .cpus = held->cpus ? held->cpus[host] : 0 };
	gres_state_t *gres;

	/* A core's other threads go to nobody else. */
	amount.cpus = ceil(amount.cpus / core) * core;
	if (compat_wants_whole_nodes(job))
		amount.cpus = layout->table.nodes[node].size.cpus;
	if (layout->schedules_memory && held->memory_allocated)
		amount.memory = held->memory_allocated[host];
	list_each (gres, job->gres_list_alloc) {
		const gres_job_state_t *state = gres->gres_data;

		if (gres->plugin_id == layout->gpu_id &&
		    state->gres_cnt_node_alloc && host < state->node_cnt &&
		    state->gres_cnt_node_alloc[host] != NO_CONSUME_VAL64)
			amount.gpus += state->gres_cnt_node_alloc[host];
	}
	return amount;
}

static resources_t add_to_node(layout_t *layout, const job_record_t *job,
			       bool is_guest, int index, uint32_t host)
{
	resources_t amount = layout_held_on(layout, job, index, host);

	*array_push(layout->table.jobs) = (node_job_t){ .amount = amount,
							.end = job->end_time,
							.node = index,
							.is_first = !host,
							.is_guest = is_guest };
	node_table_book_last(&layout->table);
	layout->table.nodes[index].fingerprint +=
		hash_mix(job->job_id, job->end_time);
	return amount;
}

resources_t layout_add_job(layout_t *layout, const job_record_t *job,
			   bool is_guest, int *first_node)
{
	const job_resources_t *held = job->job_resrcs;
	resources_t total = { 0 };
	uint32_t host = 0;
	int end;

	if (!held || !held->node_bitmap || !job->details)
		return total;
	end = MIN(layout->table.node_count, bit_size(held->node_bitmap));
	if (held->nhosts != 1 || *first_node < 0 || *first_node >= end ||
	    !bit_test(held->node_bitmap, *first_node))
		*first_node = bit_ffs(held->node_bitmap);
	for (int n = *first_node; n >= 0 && n < end && host < held->nhosts; n++)
		if (bit_test(held->node_bitmap, n))
			total = resources_add(
				total,
				add_to_node(layout, job, is_guest, n, host++));
	return total;
}

int layout_index_of(const layout_t *layout, const part_record_t *record,
		    int guess)
{
	if (guess >= 0 && guess < layout->partition_count &&
	    layout->partitions[guess].record == record)
		return guess;
	for (int i = 0; i < layout->partition_count; i++)
		if (layout->partitions[i].record == record)
			return i;
	return -1;
}

int layout_find(const layout_t *layout, const char *name, size_t length)
{
	for (int i = 0; i < layout->partition_count; i++) {
		const char *known = layout->partitions[i].name;

		if (!strncmp(known, name, length) && !known[length])
			return i;
	}
	return -1;
}

int layout_named(const layout_t *layout, const char *name)
{
	return layout_find(layout, name, strlen(name));
}
