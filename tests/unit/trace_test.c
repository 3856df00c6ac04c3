#include "tests/unit/unit.h"

#include <glib/gstdio.h>
#include <stdbool.h>
#include <string.h>
#include <zlib.h>

#include "contrib/cli/trace/trace_file.h"

#define HEADER "JobID|Partition|Submit|Start|End|NCPUS|State\n"
#define SWF_TAIL " -1 -1 -1 60 -1 1 1 1 -1 -1 1 -1 -1\n"

typedef struct {
	const char *input, *want;
} example_t;

static char *scratch;

/* Each job as "id submit+wait run/limit cpus home>ran_in", or the error. */
static char *describe(const char *path, const char *columns)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(trace_t) trace = trace_read(path, columns, &error);
	GString *text;

	if (!trace)
		return g_strdup(error->message + strlen(path));
	text = g_string_new("");
	for (size_t i = 0; i < trace->jobs->len; i++) {
		trace_job_t *job = &g_array_index(trace->jobs, trace_job_t, i);
		char **names = (char **) trace->partitions->pdata;

		g_string_append_printf(text, "%lu %.0f%+.0f %.0f/%.0f %u %s",
				       job->id, job->submit, job->recorded_wait,
				       job->run, job->limit, job->cpus,
				       names[job->home]);
		if (job->ran_in != job->home)
			g_string_append_printf(text, ">%s", names[job->ran_in]);
		g_string_append(text, "; ");
	}
	for (int i = 0; i < SKIP_REASONS; i++)
		if (trace->skipped[i])
			g_string_append_printf(text, "%s=%zu ",
					       trace_skip_reasons[i].key,
					       trace->skipped[i]);
	return g_strchomp(g_string_free(text, false));
}

static void assert_reads(const char *input, const char *columns,
			 const char *want)
{
	g_autofree char *got = NULL;

	g_unlink(scratch);
	assert_true(g_file_set_contents(scratch, input, -1, NULL));
	got = describe(scratch, columns);
	assert_string_equal(got, want);
}

#define assert_examples(examples)                                              \
	for (size_t i = 0; i < G_N_ELEMENTS(examples); i++)                    \
	assert_reads((examples)[i].input, NULL, (examples)[i].want)

static char *fixture(const char *name)
{
	return g_build_filename(g_getenv("TEST_DATA"), "history", name, NULL);
}

static void reads_one_history_in_every_format(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *file, *guest, *skipped;
	} files[] = {
		{ "sacct.psv", "cpu>big", "steps=1 unfinished=1 never_ran=1" },
		{ "sacct-22.05.json", "cpu>big",
		  "steps=1 unfinished=1 never_ran=1" },
		{ "sacct-24.11.json", "cpu>big",
		  "steps=1 unfinished=1 never_ran=1" },
		{ "export.csv", "big", "unfinished=1 never_ran=1" },
		{ "jobcomp.log", "big", "never_ran=1" },
		{ "archive.swf", "big", "never_ran=1" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		g_autofree char *path = fixture(files[i].file);
		g_autofree char *got = describe(path, NULL);
		g_autofree char *want = g_strdup_printf(
			"11 1715846400+5 3600/7200 8 cpu; "
			"14 1715846520+60 600/31536000 2 %s; "
			"12 1715848200+1805 90030/90030 4 cpu; %s",
			files[i].guest, files[i].skipped);

		assert_string_equal(got, want);
	}
}

static void keeps_what_predictions_need(void **state G_GNUC_UNUSED)
{
	static const char *const files[] = { "sacct.psv", "sacct-24.11.json",
					     "jobcomp.log" };

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		g_autofree char *path = fixture(files[i]);
		g_autoptr(trace_t) trace = trace_read(path, NULL, NULL);
		trace_job_t *jobs = (trace_job_t *) trace->jobs->data;

		assert_true(jobs[0].user == jobs[1].user);
		assert_true(jobs[0].user != jobs[2].user);
		assert_true(jobs[0].name == jobs[1].name);
		assert_true(jobs[0].name != jobs[2].name);
		assert_int_equal(jobs[0].array, 0);
		assert_int_equal(jobs[1].array, 13);
	}
}

static void knows_what_sacct_means(void **state G_GNUC_UNUSED)
{
	static const example_t examples[] = {
		{ HEADER "1|a|10|20|20|1|COMPLETED\n"
			 "2|a|10|None|20|1|CANCELLED by 0\n"
			 "3_[1-9%2]|a|10|20|20|1|CANCELLED\n"
			 "4|a|10|Unknown|Unknown|1|PENDING\n"
			 "5|a|10|20|30|1|RUNNING\n"
			 "6||10|20|30|1|COMPLETED\n"
			 "1.0|a|20|20|20|1|COMPLETED\n",
		  "1 10+10 0/86400 1 a; "
		  "steps=1 unfinished=2 never_ran=2 incomplete=1" },
		{ HEADER "7+1|b,a|10|20|30|2|FAILED\n",
		  "8 10+10 10/86400 2 b;" },
		{ HEADER "1|a|10|20|30|1|PENDING\n1|a|40|50|60|1|COMPLETED\n",
		  "1 10+10 10/86400 1 a; 1 40+10 10/86400 1 a;" },
		{ HEADER "1|a|10|20|30|1|FAILED\n"
			 "State|JobID|Partition|Submit|Start|End|NCPUS\n"
			 "FAILED|1|a|10|20|30|1\nFAILED|2|a|5|5|6|1\n",
		  "2 5+0 1/86400 1 a; 1 10+10 10/86400 1 a; duplicates=1" },
		{ "Partition|Submit|Eligible|Start|ElapsedRaw|TimelimitRaw|"
		  "ReqCPUS|AllocTRES\n"
		  "a|10|99|20|5|2|1|billing=9,cpu=4\n"
		  "a|30|Unknown|30|5|Partition_Limit|3|\n",
		  "2 10+10 5/120 4 a; 3 30+0 5/86400 3 a;" },
		{ "Partition|Submit|Elapsed|NCPUS|AdminComment\n"
		  "a|1|05:00|1|spillway:from=b more\n"
		  "a|2|1-02|1|nospillway:from=b\n",
		  "2 1-1 300/86400 1 b>a; 3 2-1 93600/93600 1 a;" },
		{ "Partition|Submit|Elapsed|NCPUS|AdminComment\n"
		  "a|1|05:00|1|{\"n\":1,\"spillway\":\"spillway:from=b\"}\n"
		  "a|2|05:00|1|spillway:from=my%20b\n",
		  "2 1-1 300/86400 1 b>a; 3 2-1 300/86400 1 my b>a;" },
		{ "JobName|Partition|Submit|Constraints|Elapsed|NCPUS\n"
		  "x|y|a|1||5|2\nz|a|2|intel|amd|5|2\n",
		  "2 1-1 5/86400 2 a; 3 2-1 5/86400 2 a;" },
		{ "JobId=1 UserId=u(1) GroupId=g(1) Name=x JobState=A "
		  "Partition=z JobState=FAILED Partition=a TimeLimit=1 "
		  "StartTime=20 EndTime=30 NodeList=n NodeCnt=1 ProcCnt=2 "
		  "WorkDir=/x ProcCnt=9 SubmitTime=10 EligibleTime=unknown\n",
		  "1 10+10 10/60 2 a;" },
	};

	assert_examples(examples);
}

static void reads_files_as_people_save_them(void **state G_GNUC_UNUSED)
{
	static const char *const files[] = {
		"\xef\xbb\xbfid,queue,submit,run,cpus\r\n7,a,60,90,2\r\n\r\n",
		"My jobs, May, 2024\n\nID;Queue;Submit;Run;CPUs\n;;;;\n"
		"7.0; a ;60;00:01:30;2,0",
		"id,queue,submit,run,cpus\r7,a,60,90,2\r",
		"id,queue,submit,run,cpus\n7,a,60,0:90,2\n",
		"id\tqueue\tsubmit\trun\tcpus\n"
		"7\ta\t1970-01-01 01:01:00+01:00\t0 days 00:01:30\t2\n",
		"id,name,queue,submit,run,cpus\n"
		"7,\"two\nlines\",a,1970/01/01 00:01,90,2\n",
		"id|queue|submit|run|cpus|\n7|a|1970-01-01T00:01:00Z|90|2|\n",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
		assert_reads(files[i], NULL, "7 60-1 90/86400 2 a;");
	assert_reads("7|a|60|90|2|\n",
		     "JobID%20,partition, Submit,Elapsed,NCPUS",
		     "7 60-1 90/86400 2 a;");
	assert_reads("Nr,Wo,Ab,Dauer,Kerne\n7,a,60,90,2\n",
		     "id,queue,submit,run,cpus", "7 60-1 90/86400 2 a;");
}

static void applies_the_local_time_zone(void **state G_GNUC_UNUSED)
{
	g_setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3", true);
	assert_reads(HEADER "1|a|2024-03-31T01:00:00|2024-03-31T01:30:00|"
			    "2024-03-31T03:30:00|1|COMPLETED\n",
		     NULL, "1 1711843200+1800 3600/86400 1 a;");
	g_setenv("TZ", "UTC", true);
}

static void knows_what_swf_means(void **state G_GNUC_UNUSED)
{
	assert_reads("; Partition: 1 the old machine\n"
		     "1 5 -1 10 2" SWF_TAIL "2 5 -1 -1 2" SWF_TAIL
		     "3 5 0 10 2 -1 -1 2 60 -1 2 1 1 -1 -1 1 -1 -1\n"
		     "4 0 0 0 2 -1 -1 2 -1 -1 1 1 1 -1 -1 -1 -1 -1 {more}\n",
		     NULL,
		     "4 0+0 0/86400 2 default; 1 5-1 10/60 2 p1; "
		     "steps=1 incomplete=1");
}

static void names_the_line_and_the_cause(void **state G_GNUC_UNUSED)
{
	static const example_t examples[] = {
		{ "", ": the file is empty" },
		{ "; c\n1 2 3\n", ":2: 3 fields, where SWF has 18" },
		{ "1 2 3 nan 5" SWF_TAIL,
		  ":1: field 4 is 'nan', not a number" },
		{ "1 2 3 4 1e9" SWF_TAIL,
		  ":1: 1000000000 CPUs is not a whole number up to 100000000" },
		{ "1 1715846400000 0 4 1" SWF_TAIL,
		  ":1: the time 1715846400000 is not in seconds" },
		{ "JobID|Submit|Elapsed|NCPUS\n",
		  ":1: missing column: Partition" },
		{ HEADER "1|a|10\n", ":2: 3 fields, where the header names 7" },
		{ HEADER "1|a|2024-02-30T00:00:00|1|2|1|FAILED\n",
		  ":2: Submit is '2024-02-30T00:00:00', not a time such as "
		  "2024-05-16T08:30:00, or seconds since 1970" },
		{ HEADER "1|a|1|1|2|\033[2J|FAILED\n",
		  ":2: NCPUS is '?[2J', not a number" },
		{ HEADER "1|a|1|1|Unknown|1|RUNNING\n",
		  ": no finished job to replay; skipped 1 unfinished" },
		{ "Cluster|Partition|Submit|Elapsed|NCPUS\nx|a|1|1|1\ny|a|1|1|"
		  "1",
		  ":3: jobs of two clusters, x and y; export one at a time "
		  "(sacct -M)" },
		{ "1|a|10|20\n", ":1: no header names the columns; give them "
				 "as in --columns JobID,Partition,Submit,..." },
		{ "queue,submit,run,cpus\n\"a,1,1,1\nb,1,1,1\n",
		  ":2: a quote is never closed" },
		{ "JobId=1 UserId=u(1)\n", ":1: the line has no Name=" },
		{ "{\"jobs\": [\n{\"time\": {", ":2: the JSON is cut short" },
		{ "{\"jobs\": [\n\n{\"job_id\": 1\n}]}",
		  ":3: a job has no time.submission; this is not the output of "
		  "sacct --json" },
		{ "queue,submit,run,cpus\na,45428.33,1,1\n",
		  ":2: Submit is '45428.33', not a time such as "
		  "2024-05-16T08:30:00, or seconds since 1970" },
		{ "hello\n", ":1: not SWF, sacct --parsable2, sacct --json, "
			     "jobcomp/filetxt or CSV" },
	};

	assert_examples(examples);
}

static void refuses_what_is_past_a_limit(void **state G_GNUC_UNUSED)
{
	g_autofree char *line = g_strnfill(TRACE_MAX_RECORD + 1, 'x');
	g_autoptr(GString) many = g_string_new("queue,submit,run,cpus\n");

	assert_reads(line, NULL, ":1: a record is longer than 16 MiB");
	for (int i = 0; i <= TRACE_MAX_PARTITIONS; i++)
		g_string_append_printf(many, "p%d,1,1,1\n", i);
	assert_reads(many->str, NULL, ":1002: more than 1000 partitions");
}

/* Long enough that records straddle the blocks in which it is read. */
static void reads_gzip_to_its_end_or_fails(void **state G_GNUC_UNUSED)
{
	const int count = 5000;
	gzFile file = gzopen(scratch, "w");
	g_autoptr(trace_t) trace = NULL;
	g_autofree char *cut = NULL;

	for (int i = 1; i <= count; i++)
		gzprintf(file,
			 "%c{\"job_id\": %d, \"partition\": \"a\", \"time\": "
			 "{\"submission\": 1, \"start\": 1, \"end\": 2}, "
			 "\"required\": {\"CPUs\": 1}}\n%s",
			 i > 1 ? ',' : '[', i, i < count ? "" : "]");
	gzclose(file);
	trace = trace_read(scratch, NULL, NULL);
	assert_non_null(trace);
	assert_int_equal(trace->jobs->len, count);
	assert_int_equal(truncate(scratch, 9000), 0);
	cut = describe(scratch, NULL);
	assert_non_null(strstr(cut, "the gzip data is cut short"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_one_history_in_every_format),
		cmocka_unit_test(keeps_what_predictions_need),
		cmocka_unit_test(knows_what_sacct_means),
		cmocka_unit_test(reads_files_as_people_save_them),
		cmocka_unit_test(applies_the_local_time_zone),
		cmocka_unit_test(knows_what_swf_means),
		cmocka_unit_test(names_the_line_and_the_cause),
		cmocka_unit_test(refuses_what_is_past_a_limit),
		cmocka_unit_test(reads_gzip_to_its_end_or_fails),
	};
	int failed;

	g_setenv("TZ", "UTC", true);
	g_close(g_file_open_tmp(NULL, &scratch, NULL), NULL);
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	g_unlink(scratch);
	g_free(scratch);
	return failed;
}
