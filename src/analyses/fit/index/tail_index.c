#include <hubtail/tail_index.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analyses/fit/index/estimators.h"
#include "analyses/fit/index/threshold.h"
#include "core/error.h"
#include "core/memory.h"

static const hubtail_tail_estimate NO_ESTIMATE = {NAN, NAN, NAN, 0, NAN};

static void estimate_at(const hubtail_order *order, hubtail_estimator estimator, const uint64_t *k,
                        size_t count, hubtail_tail_estimate *estimates)
{
    hubtail_top_sums sums = {0};
    for (size_t i = 0; i < count; i++) {
        hubtail_top_sums_add(&sums, order->logs + sums.k, k[i] - sums.k, order->rank_powers);
        double xi = hubtail_xi_of(&sums, estimator);
        estimates[i] =
            (hubtail_tail_estimate){xi, xi <= 0 ? INFINITY : 1 + 1 / xi,
                                    xi > 0 ? hubtail_xi_se(estimator, xi, k[i]) / (xi * xi) : NAN,
                                    k[i], exp(order->logs[k[i]])};
    }
}

static hubtail_status estimate_all(const hubtail_order *order, uint64_t seed,
                                   const hubtail_run *run, hubtail_tail_index *result,
                                   hubtail_error *err)
{
    hubtail_error_curve *curves = hubtail_allocate(2, sizeof *curves);
    if (!curves)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the double bootstrap");
    hubtail_status status =
        hubtail_error_curves(order, HUBTAIL_SINGLE_PICKS, seed, run, curves, err);
    hubtail_tail_estimate pilot, estimate;
    uint64_t k = (uint64_t)sqrt((double)order->n);
    estimate_at(order, HUBTAIL_ESTIMATOR_MOMENTS, &k, 1, &pilot);
    for (hubtail_estimator i = 0; status == HUBTAIL_OK && i < HUBTAIL_NUM_ESTIMATORS; i++) {
        k = hubtail_choose_k(curves, i, order->n, pilot.xi);
        if (k == 0)
            continue;
        estimate_at(order, i, &k, 1, &estimate);
        if (!isnan(estimate.xi))
            result->estimates[i] = estimate;
    }
    free(curves);
    return status;
}

static hubtail_tail_class class_of(const hubtail_tail_estimate estimates[HUBTAIL_NUM_ESTIMATORS])
{
    double least = INFINITY;
    bool complete = true;
    for (size_t i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++) {
        least = fmin(least, estimates[i].xi);
        complete &= estimates[i].k > 0;
    }
    return least <= 0      ? HUBTAIL_TAIL_NOT_POWER_LAW
           : !complete     ? HUBTAIL_TAIL_UNDETERMINED
           : least <= 0.25 ? HUBTAIL_TAIL_HARDLY_POWER_LAW
           : least <= 0.5  ? HUBTAIL_TAIL_OTHER_POWER_LAW
                           : HUBTAIL_TAIL_DIVERGENT_SECOND_MOMENT;
}

hubtail_status hubtail_fit_tail_index(const hubtail_histogram *histogram, uint64_t seed,
                                      const hubtail_run *run, hubtail_tail_index *result,
                                      hubtail_error *err)
{
    hubtail_order order;
    hubtail_status status = hubtail_order_init(&order, histogram, seed, run, err);
    hubtail_tail_index made = {.n = order.n,
                               .noise = histogram->integers,
                               .estimates = {NO_ESTIMATE, NO_ESTIMATE, NO_ESTIMATE}};
    if (status == HUBTAIL_OK && order.n >= HUBTAIL_TAIL_INDEX_LEAST)
        status = estimate_all(&order, seed, run, &made, err);
    made.tail_class = class_of(made.estimates);
    if (status == HUBTAIL_OK)
        *result = made;
    hubtail_order_free(&order);
    return status;
}

hubtail_status hubtail_tail_index_at(const hubtail_histogram *histogram,
                                     hubtail_estimator estimator, uint64_t seed, const uint64_t *k,
                                     size_t count, const hubtail_run *run,
                                     hubtail_tail_estimate *estimates, hubtail_error *err)
{
    if ((unsigned)estimator >= HUBTAIL_NUM_ESTIMATORS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "there is no estimator %d", (int)estimator);
    for (size_t i = 0; i < count; i++)
        if (k[i] <= (i ? k[i - 1] : 0))
            return hubtail_fail(err, HUBTAIL_EINVAL,
                                "k must be positive and increasing, but k[%zu] is %" PRIu64, i,
                                k[i]);
    hubtail_order order;
    hubtail_status status = hubtail_order_init(&order, histogram, seed, run, err);
    if (status == HUBTAIL_OK && count > 0 && k[count - 1] >= order.n)
        status = hubtail_fail(err, HUBTAIL_EDATA,
                              "k must be less than the %zu positive values, not %" PRIu64, order.n,
                              k[count - 1]);
    if (status == HUBTAIL_OK)
        estimate_at(&order, estimator, k, count, estimates);
    hubtail_order_free(&order);
    return status;
}
