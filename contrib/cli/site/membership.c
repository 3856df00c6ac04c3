#include "contrib/cli/site/membership.h"

#include "contrib/cli/site/job_limits.h"
#include "contrib/cli/site/preemption_rules.h"
#include "contrib/cli/site/priority_flags.h"

/* What one point of each kind of priority adds to a job's. */
typedef struct {
	double partition, qos, association;
} point_weights_t;

struct memberships {
	key_table_t known;
	const site_t *site;
	submitters_t *submitters;
	admission_t *admission;
	limit_book_t *limit_book;
	preemption_rules_t *preemption;
	point_weights_t weights;
};

static double points_of(const terms_t *terms)
{
	return limit_or(terms->priority, 0);
}

static point_weights_t most_points(const site_t *site,
				   const accounts_t *accounts)
{
	point_weights_t most = { 1, 1, 1 };

	for (int i = 0; i < (int) site->partitions->len; i++)
		most.partition = fmax(most.partition,
				      site_partition(site, i)->job_factor);
	for (guint i = 0; i < accounts->qoss->len; i++) {
		const qos_t *qos = accounts->qoss->pdata[i];

		most.qos = fmax(most.qos, points_of(&qos->terms));
	}
	for (guint i = 0; i < accounts->associations->len; i++) {
		const association_t *at = accounts->associations->pdata[i];

		most.association =
			fmax(most.association, points_of(&at->terms));
	}
	return most;
}

static point_weights_t weights_of_points(const site_t *site,
					 const accounts_t *accounts)
{
	const priority_options_t *options = &site->priority;
	point_weights_t most = most_points(site, accounts);

	if (options->flags & PRIORITY_NO_NORMAL_PART)
		most.partition = 1;
	if (options->flags & PRIORITY_NO_NORMAL_QOS)
		most.qos = 1;
	if (options->flags & PRIORITY_NO_NORMAL_ASSOC)
		most.association = 1;
	return (point_weights_t){ options->partition / most.partition,
				  options->qos / most.qos,
				  options->association / most.association };
}

memberships_t *memberships_new(const site_t *site, const trace_t *trace)
{
	memberships_t *memberships = g_new(memberships_t, 1);
	submitters_t *submitters = submitters_new(site, trace);
	admission_t *admission = admission_new(site, submitters);
	const accounts_t *accounts = submitters->accounts;

	*memberships = (memberships_t){
		.known = key_table_new(),
		.site = site,
		.submitters = submitters,
		.admission = admission,
		.limit_book = limit_book_new(site, accounts),
		.preemption = preemption_rules_new(site, accounts, admission),
		.weights = weights_of_points(site, accounts),
	};
	return memberships;
}

static void free_membership(void *item)
{
	membership_t *member = item;

	g_free((shared_limit_t *) member->limits);
	g_free(member);
}

void memberships_free(memberships_t *memberships)
{
	if (!memberships)
		return;
	key_table_clear(&memberships->known, free_membership);
	preemption_rules_free(memberships->preemption);
	limit_book_free(memberships->limit_book);
	admission_free(memberships->admission);
	submitters_free(memberships->submitters);
	g_free(memberships);
}

static void set_limits(membership_t *member, job_limits_t limits)
{
	member->has_budget = limits.evades_budget;
	member->most = limits.most;
	member->max_wall = limits.max_wall;
	member->limits = g_memdup2(
		limits.shared, limits.shared_count * sizeof(shared_limit_t));
	member->limit_count = limits.shared_count;
}

static void set_priority(const memberships_t *memberships, membership_t *member,
			 const qos_t *qos, const association_t *association,
			 int partition)
{
	const point_weights_t *weights = &memberships->weights;

	member->association = association->index;
	member->fixed_priority =
		weights->partition *
			site_partition(memberships->site, partition)
				->job_factor +
		weights->qos * points_of(&qos->terms) +
		weights->association * points_of(&association->terms);
	member->usage_factor = limit_or(qos->terms.usage_factor, 1);
}

static void set_preemption(memberships_t *memberships, membership_t *member,
			   const submitter_t *submitter, int partition)
{
	const site_t *site = memberships->site;
	placing_t placing = { submitter->qos->index, partition };
	risks_t risks = preemption_risks(memberships->preemption, placing,
					 submitter->home);

	member->qos = placing.qos;
	member->fate = preemption_fate(memberships->preemption, placing);
	member->victim_rank = site->preemption == PREEMPT_BY_QOS
				      ? points_of(&submitter->qos->terms)
				      : site_partition(site, partition)->tier;
	if (site_partition(site, partition)->yields_to_all)
		member->victim_rank = -1;
	member->is_threatened = risks.is_threatened;
	member->risk = risks.by_default;
	member->allowed_risk = risks.if_allowed;
}

/* Out of line, so that a lookup need not set up this one's stack. */
G_GNUC_NO_INLINE
static const membership_t *add_membership(memberships_t *memberships,
					  const trace_job_t *job, int partition,
					  uint64_t key)
{
	const submitter_t *submitter =
		submitter_of(memberships->submitters, job);
	const association_t *association = submitter_listed_in(
		memberships->submitters, submitter, partition);
	membership_t *member = g_new0(membership_t, 1);

	if (!association)
		association = submitter->association;
	member->refusal =
		admission_refusal(memberships->admission, submitter, partition);
	member->ignores_max_time = submitter->qos->terms.ignores_max_time;
	set_limits(member, job_limits_of(memberships->limit_book, submitter,
					 association, partition));
	set_priority(memberships, member, submitter->qos, association,
		     partition);
	set_preemption(memberships, member, submitter, partition);
	return key_table_add(&memberships->known, key, member);
}

const membership_t *membership_of(memberships_t *memberships,
				  const trace_job_t *job, int partition)
{
	uint64_t key = key_of(job->owner, job->home, partition);
	const membership_t *known = key_table_find(&memberships->known, key);

	return known ? known : add_membership(memberships, job, partition, key);
}

const GPtrArray *memberships_associations(const memberships_t *memberships)
{
	return memberships->submitters->tree;
}

bool memberships_preempt(const memberships_t *memberships,
			 const membership_t *job, int partition,
			 const membership_t *victim, int victim_partition)
{
	return victim->fate != FATE_SPARED &&
	       preemption_outranks(
		       memberships->preemption,
		       (placing_t){ job->qos, partition },
		       (placing_t){ victim->qos, victim_partition });
}

bool memberships_may_preempt(const memberships_t *memberships,
			     const membership_t *job, int partition)
{
	return preemption_has_victims(memberships->preemption,
				      (placing_t){ job->qos, partition });
}
