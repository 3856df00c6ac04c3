#include "plugin/move/gres_count.h"

static const char PREFIX[] = "gres/";

const gres_job_state_t *gres_first_gpus(const layout_t *layout,
					const job_record_t *job)
{
	gres_state_t *gres;

	list_each (gres, job->gres_list_req)
		if (gres->plugin_id == layout->gpu_id)
			return gres->gres_data;
	return NULL;
}

/* Returns what follows "gres/" in the name of a TRES, or NULL. */
static const char *gres_name_at(uint32_t position)
{
	const char *name = assoc_mgr_tres_name_array[position];

	return xstrncmp(name, PREFIX, strlen(PREFIX)) ? NULL
						      : name + strlen(PREFIX);
}

uint64_t *gres_tres_without(const job_record_t *job)
{
	uint64_t *tres =
		xcalloc(MAX(g_tres_count, (uint32_t) slurmctld_tres_cnt),
			sizeof(*tres));

	memcpy(tres, job->tres_req_cnt, slurmctld_tres_cnt * sizeof(*tres));
	for (uint32_t i = 0; i < g_tres_count; i++)
		if (gres_name_at(i))
			tres[i] = 0;
	return tres;
}

/* Counts under "gres/NAME:TYPE", or with no type under "gres/NAME". */
static void add(uint64_t *tres, const char *name, const char *type,
		uint64_t count)
{
	size_t length = strlen(name);

	for (uint32_t i = 0; i < g_tres_count; i++) {
		const char *known = gres_name_at(i);

		if (known && !strncasecmp(known, name, length) &&
		    (type ? known[length] == ':' &&
				     !strcasecmp(known + length + 1, type)
			  : !known[length]))
			tres[i] += count;
	}
}

static uint64_t add_all(uint64_t *tres, const gres_state_t *present)
{
	const gres_node_state_t *state = present->gres_data;

	for (int i = 0; i < state->type_cnt; i++)
		if (state->type_name[i])
			add(tres, present->gres_name, state->type_name[i],
			    state->type_cnt_avail[i]);
	return state->gres_cnt_avail;
}

/* A job that names no type is billed for the types that it gets. */
static void add_picked_types(uint64_t *tres, const gres_state_t *present,
			     bitstr_t *picked, uint64_t count)
{
	const gres_node_state_t *state = present->gres_data;

	if (state->type_cnt == 1 || (state->type_cnt && !picked)) {
		if (state->type_name[0])
			add(tres, present->gres_name, state->type_name[0],
			    count);
		return;
	}
	for (int i = 0; picked && i < state->topo_cnt; i++) {
		bitstr_t *devices = state->topo_gres_bitmap[i];

		if (state->topo_type_name[i] && devices &&
		    bit_size(devices) == bit_size(picked))
			add(tres, present->gres_name, state->topo_type_name[i],
			    bit_overlap(devices, picked));
	}
}

static uint64_t add_picked(uint64_t *tres, const gres_state_t *present,
			   const gres_job_state_t *wanted, uint32_t node)
{
	bool is_picked =
		wanted->gres_cnt_node_select && node < wanted->total_node_cnt;
	uint64_t count = is_picked ? wanted->gres_cnt_node_select[node]
				   : wanted->gres_per_node;

	if (wanted->type_name)
		add(tres, present->gres_name, wanted->type_name, count);
	else
		add_picked_types(tres, present,
				 is_picked && wanted->gres_bit_select
					 ? wanted->gres_bit_select[node]
					 : NULL,
				 count);
	return count;
}

static uint64_t add_requested(uint64_t *tres, const gres_state_t *present,
			      const job_record_t *job, int node)
{
	gres_state_t *wanted;
	uint64_t count = 0;

	list_each (wanted, job->gres_list_req)
		if (wanted->plugin_id == present->plugin_id)
			count += add_picked(tres, present, wanted->gres_data,
					    node);
	return count;
}

double gres_count(const layout_t *layout, const job_record_t *job, int node,
		  uint64_t *tres)
{
	gres_state_t *present;
	double gpus = 0;

	list_each (present, node_record_table_ptr[node]->gres_list) {
		const gres_node_state_t *state = present->gres_data;
		uint64_t count;

		if (state->no_consume)
			continue;
		count = compat_wants_whole_nodes(job) &&
					compat_comes_with_the_node(present)
				? add_all(tres, present)
				: add_requested(tres, present, job, node);
		add(tres, present->gres_name, NULL, count);
		if (present->plugin_id == layout->gpu_id)
			gpus += count;
	}
	return gpus;
}
