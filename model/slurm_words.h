/*
 * Slurm looks for its own SchedulerParameters as case-blind substrings of the
 * whole line, so a name inside one of our values can switch one of them on.
 */
#ifndef SPILLWAY_SLURM_WORDS_H
#define SPILLWAY_SLURM_WORDS_H

#include <stdbool.h>

/* Returns a Slurm option that text would switch on, or NULL. */
const char *slurm_word_within(const char *text);

/* Whether word is exactly one of Slurm's options that take no value. */
bool slurm_word_is_flag(const char *word);

#endif
