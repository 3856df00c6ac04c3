#include "plugin/state_file.h"

#include "plugin/files.h"

static state_t state_of(balancer_t *balancer)
{
	return (state_t){
		.saved_at = balancer->now,
		.observed = &balancer->observed,
		.settings = balancer->settings,
		.partitions = balancer->tuned,
		.predictor = balancer->predictor,
	};
}

static const char *read_state(FILE *in, state_t *state)
{
	char *text = xmalloc_nz(MAX_STATE_BYTES + 1);
	size_t length = fread(text, 1, MAX_STATE_BYTES, in);
	const char *fault;

	text[length] = '\0';
	fault = ferror(in) ? strerror(errno)
			   : state_decode(text, length, state);
	xfree(text);
	return fault;
}

void state_file_load(balancer_t *balancer)
{
	char *path = xstrdup_printf("%s/" STATE_FILE, balancer->state_folder);
	state_t state = state_of(balancer);
	FILE *in = fopen(path, "re");
	const char *fault = in		      ? read_state(in, &state)
			    : errno == ENOENT ? NULL
					      : strerror(errno);

	if (fault) {
		complain("starting cold, without %s: %s", path, fault);
	} else if (in) {
		/* Jobs that came or went after the save are still news. */
		balancer->watched_since = 1 + earlier((time_t) state.saved_at,
						      balancer->watched_since);
		balancer->observed_logged = balancer->observed;
		say("restored file=%s", path);
	}
	if (in)
		fclose(in);
	xfree(path);
}

static void write_text(FILE *out, const void *text)
{
	fputs(text, out);
}

void state_file_save(balancer_t *balancer, output_t *output)
{
	char *path = xstrdup_printf("%s/" STATE_FILE, balancer->state_folder);
	state_t state = state_of(balancer);
	char *text = state_encode(&state);

	if (text)
		output_replace(output, path, write_text, text);
	free(text);
	xfree(path);
}
