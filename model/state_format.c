#include "model/state_format.h"

#include <stdlib.h>
#include <string.h>

#define MAGIC "spillway-state "

enum {
	VERSION_WRITTEN = 1
};

/* The stored order. A change here needs a new version, and a migration. */
/* clang-format off */
#define OBSERVER_FIELDS(X) \
	X(updated) X(watched) X(submitted) X(finished) X(moments.jobs) X(moments.run) \
	X(moments.work.cpus) X(moments.work.memory) X(moments.work.gpus) \
	X(moments.variance.cpus) X(moments.variance.memory) X(moments.variance.gpus) \
	X(moments.persistence.cpus) X(moments.persistence.memory) X(moments.persistence.gpus) \
	X(moments.bunching) X(done) X(lately_done) X(lately_watched)
/* clang-format on */

#define OFFSET(field) offsetof(observer_t, field),
static const size_t observer_offsets[] = { OBSERVER_FIELDS(OFFSET) };

enum {
	OBSERVER_NUMBERS = sizeof(observer_offsets) / sizeof(size_t),
	KNOB_NUMBERS = 4,
	JOB_NUMBERS = 8
};

_Static_assert(sizeof(observer_t) == OBSERVER_NUMBERS * sizeof(double),
	       "the state file stores the whole observer");

static double *observer_number(observer_t *observer, int index)
{
	return (double *) ((char *) observer + observer_offsets[index]);
}

/* Stands for "no limit", so that every stored number is finite. */
static const double UNLIMITED = 1e30;

static void encode_job(void *out, const job_traits_t *job, double run)
{
	fprintf(out, "job %u %u %u %u %.9g %.9g %.9g %.0f\n", job->user,
		job->name, job->array, job->partition, job->cpus,
		fmin(job->limit, UNLIMITED), run, job->submitted);
}

static void encode_partition(FILE *out, const char *name,
			     tuned_partition_t partition)
{
	fprintf(out, "partition %.17g %.17g %d %.17g", partition.knobs.t1,
		partition.knobs.t2, partition.knobs.neighbours, partition.phi);
	for (int i = 0; i < OBSERVER_NUMBERS; i++)
		fprintf(out, " %.17g",
			*observer_number(&partition.observer, i));
	fprintf(out, " %s\n", name);
}

char *state_encode(const state_t *state)
{
	const observed_t *observed = state->observed;
	char *text = NULL;
	size_t length;
	FILE *out = open_memstream(&text, &length);
	bool whole;

	if (!out)
		return NULL;
	fprintf(out, MAGIC "%d\nsaved %.17g\n", VERSION_WRITTEN,
		state->saved_at);
	fprintf(out, "observed %.17g %.17g %.17g %.17g\n", observed->since,
		observed->would_move, observed->started, observed->waited);
	for (int i = 0; i < state->settings->partition_count; i++)
		encode_partition(out, state->settings->partitions[i].name,
				 state->partitions[i]);
	predictor_export(state->predictor, encode_job, out);
	whole = !fflush(out) &&
		fprintf(out, "end %u\n", predictor_hash(text)) > 0 &&
		!ferror(out);
	if (!fclose(out) && whole)
		return text;
	free(text);
	return NULL;
}

/* Returns what follows a line's keyword and its numbers, or NULL. */
static const char *read_numbers(const char *line, const char *keyword,
				double *numbers, int count)
{
	if (strncmp(line, keyword, strlen(keyword)) != 0)
		return NULL;
	line += strlen(keyword);
	for (int i = 0; i < count; i++) {
		char *end;

		numbers[i] = strtod(line, &end);
		if (*line != ' ' || end == line || !(fabs(numbers[i]) < 1e100))
			return NULL;
		line = end;
	}
	return line;
}

static bool are_within(const double *numbers, int count, double most)
{
	for (int i = 0; i < count; i++)
		if (numbers[i] < 0 || numbers[i] > most)
			return false;
	return true;
}

static bool is_all(const char *rest)
{
	return rest && !*rest;
}

static bool decode_partition(const char *line, state_t *state)
{
	double n[KNOB_NUMBERS + OBSERVER_NUMBERS];
	const char *name = read_numbers(line, "partition", n,
					KNOB_NUMBERS + OBSERVER_NUMBERS);
	tuned_partition_t *partition;
	int index;

	if (!name || *name != ' ' ||
	    !are_within(n, KNOB_NUMBERS - 1, NEIGHBOURS_ALL))
		return false;
	index = state ? settings_find(state->settings, name + 1) : -1;
	if (index < 0)
		return true;
	partition = &state->partitions[index];
	*partition = (tuned_partition_t){ .knobs = { n[0], n[1], (int) n[2] },
					  .phi = n[3] };
	for (int i = 0; i < OBSERVER_NUMBERS; i++)
		*observer_number(&partition->observer, i) = n[KNOB_NUMBERS + i];
	return true;
}

static bool decode_job(const char *line, state_t *state)
{
	double n[JOB_NUMBERS];

	if (!is_all(read_numbers(line, "job", n, JOB_NUMBERS)) ||
	    !are_within(n, 4, UINT32_MAX) ||
	    !are_within(n, JOB_NUMBERS, UNLIMITED))
		return false;
	if (state)
		predictor_learn(state->predictor,
				&(job_traits_t){ .user = n[0],
						 .name = n[1],
						 .array = n[2],
						 .partition = n[3],
						 .cpus = n[4],
						 .limit = n[5] < UNLIMITED
								  ? n[5]
								  : INFINITY,
						 .submitted = n[7] },
				n[6]);
	return true;
}

/* Without a state, only checks the line. */
static bool decode_line(const char *line, state_t *state)
{
	double n[4];

	if (is_all(read_numbers(line, "saved", n, 1)) &&
	    are_within(n, 1, 1e15)) {
		if (state)
			state->saved_at = n[0];
		return true;
	}
	if (is_all(read_numbers(line, "observed", n, 4))) {
		if (state)
			*state->observed =
				(observed_t){ n[0], n[1], n[2], n[3] };
		return true;
	}
	return decode_job(line, state) || decode_partition(line, state);
}

/* Returns the last line, cut off from the text that it sums, or NULL. */
static char *check_sum(char *text, size_t length)
{
	char *last;
	double sum;

	if (strlen(text) != length || text[length - 1] != '\n')
		return NULL;
	text[length - 1] = '\0';
	last = strrchr(text, '\n');
	if (!last || !is_all(read_numbers(++last, "end", &sum, 1)))
		return NULL;
	*last = '\0';
	return predictor_hash(text) == sum ? last : NULL;
}

const char *state_decode(char *text, size_t length, state_t *state)
{
	static const char damaged[] = "it is torn or damaged";
	const char *body;
	char *end;
	long version;

	if (strncmp(text, MAGIC, strlen(MAGIC)) != 0)
		return length ? "it is not a Spillway state file" : damaged;
	version = strtol(text + strlen(MAGIC), NULL, 10);
	if (version > VERSION_WRITTEN)
		return "a newer Spillway wrote it";
	end = check_sum(text, length);
	if (!end || version < 1)
		return damaged;
	for (char *c = text; c < end; c++)
		if (*c == '\n')
			*c = '\0';
	body = text + strlen(text) + 1;
	for (int apply = 0; apply <= 1; apply++)
		for (const char *line = body; line < end;
		     line += strlen(line) + 1)
			if (!decode_line(line, apply ? state : NULL))
				return damaged;
	return NULL;
}
