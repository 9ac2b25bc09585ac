#ifndef HUBTAIL_RENDER_DRAW_STYLE_H
#define HUBTAIL_RENDER_DRAW_STYLE_H

#include "render/figure.h"

typedef struct {
    unsigned colour;    /* 0xRRGGBB */
    const char *marker; /* "circle", "square", "triangle" or "diamond" */
    int num_dashes;
    double dashes[6]; /* in points, on and off in turn */
} hubtail_style;

extern const hubtail_style HUBTAIL_STYLES[HUBTAIL_NUM_STYLES];

#endif
