#include "contrib/cli/replay/guest_terms.h"

#include "model/no_worse_off.h"

enum {
	REMEMBERED = 8192
};

typedef struct {
	uint64_t shape;
	bool is_known;
	request_t request;
	home_range_t range;
} known_home_t;

typedef struct {
	uint64_t key;
	bool is_known;
	reason_t reason;
} known_verdict_t;

typedef struct {
	doors_t doors;
	bool recalls;
} receiver_t;

struct guest_terms {
	const sim_t *sim;
	const site_t *site;
	receiver_t *receivers;
	node_offers_t offers;
	placement_t placement;
	known_home_t homes[REMEMBERED];
	known_verdict_t verdicts[REMEMBERED];
};

guest_terms_t *guest_terms_new(const sim_t *sim)
{
	guest_terms_t *terms = g_new0(guest_terms_t, 1);

	terms->sim = sim;
	terms->site = sim->site;
	terms->receivers = g_new0(receiver_t, sim->partition_count);
	for (int i = 0; i < sim->partition_count; i++)
		terms->receivers[i].doors =
			doors_of(sim->site, sim->setup->settings, i);
	return terms;
}

void guest_terms_free(guest_terms_t *terms)
{
	g_free(terms->offers.items);
	g_free(terms->placement.items);
	g_free(terms->receivers);
	g_free(terms);
}

doors_t guest_doors(const guest_terms_t *terms, int to)
{
	return terms->receivers[to].doors;
}

bool guests_are_recalled(const guest_terms_t *terms, int to)
{
	return terms->receivers[to].recalls;
}

bool guest_is_pinned(const sim_t *sim, const entry_t *entry)
{
	const trace_t *trace = sim->setup->trace;
	const trace_job_t *record = &sim->jobs[entry->queued.job];
	const trace_owner_t *owner = trace_owner(trace, record);
	const partition_settings_t *home =
		sim->partitions[entry->partition].settings;

	return settings_list_has(home->skip_users, owner->user) ||
	       settings_list_has(home->skip_accounts, owner->account) ||
	       settings_list_has(home->skip_qos, owner->qos) ||
	       settings_list_matches(home->skip_names,
				     trace_job_name(trace, record));
}

static const zone_t *zone_of(const guest_terms_t *terms, const ask_t *ask)
{
	return terms->sim->partitions[ask->partition].nodes->zone;
}

static guest_share_t share_of(const guest_terms_t *terms, const ask_t *ask,
			      const placement_t *placement)
{
	const zone_t *zone = zone_of(terms, ask);
	guest_share_t share = {
		.amount = placement->total,
		.billing = billing_rate(
			&site_partition(terms->site, ask->partition)->billing,
			placement->total, placement->count,
			zone->kinds[placement->items[0].node]->gpu_types),
		.node_count = placement->count,
	};

	vector_each (portion, *placement)
		share.threads = MAX(share.threads,
				    zone->table.nodes[portion->node].threads);
	return share;
}

/* On free nodes like this one, however many that takes. */
static bool share_on_kind(guest_terms_t *terms, const ask_t *ask, int index,
			  guest_share_t *share)
{
	const zone_t *zone = zone_of(terms, ask);
	const node_t *node = &zone->table.nodes[index];
	offer_t offer = { index, usable_share(&ask->request, node, node->size),
			  INFINITY };

	if (offer.share.cpus <= 0 || !node_set_has(ask->nodes, index))
		return false;
	node_offers_clear(&terms->offers);
	while (!request_met(&ask->request, &terms->offers.tally))
		node_offers_add(&terms->offers, offer);
	if (!place(&terms->placement, zone, &ask->request, &terms->offers,
		   PLACE_IN_ORDER))
		return false;
	*share = share_of(terms, ask, &terms->placement);
	return true;
}

static home_range_t range_at_home(guest_terms_t *terms, const ask_t *ask)
{
	home_range_t range = { .least = { INFINITY, INFINITY, INFINITY } };
	guest_share_t share;
	size_t count;
	const sample_t *samples =
		asks_samples(terms->sim->asks, ask->partition, &count);

	for (size_t i = 0; i < count; i++) {
		if (!share_on_kind(terms, ask, samples[i].node, &share))
			continue;
		range.least = resources_min(range.least, share.amount);
		range.most = resources_max(range.most, share.amount);
		range.most_billing = fmax(range.most_billing, share.billing);
	}
	return range;
}

static const known_home_t *home_of(guest_terms_t *terms, uint32_t job)
{
	const trace_job_t *record = &terms->sim->jobs[job];
	uint64_t shape = asks_shape(record);
	known_home_t *home = &terms->homes[(shape >> 32) % REMEMBERED];
	ask_t ask;

	if (home->is_known && home->shape == shape)
		return home;
	ask_of(terms->sim->asks, job, record->home, &ask);
	*home = (known_home_t){ shape, true, ask.request,
				range_at_home(terms, &ask) };
	return home;
}

static reason_t harm_of(guest_terms_t *terms, uint32_t job, guest_share_t share,
			int allow)
{
	const known_home_t *home = home_of(terms, job);

	return worse_off(&home->request, &home->range, &share,
			 allow & ALLOW_DEARER)
		.reason;
}

bool guest_is_at_risk(const ask_t *ask, int allow)
{
	risk_t risk = allow & ALLOW_PREEMPTIBLE ? ask->member->allowed_risk
						: ask->member->risk;

	return risk != RISK_NONE && risk != RISK_ALLOWED;
}

bool guest_can_be_recalled(const site_t *site, const ask_t *ask, int allow)
{
	return allow & ALLOW_PREEMPTIBLE && ask->member->is_threatened &&
	       ask->member->fate != FATE_SUSPENDED && !site->exempts_for_a_time;
}

/* Pools have no bills, cores or memory that could differ from home's. */
reason_t guest_objection(guest_terms_t *terms, const ask_t *ask,
			 const placement_t *placement, int allow)
{
	if (guest_is_at_risk(ask, allow))
		return REASON_PREEMPTIBLE;
	return terms->site->has_real_nodes
		       ? harm_of(terms, ask->job,
				 share_of(terms, ask, placement), allow)
		       : REASON_NONE;
}

/* On the best kind of node that suits it, or else on the worst. */
static reason_t harm_on_kinds(guest_terms_t *terms, const ask_t *ask, int allow,
			      bool may_choose)
{
	reason_t reason = REASON_NONE;
	guest_share_t share;
	size_t count;
	const sample_t *samples =
		asks_samples(terms->sim->asks, ask->partition, &count);

	for (size_t i = 0; terms->site->has_real_nodes && i < count; i++) {
		if (!share_on_kind(terms, ask, samples[i].node, &share))
			continue;
		reason = harm_of(terms, ask->job, share, allow);
		if (may_choose ? !reason : reason)
			break;
	}
	return reason;
}

static bool has_other_nodes(const ask_t *ask, const zone_t *zone,
			    const zone_partition_t *home)
{
	for (int i = 0; zone == home->zone && i < home->nodes.word_count; i++)
		if (ask->nodes->words[i] & ~home->nodes.words[i])
			return true;
	return zone != home->zone;
}

static reason_t judge(guest_terms_t *terms, int from, const ask_t *ask)
{
	const sim_t *sim = terms->sim;
	const site_partition_t *home = site_partition(terms->site, from);
	const site_partition_t *receiver =
		site_partition(terms->site, ask->partition);
	int allow = sim->partitions[ask->partition].settings->allow;

	if (ask->member->has_budget)
		return REASON_HOME_LIMIT;
	if (receiver->is_hidden && !home->is_hidden)
		return REASON_HIDDEN;
	if (receiver->overtime < home->overtime)
		return REASON_TIME_LIMIT;
	if (guest_is_at_risk(ask, allow))
		return REASON_PREEMPTIBLE;
	return harm_on_kinds(terms, ask, allow, true);
}

static reason_t door_objection(guest_terms_t *terms, int from, const ask_t *ask)
{
	const sim_t *sim = terms->sim;
	uint64_t key = asks_shape(&sim->jobs[ask->job]) +
		       ((uint64_t) ask->partition << 32) +
		       ((uint64_t) from << 48);
	known_verdict_t *known = &terms->verdicts[(key >> 32) % REMEMBERED];

	/* First, since nothing else would then be worth changing. */
	if (ask->refusal != REASON_FEATURES &&
	    !has_other_nodes(ask, zone_of(terms, ask),
			     sim->partitions[from].nodes))
		return REASON_SAME_NODES;
	if (ask->refusal)
		return ask->refusal;
	if (asks_limit(sim->asks, ask->job) >
	    sim->partitions[ask->partition].settings->max_guest_time)
		return REASON_GUEST_TIME;
	if (!known->is_known || known->key != key)
		*known =
			(known_verdict_t){ key, true, judge(terms, from, ask) };
	return known->reason;
}

reason_t guest_lasting_objection(guest_terms_t *terms, const entry_t *entry,
				 int to, ask_t *by_door)
{
	const sim_t *sim = terms->sim;
	receiver_t *receiver = &terms->receivers[to];
	const partition_settings_t *lender = sim->partitions[to].settings;
	reason_t first = REASON_GUEST_PARTITION;

	if (!sim_is_guest(sim, entry->queued.job, to))
		return REASON_MULTI_PARTITION;
	if (lender->via && site_partition(terms->site, to)->is_down)
		return REASON_RECEIVER_DOWN;
	for (int i = 0; i < receiver->doors.count; i++) {
		reason_t reason;

		ask_of(sim->asks, entry->queued.job, receiver->doors.first + i,
		       by_door);
		reason = door_objection(terms, entry->partition, by_door);
		if (!reason) {
			receiver->recalls |= guest_can_be_recalled(
				terms->site, by_door, lender->allow);
			return REASON_NONE;
		}
		first = i ? first : reason;
	}
	return first;
}

static bool is_placed_alike(const site_partition_t *a,
			    const site_partition_t *b, const ask_t *ask)
{
	return a->whole_nodes == b->whole_nodes &&
	       a->forces_sharing == b->forces_sharing &&
	       (ask->request.total.gpus <= 0 ||
		(a->cpus_per_gpu == b->cpus_per_gpu &&
		 a->memory_per_gpu == b->memory_per_gpu));
}

static bool overlap(const zone_partition_t *a, const zone_partition_t *b)
{
	for (int i = 0; a->zone == b->zone && i < a->nodes.word_count; i++)
		if (a->nodes.words[i] & b->nodes.words[i])
			return true;
	return false;
}

reason_t guest_queue_objection(guest_terms_t *terms, const entry_t *entry,
			       const ask_t *ask, int allow)
{
	if (entry->homes > 1)
		return REASON_MULTI_PARTITION;
	if (!is_placed_alike(site_partition(terms->site, entry->partition),
			     site_partition(terms->site, ask->partition), ask))
		return REASON_ISOLATION;
	if (ask->member->association != entry->member->association)
		return REASON_ASSOCIATION;
	if (overlap(terms->sim->partitions[entry->partition].nodes,
		    terms->sim->partitions[ask->partition].nodes))
		return REASON_SAME_NODES;
	if (ask->may_preempt && !(allow & ALLOW_PREEMPT))
		return REASON_WOULD_PREEMPT;
	if (guest_is_at_risk(ask, allow))
		return REASON_PREEMPTIBLE;
	return harm_on_kinds(terms, ask, allow, false);
}
