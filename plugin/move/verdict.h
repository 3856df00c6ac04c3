/* Why a move was refused, with the numbers behind it. */
#ifndef SPILLWAY_VERDICT_H
#define SPILLWAY_VERDICT_H

#include "model/reason.h"
#include "plugin/util.h"

typedef struct {
	reason_t reason;
	uint32_t start;	    /* of a job that may queue there, at the earliest */
	bool hangs_on_room; /* other free nodes might give another answer */
	char detail[71];    /* key=value pairs, each after a space */
} verdict_t;

#endif
