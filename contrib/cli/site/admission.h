/*
 * Whether a partition would admit a job that was submitted to another. What
 * neither the history nor the accounts show is not taken for granted.
 */
#ifndef SPILLWAY_SITE_ADMISSION_H
#define SPILLWAY_SITE_ADMISSION_H

#include "contrib/cli/site/submitters.h"
#include "model/reason.h"

typedef struct admission admission_t;

/* Both must outlive it. */
admission_t *admission_new(const site_t *site, const submitters_t *submitters);
void admission_free(admission_t *admission);

/* Returns REASON_ACCESS, REASON_ASSOCIATION or REASON_NONE. */
reason_t admission_refusal(admission_t *admission, const submitter_t *submitter,
			   int partition);

bool admission_admits_qos(const admission_t *admission, const char *name,
			  int partition);

#endif
