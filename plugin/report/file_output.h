/* Files that the plugin writes. Never call this while holding Slurm's locks. */
#ifndef SPILLWAY_FILE_OUTPUT_H
#define SPILLWAY_FILE_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

typedef struct {
	mode_t mode;
	bool durable; /* on disk before it replaces the old file */
	bool failing; /* so that a full disk is logged once */
} output_t;

/* Readers see the old file or the whole new one. A failure is logged. */
void output_replace(output_t *output, const char *path,
		    void (*write)(FILE *out, const void *context),
		    const void *context);

/* Writes a JSON string, or null. */
void output_string(FILE *out, const char *text);

/* Writes ,"key":value, with null for a value that is not finite. */
void output_number(FILE *out, const char *key, double value);
void output_text(FILE *out, const char *key, const char *text);

#endif
