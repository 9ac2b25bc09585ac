#ifndef HUBTAIL_RENDER_DRAW_SVG_H
#define HUBTAIL_RENDER_DRAW_SVG_H

#include <stdio.h>

#include <glib.h>

/* Writes the figures as one SVG image, whose text stays text. The caller checks the stream. */
void hubtail_print_svg(FILE *stream, const GPtrArray *figures);

#endif
