#include "contrib/cli/trace/details.h"

#include <math.h>

#include "contrib/cli/trace/host_list.h"

#define MOST_MEMORY 1e12 /* MB */

typedef struct {
	reader_t *reader;
	const record_t *record;
	const tres_list_t *allocated, *requested;
} source_t;

/* NULL unless the field has a value, and all of it. */
static const char *whole_text(const source_t *source, field_t field)
{
	const char *text = source->record->text[field];

	return text && !source->record->is_cut[field] && !value_is_missing(text)
		       ? text
		       : NULL;
}

static void warn_of_value(const source_t *source, field_t field)
{
	reader_t *reader = source->reader;

	if (!reader->has_warned_of_value[field])
		READER_WARN(reader,
			    "%s is '%.40s'; what cannot be read in this column "
			    "is taken as unknown",
			    record_field_name(field),
			    source->record->text[field]);
	reader->has_warned_of_value[field] = true;
}

/* A negative amount is how many files say "unknown". */
static double checked(const source_t *source, field_t field, double amount,
		      double most)
{
	if (amount <= most)
		return amount > 0 ? ceil(amount) : 0;
	warn_of_value(source, field);
	return 0;
}

static uint32_t checked_count(const source_t *source, field_t field,
			      double count)
{
	return checked(source, field, count, TRACE_MAX_CPUS);
}

static uint32_t count_in(const source_t *source, field_t field)
{
	const char *text = whole_text(source, field);

	return text ? checked_count(source, field, tres_parse_count(text)) : 0;
}

/* Returns how many nodes it names. */
static uint32_t read_node_list(const source_t *source, finished_job_t *job)
{
	const char *text = whole_text(source, FIELD_NODES);
	uint32_t count = text ? host_list_count(text) : 0;

	if (count)
		job->node_list =
			catalog_node_list(source->reader->catalog, text);
	else if (text)
		warn_of_value(source, FIELD_NODES);
	return count;
}

static void read_nodes(const source_t *source, uint32_t listed,
		       trace_needs_t *needs)
{
	needs->nodes = checked_count(source, FIELD_TRES, source->allocated->nodes)
		?: count_in(source, FIELD_NODE_COUNT) ?: listed;
	needs->asked_nodes = checked_count(source, FIELD_REQUESTED_TRES,
					   source->requested->nodes)
				     ?: count_in(source, FIELD_REQUESTED_NODES);
}

/* By which to multiply what a job asked for on each node. */
static uint32_t node_count(const trace_needs_t *needs)
{
	return needs->nodes ?: needs->asked_nodes ?: 1;
}

/*
 * slurmdbd's mem_req is for each node. Data sets that have worked out
 * nodes_req, which its table lacks, use the name for the whole job's.
 */
static memory_basis_t usual_basis(const record_t *record, field_t field)
{
	if (field == FIELD_MEMORY_PER_CPU)
		return MEMORY_PER_CPU;
	if (field == FIELD_DATABASE_MEMORY &&
	    !record->text[FIELD_REQUESTED_NODES])
		return MEMORY_PER_NODE;
	return field == FIELD_MEMORY_PER_NODE ? MEMORY_PER_NODE
					      : MEMORY_PER_JOB;
}

static double memory_in(const source_t *source, field_t field, double cpus,
			double nodes)
{
	memory_basis_t basis = usual_basis(source->record, field);
	double memory;

	if (field == FIELD_TRES)
		return source->allocated->memory;
	if (field == FIELD_REQUESTED_TRES)
		return source->requested->memory;
	memory = tres_parse_memory(whole_text(source, field), &basis);
	if (basis == MEMORY_PER_JOB)
		return memory;
	return memory * (basis == MEMORY_PER_CPU ? cpus : nodes);
}

static void read_memory(const source_t *source, double cpus,
			trace_needs_t *needs)
{
	static const field_t fields[] = {
		FIELD_TRES,
		FIELD_MEMORY,
		FIELD_REQUESTED_TRES,
		FIELD_REQUESTED_MEMORY,
		FIELD_DATABASE_MEMORY,
		FIELD_MEMORY_PER_CPU,
		FIELD_MEMORY_PER_NODE,
	};

	for (size_t i = 0; i < G_N_ELEMENTS(fields) && !needs->memory; i++)
		if (source->record->text[fields[i]])
			needs->memory =
				checked(source, fields[i],
					memory_in(source, fields[i], cpus,
						  node_count(needs)),
					MOST_MEMORY);
}

static void warn_of_site_ids(const source_t *source)
{
	const char *const *text = source->record->text;
	reader_t *reader = source->reader;

	if (reader->has_warned_of_site_ids ||
	    !(source->allocated->has_site_ids ||
	      source->requested->has_site_ids) ||
	    text[FIELD_GPUS] || text[FIELD_REQUESTED_GPUS] ||
	    text[FIELD_GRES] || text[FIELD_REQUESTED_GRES])
		return;
	READER_WARN(reader,
		    "TRES numbers above 1000 differ from site to site, so GPUs "
		    "cannot be told from them; add a column GPUs, or export "
		    "with sacct");
	reader->has_warned_of_site_ids = true;
}

/* Whether a request that names no type of GPU would have taken any. */
static bool is_request_known(const source_t *source)
{
	return (whole_text(source, FIELD_REQUESTED_TRES) &&
		!source->requested->has_site_ids) ||
	       whole_text(source, FIELD_REQUESTED_GRES);
}

static void read_gpus(const source_t *source, trace_needs_t *needs)
{
	const tres_list_t *allocated = source->allocated,
			  *requested = source->requested;
	tres_list_t given = tres_parse_gres(whole_text(source, FIELD_GRES), 1);
	tres_list_t asked = tres_parse_gres(
		whole_text(source, FIELD_REQUESTED_GRES), node_count(needs));

	needs->gpus = checked_count(source, FIELD_TRES, allocated->gpus)
		?: count_in(source, FIELD_GPUS)
		?: checked_count(source, FIELD_GRES, given.gpus)
		?: checked_count(source, FIELD_REQUESTED_TRES, requested->gpus)
		?: count_in(source, FIELD_REQUESTED_GPUS)
		?: checked_count(source, FIELD_REQUESTED_GRES, asked.gpus);
	if (!needs->gpus)
		warn_of_site_ids(source);
	else if (requested->gpu_type || is_request_known(source))
		needs->gpu_type = requested->gpu_type ?: asked.gpu_type;
	else
		needs->gpu_type = allocated->gpu_type ?: given.gpu_type
			?: g_intern_string(whole_text(source, FIELD_GPU_TYPE));
}

/* A user's name that was cut still tells most users apart. */
static trace_owner_t owner_names(const source_t *source)
{
	const char *user = source->record->text[FIELD_USER];

	return (trace_owner_t){
		.user = user && !value_is_missing(user) ? user : NULL,
		.group = whole_text(source, FIELD_GROUP),
		.account = whole_text(source, FIELD_ACCOUNT),
		.qos = whole_text(source, FIELD_QOS),
	};
}

void details_read(reader_t *reader, const record_t *record,
		  const tres_list_t *allocated, const tres_list_t *requested,
		  finished_job_t *job)
{
	const source_t source = { reader, record, allocated, requested };
	const char *partitions = record->text[FIELD_PARTITION];
	trace_needs_t needs = {
		.partitions = strchr(partitions, ',')
				      ? g_intern_string(partitions)
				      : NULL,
		.constraint =
			g_intern_string(whole_text(&source, FIELD_CONSTRAINTS)),
	};

	read_nodes(&source, read_node_list(&source, job), &needs);
	read_memory(&source, job->cpus, &needs);
	read_gpus(&source, &needs);
	job->needs = catalog_needs(reader->catalog, &needs);
	job->owner = catalog_owner(reader->catalog, owner_names(&source));
}
