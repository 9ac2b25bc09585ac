/* What was done, in a paragraph that a paper could use. Each is told from the report's tree. */
#ifndef HUBTAIL_RENDER_METHODS_H
#define HUBTAIL_RENDER_METHODS_H

#include "render/text.h"

typedef struct {
    const char *title;
    void (*say_methods)(GString *text, const json_t *tree);
} hubtail_report_kind;

/* The full references, as static strings, of the works that the text cites as "Vuong (1989)" or
 * "(Vuong 1989)". */
GPtrArray *hubtail_cited_works(const char *text);

#endif
