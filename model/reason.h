/* Why a job does not move: the codes of the log, `explain` and the metrics. */
#ifndef SPILLWAY_REASON_H
#define SPILLWAY_REASON_H

#include <stdbool.h>

/* clang-format off */

/* The job stays, wherever it might go. X(identifier, code, meaning) */
#define REASONS_OF_JOB(X) \
	X(NO_ROUTE, "no_route", "no route leads out of its partition") \
	X(HOME_DOWN, "home_down", "its partition is not up") \
	X(NOT_RUNNABLE, "not_runnable", "it is held, dependent, throttled or not due yet") \
	X(HOME_LIMIT, "home_limit", "it waits on a limit, or would pass one of its partition with the guests counted") \
	X(HETEROGENEOUS, "heterogeneous", "it is part of a heterogeneous job") \
	X(RESERVATION, "reservation", "it uses a reservation") \
	X(BURST_BUFFER, "burst_buffer", "it uses a burst buffer") \
	X(FEDERATED, "federated", "it belongs to a federation") \
	X(SPECIAL, "special", "it preempts, reboots, expands a job, takes whole switches, sets cores aside, names several QOS, is requeued expedited or comes from scrontab") \
	X(TOO_DEEP, "too_deep", "it names several partitions, and in each is behind 512 other such jobs") \
	X(OPTED_OUT, "opted_out", "its comment, name, user, account, QOS or spillway_jobs keeps it at home") \
	X(BELOW_T2, "below_t2", "the load up to this job is within T2") \
	X(OFFERED_ONCE, "offered_once", "it has had its one offer") \
	X(WOULD_MOVE, "would_move", "it would have moved, but the mode is observe") \
	X(QUEUED_TWICE, "queued_twice", "it queues in a receiver too, and starts wherever Slurm finds room first") \
	X(STARTS_AT_HOME, "starts_at_home", "its own partition is about to start it")

/* This receiver does not take it now. */
#define REASONS_PASSING(X) \
	X(NOT_NEIGHBOUR, "not_neighbour", "the receiver is not among the first v neighbours") \
	X(RECEIVER_DOWN, "receiver_down", "the receiver is not up") \
	X(ROUTE_CLOSED, "route_closed", "guests kept failing on this route: its own user's, or several users'") \
	X(ABOVE_T1, "above_t1", "it would fill the receiver past T1") \
	X(MAX_LEND, "max_lend", "guests would hold more than spillway_max_lend") \
	X(PLANNED, "planned", "it would delay a job that waits in the receiver") \
	X(WANTED_BACK, "wanted_back", "the owners would probably recall it before it ends") \
	X(END_WINDOW, "end_window", "its end time would make backfill plan a waiting job later") \
	X(IDLE_GPUS, "idle_gpus", "it would leave idle GPUs without their CPUs or memory") \
	X(NO_NODES, "no_nodes", "no free nodes of the receiver fit it") \
	X(SAME_NODES, "same_nodes", "the free nodes belong to its own partition too") \
	X(ASLEEP, "asleep", "it would power up a node") \
	X(LICENSE, "license", "its licenses are taken, or wanted in the receiver") \
	X(GROUP_LIMIT, "group_limit", "a job that waits in the receiver needs the same group limit") \
	X(LIMIT, "limit", "an association or QOS limit forbids it there") \
	X(DEADLINE, "deadline", "it could not end by its deadline") \
	X(CHANGED, "changed", "it changed while it was on offer")

/* This receiver never takes it, as things are configured. */
#define REASONS_LASTING(X) \
	X(MULTI_PARTITION, "multi_partition", "it names the receiver too, so Slurm itself starts it there when it can") \
	X(GUEST_PARTITION, "guest_partition", "the receiver has no guest partition that exists, runs jobs and has its nodes") \
	X(GUEST_TIME, "guest_time", "its time limit is above spillway_max_guest_time") \
	X(TIME_LIMIT, "time_limit", "its time limit is above the receiver's, or its home allows more overtime") \
	X(ACCESS, "access", "the receiver does not admit its user, account, QOS or submit host") \
	X(ASSOCIATION, "association", "its user has no valid association in the receiver") \
	X(HIDDEN, "hidden", "the receiver is hidden, so squeue would not list the job") \
	X(ISOLATION, "isolation", "it could not be kept apart from other jobs as at home, or would take whole switches") \
	X(SIZE, "size", "its node or CPU count is outside the receiver's limits") \
	X(FEATURES, "features", "the receiver lacks the features, GRES or nodes that it names") \
	X(MEMORY, "memory", "it would get less memory, or smaller nodes, than at home") \
	X(MORE_CPUS, "more_cpus", "it would take more CPUs or GPUs than at home") \
	X(WOULD_PREEMPT, "would_preempt", "if it queued there too, Slurm could preempt jobs for it, which spillway_allow does not permit") \
	X(DEARER, "dearer", "it would be billed at a higher rate") \
	X(PREEMPTIBLE, "preemptible", "it could be preempted or time-sliced there as it cannot be at home")

#define REASONS(X) \
	X(NONE, "none", "nothing stands in the way") \
	REASONS_OF_JOB(X) REASONS_PASSING(X) REASONS_LASTING(X)
/* clang-format on */

#define REASON_ENUMERATOR(identifier, code, meaning) REASON_##identifier,
typedef enum {
	REASONS(REASON_ENUMERATOR) REASON_COUNT
} reason_t;

_Static_assert(REASON_NONE == 0, "a reason is tested as a truth value");

const char *reason_code(reason_t reason);
const char *reason_meaning(reason_t reason);

/* Whether it is one of REASONS_LASTING. */
bool reason_is_lasting(reason_t reason);

#endif
