#include "plugin/plan/suited_nodes.h"

static bool has_gres(const node_record_t *node, const gres_state_t *wanted)
{
	const gres_job_state_t *request = wanted->gres_data;
	gres_state_t *gres;

	list_each (gres, node->gres_list) {
		const gres_node_state_t *state = gres->gres_data;
		uint64_t count = request->type_name ? 0 : state->gres_cnt_avail;

		if (gres->plugin_id != wanted->plugin_id)
			continue;
		for (int i = 0; request->type_name && i < state->type_cnt; i++)
			if (state->type_id[i] == request->type_id)
				count += state->type_cnt_avail[i];
		return count >= MAX(request->gres_per_node, 1);
	}
	return false;
}

static bool has_all_gres(const job_record_t *job, const node_record_t *node)
{
	gres_state_t *wanted;

	list_each (wanted, job->gres_list_req)
		if (!has_gres(node, wanted))
			return false;
	return true;
}

/* Slurm's filters go by the list in use, which may be a mere preference. */
static bool filter(const job_record_t *job, bitstr_t *nodes,
		   features_t features)
{
	bool has_alternatives = false;
	job_details_t details = *job->details;
	job_record_t copy = *job;

	copy.details = &details;
	details.feature_list_use = details.feature_list;
	details.pn_min_memory = 0; /* it may be another partition's default */
	if (job_req_node_filter(&copy, nodes, true))
		return false;
	return features == FEATURES_ANY || !details.feature_list ||
	       !valid_feature_counts(&copy, true, nodes, &has_alternatives);
}

static bitstr_t *filtered_nodes(const job_record_t *job,
				const partition_t *partition,
				features_t features)
{
	bitstr_t *nodes = bit_copy(partition->bitmap);

	if (job->details->exc_node_bitmap)
		bit_and_not(nodes, job->details->exc_node_bitmap);
	if (!filter(job, nodes, features))
		FREE_NULL_BITMAP(nodes);
	return nodes;
}

bitstr_t *nodes_considered(const job_record_t *job,
			   const partition_t *partition)
{
	return filtered_nodes(job, partition, FEATURES_ANY);
}

bitstr_t *nodes_suited(const job_record_t *job, const partition_t *partition,
		       features_t features)
{
	bitstr_t *nodes = filtered_nodes(job, partition, features);
	bitstr_t *required = job->details->req_node_bitmap;

	if (!nodes)
		return NULL;
	bitmap_each (n, nodes)
		if (!has_all_gres(job, node_record_table_ptr[n]) ||
		    !compat_meets_extra(job, node_record_table_ptr[n]))
			bit_clear(nodes, n);
	if (required && !bit_super_set(required, nodes))
		FREE_NULL_BITMAP(nodes);
	return nodes;
}

static bool is_enough(const layout_t *layout, const request_t *request,
		      bitstr_t *nodes)
{
	tally_t tally = { 0 };

	bitmap_each (n, nodes)
		tally_add(&tally,
			  request_full_share(request, &layout->table.nodes[n]));
	return request_met(request, &tally);
}

bitstr_t *nodes_wanted(const layout_t *layout, const job_record_t *job,
		       const request_t *request, const partition_t *partition)
{
	bitstr_t *nodes = nodes_suited(job, partition, FEATURES_ANY);
	bitstr_t *required = job->details->req_node_bitmap;

	if (nodes && required && is_enough(layout, request, required))
		bit_and(nodes, required);
	return nodes;
}

bitstr_t *nodes_of_alternatives(const job_record_t *job)
{
	job_feature_t *feature;
	bitstr_t *nodes = NULL;
	bool follows = false;

	list_each (feature, job->details->feature_list) {
		bool leads = feature->op_code == FEATURE_OP_MOR;

		if ((leads || follows) && feature->node_bitmap_active) {
			if (!nodes)
				nodes = bit_alloc(node_record_count);
			bit_or(nodes, feature->node_bitmap_active);
		}
		follows = leads;
	}
	return nodes;
}
