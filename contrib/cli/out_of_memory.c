/*
 * Ends the command with a message when an allocation fails. GLib and GSL would
 * abort, and json-c would leave values out, and none of them has a hook for it.
 * So these stand in front of the C library's allocator, for every library.
 */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "contrib/cli/command.h"

/* A sanitizer must have the allocator to itself. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#ifndef SANITIZED

/* It may neither allocate nor take a lock that its caller could hold. */
static void check(bool has_failed)
{
	static const char message[] = "spillway: out of memory\n";

	if (!has_failed)
		return;
	(void) !write(STDERR_FILENO, message, sizeof(message) - 1);
	_exit(STATUS_FAILED);
}

void *malloc(size_t size)
{
	static void *(*next)(size_t);
	void *memory;

	if (!next)
		next = dlsym(RTLD_NEXT, "malloc");
	memory = next(size);
	check(!memory && size);
	return memory;
}

/* Before glibc 2.34, dlsym() calls calloc(), and makes do if that fails. */
void *calloc(size_t nmemb, size_t size)
{
	static void *(*next)(size_t, size_t);
	static volatile bool has_asked;
	void *memory;

	if (!next) {
		if (has_asked)
			return NULL;
		has_asked = true;
		next = dlsym(RTLD_NEXT, "calloc");
	}
	memory = next(nmemb, size);
	check(!memory && nmemb && size);
	return memory;
}

void *realloc(void *ptr, size_t size)
{
	static void *(*next)(void *, size_t);
	void *memory;

	if (!next)
		next = dlsym(RTLD_NEXT, "realloc");
	memory = next(ptr, size);
	check(!memory && size);
	return memory;
}

int posix_memalign(void **memptr, size_t alignment, size_t size)
{
	static int (*next)(void **, size_t, size_t);
	int status;

	if (!next)
		next = dlsym(RTLD_NEXT, "posix_memalign");
	status = next(memptr, alignment, size);
	check(status == ENOMEM);
	return status;
}

#endif
