/* Text in any script, in the machine's fonts. Pango would do this, but leaves threads running. */
#ifndef HUBTAIL_RENDER_DRAW_CAIRO_TEXT_H
#define HUBTAIL_RENDER_DRAW_CAIRO_TEXT_H

#include <cairo.h>

#include <hubtail/core.h>

/* The machine's fonts, in the order in which they are tried for a character. */
typedef struct hubtail_fonts hubtail_fonts;

/* The caller frees both, even if this fails. HUBTAIL_EIO if there is no font. */
hubtail_status hubtail_find_fonts(hubtail_fonts **regular, hubtail_fonts **bold,
                                  hubtail_error *err);
void hubtail_fonts_free(hubtail_fonts *fonts);

/* Draws a line from hubtail_break_lines(), starting at this point of its baseline, unless cr is
 * NULL. Returns its width, or NaN for lack of memory. */
double hubtail_show_text(cairo_t *cr, hubtail_fonts *fonts, const char *text, double size, double x,
                         double y);

#endif
