#include "contrib/cli/conf_reader.h"

#include <string.h>

/* Returns the output, or NULL if the program failed. Always sets complaints. */
static char *run(const char *program, const char *argument, const char *conf,
		 char **complaints)
{
	const char *argv[] = { program, argument, NULL };
	g_auto(GStrv) environment = g_get_environ();
	g_autoptr(GError) error = NULL;
	g_autofree char *output = NULL;
	int status;

	if (conf)
		environment =
			g_environ_setenv(environment, "SLURM_CONF", conf, true);
	if (!g_spawn_sync(NULL, (char **) argv, environment, G_SPAWN_DEFAULT,
			  NULL, NULL, &output, complaints, &status, &error)) {
		*complaints = g_strdup(error->message);
		return NULL;
	}
	if (!*g_strchomp(*complaints) && status) {
		g_free(*complaints);
		*complaints = g_strdup_printf("%s failed with wait status %d",
					      program, status);
	}
	return status ? NULL : g_steal_pointer(&output);
}

char *conf_reader_release(const char *program, const char *conf,
			  char **complaints)
{
	g_autofree char *output = run(program, "-V", conf, complaints);
	const char *space = output ? strchr(output, ' ') : NULL;
	size_t length = space ? strspn(space + 1, "0123456789.") : 0;

	if (output) {
		g_free(*complaints);
		*complaints =
			length ? NULL
			       : g_strdup_printf("%s -V printed no release",
						 program);
	}
	return length ? g_strndup(space + 1, length) : NULL;
}

/* Beside the command in a build, and near it once installed. */
static char *find_reader(void)
{
	g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *folder = g_path_get_dirname(self ? self : ".");
	g_autofree char *beside =
		g_build_filename(folder, "spillway-conf", NULL);

	if (g_file_test(beside, G_FILE_TEST_IS_EXECUTABLE))
		return g_steal_pointer(&beside);
	return g_canonicalize_filename("../libexec/spillway/spillway-conf",
				       folder);
}

/* Slurm's records change even between micro releases. */
static char *why_unfit(const char *reader, const char *conf)
{
	g_autofree char *complaints = NULL, *release = NULL;

	if (!*BUILT_FOR)
		return g_strdup("this spillway was built with "
				"--disable-plugin, and cannot read slurm.conf");
	release = conf_reader_release(reader, conf, &complaints);
	if (!g_strcmp0(release, BUILT_FOR))
		return NULL;
	return g_strdup_printf("Spillway is built for Slurm " BUILT_FOR
			       ", and must be rebuilt: Slurm's library %s %s",
			       release ? "is" : "does not load:",
			       release ? release : complaints);
}

json_object *conf_reader_ask(const char *request, const char *conf,
			     char **complaints)
{
	g_autofree char *reader = find_reader(), *output = NULL;

	*complaints = why_unfit(reader, conf);
	if (!*complaints)
		output = run(reader, request, conf, complaints);
	return output ? json_tokener_parse(output) : NULL;
}

bool conf_reader_runs(void)
{
	g_autofree char *reader = find_reader(), *complaints = NULL;
	g_autofree char *release =
		*BUILT_FOR ? conf_reader_release(reader, NULL, &complaints)
			   : NULL;

	return release != NULL;
}

GStrv conf_reader_lines(const char *complaints)
{
	/* Slurm's log prefix, and its threat to wait for a missing file */
	g_autoptr(GRegex) noise = g_regex_new(
		"^(\\S+ )?(error|fatal): (\\w*_\\w*: )?|, retrying in .*",
		G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
	g_autofree char *text =
		g_regex_replace_literal(noise, complaints, -1, 0, "", 0, NULL);
	g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
	char *rest = text;

	for (const char *line; (line = strsep(&rest, "\n"));)
		if (*line)
			g_strv_builder_add(lines, line);
	return g_strv_builder_end(lines);
}
