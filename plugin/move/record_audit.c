#include "plugin/move/record_audit.h"

#include <math.h>

#include "plugin/move/job_fields.h"
#include "plugin/scan/guest_home.h"

/* What Slurm changes with or without a move. Each name ends in a space. */
#define BY_A_SPLIT                                                             \
	"array_task_id array_recs db_index db_flags job_state step_id "        \
	"job_next job_array_next_j job_array_next_t job_next_sluid "           \
	"sched_nodes start_time "
#define BY_A_RUN                                                               \
	"restart_cnt submit_time begin_time accrue_time priority bit_flags "   \
	"state_reason state_desc state_reason_prev_db time_last_active "       \
	"last_sched_eval end_time end_time_exp total_nodes total_cpus "        \
	"cpu_cnt node_cnt_wag cr_enabled cpu_bind_type tres_alloc_cnt "        \
	"tres_alloc_str tres_fmt_alloc_str gres_detail_cnt gres_detail_str "   \
	"gres_used exit_code derived_ec requid job_id array_job_id "           \
	"qos_blocking_ptr system_comment preempt_start_time "                  \
	"preempt_in_progress "                                                 \
	"node_bitmap_preempt "                                                 \
	"billable_tres node_bitmap_pr nodes_pr batch_flag "                    \
	".node_cnt .gres_bit_alloc .gres_cnt_node_alloc "                      \
	".gres_bit_step_alloc .gres_cnt_step_alloc "
/* The select plugin works these out afresh before it reads them. */
#define BY_A_SELECTION                                                         \
	"usable_nodes gres_list_req_accum min_gres_cpu min_job_gres_cpu "      \
	"job_resrcs "                                                          \
	".total_gres .total_node_cnt .gres_bit_select .gres_cnt_node_select "
/* Users may do this between the requeue and the return. */
#define BY_AN_UPDATE "nice direct_set_prio alloc_sid time_limit time_was_set "
/* Slurm parses the GRES of a job that had whole nodes again. */
#define BY_WHOLE_NODES ".def_cpus_per_gres .def_mem_per_gres .ntasks_per_gres "
/* Memory per GPU makes a selection clear it, and each check sets it again. */
#define BY_GPU_MEMORY "pn_min_memory "
/*
 * If a node goes down under a job that is being requeued, Slurm leaves these of
 * that run. The job's next requeue clears them.
 */
#define BY_A_LATER_REQUEUE                                                     \
	"batch_host nodes nodes_completing node_bitmap node_bitmap_cg "        \
	"node_cnt next_step_id gres_list_alloc alias_list node_addrs "         \
	"failed_node licenses_allocated preempt_time "
/* A recalled job has variables that say so. */
#define BY_A_RECALL "env_cnt env_sup preempt_time "
/* Slurm works these out afresh for each partition that a job names. */
#define BY_SEVERAL_PARTITIONS                                                  \
	"pn_min_memory min_cpus max_cpus pn_min_cpus cpus_per_task "           \
	"priority_array part_prio prio_mult "
#define BY_A_RETURN BY_A_SPLIT BY_A_RUN BY_A_SELECTION BY_AN_UPDATE

/* Of bit_flags, those that say what the job asks for */
#define REQUEST_FLAGS                                                          \
	(JOB_MEM_SET | JOB_CPUS_SET | JOB_NTASKS_SET | USE_MIN_NODES |         \
	 SPREAD_JOB | GRES_ENFORCE_BIND | GRES_DISABLE_BIND |                  \
	 JOB_PART_ASSIGNED | TEST_NOW_ONLY)

typedef struct {
	uint32_t job_id;
	char *description;
	bool had_whole_nodes;
} departure_t;

static xhash_t *departures;

bool audit_is_on(void)
{
	static int on = -1;

	if (on < 0)
		on = getenv("SPILLWAY_AUDIT") != NULL;
	return on;
}

static void print_bytes(FILE *out, const void *bytes, size_t count)
{
	for (size_t i = 0; bytes && i < count; i++)
		fprintf(out, "%02x", ((const unsigned char *) bytes)[i]);
}

static void print_text(FILE *out, const char *text)
{
	for (; *text; text++)
		fputc((unsigned char) *text < ' ' ? '?' : *text, out);
}

static void print_field(FILE *out, const void *record, const field_t *field)
{
	void *target;
	char *ranges;

	if (field->kind == FIELD_NUMBER || field->kind == FIELD_STRUCT) {
		print_bytes(out, &FIELD_OF(record, field, char), field->size);
		return;
	}
	target = FIELD_OF(record, field, void *);
	if (!target) {
		fputs("null", out);
	} else if (field->kind == FIELD_STRING) {
		print_text(out, target);
	} else if (field->kind == FIELD_BITMAP) {
		ranges = bit_fmt_full(target);
		fputs(ranges ? ranges : "", out);
		xfree(ranges);
	} else {
		fprintf(out, "%d",
			field->kind == FIELD_LIST ? list_count(target) : 1);
	}
}

static void print_fields(FILE *out, const char *prefix, const void *record,
			 const field_t *field)
{
	for (; field->name; field++) {
		fprintf(out, "%s%s=", prefix, field->name);
		print_field(out, record, field);
		fputc('\n', out);
	}
}

static void print_block(FILE *out, const char *name, const void *bytes,
			size_t count)
{
	fprintf(out, "%s=", name);
	print_bytes(out, bytes, count);
	fputc('\n', out);
}

/* What lies behind the pointers that print_field() only sees to be there. */
static void print_targets(FILE *out, const job_record_t *job)
{
	const job_details_t *details = job->details;
	licenses_t *license;

	fprintf(out, "pointers=%s %u %u\nlimits_set=%u %u\nlicenses_wanted=",
		job->part_ptr_list ? "several" : job->part_ptr->name,
		job->assoc_ptr ? job->assoc_ptr->id : 0,
		job->qos_ptr ? job->qos_ptr->id : 0, job->limit_set.qos,
		job->limit_set.time == ADMIN_SET_LIMIT);
	list_each (license, job->license_list)
		fprintf(out, "%s:%u ", license->name, license->total);
	fprintf(out, "\ntime_was_set=%u\n", job->limit_set.time);
	fprintf(out, "request_flags=%" PRIx64 "\n",
		job->bit_flags & REQUEST_FLAGS);
	print_block(out, "tres_limits_set", job->limit_set.tres,
		    slurmctld_tres_cnt * sizeof(*job->limit_set.tres));
	print_block(out, "tres_asked", job->tres_req_cnt,
		    slurmctld_tres_cnt * sizeof(*job->tres_req_cnt));
	print_block(out, "cores", details->mc_ptr, sizeof(*details->mc_ptr));
}

static void print_gres(FILE *out, const job_record_t *job)
{
	gres_state_t *gres;

	list_each (gres, job->gres_list_req) {
		const gres_job_state_t *state = gres->gres_data;
		char *prefix = xstrdup_printf("%s:%u.", gres->gres_name,
					      state->type_id);

		print_fields(out, prefix, state, gres_fields);
		xfree(prefix);
	}
}

char *audit_describe(const job_record_t *job)
{
	char *text = NULL, *description;
	job_record_t plain;
	size_t length;
	FILE *out = audit_is_on() ? open_memstream(&text, &length) : NULL;

	if (!out)
		return NULL;
	plain = *job;
	memset(&plain.limit_set, 0, sizeof(plain.limit_set));
	fputc('\n', out);
	print_fields(out, "", &plain, job_fields);
	print_fields(out, "", job->details, details_fields);
	print_targets(out, job);
	print_gres(out, job);
	fclose(out);
	description = xstrdup(text);
	free(text);
	return description;
}

static bool is_excused(const char *line, const char *excused)
{
	char *name = xstrndup(line, strcspn(line, "="));
	const char *member = strrchr(name, '.');
	char *word = xstrdup_printf(" %s ", member ? member : name);
	bool found = strstr(excused, word);

	xfree(word);
	xfree(name);
	return found;
}

/* Both begin and end with a line break. */
static void report_missing(const char *lines, const char *among,
			   const job_record_t *job, const char *occasion,
			   const char *excused, const char *tense)
{
	size_t among_length = strlen(among);

	while (lines[1]) {
		int length = (int) strcspn(lines + 1, "\n");

		if (!memmem(among, among_length, lines, length + 2) &&
		    !is_excused(lines + 1, excused))
			complain("audit: after a %s, JobId=%u %s %.*s",
				 occasion, job->job_id, tense, length,
				 lines + 1);
		lines += length + 1;
	}
}

static void compare(const char *before, const job_record_t *job,
		    const char *occasion, const char *excused)
{
	char *after = before ? audit_describe(job) : NULL;

	if (after && strcmp(before, after) != 0) {
		report_missing(before, after, job, occasion, excused, "had");
		report_missing(after, before, job, occasion, excused, "has");
	}
	xfree(after);
}

void audit_compare(const char *before, const job_record_t *job,
		   audit_occasion_t occasion)
{
	if (occasion == AUDIT_SPLIT)
		compare(before, job, "split", " " BY_A_SPLIT);
	else
		compare(before, job, "try", "");
}

static void departure_key(void *item, const char **key, uint32_t *length)
{
	*key = (const char *) &((departure_t *) item)->job_id;
	*length = sizeof(uint32_t);
}

static void free_departure(void *item)
{
	departure_t *departure = item;

	if (!departure)
		return;
	xfree(departure->description);
	xfree(departure);
}

void audit_departure(const char *before, const job_record_t *job)
{
	departure_t *departure;

	if (!before)
		return;
	if (!departures)
		departures = xhash_init(departure_key, free_departure);
	xhash_delete(departures, (const char *) &job->job_id, sizeof(uint32_t));
	departure = xmalloc(sizeof(*departure));
	*departure = (departure_t){ job->job_id, xstrdup(before),
				    compat_wants_whole_nodes(job) };
	xhash_add(departures, departure);
}

void audit_return(const job_record_t *job)
{
	const departure_t *departure = xhash_get(
		departures, (const char *) &job->job_id, sizeof(uint32_t));
	bool may_have_gpu_memory =
		job->gres_list_req && !(job->bit_flags & JOB_MEM_SET);
	bool is_cleared;
	char *excused;

	if (!departure)
		return;
	is_cleared = !strstr(departure->description, "\nbatch_host=null\n") &&
		     !job->batch_host && !job->node_bitmap;
	excused = xstrdup_printf(
		" " BY_A_RETURN "%s%s%s%s%s",
		is_cleared ? BY_A_LATER_REQUEUE : "",
		departure->had_whole_nodes ? BY_WHOLE_NODES : "",
		may_have_gpu_memory ? BY_GPU_MEMORY : "",
		guest_text(job, RECALLS_VARIABLE) ? BY_A_RECALL : "",
		job->part_ptr_list ? BY_SEVERAL_PARTITIONS : "");
	compare(departure->description, job, "return", excused);
	xfree(excused);
}

void audit_finish(void)
{
	xhash_free(departures);
}

void audit_amount(const job_record_t *job, const char *what, double foreseen,
		  double given)
{
	if (audit_is_on() && fabs(foreseen - given) > 1e-6 * given)
		complain("audit: JobId=%u was to get %s=%g, and has %g",
			 job->job_id, what, foreseen, given);
}
