#include "plugin/thread.h"

#include <pthread.h>
#include <sys/prctl.h>

#include "plugin/rounds.h"

/* Slurm has no hook for a job's arrival or end, so we look. */
enum {
	TICK_NANOSECONDS = 25000000
};

static struct {
	pthread_t id;
	bool started;
	_Atomic bool stopping;
	_Atomic unsigned reconfigures;
} thread;

/* slurmctld starts this thread once its jobs and plugins are loaded. */
static bool controller_is_ready(void)
{
	return __atomic_load_n(&slurmctld_config.thread_id_purge_files,
			       __ATOMIC_ACQUIRE) &&
	       !slurmctld_config.shutdown_time &&
	       !slurmctld_config.scheduling_disabled;
}

static void *run(void *unused)
{
	rounds_t *rounds = rounds_create(&thread.reconfigures);

	prctl(PR_SET_NAME, "spillway");
	if (!rounds)
		complain("out of memory; nothing moves");
	while (rounds && !thread.stopping) {
		if (controller_is_ready())
			rounds_tick(rounds);
		nanosleep(&(struct timespec){ .tv_nsec = TICK_NANOSECONDS },
			  NULL);
	}
	rounds_finish(rounds);
	return unused;
}

void thread_start(void)
{
	if (thread.started)
		return;
	thread.stopping = false;
	errno = pthread_create(&thread.id, NULL, run, NULL);
	thread.started = !errno;
	if (!thread.started)
		complain("cannot start a thread: %m; nothing moves");
}

void thread_stop(void)
{
	thread.stopping = true;
	if (thread.started)
		pthread_join(thread.id, NULL);
	thread.started = false;
}

void thread_reconfigure(void)
{
	thread.reconfigures++;
}
