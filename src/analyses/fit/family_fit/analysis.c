#include "analyses/fit/family_fit/analysis.h"

#include <stdlib.h>

#include "analyses/fit/analysis.h"
#include "analyses/fit/family_fit/uncertainty.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"

/* A search that keeps less than this share of the values has retreated. */
static const double RETREAT = 0.1;

static hubtail_status check_family(const hubtail_family_search *search, hubtail_error *err)
{
    if (search->family == HUBTAIL_POISSON)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the poisson family cannot be the main model");
    if (search->family == HUBTAIL_YULE && !search->procedure.discrete)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "the yule family is for integers only, and this fit is continuous");
    return HUBTAIL_OK;
}

/* Release data.at_least even after a failure. */
static hubtail_status pose(const hubtail_histogram *histogram, hubtail_family_problem *problem,
                           hubtail_error *err)
{
    hubtail_slice slice;
    hubtail_status status = hubtail_procedure_make(histogram, &problem->options->power_law,
                                                   &problem->search.procedure, &slice, err);
    if (status == HUBTAIL_OK)
        status = check_family(&problem->search, err);
    if (status != HUBTAIL_OK)
        return status;
    double *x = histogram->values + slice.first;
    problem->data = (hubtail_groups){slice.size,
                                     x,
                                     x,
                                     x,
                                     histogram->counts + slice.first,
                                     hubtail_allocate(slice.size + 1, sizeof(double))};
    if (!problem->data.at_least)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to fit %zu values", slice.size);
    return HUBTAIL_OK;
}

static hubtail_status search_data(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    hubtail_family_problem *problem = context;
    hubtail_groups_accumulate(&problem->data);
    hubtail_status status =
        hubtail_family_best(&problem->search, &problem->data, 0, &problem->best, err);
    if (status == HUBTAIL_OK && isinf(problem->best.ks))
        return hubtail_fail(err, HUBTAIL_ELIMIT,
                            "the %s fit to values near %g is beyond the range of double precision; "
                            "change their units",
                            hubtail_family_name(problem->search.family), problem->data.x[0]);
    return status;
}

static hubtail_status find_normaliser(hubtail_family_fit *result, hubtail_error *err)
{
    hubtail_distribution law = result->law;
    if (result->fit.at_power_law_limit && law.family == HUBTAIL_LOGNORMAL)
        law = (hubtail_distribution){.family = HUBTAIL_POWER_LAW,
                                     .xmin = hubtail_bin_start(&law, law.xmin),
                                     .xmax = hubtail_bins_end(&law),
                                     .parameters = {result->fit.limit_exponent}};
    return hubtail_distribution_log_normaliser(&law, &result->log_normaliser, err);
}

static hubtail_standing standing_of(double ratio)
{
    if (fabs(ratio) <= HUBTAIL_FAMILY_LEAD)
        return HUBTAIL_STANDING_UNDECIDED;
    return ratio < 0 ? HUBTAIL_STANDING_BETTER : HUBTAIL_STANDING_WORSE;
}

/* A rival that is out of range leaves the rest standing. */
static hubtail_status compare_with(const hubtail_histogram *histogram, hubtail_family family,
                                   const hubtail_run *run, hubtail_family_fit *result,
                                   hubtail_error *err)
{
    hubtail_alternative rival = {.ratio = 0};
    hubtail_status status = family == HUBTAIL_POWER_LAW
                                ? HUBTAIL_OK
                                : hubtail_alternative_fit(histogram, &result->power_law, family,
                                                          result->law.binning, run, &rival, err);
    double ratio = rival.ratio - result->fit.ratio;
    result->rivals[family].ratio = status == HUBTAIL_OK ? ratio : NAN;
    result->rivals[family].standing = status != HUBTAIL_OK       ? HUBTAIL_STANDING_FAILED
                                      : rival.at_power_law_limit ? HUBTAIL_STANDING_NO_RIVAL
                                                                 : standing_of(ratio);
    return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
}

static bool is_rival(const hubtail_family_fit *result, hubtail_family family)
{
    return family != result->fit.distribution.family &&
           (family == HUBTAIL_POWER_LAW || hubtail_is_alternative(family, result->law.discrete));
}

static hubtail_status compare(const hubtail_histogram *histogram,
                              const hubtail_family_problem *problem, const hubtail_run *run,
                              hubtail_family_fit *result, hubtail_error *err)
{
    const hubtail_family_search *search = &problem->search;
    result->law = problem->best.model.law;
    result->ks = problem->best.ks;
    hubtail_power_law_options same_tail = problem->options->power_law;
    same_tail.xmin = (hubtail_interval){result->law.xmin, result->law.xmin};
    hubtail_status status =
        hubtail_power_law_fit(histogram, &same_tail, run, &result->power_law, err);
    if (status == HUBTAIL_OK)
        status = hubtail_alternative_fit(histogram, &result->power_law, search->family,
                                         search->binning, run, &result->fit, err);
    for (hubtail_family family = 0; status == HUBTAIL_OK && family < HUBTAIL_NUM_FAMILIES; family++)
        if (is_rival(result, family) &&
            (family == HUBTAIL_POWER_LAW || problem->options->compare[family]))
            status = compare_with(histogram, family, run, result, err);
    result->retreated = (double)result->power_law.n_tail < RETREAT * problem->data.at_least[0];
    return status == HUBTAIL_OK ? find_normaliser(result, err) : status;
}

typedef struct {
    const hubtail_family_problem *problem;
    hubtail_interval *parameters;
} widening;

static hubtail_status widen(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker, (void)item;
    const widening *job = context;
    return hubtail_family_profile(job->problem, job->parameters, err);
}

static void include(hubtail_interval *interval, double estimate)
{
    *interval = (hubtail_interval){fmin(interval->low, estimate), fmax(interval->high, estimate)};
}

static hubtail_status find_intervals(const hubtail_family_problem *problem, uint64_t resamples,
                                     const hubtail_run *run, hubtail_family_fit *result,
                                     hubtail_error *err)
{
    hubtail_interval *parameters = result->intervals.parameters;
    hubtail_status status =
        hubtail_family_resample(problem, resamples, run, &result->intervals, err);
    if (status != HUBTAIL_OK || result->intervals.resamples == 0)
        return status;
    for (size_t i = 0; hubtail_family_parameter(problem->search.family, i); i++)
        include(&parameters[i], problem->best.parameters[i]);
    include(&result->intervals.xmin, result->law.xmin);
    include(&result->intervals.n_tail, (double)result->power_law.n_tail);
    return result->fit.at_power_law_limit
               ? HUBTAIL_OK
               : hubtail_parallel_for(run, "family's intervals", 1, 1, widen,
                                      &(widening){problem, parameters}, err);
}

static hubtail_verdict verdict_of_rivals(const hubtail_family_fit *result)
{
    bool open = isnan(result->goodness_of_fit.p);
    for (hubtail_family family = 0; family < HUBTAIL_NUM_FAMILIES; family++) {
        hubtail_standing standing = result->rivals[family].standing;
        if (standing == HUBTAIL_STANDING_BETTER)
            return HUBTAIL_VERDICT_ALTERNATIVE;
        /* These two contain the exponential, so it can never rule them out. */
        bool contains = result->law.family == HUBTAIL_EXPONENTIAL &&
                        (family == HUBTAIL_WEIBULL || family == HUBTAIL_CUTOFF);
        bool settled = standing == HUBTAIL_STANDING_WORSE ||
                       standing == HUBTAIL_STANDING_NO_RIVAL ||
                       (standing == HUBTAIL_STANDING_UNDECIDED && contains);
        open |= is_rival(result, family) && !settled;
    }
    return open ? HUBTAIL_VERDICT_PLAUSIBLE : HUBTAIL_VERDICT_SUPPORTED;
}

static hubtail_verdict verdict_of(const hubtail_groups *data, const hubtail_family_fit *result)
{
    const hubtail_power_law *tail = &result->power_law;
    /* With a parameter for each free count, a family fits anything. */
    bool saturated = hubtail_family_parameter(result->fit.distribution.family, tail->size - 2);
    if (tail->n_tail < HUBTAIL_MIN_TAIL || (tail->discrete && saturated))
        return HUBTAIL_VERDICT_TOO_LITTLE_DATA;
    if (result->goodness_of_fit.p < HUBTAIL_SIGNIFICANCE)
        return HUBTAIL_VERDICT_REJECTED;
    if (result->retreated && data->x[data->size - 1] / tail->xmin < HUBTAIL_MIN_SPAN)
        return HUBTAIL_VERDICT_SHORT_TAIL;
    return result->fit.at_power_law_limit ? HUBTAIL_VERDICT_ALTERNATIVE : verdict_of_rivals(result);
}

static uint64_t lesser(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

hubtail_status hubtail_fit_family(const hubtail_histogram *histogram,
                                  const hubtail_fit_options *options, const hubtail_run *run,
                                  hubtail_family_fit *result, hubtail_error *err)
{
    const hubtail_interval none = {NAN, NAN};
    *result = (hubtail_family_fit){.goodness_of_fit = {.p = NAN, .se = NAN},
                                   .intervals = {{none, none}, none, none, 0, 0}};
    hubtail_family_problem problem = {
        .options = options,
        .search = {.family = options->family, .binning = options->binning},
        .total = histogram->total};
    hubtail_status status = pose(histogram, &problem, err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "fitting the family", 1, 1, search_data, &problem, err);
    if (status == HUBTAIL_OK)
        status = compare(histogram, &problem, run, result, err);
    uint64_t replicates = lesser(options->replicates, options->family_replicates);
    uint64_t resamples = lesser(options->resamples, options->family_resamples);
    if (status == HUBTAIL_OK && replicates > 0)
        status = hubtail_family_test(&problem, replicates, run, &result->goodness_of_fit, err);
    if (status == HUBTAIL_OK && resamples > 0)
        status = find_intervals(&problem, resamples, run, result, err);
    if (status == HUBTAIL_OK)
        result->verdict = verdict_of(&problem.data, result);
    free(problem.data.at_least);
    return status;
}
