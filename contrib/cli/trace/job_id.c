#include "contrib/cli/trace/job_id.h"

#include <math.h>
#include <string.h>

/* Returns where the number ends. The ".1" of a step is no part of it. */
static const char *scan(const char *text, uint64_t *number)
{
	const char *end = text;
	double value;

	for (*number = 0; g_ascii_isdigit(*end); end++)
		*number = 10 * *number + (*end - '0');
	if (end == text || (*end != '.' && *end != 'e' && *end != 'E'))
		return end;
	if (!strpbrk(end, "eE"))
		return end[1] == '0' ? end + 1 + strspn(end + 1, "0") : end;
	if (!value_number(text, &value) || value > 1e18 ||
	    value != floor(value))
		return end;
	*number = value;
	return end + strlen(end);
}

static bool is_number(const char *text)
{
	return text && g_ascii_isdigit(*text);
}

bool job_id_is_whole(const char *text)
{
	uint64_t number;

	return is_number(text) && !*scan(text, &number);
}

uint64_t job_id_number(const char *text)
{
	uint64_t number;

	scan(text, &number);
	return number;
}

static uint64_t task_label(uint64_t array, uint64_t task)
{
	return overlap_mix(overlap_mix(1, array), task);
}

static uint64_t text_label(const char *text)
{
	uint64_t label = 1;

	while (*text)
		label = overlap_mix(label, *text++);
	return label;
}

/* An array's task is "12_3" and a heterogeneous job's part is "12+3". */
void job_id_read(const char *text, finished_job_t *job)
{
	const char *rest = text;

	if (!text || value_is_missing(text))
		return;
	if (is_number(text))
		rest = scan(text, &job->id);
	if (rest > text && *rest == '_')
		job->array = job->id;
	if (rest > text && *rest == '+')
		job->id += job_id_number(rest + 1);
	if (job->array && job_id_is_whole(rest + 1))
		job->names.label =
			task_label(job->array, job_id_number(rest + 1));
	else if (rest > text && (!*rest || *rest == '+'))
		job->names.number = job->id + 1;
	else
		job->names.label = text_label(text);
}

void job_id_read_raw(const char *text, finished_job_t *job)
{
	if (!is_number(text))
		return;
	job->id = job_id_number(text);
	job->names.number = job->id + 1;
}

void job_id_read_array(const char *array, const char *task, finished_job_t *job)
{
	if (is_number(array))
		job->array = job_id_number(array);
	if (job->array && is_number(task))
		job->names.label = task_label(job->array, job_id_number(task));
}
