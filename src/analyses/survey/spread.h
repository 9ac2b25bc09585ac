/* A histogram of exponents, whose bins have edges at 2 and 3. */
#ifndef HUBTAIL_ANALYSES_SURVEY_SPREAD_H
#define HUBTAIL_ANALYSES_SURVEY_SPREAD_H

#include <hubtail/core.h>

/* Bins of a quarter, from 1 to 7. */
enum { HUBTAIL_SPREAD_BINS = 24 };

/* Start it as all zeros. */
typedef struct {
    double counts[HUBTAIL_SPREAD_BINS];
    size_t used;     /* the bins up to the last with a count */
    uint64_t beyond; /* exponents that no bin holds */
} hubtail_spread;

/* Where a bin starts. */
double hubtail_spread_edge(size_t bin);

void hubtail_spread_add(hubtail_spread *spread, double exponent);

#endif
