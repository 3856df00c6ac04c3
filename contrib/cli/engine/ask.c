#include "contrib/cli/engine/ask.h"

#include "contrib/cli/site/constraint.h"
#include "model/duration.h"

enum {
	REMEMBERED_BITS = 13
};

typedef struct {
	VECTOR(sample_t) samples;
	VECTOR(int) sample_of; /* each node in the partition's list */
	partition_terms_t terms;
	GHashTable *node_sets; /* by which of the samples suit */
} terms_t;

/* All of a job that its ask depends on, but for its time. */
typedef struct {
	uint32_t cpus, needs, owner;
	uint16_t home, partition;
} shape_t;

typedef struct {
	shape_t shape;
	ask_t ask;
} memo_t;

struct asks {
	const site_t *site;
	const trace_t *trace;
	const zones_t *zones;
	memberships_t *memberships;
	const double *speeds;
	terms_t *partitions;
	node_offers_t offers; /* scratch */
	placement_t placement;
	memo_t memos[1 << REMEMBERED_BITS];
};

static void free_set(void *set)
{
	g_free(((node_set_t *) set)->words);
	g_free(set);
}

/* places has, for each kind of the site, its sample plus 1, or 0. */
static void count_node(terms_t *terms, const site_t *site, const zone_t *zone,
		       int index, int *places)
{
	const node_t *node = &zone->table.nodes[index];
	int *place = &places[zone->kinds[index] - site_kind(site, 0)];

	if (terms->samples.count && *place) {
		terms->samples.items[*place - 1].count++;
	} else {
		*vector_push(terms->samples) = (sample_t){ index, 1 };
		*place = (int) terms->samples.count;
	}
	*vector_push(terms->sample_of) = *place - 1;
	terms->terms.smallest =
		resources_min(terms->terms.smallest, node->size);
	terms->terms.least_threads =
		MIN(terms->terms.least_threads, node->threads);
}

static uint32_t node_limit(double nodes)
{
	return nodes < ANY_NODE_COUNT ? (uint32_t) nodes : ANY_NODE_COUNT;
}

static void init_terms(asks_t *asks, int index)
{
	const site_partition_t *partition = site_partition(asks->site, index);
	const zone_partition_t *nodes = &asks->zones->partitions[index];
	terms_t *terms = &asks->partitions[index];
	int *places = g_new0(int, asks->site->kinds->len + 1);

	terms->terms = (partition_terms_t){
		.smallest = nodes->size,
		.least_threads = nodes->list.count ? UINT16_MAX : 1,
		.max_nodes = node_limit(partition->max_nodes),
		.whole_nodes = partition->whole_nodes,
	};
	terms->node_sets = g_hash_table_new_full(g_str_hash, g_str_equal,
						 g_free, free_set);
	vector_each (node, nodes->list)
		count_node(terms, asks->site, nodes->zone, *node, places);
	g_free(places);
}

asks_t *asks_new(const site_t *site, const trace_t *trace, const zones_t *zones,
		 memberships_t *memberships, const double *speeds)
{
	asks_t *asks = g_new0(asks_t, 1);

	asks->site = site;
	asks->trace = trace;
	asks->zones = zones;
	asks->memberships = memberships;
	asks->speeds = speeds;
	asks->partitions = g_new0(terms_t, zones->partition_count);
	for (int i = 0; i < zones->partition_count; i++)
		init_terms(asks, i);
	return asks;
}

void asks_free(asks_t *asks)
{
	for (int i = 0; i < asks->zones->partition_count; i++) {
		g_free(asks->partitions[i].samples.items);
		g_free(asks->partitions[i].sample_of.items);
		g_hash_table_unref(asks->partitions[i].node_sets);
	}
	g_free(asks->partitions);
	g_free(asks->offers.items);
	g_free(asks->placement.items);
	g_free(asks);
}

const sample_t *asks_samples(const asks_t *asks, int partition, size_t *count)
{
	*count = asks->partitions[partition].samples.count;
	return asks->partitions[partition].samples.items;
}

/* The request */

/* A job that asked for fewer nodes than it got was free to spread. */
static void set_nodes(job_options_t *options, const trace_needs_t *needs)
{
	uint32_t nodes = MIN(needs->nodes, options->cpus);

	options->min_nodes = MIN(needs->asked_nodes, options->cpus);
	if (!nodes || (options->min_nodes && options->min_nodes < nodes))
		return;
	options->min_nodes = options->max_nodes = nodes;
	if (options->cpus % nodes == 0)
		options->cpus_per_node = options->cpus / nodes;
}

static void set_gpus(job_options_t *options, uint32_t gpus)
{
	uint32_t nodes = options->max_nodes;

	if (nodes && gpus % nodes == 0)
		job_options_add_gpus(
			options, (gpu_options_t){ .per_node = gpus / nodes });
	else
		job_options_add_gpus(options,
				     (gpu_options_t){ .per_job = gpus });
}

/* In whole MB, so that sums are exact. Returns false if nothing says. */
static bool set_memory(job_options_t *options, double memory,
		       const site_partition_t *home)
{
	if (memory <= 0)
		memory = home->memory_per_gpu * options->gpus;
	if (memory > 0 && options->cpus_per_node) {
		options->memory_per_node = floor(memory / options->max_nodes);
	} else if (memory > 0) {
		options->memory_per_cpu = floor(memory / options->cpus);
	} else {
		options->memory_per_cpu = home->memory_per_cpu;
		options->memory_per_node = home->memory_per_node;
	}
	return options->memory_per_cpu > 0 || options->memory_per_node > 0;
}

static request_t request_in(const asks_t *asks, const trace_job_t *job,
			    int partition, bool keeps_layout)
{
	const site_partition_t *home = site_partition(asks->site, job->home);
	const trace_needs_t *needs = trace_needs(asks->trace, job);
	partition_terms_t terms = asks->partitions[partition].terms;
	job_options_t options = { .cpus = job->cpus,
				  .whole_nodes = home->whole_nodes };

	if (keeps_layout) {
		set_nodes(&options, needs);
		terms.max_nodes =
			MIN(terms.max_nodes, node_limit(home->max_nodes));
	} else {
		terms.max_nodes = ANY_NODE_COUNT;
	}
	if (needs->gpus)
		set_gpus(&options, needs->gpus);
	terms.schedules_memory = set_memory(&options, needs->memory, home) &&
				 asks->site->schedules_memory;
	return request_of(&options, &terms);
}

/* The nodes */

static bool suits(const site_t *site, const node_kind_t *kind,
		  const trace_needs_t *needs)
{
	/* Where memory is scheduled, the request has it. */
	if (!site->schedules_memory && needs->nodes && kind->size.memory > 0 &&
	    floor(needs->memory / needs->nodes) > ceil(kind->size.memory))
		return false;
	return kind_suits(kind, needs->constraint, needs->gpu_type);
}

static node_set_t *nodes_like(const zone_partition_t *partition,
			      const terms_t *terms, const char *chosen)
{
	node_set_t nodes = zone_new_set(partition->zone);

	for (size_t i = 0; i < partition->list.count; i++)
		if (chosen[terms->sample_of.items[i]] == 'y')
			node_set_add(&nodes, partition->list.items[i]);
	return g_memdup2(&nodes, sizeof(nodes));
}

static const node_set_t *suited_nodes(asks_t *asks, const trace_needs_t *needs,
				      int index)
{
	const zone_partition_t *partition = &asks->zones->partitions[index];
	terms_t *terms = &asks->partitions[index];
	g_autofree char *chosen = NULL;
	node_set_t *nodes;

	for (size_t i = 0; i < terms->samples.count; i++) {
		int node = terms->samples.items[i].node;

		if (suits(asks->site, partition->zone->kinds[node], needs))
			continue;
		if (!chosen)
			chosen = g_strnfill(terms->samples.count, 'y');
		chosen[i] = 'n';
	}
	if (!chosen)
		return &partition->nodes;
	nodes = g_hash_table_lookup(terms->node_sets, chosen);
	if (nodes)
		return nodes;
	nodes = nodes_like(partition, terms, chosen);
	g_hash_table_insert(terms->node_sets, g_steal_pointer(&chosen), nodes);
	return nodes;
}

static resources_t share_when_empty(const zone_t *zone, const ask_t *ask,
				    int index)
{
	const node_t *node = &zone->table.nodes[index];

	return node_set_has(ask->nodes, index)
		       ? usable_share(&ask->request, node, node->size)
		       : (resources_t){ 0 };
}

/* Only a limit on its nodes takes more than a count to judge. */
static bool fits_when_empty(asks_t *asks, const ask_t *ask)
{
	const zone_t *zone = asks->zones->partitions[ask->partition].zone;
	const terms_t *terms = &asks->partitions[ask->partition];
	const request_t *request = &ask->request;
	tally_t tally = { 0 };

	vector_each (sample, terms->samples) {
		resources_t share = share_when_empty(zone, ask, sample->node);

		tally.nodes += share.cpus > 0 ? sample->count : 0;
		tally.sum = resources_add(
			tally.sum, resources_scale(share, sample->count));
	}
	if (!request_needs_large_nodes(request, tally.nodes))
		return request_met(request, &tally);
	node_offers_clear(&asks->offers);
	vector_each (sample, terms->samples) {
		offer_t offer = { sample->node,
				  share_when_empty(zone, ask, sample->node),
				  INFINITY };

		for (uint32_t i =
			     MIN((uint32_t) sample->count, request->max_nodes);
		     i; i--)
			node_offers_add(&asks->offers, offer);
	}
	return place(&asks->placement, zone, request, &asks->offers,
		     PLACE_LARGEST);
}

/* The refusals */

/* It did run there, so the site may have changed since. */
static reason_t settle_at_home(asks_t *asks, const trace_job_t *job, ask_t *ask)
{
	if (fits_when_empty(asks, ask))
		return REASON_NONE;
	ask->nodes = &asks->zones->partitions[job->home].nodes;
	if (fits_when_empty(asks, ask))
		return REASON_NONE;
	ask->request = request_in(asks, job, job->home, false);
	return fits_when_empty(asks, ask) ? REASON_NONE : REASON_SIZE;
}

static reason_t why_too_small(asks_t *asks, const ask_t *ask)
{
	const zone_partition_t *nodes =
		&asks->zones->partitions[ask->partition];
	ask_t lighter = *ask;

	if (ask->request.total.gpus > 0 && nodes->size.gpus <= 0)
		return REASON_FEATURES;
	lighter.request.per_node.memory = lighter.request.memory_per_cpu = 0;
	if (fits_when_empty(asks, &lighter))
		return REASON_MEMORY;
	lighter.nodes = &nodes->nodes;
	return fits_when_empty(asks, &lighter) ? REASON_FEATURES : REASON_SIZE;
}

static bool is_within_limits(const ask_t *ask)
{
	for (int i = 0; i < ask->member->limit_count; i++)
		if (!tres_within(ask_tres(ask), ask->member->limits[i].most))
			return false;
	return tres_within(ask_tres(ask), ask->member->most);
}

static reason_t refusal_abroad(asks_t *asks, const trace_needs_t *needs,
			       const ask_t *ask)
{
	const site_partition_t *partition =
		site_partition(asks->site, ask->partition);
	const request_t *request = &ask->request;

	if (ask->member->refusal)
		return ask->member->refusal;
	if (needs->constraint && partition->known_constraints &&
	    !g_hash_table_contains(partition->known_constraints,
				   needs->constraint))
		return REASON_FEATURES;
	if (request->min_nodes < partition->min_nodes ||
	    request->min_nodes > partition->max_nodes)
		return REASON_SIZE;
	if (!fits_when_empty(asks, ask))
		return why_too_small(asks, ask);
	if (request->per_node.memory > partition->max_memory_per_node)
		return REASON_MEMORY;
	if (request->total.memory >
	    request->total.cpus * partition->max_memory_per_cpu)
		return REASON_MORE_CPUS;
	return is_within_limits(ask) ? REASON_NONE : REASON_LIMIT;
}

static void work_out(asks_t *asks, const trace_job_t *job, int partition,
		     ask_t *ask)
{
	const trace_needs_t *needs = trace_needs(asks->trace, job);

	*ask = (ask_t){
		.partition = partition,
		.request = request_in(asks, job, partition,
				      asks->site->has_real_nodes),
		.nodes = suited_nodes(asks, needs, partition),
		.member = membership_of(asks->memberships, job, partition),
	};
	ask->may_preempt = memberships_may_preempt(asks->memberships,
						   ask->member, partition);
	ask->refusal = partition == job->home
			       ? settle_at_home(asks, job, ask)
			       : refusal_abroad(asks, needs, ask);
}

/* The time */

static const trace_job_t *job_at(const asks_t *asks, uint32_t job)
{
	return &g_array_index(asks->trace->jobs, trace_job_t, job);
}

/* What it asked for or got by default, or 0 if that is unknown. */
static double stated_limit(const asks_t *asks, const trace_job_t *job)
{
	return job->asked_limit > 0
		       ? job->asked_limit
		       : site_partition(asks->site, job->home)->default_time;
}

float asks_limit(const asks_t *asks, uint32_t job)
{
	const trace_job_t *record = job_at(asks, job);
	double limit = stated_limit(asks, record);

	if (limit <= 0)
		limit = record->limit;
	limit = MAX(MIN(limit, DURATION_UNLIMITED), record->run);
	return limit > 0 ? (float) limit : 1;
}

static bool is_too_long(const asks_t *asks, const trace_job_t *job,
			const ask_t *ask)
{
	double limit = stated_limit(asks, job);

	if (limit <= 0)
		limit = job->run;
	return limit > ask->member->max_wall ||
	       (limit > site_partition(asks->site, ask->partition)->max_time &&
		!ask->member->ignores_max_time);
}

uint64_t asks_shape(const trace_job_t *job)
{
	uint64_t size = (uint64_t) job->cpus << 32 | job->needs;
	uint64_t whose = (uint64_t) job->owner << 32 | job->home;

	return (size * 0x9e3779b97f4a7c15ULL >> 7 ^ size ^ whose << 3) *
		       0xbf58476d1ce4e5b9ULL +
	       whose * 0x94d049bb133111ebULL;
}

void ask_of(asks_t *asks, uint32_t job, int partition, ask_t *ask)
{
	const trace_job_t *record = job_at(asks, job);
	shape_t shape = { record->cpus, record->needs, record->owner,
			  record->home, partition };
	memo_t *memo =
		&asks->memos[((asks_shape(record) >> (64 - REMEMBERED_BITS)) +
			      partition) %
			     G_N_ELEMENTS(asks->memos)];

	if (!memo->ask.member ||
	    memcmp(&memo->shape, &shape, sizeof(shape)) != 0) {
		memo->shape = shape;
		work_out(asks, record, partition, &memo->ask);
	}
	*ask = memo->ask;
	ask->job = job;
	ask->limit = asks_limit(asks, job);
	if (asks->speeds)
		ask->limit /= asks->speeds[partition];
	if (partition != record->home && !ask->refusal &&
	    is_too_long(asks, record, ask))
		ask->refusal = REASON_TIME_LIMIT;
}
