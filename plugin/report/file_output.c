#include "plugin/report/file_output.h"

#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugin/util.h"

static bool write_whole(const output_t *output, const char *path,
			void (*write)(FILE *, const void *),
			const void *context)
{
	FILE *out;
	bool written;

	/* Exclusively, so that no link in a shared folder is followed. */
	unlink(path);
	out = fopen(path, "wxe");
	if (!out)
		return false;
	written = !fchmod(fileno(out), output->mode);
	write(out, context);
	written = written && !fflush(out) && !ferror(out) &&
		  (!output->durable || !fsync(fileno(out)));
	return !fclose(out) && written;
}

void output_replace(output_t *output, const char *path,
		    void (*write)(FILE *out, const void *context),
		    const void *context)
{
	char *draft = xstrdup_printf("%s.new", path);
	bool replaced = write_whole(output, draft, write, context) &&
			!rename(draft, path);

	if (!replaced && !output->failing)
		complain("cannot write %s: %m", path);
	if (!replaced)
		unlink(draft);
	output->failing = !replaced;
	xfree(draft);
}

void output_string(FILE *out, const char *text)
{
	if (!text) {
		fputs("null", out);
		return;
	}
	fputc('"', out);
	for (; *text; text++) {
		if ((unsigned char) *text < ' ' || *text == '"' ||
		    *text == '\\')
			fprintf(out, "\\u%04x", *text);
		else
			fputc(*text, out);
	}
	fputc('"', out);
}

void output_number(FILE *out, const char *key, double value)
{
	if (isfinite(value))
		fprintf(out, ",\"%s\":%.*g", key,
			value == floor(value) ? 15 : 6, value);
	else
		fprintf(out, ",\"%s\":null", key);
}

void output_text(FILE *out, const char *key, const char *text)
{
	fprintf(out, ",\"%s\":", key);
	output_string(out, text);
}
