/* Small things that most of the plugin uses. */
#ifndef SPILLWAY_UTIL_H
#define SPILLWAY_UTIL_H

#include <math.h>
#include <time.h>

#include "model/timeline/node_table.h"
#include "plugin/compat.h"

#define LOG_PREFIX "sched/spillway: "
#define say(format, ...) info(LOG_PREFIX format, ##__VA_ARGS__)
#define complain(format, ...) error(LOG_PREFIX format, ##__VA_ARGS__)

/* Read without a lock, as a hint: the scan takes the locks. */
#define GLANCE(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)

/* For qsort() */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* A growing array. Slurm's lists cost an allocation for each item. */
#define ARRAY(type)                                                            \
	struct {                                                               \
		type *items;                                                   \
		size_t count, room;                                            \
	}

/* Appends an item that is not yet set, and gives its address. */
#define array_push(array)                                                      \
	(array_reserve((void **) &(array).items, &(array).room,                \
		       (array).count + 1, sizeof(__typeof__(*(array).items))), \
	 &(array).items[(array).count++])

#define array_each(item, array)                                                \
	for (__typeof__(*(array).items) *                                      \
		     item = (array).items,                                     \
		    *item##_end = item ? item + (array).count : NULL;          \
	     item != item##_end; item++)

static inline void array_reserve(void **items, size_t *room, size_t count,
				 size_t size)
{
	if (count <= *room)
		return;
	*room = count + count / 4 + 16;
	slurm_xrecalloc(items, *room, size, false, false, __FILE__, __LINE__,
			__func__);
}

static inline void iterator_cleanup(list_itr_t **iterator)
{
	if (*iterator)
		list_iterator_destroy(*iterator);
}

/* Walks a Slurm list, which may be NULL. The body may break or return. */
#define list_each(item, list)                                                  \
	for (list_itr_t * item##_at                                            \
		     __attribute__((cleanup(iterator_cleanup))) =              \
		     (list) ? list_iterator_create(list) : NULL;               \
	     item##_at && ((item) = list_next(item##_at));)

/* Walks the set bits. */
#define bitmap_each(n, bits)                                                   \
	for (int n = bit_ffs(bits), n##_last = n < 0 ? -2 : bit_fls(bits);     \
	     n <= n##_last; n++)                                               \
		if (bit_test(bits, n))

/* bits may be NULL, or too short. */
static inline bool has_bit(bitstr_t *bits, uint32_t bit)
{
	return bits && bit < bit_size(bits) && bit_test(bits, bit);
}

static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
	hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
	return hash ^ (hash >> 29);
}

enum {
	SECONDS_TEXT = 24
};

/* Fills text, which has room for SECONDS_TEXT, and returns it. */
static inline const char *spell_seconds(char *text, double seconds)
{
	snprintf(text, SECONDS_TEXT, isinf(seconds) ? "UNLIMITED" : "%.0fs",
		 seconds);
	return text;
}

/* A time limit in minutes, as seconds or NEVER. */
static inline time_t limit_in_seconds(uint32_t minutes)
{
	return minutes == INFINITE ? NEVER : (time_t) minutes * 60;
}

/* One of Slurm's own SchedulerParameters, such as "max_rpc_cnt=", or 0. */
static inline long scheduler_parameter(const char *key)
{
	const char *found = xstrcasestr(slurm_conf.sched_params, key);

	return found ? strtol(found + strlen(key), NULL, 10) : 0;
}

static inline double clock_seconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return now.tv_sec + now.tv_nsec / 1e9;
}

/* What work costs: on a busy machine the stopwatch counts others' work too. */
static inline double cpu_seconds(void)
{
	return clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

static inline double stopwatch(void)
{
	return clock_seconds(CLOCK_MONOTONIC);
}

#endif
