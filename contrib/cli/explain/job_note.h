/*
 * The answer for those who cannot ask the plugin. It comes from squeue, which
 * shows the note that the plugin keeps in a waiting job's SystemComment, so
 * Slurm's PrivateData decides who gets it.
 */
#ifndef SPILLWAY_JOB_NOTE_H
#define SPILLWAY_JOB_NOTE_H

#include "contrib/cli/document.h"

/* Has some keys of the plugin's answer. conf may be NULL. NULL on an error. */
json_object *job_note_ask(const char *conf, const char *job, GError **error);

#endif
