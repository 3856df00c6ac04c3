/* How a parser tells its caller of every fault, and not only of the first. */
#ifndef SPILLWAY_COMPLAINTS_H
#define SPILLWAY_COMPLAINTS_H

#include <stdbool.h>

typedef enum {
	COMPLAINT_ERROR,
	COMPLAINT_WARNING /* the name of no partition, which is skipped */
} complaint_t;

typedef struct {
	void (*hear)(void *context, complaint_t kind, const char *text);
	void *context;
} listener_t;

typedef struct {
	listener_t listener;
	bool has_error;
} complaints_t;

void complaints_add(complaints_t *complaints, complaint_t kind,
		    const char *format, ...)
	__attribute__((format(printf, 3, 4)));

#endif
