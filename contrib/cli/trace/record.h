/* What Slurm's accounting fields mean, in whichever format they come. */
#ifndef SPILLWAY_TRACE_RECORD_H
#define SPILLWAY_TRACE_RECORD_H

#include "contrib/cli/trace/reader.h"

/* Whether record_add() would take this text for the field. */
bool record_can_read(reader_t *reader, field_t field, const char *text);

/* Adds the job or counts why not. On failure it has done neither. */
bool record_add(reader_t *reader, const record_t *record);

/* The home that an AdminComment names, or NULL. Free with g_free(). */
char *record_marked_home(const char *comment);

#endif
