#include "plugin/report/state_file.h"

#include "plugin/files.h"

static state_t state_of(modules_t *modules)
{
	return (state_t){
		.saved_at = modules->cluster.now,
		.observed = &modules->observe.totals,
		.settings = modules->cluster.config.settings,
		.partitions = modules->tuning.partitions,
		.predictor = modules->tuning.predictor,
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

void state_file_load(modules_t *modules)
{
	char *path = xstrdup_printf("%s/" STATE_FILE,
				    modules->cluster.config.state_folder);
	state_t state = state_of(modules);
	FILE *in = fopen(path, "re");
	const char *fault = in		      ? read_state(in, &state)
			    : errno == ENOENT ? NULL
					      : strerror(errno);

	if (fault) {
		complain("starting cold, without %s: %s", path, fault);
	} else if (in) {
		tuning_resume(&modules->tuning, (time_t) state.saved_at);
		log_resume(&modules->log, state.observed);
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

void state_file_save(modules_t *modules, output_t *output)
{
	char *path = xstrdup_printf("%s/" STATE_FILE,
				    modules->cluster.config.state_folder);
	state_t state = state_of(modules);
	char *text = state_encode(&state);

	if (text)
		output_replace(output, path, write_text, text);
	free(text);
	xfree(path);
}
