#include "model/complaints.h"

#include <stdarg.h>
#include <stdio.h>

void complaints_add(complaints_t *complaints, complaint_t kind,
		    const char *format, ...)
{
	char text[512];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	complaints->has_error |= kind == COMPLAINT_ERROR;
	complaints->listener.hear(complaints->listener.context, kind, text);
}
