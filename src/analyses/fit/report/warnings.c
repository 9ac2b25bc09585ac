/* What a reader of a fit should know beyond its verdict, and why any number is null. */
#include <math.h>

#include "analyses/fit/report/report.h"

/* With fewer, even the whole range of the estimates covers less than 95%. */
enum { MIN_RESAMPLES = 39 };

static void warn_of_data(hubtail_report *report, const hubtail_fit_result *result)
{
    hubtail_warn_if(report, "input.above_xmax",
                    "the tail leaves out {input.above_xmax|value} above xmax");
    hubtail_warn_if(report, "tail.top_coded",
                    "the largest value, {power_law.largest:7t}, is so common that it looks like a "
                    "cap: the shifted fit allows for that, and the classic analysis does not");
    hubtail_warn_if(report, "tail.heaped",
                    "the values are heaped at round numbers: the shifted fit allows for that, and "
                    "the classic analysis does not");
    if (!isfinite(result->span))
        hubtail_warn(report, NULL, "the span, the largest value over xmin, is too large to hold");
}

bool hubtail_is_borderline(const hubtail_goodness_of_fit *test)
{
    /* Two standard errors of the estimate, were p exactly at the threshold. */
    double margin =
        2 * sqrt(HUBTAIL_SIGNIFICANCE * (1 - HUBTAIL_SIGNIFICANCE) / (double)test->replicates);
    return fabs(test->p - HUBTAIL_SIGNIFICANCE) < margin && !test->by_bound;
}

static void warn_of_bootstraps(hubtail_report *report, const hubtail_fit_result *result)
{
    const hubtail_goodness_of_fit *test = &result->goodness_of_fit;
    hubtail_warn_if(report, "goodness_of_fit.failed",
                    "{goodness_of_fit.failed|replicate} could not be fitted, which leaves "
                    "{goodness_of_fit.replicates} for the p-value");
    if (hubtail_is_borderline(test) && result->power_law_verdict != HUBTAIL_VERDICT_TOO_LITTLE_DATA)
        hubtail_warn(report, NULL,
                     "the classic p is within Monte Carlo error of " SIGNIFICANCE_TEXT
                     ", so another seed could change the classic verdict: raise --replicates");
    hubtail_warn_if(report, "intervals.failed",
                    "{intervals.failed|resample} could not be fitted, which leaves "
                    "{intervals.resamples} for the intervals");
    if (result->intervals.resamples < MIN_RESAMPLES)
        hubtail_warn_if(
            report, "intervals.resamples",
            "with {intervals.resamples|resample}, the classic intervals cover less than 95% and "
            "the exponent's sd means little or is undefined: raise --resamples");
}

static void warn_of_alternatives(hubtail_report *report, const hubtail_fit_options *options,
                                 const hubtail_fit_result *result)
{
    json_auto_t *families = json_object();
    bool chosen = false;
    for (hubtail_family family = HUBTAIL_POWER_LAW + 1; family < HUBTAIL_NUM_FAMILIES; family++) {
        hubtail_standing standing = result->standing[family];
        const hubtail_alternative *alternative = &result->alternatives[family];
        chosen |= !options->compare[family];
        if (standing == HUBTAIL_STANDING_NOT_TESTED && options->compare[family])
            hubtail_list_family(families,
                                hubtail_family_parameter(family, 1) ? "saturated" : "passed_over",
                                family);
        else if (standing == HUBTAIL_STANDING_FAILED)
            hubtail_list_family(families, "failed", family);
        else if (isnan(alternative->distribution.parameters[0]))
            hubtail_list_family(families, "unbounded", family);
        else if (isinf(alternative->ratio))
            hubtail_list_family(families, "overflowed", family);
    }
    if (hubtail_has(families, "failed"))
        hubtail_warn(report, families,
                     "{failed} could not be fitted and tested within double precision: change the "
                     "units of the values");
    if (chosen && hubtail_has(families, "passed_over"))
        hubtail_warn(report, families, "a continuous fit cannot be compared with {passed_over}");
    if (hubtail_has(families, "saturated"))
        hubtail_warn(report, families,
                     "the tail has too few bins for the classic analysis to tell a power law from "
                     "{saturated}: two "
                     "parameters fit any three bins");
    if (hubtail_has(families, "unbounded"))
        hubtail_warn(report, families,
                     "the parameters of {unbounded} are undefined: the best fit lies at the limit "
                     "where the family becomes a power law");
    if (hubtail_has(families, "overflowed"))
        hubtail_warn(report, families,
                     "the log-likelihood ratio against {overflowed} is too large to hold");
}

void hubtail_warn_of_fit(hubtail_report *report, const hubtail_fit_options *options,
                         const hubtail_fit_result *result)
{
    warn_of_data(report, result);
    warn_of_bootstraps(report, result);
    warn_of_alternatives(report, options, result);
}
