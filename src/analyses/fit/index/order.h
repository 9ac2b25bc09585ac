/* A sample as the logarithms of its order statistics, largest first. */
#ifndef HUBTAIL_ANALYSES_FIT_INDEX_ORDER_H
#define HUBTAIL_ANALYSES_FIT_INDEX_ORDER_H

#include <hubtail/tail_index.h>

/* The kernel estimator weighs the spacing of rank i by i to this power. */
#define HUBTAIL_RANK_POWER 0.6

typedef struct {
    size_t n;
    size_t noisy_ones; /* how many of the last values are a 1 with noise */
    double *logs;
    double *rank_powers; /* of the ranks 1 to n */
} hubtail_order;

/* Free the order even if this fails. */
hubtail_status hubtail_order_init(hubtail_order *order, const hubtail_histogram *histogram,
                                  uint64_t seed, const hubtail_run *run, hubtail_error *err);
void hubtail_order_free(hubtail_order *order);

#endif
