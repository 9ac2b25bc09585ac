/* What figures are drawn on. Lengths are in points, and y grows downwards. */
#ifndef HUBTAIL_RENDER_DRAW_CANVAS_H
#define HUBTAIL_RENDER_DRAW_CANVAS_H

#include <stdbool.h>

typedef struct {
    double x, y;
} hubtail_point;

typedef struct {
    double left, top, width, height;
} hubtail_box;

/* How a path is filled and then stroked. Its corners are round. Colours are 0xRRGGBB. */
typedef struct {
    unsigned fill, stroke;
    double opacity; /* of the fill; 0 for none */
    double width;   /* of the stroke; 0 for none */
    bool round_ends;
    int num_dashes;
    const double *dashes;
} hubtail_ink;

typedef enum { HUBTAIL_AT_START, HUBTAIL_AT_MIDDLE, HUBTAIL_AT_END } hubtail_anchor;

/* One line of black text, as hubtail_break_lines() gives it. */
typedef struct {
    const char *text;
    const char *exponent; /* follows the text, small and raised; may be NULL */
    hubtail_point at;     /* on the baseline */
    hubtail_anchor anchor;
    bool bold, upwards;
} hubtail_text_line;

#define HUBTAIL_FONT_FAMILIES "Helvetica,Arial" /* or else any sans-serif */
#define HUBTAIL_FONT_SIZE 8.0
#define HUBTAIL_EXPONENT_SIZE 6.0
#define HUBTAIL_EXPONENT_RISE 3.4

typedef struct hubtail_canvas hubtail_canvas;

/* A format. A path is built by the first four and ended by paint(); no other call comes between. */
typedef struct {
    void (*move)(hubtail_canvas *canvas, hubtail_point to);
    void (*line)(hubtail_canvas *canvas, hubtail_point to);
    void (*close)(hubtail_canvas *canvas);
    void (*circle)(hubtail_canvas *canvas, hubtail_point centre, double radius);
    void (*paint)(hubtail_canvas *canvas, const hubtail_ink *ink);
    void (*text)(hubtail_canvas *canvas, const hubtail_text_line *line);
    /* What is drawn between these two is moved by `shift`, and cut off outside the box if there is
     * one. They nest. */
    void (*begin_group)(hubtail_canvas *canvas, hubtail_point shift, const hubtail_box *clip);
    void (*end_group)(hubtail_canvas *canvas);
} hubtail_back_end;

/* The first member of each back end's state. Without a back end nothing is drawn, which serves to
 * measure a layout. */
struct hubtail_canvas {
    const hubtail_back_end *back_end;
    bool has_path, pen_down;
};

/* Goes on from the last point or, if the pen is lifted, starts here. NaN is passed over. */
void hubtail_canvas_trace(hubtail_canvas *canvas, double x, double y);
void hubtail_canvas_lift(hubtail_canvas *canvas);
/* Joins the last point to the first, and lifts the pen. */
void hubtail_canvas_close(hubtail_canvas *canvas);

/* These add a whole shape to the path, or nothing if a number is NaN. */
void hubtail_canvas_segment(hubtail_canvas *canvas, double x1, double y1, double x2, double y2);
void hubtail_canvas_circle(hubtail_canvas *canvas, double x, double y, double radius);

void hubtail_canvas_paint(hubtail_canvas *canvas, hubtail_ink ink);
void hubtail_canvas_text(hubtail_canvas *canvas, hubtail_text_line line);
void hubtail_canvas_begin_group(hubtail_canvas *canvas, hubtail_point shift,
                                const hubtail_box *clip);
void hubtail_canvas_end_group(hubtail_canvas *canvas);

#endif
