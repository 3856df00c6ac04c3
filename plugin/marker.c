#include "plugin/marker.h"

#include "plugin/files.h"

#define SHARING_PREFIX "spillway:shared="

/* Returns what follows prefix in its word, and sets length, or NULL. */
static char *find_word(const job_record_t *job, const char *prefix,
		       size_t *length)
{
	char *found =
		job->admin_comment ? strstr(job->admin_comment, prefix) : NULL;

	if (!found)
		return NULL;
	found += strlen(prefix);
	*length = strcspn(found, " \t\n");
	return found;
}

static void remove_word(job_record_t *job, const char *prefix)
{
	size_t length;
	char *value = find_word(job, prefix, &length);
	char *start;

	if (!value)
		return;
	start = value - strlen(prefix);
	if (start > job->admin_comment && start[-1] == ' ')
		start--;
	else if (value[length] == ' ')
		length++;
	memmove(start, value + length, strlen(value + length) + 1);
	if (!job->admin_comment[0])
		xfree(job->admin_comment);
}

const char *marker_home(const job_record_t *job, size_t *length)
{
	return find_word(job, MARKER_PREFIX, length);
}

void marker_clear(job_record_t *job)
{
	remove_word(job, SHARING_PREFIX);
	remove_word(job, MARKER_PREFIX);
}

void marker_set(job_record_t *job, const char *home)
{
	marker_clear(job);
	xstrfmtcat(job->admin_comment, "%s" MARKER_PREFIX "%s",
		   job->admin_comment ? " " : "", home);
}

void marker_keep_sharing(job_record_t *job, const job_details_t *before)
{
	if (job->details->whole_node != before->whole_node ||
	    job->details->share_res != before->share_res)
		xstrfmtcat(job->admin_comment, " " SHARING_PREFIX "%u/%u",
			   before->whole_node, before->share_res);
}

void marker_restore_sharing(job_record_t *job)
{
	size_t length;
	char *value = find_word(job, SHARING_PREFIX, &length);

	if (!value)
		return;
	job->details->whole_node = strtoul(value, &value, 10);
	if (*value == '/')
		job->details->share_res = strtoul(value + 1, NULL, 10);
}
