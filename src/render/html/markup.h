/* A page as HTML. */
#ifndef HUBTAIL_RENDER_HTML_MARKUP_H
#define HUBTAIL_RENDER_HTML_MARKUP_H

#include <hubtail/report.h>

#include "render/page.h"

extern const hubtail_medium HUBTAIL_HTML;

/* Style sheets: for tables within an element of class "hubtail", and for the rest of a document. */
extern const char HUBTAIL_TABLE_STYLE[], HUBTAIL_DOCUMENT_STYLE[];

/* As fprintf(), with the arguments escaped. They must be UTF-8. */
void hubtail_print_markup(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What the report's text says, as one element. */
void hubtail_print_fragment(FILE *stream, const hubtail_report *report);

#endif
