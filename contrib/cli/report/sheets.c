#include "contrib/cli/report/sheets.h"

#include "contrib/cli/document.h"
#include "contrib/cli/report/slurm_time.h"

typedef struct {
	const char *key, *heading, *title;
	column_type_t type;
} column_t;

enum {
	MOST_COLUMNS = 8
};

/* clang-format off */
#define OWNER { "name", "OWNER", "Owner", COLUMN_TEXT }
#define GUESTS { "guests", "GUESTS", "Guests", COLUMN_COUNT }
#define CPU_HOURS { "guest_cpu_hours", "CPU_HOURS", "CPU hours", COLUMN_NUMBER }
#define GPU_HOURS { "guest_gpu_hours", "GPU_HOURS", "GPU hours", COLUMN_NUMBER }
#define RECALLS { "recalls", "RECALLS", "Recalls", COLUMN_COUNT }, \
	{ "lost_cpu_hours", "LOST_CPU_HOURS", "CPU hours lost", COLUMN_NUMBER }, \
	{ "lost_gpu_hours", "LOST_GPU_HOURS", "GPU hours lost", COLUMN_NUMBER }

static const column_t columns[SHEET_KINDS][MOST_COLUMNS + 1] = {
	[SHEET_USE] = {
		OWNER,
		{ "cpus", "CPUS", "Its CPUs", COLUMN_COUNT },
		{ "gpus", "GPUS", "Its GPUs", COLUMN_COUNT },
		GUESTS,
		CPU_HOURS,
		{ "cpu_share", "CPU_SHARE", "Share of its CPUs", COLUMN_SHARE },
		GPU_HOURS,
		{ "gpu_share", "GPU_SHARE", "Share of its GPUs", COLUMN_SHARE },
	},
	[SHEET_COST] = {
		OWNER,
		{ "own_jobs", "OWN_JOBS", "Its jobs", COLUMN_COUNT },
		{ "delayed_jobs", "DELAYED", "Waited behind guests", COLUMN_COUNT },
		{ "delay_hours", "DELAY_HOURS", "Hours in all", COLUMN_NUMBER },
		{ "longest_delay", "LONGEST", "Longest", COLUMN_DURATION },
		RECALLS,
	},
	[SHEET_HOMES] = {
		{ "owner", "OWNER", "Owner", COLUMN_TEXT },
		{ "name", "HOME", "Guests' home", COLUMN_TEXT },
		GUESTS,
		CPU_HOURS,
		GPU_HOURS,
		RECALLS,
	},
	[SHEET_BORROWERS] = {
		{ "name", "BORROWER", "Borrower", COLUMN_TEXT },
		{ "jobs_moved", "MOVED", "Jobs moved", COLUMN_COUNT },
		{ "hours_gained", "HOURS_GAINED", "Hours gained", COLUMN_NUMBER },
		CPU_HOURS,
		GPU_HOURS,
		RECALLS,
	},
};
/* clang-format on */

static table_t *new_table(sheet_kind_t kind, bool is_for_page)
{
	table_column_t chosen[MOST_COLUMNS];
	size_t count = 0;

	for (const column_t *column = columns[kind]; column->key; column++)
		chosen[count++] =
			(table_column_t){ column->key,
					  is_for_page ? column->title
						      : column->heading,
					  column->type };
	return table_new(chosen, count);
}

static void add_recalls(table_t *table, const guest_sum_t *sum)
{
	table_add_number(table, sum->recalls);
	table_add_number(table, sum->lost_cpu_hours);
	table_add_number(table, sum->lost_gpu_hours);
}

static void add_hours(table_t *table, const guest_sum_t *sum)
{
	table_add_number(table, sum->cpu_hours);
	table_add_number(table, sum->gpu_hours);
	add_recalls(table, sum);
}

static void add_use(table_t *table, const totals_t *totals,
		    const party_t *owner)
{
	const guest_sum_t *lent = &owner->lent;
	bool has_gpus = owner->size.gpus > 0;

	table_add_text(table, owner->name);
	table_add_number(table, owner->size.cpus > 0 ? owner->size.cpus : NAN);
	table_add_number(table, has_gpus ? owner->size.gpus : NAN);
	table_add_number(table, lent->runs);
	table_add_number(table, lent->cpu_hours);
	table_add_number(
		table, totals_share(totals, lent->cpu_hours, owner->size.cpus));
	table_add_number(table, lent->gpu_hours);
	table_add_number(
		table, totals_share(totals, lent->gpu_hours, owner->size.gpus));
}

static void add_cost(table_t *table, const party_t *owner)
{
	table_add_text(table, owner->name);
	table_add_number(table, owner->own_jobs);
	table_add_number(table, owner->delayed_jobs);
	table_add_number(table, owner->delay_hours);
	table_add_number(table, owner->longest_delay);
	add_recalls(table, &owner->lent);
}

static void add_homes(table_t *table, const totals_t *totals,
		      const party_t *owner)
{
	for (int i = 0; i < totals->count; i++) {
		if (!owner->by_home[i].runs)
			continue;
		table_add_text(table, owner->name);
		table_add_text(table, totals->parties[i].name);
		table_add_number(table, owner->by_home[i].runs);
		add_hours(table, &owner->by_home[i]);
	}
}

static void add_borrower(table_t *table, const party_t *home)
{
	table_add_text(table, home->name);
	table_add_number(table, home->borrowed.moves);
	table_add_number(table, home->borrowed.hours_gained);
	add_hours(table, &home->borrowed);
}

/* Returns whether the party has a place in this sheet. */
static bool add_party(table_t *table, const totals_t *totals, sheet_kind_t kind,
		      const party_t *party)
{
	if (kind == SHEET_USE && party->is_owner)
		add_use(table, totals, party);
	else if (kind == SHEET_COST && party->is_owner)
		add_cost(table, party);
	else if (kind == SHEET_HOMES && party->by_home)
		add_homes(table, totals, party);
	else if (kind == SHEET_BORROWERS && party->is_borrower)
		add_borrower(table, party);
	else
		return false;
	return true;
}

table_t *sheets_table(const totals_t *totals, sheet_kind_t kind,
		      bool is_for_page)
{
	g_autoptr(table_t) table = new_table(kind, is_for_page);
	bool has_rows = false;

	for (int i = 0; i < totals->count; i++)
		has_rows |= add_party(table, totals, kind, &totals->parties[i]);
	return has_rows ? g_steal_pointer(&table) : NULL;
}

void sheets_print(const totals_t *totals)
{
	g_autofree char *since = slurm_time_format(totals->period.since);
	g_autofree char *until = slurm_time_format(totals->period.until);

	printf("Guests from %s to %s\n", since, until);
	for (sheet_kind_t kind = 0; kind < SHEET_KINDS; kind++) {
		g_autoptr(table_t) table = sheets_table(totals, kind, false);

		if (!table)
			continue;
		putchar('\n');
		table_print(table, TABLE_TEXT, true, stdout);
	}
	if (totals->notes->len)
		putchar('\n');
	for (guint i = 0; i < totals->notes->len; i++)
		document_say("%s", (char *) totals->notes->pdata[i]);
}

static json_object *rows_of(const totals_t *totals, sheet_kind_t kind,
			    const party_t *party)
{
	g_autoptr(table_t) table = new_table(kind, false);

	add_party(table, totals, kind, party);
	return table_to_json(table);
}

/* Adds the members of the party's one row. */
static json_object *merge_row(json_object *object, const totals_t *totals,
			      sheet_kind_t kind, const party_t *party)
{
	g_autoptr(json_object) rows = rows_of(totals, kind, party);

	for (const column_t *column = columns[kind]; column->key; column++)
		json_object_object_add(
			object, column->key,
			json_object_get(document_member(document_item(rows, 0),
							column->key)));
	return object;
}

static json_object *owner_to_json(const totals_t *totals, const party_t *party)
{
	json_object *owner = json_object_new_object();

	merge_row(owner, totals, SHEET_USE, party);
	merge_row(owner, totals, SHEET_COST, party);
	json_object_object_add(owner, "unmarked_guests",
			       table_json_number(party->lent.lost_markers));
	json_object_object_add(owner, "homes",
			       rows_of(totals, SHEET_HOMES, party));
	return owner;
}

void sheets_print_json(const totals_t *totals)
{
	json_object *report = json_object_new_object();
	json_object *owners = json_object_new_array();
	json_object *borrowers = json_object_new_array();
	json_object *notes = json_object_new_array();

	for (int i = 0; i < totals->count; i++) {
		const party_t *party = &totals->parties[i];

		if (party->is_owner)
			json_object_array_add(owners,
					      owner_to_json(totals, party));
		if (party->is_borrower)
			json_object_array_add(
				borrowers,
				merge_row(json_object_new_object(), totals,
					  SHEET_BORROWERS, party));
	}
	for (guint i = 0; i < totals->notes->len; i++)
		json_object_array_add(notes,
				      table_json_text(totals->notes->pdata[i]));
	json_object_object_add(report, "since",
			       table_json_number(totals->period.since));
	json_object_object_add(report, "until",
			       table_json_number(totals->period.until));
	json_object_object_add(report, "owners", owners);
	json_object_object_add(report, "borrowers", borrowers);
	json_object_object_add(report, "notes", notes);
	table_print_json(report, stdout);
}
