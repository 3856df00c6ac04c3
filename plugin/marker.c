#include "plugin/marker.h"

#include "plugin/files.h"

static const char prefix[] = MARKER_PREFIX;

const char *marker_home(const job_record_t *job, size_t *length)
{
	const char *found =
		job->admin_comment ? strstr(job->admin_comment, prefix) : NULL;

	if (!found)
		return NULL;
	found += strlen(prefix);
	*length = strcspn(found, " \t\n");
	return found;
}

void marker_clear(job_record_t *job)
{
	size_t length;
	const char *home = marker_home(job, &length);
	char *start;

	if (!home)
		return;
	start = job->admin_comment + (home - job->admin_comment) -
		strlen(prefix);
	if (start > job->admin_comment && start[-1] == ' ')
		start--;
	else if (home[length] == ' ')
		length++;
	memmove(start, home + length, strlen(home + length) + 1);
	if (!job->admin_comment[0])
		xfree(job->admin_comment);
}

void marker_set(job_record_t *job, const char *home)
{
	marker_clear(job);
	xstrfmtcat(job->admin_comment, "%s%s%s", job->admin_comment ? " " : "",
		   prefix, home);
}
