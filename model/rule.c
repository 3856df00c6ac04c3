#include "model/rule.h"

#include <stdio.h>
#include <stdlib.h>

#include "model/recall.h"
#include "model/rule_offers.h"

/* Thresholds are shares, so 94% of 100 CPUs must not come out below 94. */
#define ROUNDING 1e-9

/* A job that has waited this long ranks as if it were half as long. */
#define AGEING_SECONDS (7 * 86400.0)

/* Owners who submitted this long ago are half as likely to do so again. */
#define QUIET_SECONDS 600.0

/* Each job that queues twice takes from backfill's reach. */
#define MOST_PREEMPTING 8

typedef struct {
	double price,
		cost; /* the lowest is asked first, by price and then cost */
	int partition;
	reason_t refusal; /* the host's last */
} receiver_t;

struct rule {
	const settings_t *settings;
	offers_t offers;
	receiver_t *receivers;
	resources_t *given; /* by each partition, in this pass */
};

/* What the predicates look at. */
typedef struct {
	const settings_t *settings;
	const partition_view_t *views;
	double now;
	way_t way;
} scene_t;

rule_t *rule_create(const settings_t *settings)
{
	rule_t *rule = calloc(1, sizeof(*rule));
	size_t count = settings->partition_count + 1;

	if (!rule)
		return NULL;
	rule->settings = settings;
	rule->receivers = calloc(count, sizeof(*rule->receivers));
	rule->given = calloc(count, sizeof(*rule->given));
	if (rule->receivers && rule->given)
		return rule;
	rule_free(rule);
	return NULL;
}

void rule_free(rule_t *rule)
{
	if (!rule)
		return;
	free(rule->offers.items);
	free(rule->receivers);
	free(rule->given);
	free(rule);
}

knobs_t rule_effective_knobs(knobs_t knobs)
{
	knobs.t1 = knobs.t1 < 1 ? knobs.t1 : 1;
	knobs.t2 = knobs.t2 > 1 ? knobs.t2 : 1;
	return knobs;
}

static resources_t with_job(resources_t load, const waiting_job_t *job)
{
	return resources_add(load, resources_scale(job->need, job_demand(job)));
}

/* Stops counting once the level is above enough. */
static double level_up_to(const partition_view_t *view, double enough)
{
	resources_t load = resources_add(view->allocated, view->other_demand);
	double level = resources_level(load, view->capacity);

	for (size_t i = 0; i < view->queue_length && level <= enough; i++) {
		load = with_job(load, &view->queue[i]);
		level = resources_level(load, view->capacity);
	}
	return level;
}

double rule_level(const partition_view_t *view)
{
	return level_up_to(view, INFINITY);
}

static resources_t share_of(const partition_view_t *view, double share)
{
	return resources_scale(view->capacity, share + ROUNDING);
}

/* The donor's side */

static bool is_candidate(const waiting_job_t *job)
{
	return job->tasks && !job->pinned && !job->skipped &&
	       !job->queued_twice;
}

/*
 * A tuned T2 above 100% counts on home to start the job within move_cost. That
 * is a poor bet where no job has ended for as long.
 */
static bool is_stalled(const scene_t *scene, int from)
{
	const partition_settings_t *home = &scene->settings->partitions[from];
	double since = scene->views[from].last_ended;

	return home->t2.kind == THRESHOLD_AUTO && since > 0 &&
	       scene->now >= since + home->move_cost;
}

/* T2, or the lower mark that holds while the partition is a donor. */
static double offer_mark(const scene_t *scene, int from)
{
	const partition_view_t *view = &scene->views[from];
	double t2 = is_stalled(scene, from)
			    ? 1
			    : rule_effective_knobs(view->knobs).t2;

	if (!view->donor)
		return t2;
	return t2 - scene->settings->partitions[from].hysteresis;
}

static bool is_past_mark(const scene_t *scene, int from,
			 const waiting_job_t *job, resources_t load)
{
	const partition_view_t *view = &scene->views[from];
	double mark = offer_mark(scene, from);
	resources_t within = share_of(view, mark > 1 ? mark : 1);

	/* Memory that the partition does not schedule cannot be short. */
	return load.cpus > within.cpus ||
	       (job->need.memory > 0 && within.memory > 0 &&
		load.memory > within.memory) ||
	       (job->need.gpus > 0 && load.gpus > within.gpus);
}

static bool has_waited(const scene_t *scene, int from, const waiting_job_t *job)
{
	return scene->now >=
	       job->eligible + scene->settings->partitions[from].move_cost;
}

/* Whether it has shown, by waiting, that the level understates its plight. */
static bool is_stuck(const scene_t *scene, int from, const waiting_job_t *job)
{
	return job->failed_at_home && has_waited(scene, from, job) &&
	       (scene->settings->partitions[from].t2.kind == THRESHOLD_AUTO ||
		scene->views[from].knobs.t2 <= 1);
}

double rule_t2_for(const settings_t *settings, const partition_view_t *views,
		   double now, const move_t *move)
{
	const scene_t scene = { settings, views, now, WAY_START };

	return is_stalled(&scene, move->from) ||
			       is_stuck(&scene, move->from, move->job)
		       ? 1
		       : rule_effective_knobs(views[move->from].knobs).t2;
}

knobs_t rule_knobs_in_force(const settings_t *settings,
			    const partition_view_t *views, double now,
			    int partition)
{
	const scene_t scene = { settings, views, now, WAY_START };
	const partition_view_t *view = &views[partition];
	knobs_t knobs = rule_effective_knobs(view->knobs);

	if (is_stalled(&scene, partition))
		knobs.t2 = 1;
	for (size_t i = 0; knobs.t2 > 1 && i < view->queue_length; i++)
		if (is_candidate(&view->queue[i]) &&
		    is_stuck(&scene, partition, &view->queue[i]))
			knobs.t2 = 1;
	return knobs;
}

static reason_t home_objection(const scene_t *scene, int from)
{
	if (!scene->settings->partitions[from].give_count)
		return REASON_NO_ROUTE;
	return scene->views[from].up ? REASON_NONE : REASON_HOME_DOWN;
}

static reason_t job_objection(const scene_t *scene, int from,
			      const waiting_job_t *job, resources_t load)
{
	if (job->pinned)
		return REASON_OPTED_OUT;
	if (job->queued_twice)
		return REASON_QUEUED_TWICE;
	if (job->offered &&
	    scene->settings->partitions[from].offer == OFFER_ARRIVAL)
		return REASON_OFFERED_ONCE;
	if (is_past_mark(scene, from, job, load) || is_stuck(scene, from, job))
		return REASON_NONE;
	return REASON_BELOW_T2;
}

/* How many receivers, from the head of its home's list, a job may go to. */
static int reach(const scene_t *scene, int from)
{
	const partition_settings_t *home = &scene->settings->partitions[from];
	int neighbours = scene->views[from].knobs.neighbours;

	if (home->neighbours == NEIGHBOURS_AUTO ||
	    neighbours > home->give_count)
		return home->give_count;
	return neighbours;
}

static double price_of(const partition_view_t *view, resources_t need)
{
	return view->price.cpus * need.cpus + view->price.memory * need.memory +
	       view->price.gpus * need.gpus;
}

/* Whether the job could be better off in one receiver than in another. */
static bool has_choice(const scene_t *scene, int from, const waiting_job_t *job)
{
	const int *give = scene->settings->partitions[from].give;

	for (int i = reach(scene, from); i--;)
		if (scene->settings->partitions[give[i]].allow ||
		    price_of(&scene->views[give[i]], job->need) !=
			    price_of(&scene->views[give[0]], job->need))
			return true;
	return false;
}

/*
 * How many of those the host may be asked about. A tuned v is there to save
 * probes, and a receiver that plainly has no room costs none.
 */
static int probes(const scene_t *scene, int from, const waiting_job_t *job)
{
	return has_waited(scene, from, job) || has_choice(scene, from, job)
		       ? NEIGHBOURS_ALL
		       : scene->views[from].knobs.neighbours;
}

/* The receiver's side */

static resources_t room_within(const partition_view_t *view, double share,
			       resources_t taken)
{
	resources_t room = resources_sub(share_of(view, share), taken);

	if (view->capacity.memory <= 0)
		room.memory = INFINITY;
	return room;
}

static resources_t room_within_t1(const partition_view_t *view)
{
	return room_within(view, rule_effective_knobs(view->knobs).t1,
			   view->allocated);
}

static resources_t room_to_lend(const partition_settings_t *lender,
				const partition_view_t *view)
{
	return room_within(view, lender->max_lend,
			   resources_add(view->lent, view->incoming));
}

reason_t rule_room_objection(const partition_settings_t *lender,
			     const partition_view_t *view, resources_t taken)
{
	if (!resources_fit(taken, room_within_t1(view)))
		return REASON_ABOVE_T1;
	if (!resources_fit(taken, room_to_lend(lender, view)))
		return REASON_MAX_LEND;
	return REASON_NONE;
}

reason_t rule_queue_objection(const partition_settings_t *lender,
			      const partition_view_t *view, resources_t taken,
			      way_t way)
{
	resources_t ahead = view->incoming;

	if (way == WAY_PREEMPT)
		ahead = resources_add(ahead, view->allocated);
	if (!resources_fit(taken,
			   room_within(view,
				       rule_effective_knobs(view->knobs).t1,
				       ahead)))
		return REASON_ABOVE_T1;
	return resources_fit(taken, room_to_lend(lender, view))
		       ? REASON_NONE
		       : REASON_MAX_LEND;
}

void rule_room_detail(const partition_settings_t *lender,
		      const partition_view_t *view, resources_t taken,
		      char *text, size_t size)
{
	bool by_t1 =
		rule_room_objection(lender, view, taken) == REASON_ABOVE_T1;
	resources_t load =
		resources_add(by_t1 ? view->allocated
				    : resources_add(view->lent, view->incoming),
			      taken);

	snprintf(text, size, "with_guest=%.0f%% %s=%.0f%%",
		 100 * resources_level(load, view->capacity),
		 by_t1 ? "t1" : "max",
		 100 * (by_t1 ? rule_effective_knobs(view->knobs).t1
			      : lender->max_lend));
}

static bool takes_preempting(const partition_view_t *view)
{
	return view->preemptable.cpus > 0 &&
	       view->preempting_count < MOST_PREEMPTING;
}

static reason_t receiver_objection(const scene_t *scene, int to,
				   const waiting_job_t *job)
{
	const partition_settings_t *lender = &scene->settings->partitions[to];
	const partition_view_t *view = &scene->views[to];
	reason_t reason;

	if (job->limit > lender->max_guest_time)
		return REASON_GUEST_TIME;
	if (!view->up)
		return REASON_RECEIVER_DOWN;
	if (scene->way == WAY_START)
		reason = rule_room_objection(lender, view, job->need);
	else if (takes_preempting(view))
		reason = rule_queue_objection(lender, view, job->need,
					      scene->way);
	else
		reason = REASON_NO_NODES;
	return reason ? reason : recall_objection(view, job, scene->now);
}

/* Widens most to hold any job that this receiver has room for. */
static void widen(resources_t *most, const scene_t *scene, int to)
{
	const partition_settings_t *lender = &scene->settings->partitions[to];
	const partition_view_t *view = &scene->views[to];
	resources_t room = room_within_t1(view);

	if (!view->up || !lender->take_count || room.cpus < 1 ||
	    room_to_lend(lender, view).cpus < 1 ||
	    (scene->way == WAY_PREEMPT && !takes_preempting(view)))
		return;
	*most = (resources_t){ fmax(most->cpus, room.cpus),
			       fmax(most->memory, room.memory),
			       fmax(most->gpus, room.gpus) };
}

/* No job of this donor that needs more can move. */
static resources_t most_room(const scene_t *scene, int from)
{
	const int *give = scene->settings->partitions[from].give;
	resources_t most = { 0 };

	for (int i = reach(scene, from); i--;)
		widen(&most, scene, give[i]);
	return most;
}

static bool has_queue(const partition_view_t *view)
{
	for (size_t i = 0; i < view->queue_length; i++)
		if (view->queue[i].tasks)
			return true;
	return view->other_demand.cpus > 0;
}

/*
 * A hole in front of a waiting job is of no use to anybody else, so it goes
 * first. Next is room that its owners are not about to want, since they would
 * have to move in turn. Then the tightest fit, which keeps wide room whole.
 */
static double receiver_cost(const scene_t *scene, int to,
			    const waiting_job_t *job)
{
	const partition_view_t *view = &scene->views[to];
	double quiet = scene->now - view->last_submitted;
	double cost = (room_within_t1(view).cpus - job->need.cpus) /
		      view->capacity.cpus;

	if (view->last_submitted != 0)
		cost += 2 / (1 + (quiet > 0 ? quiet : 0) / QUIET_SECONDS);
	return has_queue(view) ? cost : cost + 3;
}

/* The order of the offers */

static uint32_t peers_of(const waiting_job_t *job)
{
	return job->peers ? job->peers : 1;
}

/* A job with many peers is a scout: its run time ranks all of them. */
static double short_rank(const scene_t *scene, const waiting_job_t *job)
{
	double waited =
		scene->now > job->eligible ? scene->now - job->eligible : 0;

	return job->predicted / (peers_of(job) * (1 + waited / AGEING_SECONDS));
}

static void collect_offers(offers_t *offers, const scene_t *scene, int from)
{
	const partition_view_t *view = &scene->views[from];
	resources_t load = resources_add(view->allocated, view->other_demand);
	bool by_length = scene->settings->order == ORDER_SHORT;
	double youngest = -INFINITY, waiting = 0;
	size_t first = offers->count;
	resources_t most;

	if (!view->queue_length || home_objection(scene, from))
		return;
	most = most_room(scene, from);
	if (most.cpus <= 0)
		return;
	for (size_t i = 0; i < view->queue_length; i++) {
		waiting_job_t *job = &view->queue[i];

		load = with_job(load, job);
		waiting += job->tasks;
		if (!is_candidate(job) || !resources_fit(job->need, most) ||
		    job_objection(scene, from, job, load))
			continue;
		/* Ranks queues by age, and keeps the order within each. */
		youngest = job->eligible > youngest ? job->eligible : youngest;
		offers_add(offers,
			   (offer_t){ .rank = by_length ? short_rank(scene, job)
							: youngest,
				      .load = load,
				      .job = job,
				      .from = from });
	}
	/* A job gains more by leaving a long queue. */
	for (size_t i = first; by_length && i < offers->count; i++)
		offers->items[i].rank /= sqrt(waiting);
}

/* Each halving of the highest standing on offer makes another band. */
static void band_offers(offers_t *offers)
{
	float top = 0;

	for (size_t i = 0; i < offers->count; i++)
		if (offers->items[i].job->standing > top)
			top = offers->items[i].job->standing;
	for (size_t i = 0; top > 0 && i < offers->count; i++) {
		float standing = offers->items[i].job->standing;

		offers->items[i].band =
			standing > 0 ? ilogbf(top / standing) : INT_MAX;
	}
}

/* Spares the sorting of offers for which no room is left. */
static void drop_too_large(offers_t *offers, const scene_t *scene)
{
	resources_t most = { 0 };
	size_t kept = 0;

	for (int i = 0; i < scene->settings->partition_count; i++)
		widen(&most, scene, i);
	for (size_t i = 0; i < offers->count; i++)
		if (resources_fit(offers->items[i].job->need, most))
			offers->items[kept++] = offers->items[i];
	offers->count = kept;
	offers_order(offers);
}

/* The moves */

/* Jobs ahead of it may have left since the offer was made. */
static bool still_on_offer(const rule_t *rule, const scene_t *scene,
			   const offer_t *offer)
{
	const partition_view_t *view = &scene->views[offer->from];
	resources_t load = resources_sub(offer->load, rule->given[offer->from]);

	if (!job_objection(scene, offer->from, offer->job, load))
		return true;
	load = resources_add(view->allocated, view->other_demand);
	for (const waiting_job_t *job = view->queue; job <= offer->job; job++) {
		load = with_job(load, job);
		if (is_past_mark(scene, offer->from, offer->job, load))
			return true;
	}
	return false;
}

static bool is_asked_before(const receiver_t *a, const receiver_t *b)
{
	return a->price != b->price ? a->price < b->price : a->cost < b->cost;
}

/* Fills rule->receivers, the best first, and returns their number. */
static int list_receivers(rule_t *rule, const scene_t *scene,
			  const offer_t *offer)
{
	const int *give = scene->settings->partitions[offer->from].give;
	int neighbours = reach(scene, offer->from);
	int most = probes(scene, offer->from, offer->job);
	int count = 0;

	for (int i = 0; i < neighbours && count < most; i++) {
		receiver_t receiver = { .partition = give[i] };
		int at;

		if (receiver_objection(scene, give[i], offer->job))
			continue;
		receiver.cost = receiver_cost(scene, give[i], offer->job);
		receiver.price =
			price_of(&scene->views[give[i]], offer->job->need);
		for (at = count++;
		     at && is_asked_before(&receiver, &rule->receivers[at - 1]);
		     at--)
			rule->receivers[at] = rule->receivers[at - 1];
		rule->receivers[at] = receiver;
	}
	return count;
}

int rule_allowance_for(reason_t refusal)
{
	return refusal == REASON_DEARER	       ? ALLOW_DEARER
	       : refusal == REASON_ASLEEP      ? ALLOW_POWER_UP
	       : refusal == REASON_PREEMPTIBLE ? ALLOW_PREEMPTIBLE
					       : 0;
}

/*
 * Returns the receiver that started one task, or -1. What spillway_allow
 * permits is a last resort: all are asked without it, then for all but a new
 * danger.
 */
static int place(rule_t *rule, const scene_t *scene, const offer_t *offer,
		 const rule_host_t *host)
{
	static const int withheld[] = { ALLOW_DEARER | ALLOW_POWER_UP |
						ALLOW_PREEMPTIBLE,
					ALLOW_PREEMPTIBLE, 0 };
	int count = list_receivers(rule, scene, offer);

	for (int turn = count > 1 ? 0 : 2; turn < 3; turn++) {
		for (int i = 0; i < count; i++) {
			receiver_t *receiver = &rule->receivers[i];
			int to = receiver->partition;
			int allow = scene->settings->partitions[to].allow;
			move_t move = { offer->job, offer->from, to,
					allow & (withheld[turn] |
						 recall_withheld(offer->job)),
					scene->way };

			if (receiver->refusal &&
			    !(rule_allowance_for(receiver->refusal) & allow &
			      ~move.withheld))
				continue;
			receiver->refusal = host->start(host->context, &move);
			if (!receiver->refusal)
				return to;
			if (receiver->refusal == REASON_STARTS_AT_HOME ||
			    receiver->refusal == REASON_CHANGED)
				return -1;
		}
	}
	return -1;
}

/* Books a move of the first offer. */
static void book(rule_t *rule, partition_view_t *receiver, way_t way)
{
	offer_t *offer = &rule->offers.items[0];
	waiting_job_t *job = offer->job;
	resources_t *given = &rule->given[offer->from];

	(way == WAY_START ? view_add_guest : view_add_incoming)(receiver,
								job->need);
	receiver->preempting_count += way == WAY_PREEMPT;
	*given = resources_add(*given, job->need);
	if (!--job->tasks) {
		offers_drop_first(&rule->offers);
	} else if (job->peers > 1 && rule->settings->order == ORDER_SHORT) {
		offer->rank *= job->peers;
		job->peers /= 2;
		offer->rank /= job->peers;
		offers_demote_first(&rule->offers);
	}
}

static bool is_exhausted(const rule_host_t *host)
{
	return host->exhausted && host->exhausted(host->context);
}

static void update_donors(const scene_t *scene, partition_view_t *views)
{
	for (int i = 0; i < scene->settings->partition_count; i++) {
		double mark = offer_mark(scene, i) + ROUNDING;

		views[i].donor = level_up_to(&views[i], mark) > mark;
	}
}

static size_t place_offers(rule_t *rule, partition_view_t *views,
			   const scene_t *scene, const rule_host_t *host)
{
	offers_t *offers = &rule->offers;
	size_t moves = 0, misses = 0;
	bool room_shrank = false;

	while (offers->count && !is_exhausted(host)) {
		int to = still_on_offer(rule, scene, &offers->items[0])
				 ? place(rule, scene, &offers->items[0], host)
				 : -1;

		if (to >= 0) {
			book(rule, &views[to], scene->way);
			room_shrank = true;
			moves++;
			continue;
		}
		offers_drop_first(offers);
		/* Seldom enough to cost no more than the misses themselves. */
		if (room_shrank && ++misses > offers->count / 64) {
			drop_too_large(offers, scene);
			room_shrank = false;
			misses = 0;
		}
	}
	return moves;
}

static size_t offer_all(rule_t *rule, partition_view_t *views,
			const scene_t *scene, const rule_host_t *host)
{
	rule->offers.count = 0;
	for (int i = 0; i < rule->settings->partition_count; i++) {
		rule->given[i] = (resources_t){ 0 };
		collect_offers(&rule->offers, scene, i);
	}
	if (rule->settings->order == ORDER_SHORT)
		band_offers(&rule->offers);
	offers_order(&rule->offers);
	return place_offers(rule, views, scene, host);
}

static bool any_takes_preempting(const scene_t *scene)
{
	for (int i = 0; i < scene->settings->partition_count; i++)
		if (takes_preempting(&scene->views[i]))
			return true;
	return false;
}

size_t rule_pass(rule_t *rule, partition_view_t *views, double now,
		 const rule_host_t *host)
{
	scene_t scene = { rule->settings, views, now, WAY_START };
	size_t moves;

	update_donors(&scene, views);
	moves = offer_all(rule, views, &scene, host);
	scene.way = WAY_PREEMPT;
	if (any_takes_preempting(&scene))
		moves += offer_all(rule, views, &scene, host);
	if (moves)
		update_donors(&scene, views);
	return moves;
}

typedef void (*hear_t)(void *context, const move_t *move, reason_t reason);

static void explain_routes(const scene_t *scene, move_t move, hear_t hear,
			   void *context)
{
	const partition_settings_t *home =
		&scene->settings->partitions[move.from];
	int left = probes(scene, move.from, move.job);

	for (int i = 0; i < home->give_count; i++) {
		reason_t reason = REASON_NOT_NEIGHBOUR;

		move.to = home->give[i];
		move.withheld = recall_withheld(move.job);
		if (i < reach(scene, move.from) && left)
			reason = receiver_objection(scene, move.to, move.job);
		left -= !reason;
		hear(context, &move, reason);
	}
}

void rule_explain(const rule_t *rule, const partition_view_t *views, double now,
		  int donor, size_t depth, hear_t hear, void *context)
{
	const scene_t scene = { rule->settings, views, now, WAY_START };
	const partition_view_t *view = &views[donor];
	resources_t load = resources_add(view->allocated, view->other_demand);

	for (size_t i = 0; i < view->queue_length && i < depth; i++) {
		move_t move = { .job = &view->queue[i],
				.from = donor,
				.to = -1 };
		reason_t reason = home_objection(&scene, donor);

		if (!move.job->tasks)
			continue;
		load = with_job(load, move.job);
		if (!reason)
			reason = job_objection(&scene, donor, move.job, load);
		if (reason)
			hear(context, &move, reason);
		else
			explain_routes(&scene, move, hear, context);
	}
}
