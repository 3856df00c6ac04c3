#include "plugin/agent.h"

#include <pthread.h>
#include <sys/prctl.h>

#include "plugin/rounds.h"

/* Slurm has no hook for a job's arrival or end, so we look. */
enum {
	TICK_NANOSECONDS = 25000000
};

static struct {
	pthread_t thread;
	bool started;
	_Atomic bool stopping;
	_Atomic unsigned configuration;
} agent;

/* slurmctld starts this thread when all else is loaded, jobs and plugins alike.
 */
static bool controller_is_ready(void)
{
	return __atomic_load_n(&slurmctld_config.thread_id_purge_files,
			       __ATOMIC_ACQUIRE) &&
	       !slurmctld_config.shutdown_time &&
	       !slurmctld_config.scheduling_disabled;
}

static void *run(void *unused)
{
	rounds_t *rounds = rounds_create(&agent.configuration);

	prctl(PR_SET_NAME, "spillway");
	if (!rounds)
		complain("out of memory; nothing moves");
	while (rounds && !agent.stopping) {
		if (controller_is_ready())
			rounds_tick(rounds);
		nanosleep(&(struct timespec){ .tv_nsec = TICK_NANOSECONDS },
			  NULL);
	}
	rounds_finish(rounds);
	return unused;
}

void agent_thread_start(void)
{
	if (agent.started)
		return;
	agent.stopping = false;
	errno = pthread_create(&agent.thread, NULL, run, NULL);
	agent.started = !errno;
	if (!agent.started)
		complain("cannot start a thread: %m; nothing moves");
}

void agent_thread_stop(void)
{
	agent.stopping = true;
	if (agent.started)
		pthread_join(agent.thread, NULL);
	agent.started = false;
}

void agent_thread_reconfigure(void)
{
	agent.configuration++;
}
