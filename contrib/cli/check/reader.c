#include "contrib/cli/check/reader.h"

#include "contrib/cli/check/release.h"

char *reader_run(const char *program, const char *argument, const char *conf,
		 char **complaints)
{
	const char *argv[] = { program, argument, NULL };
	g_auto(GStrv) environment = g_get_environ();
	g_autoptr(GError) error = NULL;
	g_autofree char *output = NULL;
	int status;

	*complaints = NULL;
	if (conf)
		environment =
			g_environ_setenv(environment, "SLURM_CONF", conf, true);
	if (g_spawn_sync(NULL, (char **) argv, environment, G_SPAWN_DEFAULT,
			 NULL, NULL, &output, complaints, &status, &error) &&
	    g_spawn_check_wait_status(status, &error)) {
		g_strchomp(*complaints);
		return g_steal_pointer(&output);
	}
	if (!*complaints || !*g_strchomp(*complaints)) {
		g_free(*complaints);
		*complaints =
			g_strdup_printf("%s: %s", program, error->message);
	}
	return NULL;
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

json_object *reader_ask(const char *request, const char *conf,
			char **complaints)
{
	g_autofree char *reader = find_reader(), *output = NULL;

	if (*BUILT_FOR)
		output = reader_run(reader, request, conf, complaints);
	else
		*complaints = g_strdup(
			"this spillway was built with --disable-plugin, and "
			"cannot read slurm.conf");
	return output ? json_tokener_parse(output) : NULL;
}
