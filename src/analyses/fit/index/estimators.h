/* The estimators, as functions of running sums over the k largest logarithms. */
#ifndef HUBTAIL_ANALYSES_FIT_INDEX_ESTIMATORS_H
#define HUBTAIL_ANALYSES_FIT_INDEX_ESTIMATORS_H

#include "analyses/fit/index/order.h"

/* Start from all zeros. With d(i) the gap between the logarithms of ranks i and i + 1: */
typedef struct {
    size_t k;
    double excess[3];     /* the powers 1 to 3 of the excesses over the logarithm of rank k + 1 */
    double odd[4];        /* i^(1 + 2j) d(i) */
    double fractional[4]; /* i^(HUBTAIL_RANK_POWER + 2j) d(i) */
} hubtail_top_sums;

/* Takes in `count` more logarithms. logs[0] has rank k + 1, and logs[count] is read too. */
void hubtail_top_sums_add(hubtail_top_sums *sums, const double *logs, size_t count,
                          const double *rank_powers);

/* Logarithms from that of rank k + 1 down to one `drop` lower, which is the next threshold. */
typedef struct {
    double drop;
    double excess[3]; /* the means of the powers 1 to 3 of their excesses over it */
} hubtail_log_block;

/* Takes in `count` draws from the block, which are few beside k. It leaves out their scatter about
 * the block's means, so the sums' variances are off by a share of order (count / k)^2. */
void hubtail_top_sums_add_block(hubtail_top_sums *sums, const hubtail_log_block *block,
                                size_t count);

/* NaN where undefined. */
double hubtail_xi_of(const hubtail_top_sums *sums, hubtail_estimator estimator);

/* The standard error at a fixed k, if the k largest values follow a power law with this xi > 0. */
double hubtail_xi_se(hubtail_estimator estimator, double xi, uint64_t k);

/* For each estimator, the difference between it and a twin with the same limit. Its mean square
 * is least at a k of the same order as is the estimator's error. NaN where undefined. */
void hubtail_contrasts_of(const hubtail_top_sums *sums, double contrasts[HUBTAIL_NUM_ESTIMATORS]);

#endif
