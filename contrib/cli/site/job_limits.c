#include "contrib/cli/site/job_limits.h"

typedef enum {
	OF_QOS,
	OF_USER_IN_QOS,
	OF_ACCOUNT_IN_QOS,
	OF_ASSOCIATION,
	COUNTER_KINDS
} counter_kind_t;

struct limit_book {
	bool is_enforced;
	terms_t *qos_terms;   /* with percentages worked out */
	int *partition_qos;   /* indexes in those */
	key_table_t counters; /* to their uint32_t numbers */
	GArray *shared;	      /* shared_limit_t */
};

static double percent_of(double limit, double whole)
{
	return isinf(limit) ? limit : floor(limit * whole / 100);
}

static tres_t percentages_of(tres_t limit, tres_t whole)
{
	whole.jobs = 100; /* which are no TRES, and so stay as they are */
	return tres_combine(limit, whole, percent_of);
}

static terms_t terms_within(terms_t terms, tres_t whole)
{
	if (terms.is_relative) {
		terms.group = percentages_of(terms.group, whole);
		terms.per_job = percentages_of(terms.per_job, whole);
		terms.per_user = percentages_of(terms.per_user, whole);
		terms.per_account = percentages_of(terms.per_account, whole);
	}
	return terms;
}

/* A relative QOS goes by its partition, or else by the cluster. */
static void read_qoss(limit_book_t *book, const site_t *site,
		      const accounts_t *accounts)
{
	tres_t cluster = tres_of_site(site);

	for (guint i = 0; i < accounts->qoss->len; i++) {
		const qos_t *qos = accounts->qoss->pdata[i];

		book->qos_terms[i] = terms_within(qos->terms, cluster);
	}
	for (int i = 0; i < (int) site->partitions->len; i++) {
		const site_partition_t *partition = site_partition(site, i);
		const qos_t *qos = accounts_find_qos(
			accounts, accounts_name(partition->qos));
		tres_t whole = { .amount = partition->size,
				 .nodes = partition->nodes->len };

		book->partition_qos[i] = qos->index;
		book->qos_terms[qos->index] = terms_within(qos->terms, whole);
	}
}

limit_book_t *limit_book_new(const site_t *site, const accounts_t *accounts)
{
	limit_book_t *book = g_new(limit_book_t, 1);

	*book = (limit_book_t){
		.is_enforced = site->enforces_limits,
		.qos_terms = g_new(terms_t, accounts->qoss->len),
		.partition_qos = g_new0(int, site->partitions->len),
		.counters = key_table_new(),
		.shared = g_array_new(false, false, sizeof(shared_limit_t)),
	};
	read_qoss(book, site, accounts);
	return book;
}

void limit_book_free(limit_book_t *book)
{
	if (!book)
		return;
	g_free(book->qos_terms);
	g_free(book->partition_qos);
	key_table_clear(&book->counters, g_free);
	g_array_unref(book->shared);
	g_free(book);
}

static uint64_t counter_key(counter_kind_t kind, int qos, uint32_t whose)
{
	return ((uint64_t) qos * COUNTER_KINDS + kind) << 32 | whose;
}

static void count_against(limit_book_t *book, uint64_t key, tres_t most,
			  bool is_of_partition)
{
	uint32_t *counter = key_table_find(&book->counters, key);
	shared_limit_t limit = { .most = most,
				 .is_of_partition = is_of_partition };

	if (!counter) {
		counter = g_new(uint32_t, 1);
		*counter = book->counters.count;
		key_table_add(&book->counters, key, counter);
	}
	limit.counter = *counter;
	g_array_append_val(book->shared, limit);
}

static double unless_set(double limit, double earlier)
{
	return isinf(earlier) ? limit : INFINITY;
}

/* earlier has the limits of this kind that come first, and gains this one. */
static void add_qos_limit(limit_book_t *book, uint64_t key, tres_t limit,
			  tres_t *earlier, bool is_of_partition)
{
	if (!tres_is_limited(limit))
		return;
	count_against(book, key, tres_combine(limit, *earlier, unless_set),
		      is_of_partition);
	*earlier = tres_combine(*earlier, limit, limit_or);
}

static void add_limits_per_job(terms_t *earlier, tres_t most, double max_wall)
{
	earlier->per_job = tres_combine(earlier->per_job, most, limit_or);
	earlier->max_wall = limit_or(earlier->max_wall, max_wall);
}

/* Jobs of unknown users or accounts are not all of one. */
static void add_qos(limit_book_t *book, const submitter_t *submitter, int qos,
		    terms_t *earlier)
{
	const association_t *account = submitter->association->parent;
	bool is_of_partition = qos != submitter->qos->index;
	const terms_t *terms = &book->qos_terms[qos];

	add_qos_limit(book, counter_key(OF_QOS, qos, 0), terms->group,
		      &earlier->group, is_of_partition);
	if (submitter->user->name)
		add_qos_limit(book,
			      counter_key(OF_USER_IN_QOS, qos,
					  submitter->user->index),
			      terms->per_user, &earlier->per_user,
			      is_of_partition);
	if (submitter->account && account)
		add_qos_limit(
			book,
			counter_key(OF_ACCOUNT_IN_QOS, qos, account->index),
			terms->per_account, &earlier->per_account,
			is_of_partition);
	add_limits_per_job(earlier, terms->per_job, terms->max_wall);
	earlier->limit_factor =
		limit_or(earlier->limit_factor, terms->limit_factor);
}

static tres_t times_limit_factor(tres_t limit, const terms_t *of_qoss)
{
	double factor = limit_or(of_qoss->limit_factor, 0);

	return factor > 0 ? percentages_of(limit, tres_all(100 * factor))
			  : limit;
}

/* Every level of the tree has a say, unless a QOS has the same limit. */
static void add_association(limit_book_t *book,
			    const association_t *association, double max_jobs,
			    const terms_t *of_qoss)
{
	tres_t most = times_limit_factor(association->terms.group, of_qoss);

	if (!tres_is_limited(most) && isinf(max_jobs))
		return;
	most = tres_combine(most, of_qoss->group, unless_set);
	if (isinf(of_qoss->per_user.jobs) && isinf(of_qoss->per_account.jobs))
		most.jobs = fmin(most.jobs, max_jobs);
	count_against(book, counter_key(OF_ASSOCIATION, 0, association->index),
		      most, association->partition != NULL);
}

static terms_t add_all(limit_book_t *book, const submitter_t *submitter,
		       const association_t *association, int partition)
{
	int own = submitter->qos->index, other = book->partition_qos[partition];
	bool is_own_first = submitter->qos->terms.overrides_partition;
	const terms_t *terms = &association->terms;
	terms_t earlier = terms_unset();

	add_qos(book, submitter, is_own_first ? own : other, &earlier);
	if (own != other)
		add_qos(book, submitter, is_own_first ? other : own, &earlier);
	add_association(book, association,
			submitter->user->name ? terms->per_user.jobs : INFINITY,
			&earlier);
	while ((association = association->parent))
		add_association(book, association, INFINITY, &earlier);
	add_limits_per_job(&earlier,
			   times_limit_factor(terms->per_job, &earlier),
			   terms->max_wall);
	return earlier;
}

static bool evades_budget(const limit_book_t *book,
			  const submitter_t *submitter, int partition)
{
	const association_t *at_home = submitter->association;
	int qos = book->partition_qos[submitter->home];

	if (at_home->partition && at_home->terms.has_budget)
		return true;
	return book->qos_terms[qos].has_budget &&
	       qos != submitter->qos->index &&
	       (partition == submitter->home ||
		qos != book->partition_qos[partition]);
}

job_limits_t job_limits_of(limit_book_t *book, const submitter_t *submitter,
			   const association_t *association, int partition)
{
	terms_t terms;

	if (!book->is_enforced)
		return (job_limits_t){ .most = tres_all(INFINITY),
				       .max_wall = INFINITY };
	g_array_set_size(book->shared, 0);
	terms = add_all(book, submitter, association, partition);
	return (job_limits_t){
		.most = terms.per_job,
		.max_wall = terms.max_wall,
		.evades_budget = evades_budget(book, submitter, partition),
		.shared = (const shared_limit_t *) book->shared->data,
		.shared_count = (int) book->shared->len,
	};
}
