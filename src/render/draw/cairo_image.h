/* The way in to all that uses cairo and the machine's fonts. */
#ifndef HUBTAIL_RENDER_DRAW_CAIRO_IMAGE_H
#define HUBTAIL_RENDER_DRAW_CAIRO_IMAGE_H

#include <stdio.h>

#include <glib.h>

#include <hubtail/figures.h>

/* Writes the figures as one PDF or PNG image. The caller checks the stream. A fork() on another
 * thread waits for it. */
hubtail_status hubtail_cairo_image(FILE *stream, const GPtrArray *figures,
                                   hubtail_image_format format, hubtail_error *err);

#endif
