/* A figure as data. All its text is plain, and is never read as markup. */
#ifndef HUBTAIL_RENDER_FIGURE_H
#define HUBTAIL_RENDER_FIGURE_H

#include <glib.h>

#include <hubtail/report.h>

#include "render/json_value.h"

typedef enum {
    HUBTAIL_LINEAR,
    HUBTAIL_WHOLE /* linear, with whole ticks */,
    HUBTAIL_LOG,
    HUBTAIL_DATES /* linear, in seconds from 1970 in UTC, with ticks from the calendar */
} hubtail_scale;

typedef struct {
    const char *label;
    hubtail_scale scale;
    hubtail_interval range;        /* shown exactly; if its ends are equal, the series set it */
    bool reversed;                 /* values grow leftwards or downwards */
    const char *const *categories; /* NULL, or names for 0, 1, 2, ... that end with NULL */
} hubtail_axis;

/* Each kind, with the columns that it reads. */
typedef enum {
    HUBTAIL_POINTS,   /* x, y; with low and high, each has a vertical interval */
    HUBTAIL_RANGES,   /* x, y; low and high give each a horizontal interval */
    HUBTAIL_LINE,     /* x, y, in order of x; it breaks where a point cannot be shown */
    HUBTAIL_BAND,     /* x, low, high, in order of x */
    HUBTAIL_AREA,     /* x, y: the corners of a filled outline */
    HUBTAIL_BARS,     /* low to high along x, and y tall */
    HUBTAIL_CELLS,    /* x, y are the centres, and `low` sets the shade */
    HUBTAIL_SEGMENTS, /* from x, y to low, high */
    HUBTAIL_MARKS,    /* x, y: white circles for what was observed, drawn even on an axis */
    HUBTAIL_RULES     /* x alone for upright lines, or y alone for level ones */
} hubtail_series_kind;

/* Each has a colour that colour-blind readers can tell, and a dash or marker that survives in grey.
 * Those from HUBTAIL_STYLE_RIVAL up to the second fit's are for rivals. */
enum {
    HUBTAIL_STYLE_DATA,
    HUBTAIL_STYLE_FIT,
    HUBTAIL_STYLE_GUIDE,
    HUBTAIL_STYLE_RIVAL,
    HUBTAIL_STYLE_SECOND_FIT = 9,
    HUBTAIL_NUM_STYLES
};

typedef struct {
    hubtail_series_kind kind;
    const char *label; /* for the legend; NULL to stay out of it */
    unsigned style;
    size_t size;
    const double *x, *y, *low, *high;
    bool follows;                   /* it is cut off at the axes, and does not widen them */
    double cell_width, cell_height; /* of HUBTAIL_CELLS */
} hubtail_series;

typedef struct {
    const char *name;    /* one word, for choosing it */
    const char *title;   /* a few words above it; may be NULL */
    const char *caption; /* sentences for a page */
    hubtail_axis x, y;   /* one without a label or categories is not drawn */
    GArray *series;      /* of hubtail_series, drawn in order */
    GPtrArray *owned;
    bool incomplete; /* for lack of memory: drawing it is then an error */
} hubtail_figure;

/* Copies the first five members. The figure lasts as long as the report. */
hubtail_figure *hubtail_figure_add(hubtail_report *report, hubtail_figure figure);
void hubtail_figure_free(void *figure);

/* Joins the two with a space. Either may be the old caption. */
void hubtail_figure_recaption(hubtail_figure *figure, const char *first, const char *second);

/* Room in which to prepare a series whose length follows the input; release it with g_free(). If
 * this is NULL, the figure is now incomplete and the caller need only return. */
double *hubtail_figure_scratch(hubtail_figure *figure, size_t count);

/* Copies the series, less the rows that its axes cannot show and, of a long one, the points that
 * would hide each other. O(size). */
void hubtail_series_add(hubtail_figure *figure, hubtail_series series);

json_t *hubtail_figure_json(const hubtail_figure *figure);

#endif
