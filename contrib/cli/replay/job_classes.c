#include "contrib/cli/replay/job_classes.h"

const job_class_t width_classes[WIDTH_CLASSES] = {
	{ "1", "1 CPU" },
	{ "2-8", "2 to 8 CPUs" },
	{ "9-64", "9 to 64 CPUs" },
	{ "65-512", "65 to 512 CPUs" },
	{ "513+", "over 512 CPUs" },
};

const job_class_t user_classes[USER_CLASSES] = {
	{ "light", "the lightest quarter of users" },
	{ "middle", "the middle half" },
	{ "heavy", "the heaviest quarter" },
};

int class_of_width(uint32_t cpus)
{
	return (cpus > 1) + (cpus > 8) + (cpus > 64) + (cpus > 512);
}

typedef struct {
	uint32_t id; /* first, as the key */
	uint8_t class;
	double cpu_time;
} user_t;

static int by_cpu_time(const void *left, const void *right)
{
	const user_t *a = *(user_t *const *) left,
		     *b = *(user_t *const *) right;

	if (a->cpu_time != b->cpu_time)
		return a->cpu_time < b->cpu_time ? -1 : 1;
	return (a->id > b->id) - (a->id < b->id);
}

uint8_t *classes_of_users(const trace_t *trace)
{
	const trace_job_t *jobs = (const trace_job_t *) trace->jobs->data;
	g_autoptr(GPtrArray) users = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) by_id = g_hash_table_new(g_int_hash, g_int_equal);
	uint8_t *classes;
	guint quarter;

	for (size_t i = 0; i < trace->jobs->len; i++) {
		user_t *user = g_hash_table_lookup(by_id, &jobs[i].user);

		if (!user) {
			user = g_memdup2(&(user_t){ .id = jobs[i].user },
					 sizeof(*user));
			g_ptr_array_add(users, user);
			g_hash_table_add(by_id, user);
		}
		user->cpu_time += (double) jobs[i].cpus * jobs[i].run;
	}
	if (!(quarter = users->len / 4))
		return NULL;
	g_ptr_array_sort(users, by_cpu_time);
	for (guint i = 0; i < users->len; i++)
		((user_t *) users->pdata[i])->class =
			(i >= quarter) + (i >= users->len - quarter);
	classes = g_new(uint8_t, trace->jobs->len);
	for (size_t i = 0; i < trace->jobs->len; i++)
		classes[i] =
			((user_t *) g_hash_table_lookup(by_id, &jobs[i].user))
				->class;
	return classes;
}
