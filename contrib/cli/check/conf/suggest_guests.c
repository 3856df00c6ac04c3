#include "contrib/cli/check/conf/suggest_guests.h"

#include "contrib/cli/check/conf/billing.h"
#include "contrib/cli/check/conf/names.h"
#include "model/slurm_words.h"

enum {
	/* With more, owners share one list, though each has no use for its own.
	 */
	FEW_GUEST_PARTITIONS = 8
};

typedef struct {
	char *name;
	int first;   /* donor */
	char *terms; /* what its donors must have in common */
	slurm_conf_partition_t
		line;		/* theirs together; it owns the Allow lists */
	const lender_t *lender; /* any that it serves */
	bool for_gpus, is_closed;
	bool has_a_home; /* one of its donors is among the owners */
	double price;
	GPtrArray *donors; /* their names */
	GHashTable *nodes;
	bool *serves; /* for each partition */
} guests_t;

static char **allowed_of(slurm_conf_partition_t *line, list_kind_t kind)
{
	char **lists[] = { &line->allow_groups, &line->allow_accounts,
			   &line->allow_qos };

	return lists[kind];
}

static void free_guests(void *item)
{
	guests_t *guests = item;

	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++)
		g_free(*allowed_of(&guests->line, kind));
	g_free(guests->name);
	g_free(guests->terms);
	g_ptr_array_unref(guests->donors);
	g_hash_table_unref(guests->nodes);
	g_free(guests->serves);
	g_free(guests);
}

static char *terms_of(const plan_t *plan, const inherited_t *inherited,
		      int from, int to)
{
	const slurm_conf_partition_t *home = plan->partitions[from].line;
	words_t words = words_new(inherited);
	char *terms;

	words_add_terms(&words, home);
	words_add_standing(&words, plan->lenders[to].tier,
			   plan->lenders[to].recalls);
	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++)
		words_add_access(&words, kind, NULL,
				 audience_denied(home, kind));
	terms = g_strdup_printf(
		"%d%s", profile_is_all_gpus(&plan->survey->profiles[from]),
		words.text->str);
	words_clear(&words);
	return terms;
}

/* Joining two kinds of list would let in users whom neither home admits. */
static bool may_share(const guests_t *guests,
		      const slurm_conf_partition_t *home)
{
	access_t own = partition_access(&guests->line);
	access_t other = partition_access(home);
	int differences = 0;

	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++)
		differences +=
			!!g_strcmp0(audience_allowed(home, kind),
				    audience_allowed(&guests->line, kind));
	return differences <= 1 || access_covers(&own, &other) ||
	       access_covers(&other, &own);
}

static void widen(char **list, const char *more)
{
	g_auto(GStrv) words = g_strsplit(more ?: "", ",", 0);
	GString *wider = g_string_new(*list);
	bool is_open = !*list || !more;

	for (char **word = words; *word; word++)
		names_add_word(wider, *word);
	g_free(*list);
	*list = g_string_free(wider, is_open);
}

static guests_t *new_guests(const plan_t *plan, int from, int to,
			    const char *terms)
{
	const profile_t *home = &plan->survey->profiles[from];
	guests_t *guests = g_new(guests_t, 1);

	*guests = (guests_t){
		.first = from,
		.terms = g_strdup(terms),
		.line = *plan->partitions[from].line,
		.lender = &plan->lenders[to],
		.for_gpus = profile_is_all_gpus(home),
		.is_closed = true,
		.donors = g_ptr_array_new(),
		.nodes = g_hash_table_new(g_str_hash, g_str_equal),
		.serves = g_new0(bool, plan->count),
	};
	guests->price = billing_price(
		&guests->line, guests->for_gpus ? home->gpu_types->str : NULL);
	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++)
		*allowed_of(&guests->line, kind) =
			g_strdup(audience_allowed(&guests->line, kind));
	return guests;
}

static void admit(guests_t *guests, const plan_t *plan, int from, int to)
{
	const slurm_conf_partition_t *home = plan->partitions[from].line;

	plan_add_lent_nodes(plan, from, to, guests->nodes);
	guests->serves[to] = true;
	guests->has_a_home |=
		guests->serves[from] ||
		g_ptr_array_find(guests->donors,
				 plan->partitions[to].line->name, NULL);
	if (g_ptr_array_find(guests->donors, home->name, NULL))
		return;
	g_ptr_array_add(guests->donors, home->name);
	guests->is_closed &= plan->survey->profiles[from].is_closed;
	guests->line.max_time = MAX(guests->line.max_time, home->max_time);
	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++)
		widen(allowed_of(&guests->line, kind),
		      audience_allowed(home, kind));
}

static void add_route(GPtrArray *all, const plan_t *plan,
		      const inherited_t *inherited, int from, int to)
{
	g_autofree char *terms = terms_of(plan, inherited, from, to);
	guests_t *guests = NULL;

	for (guint i = 0; !guests && i < all->len; i++)
		if (g_str_equal(((guests_t *) all->pdata[i])->terms, terms) &&
		    may_share(all->pdata[i], plan->partitions[from].line))
			guests = all->pdata[i];
	if (!guests) {
		guests = new_guests(plan, from, to, terms);
		g_ptr_array_add(all, guests);
	}
	admit(guests, plan, from, to);
}

/*
 * A guest takes the first that admits it and is not dearer than its home. With
 * the dearest first, it gets to the one with home's price. At one price, those
 * without a QOS go first, so that no job comes under the limits of another
 * home.
 */
static int by_turn(const void *left, const void *right)
{
	const guests_t *a = *(guests_t *const *) left;
	const guests_t *b = *(guests_t *const *) right;

	if (a->for_gpus != b->for_gpus)
		return a->for_gpus - b->for_gpus;
	if (a->price != b->price)
		return a->price > b->price ? -1 : 1;
	if (!a->line.qos_char != !b->line.qos_char)
		return a->line.qos_char ? 1 : -1;
	return a->is_closed - b->is_closed;
}

static bool is_free(const GHashTable *taken, const char *name)
{
	g_autofree char *lower = g_ascii_strdown(name, -1);

	return !slurm_word_within(name) &&
	       !g_hash_table_contains((GHashTable *) taken, lower);
}

static char *choose_name(GHashTable *taken, const guests_t *guests,
			 bool is_first)
{
	char *name = NULL;

	if (is_first && is_free(taken, "guests"))
		name = g_strdup("guests");
	else if (guests->is_closed && guests->donors->len > 1)
		name = g_strdup("guests_owners");
	else
		name = g_strcanon(
			g_strconcat("guests_", guests->line.name, NULL),
			G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_", '_');
	for (int number = 2; !is_free(taken, name); number++) {
		g_free(name);
		name = g_strdup_printf("guests%d", number);
	}
	g_hash_table_add(taken, g_ascii_strdown(name, -1));
	return name;
}

static void name_all(GPtrArray *all, const plan_t *plan)
{
	g_autoptr(GHashTable) taken =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (int i = 0; i < plan->count; i++)
		g_hash_table_add(
			taken,
			g_ascii_strdown(plan->partitions[i].line->name, -1));
	for (guint i = 0; i < all->len; i++)
		((guests_t *) all->pdata[i])->name =
			choose_name(taken, all->pdata[i], !i);
}

static bool is_caught_by_glob(const settings_t *settings, const char *name)
{
	g_autofree char *globs = g_strconcat(settings->groups ?: "", "+",
					     settings->routes ?: "", NULL);

	return settings_list_matches(g_strdelimit(globs, "/>", '+'), name);
}

/* An earlier one, which takes such of these guests as fit it, or NULL. */
static const guests_t *find_rival(const GPtrArray *all, const guests_t *guests)
{
	access_t own = partition_access(&guests->line);

	for (guint i = 0; all->pdata[i] != guests; i++) {
		const guests_t *rival = all->pdata[i];
		access_t other = partition_access(&rival->line);

		if (rival->for_gpus == guests->for_gpus &&
		    rival->price == guests->price &&
		    rival->lender->tier == guests->lender->tier &&
		    access_covers(&other, &own))
			return rival;
	}
	return NULL;
}

static GString *describe(const guests_t *guests, const plan_t *plan,
			 const words_t *words, const guests_t *rival)
{
	g_autoptr(GPtrArray) receivers = g_ptr_array_new();
	g_autofree char *donors = names_in_prose(guests->donors);
	g_autofree char *stuck = names_in_prose(words->stuck);
	g_autofree char *owners = NULL;
	GString *text = g_string_new("");

	for (int i = 0; i < plan->count; i++)
		if (guests->serves[i])
			g_ptr_array_add(receivers,
					plan->partitions[i].line->name);
	owners = names_in_prose(receivers);
	g_string_printf(text, "Jobs of %s run here on nodes of %s, %s", donors,
			owners,
			guests->price > 0 ? "at home's rate"
					  : "for nothing, as at home");
	if (guests->line.qos_char)
		g_string_append_printf(text, ", and count against the QOS %s",
				       guests->line.qos_char);
	g_string_append_c(text, '.');
	if (rival && guests->line.qos_char)
		g_string_append_printf(
			text,
			" Those that fit %s run there instead, and Spillway "
			"then checks the limits of that QOS at each move.",
			rival->name);
	if ((guests->lender->allow & ALLOW_PREEMPT) && guests->has_a_home)
		g_string_append(
			text, " A job whose home has some of these nodes takes "
			      "only idle room, and preempts no scavenger.");
	if (is_caught_by_glob(plan->settings, guests->name))
		g_string_append(text,
				" A glob in your groups or routes matches its "
				"name, and must be narrowed.");
	if (*stuck)
		g_string_append_printf(
			text,
			" No line can undo the %s of PartitionName=DEFAULT, so "
			"move this one above that.",
			stuck);
	return text;
}

static void propose(proposal_t *proposal, const guests_t *guests,
		    const plan_t *plan, const inherited_t *inherited,
		    const guests_t *rival)
{
	g_autofree char *nodes = partition_line_nodes(guests->nodes);
	words_t words = words_new(inherited);
	g_autoptr(GString) comment = NULL;
	g_autofree char *line = NULL;

	words_add_standing(&words, guests->lender->tier,
			   guests->lender->recalls);
	words_add_max_time(&words, guests->line.max_time);
	for (list_kind_t kind = 0; kind < LIST_KINDS; kind++)
		words_add_access(&words, kind,
				 audience_allowed(&guests->line, kind),
				 audience_denied(&guests->line, kind));
	words_add_terms(&words, &guests->line);
	line = g_strdup_printf("PartitionName=%s Nodes=%s%s", guests->name,
			       nodes, words.text->str);
	comment = describe(guests, plan, &words, rival);
	proposal_add(proposal, "guest_partition", line, "%s", comment->str);
	words_clear(&words);
}

static char *via_of(const GPtrArray *all, const plan_t *plan, int owner)
{
	GString *via = g_string_new("");

	for (guint i = 0; plan->lenders[owner].has_guests && i < all->len;
	     i++) {
		const guests_t *guests = all->pdata[i];
		partition_t door = { .nodes = guests->nodes };

		if (guests->serves[owner] ||
		    (all->len > FEW_GUEST_PARTITIONS &&
		     guests->first == owner &&
		     !partitions_overlap(&door, &plan->partitions[owner]) &&
		     survey_is_owners_own(plan->survey, owner, &guests->line)))
			g_string_append_printf(via, "%s%s", via->len ? "+" : "",
					       guests->name);
	}
	return g_string_free(via, !via->len);
}

GPtrArray *suggest_guests(proposal_t *proposal, const plan_t *plan,
			  const inherited_t *inherited)
{
	g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func(free_guests);
	GPtrArray *vias = g_ptr_array_new_with_free_func(g_free);

	for (int from = 0; from < plan->count; from++)
		for (int to = 0; to < plan->count; to++)
			if (plan_gives(plan, from, to) &&
			    plan->lenders[to].has_guests)
				add_route(all, plan, inherited, from, to);
	g_ptr_array_sort(all, by_turn);
	name_all(all, plan);
	if (all->len)
		proposal_add(proposal, "remark", NULL,
			     "A guest partition lets jobs onto another "
			     "partition's nodes on the terms of their home. It "
			     "is drained, so nobody can submit to it. A user "
			     "whose associations name partitions needs one for "
			     "it too.");
	for (guint i = 0; i < all->len; i++)
		propose(proposal, all->pdata[i], plan, inherited,
			find_rival(all, all->pdata[i]));
	for (int i = 0; i < plan->count; i++)
		g_ptr_array_add(vias, via_of(all, plan, i));
	return vias;
}
