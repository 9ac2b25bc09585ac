#include <math.h>

#include "render/draw/draw.h"

enum { COLUMNS = 2 };

double hubtail_draw_sheet(hubtail_canvas *canvas, const GPtrArray *figures)
{
    double top = 0, bottom = 0;
    for (size_t i = 0; i < figures->len; i++) {
        top = i % COLUMNS ? top : bottom;
        char letter = figures->len > 1 ? (char)('A' + i % HUBTAIL_LETTERS) : 0;
        hubtail_point corner = {(double)(i % COLUMNS) * HUBTAIL_PANEL_WIDTH, top};
        hubtail_canvas_begin_group(canvas, corner, NULL);
        bottom = fmax(bottom, ceil(top + hubtail_draw_figure(canvas, figures->pdata[i], letter)));
        hubtail_canvas_end_group(canvas);
    }
    return bottom;
}

/* The height depends on the legends, so the sheet is laid out to measure it. */
hubtail_box hubtail_sheet_box(const GPtrArray *figures)
{
    return (hubtail_box){.width = MIN(figures->len, COLUMNS) * HUBTAIL_PANEL_WIDTH,
                         .height = hubtail_draw_sheet(&(hubtail_canvas){0}, figures)};
}
