#include <hubtail/degrees.h>

#include <math.h>
#include <stdlib.h>

#include <hubtail/distribution.h>

#include "analyses/fit/curves.h"
#include "core/binary_search.h"
#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"

enum { BINS_BETWEEN_POLLS = 1024 };

static void summarise(const hubtail_histogram *histogram, hubtail_degrees *degrees)
{
    long double sum = 0;
    for (size_t i = 0, length; (length = hubtail_next_stride(i, histogram->size));)
        for (size_t end = i + length; i < end; i++) {
            double value = histogram->values[i];
            sum += (long double)value * histogram->counts[i];
            if (value <= 0)
                *(value < 0 ? &degrees->negatives : &degrees->zeros) += histogram->counts[i];
        }
    degrees->mean = (double)(sum / histogram->total);
    degrees->has_poisson = histogram->integers && !degrees->negatives &&
                           histogram->values[histogram->size - 1] < HUBTAIL_MAX_COUNT;
}

/* Outside this range lies less than exp(-750) of the Poisson law, by Bernstein's inequality, and
 * that rounds to 0. */
static hubtail_interval poisson_range(double mean)
{
    double reach = 40 * sqrt(mean) + 500;
    return (hubtail_interval){mean - reach, mean + reach};
}

static hubtail_distribution poisson_on(double mean, double first, double last)
{
    return (hubtail_distribution){.family = HUBTAIL_POISSON,
                                  .discrete = true,
                                  .xmin = first,
                                  .xmax = last,
                                  .parameters = {mean}};
}

/* `tail` starts as zeros. The library's laws start at 1, so they give P(X >= x | X >= 1). */
static hubtail_status poisson_ccdf(const double *values, size_t size, double mean,
                                   const hubtail_run *run, double *tail, hubtail_error *err)
{
    hubtail_interval range = poisson_range(mean);
    size_t first = hubtail_count_up_to(values, size, fmax(range.low, 0));
    size_t end = hubtail_count_up_to(values, size, range.high);
    for (size_t i = 0, length; (length = hubtail_next_stride(i, first));)
        for (size_t stop = i + length; i < stop; i++)
            tail[i] = 1;
    if (end == first || hubtail_task_cancelled())
        return HUBTAIL_OK;
    hubtail_distribution law = poisson_on(mean, 1, INFINITY);
    hubtail_status status = hubtail_distribution_tail_probability(&law, values + first, end - first,
                                                                  run, tail + first, err);
    double positive = -expm1(-mean);
    for (size_t i = first; i < end; i++)
        tail[i] *= positive;
    return status;
}

hubtail_status hubtail_poisson_curve(double mean, hubtail_interval range, hubtail_curve *curve,
                                     hubtail_error *err)
{
    *curve = (hubtail_curve){0};
    curve->size = hubtail_poisson_grid(mean, range, curve->x);
    for (size_t i = 0; i < curve->size; i++)
        curve->density[i] = exp(hubtail_log_poisson(curve->x[i], mean));
    return poisson_ccdf(curve->x, curve->size, mean, NULL, curve->ccdf, err);
}

static hubtail_status make_ccdf(const hubtail_histogram *histogram, const hubtail_run *run,
                                hubtail_degrees *degrees, hubtail_error *err)
{
    degrees->ccdf = hubtail_allocate(histogram->size, sizeof(double));
    if (degrees->has_poisson)
        degrees->poisson_ccdf = hubtail_allocate_zeros(histogram->size, sizeof(double));
    if (!degrees->ccdf || (degrees->has_poisson && !degrees->poisson_ccdf))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the CCDF of %zu values",
                            histogram->size);
    uint64_t at_least = histogram->total;
    for (size_t i = 0, length; (length = hubtail_next_stride(i, histogram->size));)
        for (size_t end = i + length; i < end; at_least -= histogram->counts[i++])
            degrees->ccdf[i] = (double)at_least / (double)histogram->total;
    return degrees->has_poisson ? poisson_ccdf(histogram->values, histogram->size, degrees->mean,
                                               run, degrees->poisson_ccdf, err)
                                : HUBTAIL_OK;
}

/* P(first <= X <= last) is P(X = x) over P(X = x | first <= X <= last), taken at the likeliest x.
 * A difference of two tail probabilities would cancel below the mean. */
static hubtail_status poisson_mass(double mean, double first, double last, double *mass,
                                   hubtail_error *err)
{
    hubtail_interval range = poisson_range(mean);
    *mass = 0;
    if (last < range.low || first > range.high)
        return HUBTAIL_OK;
    double x = fmin(fmax(floor(mean), first), last), log_share = 0;
    hubtail_distribution law = poisson_on(mean, first, last);
    hubtail_status status =
        first == last ? HUBTAIL_OK
                      : hubtail_distribution_log_density(&law, &x, 1, NULL, &log_share, err);
    *mass = fmin(exp(hubtail_log_poisson(x, mean) - log_share), 1);
    return status;
}

static void place_edges(hubtail_log_bins *bins, size_t wanted, double bottom, double top,
                        bool integers)
{
    double start = log10(bottom), decades = log10(top) - start, low = bottom;
    for (size_t i = 1; i <= wanted; i++) {
        double edge = pow(10, start + decades * (double)i / (double)wanted);
        double high = i == wanted ? top : fmin(integers ? round(edge) : edge, top);
        if (high <= low)
            continue;
        double last = integers ? high - 1 : high;
        bins->low[bins->size] = low;
        bins->high[bins->size] = high;
        bins->centre[bins->size++] = last == low ? low : sqrt(low) * sqrt(last);
        low = high;
    }
}

static hubtail_status fill_bins(const hubtail_histogram *histogram, size_t next, double mean,
                                hubtail_log_bins *bins, hubtail_error *err)
{
    for (size_t i = 0; i < bins->size; i++) {
        if (i % BINS_BETWEEN_POLLS == 0 && hubtail_task_cancelled())
            return HUBTAIL_ECANCELLED;
        double low = bins->low[i], high = bins->high[i];
        while (next < histogram->size && (histogram->values[next] < high || i + 1 == bins->size)) {
            bins->counts[i] += histogram->counts[next++];
            if (next % HUBTAIL_STRIDE == 0 && hubtail_task_cancelled())
                return HUBTAIL_ECANCELLED;
        }
        bins->density[i] = (double)bins->counts[i] / (double)histogram->total / (high - low);
        if (!isfinite(bins->density[i]))
            return hubtail_fail(err, HUBTAIL_EDATA,
                                "the density at %g is too large to hold: rescale the values", low);
        if (!bins->poisson_density)
            continue;
        double mass;
        hubtail_status status = poisson_mass(mean, low, high - 1, &mass, err);
        if (status != HUBTAIL_OK)
            return status;
        bins->poisson_density[i] = mass / (high - low);
    }
    return HUBTAIL_OK;
}

static hubtail_status make_bins(const hubtail_histogram *histogram, size_t wanted,
                                hubtail_degrees *degrees, hubtail_error *err)
{
    hubtail_log_bins *bins = &degrees->bins;
    bins->low = hubtail_allocate(wanted, sizeof(double));
    bins->high = hubtail_allocate(wanted, sizeof(double));
    bins->centre = hubtail_allocate(wanted, sizeof(double));
    bins->counts = hubtail_allocate_zeros(wanted, sizeof(uint64_t));
    bins->density = hubtail_allocate(wanted, sizeof(double));
    if (degrees->has_poisson)
        bins->poisson_density = hubtail_allocate(wanted, sizeof(double));
    if (!bins->low || !bins->high || !bins->centre || !bins->counts || !bins->density ||
        (degrees->has_poisson && !bins->poisson_density))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu bins", wanted);

    double largest = histogram->values[histogram->size - 1];
    if (largest <= 0)
        return HUBTAIL_OK;
    size_t first = hubtail_count_up_to(histogram->values, histogram->size, 0);
    bool integers = histogram->integers && largest < HUBTAIL_MAX_COUNT;
    place_edges(bins, wanted, histogram->values[first], integers ? largest + 1 : largest, integers);
    return fill_bins(histogram, first, degrees->mean, bins, err);
}

typedef struct {
    const hubtail_histogram *histogram;
    const hubtail_degrees_options *options;
    const hubtail_run *run;
    hubtail_degrees *degrees;
} tabulation;

/* One task, so that it can be cancelled at any depth. */
static hubtail_status tabulate(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    const tabulation *job = context;
    summarise(job->histogram, job->degrees);
    hubtail_status status =
        job->options->ccdf ? make_ccdf(job->histogram, job->run, job->degrees, err) : HUBTAIL_OK;
    if (status == HUBTAIL_OK && job->options->log_bins)
        status = make_bins(job->histogram, job->options->log_bins, job->degrees, err);
    return status;
}

hubtail_status hubtail_degrees_new(const hubtail_histogram *histogram,
                                   const hubtail_degrees_options *options, const hubtail_run *run,
                                   hubtail_degrees **degrees, hubtail_error *err)
{
    if (options->log_bins > HUBTAIL_MAX_BINS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "%llu bins are more than the limit of %d",
                            (unsigned long long)options->log_bins, HUBTAIL_MAX_BINS);
    if (histogram->size == 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "there are no values");
    hubtail_degrees *result = calloc(1, sizeof *result);
    if (!result)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a degree distribution");

    hubtail_status status = hubtail_parallel_for(
        run, "tabulating", 1, 1, tabulate, &(tabulation){histogram, options, run, result}, err);
    if (status == HUBTAIL_OK)
        *degrees = result;
    else
        hubtail_degrees_free(result);
    return status;
}

void hubtail_degrees_free(hubtail_degrees *degrees)
{
    if (!degrees)
        return;
    free(degrees->ccdf);
    free(degrees->poisson_ccdf);
    free(degrees->bins.low);
    free(degrees->bins.high);
    free(degrees->bins.centre);
    free(degrees->bins.counts);
    free(degrees->bins.density);
    free(degrees->bins.poisson_density);
    free(degrees);
}
