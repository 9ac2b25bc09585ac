#include "grow/degree_likelihood.h"

#include <math.h>

#include "core/search.h"
#include "core/solve.h"

hubtail_degree_sample hubtail_degree_sample_of(const hubtail_histogram *degrees, double m,
                                               bool directed)
{
    double least = directed ? 0 : m;
    size_t first = hubtail_count_below(degrees->values, degrees->size, least);
    hubtail_degree_sample sample = {.values = degrees->values + first,
                                    .counts = degrees->counts + first,
                                    .size = degrees->size - first,
                                    .m = m,
                                    .least = least,
                                    .birth_weight = directed ? 1 : m};
    for (size_t i = 0; i < sample.size; i++)
        sample.n += (double)sample.counts[i];
    return sample;
}

hubtail_linear_rate hubtail_sample_rate(const hubtail_degree_sample *sample, double alpha)
{
    return hubtail_linear_rate_of(sample->m, alpha, sample->birth_weight);
}

double hubtail_degree_loglik(const hubtail_degree_sample *sample, double alpha)
{
    hubtail_linear_rate rate = hubtail_sample_rate(sample, alpha);
    double sum = 0;
    for (size_t i = 0; i < sample->size; i++)
        sum += (double)sample->counts[i] *
               hubtail_linear_log_mass(rate, sample->values[i] - sample->least);
    return sum / sample->n;
}

/* By differences, since the digamma functions of the derivative cancel as alpha nears 0. */
hubtail_degree_score hubtail_degree_score_at(const hubtail_degree_sample *sample, double alpha)
{
    double low = fmax(0, alpha - 1e-6), high = fmin(1, alpha + 1e-6);
    hubtail_linear_rate below = hubtail_sample_rate(sample, low),
                        above = hubtail_sample_rate(sample, high);
    hubtail_degree_score total = {0};
    for (size_t i = 0; i < sample->size; i++) {
        double gained = sample->values[i] - sample->least;
        double share = (double)sample->counts[i] / sample->n;
        double score =
            (hubtail_linear_log_mass(above, gained) - hubtail_linear_log_mass(below, gained)) /
            (high - low);
        total.mean += share * score;
        total.mean_square += share * score * score;
    }
    return total;
}

double hubtail_degree_ks(const hubtail_degree_sample *sample, double alpha)
{
    hubtail_linear_rate rate = hubtail_sample_rate(sample, alpha);
    double left = sample->n, largest = 0;
    for (size_t i = 0; i < sample->size; i++) {
        double gained = sample->values[i] - sample->least;
        double ccdf = exp(hubtail_linear_log_ccdf(rate, gained));
        largest = fmax(largest, fabs(left / sample->n - ccdf));
        left -= (double)sample->counts[i];
        double beyond = ccdf - ccdf / (1 + rate.base + rate.slope * gained);
        largest = fmax(largest, fabs(left / sample->n - beyond));
    }
    return largest;
}

typedef struct {
    const hubtail_degree_sample *sample;
    double tilt, level, side;
} search;

static double descent(double alpha, void *context, double *slope)
{
    (void)slope;
    const search *goal = context;
    return goal->tilt - hubtail_degree_score_at(goal->sample, alpha).mean;
}

double hubtail_likeliest_alpha(const hubtail_degree_sample *sample, double tilt)
{
    search goal = {.sample = sample, .tilt = tilt};
    if (descent(1, &goal, NULL) <= 0)
        return 1;
    if (descent(0, &goal, NULL) >= 0)
        return 0;
    return hubtail_solve_increasing(descent, &goal, 0, 1, 0.5, 1e-8);
}

/* Increases on the side of the maximum that is searched. */
static double shortfall(double alpha, void *context, double *slope)
{
    (void)slope;
    const search *goal = context;
    return goal->side *
           (goal->level - hubtail_degree_loglik(goal->sample, alpha) + goal->tilt * alpha);
}

static double reach_towards(double end, double best, search goal)
{
    goal.side = end > best ? 1 : -1;
    if (goal.side * shortfall(end, &goal, NULL) <= 0)
        return end;
    return hubtail_solve_increasing(shortfall, &goal, fmin(best, end), fmax(best, end),
                                    (best + end) / 2, 1e-9);
}

hubtail_interval hubtail_likely_alphas(const hubtail_degree_sample *sample, double tilt,
                                       double drop)
{
    double best = hubtail_likeliest_alpha(sample, tilt);
    search goal = {.sample = sample,
                   .tilt = tilt,
                   .level = hubtail_degree_loglik(sample, best) - tilt * best - drop};
    return (hubtail_interval){reach_towards(0, best, goal), reach_towards(1, best, goal)};
}
