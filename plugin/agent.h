/* The plugin's one thread. None of these takes a lock of slurmctld's. */
#ifndef SPILLWAY_AGENT_H
#define SPILLWAY_AGENT_H

void agent_thread_start(void);

/* Joins the thread, so the caller must hold none of slurmctld's locks. */
void agent_thread_stop(void);

void agent_thread_reconfigure(void);

#endif
