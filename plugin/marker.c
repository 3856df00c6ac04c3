#include "plugin/marker.h"

#include "model/comment.h"

#define HOME_VARIABLE "SPILLWAY_FROM="
#define SHARING_VARIABLE "SPILLWAY_SHARED="

/* Returns its place, or -1. */
static int find_variable(const job_details_t *details, const char *name)
{
	for (int i = 0; details && i < details->env_cnt; i++)
		if (!xstrncmp(details->env_sup[i], name, strlen(name)))
			return i;
	return -1;
}

/* The guests of release 0.1.0 have only the words in their comment. */
static const char *find_value(const job_record_t *job, const char *variable,
			      const char *word, size_t *length)
{
	int place = find_variable(job->details, variable);
	const char *value;

	if (place < 0)
		return comment_find(job->admin_comment, word, length);
	value = job->details->env_sup[place] + strlen(variable);
	*length = strlen(value);
	return value;
}

static void remove_variable(job_details_t *details, const char *name)
{
	int place = find_variable(details, name);

	if (place < 0)
		return;
	xfree(details->env_sup[place]);
	details->env_sup[place] = details->env_sup[--details->env_cnt];
	details->env_sup[details->env_cnt] = NULL;
	if (!details->env_cnt)
		xfree(details->env_sup);
}

/* Takes over setting. */
static void add_variable(job_details_t *details, char *setting)
{
	xrecalloc(details->env_sup, details->env_cnt + 2, sizeof(char *));
	details->env_sup[details->env_cnt++] = setting;
}

const char *marker_home(const job_record_t *job, size_t *length)
{
	return find_value(job, HOME_VARIABLE, MARKER_PREFIX, length);
}

void marker_clear(job_record_t *job)
{
	remove_variable(job->details, HOME_VARIABLE);
	remove_variable(job->details, SHARING_VARIABLE);
	if (!job->admin_comment)
		return;
	comment_unmark(job->admin_comment);
	if (!job->admin_comment[0])
		xfree(job->admin_comment);
}

void marker_set(job_record_t *job, const char *home,
		const job_details_t *before)
{
	job_details_t *details = job->details;
	char *marked;

	marker_clear(job);
	add_variable(details, xstrdup_printf(HOME_VARIABLE "%s", home));
	if (details->whole_node != before->whole_node ||
	    details->share_res != before->share_res)
		add_variable(details, xstrdup_printf(SHARING_VARIABLE "%u/%u",
						     before->whole_node,
						     before->share_res));
	marked = comment_marked(job->admin_comment, home);
	if (marked) {
		xfree(job->admin_comment);
		job->admin_comment = xstrdup(marked);
	}
	free(marked);
}

void marker_restore_sharing(job_record_t *job)
{
	size_t length;
	const char *value =
		find_value(job, SHARING_VARIABLE, SHARING_PREFIX, &length);
	char *rest;

	if (!value)
		return;
	job->details->whole_node = strtoul(value, &rest, 10);
	if (*rest == '/')
		job->details->share_res = strtoul(rest + 1, NULL, 10);
}
