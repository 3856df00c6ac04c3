#include "contrib/cli/trace/tres.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "contrib/cli/trace/values.h"

#define MEGA 1048576.0

/* The top bit of a request for memory, which older releases kept in 32 bits. */
#define PER_CPU_BIT ((uint64_t) 1 << 63)
#define OLD_PER_CPU_BIT 2147483648.0

/* What old releases write where they have lost the name "gpu". */
#define GPU_ID "7696487"

/* A list gives its GPUs as a total, by type, or both ways. */
typedef struct {
	double total, typed;
	const char *type;
	bool is_mixed;
} gpu_tally_t;

static void tally_gpus(gpu_tally_t *tally, const char *type, double count)
{
	if (!type) {
		tally->total += count;
	} else if (count) {
		tally->typed += count;
		tally->is_mixed |= tally->type && tally->type != type;
		tally->type = type;
	}
}

static void set_gpus(tres_list_t *list, const gpu_tally_t *tally)
{
	list->gpus =
		isnan(tally->total) ? NAN : MAX(tally->total, tally->typed);
	if (!tally->is_mixed && tally->typed >= tally->total)
		list->gpu_type = tally->type;
}

/* A number with no unit, such as K or GB, is so many times bare_unit. */
static const char *scan_with_unit(const char *text, double bare_unit,
				  double *number)
{
	static const char units[] = "KMGTP";
	const char *end = value_scan_number(text, number);
	const char *unit =
		end && *end ? strchr(units, g_ascii_toupper(*end)) : NULL;

	*number *= unit ? ldexp(1024, 10 * (int) (unit - units)) : bare_unit;
	return unit ? end + 1 + strspn(end + 1, "iBb") : end;
}

static const char *scan_memory(const char *text, double *memory)
{
	const char *end = scan_with_unit(text, MEGA, memory);

	*memory /= MEGA;
	return end;
}

static bool has_key(const char *entry, const char *equals, const char *key)
{
	return (size_t) (equals - entry) == strlen(key) &&
	       !memcmp(entry, key, strlen(key));
}

/* The number that is all of the text from start to end. */
static double count_between(const char *start, const char *end)
{
	double count;

	return value_scan_number(start, &count) == end ? count : NAN;
}

static double memory_between(const char *start, const char *end)
{
	double memory;

	return scan_memory(start, &memory) == end ? memory : NAN;
}

static const char *intern_between(const char *start, const char *end)
{
	g_autofree char *text = g_strndup(start, end - start);

	return *text ? g_intern_string(text) : NULL;
}

/* slurmdbd's numbers are fixed up to 1000, and each site's own above that. */
static void read_entry(tres_list_t *list, gpu_tally_t *gpus, const char *entry,
		       const char *end)
{
	const char *equals = memchr(entry, '=', end - entry);

	if (!equals)
		return;
	if (has_key(entry, equals, "cpu") || has_key(entry, equals, "1"))
		list->cpus = count_between(equals + 1, end);
	else if (has_key(entry, equals, "mem") || has_key(entry, equals, "2"))
		list->memory = memory_between(equals + 1, end);
	else if (has_key(entry, equals, "node") || has_key(entry, equals, "4"))
		list->nodes = count_between(equals + 1, end);
	else if (has_key(entry, equals, "billing"))
		list->billing = count_between(equals + 1, end);
	else if (has_key(entry, equals, "gres/gpu"))
		tally_gpus(gpus, NULL, count_between(equals + 1, end));
	else if (g_str_has_prefix(entry, "gres/gpu:"))
		tally_gpus(gpus,
			   intern_between(entry + strlen("gres/gpu:"), equals),
			   count_between(equals + 1, end));
	else if (g_ascii_isdigit(*entry) && count_between(entry, equals) > 1000)
		list->has_site_ids |= count_between(equals + 1, end) > 0;
}

tres_list_t tres_parse(const char *text, bool is_cut)
{
	tres_list_t list = { 0 };
	gpu_tally_t gpus = { 0 };

	if (!text || value_is_missing(text))
		return list;
	if (!is_cut && !strchr(text, '='))
		return (tres_list_t){ .cpus = NAN, .memory = NAN };
	while (*text) {
		const char *end = strchrnul(text, ',');

		if (*end || !is_cut)
			read_entry(&list, &gpus, text, end);
		text = end + strspn(end, ", ");
	}
	set_gpus(&list, &gpus);
	return list;
}

/* "[PER_NODE:][gres:]gpu[:type][:count][(IDX:0-1)]" */
static void read_gres(gpu_tally_t *gpus, char *entry, double nodes)
{
	g_auto(GStrv) words = NULL;
	const char *type = NULL;
	char **word;
	double count = 1;

	*strchrnul(entry, '(') = '\0';
	words = g_strsplit_set(g_strstrip(entry), ":/=", 6);
	word = words;
	if (*word && g_str_has_prefix(*word, "PER_")) {
		if (strcmp(*word, "PER_NODE") != 0)
			nodes = strcmp(*word, "PER_JOB") ? NAN : 1;
		word++;
	}
	word += !g_strcmp0(*word, "gres");
	if (g_strcmp0(*word, "gpu") != 0 && g_strcmp0(*word, GPU_ID) != 0)
		return;
	word++;
	if (*word && (word[1] || !value_number(*word, &count))) {
		type = g_intern_string(*word++);
		count = *word ? tres_parse_count(*word) : 1;
	}
	tally_gpus(gpus, type, count * nodes);
}

tres_list_t tres_parse_gres(const char *text, double nodes)
{
	g_auto(GStrv) entries = text ? g_strsplit(text, ",", 0) : NULL;
	tres_list_t list = { 0 };
	gpu_tally_t gpus = { 0 };

	for (char **entry = entries; entry && *entry; entry++)
		read_gres(&gpus, *entry, nodes);
	set_gpus(&list, &gpus);
	return list;
}

double tres_parse_count(const char *text)
{
	double count = 0, most;
	const char *end = text ? scan_with_unit(text, 1, &count) : "";

	if (end && *end == '-')
		end = scan_with_unit(end + 1, 1, &most);
	return end && !*end ? count : NAN;
}

/* A double has too few digits for it. Some exports give it a minus sign. */
static bool has_per_cpu_bit(const char *text, double *memory)
{
	char *end;
	uint64_t rest = g_ascii_strtoull(text, &end, 10) ^ PER_CPU_BIT;

	*memory = rest;
	return !*end && rest <= UINT32_MAX;
}

double tres_parse_memory(const char *text, memory_basis_t *basis)
{
	const char *end;
	double memory;

	/* The second is sacct's word for a request that it cannot tell. */
	if (!text || !strcmp(text, "0?"))
		return 0;
	if (has_per_cpu_bit(text, &memory)) {
		*basis = MEMORY_PER_CPU;
		return memory;
	}
	end = scan_memory(text, &memory);
	if (end && (*end == 'n' || *end == 'c'))
		*basis = *end++ == 'n' ? MEMORY_PER_NODE : MEMORY_PER_CPU;
	if (*basis == MEMORY_PER_NODE && memory >= OLD_PER_CPU_BIT) {
		*basis = MEMORY_PER_CPU;
		memory = memory < 2 * OLD_PER_CPU_BIT ? memory - OLD_PER_CPU_BIT
						      : NAN;
	}
	return end && !*end ? memory : NAN;
}
