/* The formats that need cairo, which a build may lack. */
#ifndef HUBTAIL_RENDER_DRAW_PDF_PNG_H
#define HUBTAIL_RENDER_DRAW_PDF_PNG_H

#include <stdio.h>

#include <glib.h>

#include <hubtail/figures.h>

/* HUBTAIL_EIO if this build cannot write the format. */
hubtail_status hubtail_check_image_format(hubtail_image_format format, hubtail_error *err);

/* Writes the figures as one image. The caller checks the stream. */
hubtail_status hubtail_print_pdf_or_png(FILE *stream, const GPtrArray *figures,
                                        hubtail_image_format format, hubtail_error *err);

#endif
