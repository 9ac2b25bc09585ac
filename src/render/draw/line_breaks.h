/* Text as lines of a given width. No font is consulted, so a layout is the same on every machine:
 * the widths are generous guesses, and hold for whichever common sans-serif shows the text. */
#ifndef HUBTAIL_RENDER_DRAW_LINE_BREAKS_H
#define HUBTAIL_RENDER_DRAW_LINE_BREAKS_H

enum { HUBTAIL_MOST_LINES = 3, HUBTAIL_LINE_BYTES = 512 };

typedef struct {
    char lines[HUBTAIL_MOST_LINES][HUBTAIL_LINE_BYTES];
    int num_lines; /* at least 1 */
    double width;  /* of the widest, in points */
} hubtail_text_block;

/* The text is UTF-8, or NULL for none. What does not fit in `most_lines` gives way to an ellipsis,
 * and a control character, or one that XML forbids, to a question mark. */
hubtail_text_block hubtail_break_lines(const char *text, double width, int most_lines);

#endif
