#include "contrib/cli/check/release.h"

#include <string.h>

#include "contrib/cli/check/findings.h"
#include "contrib/cli/conf_reader.h"

#define MARK "spillway-built-for="
#define REMEDY                                                                 \
	"Rebuild Spillway before slurmctld restarts, or set "                  \
	"SchedulerType=sched/backfill"

/* PATH often has Slurm's bin and not its sbin. */
static char *find_slurmctld(void)
{
	static const char *const places[] = { "slurmctld",
					      "../sbin/slurmctld" };
	const char *path = g_getenv("PATH");
	g_auto(GStrv) folders = g_strsplit(path ? path : "", ":", 0);

	for (char **folder = folders; *folder; folder++) {
		for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
			g_autofree char *file =
				g_build_filename(*folder, places[i], NULL);

			if (g_path_is_absolute(file) &&
			    g_file_test(file, G_FILE_TEST_IS_EXECUTABLE))
				return g_canonicalize_filename(file, NULL);
		}
	}
	return g_strdup(CONFIGURED_SLURMCTLD);
}

bool release_check_slurm(json_object *findings, const char *slurmctld,
			 const char *conf)
{
	g_autofree char *path =
		slurmctld ? g_strdup(slurmctld) : find_slurmctld();
	g_autofree char *complaints = NULL;
	g_autofree char *release = conf_reader_release(path, conf, &complaints);

	if (!g_strcmp0(release, BUILT_FOR))
		return true;
	if (release)
		findings_add(
			findings, SEVERITY_ERROR, "release",
			"Spillway is built for Slurm " BUILT_FOR
			", but %s is %s and will not start with it. " REMEDY,
			path, release);
	else
		findings_add(findings, SEVERITY_ERROR, "release",
			     "cannot tell which Slurm is installed; give "
			     "--slurmctld (%s)",
			     complaints);
	return false;
}

/* Read as text: loading the plugin would run its code. */
static char *release_of_plugin(const char *path)
{
	g_autofree char *contents = NULL;
	const char *mark;
	gsize length;

	if (!g_file_get_contents(path, &contents, &length, NULL))
		return NULL;
	mark = memmem(contents, length, MARK, strlen(MARK));
	if (!mark)
		return NULL;
	mark += strlen(MARK);
	return g_strndup(mark, strspn(mark, "0123456789."));
}

/* As Slurm does, go on to the next folder after a file that does not load. */
void release_check_plugin(json_object *findings, const char *plugin_dir,
			  bool in_use)
{
	const char *severity = in_use ? SEVERITY_ERROR : SEVERITY_WARNING;
	g_auto(GStrv) folders = g_strsplit(plugin_dir, ":", 0);
	g_autofree char *fault = NULL;

	for (char **folder = folders; *folder; folder++) {
		g_autofree char *path =
			g_build_filename(*folder, "sched_spillway.so", NULL);
		g_autofree char *release = release_of_plugin(path);

		if (!g_strcmp0(release, BUILT_FOR))
			return;
		if (fault || !g_file_test(path, G_FILE_TEST_EXISTS))
			continue;
		fault = release ? g_strdup_printf("%s is built for Slurm %s, "
						  "and Slurm " BUILT_FOR
						  " will not start with it",
						  path, release)
				: g_strdup_printf("%s cannot be read, or is "
						  "not Spillway's plugin",
						  path);
	}
	if (fault)
		findings_add(findings, severity, "release", "%s. " REMEDY,
			     fault);
	else
		findings_add(findings, severity, "no_plugin",
			     "there is no sched_spillway.so in PluginDir (%s); "
			     "slurmctld will not start with "
			     "SchedulerType=sched/spillway",
			     plugin_dir);
}
