#include "plugin/move/job_record.h"

#include "plugin/move/job_fields.h"

/* Replaces a shallow copy's strings and bitmaps with copies of its own. */
static void copy_contents(void *copy, const field_t *field)
{
	for (; field->name; field++) {
		if (field->kind == FIELD_STRING)
			FIELD_OF(copy, field, char *) =
				xstrdup(FIELD_OF(copy, field, char *));
		else if (field->kind == FIELD_BITMAP &&
			 FIELD_OF(copy, field, bitstr_t *))
			FIELD_OF(copy, field, bitstr_t *) =
				bit_copy(FIELD_OF(copy, field, bitstr_t *));
	}
}

static void free_contents(void *copy, const field_t *field)
{
	for (; field->name; field++) {
		if (field->kind == FIELD_STRING)
			xfree(FIELD_OF(copy, field, char *));
		else if (field->kind == FIELD_BITMAP)
			FREE_NULL_BITMAP(FIELD_OF(copy, field, bitstr_t *));
	}
}

void record_set_string(char **field, const char *text)
{
	if (!xstrcmp(*field, text))
		return;
	xfree(*field);
	*field = xstrdup(text);
}

static void set_bitmap(bitstr_t **field, bitstr_t *bits)
{
	if (*field && bits && bit_size(*field) == bit_size(bits)) {
		bit_copybits(*field, bits);
		return;
	}
	FREE_NULL_BITMAP(*field);
	*field = bits ? bit_copy(bits) : NULL;
}

/* Other pointers are left alone, since Slurm may have freed the old ones. */
static void copy_back(void *record, const void *copy, const field_t *field)
{
	for (; field->name; field++) {
		if (field->kind == FIELD_NUMBER)
			memcpy(&FIELD_OF(record, field, char),
			       &FIELD_OF(copy, field, char), field->size);
		else if (field->kind == FIELD_STRING)
			record_set_string(&FIELD_OF(record, field, char *),
					  FIELD_OF(copy, field, char *));
		else if (field->kind == FIELD_BITMAP)
			set_bitmap(&FIELD_OF(record, field, bitstr_t *),
				   FIELD_OF(copy, field, bitstr_t *));
	}
}

/* The copies that older releases make lack two fields. */
static list_t *copy_gres(list_t *requests)
{
	list_t *copy = gres_job_state_list_dup(requests);
	list_itr_t *originals = copy ? list_iterator_create(requests) : NULL;
	gres_state_t *gres;

	list_each (gres, copy) {
		const gres_state_t *original = list_next(originals);
		const gres_job_state_t *from = original->gres_data;
		gres_job_state_t *to = gres->gres_data;

		to->flags = from->flags;
		to->ntasks_per_gres = from->ntasks_per_gres;
	}
	iterator_cleanup(&originals);
	return copy;
}

static features_in_use_t which_of(const void *used, const void *preferred)
{
	return !used		   ? USES_NONE
	       : used == preferred ? USES_PREFERENCE
				   : USES_CONSTRAINT;
}

static void *pick(features_in_use_t used, void *constraint, void *preferred)
{
	return used == USES_CONSTRAINT	 ? constraint
	       : used == USES_PREFERENCE ? preferred
					 : NULL;
}

void record_copy(saved_job_t *saved, const job_record_t *job)
{
	const job_details_t *details = job->details;

	*saved = (saved_job_t){
		.job = *job,
		.details = *details,
		.features = which_of(details->features_use, details->prefer),
		.feature_list = which_of(details->feature_list_use,
					 details->prefer_list),
	};
	if (details->mc_ptr)
		saved->cores = *details->mc_ptr;
	saved->details.features_use = NULL;
	copy_contents(&saved->job, job_fields);
	copy_contents(&saved->details, details_fields);
	saved->job.gres_list_req = copy_gres(job->gres_list_req);
	saved->job.gres_list_req_accum = NULL;
	saved->job.job_resrcs = NULL;
}

#define EXCHANGE(a, b)                                                         \
	do {                                                                   \
		__typeof__(a) held = (a);                                      \
		(a) = (b);                                                     \
		(b) = held;                                                    \
	} while (0)

static void exchange_selection(job_record_t *a, job_record_t *b)
{
	EXCHANGE(a->gres_list_req, b->gres_list_req);
	EXCHANGE(a->gres_list_req_accum, b->gres_list_req_accum);
	EXCHANGE(a->job_resrcs, b->job_resrcs);
}

/* The select plugin writes all over the lists, so it gets the copies. */
void record_save(saved_job_t *saved, job_record_t *job)
{
	record_copy(saved, job);
	exchange_selection(job, &saved->job);
}

static void exchange_list(job_record_t *a, job_record_t *b)
{
	EXCHANGE(a->part_ptr_list, b->part_ptr_list);
	EXCHANGE(COMPAT_PRIORITIES(a), COMPAT_PRIORITIES(b));
}

void record_narrow(saved_job_t *saved, job_record_t *job,
		   part_record_t *partition)
{
	if (!job->part_ptr_list)
		return;
	saved->is_narrowed = true;
	job->part_ptr_list = NULL;
	COMPAT_PRIORITIES(job) = NULL;
	record_set_partition(job, partition, job->assoc_ptr);
}

void record_forget(saved_job_t *saved)
{
	if (saved->is_narrowed)
		record_drop_list(&saved->job);
	free_contents(&saved->job, job_fields);
	free_contents(&saved->details, details_fields);
	FREE_NULL_LIST(saved->job.gres_list_req);
	FREE_NULL_LIST(saved->job.gres_list_req_accum);
	free_job_resources(&saved->job.job_resrcs);
}

static void restore_details(job_details_t *details, const saved_job_t *saved)
{
	details->features_use = NULL; /* it is no string of its own */
	copy_back(details, &saved->details, details_fields);
	details->features_use =
		pick(saved->features, details->features, details->prefer);
	details->feature_list_use =
		pick(saved->feature_list, details->feature_list,
		     details->prefer_list);
	if (saved->details.mc_ptr)
		*details->mc_ptr = saved->cores;
	else
		xfree(details->mc_ptr);
}

void record_restore(job_record_t *job, saved_job_t *saved)
{
	job_record_t *before = &saved->job;

	/* A split sets these, and Slurm's indexes and database go by them. */
	before->array_task_id = job->array_task_id;
	before->db_index = job->db_index;
	before->job_state = job->job_state;

	copy_back(job, before, job_fields);
	restore_details(job->details, saved);
	job->limit_set.time = before->limit_set.time;
	job->part_ptr = before->part_ptr;
	job->assoc_ptr = before->assoc_ptr;
	job->qos_blocking_ptr = before->qos_blocking_ptr;
	exchange_selection(job, before);
	if (saved->is_narrowed)
		exchange_list(job, before);
	record_forget(saved);
}

void record_want_whole_nodes(job_record_t *job)
{
	job->details->whole_node =
		compat_with_whole_nodes(job->details->whole_node);
	job->details->share_res = 0;
}

void record_set_partition(job_record_t *job, part_record_t *partition,
			  slurmdb_assoc_rec_t *association)
{
	job->part_ptr = partition;
	record_set_string(&job->partition, partition->name);
	job->assoc_ptr = association;
	job->assoc_id = association ? association->id : 0;
}

void record_drop_list(job_record_t *job)
{
	FREE_NULL_LIST(job->part_ptr_list);
	compat_free_priorities(job);
}

void record_set_partitions(job_record_t *job, const char *names,
			   slurmdb_assoc_rec_t *association)
{
	char *copy = xstrdup(names), *rest = copy, *existing = NULL;
	list_t *list = list_create(NULL);

	while (rest) {
		part_record_t *named = find_part_record(strsep(&rest, ","));

		if (!named)
			continue;
		list_append(list, named);
		xstrfmtcat(existing, "%s%s", existing ? "," : "", named->name);
	}
	record_drop_list(job);
	record_set_partition(job, list_peek(list), association);
	record_set_string(&job->partition, existing);
	list_sort(list, priority_sort_part_tier);
	if (list_count(list) > 1)
		job->part_ptr_list = list;
	else
		FREE_NULL_LIST(list);
	xfree(existing);
	xfree(copy);
}

bool record_find_association(const job_record_t *job, part_record_t *partition,
			     slurmdb_assoc_rec_t **association)
{
	slurmdb_assoc_rec_t wanted = { .uid = job->user_id,
				       .acct = job->account,
				       .partition = partition->name };
	bool enforced = accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS;

	*association = NULL;
	if (enforced || job->assoc_ptr)
		assoc_mgr_fill_in_assoc(acct_db_conn, &wanted,
					accounting_enforce, association, false);
	if (!*association && !enforced)
		*association = job->assoc_ptr;
	return *association || !enforced;
}
