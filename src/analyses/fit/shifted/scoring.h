/* Maximum likelihood for a law on cells, by Fisher's scoring. */
#ifndef HUBTAIL_ANALYSES_FIT_SHIFTED_SCORING_H
#define HUBTAIL_ANALYSES_FIT_SHIFTED_SCORING_H

#include "analyses/fit/shifted/laws.h"

typedef struct {
    double a, b;
    double deviance; /* twice the log-likelihood that is lost against the counts' own shares */
} hubtail_cell_law_fit;

/* Each climbs until a step would lower the deviance by less than `enough` times (1 + deviance). */
hubtail_cell_law_fit hubtail_cell_law_best(hubtail_cell_law law, const hubtail_cell_tail *tail,
                                           double enough);

/* The best among the positive multiples of (a, b), from those. */
hubtail_cell_law_fit hubtail_cell_law_best_multiple(hubtail_cell_law law,
                                                    const hubtail_cell_tail *tail, double a,
                                                    double b, double enough);

/* The best with b = 0. */
hubtail_cell_law_fit hubtail_cell_law_best_unbent(hubtail_cell_law law,
                                                  const hubtail_cell_tail *tail, double enough);

#endif
