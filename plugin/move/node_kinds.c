#include "plugin/move/node_kinds.h"

static bool are_alike(int a, int b, list_t *features)
{
	const node_record_t *one = node_record_table_ptr[a];
	const node_record_t *other = node_record_table_ptr[b];
	job_feature_t *feature;

	list_each (feature, features)
		if (feature->node_bitmap_active &&
		    !bit_test(feature->node_bitmap_active, a) !=
			    !bit_test(feature->node_bitmap_active, b))
			return false;
	return one->cpus_efctv == other->cpus_efctv && one->tpc == other->tpc &&
	       one->tot_sockets == other->tot_sockets &&
	       one->config_ptr->real_memory == other->config_ptr->real_memory &&
	       !xstrcmp(one->config_ptr->gres, other->config_ptr->gres);
}

bitstr_t *node_kinds_take(bitstr_t *nodes, list_t *features)
{
	bitstr_t *kind = bit_alloc(bit_size(nodes));
	int first = bit_ffs(nodes);

	bitmap_each (n, nodes)
		if (are_alike(first, n, features))
			bit_set(kind, n);
	bit_and_not(nodes, kind);
	return kind;
}

bool node_kinds_are_mixed(bitstr_t *nodes)
{
	bitstr_t *others = bit_copy(nodes);
	bitstr_t *first = node_kinds_take(others, NULL);
	bool mixed = bit_ffs(others) >= 0;

	FREE_NULL_BITMAP(first);
	FREE_NULL_BITMAP(others);
	return mixed;
}
