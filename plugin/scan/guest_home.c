#include "plugin/scan/guest_home.h"

#include "model/comment.h"

int guest_variable(const job_details_t *details, const char *name)
{
	for (int i = 0; details && i < details->env_cnt; i++)
		if (!xstrncmp(details->env_sup[i], name, strlen(name)))
			return i;
	return -1;
}

const char *guest_text(const job_record_t *job, const char *name)
{
	int place = guest_variable(job->details, name);

	return place < 0 ? NULL : job->details->env_sup[place] + strlen(name);
}

long guest_number(const job_record_t *job, const char *name)
{
	const char *text = guest_text(job, name);

	return text ? strtol(text, NULL, 10) : 0;
}

/* The guests of release 0.1.0 have only the words in their comment. */
static const char *find_value(const job_record_t *job, const char *variable,
			      const char *word, size_t *length)
{
	const char *value = guest_text(job, variable);

	if (!value)
		return comment_find(job->admin_comment, word, length);
	*length = strlen(value);
	return value;
}

const char *guest_home(const job_record_t *job, size_t *length)
{
	return find_value(job, HOME_VARIABLE, MARKER_PREFIX, length);
}

const char *guest_sharing(const job_record_t *job)
{
	size_t length;

	return find_value(job, SHARING_VARIABLE, SHARING_PREFIX, &length);
}

bool job_has_note(const job_record_t *job)
{
	return job->system_comment &&
	       !strncmp(job->system_comment, NOTE_PREFIX,
			strlen(NOTE_PREFIX)) &&
	       !strchr(job->system_comment, '\n');
}
