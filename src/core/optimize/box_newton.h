/* The peak of a smooth function of a few bounded parameters, from its values alone. */
#ifndef HUBTAIL_CORE_OPTIMIZE_BOX_NEWTON_H
#define HUBTAIL_CORE_OPTIMIZE_BOX_NEWTON_H

#include <hubtail/core.h>

enum { HUBTAIL_BOX_SIDES = 5 };

/* A change of 1 in a parameter should be a large one, as in a logarithm. */
typedef struct {
    double (*height)(const double *x, void *context);
    void *context;
    hubtail_interval sides[HUBTAIL_BOX_SIDES]; /* one of no width holds its parameter */
} hubtail_box;

typedef struct {
    double x[HUBTAIL_BOX_SIDES], height;
    double se[HUBTAIL_BOX_SIDES]; /* by the curvature; 0 for a parameter that is held */
} hubtail_box_peak;

/* Newton's method, from peak->x, until a step should gain less than `enough`. */
void hubtail_maximise_in_box(const hubtail_box *box, double enough, hubtail_box_peak *peak);

#endif
