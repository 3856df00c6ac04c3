#include "contrib/cli/explain/past_story.h"

#include <math.h>

static void print_start(const char *subject, json_object *run)
{
	const char *partition = document_text(run, "partition");
	const char *receiver = document_text(run, "moved_to");
	g_autofree char *waited =
		document_format(run, "waited", COLUMN_DURATION);

	if (!document_member(run, "bill"))
		document_say("%s %s in %s, and did not start.", subject,
			     document_says(run, "outcome", "never_ran")
				     ? "left the queue"
				     : "waited",
			     partition);
	else if (!*receiver)
		document_say("%s started in %s after waiting %s, and is not "
			     "marked as moved.",
			     subject, partition, waited);
	else
		document_say("%s moved from %s to %s after waiting %s, because "
			     "%s could start it first.",
			     subject, document_text(run, "moved_from"),
			     receiver, waited, receiver);
	if (*receiver && !g_str_equal(receiver, partition))
		document_say("It had the guest partition %s.", partition);
}

static void print_course(json_object *run)
{
	g_autofree char *start = document_date(run, "started_at");
	g_autofree char *ran = document_format(run, "ran", COLUMN_DURATION);
	const char *outcome = document_text(run, "outcome");
	const char *link = g_str_equal(outcome, "ended") ? NULL
			   : g_str_equal(outcome, "unfinished")
				   ? ", and is "
				   : ", and was then ";

	document_say("It ran on %s for %s from %s%s%s.",
		     document_text(run, "nodes"), ran, start, link ? link : "",
		     link ? outcome : "");
}

static void print_bill(json_object *run)
{
	json_object *bill = document_member(run, "bill");
	const char *account = document_text(bill, "account");
	const char *home = document_text(run, "moved_from");
	g_autofree char *hours = document_format(bill, "hours", COLUMN_NUMBER);
	g_autofree char *home_hours =
		document_format(bill, "home_hours", COLUMN_NUMBER);

	document_say("%s%s paid billing=%.0f by the weights of %s, which came "
		     "to %s billing hours.",
		     *account ? "The account " : "Its user", account,
		     document_number(bill, "rate"),
		     document_text(run, "partition"), hours);
	if (!*home)
		return;
	if (isnan(document_number(bill, "home_rate"))) {
		document_say("Home's bill is unknown, since no slurm.conf here "
			     "has the partition %s.",
			     home);
		return;
	}
	document_say(
		"In %s it would have paid billing=%.0f, or %s billing hours.",
		home, document_number(bill, "home_rate"), home_hours);
	if (document_flag(bill, "home_is_estimate"))
		puts("That is an estimate: the weights have changed since, or "
		     "count more than CPUs, memory, GPUs and nodes.");
}

static void print_run(const char *subject, json_object *run)
{
	print_start(subject, run);
	if (!document_member(run, "bill"))
		return;
	print_course(run);
	print_bill(run);
}

void past_story_print(const char *job, json_object *answer)
{
	g_autofree char *name = g_strconcat("Job ", job, NULL);
	const char *subject = name;
	json_object *run;

	document_each (run, document_member(answer, "earlier_runs")) {
		print_run(subject, run);
		putchar('\n');
		subject = "Then it";
	}
	print_run(subject, answer);
	if (document_number(answer, "array_job_id") ==
		    g_ascii_strtod(job, NULL) &&
	    !strchr(job, '_'))
		printf("\nThis is one task of an array. Ask for another as "
		       "%s_TASK.\n",
		       job);
}
