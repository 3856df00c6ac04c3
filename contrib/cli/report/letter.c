#include "contrib/cli/report/letter.h"

#include "contrib/cli/chart.h"
#include "contrib/cli/page.h"
#include "contrib/cli/report/sheets.h"

enum {
	MOST_APART = 4, /* more owners get one sentence and one line together */
	CHART_HEIGHT = 300
};

/* Owners may share nodes, so their sizes do not add up. */
static void add_owner(party_t *all, const party_t *owner)
{

	all->lent.runs += owner->lent.runs;
	all->lent.cpu_hours += owner->lent.cpu_hours;
	all->lent.gpu_hours += owner->lent.gpu_hours;
	all->lent.recalls += owner->lent.recalls;
	all->own_jobs += owner->own_jobs;
	all->delayed_jobs += owner->delayed_jobs;
	all->delay_hours += owner->delay_hours;
	all->longest_delay = MAX(all->longest_delay, owner->longest_delay);
	for (int step = 0; step < PERIOD_STEPS; step++)
		all->lent_cpus[step] += owner->lent_cpus[step];
}

/* The owners, or if they are many, only all, which it fills with their sum. */
static GPtrArray *list_owners(const totals_t *totals, party_t *all)
{
	GPtrArray *owners = g_ptr_array_new();

	for (int i = 0; i < totals->count; i++) {
		if (totals->parties[i].is_owner) {
			g_ptr_array_add(owners, &totals->parties[i]);
			add_owner(all, &totals->parties[i]);
		}
	}

	if (owners->len > MOST_APART) {
		g_ptr_array_set_size(owners, 0);
		g_ptr_array_add(owners, all);
	}
	return owners;
}

static void put_figure(page_t *page, column_type_t type, double number,
		       const char *after)
{
	g_autofree char *text = table_format(type, number);

	fprintf(page->out, "<b>%s</b>%s", text, after);
}

static void put_use(page_t *page, const totals_t *totals, double hours,
		    double size, const char *unit)
{
	put_figure(page, COLUMN_NUMBER, hours, unit);
	if (size <= 0)
		return;
	fputs(" (", page->out);
	put_figure(page, COLUMN_SHARE, totals_share(totals, hours, size),
		   " of capacity)");
}

static void put_delay(page_t *page, const party_t *owner)
{
	if (isnan(owner->delayed_jobs))
		return;
	if (!owner->delayed_jobs) {
		fputs(" <b>No job</b> waited behind a guest.", page->out);
		return;
	}
	fprintf(page->out,
		" <b>%.0f</b> of %.0f jobs waited behind guests, for ",
		owner->delayed_jobs, owner->own_jobs);
	put_figure(page, COLUMN_DURATION,
		   3600 * owner->delay_hours / owner->delayed_jobs,
		   " on average and ");
	put_figure(page, COLUMN_DURATION, owner->longest_delay, " at most.");
}

static void put_summary(page_t *page, const totals_t *totals,
			const party_t *owner)
{
	page_put_text(page, "<p class=\"verdict\"><b>", owner->name, "</b> ");
	if (!owner->lent.runs) {
		fputs("had no guests.</p>\n", page->out);
		return;
	}
	fputs("lent ", page->out);
	put_use(page, totals, owner->lent.cpu_hours, owner->size.cpus,
		" CPU hours");
	if (owner->lent.gpu_hours) {
		fputs(" and ", page->out);
		put_use(page, totals, owner->lent.gpu_hours, owner->size.gpus,
			" GPU hours");
	}
	fputs(".", page->out);
	put_delay(page, owner);
	if (owner->lent.recalls)
		fprintf(page->out, " <b>%.0f</b> of %.0f guests %s recalled.",
			owner->lent.recalls, owner->lent.runs,
			owner->lent.recalls > 1 ? "were" : "was");
	fputs("</p>\n", page->out);
}

static char *spell_date(double time)
{
	g_autoptr(GDateTime) date =
		g_date_time_new_from_unix_local((gint64) time);

	return date ? g_date_time_format(date, "%-d %B %Y, %R") : g_strdup("-");
}

static void put_use_over_time(page_t *page, const totals_t *totals,
			      const GPtrArray *owners)
{
	bool is_in_days = totals_hours(totals) > 72;
	double x[PERIOD_STEPS + 1], y[MOST_APART][PERIOD_STEPS + 1];
	chart_series_t series[MOST_APART];
	g_autofree char *since = spell_date(totals->period.since);
	g_autofree char *x_label = g_strdup_printf(
		"%s since %s", is_in_days ? "days" : "hours", since);
	chart_t chart = { .kind = CHART_STEPS,
			  .x_label = x_label,
			  .y_label = "CPUs that guests held",
			  .height = CHART_HEIGHT,
			  .series = series,
			  .series_count = owners->len };

	for (int step = 0; step <= PERIOD_STEPS; step++)
		x[step] = totals_hours(totals) / (is_in_days ? 24 : 1) * step /
			  PERIOD_STEPS;
	for (size_t i = 0; i < chart.series_count; i++) {
		const party_t *owner = owners->pdata[i];

		for (int step = 0; step <= PERIOD_STEPS; step++)
			y[i][step] =
				owner->lent_cpus[MIN(step, PERIOD_STEPS - 1)];
		series[i] = (chart_series_t){ owner->name, x, y[i],
					      PERIOD_STEPS + 1 };
	}
	page_put_chart(page, chart_svg(&chart, page_error(page)));
}

static double hours_borrowed(const party_t *party)
{
	return party->borrowed.cpu_hours;
}

static double hours_delayed(const party_t *party)
{
	return party->delay_hours;
}

/* A bar for each party whose figure is above 0, if there are several. */
static void put_bars(page_t *page, const totals_t *totals, const char *label,
		     double (*figure)(const party_t *party))
{
	const char **names = g_new(const char *, totals->count);
	double *values = g_new(double, totals->count);
	chart_series_t series = { .y = values };
	chart_t chart = { .kind = CHART_BARS,
			  .y_label = label,
			  .height = CHART_HEIGHT,
			  .categories = names,
			  .series = &series,
			  .series_count = 1 };

	for (int i = 0; i < totals->count; i++) {
		names[series.count] = totals->parties[i].name;
		values[series.count] = figure(&totals->parties[i]);
		series.count += values[series.count] > 0;
	}
	if (series.count > 1)
		page_put_chart(page, chart_svg(&chart, page_error(page)));
	g_free(names);
	g_free(values);
}

static void put_sections(page_t *page, const totals_t *totals,
			 const GPtrArray *owners)
{
	page_put_table(page, "<h2>How much hardware did guests use?</h2>\n",
		       sheets_table(totals, SHEET_USE, true));
	put_use_over_time(page, totals, owners);
	page_put_table(page,
		       "<h2>Did they delay the owners?</h2>\n<p>A job waits "
		       "behind guests for as long as it would fit without "
		       "them, and does not with them. In a recall, an owner's "
		       "job stops a guest to take its place, and the guest "
		       "loses the hours that it had run.</p>\n",
		       sheets_table(totals, SHEET_COST, true));
	put_bars(page, totals, "hours behind guests", hours_delayed);
	page_put_table(page, "<h2>Whose guests were they?</h2>\n",
		       sheets_table(totals, SHEET_HOMES, true));
	put_bars(page, totals, "CPU hours borrowed", hours_borrowed);
	page_put_table(
		page,
		"<h2>What did the borrowers gain?</h2>\n<p>The hours gained "
		"are how much sooner their jobs started, by a cautious count: "
		"only until home had room for a job, or started one that had "
		"waited no longer. A recalled job gains nothing.</p>\n",
		sheets_table(totals, SHEET_BORROWERS, true));
}

static void put_letter(page_t *page, const void *content)
{
	const totals_t *totals = content;
	party_t all = { .name = "All owners" };
	g_autoptr(GPtrArray) owners = list_owners(totals, &all);
	g_autofree char *since = spell_date(totals->period.since);
	g_autofree char *until = spell_date(totals->period.until);
	const char *whose = owners->len == 1 && owners->pdata[0] != &all
				    ? ((party_t *) owners->pdata[0])->name
				    : "the cluster";

	page_put_text(page, "<title>Guests on ", whose, "</title>\n");
	page_put_text(page, "<h1>Guests on ", whose, "</h1>\n");
	page_put_text(page, "<p class=\"note\">From ", since, "");
	page_put_text(page, " to ", until,
		      ". A guest is a job that was waiting in one partition, "
		      "its home, and ran on the spare hardware of another, the "
		      "owner.</p>\n");
	for (guint i = 0; i < owners->len; i++)
		put_summary(page, totals, owners->pdata[i]);
	if (owners->len)
		put_sections(page, totals, owners);
	else
		fputs("<p class=\"verdict\">There were no guests.</p>\n",
		      page->out);
	for (guint i = 0; i < totals->notes->len; i++)
		page_put_text(page, "<p class=\"note\">",
			      totals->notes->pdata[i], "</p>\n");
}

bool letter_write(const totals_t *totals, const char *path, GError **error)
{
	return page_write(path, put_letter, totals, error);
}
