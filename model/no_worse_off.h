/* Whether a guest's allocation is as good as one at home, and no larger. */
#ifndef SPILLWAY_NO_WORSE_OFF_H
#define SPILLWAY_NO_WORSE_OFF_H

#include "model/reason.h"
#include "model/timeline/request.h"

/* What a job would get on free nodes at home, over all kinds of node there. */
typedef struct {
	resources_t least, most;
	double most_billing;
} home_range_t;

/* What it would get in a receiver. */
typedef struct {
	resources_t amount; /* with its memory, even where none is scheduled */
	double billing;
	uint32_t node_count;
	uint16_t threads; /* the most that a core of those nodes has */
} guest_share_t;

/* What is wrong, with the two amounts that show it. */
typedef struct {
	reason_t reason; /* REASON_NONE if the job is no worse off */
	enum {
		WORSE_CPUS,
		WORSE_GPUS,
		WORSE_MEMORY,
		WORSE_BILLING
	} in;
	double there, at_home;
} worse_off_t;

/* request is the job's at home. */
worse_off_t worse_off(const request_t *request, const home_range_t *home,
		      const guest_share_t *guest, bool may_be_dearer);

/* As key=value pairs. */
void worse_off_detail(worse_off_t worse, char *text, size_t size);

#endif
