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

/* Takes over setting. */
static void add_variable(job_details_t *details, char *setting)
{
	xrecalloc(details->env_sup, details->env_cnt + 2, sizeof(char *));
	details->env_sup[details->env_cnt++] = setting;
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
	const char *value = guest_sharing(job);
	char *rest;

	if (!value)
		return;
	job->details->whole_node = strtoul(value, &rest, 10);
	if (*rest == '/')
		job->details->share_res = strtoul(rest + 1, NULL, 10);
}
