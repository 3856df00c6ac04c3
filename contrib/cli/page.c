#include "contrib/cli/page.h"

#include "contrib/cli/command.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\">\n"
	"<style>\n"
	"body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430;\n"
	"  background: #fff; max-width: 1000px; margin: 2em auto;\n"
	"  padding: 0 1em; overflow-wrap: anywhere }\n"
	"h1 { margin-bottom: 0 }\n"
	"h2 { margin-top: 1.8em; border-bottom: 1px solid #d5dae1 }\n"
	"p { margin: .5em 0 }\n"
	".note { color: #566173; font-size: 14px }\n"
	".verdict { font-size: 19px; margin: 1em 0; padding: .7em 1em;\n"
	"  background: #eef5fa; border-left: 4px solid #0072b2 }\n"
	".doubt { background: #fdf3e3; border-left-color: #d55e00 }\n"
	"li { font-size: 14px }\n"
	".wide { overflow-x: auto; margin: 1em 0 }\n"
	"table { border-collapse: collapse; font-size: 14px; width: 100%;\n"
	"  font-variant-numeric: tabular-nums; white-space: nowrap }\n"
	"th, td { padding: .3em .5em; text-align: right;\n"
	"  border-bottom: 1px solid #e4e7ec }\n"
	".text { text-align: left }\n"
	"pre { background: #f3f4f6; padding: 1em; white-space: pre-wrap;\n"
	"  user-select: all }\n"
	"svg { display: block; max-width: 100%; height: auto }\n"
	"</style>\n";

void page_put_text(page_t *page, const char *before, const char *text,
		   const char *after)
{
	g_autofree char *harmless = table_harmless(text);
	g_autofree char *escaped = g_markup_escape_text(harmless, -1);

	fprintf(page->out, "%s%s%s", before, escaped, after);
}

void page_put_table(page_t *page, const char *heading, table_t *table)
{
	if (!table)
		return;
	fprintf(page->out, "%s<div class=\"wide\">\n", heading);
	table_print(table, TABLE_HTML, true, page->out);
	fputs("</div>\n", page->out);
	table_free(table);
}

void page_put_chart(page_t *page, char *svg)
{
	if (svg)
		fputs(svg, page->out);
	g_free(svg);
}

GError **page_error(page_t *page)
{
	return page->error ? NULL : &page->error;
}

bool page_write(const char *path, page_filler_t *fill, const void *content,
		GError **error)
{
	g_autofree char *html = NULL;
	size_t size;
	page_t page = { open_memstream(&html, &size), NULL };

	fputs(head, page.out);
	fill(&page, content);
	fputs("<p class=\"note\">Made by spillway " PACKAGE_VERSION
	      ".</p>\n</html>\n",
	      page.out);
	fclose(page.out);
	if (page.error) {
		g_propagate_prefixed_error(error, page.error,
					   "cannot draw the charts: ");
		return false;
	}
	return command_write_text(path, html, error);
}
