#include "analyses/grow/theory/degree_likelihood.h"

#include <math.h>

#include "core/binary_search.h"

/* The law is a product, which is quicker than its closed form across gaps of up to this. */
enum { LEAP = 100 };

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

static double rate_at(hubtail_linear_rate rate, double gained)
{
    return rate.base + rate.slope * gained;
}

/* By differences, since the digamma functions of the derivative cancel as alpha nears 0. */
static double log_ccdf_change(const hubtail_degree_sample *sample, double alpha, double gained)
{
    double low = fmax(0, alpha - 1e-6), high = fmin(1, alpha + 1e-6);
    return (hubtail_linear_log_ccdf(hubtail_sample_rate(sample, high), gained) -
            hubtail_linear_log_ccdf(hubtail_sample_rate(sample, low), gained)) /
           (high - low);
}

/* The rate is linear in alpha. */
hubtail_degree_score hubtail_degree_score_at(const hubtail_degree_sample *sample, double alpha)
{
    hubtail_linear_rate rate = hubtail_sample_rate(sample, alpha),
                        change = hubtail_sample_rate(sample, 1);
    change.base -= sample->m;
    hubtail_degree_score total = {0};
    double at = 0, of_ccdf = 0;
    for (size_t i = 0; i < sample->size; i++) {
        double gained = sample->values[i] - sample->least;
        if (gained - at > LEAP) {
            at = gained;
            of_ccdf = log_ccdf_change(sample, alpha, gained);
        }
        while (at < gained) {
            of_ccdf += rate_at(change, at) / (rate_at(rate, at) * (1 + rate_at(rate, at)));
            at++;
        }
        double score = of_ccdf - rate_at(change, at) / (1 + rate_at(rate, at));
        total.mean += (double)sample->counts[i] * score;
        total.mean_square += (double)sample->counts[i] * score * score;
    }
    return (hubtail_degree_score){total.mean / sample->n, total.mean_square / sample->n};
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
        double beyond = ccdf - ccdf / (1 + rate_at(rate, gained));
        largest = fmax(largest, fabs(left / sample->n - beyond));
        if (fmax(left / sample->n, beyond) <= largest) /* no later gap can be as large */
            break;
    }
    return largest;
}

double hubtail_solve_for_alpha(hubtail_function *increasing, void *context, double low, double high)
{
    double slope;
    if (increasing(high, context, &slope) <= 0)
        return high;
    if (increasing(low, context, &slope) >= 0)
        return low;
    return hubtail_find_root(increasing, context, low, high, (low + high) / 2, 1e-8);
}

static double descent(double alpha, void *sample, double *slope)
{
    (void)slope;
    return -hubtail_degree_score_at(sample, alpha).mean;
}

double hubtail_likeliest_alpha(const hubtail_degree_sample *sample)
{
    return hubtail_solve_for_alpha(descent, (void *)sample, 0, 1);
}
