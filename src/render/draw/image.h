#ifndef HUBTAIL_RENDER_DRAW_IMAGE_H
#define HUBTAIL_RENDER_DRAW_IMAGE_H

#include "render/figure.h"

/* Adds to `chosen` the figures in a list such as "ccdf,density", or all for NULL. */
hubtail_status hubtail_choose_figures(const hubtail_report *report, const char *names,
                                      GPtrArray *chosen, hubtail_error *err);

/* The caller releases the bytes with free(). */
hubtail_status hubtail_figure_svg(const hubtail_figure *figure, char **bytes, size_t *size,
                                  hubtail_error *err);

#endif
