/* The whole tail analysis, and its verdict. */
#include <hubtail/fit.h>

#include <math.h>

#include "analyses/fit/analysis.h"
#include "analyses/fit/classic/bootstrap.h"
#include "analyses/fit/classic/power_model.h"
#include "analyses/fit/family_fit/analysis.h"
#include "core/error.h"

void hubtail_fit_options_init(hubtail_fit_options *options)
{
    *options = (hubtail_fit_options){
        .replicates = 2500, .resamples = 1000, .family_replicates = 400, .family_resamples = 200};
    hubtail_power_law_options_init(&options->power_law);
    for (hubtail_family family = HUBTAIL_POWER_LAW + 1; family < HUBTAIL_NUM_FAMILIES; family++)
        options->compare[family] = true;
}

const char *hubtail_verdict_name(hubtail_verdict verdict)
{
    static const char *const names[] = {"too_little_data", "rejected",  "short_tail", "alternative",
                                        "plausible",       "supported", "not_heavy",  "undecided"};
    return (unsigned)verdict <= HUBTAIL_VERDICT_UNDECIDED ? names[verdict] : NULL;
}

bool hubtail_is_alternative(hubtail_family family, bool discrete)
{
    return family != HUBTAIL_POWER_LAW &&
           (discrete || (family != HUBTAIL_POISSON && family != HUBTAIL_YULE));
}

static hubtail_standing standing_of(hubtail_family family, const hubtail_alternative *alternative)
{
    if (family == HUBTAIL_YULE || alternative->at_power_law_limit)
        return HUBTAIL_STANDING_NO_RIVAL;
    /* Vuong's z is not normal where the two laws all but coincide, as over a steep tail. The ratio
     * is then normal with a variance of twice its mean, and so is on the wrong side of
     * HUBTAIL_MIN_RATIO at most 5% of the time. */
    if (!(alternative->p < HUBTAIL_SIGNIFICANCE && fabs(alternative->ratio) > HUBTAIL_MIN_RATIO))
        return HUBTAIL_STANDING_UNDECIDED;
    return alternative->ratio < 0 ? HUBTAIL_STANDING_BETTER : HUBTAIL_STANDING_WORSE;
}

/* A family that is out of range leaves the rest of the analysis standing. */
static hubtail_status compare_with(hubtail_comparison *compare, const void *data,
                                   hubtail_family family, hubtail_binning binning,
                                   const hubtail_run *run, hubtail_fit_result *result,
                                   hubtail_error *err)
{
    const hubtail_power_law *fit = &result->power_law;
    hubtail_alternative *alternative = &result->alternatives[family];
    *alternative = (hubtail_alternative){
        .distribution = {family, fit->discrete, binning, fit->xmin, fit->xmax, {NAN, NAN}},
        .loglik = NAN,
        .ratio = NAN,
        .z = NAN,
        .p = NAN,
        .limit_exponent = NAN};
    hubtail_status status = compare(data, fit, family, binning, run, alternative, err);
    result->standing[family] =
        status == HUBTAIL_OK ? standing_of(family, alternative) : HUBTAIL_STANDING_FAILED;
    return status == HUBTAIL_ELIMIT ? HUBTAIL_OK : status;
}

static hubtail_verdict verdict_of(const hubtail_fit_result *result)
{
    if (result->power_law.n_tail < HUBTAIL_MIN_TAIL)
        return HUBTAIL_VERDICT_TOO_LITTLE_DATA;
    if (result->goodness_of_fit.p < HUBTAIL_SIGNIFICANCE)
        return HUBTAIL_VERDICT_REJECTED;
    if (result->span < HUBTAIL_MIN_SPAN)
        return HUBTAIL_VERDICT_SHORT_TAIL;

    bool open = isnan(result->goodness_of_fit.p);
    for (hubtail_family family = 0; family < HUBTAIL_NUM_FAMILIES; family++) {
        hubtail_standing standing = result->standing[family];
        if (standing == HUBTAIL_STANDING_BETTER)
            return HUBTAIL_VERDICT_ALTERNATIVE;
        /* The cutoff contains the power law, so it can never be ruled out. */
        open |= standing == HUBTAIL_STANDING_UNDECIDED && family != HUBTAIL_CUTOFF;
        bool untested =
            standing == HUBTAIL_STANDING_NOT_TESTED || standing == HUBTAIL_STANDING_FAILED;
        open |= untested && family != HUBTAIL_YULE &&
                hubtail_is_alternative(family, result->power_law.discrete);
    }
    return open ? HUBTAIL_VERDICT_PLAUSIBLE : HUBTAIL_VERDICT_SUPPORTED;
}

static void describe_tail(const hubtail_histogram *histogram, hubtail_fit_result *result)
{
    const hubtail_power_law *fit = &result->power_law;
    size_t end = fit->first + fit->size;
    result->n = histogram->total;
    for (size_t i = 0; histogram->values[i] <= 0; i++)
        result->nonpositive += histogram->counts[i];
    for (size_t i = end; i < histogram->size; i++)
        result->above_xmax += histogram->counts[i];
    result->tied = fit->discrete ? 0 : fit->n_tail - fit->size;
    result->largest = histogram->values[end - 1];
    result->span = result->largest / fit->xmin;
    result->finite_mean = isfinite(fit->xmax) || fit->exponent > 2;
    result->finite_variance = isfinite(fit->xmax) || fit->exponent > 3;
}

hubtail_fit_result hubtail_analysis_begin(void)
{
    return (hubtail_fit_result){
        .goodness_of_fit = {.p = NAN, .se = NAN},
        .intervals = {
            .exponent = {NAN, NAN}, .xmin = {NAN, NAN}, .n_tail = {NAN, NAN}, .exponent_sd = NAN}};
}

hubtail_status hubtail_analysis_finish(const hubtail_histogram *histogram,
                                       const hubtail_fit_options *options,
                                       hubtail_comparison *compare, const void *data,
                                       const hubtail_run *run, hubtail_fit_result *result,
                                       hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (hubtail_family family = 0; status == HUBTAIL_OK && family < HUBTAIL_NUM_FAMILIES; family++)
        if (options->compare[family] && hubtail_is_alternative(family, result->power_law.discrete))
            status = compare_with(compare, data, family, options->binning, run, result, err);
    describe_tail(histogram, result);
    result->power_law_verdict = verdict_of(result);
    result->verdict = result->tail.verdict;
    return status;
}

static hubtail_status compare_values(const void *histogram, const hubtail_power_law *fit,
                                     hubtail_family family, hubtail_binning binning,
                                     const hubtail_run *run, hubtail_alternative *alternative,
                                     hubtail_error *err)
{
    return hubtail_alternative_fit(histogram, fit, family, binning, run, alternative, err);
}

/* Resamples never exceed the data, so in a small or steep tail their exponents run high. */
static void widen_to_likelihood(const hubtail_power_law *fit, hubtail_interval *exponent)
{
    hubtail_power_model best =
        hubtail_power_model_make(fit->discrete, fit->exponent, fit->xmin, fit->xmax);
    hubtail_interval likely = hubtail_power_model_interval(&best, (double)fit->n_tail);
    *exponent =
        (hubtail_interval){fmin(exponent->low, likely.low), fmax(exponent->high, likely.high)};
}

hubtail_status hubtail_fit(const hubtail_histogram *histogram, const hubtail_fit_options *options,
                           const hubtail_run *run, hubtail_fit_result *result, hubtail_error *err)
{
    hubtail_fit_options defaults;
    hubtail_fit_options_init(&defaults);
    options = options ? options : &defaults;
    if (options->drawn && (options->drawn->replicates != options->replicates ||
                           options->drawn->resamples != options->resamples))
        return hubtail_fail(err, HUBTAIL_EINVAL, "the parts drawn are not the whole bootstrap");
    hubtail_fit_result made = hubtail_analysis_begin();
    const hubtail_power_law *fit = &made.power_law;

    hubtail_status status =
        hubtail_power_law_fit(histogram, &options->power_law, run, &made.power_law, err);
    if (status == HUBTAIL_OK)
        status = hubtail_shifted_fit(histogram, &options->power_law, run, &made.tail, err);
    if (status == HUBTAIL_OK && options->family != HUBTAIL_POWER_LAW)
        status = hubtail_fit_family(histogram, options, run, &made.family, err);
    if (status == HUBTAIL_OK && options->tail_index)
        status = hubtail_fit_tail_index(histogram, options->seed, run, &made.tail_index, err);
    if (status == HUBTAIL_OK && options->growth_model)
        status = hubtail_fit_growth(histogram, &options->growth, options->seed, run,
                                    &made.growth_model, err);
    if (status == HUBTAIL_OK && options->replicates > 0)
        status = hubtail_test_values(histogram, options, fit, run, &made.goodness_of_fit, err);
    if (status == HUBTAIL_OK && options->resamples > 0)
        status = hubtail_resample_values(histogram, options, fit, run, &made.intervals, err);
    if (status == HUBTAIL_OK && made.intervals.resamples > 0)
        widen_to_likelihood(fit, &made.intervals.exponent);
    if (status == HUBTAIL_OK)
        status =
            hubtail_analysis_finish(histogram, options, compare_values, histogram, run, &made, err);
    if (status != HUBTAIL_OK)
        return status;
    *result = made;
    return HUBTAIL_OK;
}
