/* A site, its accounts and its history, built by hand for each test. */
#ifndef SPILLWAY_ACCOUNTS_WORLD_H
#define SPILLWAY_ACCOUNTS_WORLD_H

#include "tests/unit/unit.h"

#include "contrib/cli/site/accounts_reader.h"
#include "contrib/cli/site/membership.h"

enum {
	A,
	B,
	C
};

typedef struct {
	site_t *site;
	trace_t *trace;
	memberships_t *memberships; /* made when they are first needed */
} world_t;

/* Partition a has a node of 16 CPUs, b two of 8, and c all three. */
static inline world_t world_new(void)
{
	world_t world = { site_new(), trace_new(), NULL };

	site_add_nodes(world.site, (node_kind_t){ .size = { 16, 16000, 2 } },
		       1);
	site_add_nodes(world.site, (node_kind_t){ .size = { 8, 16000, 0 } }, 2);
	site_add_partition(world.site, "a");
	site_add_partition(world.site, "b");
	site_add_partition(world.site, "c");
	for (int node = 0; node < 3; node++) {
		site_join(world.site, node ? B : A, node);
		site_join(world.site, C, node);
	}
	world.site->enforces_associations = world.site->enforces_qos = true;
	world.site->enforces_limits = world.site->can_requeue = true;
	return world;
}

static inline void world_clear(world_t *world)
{
	memberships_free(world->memberships);
	trace_free(world->trace);
	site_free(world->site);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(world_t, world_clear)

static inline site_partition_t *partition(world_t *world, int index)
{
	return site_partition(world->site, index);
}

static inline void give_accounts(world_t *world, const char *text)
{
	g_auto(accounts_reader_t) reader = accounts_reader_new(NULL);
	g_auto(GStrv) lines = g_strsplit(text, "\n", 0);

	for (char **line = lines; *line; line++)
		assert_true(accounts_reader_line(&reader, *line, NULL));
	world->site->accounts = accounts_reader_finish(&reader, NULL);
	assert_non_null(world->site->accounts);
}

static inline char *path_of_sample(const char *name)
{
	return g_build_filename(g_getenv("TEST_DATA"), "accounts", name, NULL);
}

/* names is as in "assoc.psv qos.psv". */
static inline void give_samples(world_t *world, const char *names)
{
	g_auto(GStrv) paths = g_strsplit(names, " ", 0);
	g_autoptr(GError) error = NULL;

	for (char **path = paths; *path; path++) {
		g_autofree char *name = *path;

		*path = path_of_sample(name);
	}
	world->site->accounts =
		accounts_read((const char *const *) paths, "Sandbox", &error);
	if (error)
		fail_msg("%s", error->message);
}

static inline int add_owned_job(world_t *world, int home, trace_owner_t owner)
{
	trace_job_t job = { .owner = world->trace->owners->len, .home = home };

	owner = (trace_owner_t){ g_intern_string(owner.user),
				 g_intern_string(owner.group),
				 g_intern_string(owner.account),
				 g_intern_string(owner.qos) };
	g_array_append_val(world->trace->owners, owner);
	g_array_append_val(world->trace->jobs, job);
	return (int) world->trace->jobs->len - 1;
}

/* Returns the job's index. */
static inline int add_job(world_t *world, int home, const char *user,
			  const char *account, const char *qos)
{
	return add_owned_job(world, home,
			     (trace_owner_t){ user, NULL, account, qos });
}

static inline memberships_t *memberships(world_t *world)
{
	if (!world->memberships)
		world->memberships = memberships_new(world->site, world->trace);
	return world->memberships;
}

static inline const membership_t *member(world_t *world, int job, int where)
{
	return membership_of(
		memberships(world),
		&g_array_index(world->trace->jobs, trace_job_t, job), where);
}

#endif
