#include "contrib/cli/check/conf/review_options.h"

#include "contrib/cli/check/conf/gather.h"
#include "model/settings_trace.h"

/* One item of the line */
typedef struct {
	const option_t *option;
	char *scope; /* NULL if it is for all partitions */
	int allow;   /* the value, if the option is spillway_allow */
	bool *applies;
} item_t;

typedef struct {
	const survey_t *survey;
	const settings_t *settings;
	int count; /* of partitions */
	GArray *items;
} review_t;

/* The plugin skips an unknown partition, but it is nearly always a slip. */
static void hear(void *findings, complaint_t kind, const char *text)
{
	findings_add(findings, SEVERITY_ERROR,
		     kind == COMPLAINT_ERROR ? "option" : "partition", "%s",
		     text);
}

static bool is_option(const item_t *item, const char *name)
{
	return g_str_equal(item->option->name, name);
}

static void keep_item(void *context, const assignment_t *assignment)
{
	review_t *review = context;
	item_t item = { assignment->option, g_strdup(assignment->scope), 0,
			g_new(bool, review->count + 1) };

	for (int i = 0; i < review->count; i++)
		item.applies[i] =
			!item.scope ||
			settings_list_matches(
				item.scope, review->survey->cluster->names[i]);
	if (is_option(&item, "spillway_allow"))
		item.option->type->parse(item.option, assignment->value,
					 &item.allow);
	g_array_append_val(review->items, item);
}

static void clear_item(void *item)
{
	g_free(((item_t *) item)->scope);
	g_free(((item_t *) item)->applies);
}

/* By its name, and not merely by a glob. */
static bool names(const review_t *review, const item_t *item, int partition)
{
	return item->applies[partition] &&
	       settings_list_has(item->scope,
				 review->survey->cluster->names[partition]);
}

/*
 * A value for a few partitions may follow one for many, and that is no slip.
 * Undoing all of an item is, and so is naming a partition twice.
 */
static bool undoes(const review_t *review, const item_t *later,
		   const item_t *item)
{
	bool covers = item->scope, applies = false;

	if (later->option != item->option)
		return false;
	for (int i = 0; i < review->count; i++) {
		if (names(review, item, i) && later->applies[i])
			return true;
		applies |= item->applies[i];
		covers &= later->applies[i] || !item->applies[i];
	}
	return !later->scope || (covers && applies);
}

static const char *how_to_join(const item_t *item)
{
	if (item->option->type == &option_graph)
		return "; join the values with /";
	return item->option->type->is_list ? "; join the values with +" : "";
}

static void review_repeat(json_object *findings, const review_t *review,
			  const item_t *item)
{
	const item_t *end =
		&g_array_index(review->items, item_t, review->items->len);

	for (const item_t *later = item + 1; later < end; later++) {
		if (!undoes(review, later, item))
			continue;
		findings_add(findings, SEVERITY_WARNING, "repeated_option",
			     "%s%s%s is given again%s%s, and only the last "
			     "value counts%s (repeated_option)",
			     item->option->name, item->scope ? "@" : "",
			     item->scope ?: "", later->scope ? " for " : "",
			     later->scope ?: "", how_to_join(item));
		return;
	}
}

static bool is_door(const review_t *review, int partition)
{
	for (int i = 0; i < review->count; i++) {
		const partition_settings_t *owner =
			&review->settings->partitions[i];

		for (int j = 0; i != partition && j < owner->door_count; j++)
			if (owner->via && owner->doors[j] == partition)
				return true;
	}
	return false;
}

/* The words of spillway_allow that could matter to the receiver's guests. */
static int useful_allowances(const review_t *review, int receiver)
{
	const partition_settings_t *lender =
		&review->settings->partitions[receiver];
	const partition_t *partitions = review->survey->cluster->partitions;
	int useful = ALLOW_DEARER;

	if (cluster_preempts_by_qos())
		useful |= ALLOW_PREEMPT | ALLOW_PREEMPTIBLE;
	if (slurm_conf.resume_program ||
	    review->survey->profiles[receiver].cloud_nodes)
		useful |= ALLOW_POWER_UP;
	for (int i = 0; i < lender->door_count; i++) {
		const partition_t *door = &partitions[lender->doors[i]];

		if (door->danger.fate || door->danger.forces_sharing)
			useful |= ALLOW_PREEMPTIBLE;
		for (int j = 0; j < review->count; j++)
			if (!(useful & ALLOW_PREEMPT) &&
			    partitions[j].line->state_up == PARTITION_UP &&
			    survey_may_preempt(door, &partitions[j]))
				useful |= ALLOW_PREEMPT;
	}
	return useful;
}

/* Each of these says why an item, or a word of it, does nothing there. */
typedef const char *idle_test_t(const review_t *review, const item_t *item,
				int partition, int word);

static const char *lacks_role(const review_t *review, const item_t *item,
			      int partition, int word G_GNUC_UNUSED)
{
	const partition_settings_t *own =
		&review->settings->partitions[partition];
	bool for_donor = settings_option_is_donors(item->option);

	if (for_donor ? own->give_count : own->take_count)
		return NULL;
	if (is_door(review, partition))
		return "a guest partition has no options; set it for the owner";
	return for_donor ? "it is a donor's option, and no route leads out"
			 : "it is a receiver's option, and no route leads in";
}

static const char *lacks_tuner(const review_t *review,
			       const item_t *item G_GNUC_UNUSED, int partition,
			       int word G_GNUC_UNUSED)
{
	return review->settings->partitions[partition].t1.kind == THRESHOLD_AUTO
		       ? NULL
		       : "spillway_t1 is fixed";
}

static const char *lacks_use(const review_t *review,
			     const item_t *item G_GNUC_UNUSED, int partition,
			     int word)
{
	if (useful_allowances(review, partition) & word)
		return NULL;
	if (word == ALLOW_PREEMPT)
		return "guests have no jobs to preempt";
	return word == ALLOW_PREEMPTIBLE
		       ? "nothing can preempt or time-slice a guest"
		       : "there is no power saving, so no node to power up";
}

/* A glob, or no scope, may well take in partitions that have no use for it. */
static void gather_idle(gathering_t *idle, const review_t *review,
			const item_t *item, idle_test_t *test, int word)
{
	const char **why = g_new0(const char *, review->count + 1);
	bool has_use = false;

	for (int i = 0; i < review->count; i++) {
		bool has_role = !lacks_role(review, item, i, 0);

		if (!item->applies[i] || (test != lacks_role && !has_role))
			continue;
		why[i] = test(review, item, i, word);
		has_use |= !why[i];
	}
	for (int i = 0; i < review->count; i++)
		if (why[i] && (!has_use || names(review, item, i)))
			gather(idle, SEVERITY_WARNING, "idle_option",
			       review->survey->cluster->names[i],
			       ": %s (idle_option)", why[i]);
	g_free(why);
}

static void review_idle(json_object *findings, const review_t *review,
			const item_t *item, idle_test_t *test,
			const option_word_t *word)
{
	gathering_t *idle = gather_new();
	g_autofree char *before =
		g_strconcat(item->option->name, word ? "=" : "",
			    word ? word->text : "", " does nothing for ", NULL);

	gather_idle(idle, review, item, test, word ? word->value : 0);
	gather_report(idle, findings, before);
}

static void review_item(json_object *findings, const review_t *review,
			const item_t *item)
{
	review_repeat(findings, review, item);
	if (!item->option->per_partition || !review->settings->route_count)
		return;
	review_idle(findings, review, item, lacks_role, NULL);
	if (is_option(item, "spillway_owner_wait"))
		review_idle(findings, review, item, lacks_tuner, NULL);
	for (const option_word_t *word = item->option->words;
	     item->allow && word->text; word++)
		if (item->allow & word->value)
			review_idle(findings, review, item, lacks_use, word);
}

settings_t *review_options(json_object *findings, const survey_t *survey)
{
	const cluster_t *cluster = survey->cluster;
	g_autoptr(GArray) items = g_array_new(false, false, sizeof(item_t));
	review_t review = { survey, NULL, cluster->count, items };
	settings_t *settings;

	g_array_set_clear_func(items, clear_item);
	settings = settings_parse_traced(slurm_conf.sched_params,
					 cluster->names, cluster->count,
					 (listener_t){ hear, findings },
					 (tracer_t){ keep_item, &review });
	review.settings = settings;
	for (guint i = 0; settings && i < items->len; i++)
		review_item(findings, &review,
			    &g_array_index(items, item_t, i));
	return settings;
}
