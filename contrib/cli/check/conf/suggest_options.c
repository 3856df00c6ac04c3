#include "contrib/cli/check/conf/suggest_options.h"

#include <math.h>

#include "contrib/cli/check/conf/names.h"
#include "model/settings_trace.h"

typedef struct {
	const plan_t *plan;
	const GPtrArray *vias;
	int to;
	const lender_t *lender;
} receiver_t;

/*
 * Each of these appends the option's value for a receiver, if it needs one, and
 * a comment. A comment without a value is a remark.
 */
typedef void writer_t(const receiver_t *receiver, GString *value,
		      GString *comment);

static void add_paragraph(GString *comment, const char *paragraph)
{
	g_string_append_printf(comment, "%s%s", comment->len ? "\n" : "",
			       paragraph);
}

static void write_via(const receiver_t *receiver, GString *value,
		      GString *comment)
{
	const char *via = receiver->vias->pdata[receiver->to];

	if (!via)
		return;
	g_string_append(value, via);
	add_paragraph(comment,
		      "Guests come in through these guest partitions, and who "
		      "may submit to the receiver stays as it is. A job takes "
		      "the first that admits it at no more than home's rate.");
}

static char *victims_of(const receiver_t *receiver)
{
	const plan_t *plan = receiver->plan;
	const partition_t *owner = &plan->partitions[receiver->to];
	g_autoptr(GPtrArray) victims = g_ptr_array_new();

	for (int i = 0; i < plan->count; i++) {
		const slurm_conf_partition_t *line = plan->partitions[i].line;

		if (line->state_up == PARTITION_UP &&
		    survey_may_preempt(owner, &plan->partitions[i]) &&
		    (!receiver->lender->has_guests ||
		     cluster_preempts_by_qos() ||
		     line->priority_tier < receiver->lender->tier))
			g_ptr_array_add(victims, line->name);
	}
	return names_in_prose(victims);
}

static void explain_allowance(const receiver_t *receiver, int word,
			      GString *comment)
{
	g_autofree char *victims = NULL, *paragraph = NULL;

	if (word == ALLOW_DEARER) {
		add_paragraph(
			comment,
			"dearer: The cores have more threads than home's, "
			"so a job that does not fill its last core is "
			"billed for all of it.");
	} else if (word == ALLOW_PREEMPTIBLE && receiver->lender->recalls) {
		add_paragraph(
			comment,
			"preemptible: The receiver's own jobs preempt "
			"guests, and so do not wait for them. Such a guest "
			"loses its work and goes home. Jobs that cannot be "
			"requeued, such as srun's, do not move.");
	} else if (word == ALLOW_PREEMPTIBLE) {
		add_paragraph(
			comment,
			"preemptible: A job may move even if a QOS can "
			"preempt it there, as long as it would survive. It "
			"may then lose its work.");
	} else if (word == ALLOW_PREEMPT) {
		victims = victims_of(receiver);
		paragraph = g_strdup_printf(
			"preempt: Where no room is idle, a guest preempts jobs "
			"of %s%s, which would otherwise keep guests out. Their "
			"users are preempted more often.",
			victims,
			cluster_preempts_by_qos() ? " if its QOS may" : "");
		add_paragraph(comment, paragraph);
	}
}

static void write_allow(const receiver_t *receiver, GString *value,
			GString *comment)
{
	int added = receiver->lender->allow;
	int all = added |
		  receiver->plan->settings->partitions[receiver->to].allow;

	for (const option_word_t *word = settings_allowances;
	     added && word->text; word++) {
		if (all & word->value)
			g_string_append_printf(value, "%s%s",
					       value->len ? "+" : "",
					       word->text);
		explain_allowance(receiver, added & word->value, comment);
	}
}

static char *format_minutes(uint32_t minutes)
{
	if (minutes % (24 * 60) == 0)
		return g_strdup_printf("%ud", minutes / (24 * 60));
	return minutes % 60 ? g_strdup_printf("%um", minutes)
			    : g_strdup_printf("%uh", minutes / 60);
}

static uint32_t longest_stay(const receiver_t *receiver)
{
	const plan_t *plan = receiver->plan;
	double allowed =
		plan->settings->partitions[receiver->to].max_guest_time;
	uint32_t minutes = 0;

	for (int from = 0; from < plan->count; from++)
		if (plan_gives(plan, from, receiver->to))
			minutes = MAX(minutes,
				      plan->partitions[from].line->max_time);
	if (isfinite(allowed))
		minutes = fmin(minutes, ceil(allowed / 60));
	return receiver->lender->has_guests && isfinite(allowed)
		       ? minutes
		       : MIN(minutes,
			     plan->partitions[receiver->to].line->max_time);
}

static void write_max_lend(const receiver_t *receiver, GString *value,
			   GString *comment)
{
	const lender_t *lender = receiver->lender;
	g_autofree char *stay = NULL;
	uint32_t minutes;

	if (!lender->is_new || lender->recalls || lender->group != NO_GROUP)
		return;
	minutes = longest_stay(receiver);
	stay = format_minutes(minutes);
	if (lender->lends_half)
		g_string_append(value, "50%");
	g_string_printf(
		comment,
		"The receiver's own jobs %s wait for guests, %s%s. "
		"%sspillway_max_guest_time would shorten that wait, and "
		"keep longer jobs at home.",
		cluster_preempts_by_qos() ? "that preempt no guest must"
					  : "may have to",
		minutes == INFINITE ? "whose time has no limit" : "for up to ",
		minutes == INFINITE ? "" : stay,
		lender->lends_half ? "So guests get at most half of it. " : "");
}

static void write_max_guest_time(const receiver_t *receiver, GString *value,
				 GString *comment)
{
	g_autofree char *limit = format_minutes(
		receiver->plan->partitions[receiver->to].line->max_time);

	if (!receiver->lender->caps_time)
		return;
	g_string_append(value, limit);
	add_paragraph(comment,
		      "No guest runs for longer than the receiver's own "
		      "jobs may. Longer jobs stay at home.");
}

static void write_rounding(const receiver_t *receiver,
			   GString *value G_GNUC_UNUSED, GString *comment)
{
	if (receiver->lender->rounds_up &&
	    !(receiver->lender->allow & ALLOW_DEARER))
		add_paragraph(
			comment,
			"The cores have more threads than some donors' do, "
			"so a job that would be billed for a thread that "
			"it does not use stays at home. "
			"spillway_allow=dearer would let it in, but would "
			"bill all guests at the highest of their rates.");
}

/* Receivers with the same value and comment share an item. */
static void propose(proposal_t *proposal, params_t *params, receiver_t receiver,
		    const char *option, writer_t *write)
{
	const plan_t *plan = receiver.plan;
	g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);

	for (receiver.to = 0; receiver.to < plan->count; receiver.to++) {
		g_autoptr(GString) value = g_string_new("");
		g_autoptr(GString) comment = g_string_new("");

		receiver.lender = &plan->lenders[receiver.to];
		write(&receiver, value, comment);
		g_ptr_array_add(keys, comment->len
					      ? g_strconcat(value->str, " ",
							    comment->str, NULL)
					      : NULL);
	}
	for (int first = 0; first < plan->count; first++) {
		g_auto(GStrv) parts =
			g_strsplit(keys->pdata[first] ?: "", " ", 2);
		g_autoptr(GPtrArray) alike = names_take_alike(
			keys, first, plan->survey->cluster->names);
		g_autofree char *names = NULL, *item = NULL;

		if (!alike)
			continue;
		names = *parts[0] ? names_in_full(alike)
				  : names_in_prose(alike);
		if (!*parts[0]) {
			proposal_add(proposal, "remark", NULL, "%s: %s", names,
				     parts[1]);
			continue;
		}
		params_set(params, option, names, parts[0]);
		item = g_strconcat(option, "@", names, "=", parts[0], NULL);
		proposal_add(proposal, "option", item, "%s", parts[1]);
	}
}

void suggest_options(proposal_t *proposal, params_t *params, const plan_t *plan,
		     const GPtrArray *vias)
{
	receiver_t any = { .plan = plan, .vias = vias };

	propose(proposal, params, any, "spillway_via", write_via);
	propose(proposal, params, any, "spillway_allow", write_allow);
	propose(proposal, params, any, "spillway_max_lend", write_max_lend);
	propose(proposal, params, any, "spillway_max_guest_time",
		write_max_guest_time);
	propose(proposal, params, any, NULL, write_rounding);
}
