/* What an axis spans, and where its ticks go. */
#ifndef HUBTAIL_RENDER_DRAW_AXIS_H
#define HUBTAIL_RENDER_DRAW_AXIS_H

#include "render/figure.h"

/* A value's position along an axis, before scaling; NaN if it has none. */
double hubtail_axis_place(const hubtail_axis *axis, double value);

/* In the data's units, with a margin; never empty. */
hubtail_interval hubtail_axis_range(const hubtail_figure *figure, bool upright);

typedef struct {
    double place;   /* as hubtail_axis_place() gives it */
    char *label;    /* NULL for a minor tick */
    char *exponent; /* of the ten that ends the label, or NULL */
} hubtail_tick;

/* The ticks between two places, with at most about `room` labels. */
GArray *hubtail_axis_ticks(const hubtail_axis *axis, hubtail_interval places, int room);

#endif
