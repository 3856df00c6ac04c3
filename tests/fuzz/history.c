/* Fuzzes the readers of job histories, and checks what trace.h promises. */
#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

#include "contrib/cli/trace/trace_file.h"
#include "tests/fuzz/fuzz.h"

static void check(const char *const *paths, const char *columns)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(trace_t) trace = trace_read(paths, columns, &error);

	assert(!trace != !error);
	assert(!trace || trace->jobs->len > 0);
	for (size_t i = 0; trace && i < trace->jobs->len; i++) {
		trace_job_t *job = &g_array_index(trace->jobs, trace_job_t, i);

		assert(job->submit >= (i ? job[-1].submit : 0));
		assert(job->submit < 1e12 && job->recorded_wait < 1e12);
		assert(job->run >= 0 && job->limit >= job->run);
		assert(job->cpus >= 1 && job->cpus <= TRACE_MAX_CPUS);
		assert(job->home < trace->partitions->len);
		assert(job->ran_in < trace->partitions->len);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = memfd_create("history", 0);
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);

	if (write(fd, data, size) != (ssize_t) size)
		abort();
	check((const char *[]){ path, NULL }, NULL);
	check((const char *[]){ path, path, NULL }, NULL);
	check((const char *[]){ path, NULL },
	      "JobID,JobName,Partition,Submit,Elapsed,NCPUS");
	close(fd);
	return 0;
}
