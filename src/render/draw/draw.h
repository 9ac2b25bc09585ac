/* The layout of figures, for every format. Lengths are in points. */
#ifndef HUBTAIL_RENDER_DRAW_DRAW_H
#define HUBTAIL_RENDER_DRAW_DRAW_H

#include "render/draw/canvas.h"
#include "render/figure.h"

enum { HUBTAIL_PANEL_WIDTH = 280, HUBTAIL_LETTERS = 26 };

/* Draws the figures in two columns, lettered if there are several, and returns the height. */
double hubtail_draw_sheet(hubtail_canvas *canvas, const GPtrArray *figures);
hubtail_box hubtail_sheet_box(const GPtrArray *figures);

/* Draws the figure with its top left corner at the origin, and returns its height. Its legend goes
 * below the axes, where it can cover nothing. `letter` may be 0. */
double hubtail_draw_figure(hubtail_canvas *canvas, const hubtail_figure *figure, char letter);

/* An axis on the page: the places at its two ends, and where those are drawn. */
typedef struct {
    const hubtail_axis *axis;
    hubtail_interval places;
    double start, end;
} hubtail_ruler;

double hubtail_ruler_position(const hubtail_ruler *ruler, double place);

void hubtail_draw_series(hubtail_canvas *canvas, const hubtail_series *series,
                         const hubtail_ruler *x, const hubtail_ruler *y);

/* A sample of the series, centred on this point. */
enum { HUBTAIL_KEY_WIDTH = 22 };
void hubtail_draw_key(hubtail_canvas *canvas, const hubtail_series *series, double x, double y);

#endif
