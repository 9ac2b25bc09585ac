#include "analyses/fit/classic/screen.h"

#include <math.h>

#include "core/math/special.h"
#include "core/math/vector_math.h"

enum { MAX_ITERATIONS = 6 };

/* Newton's method stops at this relative step, which leaves an error near its square. */
static const double LAST_STEP = 1e-5;
static const double FINE_SLACK = 1e-8, CLOSED_FORM_SLACK = 1e-14;
/* The zeta series moves a gap by under 4e-6 for x >= 0.6 |exponent| + 1.5. */
static const double ROUGH_SLACK = 1e-4;
/* With xmax, the sums cancel as z = rate * width nears 0, which moves a gap by under NOISE / z^2.
 */
static const double NOISE = 3e-14, LEAST_FALL = 1e-4;

/* What the likelihood equation needs of each lane. */
typedef struct {
    double mean_log[HUBTAIL_BATCH];
    double u[HUBTAIL_BATCH];     /* 1 / xmin, or 0 if continuous */
    double width[HUBTAIL_BATCH]; /* log(end / xmin), where the law stops short of `end` */
    double u_end;
} equations;

/* W(x) of distance.h, less its slope in the rate, and its curvature. */
HUBTAIL_INLINE hubtail_series zeta_moments(bool discrete, double rate, double u)
{
    double inverse = 1 / rate;
    hubtail_series c = discrete ? hubtail_zeta_series(rate + 1, u) : (hubtail_series){0};
    return (hubtail_series){inverse + c.value, inverse * inverse - c.slope,
                            2 * inverse * inverse * inverse + c.curvature};
}

/* One Newton step on 1 / mean log, which is nearly linear in the rate. Returns whether another is
 * needed. */
HUBTAIL_INLINE bool refine(bool discrete, bool bounded, const equations *restrict lanes,
                           hubtail_batch *restrict batch)
{
    double fall[HUBTAIL_BATCH];
    if (bounded) {
        for (size_t i = 0; i < HUBTAIL_BATCH; i++)
            fall[i] = -batch->rate[i] * lanes->width[i];
        hubtail_exp_array(fall, HUBTAIL_BATCH);
    }
    int64_t unsettled = 0;
    for (size_t i = 0; i < HUBTAIL_BATCH; i++) {
        double rate = batch->rate[i], u = lanes->u[i], width = bounded ? lanes->width[i] : 0;
        hubtail_series all = zeta_moments(discrete, rate, u);
        if (bounded) {
            hubtail_series end = zeta_moments(discrete, rate, lanes->u_end);
            all.value -= fall[i] * end.value;
            all.slope -= fall[i] * (end.slope + width * end.value);
            all.curvature -=
                fall[i] * (end.curvature + width * (2 * end.slope + width * end.value));
        }
        double scale = 1 / all.value, mean = all.slope * scale;
        double variance = all.curvature * scale - mean * mean;
        double step = (mean - lanes->mean_log[i]) * mean / (lanes->mean_log[i] * variance);
        batch->rate[i] = rate + step;
        batch->scale[i] = scale * (1 + step * (mean + step * (mean * mean - variance) / 2));

        /* Every test here fails on NaN. */
        double exponent = __builtin_fabs(rate + 1), z = __builtin_fabs(rate * width);
        bool usable = (u * (0.6 * exponent + 1.5) <= 1) & (bounded ? z > LEAST_FALL : rate > 0);
        bool settled = (__builtin_fabs(step) <= LAST_STEP * __builtin_fabs(rate)) |
                       (bounded & (__builtin_fabs(step * width) <= LAST_STEP));
        double slack = (u * hubtail_series_start(exponent) <= 1 ? FINE_SLACK : ROUGH_SLACK) +
                       (bounded ? NOISE / (z * z) : 0);
        batch->slack[i] = (usable & settled) ? slack : INFINITY;
        unsettled += usable & !settled;
    }
    return unsettled > 0;
}

/* Starts from the continuous law on the cells [k - 1/2, k + 1/2). With xmax, its equation is
 * Langevin's function, whose inverse is close to y (3 - y^2) / (1 - y^2). */
HUBTAIL_INLINE void solve(bool discrete, bool bounded, const equations *lanes, hubtail_batch *batch)
{
    for (size_t i = 0; i < HUBTAIL_BATCH; i++) {
        double mean = lanes->mean_log[i] + lanes->u[i] / 2;
        if (bounded) {
            double width = lanes->width[i] + (lanes->u[i] - lanes->u_end) / 2;
            double y = 1 - 2 * mean / width;
            batch->rate[i] = y * (3 - y * y) / ((1 + y) * mean);
        } else {
            batch->rate[i] = batch->scale[i] = 1 / mean;
        }
        batch->slack[i] = CLOSED_FORM_SLACK; /* unless it is refined */
        batch->beyond[i] = 0;
    }
    for (int i = 0; (discrete || bounded) && i < MAX_ITERATIONS; i++)
        if (!refine(discrete, bounded, lanes, batch))
            break;
    if (!bounded)
        return;
    for (size_t i = 0; i < HUBTAIL_BATCH; i++)
        batch->beyond[i] = -batch->rate[i] * lanes->width[i];
    hubtail_exp_array(batch->beyond, HUBTAIL_BATCH);
    for (size_t i = 0; i < HUBTAIL_BATCH; i++)
        batch->beyond[i] = hubtail_law_at_step(discrete, batch->rate[i], batch->scale[i], 0,
                                               batch->beyond[i], lanes->u_end)
                               .from;
}

/* Spare lanes repeat the last candidate. */
HUBTAIL_INLINE void gather(const double *column, size_t top, size_t stride, size_t count,
                           double *restrict lanes)
{
    if (stride == 1 && count == HUBTAIL_BATCH) {
        for (size_t i = 0; i < HUBTAIL_BATCH; i++)
            lanes[i] = column[top - i];
        return;
    }
    for (size_t i = 0; i < HUBTAIL_BATCH; i++)
        lanes[i] = column[top - (i < count ? i : count - 1) * stride];
}

HUBTAIL_INLINE uint32_t lanes_with_numbers(const double *lanes)
{
    uint64_t mask = 0;
    for (uint64_t i = 0; i < HUBTAIL_BATCH; i++)
        mask |= (uint64_t)!isnan(lanes[i]) << i;
    return (uint32_t)mask;
}

HUBTAIL_KERNEL(extern, hubtail_batch_fit,
               (const hubtail_procedure *procedure, const hubtail_steps *steps, size_t top,
                size_t stride, hubtail_batch *batch),
               (procedure, steps, top, stride, batch))
{
    bool discrete = procedure->discrete, bounded = isfinite(procedure->xmax);
    size_t count = top >= (HUBTAIL_BATCH - 1) * stride ? HUBTAIL_BATCH : top / stride + 1;
    batch->top = top;
    batch->stride = stride;
    batch->live = UINT32_MAX >> (HUBTAIL_BATCH - count);

    equations lanes;
    gather(steps->log, top, stride, count, batch->log);
    gather(steps->at_least, top, stride, count, batch->share);
    gather(steps->log_sum, top, stride, count, lanes.mean_log);
    if (procedure->binned)
        batch->live &= lanes_with_numbers(lanes.mean_log);
    if (discrete)
        gather(steps->value, top, stride, count, lanes.u);
    double end = procedure->xmax + discrete;
    double log_end = bounded ? hubtail_log_ratio(end, steps->reference) : 0;
    lanes.u_end = discrete ? 1 / end : 0;
    for (size_t i = 0; i < HUBTAIL_BATCH; i++) {
        batch->share[i] = 1 / batch->share[i];
        lanes.mean_log[i] *= batch->share[i];
        lanes.u[i] = discrete ? 1 / lanes.u[i] : 0;
        lanes.width[i] = log_end - batch->log[i];
    }

    /* Constant flags, so that each case compiles to its own vector loop. */
    if (discrete && bounded)
        solve(true, true, &lanes, batch);
    else if (discrete)
        solve(true, false, &lanes, batch);
    else if (bounded)
        solve(false, true, &lanes, batch);
    else
        solve(false, false, &lanes, batch);
}

/* A bit for each lane whose gap surely exceeds the bound. */
HUBTAIL_INLINE uint32_t lanes_past_bound(bool discrete, bool binned, const hubtail_batch *batch,
                                         const double *decay, double u, hubtail_step_tail counts,
                                         double bound)
{
    uint64_t past = 0;
    for (uint64_t i = 0; i < HUBTAIL_BATCH; i++) {
        hubtail_step_tail data = {counts.from * batch->share[i], counts.past * batch->share[i]};
        hubtail_step_tail law = hubtail_law_at_step(discrete, batch->rate[i], batch->scale[i],
                                                    batch->beyond[i], decay[i], u);
        law.past = binned ? law.from : law.past;
        past |= (uint64_t)(hubtail_gap(law, data) > bound + batch->slack[i]) << i;
    }
    return (uint32_t)past;
}

HUBTAIL_KERNEL(extern, hubtail_batch_probe,
               (const hubtail_procedure *procedure, const hubtail_steps *steps, size_t step,
                double bound, hubtail_batch *batch),
               (procedure, steps, step, bound, batch))
{
    /* The first lanes may start above the step. */
    size_t above = step >= batch->top ? 0 : (batch->top - step - 1) / batch->stride + 1;
    if (above >= HUBTAIL_BATCH || !(batch->live >> above))
        return;
    double decay[HUBTAIL_BATCH];
    for (size_t i = 0; i < HUBTAIL_BATCH; i++)
        decay[i] = -batch->rate[i] * (steps->log[step] - batch->log[i]);
    hubtail_exp_array(decay, HUBTAIL_BATCH);

    hubtail_step_tail counts = {steps->at_least[step], steps->past[step] + procedure->rank};
    double u = 1 / steps->value[step];
    uint32_t past =
        !procedure->discrete ? lanes_past_bound(false, false, batch, decay, 0, counts, bound)
        : procedure->binned  ? lanes_past_bound(true, true, batch, decay, u, counts, bound)
                             : lanes_past_bound(true, false, batch, decay, u, counts, bound);
    batch->live &= ~(past >> above << above);
}
