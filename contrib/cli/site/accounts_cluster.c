/* The accounts, as the running cluster gives them. */
#include "contrib/cli/site/accounts_reader.h"

/* These also ask for limits that are not simulated, to be able to say so. */
#define SHARED_COLUMNS                                                         \
	"Priority,GrpTRES,GrpJobs,GrpSubmitJobs,GrpWall,GrpTRESMins,"          \
	"GrpTRESRunMins,GrpJobsAccrue,MaxTRES,MaxTRESPerNode,MaxTRESMins,"     \
	"MaxWall,MinPrioThreshold"
#define QOS_COLUMNS                                                            \
	"format=Name,Flags,Preempt,PreemptMode,PreemptExemptTime,GraceTime,"   \
	"UsageFactor,LimitFactor,MaxTRESPerUser,MaxJobsPerUser,"               \
	"MaxSubmitJobsPerUser,MaxJobsAccruePerUser,MaxTRESRunMinsPerUser,"     \
	"MaxTRESPerAccount,MaxJobsPerAccount,MaxSubmitJobsPerAccount,"         \
	"MaxJobsAccruePerAccount,MaxTRESRunMinsPerAccount,"                    \
	"MinTRES," SHARED_COLUMNS
#define ASSOCIATION_COLUMNS                                                    \
	"format=Cluster,Account,User,Partition,ParentName,Share,QOS,"          \
	"DefaultQOS,MaxJobs,MaxSubmitJobs,MaxJobsAccrue," SHARED_COLUMNS

typedef struct {
	const char
		*seconds; /* sacctmgr goes on retrying a daemon that is down */
	const char *words[3];
	bool is_of_cluster;
} question_t;

/* The first is quick at any site, so it shows whether slurmdbd is there. */
static const question_t questions[] = {
	{ "3", { "qos", QOS_COLUMNS }, false },
	{ "10", { "assoc", ASSOCIATION_COLUMNS }, true },
	/* Only withassoc lets a cluster other than the local one be named. */
	{ "10", { "user", "withassoc", "format=User,DefaultAccount" }, true },
};

static GStrv command_of(const question_t *question, const char *cluster)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();

	g_strv_builder_add_many(words, "timeout", "--signal=KILL",
				question->seconds, "sacctmgr", "--readonly",
				"--parsable2", "show", question->words[0],
				question->words[1], question->words[2], NULL);
	if (cluster && question->is_of_cluster) {
		g_autofree char *where = g_strconcat("cluster=", cluster, NULL);

		g_strv_builder_add(words, where);
	}
	return g_strv_builder_end(words);
}

static bool ask(accounts_reader_t *reader, const question_t *question,
		const char *cluster)
{
	g_auto(GStrv) command = command_of(question, cluster), lines = NULL;
	g_autofree char *output = NULL;
	int status;

	if (!g_spawn_sync(NULL, command, NULL,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
			  NULL, NULL, &output, NULL, &status, NULL) ||
	    status)
		return false;
	lines = g_strsplit_set(output, "\n", 0);
	accounts_reader_next_file(reader);
	for (char **line = lines; *line; line++)
		if (!accounts_reader_line(reader, *line, NULL))
			return false;
	return true;
}

accounts_t *accounts_ask(const char *cluster)
{
	g_auto(accounts_reader_t) reader = accounts_reader_new(cluster);

	for (size_t i = 0; i < G_N_ELEMENTS(questions); i++)
		if (!ask(&reader, &questions[i], cluster))
			return NULL;
	/* The QOSs of a database that lacks the cluster are another site's. */
	if (!reader.sink.cluster)
		return NULL;
	return accounts_reader_finish(&reader, NULL);
}
