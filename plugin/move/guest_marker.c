#include "plugin/move/guest_marker.h"

#include "model/comment.h"
#include "plugin/scan/guest_home.h"

static void remove_variable(job_details_t *details, const char *name)
{
	int place = guest_variable(details, name);

	if (place < 0)
		return;
	xfree(details->env_sup[place]);
	details->env_sup[place] = details->env_sup[--details->env_cnt];
	details->env_sup[details->env_cnt] = NULL;
	if (!details->env_cnt)
		xfree(details->env_sup);
}

void marker_put(job_record_t *job, const char *name, const char *value)
{
	job_details_t *details = job->details;

	remove_variable(details, name);
	if (!value)
		return;
	xrecalloc(details->env_sup, details->env_cnt + 2, sizeof(char *));
	details->env_sup[details->env_cnt++] =
		xstrdup_printf("%s%s", name, value);
}

void marker_put_number(job_record_t *job, const char *name, long value)
{
	char text[24];

	snprintf(text, sizeof(text), "%ld", value);
	marker_put(job, name, text);
}

void marker_clear(job_record_t *job)
{
	remove_variable(job->details, RECEIVER_VARIABLE);
	remove_variable(job->details, NAMED_VARIABLE);
	remove_variable(job->details, HOME_VARIABLE);
	remove_variable(job->details, SHARING_VARIABLE);
	if (!job->admin_comment)
		return;
	comment_unmark(job->admin_comment);
	if (!job->admin_comment[0])
		xfree(job->admin_comment);
}

void marker_put_note(job_record_t *job, const char *words)
{
	if (job->system_comment && *job->system_comment && !job_has_note(job))
		return;
	xfree(job->system_comment);
	/* The burst buffer plugins keep their errors there. */
	if (words && !job->burst_buffer)
		job->system_comment = xstrdup_printf(NOTE_PREFIX "%s", words);
}

void marker_set(job_record_t *job, const char *home, const char *receiver)
{
	char *marked;

	marker_clear(job);
	marker_put_note(job, NULL);
	marker_put(job, HOME_VARIABLE, home);
	if (xstrcmp(receiver, job->part_ptr->name))
		marker_put(job, RECEIVER_VARIABLE, receiver);
	marked = comment_marked(job->admin_comment, home);
	if (marked) {
		xfree(job->admin_comment);
		job->admin_comment = xstrdup(marked);
	}
	free(marked);
}

void marker_note_sharing(job_record_t *job, const job_details_t *before)
{
	char text[16];

	snprintf(text, sizeof(text), "%u/%u", before->whole_node,
		 before->share_res);
	if (job->details->whole_node != before->whole_node ||
	    job->details->share_res != before->share_res)
		marker_put(job, SHARING_VARIABLE, text);
}

void marker_restore_sharing(job_record_t *job)
{
	const char *value = guest_sharing(job);
	char *rest;

	if (!value)
		return;
	job->details->whole_node = strtoul(value, &rest, 10);
	if (*rest == '/')
		job->details->share_res = strtoul(rest + 1, NULL, 10);
}
