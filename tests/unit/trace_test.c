#include "tests/unit/unit.h"

#include <archive.h>
#include <archive_entry.h>
#include <glib/gstdio.h>
#include <stdbool.h>
#include <string.h>

#include "contrib/cli/trace/trace_file.h"
#include "model/predictor.h"

#define HEADER "JobID|Partition|Submit|Start|End|NCPUS|State\n"
#define SWF_TAIL " -1 -1 -1 60 -1 1 1 1 -1 -1 1 -1 -1\n"

typedef struct {
	const char *input, *want;
} example_t;

#define PATHS(...) ((const char *[]){ __VA_ARGS__, NULL })

static char *scratch, *second_scratch;

/* Each job as "id submit+wait run/limit cpus home>ran_in", or the error. */
static char *describe(const char *const *paths, const char *columns)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(trace_t) trace = trace_read(paths, columns, &error);
	GString *text;

	if (!trace)
		return g_strdup(error->message + strlen(*paths));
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
	for (size_t i = 0; i < trace->warnings->len; i++)
		g_string_append(text, (char *) trace->warnings->pdata[i] +
					      strlen(*paths));
	return g_strchomp(g_string_free(text, false));
}

static void assert_reads(const char *input, const char *columns,
			 const char *want)
{
	g_autofree char *got = NULL;

	g_unlink(scratch);
	assert_true(g_file_set_contents(scratch, input, -1, NULL));
	got = describe(PATHS(scratch), columns);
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
		g_autofree char *got = describe(PATHS(path), NULL);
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
		g_autoptr(trace_t) trace = trace_read(PATHS(path), NULL, NULL);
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
			 "6.0|a|20|20|20|1|COMPLETED\n",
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
	assert_reads("id;cost;queue;submit;run;cpus\n7;1.500;a;60;90.000;2\n",
		     NULL,
		     "7 60-1 90/86400 2 a; :2: the point in '90.000' is read "
		     "as a decimal "
		     "point; if it marks thousands, save the file without such "
		     "marks");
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
		{ "My jobs\ntask,millicores,born,gone\na,4000,0,600\n",
		  ":2: missing columns: Partition, Submit (or Eligible), "
		  "Elapsed (or Start and End), NCPUS (or AllocTRES, ReqCPUS or "
		  "ReqTRES); rename the columns, or name them all in order "
		  "with --columns" },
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
		{ "hello\n",
		  ":1: not SWF, sacct's table with its header, sacct --json, "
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

static void write_gzip(const char *path, const GString *text)
{
	struct archive *archive = archive_write_new();
	struct archive_entry *entry = archive_entry_new();

	archive_write_add_filter_gzip(archive);
	archive_write_set_format_raw(archive);
	archive_write_open_filename(archive, path);
	archive_entry_set_filetype(entry, AE_IFREG);
	archive_write_header(archive, entry);
	archive_write_data(archive, text->str, text->len);
	archive_entry_free(entry);
	assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
}

/* Long enough that records straddle the blocks in which it is read. */
static void reads_gzip_to_its_end_or_fails(void **state G_GNUC_UNUSED)
{
	const int count = 5000;
	g_autoptr(GString) text = g_string_new("");
	g_autoptr(trace_t) trace = NULL;
	g_autofree char *cut = NULL;

	for (int i = 1; i <= count; i++)
		g_string_append_printf(
			text,
			"%c{\"job_id\": %d, \"partition\": \"a\", \"time\": "
			"{\"submission\": 1, \"start\": 1, \"end\": 2}, "
			"\"required\": {\"CPUs\": 1}}\n%s",
			i > 1 ? ',' : '[', i, i < count ? "" : "]");
	write_gzip(scratch, text);
	trace = trace_read(PATHS(scratch), NULL, NULL);
	assert_non_null(trace);
	assert_int_equal(trace->jobs->len, count);
	assert_int_equal(truncate(scratch, 9000), 0);
	cut = describe(PATHS(scratch), NULL);
	assert_non_null(strstr(cut, "cannot unpack it: truncated gzip input"));
}

#define TIMES "Partition|Submit|Elapsed|NCPUS"
#define JOB_7 "7 60-1 90/86400 2 a;"
#define JOBS_7_8 JOB_7 " 8 61-1 90/86400 2 a;"

static void counts_cpus_in_tres(void **state G_GNUC_UNUSED)
{
	static const example_t examples[] = {
		{ "id_job,partition,cpus_req,tres_alloc,time_submit,run\n"
		  "1,a,1,\"1=48,2=190000,4=1\",5,9\n"
		  "2,a,1,\"1001=2,1=6\",5,9\n3,a,3,,5,9\n",
		  "1 5-1 9/86400 48 a; 2 5-1 9/86400 6 a; 3 5-1 9/86400 3 a; "
		  ":3: TRES numbers above 1000 differ from site to site, so "
		  "GPUs "
		  "cannot be told from them; add a column GPUs, or export with "
		  "sacct" },
		{ "id|partition|submit|run|tres_req\n7|a|60|90|1=2,4=1\n",
		  JOB_7 },
		{ "id|partition|submit|run|ReqTRES\n7|a|60|90|mem=1G,cpu=2\n",
		  JOB_7 },
		{ "partition|submit|run|cpus_req|tres_alloc\na|1|1|1|48\n",
		  ":2: AllocTRES is '48', not a list such as cpu=8,mem=4G or "
		  "1=8,2=4096" },
	};

	assert_examples(examples);
}

static void tells_queues_from_waits(void **state G_GNUC_UNUSED)
{
#define QUEUE "queue,submit,start,run,cpus\n"
#define IS_WAIT                                                                \
	":3: the column queue is the time from submit to start, not a "        \
	"partition; add a column Partition"
	g_autoptr(GString) many =
		g_string_new(QUEUE "0,1,1,1,1\n9999,1,10000,1,1\n");
	static const example_t examples[] = {
		{ QUEUE "0,5,5,1,1\n590,10,600,1,1\n7,60,67,1,1\n", IS_WAIT },
		{ QUEUE "0,5,5,1,1\n10,10,610,1,1\n", IS_WAIT },
		{ QUEUE "00:00:00,5,5,1,1\n00:09:50,10,600,1,1\n", IS_WAIT },
		{ QUEUE "0,5,5,1,1\n1,6,7,1,1\n",
		  "2 5+0 1/86400 1 0; 3 6+1 1/86400 1 1;" },
		{ QUEUE "1,5,900,1,1\n4,6,6,1,1\n",
		  "2 5+895 1/86400 1 1; 3 6+0 1/86400 1 4;" },
	};

	assert_examples(examples);
	for (int i = 1; i <= TRACE_MAX_PARTITIONS; i++)
		g_string_append_printf(many, "%d,1,%d,1,1\n", i, i + 1);
	assert_reads(many->str, NULL, IS_WAIT);
}

static void joins_the_lines_of_a_row(void **state G_GNUC_UNUSED)
{
#define STRAYS(count)                                                          \
	" :3: too few fields for a job, so it is ignored as the rest of a "    \
	"name or comment (" #count " such in all)"
	static const example_t examples[] = {
		{ "JobID|JobName|" TIMES
		  "\n7|x\n\n#y|z\nw|a|60|90|2\n8|x|a|61|90|2\n",
		  JOBS_7_8 },
		{ "JobName|JobID|" TIMES "\nx\ny|7|a|60|90|2\n#x|8|a|61|90|2\n",
		  JOBS_7_8 },
		{ "JobID|" TIMES
		  "|JobName\n7|a|60|90|2|x\ny|z\n2\n8|a|61|90|2|x\n",
		  JOBS_7_8 STRAYS(2) },
		{ "JobID|" TIMES "|JobName\n7|a|60|90|2|x\n"
		  "id,queue,submit,run,cpus\n8,a,61,90,2\n9,a,62,90,2\n",
		  JOB_7 STRAYS(3) },
		{ "JobID|" TIMES
		  "|JobName|\n7|a|60|90|2|x\n2|\n8|a|61|90|2|x|\n",
		  JOBS_7_8 },
		{ "JobId=7 UserId=u(1) Name=x\ny JobState=FAILED Partition=a "
		  "TimeLimit=1 StartTime=20 EndTime=30 NodeList=n ProcCnt=2 "
		  "WorkDir=/x\ny SubmitTime=10\n",
		  "7 10+10 10/60 2 a;" },
		{ "JobID|JobName|" TIMES "\n7|x\n8|x|a|61|90|2\n",
		  ":2: 2 fields, where the header names 6" },
		{ "JobID|JobName|" TIMES "\n7|x|a|60|90\n8|x|a|61|90\n",
		  ":2: 5 fields, where the header names 6" },
		{ "JobID|" TIMES "|JobName\n7|a|60|90|2|x\n8|a|6\n",
		  ":3: 3 fields, where the header names 6" },
		{ "JobID|" TIMES "|JobName\n7|a|60|90|2|x\n8",
		  ":3: 1 fields, where the header names 6" },
	};

	assert_examples(examples);
}

static void finds_the_owner_of_a_bar(void **state G_GNUC_UNUSED)
{
	static const example_t examples[] = {
		{ "JobID|Constraints|" TIMES
		  "|JobName\n7|p|q|r|a|60|90|2|x|y\n",
		  JOB_7 },
		{ "JobID|Submit|Elapsed|NCPUS|Constraints|Partition|JobName\n"
		  "7|60|90|2||a|x\n8|61|90|2|p|q|a|x|y\n",
		  JOBS_7_8 },
		{ "JobID|Submit|Elapsed|NCPUS|Constraints|Partition|JobName\n"
		  "7|60|90|2|p|q|r|s\n",
		  ":2: a '|' within a value leaves it unclear which field is "
		  "the partition; export Partition as the first column" },
		{ "JobID|" TIMES "\n7|a|b|60|90|2\n",
		  ":2: 6 fields, where the header names 5" },
	};
	static const char *const alike[] = {
		TIMES
		"|Constraints|User|JobName\na|1|1|1||u|x\na|2|1|1|p|q|u|x\n",
		TIMES
		"|User|JobName|Constraints\na|1|1|1|u|x|\na|2|1|1|u|x|p|q\n",
		TIMES
		"|Constraints|User|JobName\na|1|1|1||u|x|y\na|2|1|1||u|x|y\n",
	};

	assert_examples(examples);
	for (size_t i = 0; i < G_N_ELEMENTS(alike); i++) {
		g_autoptr(trace_t) trace = NULL;
		const trace_job_t *jobs;

		assert_true(g_file_set_contents(scratch, alike[i], -1, NULL));
		trace = trace_read(PATHS(scratch), NULL, NULL);
		jobs = (trace_job_t *) trace->jobs->data;
		assert_int_equal(jobs[1].user, predictor_hash("u"));
		assert_int_equal(jobs[1].name,
				 predictor_hash(i < 2 ? "x" : "x|y"));
	}
}

static void reads_what_other_tools_made_of_sacct(void **state G_GNUC_UNUSED)
{
	static const example_t examples[] = {
		{ "\"JobID\"|\"JobName\"|\"Partition\"|\"Submit\"|\"Elapsed\"|"
		  "\"NCPUS\"\n"
		  "\"7\"|\"x|\"\"\ny\"|\"a\"|\"60\"|\"90\"|\"2\"\n",
		  JOB_7 },
		{ "JobID|" TIMES "\n7|\"a\"|60|90|2\n", JOB_7 },
		{ "JobName|JobID|" TIMES "\n\"x|7|a|60|90|2\n$ x|8|a|61|90|2\n",
		  JOBS_7_8 },
		{ "JobID|" TIMES
		  "\n7.0|a|60|90|2\n7.0||60|90|2\n8.00|a|61|90|2\n",
		  JOBS_7_8 " steps=1" },
		{ "JobName|JobID|" TIMES
		  "\nsacct -X | wc|7|a|60|90|2\n$ x|y|8|a|61|90|2\n",
		  JOBS_7_8 },
		{ "name,id,queue,submit,run,cpus,NodeList\n"
		  "US$ x,7,a,60,90,2,\"n[1,3]\"\n",
		  JOB_7 },
		{ "JobID|" TIMES "\n1.2e+05|a|60|90|2\n",
		  "120000 60-1 90/86400 2 a;" },
		{ "[ada@login ~]$ sacct -P -o JobID,Partition,\\\n> "
		  "Submit,Elapsed,NCPUS\n"
		  "JobID|" TIMES
		  "\n7|a|60|90|2\n# sacct -nP -o JobID,Partition | cat\n"
		  "8|a|61|90|2\n[ada@login ~]$ \n",
		  JOBS_7_8 },
		{ "[ada@login ~]$ sacct --json\n{\"jobs\": [\n{}]}\n",
		  ":3: a job has no time.submission; this is not the output of "
		  "sacct --json" },
		{ "$ cat log\n7 60 -1 90 2" SWF_TAIL "$ \n",
		  "7 60-1 90/90 2 p1;" },
	};

	assert_examples(examples);
	assert_reads("$ sacct -nP -o a,b,c\n\"7\"|\"a\"|\"60\"|\"90\"|\"2\"\n",
		     "JobID,Partition,Submit,Elapsed,NCPUS", JOB_7);
}

static void reads_fixed_widths(void **state G_GNUC_UNUSED)
{
#define FIXED                                                                  \
	"JobID           JobName  Partition     Submit    Elapsed  Timelimit " \
	"NCPUS \n"                                                             \
	"------------ ---------- ---------- ---------- ---------- ---------- " \
	"----- \n"
	static const example_t examples[] = {
		{ "$ sacct -o JobID,JobName,Partition\n" FIXED
		  "7                 a|b c          a         60 10-00:00:00 "
		  "12-00:30:+     2 \n"
		  "7.batch           batch                    60 10-00:00:00   "
		  "             2\n" FIXED
		  "8                   x\ny          a         61   00:01:30 "
		  "Partition+ 123456\n$ \n",
		  "7 60-1 864000/1038600 2 a; 8 61-1 90/86400 123456 a; "
		  "steps=1" },
		{ FIXED "7            long name+          a         60   "
			"00:01:30                2\n",
		  JOB_7
		  " :3: sacct cut JobName short to 'long name+', so names "
		  "that begin alike count as one; export with sacct -P" },
		{ FIXED "7                   c++ general-c+         60   "
			"00:01:30                2\n",
		  ":3: sacct cut Partition short to 'general-c+'; export with "
		  "sacct -P" },
		{ FIXED "12345678_10+          x          a         60   "
			"00:01:30                2\n",
		  ":3: sacct cut JobID short to '12345678_10+'; export with "
		  "sacct -P" },
		{ FIXED "7                     x          a         60   "
			"00:01:30              1",
		  ":3: the row does not line up with the dashes under the "
		  "header; export with sacct -P" },
		{ "Partition Submit Elapsed  AllocTRES TimelimitR\n"
		  "--------- ------ ------- ---------- ----------\n"
		  "        a     60      90 cpu=2,mem+          5\n"
		  "        a     60      90 billing=2+          5\n",
		  ":4: sacct cut AllocTRES short to 'billing=2+'; export with "
		  "sacct -P" },
	};

	assert_examples(examples);
}

static void assert_two_read(const char *first, const char *second,
			    const char *want)
{
	g_autofree char *got = NULL;

	assert_true(g_file_set_contents(scratch, first, -1, NULL));
	assert_true(g_file_set_contents(second_scratch, second, -1, NULL));
	got = describe(PATHS(scratch, second_scratch), NULL);
	if (!g_str_has_suffix(got, want))
		assert_string_equal(got, want);
}

static void counts_a_job_in_two_files_once(void **state G_GNUC_UNUSED)
{
#define CANNOT_TELL                                                            \
	"seem to hold the same jobs, but their ids cannot tell; export both "  \
	"with JobID and JobIDRaw"
	assert_two_read(
		"JobID|" TIMES "\n7|a|60|90|2\n",
		"id,queue,submit,run,cpus\n7.0,a,60,90,2\n8,a,61,90,2\n",
		JOBS_7_8 " duplicates=1");
	assert_two_read(HEADER "5_1|a|10|20|30|1|FAILED\n",
			HEADER
			"5_1|a|10|20|30|1|FAILED\n5_2|a|10|20|30|1|FAILED\n"
			"5_1|a|31|40|50|1|FAILED\n",
			"5 10+10 10/86400 1 a; 5 10+10 10/86400 1 a; "
			"5 31+9 10/86400 1 a; duplicates=1");
	assert_two_read("; UnixStartTime: 1000\n1 5 0 9 2" SWF_TAIL,
			"; UnixStartTime: 1002\n1 3 0 9 2" SWF_TAIL
			"2 5 0 9 2" SWF_TAIL,
			"1 1005+0 9/60 2 p1; 2 1007+0 9/60 2 p1; duplicates=1");
	assert_two_read(TIMES "\na|1|9|1\n", TIMES "\na|2|9|1\n",
			"2 1-1 9/86400 1 a; 2 2-1 9/86400 1 a;");
	assert_two_read(TIMES "\na|1|9|1\n", "JobID|" TIMES "\n7|a|1|9|1\n",
			CANNOT_TELL);
	assert_two_read("JobID|" TIMES "\n5_1|a|1|9|1\n7|a|2|9|1\n",
			"JobIDRaw|" TIMES "\n6|a|1|9|1\n7|a|2|9|1\n",
			CANNOT_TELL);
	assert_two_read("JobID|" TIMES "\n7|a|1|9|1\n5_1|a|1|9|1\n",
			"JobID|" TIMES "\n5_1|a|1|9|1\n7|a|1|9|1\n",
			"7 1-1 9/86400 1 a; 5 1-1 9/86400 1 a; duplicates=2");
}

static void merges_any_two_formats(void **state G_GNUC_UNUSED)
{
	static const char *const files[] = {
		"jobcomp.log",	    "export.csv",	"archive.swf",
		"sacct-22.05.json", "sacct-24.11.json", "sacct.psv"
	};
	g_autofree char *sacct = fixture("sacct.psv");

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		g_autofree char *path = fixture(files[i]);
		g_autofree char *got = describe(PATHS(path, sacct), NULL);

		assert_true(g_str_has_prefix(
			got, "11 1715846400+5 3600/7200 8 cpu; "
			     "14 1715846520+60 600/31536000 2 cpu>big; "
			     "12 1715848200+1805 90030/90030 4 cpu; steps="));
		assert_true(g_str_has_suffix(got, " duplicates=3"));
	}
}

static void knows_a_user_in_any_format(void **state G_GNUC_UNUSED)
{
	g_autofree char *log = fixture("jobcomp.log");
	g_autoptr(trace_t) trace = NULL;
	const trace_job_t *jobs;

	assert_true(g_file_set_contents(
		scratch, "JobID|User|" TIMES "\n7|ada|cpu|1|1|1\n", -1, NULL));
	trace = trace_read(PATHS(scratch, log), NULL, NULL);
	jobs = (trace_job_t *) trace->jobs->data;
	assert_int_equal(jobs[0].user, jobs[1].user);
}

static void reads_an_id_that_looks_like_a_comment(void **state G_GNUC_UNUSED)
{
	static const example_t examples[] = {
		{ "id,queue,submit,run,cpus\n#7,a,60,90,2\n#8,a,61,90,2\n",
		  "2 60-1 90/86400 2 a; 3 61-1 90/86400 2 a; :2: the '#' is "
		  "read "
		  "as part of the job's id; to leave a row out, begin it with "
		  "'# '" },
		{ "JobID|" TIMES
		  "\n7|a|60|90|2\n# 8|a|61|90|2\n#9\n#id|a|b|c|d\n",
		  JOB_7 },
		{ "queue,id,submit,run,cpus\na,7,60,90,2\n#a1,8,61,90,2\n",
		  JOB_7 },
	};

	assert_examples(examples);
}

static void append_word(GString *text, const char *key, const char *word)
{
	if (word)
		g_string_append_printf(text, " %s=%s", key, word);
}

static void append_number(GString *text, const char *key, double number)
{
	if (number)
		g_string_append_printf(text, " %s=%.0f", key, number);
}

/* What is known of one job besides its CPUs and times, and then the warnings.
 */
static void assert_job(const char *const *paths, guint index, const char *want)
{
	g_autoptr(trace_t) trace = trace_read(paths, NULL, NULL);
	g_autoptr(GString) text = g_string_new("");
	const trace_job_t *job;

	assert_non_null(trace);
	job = &g_array_index(trace->jobs, trace_job_t,
			     MIN(index, trace->jobs->len - 1));
	append_number(text, "limit", job->asked_limit);
	append_number(text, "mem", trace_needs(trace, job)->memory);
	append_number(text, "gpus", trace_needs(trace, job)->gpus);
	append_word(text, "type", trace_needs(trace, job)->gpu_type);
	append_number(text, "nodes", trace_needs(trace, job)->nodes);
	append_number(text, "asked", trace_needs(trace, job)->asked_nodes);
	append_word(text, "on", trace->node_lists->pdata[job->node_list]);
	append_word(text, "with", trace_needs(trace, job)->constraint);
	append_word(text, "user", trace_owner(trace, job)->user);
	append_word(text, "group", trace_owner(trace, job)->group);
	append_word(text, "account", trace_owner(trace, job)->account);
	append_word(text, "qos", trace_owner(trace, job)->qos);
	for (guint i = 0; i < trace->warnings->len; i++)
		g_string_append_printf(text, " %s",
				       (char *) trace->warnings->pdata[i] +
					       strlen(*paths));
	assert_string_equal(g_strchug(text->str), want);
}

static void assert_last_job(const char *input, const char *want)
{
	assert_true(g_file_set_contents(scratch, input, -1, NULL));
	assert_job(PATHS(scratch), G_MAXUINT, want);
}

/* Of a job with 8 CPUs and these further columns. */
static void assert_details(const char *columns, const char *values,
			   const char *want)
{
	g_autofree char *input =
		g_strdup_printf(TIMES "|%s\na|1|1|8|%s\n", columns, values);

	assert_last_job(input, want);
}

static void reads_details_in_every_format(void **state G_GNUC_UNUSED)
{
#define HAD "limit=7200 mem=4096 gpus=2 nodes=1 asked=1 on=n1 "
#define OWNER "user=ada group=lab account=physics qos=high"
	static const example_t files[] = {
		{ "sacct.psv", HAD "with=x86|arm " OWNER },
		{ "sacct-22.05.json", HAD "with=x86|arm " OWNER },
		{ "sacct-24.11.json", HAD "with=x86|arm " OWNER },
		{ "jobcomp.log", HAD OWNER },
		{ "export.csv", "limit=7200 user=ada" },
		{ "archive.swf", "limit=7200 user=1 group=1" },
	};
	g_autofree char *sacct = fixture("sacct.psv");

	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		g_autofree char *path = fixture(files[i].input);

		assert_job(PATHS(path), 0, files[i].want);
		assert_job(PATHS(path, sacct), 0, files[0].want);
	}
	assert_details("Timelimit", "UNLIMITED", "limit=inf");
	assert_details("timelimit", "4294967295", "limit=inf");
	assert_details("Timelimit", "Partition_Limit", "");
	assert_last_job(
		"JobId=7 UserId=u(1) Name=x JobState=FAILED Partition=a "
		"TimeLimit=1 StartTime=20 EndTime=30 NodeList=n[1-2] ProcCnt=2 "
		"WorkDir=/x/QOS=a Gres=gpu:2 SubmitTime=10\n",
		"limit=60 gpus=4 nodes=2 on=n[1-2] user=u");
}

static void lists_like_details_once(void **state G_GNUC_UNUSED)
{
	g_autoptr(trace_t) trace = NULL;
	const trace_job_t *jobs;

	assert_true(g_file_set_contents(
		scratch,
		TIMES "|User|ReqMem|NodeList\na|1|1|1|u|1G|n1\na|2|1|1|v|2G|"
		      "n2\na|3|1|1|||\na|4|1|1|u|1024M|n1\n",
		-1, NULL));
	trace = trace_read(PATHS(scratch), NULL, NULL);
	jobs = (trace_job_t *) trace->jobs->data;
	for (int i = 0; i < 4; i++) {
		assert_int_equal(jobs[i].needs, (i + 1) % 3);
		assert_int_equal(jobs[i].owner, (i + 1) % 3);
		assert_int_equal(jobs[i].node_list, (i + 1) % 3);
	}
}

static void reads_memory_and_nodes(void **state G_GNUC_UNUSED)
{
	assert_details("AllocTRES|ReqTRES|ReqMem",
		       "mem=62.50G,node=3|mem=1G,node=2|1M",
		       "mem=64000 nodes=3 asked=2");
	assert_details("tres_alloc|tres_req",
		       "1=8,2=900,3=18446744073709551614,4=2|1=8,4=1",
		       "mem=900 nodes=2 asked=1");
	assert_details("NNodes|ReqMem", "2|1T", "mem=1048576 nodes=2");
	assert_details("AllocNodes|ReqMem", "1K|2Gn", "mem=2097152 nodes=1024");
	assert_details("ReqNodes|ReqMem", "2-4|500Mc", "mem=4000 asked=2");
	assert_details("ReqMem", "2147486648Mn", "mem=24000");
	assert_details("ReqMem|MemMB", "0?|-1", "");
	assert_details("nodes_alloc|mem_req", "2|100", "mem=200 nodes=2");
	assert_details("mem_req", "9223372036854775908", "mem=800");
	assert_details("nodes_req|mem_req", "2|100.0", "mem=100 asked=2");
	assert_details("NodeList|mem_per_node", "a,b[1-2]|5",
		       "mem=15 nodes=3 on=a,b[1-2]");
}

static void counts_gpus_once(void **state G_GNUC_UNUSED)
{
#define A100 "gres/gpu:a100=2,gres/gpu=2,gres/gpumem=9G,gres/gpuutil=80"
	assert_details("AllocTRES", A100, "gpus=2 type=a100");
	assert_details("AllocTRES|ReqTRES", A100 "|gres/gpu=1", "gpus=2");
	assert_details("AllocTRES|ReqTRES", "gres/gpu=2|gres/gpu:t4=2",
		       "gpus=2 type=t4");
	assert_details("AllocTRES", "gres/gpu:a=1,gres/gpu:b=2", "gpus=3");
	assert_details("AllocTRES", "gres/gpumem=0,gres/gpuutil=5", "");
	assert_details("tres_alloc|gpus|gpu_type", "1=8,1001=2|2|t4",
		       "gpus=2 type=t4");
	assert_details("gpus_req|GPUs", "1|3.0", "gpus=3");
	assert_details("NNodes|ReqGRES", "2|mic:1,gpu:2080ti",
		       "gpus=2 type=2080ti nodes=2");
	assert_details("NNodes|ReqGRES", "2|PER_JOB:gpu:3", "gpus=3 nodes=2");
	assert_details("NNodes|AllocGRES", "2|gpu:k80:4(IDX:0,1)",
		       "gpus=4 type=k80 nodes=2");
}

static void does_without_unreadable_details(void **state G_GNUC_UNUSED)
{
#define UNREADABLE "; what cannot be read in this column is taken as unknown"
#define CUT ", so what was cut is taken as unknown; export with sacct -P"
	assert_details("GPUs|ReqMem", "two|4G\na|2|1|8|1e30|4G",
		       "mem=4096 :2: GPUs is 'two'" UNREADABLE);
	assert_details(
		"AllocTRES|ReqMem", "mem=lots,node=2|5M",
		"mem=5 nodes=2 :2: AllocTRES is 'mem=lots,node=2'" UNREADABLE);
	assert_details("NodeList", "n[1-99999999]",
		       ":2: NodeList is 'n[1-99999999]'" UNREADABLE);
	assert_last_job(
		"Partition Submit Elapsed NCPUS      AllocTRES Accoun NodeLi\n"
		"--------- ------ ------- ----- -------------- ------ ------\n"
		"        a     60      90     2 node=2,mem=10+ physi+ node1+\n",
		"nodes=2 :3: sacct cut NodeList short to 'node1+'" CUT
		" :3: sacct cut AllocTRES short to 'node=2,mem=10+'" CUT
		" :3: sacct cut Account short to 'physi+'" CUT);
}

static void keeps_a_bar_out_of_the_account(void **state G_GNUC_UNUSED)
{
	assert_details("Constraints|Account|JobName",
		       "p|lab|x\na|2|1|8|p|lab|x|y", "with=p account=lab");
	assert_details("Constraints|Account|JobName", "p|q|lab|x",
		       "with=p|q account=lab");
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
		cmocka_unit_test(counts_cpus_in_tres),
		cmocka_unit_test(tells_queues_from_waits),
		cmocka_unit_test(joins_the_lines_of_a_row),
		cmocka_unit_test(finds_the_owner_of_a_bar),
		cmocka_unit_test(reads_what_other_tools_made_of_sacct),
		cmocka_unit_test(reads_fixed_widths),
		cmocka_unit_test(counts_a_job_in_two_files_once),
		cmocka_unit_test(merges_any_two_formats),
		cmocka_unit_test(knows_a_user_in_any_format),
		cmocka_unit_test(reads_an_id_that_looks_like_a_comment),
		cmocka_unit_test(reads_details_in_every_format),
		cmocka_unit_test(lists_like_details_once),
		cmocka_unit_test(reads_memory_and_nodes),
		cmocka_unit_test(counts_gpus_once),
		cmocka_unit_test(does_without_unreadable_details),
		cmocka_unit_test(keeps_a_bar_out_of_the_account),
	};
	int failed;

	g_setenv("TZ", "UTC", true);
	g_close(g_file_open_tmp(NULL, &scratch, NULL), NULL);
	g_close(g_file_open_tmp(NULL, &second_scratch, NULL), NULL);
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	g_unlink(scratch);
	g_unlink(second_scratch);
	g_free(scratch);
	g_free(second_scratch);
	return failed;
}
