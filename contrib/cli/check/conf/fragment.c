#include "contrib/cli/check/conf/fragment.h"

#include <dlfcn.h>

#include "src/common/xmalloc.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The longest of the lines that may be added */
#define CORES_AND_MEMORY "SelectTypeParameters=CR_Core_Memory"

static bool is_lenient;
static const char *completed_file; /* until the parser has opened it */
static GString *completed_text;

static void skip_mark(FILE *stream)
{
	char start[sizeof(BYTE_ORDER_MARK)];

	if (!fgets(start, sizeof(start), stream) ||
	    !g_str_equal(start, BYTE_ORDER_MARK))
		rewind(stream);
}

/*
 * Stands in front of the C library's, for Slurm's parser. With a changed copy
 * elsewhere, the parser would look for included files beside the copy, and
 * would name the copy in its messages.
 */
FILE *fopen(const char *filename, const char *modes)
{
	FILE *(*next)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen");
	FILE *stream;

	if (completed_file && g_str_equal(filename, completed_file)) {
		completed_file = NULL;
		stream = fmemopen(completed_text->str, completed_text->len,
				  modes);
	} else {
		stream = next(filename, modes);
	}
	if (stream && is_lenient && *modes == 'r')
		skip_mark(stream);
	return stream;
}

s_p_hashtbl_t *fragment_skim(const char *file, s_p_options_t *keys)
{
	s_p_hashtbl_t *table = s_p_hashtbl_create(keys);
	g_autofree char *name = g_strdup(file);

	/* Newer releases look for included files beside this one. */
	g_setenv("SLURM_CONF", file, true);
#if defined(PARSE_FLAGS_IGNORE_NEW)
	s_p_parse_file(table, NULL, name, PARSE_FLAGS_IGNORE_NEW, NULL);
#elif IS_SLURM_23_02
	s_p_parse_file(table, NULL, name, true, NULL, false);
#else
	s_p_parse_file(table, NULL, name, true, NULL);
#endif
	return table;
}

/* Whether the key is set, to a value that has part in it. */
static bool says(const s_p_hashtbl_t *table, const char *key, const char *part)
{
	char *value = NULL;
	bool is_there =
		s_p_get_string(&value, key, table) && strstr(value, part);

	xfree(value);
	return is_there;
}

static bool has(const s_p_hashtbl_t *table, const char *key)
{
	return says(table, key, "");
}

static void assume(const s_p_hashtbl_t *table, const char **lines)
{
	if (!has(table, "SelectType"))
		*lines++ = "SelectType=select/cons_tres";
	if (!has(table, "SelectTypeParameters") &&
	    !says(table, "SelectType", "linear"))
		*lines++ = CORES_AND_MEMORY;
	if (!has(table, "AccountingStorageEnforce"))
		*lines = "AccountingStorageEnforce=qos,limits";
}

/* They go last, so that the numbers of the file's own lines stay right. */
static fragment_t add_lines(const char *file, GString *text)
{
	static s_p_options_t keys[] = {
		{ .key = "ClusterName", .type = S_P_STRING },
		{ .key = "SlurmctldHost", .type = S_P_STRING },
		{ .key = "ControlMachine", .type = S_P_STRING },
		{ .key = "SelectType", .type = S_P_STRING },
		{ .key = "SelectTypeParameters", .type = S_P_STRING },
		{ .key = "AccountingStorageEnforce", .type = S_P_STRING },
		{ 0 }
	};
	s_p_hashtbl_t *table = fragment_skim(file, keys);
	bool lacks_host =
		!has(table, "SlurmctldHost") && !has(table, "ControlMachine");
	fragment_t fragment = { .lacks_name = !has(table, "ClusterName") };

	fragment.is_fragment = fragment.lacks_name || lacks_host;
	g_string_append(text, "\n\n");
	if (fragment.lacks_name)
		g_string_append(text, "ClusterName=unnamed\n");
	if (lacks_host)
		g_string_append(text, "SlurmctldHost=127.0.0.1\n");
	if (fragment.is_fragment)
		assume(table, fragment.assumed);
	for (const char **line = fragment.assumed; *line; line++)
		g_string_append_printf(text, "%s\n", *line);
	s_p_hashtbl_destroy(table);
	return fragment;
}

/* Returns NULL after it has said why. */
static GString *read_text(const char *file)
{
	g_autoptr(GError) error = NULL;
	g_autofree char *text = NULL;
	gsize length;

	if (!g_file_get_contents(file, &text, &length, &error))
		fprintf(stderr, "%s\n", error->message);
	else if (strlen(text) < length)
		fprintf(stderr, "%s is not plain text; save it as UTF-8\n",
			file);
	/* The parser takes no line that is longer than the file on disk. */
	else if (length < strlen(CORES_AND_MEMORY))
		fprintf(stderr, "%s is too short to describe a cluster\n",
			file);
	else
		return g_string_new(text);
	return NULL;
}

bool fragment_complete(const char *file, const char *more, fragment_t *fragment)
{
	completed_text = read_text(file);
	if (!completed_text)
		return false;
	is_lenient = true;
	*fragment = add_lines(file, completed_text);
	g_string_append(completed_text, more);
	completed_file = file;
	return true;
}
