#include "analyses/fit/index/estimators.h"

#include <math.h>

#include "core/simd.h"

enum { EXCESS = 0, ODD = 3, FRACTIONAL = 7, NUM_SUMS = 11 };

HUBTAIL_INLINE void add_terms(double sums[NUM_SUMS][HUBTAIL_LANES], size_t lane, double excess,
                              double gap, double rank, double rank_power)
{
    double square = rank * rank, odd = rank * gap, fractional = rank_power * gap;
    sums[EXCESS][lane] += excess;
    sums[EXCESS + 1][lane] += excess * excess;
    sums[EXCESS + 2][lane] += excess * excess * excess;
#pragma GCC unroll 4
    for (size_t j = 0; j < 4; j++) {
        sums[ODD + j][lane] += odd;
        sums[FRACTIONAL + j][lane] += fractional;
        odd *= square;
        fractional *= square;
    }
}

HUBTAIL_KERNEL(static, sum_stretch,
               (const double *logs, size_t count, double first_rank, const double *rank_powers,
                double totals[NUM_SUMS]),
               (logs, count, first_rank, rank_powers, totals))
{
    static const double offsets[HUBTAIL_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    double sums[NUM_SUMS][HUBTAIL_LANES] = {{0}}, rest[NUM_SUMS][HUBTAIL_LANES];
    double threshold = logs[count];
    size_t i = 0;
    for (; i + HUBTAIL_LANES <= count; i += HUBTAIL_LANES) {
#pragma omp simd
        for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
            add_terms(sums, lane, logs[i + lane] - threshold, logs[i + lane] - logs[i + lane + 1],
                      first_rank + offsets[lane], rank_powers[i + lane]);
        first_rank += HUBTAIL_LANES;
    }
    /* The remainder has sums of its own, so that all of them stay in registers. */
#pragma GCC unroll 11
    for (size_t j = 0; j < NUM_SUMS; j++)
        rest[j][0] = hubtail_sum_lanes(sums[j]);
    for (; i < count; i++)
        add_terms(rest, 0, logs[i] - threshold, logs[i] - logs[i + 1], first_rank++,
                  rank_powers[i]);
#pragma GCC unroll 11
    for (size_t j = 0; j < NUM_SUMS; j++)
        totals[j] = rest[j][0];
}

static void absorb(hubtail_top_sums *sums, double drop, const double added[NUM_SUMS], size_t count)
{
    /* Each earlier excess grows as the threshold drops. No term is negative, so none cancel. */
    double k = (double)sums->k, *excess = sums->excess;
    excess[2] += drop * (3 * excess[1] + drop * (3 * excess[0] + drop * k)) + added[EXCESS + 2];
    excess[1] += drop * (2 * excess[0] + drop * k) + added[EXCESS + 1];
    excess[0] += drop * k + added[EXCESS];
    for (size_t j = 0; j < 4; j++) {
        sums->odd[j] += added[ODD + j];
        sums->fractional[j] += added[FRACTIONAL + j];
    }
    sums->k += count;
}

void hubtail_top_sums_add(hubtail_top_sums *sums, const double *logs, size_t count,
                          const double *rank_powers)
{
    double added[NUM_SUMS];
    sum_stretch(logs, count, (double)sums->k + 1, rank_powers + sums->k, added);
    absorb(sums, logs[0] - logs[count], added, count);
}

/* The sum of i^p d(i) is the integral of rank^p over the drop, here expanded about the mean rank.
 */
void hubtail_top_sums_add_block(hubtail_top_sums *sums, const hubtail_log_block *block,
                                size_t count)
{
    double n = (double)count, drop = block->drop, added[NUM_SUMS];
    for (size_t j = 0; j < 3; j++)
        added[EXCESS + j] = n * block->excess[j];
    double rank = (double)sums->k + (drop > 0 ? added[EXCESS] / drop : 0);
    double bend = n * n / (24 * rank * rank);
    double odd = drop * rank, fractional = drop * pow(rank, HUBTAIL_RANK_POWER);
    for (int j = 0; j < 4; j++) {
        double p = 1 + 2 * j, q = HUBTAIL_RANK_POWER + 2 * j;
        added[ODD + j] = odd * (1 + p * (p - 1) * bend);
        added[FRACTIONAL + j] = fractional * (1 + q * (q - 1) * bend);
        odd *= rank * rank;
        fractional *= rank * rank;
    }
    absorb(sums, drop, added, count);
}

/* 1 / (1 - ratio), for a ratio of moments that is 1 but for rounding if the excesses are equal. */
static double over_spread(double ratio)
{
    return 1 - ratio > 1e-10 ? 1 / (1 - ratio) : NAN;
}

/* Dekkers, Einmahl and de Haan's estimator. */
static double moments_xi(const hubtail_top_sums *sums)
{
    double mean = sums->excess[0] / (double)sums->k;
    return mean + 1 - 0.5 * over_spread(mean * sums->excess[0] / sums->excess[1]);
}

static double third_moments_xi(const hubtail_top_sums *sums)
{
    double second = sums->excess[1] / (double)sums->k;
    return sqrt(second / 2) + 1 - 2.0 / 3 * over_spread(sums->excess[0] * second / sums->excess[2]);
}

/* The coefficients of 1, u^2, u^4 and u^6 in kernels that integrate to 1 over (0, 1). */
static const double BIWEIGHT[4] = {15.0 / 8, -30.0 / 8, 15.0 / 8, 0};
static const double TRIWEIGHT[4] = {35.0 / 16, -105.0 / 16, 105.0 / 16, -35.0 / 16};

/* Groeneboom, Lopuhaa and de Wolf's estimator. With u = i / (k + 1) and a the rank power, it is
 * sum u K(u) d(i) - 1 + sum (u^(1 + a) K(u))' d(i) / sum u^a K(u) d(i). */
static double kernel_xi(const hubtail_top_sums *sums, const double kernel[4])
{
    double step = 1 / (double)(sums->k + 1), scale = 1, positive = 0, level = 0, slope = 0;
    for (int j = 0; j < 4; j++) {
        positive += kernel[j] * scale * sums->odd[j];
        level += kernel[j] * scale * sums->fractional[j];
        slope += kernel[j] * scale * sums->fractional[j] * (1 + HUBTAIL_RANK_POWER + 2 * j);
        scale *= step * step;
    }
    return level > 0 ? positive * step - 1 + slope / level : NAN;
}

double hubtail_xi_of(const hubtail_top_sums *sums, hubtail_estimator estimator)
{
    if (estimator == HUBTAIL_ESTIMATOR_HILL)
        return sums->excess[0] > 0 ? sums->excess[0] / (double)sums->k : NAN;
    return estimator == HUBTAIL_ESTIMATOR_MOMENTS ? moments_xi(sums) : kernel_xi(sums, BIWEIGHT);
}

/* The i d(i) / xi are independent exponentials, and to first order the estimate is their mean with
 * the weights w(u) = xi K(u) + (u^a K(u))' / integral of u^(a - 1) K(u). This is the integral of
 * w^2 from half a step, as w is a sum of powers of u. */
static double kernel_variance(double xi, uint64_t k)
{
    enum { TERMS = 6 };
    double level = 0, factor[TERMS], power[TERMS], variance = 0;
    for (int j = 0; j < TERMS / 2; j++)
        level += BIWEIGHT[j] / (HUBTAIL_RANK_POWER + 2 * j);
    for (int j = 0; j < TERMS / 2; j++) {
        factor[j] = xi * BIWEIGHT[j];
        power[j] = 2 * j;
        factor[TERMS / 2 + j] = BIWEIGHT[j] * (HUBTAIL_RANK_POWER + 2 * j) / level;
        power[TERMS / 2 + j] = HUBTAIL_RANK_POWER + 2 * j - 1;
    }
    for (int i = 0; i < TERMS; i++)
        for (int j = 0; j < TERMS; j++) {
            double rise = power[i] + power[j] + 1;
            variance += factor[i] * factor[j] * (1 - pow(0.5 / (double)(k + 1), rise)) / rise;
        }
    return variance;
}

double hubtail_xi_se(hubtail_estimator estimator, double xi, uint64_t k)
{
    double variance = estimator == HUBTAIL_ESTIMATOR_HILL      ? xi * xi
                      : estimator == HUBTAIL_ESTIMATOR_MOMENTS ? 1 + xi * xi
                                                               : kernel_variance(xi, k);
    return sqrt(variance / (double)k);
}

void hubtail_contrasts_of(const hubtail_top_sums *sums, double contrasts[HUBTAIL_NUM_ESTIMATORS])
{
    double k = (double)sums->k, mean = sums->excess[0] / k;
    contrasts[HUBTAIL_ESTIMATOR_HILL] = sums->excess[1] / k - 2 * mean * mean;
    contrasts[HUBTAIL_ESTIMATOR_MOMENTS] = moments_xi(sums) - third_moments_xi(sums);
    contrasts[HUBTAIL_ESTIMATOR_KERNEL] = kernel_xi(sums, BIWEIGHT) - kernel_xi(sums, TRIWEIGHT);
}
