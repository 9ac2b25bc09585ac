/* Which rows of a series are worth drawing. */
#ifndef HUBTAIL_RENDER_FIGURE_ROWS_H
#define HUBTAIL_RENDER_FIGURE_ROWS_H

#include "render/figure.h"

typedef struct {
    size_t *rows, size, capacity;
    bool failed; /* for lack of memory */
} hubtail_row_list;

/* In order. The caller releases `rows` with free(). O(size). */
hubtail_row_list hubtail_visible_rows(const hubtail_figure *figure, const hubtail_series *series);

#endif
