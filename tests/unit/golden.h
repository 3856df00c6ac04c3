/* Reads the reference values in tests/data/golden, a row at a time. */
#ifndef SPILLWAY_GOLDEN_H
#define SPILLWAY_GOLDEN_H

#include <glib.h>

#include "tests/unit/unit.h"

/* Returns each row, without the header, as a vector of its fields. */
static inline GPtrArray *golden_rows(const char *name)
{
	g_autofree char *path =
		g_build_filename(g_getenv("TEST_DATA"), "golden", name, NULL);
	g_autofree char *text = NULL;
	g_auto(GStrv) lines = NULL;
	GPtrArray *rows =
		g_ptr_array_new_with_free_func((GDestroyNotify) g_strfreev);

	assert_true(g_file_get_contents(path, &text, NULL, NULL));
	lines = g_strsplit(g_strchomp(text), "\n", -1);
	for (char **line = lines + 1; *line; line++)
		g_ptr_array_add(rows, g_strsplit(*line, "\t", -1));
	return rows;
}

static inline double golden_number(char **row, int column)
{
	return g_ascii_strtod(row[column], NULL);
}

static inline double golden_tolerance(double slots)
{
	return slots > 1000 ? 1e-6 : 1e-9;
}

#endif
