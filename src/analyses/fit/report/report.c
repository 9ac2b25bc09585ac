#include "analyses/fit/report/report.h"

#include <math.h>

#include "analyses/degrees/report/sample.h"
#include "analyses/fit/curves.h"
#include "analyses/fit/report/family.h"
#include "analyses/fit/report/tail_index.h"
#include "analyses/report_kinds.h"

const char *hubtail_standing_name(hubtail_standing standing)
{
    static const char *const names[] = {
        [HUBTAIL_STANDING_NO_RIVAL] = "no_rival",   [HUBTAIL_STANDING_BETTER] = "better",
        [HUBTAIL_STANDING_UNDECIDED] = "undecided", [HUBTAIL_STANDING_WORSE] = "worse",
        [HUBTAIL_STANDING_FAILED] = "failed",
    };
    return names[standing];
}

static void describe_options(json_t *tree, const hubtail_fit_options *options)
{
    const hubtail_power_law_options *law = &options->power_law;
    hubtail_put(tree, "discrete",
                law->support == HUBTAIL_SUPPORT_AUTO
                    ? json_null()
                    : json_boolean(law->support == HUBTAIL_SUPPORT_DISCRETE));
    hubtail_put_interval(tree, "xmin", law->xmin);
    hubtail_put_number(tree, "xmax", law->xmax);
    hubtail_put_string(tree, "ks", law->ks == HUBTAIL_KS_RANK ? "rank" : "sup");
    hubtail_put_string(tree, "binning",
                       options->binning == HUBTAIL_BINNING_FLOOR ? "floor" : "round");
    hubtail_put_count(tree, "replicates", options->replicates);
    hubtail_put_count(tree, "resamples", options->resamples);
    hubtail_put_string(tree, "family",
                       options->family == HUBTAIL_POWER_LAW ? NULL
                                                            : hubtail_family_name(options->family));
    hubtail_put_flag(tree, "tail_index", options->tail_index);
    hubtail_put_flag(tree, "growth_model", options->growth_model);
    hubtail_put_count_or_null(tree, "edges_per_node", options->growth.edges_per_node);
    json_t *compare = hubtail_put(tree, "compare", json_array());
    for (hubtail_family family = HUBTAIL_POWER_LAW + 1; family < HUBTAIL_NUM_FAMILIES; family++)
        if (options->compare[family])
            json_array_append_new(compare, json_string(hubtail_family_name(family)));
}

void hubtail_put_constant(json_t *tree, double log_normaliser)
{
    double normaliser = exp(log_normaliser);
    hubtail_put_number(tree, "normaliser", isnormal(normaliser) ? normaliser : NAN);
    hubtail_put_number(tree, "log_normaliser", log_normaliser);
}

void hubtail_put_normaliser(json_t *tree, const hubtail_distribution *law)
{
    double log_normaliser;
    bool exists = hubtail_distribution_log_normaliser(law, &log_normaliser, NULL) == HUBTAIL_OK;
    hubtail_put_constant(tree, exists ? log_normaliser : NAN);
}

static void describe_rival(json_t *tree, const hubtail_shifted_tail *tail)
{
    hubtail_put_string(tree, "family", hubtail_family_name(tail->rival.family));
    hubtail_put_number(tree, "from", tail->rival.from);
    hubtail_put_number(tree, "lead", tail->rival.lead);
    hubtail_put_number(tree, "p", tail->rival.p);
}

void hubtail_describe_shifted(json_t *tree, const hubtail_shifted_tail *tail)
{
    hubtail_put_number(tree, "exponent", tail->exponent);
    hubtail_put_interval(tree, "interval", tail->interval);
    hubtail_put_number(tree, "start", tail->start);
    hubtail_put_number(tree, "threshold", tail->threshold);
    hubtail_put_number(tree, "n_tail", tail->n_tail);
    hubtail_put_count(tree, "cells", tail->cells);
    hubtail_put_number(tree, "shift", tail->shift);
    hubtail_put_number(tree, "xi", tail->xi);
    hubtail_put_number(tree, "scale", tail->scale);
    hubtail_put_number(tree, "loglik", tail->loglik);
    hubtail_put_constant(tree, tail->log_normaliser);
    hubtail_put_number(tree, "p", tail->p);
    hubtail_put_number(tree, "heaviness", tail->heaviness);
    hubtail_put_flag(tree, "heaped", tail->heaped);
    hubtail_put_flag(tree, "top_coded", tail->top_coded);
    if (tail->rival.family == HUBTAIL_POWER_LAW)
        hubtail_put(tree, "rival", json_null());
    else
        describe_rival(hubtail_put(tree, "rival", json_object()), tail);
}

static void describe_power_law(json_t *tree, const hubtail_fit_result *result)
{
    const hubtail_power_law *law = &result->power_law;
    hubtail_put_flag(tree, "discrete", law->discrete);
    hubtail_put_number(tree, "xmin", law->xmin);
    hubtail_put_number(tree, "xmax", law->xmax);
    hubtail_put_number(tree, "exponent", law->exponent);
    hubtail_put_number(tree, "se", law->se);
    hubtail_put_count(tree, "n_tail", law->n_tail);
    hubtail_put_number(tree, "ks", law->ks);
    hubtail_put_number(tree, "loglik", law->loglik);
    hubtail_distribution fitted = hubtail_fitted_power_law(law);
    hubtail_put_normaliser(tree, &fitted);
    hubtail_put_number(tree, "largest", result->largest);
    hubtail_put_number(tree, "span", result->span);
    hubtail_put_count(tree, "tied", result->tied);
    hubtail_put_flag(tree, "finite_mean", result->finite_mean);
    hubtail_put_flag(tree, "finite_variance", result->finite_variance);
    hubtail_put_string(tree, "verdict", hubtail_verdict_name(result->power_law_verdict));
}

static void describe_intervals(json_t *tree, const hubtail_power_law_intervals *intervals)
{
    hubtail_put_interval(tree, "exponent", intervals->exponent);
    hubtail_put_interval(tree, "xmin", intervals->xmin);
    hubtail_put_interval(tree, "n_tail", intervals->n_tail);
    hubtail_put_number(tree, "exponent_sd", intervals->exponent_sd);
    hubtail_put_count(tree, "resamples", intervals->resamples);
    hubtail_put_count(tree, "failed", intervals->failed);
}

void hubtail_describe_test(json_t *tree, const hubtail_goodness_of_fit *test)
{
    hubtail_put_number(tree, "p", test->p);
    hubtail_put_number(tree, "se", test->se);
    hubtail_put_count(tree, "replicates", test->replicates);
    hubtail_put_count(tree, "failed", test->failed);
    hubtail_put_flag(tree, "by_bound", test->by_bound);
}

static void describe_alternative(json_t *tree, const hubtail_alternative *alternative,
                                 hubtail_standing standing)
{
    const hubtail_distribution *law = &alternative->distribution;
    json_t *parameters = hubtail_put(tree, "parameters", json_object());
    const char *name;
    for (size_t i = 0; (name = hubtail_family_parameter(law->family, i)); i++)
        hubtail_put_number(parameters, name, law->parameters[i]);
    hubtail_put_normaliser(tree, law);
    hubtail_put_number(tree, "loglik", alternative->loglik);
    hubtail_put_number(tree, "ratio", alternative->ratio);
    hubtail_put_number(tree, "z", alternative->z);
    hubtail_put_number(tree, "p", alternative->p);
    hubtail_put_flag(tree, "at_power_law_limit", alternative->at_power_law_limit);
    hubtail_put_number(tree, "limit_exponent",
                       alternative->at_power_law_limit ? alternative->limit_exponent : NAN);
    hubtail_put_string(tree, "standing", hubtail_standing_name(standing));
}

static void describe_alternatives(json_t *tree, const hubtail_fit_result *result)
{
    for (hubtail_family family = HUBTAIL_POWER_LAW + 1; family < HUBTAIL_NUM_FAMILIES; family++)
        if (result->standing[family] != HUBTAIL_STANDING_NOT_TESTED)
            describe_alternative(hubtail_put(tree, hubtail_family_name(family), json_object()),
                                 &result->alternatives[family], result->standing[family]);
}

hubtail_report *hubtail_fit_report(const hubtail_sample_input *sample,
                                   const hubtail_fit_options *options,
                                   const hubtail_fit_result *result)
{
    hubtail_fit_options defaults;
    hubtail_fit_options_init(&defaults);
    if (!options)
        options = &defaults;

    hubtail_report *report = hubtail_report_new(&HUBTAIL_FIT_REPORT, hubtail_print_fit);
    json_t *tree = report->tree;
    hubtail_put_count(tree, "seed", options->seed);
    hubtail_describe_sample(report, sample);
    hubtail_put_count(tree, "input.nonpositive", result->nonpositive);
    hubtail_put_count(tree, "input.above_xmax", result->above_xmax);
    describe_options(hubtail_get(tree, "options"), options);
    hubtail_describe_shifted(hubtail_put(tree, "tail", json_object()), &result->tail);
    describe_power_law(hubtail_put(tree, "power_law", json_object()), result);
    if (sample->bins)
        hubtail_describe_binned_fit(report, sample->bins, options, result);
    describe_intervals(hubtail_put(tree, "intervals", json_object()), &result->intervals);
    hubtail_describe_test(hubtail_put(tree, "goodness_of_fit", json_object()),
                          &result->goodness_of_fit);
    describe_alternatives(hubtail_put(tree, "alternatives", json_object()), result);
    hubtail_warn_of_fit(report, options, result);
    if (options->tail_index)
        hubtail_describe_tail_index(report, result);
    if (options->growth_model)
        hubtail_describe_growth_fit(report, result);
    hubtail_put_string(tree, "verdict.code", hubtail_verdict_name(result->verdict));
    hubtail_word_classic_verdict(tree, result);
    hubtail_word_verdict(tree, sample, result);
    if (options->family != HUBTAIL_POWER_LAW)
        hubtail_describe_family(report, &result->family);
    return report;
}
