#include "plugin/report/explain.h"

#include <dirent.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugin/files.h"
#include "plugin/report/obstacles.h"
#include "plugin/report/status.h"
#include "plugin/scan/eligibility.h"
#include "plugin/scan/guest_home.h"

/* What the job's own record says. */
typedef struct {
	uint32_t job_id; /* 0 if there is no such job */
	uid_t user;
	char *state, *slurm_reason, *partition, *home, *receiver;
	bool pending;
	double waited;
} facts_t;

typedef struct {
	modules_t *modules;
	facts_t facts;
	obstacles_t obstacles; /* if it is pending */
} inquiry_t;

/* Returns the name of a file that asks, without its prefix, or NULL. */
static char *next_question(const char *folder)
{
	DIR *listing = opendir(folder);
	const struct dirent *file;
	char *question = NULL;

	if (!listing) {
		mkdir(folder, 0700);
		return NULL;
	}
	while (!question && (file = readdir(listing)))
		if (!strncmp(file->d_name, ASK_PREFIX, strlen(ASK_PREFIX)))
			question = xstrdup(file->d_name + strlen(ASK_PREFIX));
	closedir(listing);
	return question;
}

bool explain_is_asked(const modules_t *modules)
{
	char *folder = xstrdup_printf("%s/" EXPLAIN_FOLDER,
				      modules->cluster.config.state_folder);
	char *question = next_question(folder);
	bool asked = question;

	xfree(question);
	xfree(folder);
	return asked;
}

static job_record_t *job_asked_about(const char *question)
{
	const char *name = strchr(question, '.');
	char *task;
	unsigned long id = name ? strtoul(name + 1, &task, 10) : 0;

	if (!id || id >= NO_VAL)
		return NULL;
	return *task == '_'
		       ? find_job_array_rec(id, MIN(strtoul(task + 1, NULL, 10),
						    NO_VAL - 1))
		       : find_job_record(id);
}

static facts_t read_facts(modules_t *modules, const char *question)
{
	facts_t facts = { 0 };
	const job_record_t *job;
	const char *home;
	size_t length;

	locks_take(&modules->locks, READ_LOCK);
	job = job_asked_about(question);
	if (job && job->details) {
		home = guest_home(job, &length);
		facts = (facts_t){
			.job_id = job->job_id,
			.user = job->user_id,
			.state = xstrdup(job_state_string(job->job_state)),
			.slurm_reason = IS_JOB_PENDING(job)
						? xstrdup(compat_reason_name(
							  job->state_reason))
						: NULL,
			.partition = xstrdup(job->partition),
			.home = home ? xstrndup(home, length) : NULL,
			.receiver = xstrdup(guest_text(job, RECEIVER_VARIABLE)),
			.pending = IS_JOB_PENDING(job),
			.waited =
				MAX((IS_JOB_PENDING(job) ? modules->cluster.now
							 : job->start_time) -
					    eligible_since(job),
				    0),
		};
	}
	locks_release(&modules->locks);
	return facts;
}

static void find_obstacles(inquiry_t *inquiry)
{
	modules_t *modules = inquiry->modules;
	lock_slice_t slice = { .cluster = &modules->cluster,
			       .locks = &modules->locks };

	inquiry->obstacles =
		(obstacles_t){ .home = -1, .stay.reason = REASON_CHANGED };
	array_each (entry, modules->cluster.jobs.entries)
		if (entry->job_id == inquiry->facts.job_id &&
		    entry->partition >= 0)
			obstacles_find(
				&inquiry->obstacles, modules, &slice, entry,
				(obstacle_search_t){ .depth = SIZE_MAX });
	lock_slice_close(&slice);
}

static void print_verdict(FILE *out, const verdict_t *verdict)
{
	fprintf(out, "{\"reason\":\"%s\"", reason_code(verdict->reason));
	output_text(out, "meaning", reason_meaning(verdict->reason));
	output_text(out, "detail",
		    verdict->detail + (verdict->detail[0] == ' '));
}

static void print_move(FILE *out, const move_record_t *move)
{
	fprintf(out, ",\"move\":{\"at\":%ld", (long) move->at);
	output_number(out, "cpus", move->cpus);
	output_number(out, "waited", move->waited);
	output_number(out, "donor_level", move->donor_level);
	output_number(out, "t2", move->t2);
	output_number(out, "receiver_level", move->receiver_level);
	output_number(out, "t1", move->t1);
	fputc('}', out);
}

static void print_obstacles(FILE *out, const inquiry_t *inquiry)
{
	const obstacles_t *found = &inquiry->obstacles;

	if (found->stay.reason) {
		fputs(",\"stay\":", out);
		print_verdict(out, &found->stay);
		fputc('}', out);
	}
	if (found->home >= 0) {
		fputs(",\"donor\":", out);
		status_print_partition(out, inquiry->modules, found->home);
	}
	if (found->waiting) {
		output_number(out, "cpus", found->waiting->need.cpus);
		output_number(out, "limit", found->waiting->limit);
		output_number(out, "predicted", found->waiting->predicted);
	}
	if (found->guests_end)
		output_number(out, "guests_end", found->guests_end);
	fputs(",\"routes\":[", out);
	array_each (route, found->routes) {
		fputs(route == found->routes.items ? "" : ",", out);
		print_verdict(out, &route->verdict);
		fputs(",\"receiver\":", out);
		status_print_partition(out, inquiry->modules, route->move.to);
		fputc('}', out);
	}
	fputc(']', out);
}

static void print_answer(FILE *out, const void *context)
{
	const inquiry_t *inquiry = context;
	const facts_t *facts = &inquiry->facts;
	const move_record_t *move =
		facts->home ? route_stats_find_move(&inquiry->modules->routes,
						    facts->job_id)
			    : NULL;

	fprintf(out, "{\"found\":%s", facts->job_id ? "true" : "false");
	output_text(out, "mode",
		    config_mode(&inquiry->modules->cluster.config));
	if (facts->job_id) {
		output_number(out, "job_id", facts->job_id);
		output_text(out, "state", facts->state);
		output_text(out, "slurm_reason", facts->slurm_reason);
		output_text(out, "partition", facts->partition);
		output_text(out, "moved_from", facts->home);
		output_text(out, "moved_to",
			    facts->receiver || !facts->home ? facts->receiver
							    : facts->partition);
		output_number(out, "waited", facts->waited);
	}
	if (move)
		print_move(out, move);
	if (facts->pending)
		print_obstacles(out, inquiry);
	fputs("}\n", out);
}

static void answer(modules_t *modules, const char *question, const char *path)
{
	inquiry_t inquiry = { .modules = modules,
			      .facts = read_facts(modules, question) };

	if (inquiry.facts.pending)
		find_obstacles(&inquiry);
	output_replace(&(output_t){ .mode = 0600 }, path, print_answer,
		       &inquiry);
	xfree(inquiry.facts.state);
	xfree(inquiry.facts.slurm_reason);
	xfree(inquiry.facts.partition);
	xfree(inquiry.facts.home);
	xfree(inquiry.facts.receiver);
	xfree(inquiry.obstacles.routes.items);
}

void explain_answer(modules_t *modules)
{
	char *folder = xstrdup_printf("%s/" EXPLAIN_FOLDER,
				      modules->cluster.config.state_folder);
	char *question = next_question(folder);
	char *asked = xstrdup_printf("%s/" ASK_PREFIX "%s", folder,
				     question ? question : "");
	char *answered = xstrdup_printf("%s/" ANSWER_PREFIX "%s", folder,
					question ? question : "");

	if (question && !unlink(asked))
		answer(modules, question, answered);
	xfree(answered);
	xfree(asked);
	xfree(question);
	xfree(folder);
}
