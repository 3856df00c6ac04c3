#include "contrib/cli/site/accounts_record.h"

#include <stddef.h>
#include <string.h>

#include "contrib/cli/command.h"
#include "contrib/cli/trace/values.h"
#include "model/partition_rules.h"

/* What a table has for a GraceTime that is not set. */
#define NO_TIME "00:00:00"

typedef enum {
	AS_NOTHING, /* it has no bearing on when jobs start */
	AS_NAME,
	AS_LIST,
	AS_NUMBER,
	AS_SHARES,
	AS_TIME,
	AS_MEMORY,
	AS_TRES,
	AS_BUDGET,
	AS_FLAGS,
	AS_PREEMPT_MODE
} reading_t;

/* Of those readings that can fail. */
static const char *const forms[] = {
	[AS_NUMBER] = "a number",
	[AS_SHARES] = "a number or 'parent'",
	[AS_TIME] = "minutes or a time such as 1-12:00:00",
	[AS_MEMORY] = "an amount such as 4G",
	[AS_TRES] = "a list such as cpu=8,mem=4G",
	[AS_PREEMPT_MODE] = "a mode such as requeue",
};

struct accounts_setting {
	const char
		*keys; /* of a table's heading, a dump and sacctmgr's input */
	reading_t reading;
	size_t offset; /* in record_names_t for a name, or else in terms_t */
};

#define NAME(member) AS_NAME, offsetof(record_names_t, member)
#define TERM(reading, member) reading, offsetof(terms_t, member)

static const accounts_setting_t settings[] = {
	{ "name", NAME(qos) },
	{ "cluster", NAME(cluster) },
	{ "account", NAME(account) },
	{ "user", NAME(user) },
	{ "partition", NAME(partition) },
	{ "parentname,parname", NAME(parent) },
	{ "defacct,defaultaccount", NAME(default_account) },

	{ "share,shares,fairshare", TERM(AS_SHARES, shares) },
	{ "priority", TERM(AS_NUMBER, priority) },
	{ "qos,qoslevel", TERM(AS_LIST, qos_list) },
	{ "defqos,defaultqos", TERM(AS_LIST, default_qos) },
	{ "usagefactor", TERM(AS_NUMBER, usage_factor) },
	{ "limitfactor", TERM(AS_NUMBER, limit_factor) },
	{ "preempt", TERM(AS_LIST, preempts) },
	{ "preemptmode", AS_PREEMPT_MODE, 0 },
	{ "flags", AS_FLAGS, 0 },

	{ "grptres", TERM(AS_TRES, group) },
	{ "grpcpus", TERM(AS_NUMBER, group.amount.cpus) },
	{ "grpmem,grpmemory", TERM(AS_MEMORY, group.amount.memory) },
	{ "grpnodes", TERM(AS_NUMBER, group.nodes) },
	{ "grpjobs", TERM(AS_NUMBER, group.jobs) },
	{ "grptresmins,grpcpumins,grpwall", AS_BUDGET, 0 },
	{ "maxtres,maxtresperjob", TERM(AS_TRES, per_job) },
	{ "maxcpus,maxcpusperjob", TERM(AS_NUMBER, per_job.amount.cpus) },
	{ "maxnodes,maxnodesperjob", TERM(AS_NUMBER, per_job.nodes) },
	{ "maxwall,maxwalldurationperjob", TERM(AS_TIME, max_wall) },
	{ "maxtrespu,maxtresperuser", TERM(AS_TRES, per_user) },
	{ "maxcpuspu,maxcpusperuser", TERM(AS_NUMBER, per_user.amount.cpus) },
	{ "maxnodespu,maxnodesperuser", TERM(AS_NUMBER, per_user.nodes) },
	{ "maxjobs,maxjobspu,maxjobsperuser", TERM(AS_NUMBER, per_user.jobs) },
	{ "maxtrespa,maxtresperaccount", TERM(AS_TRES, per_account) },
	{ "maxjobspa,maxjobsperaccount", TERM(AS_NUMBER, per_account.jobs) },

	{ "descr,description,org,organization,comment,admin,adminlevel,"
	  "coordaccounts,coordinator,defwckey,defaultwckey,wckeys,"
	  "classification,id,parentid,lft,rgt,lineage,qos_raw",
	  AS_NOTHING, 0 },
};

accounts_field_t accounts_field(const char *key)
{
	g_autoptr(GString) plain = g_string_ascii_down(g_string_new(key));
	accounts_field_t field = { .key = g_intern_string(key) };

	g_string_replace(plain, " ", "", 0);
	for (size_t i = 0; !field.setting && i < G_N_ELEMENTS(settings); i++)
		if (words_meet(plain->str, settings[i].keys))
			field.setting = &settings[i];
	return field;
}

bool accounts_field_is(const accounts_field_t *field, const char *key)
{
	return field->setting && field->setting == accounts_field(key).setting;
}

static void ignore(accounts_t *accounts, const char *prefix, const char *name)
{
	g_autofree char *text = g_strconcat(prefix, name, NULL);

	g_hash_table_add(accounts->ignored, (char *) g_intern_string(text));
}

/* sacctmgr clears a setting with -1. */
static bool accept_number(double number, double *into)
{
	*into = number < 0 ? INFINITY : number;
	return number >= 0 || number == -1;
}

static bool read_number(const char *text, double *into)
{
	double number;

	return value_number(text, &number) && accept_number(number, into);
}

static bool read_memory(const char *text, double *megabytes)
{
	static const char units[] = "KMGTP";
	const char *end, *unit;
	double number;

	end = value_scan_number(text, &number);
	if (!end || !accept_number(number, megabytes))
		return false;
	unit = strchr(units, *end ? g_ascii_toupper(*end) : 'M');
	if (unit)
		*megabytes *= pow(1024, (double) (unit - units) - 1);
	return unit && (!*end || !end[1]);
}

static bool read_one_tres(accounts_t *accounts, char *item, tres_t *tres)
{
	char *count = strchr(item, '=');

	if (!count)
		return false;
	*count++ = '\0';
	if (g_str_equal(item, "cpu"))
		return read_number(count, &tres->amount.cpus);
	if (g_str_equal(item, "mem"))
		return read_memory(count, &tres->amount.memory);
	if (g_str_equal(item, "gres/gpu"))
		return read_number(count, &tres->amount.gpus);
	if (g_str_equal(item, "node"))
		return read_number(count, &tres->nodes);
	ignore(accounts, "limits on ", item);
	return true;
}

static bool read_tres(accounts_t *accounts, const char *text, tres_t *tres)
{
	g_auto(GStrv) items = g_strsplit(accounts_name(text), ",", 0);

	for (char **item = items; *item; item++)
		if (**item && !read_one_tres(accounts, *item, tres))
			return false;
	return true;
}

static void read_flags(accounts_t *accounts, const char *text, terms_t *terms)
{
	g_auto(GStrv) flags = g_strsplit(text, ",", 0);

	for (char **flag = flags; *flag; flag++) {
		const char *name = accounts_name(*flag);

		if (g_str_equal(name, "overpartqos"))
			terms->overrides_partition = true;
		else if (g_str_equal(name, "partitiontimelimit"))
			terms->ignores_max_time = true;
		else if (g_str_equal(name, "relative"))
			terms->is_relative = true;
		else if (!words_within(name, "denyonlimit,partqos,nodecay,"
					     "usagefactorsafe,usersarecoords"))
			ignore(accounts, "Flags=", *flag);
	}
}

static bool read_preempt_mode(accounts_t *accounts, const char *text,
			      terms_t *terms)
{
	const char *modes = accounts_name(text);

	terms->has_preempt_mode = !words_within(modes, "cluster,off");
	terms->preempts_itself = words_meet("within", modes);
	terms->preempt_mode =
		(words_meet("suspend", modes) ? CONF_PREEMPT_SUSPEND : 0) |
		(words_meet("requeue", modes) ? CONF_PREEMPT_REQUEUE : 0) |
		(words_meet("cancel", modes) ? CONF_PREEMPT_CANCEL : 0);
	if (terms->preempts_itself)
		ignore(accounts, "PreemptMode=", "within");
	if (words_meet("priority", modes))
		ignore(accounts, "PreemptMode=", "priority");
	/* Slurm prints "unknown" for modes that it has no name for together. */
	return words_within(modes, "cluster,off,suspend,requeue,cancel,gang,"
				   "within,priority,unknown");
}

static bool read_shares(const char *text, double *shares)
{
	*shares = SHARES_OF_PARENT;
	return !g_ascii_strcasecmp(text, "parent") || read_number(text, shares);
}

static bool read_term(accounts_t *accounts, const accounts_field_t *field,
		      terms_t *terms)
{
	void *into = (char *) terms + field->setting->offset;
	const char *text = field->value;

	switch (field->setting->reading) {
	case AS_LIST:
		*(const char **) into = accounts_name(text);
		return true;
	case AS_NUMBER:
		return read_number(text, into);
	case AS_SHARES:
		return read_shares(text, into);
	case AS_TIME:
		return value_duration(text, 60, into) && *(double *) into >= 0;
	case AS_MEMORY:
		return read_memory(text, into);
	case AS_TRES:
		return read_tres(accounts, text, into);
	case AS_BUDGET:
		terms->has_budget = true;
		ignore(accounts, "", field->key);
		return true;
	case AS_FLAGS:
		read_flags(accounts, text, terms);
		return true;
	case AS_PREEMPT_MODE:
		return read_preempt_mode(accounts, text, terms);
	default:
		return true;
	}
}

static bool read_terms(accounts_t *accounts, const GArray *fields,
		       terms_t *terms, GError **error)
{
	for (guint i = 0; i < fields->len; i++) {
		const accounts_field_t *field =
			&g_array_index(fields, accounts_field_t, i);

		if (!*field->value || g_str_equal(field->value, "-1"))
			continue;
		if (!field->setting && !g_str_equal(field->value, NO_TIME))
			ignore(accounts, "", field->key);
		if (field->setting && !read_term(accounts, field, terms))
			return REFUSE(error, "%s is '%.40s', not %s",
				      field->key, field->value,
				      forms[field->setting->reading]);
	}
	return true;
}

static void read_names(const GArray *fields, record_names_t *names)
{
	for (guint i = 0; i < fields->len; i++) {
		const accounts_field_t *field =
			&g_array_index(fields, accounts_field_t, i);

		if (field->setting && field->setting->reading == AS_NAME &&
		    *field->value)
			G_STRUCT_MEMBER(const char *, names,
					field->setting->offset) =
				accounts_name(field->value);
	}
}

static bool keeps_cluster(accounts_sink_t *sink, const char *cluster)
{
	const char *kept =
		sink->wanted_cluster ? sink->wanted_cluster : sink->cluster;

	if (cluster && kept && cluster != kept) {
		sink->other_cluster = cluster;
		return false;
	}
	if (cluster)
		sink->cluster = cluster;
	return true;
}

static association_t *association_named(accounts_t *accounts,
					const record_names_t *names)
{
	association_t *account;

	if (names->user)
		return accounts_need_association(accounts, names->user,
						 names->account,
						 names->partition);
	account = accounts_need_account(accounts, names->account);
	if (names->parent && account != accounts_root(accounts)) {
		account->parent =
			accounts_need_account(accounts, names->parent);
		account->is_parent_known = true;
	}
	return account;
}

bool accounts_record(accounts_sink_t *sink, record_names_t names,
		     const GArray *fields, GError **error)
{
	accounts_t *accounts = sink->accounts;

	read_names(fields, &names);
	if (!keeps_cluster(sink, names.cluster))
		return true;
	if (names.user && names.default_account)
		accounts_need_user(accounts, names.user)->default_account =
			names.default_account;
	if (names.account)
		return read_terms(accounts, fields,
				  &association_named(accounts, &names)->terms,
				  error);
	if (names.qos)
		return read_terms(
			accounts, fields,
			&accounts_need_qos(accounts, names.qos)->terms, error);
	return names.user || REFUSE(error, "it names no account, user or QOS");
}
