/* The plugin's one thread. None of these takes a lock of slurmctld's. */
#ifndef SPILLWAY_THREAD_H
#define SPILLWAY_THREAD_H

void thread_start(void);

/* Joins the thread, so the caller must hold none of slurmctld's locks. */
void thread_stop(void);

void thread_reconfigure(void);

#endif
