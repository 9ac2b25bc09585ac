/* The peak of a function of one variable, from its values alone. The search stops by those values,
 * so it need not know how wide a peak is, and it ends on a plateau. */
#ifndef HUBTAIL_CORE_OPTIMIZE_LINE_MAXIMUM_H
#define HUBTAIL_CORE_OPTIMIZE_LINE_MAXIMUM_H

#include <hubtail/core.h>

typedef struct {
    double (*height)(double x, void *context);
    void *context;
    double flat; /* heights closer than this count as equal */
    double step; /* a first step */
} hubtail_curve;

typedef struct {
    double x, height;
} hubtail_point;

/* The peak of a curve that has one in `range`. An end that is as high as the peak wins. */
hubtail_point hubtail_maximise_on_line(const hubtail_curve *curve, hubtail_interval range,
                                       double guess);

/* The peak next to the highest of n >= 1 points, which are in order and include both ends. */
hubtail_point hubtail_maximise_among(const hubtail_curve *curve, const hubtail_point *points,
                                     size_t n);

#endif
