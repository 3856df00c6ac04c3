/* A page of HTML in one file, with tables and charts and no script. */
#ifndef SPILLWAY_PAGE_H
#define SPILLWAY_PAGE_H

#include "contrib/cli/table.h"

typedef struct {
	FILE *out;
	GError *error; /* the first */
} page_t;

/* Writes the title and the body. */
typedef void page_filler_t(page_t *page, const void *content);

/* Leaves the file as it was if a chart cannot be drawn. */
bool page_write(const char *path, page_filler_t *fill, const void *content,
		GError **error);

/* before and after are markup, and text never is. */
void page_put_text(page_t *page, const char *before, const char *text,
		   const char *after);

/* These two take their last argument over, which may be NULL. */
void page_put_table(page_t *page, const char *heading, table_t *table);
void page_put_chart(page_t *page, char *svg);

/* Where a chart is to report its failure. */
GError **page_error(page_t *page);

#endif
