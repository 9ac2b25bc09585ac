#include "analyses/cascade/report/fit.h"

#include <math.h>

#include "analyses/cascade/report/follow_up.h"
#include "analyses/cascade/report/input.h"
#include "analyses/report_kinds.h"

void hubtail_put_estimate(json_t *tree, const char *path, hubtail_ranged_estimate estimate)
{
    g_autofree char *interval = g_strconcat(path, "_interval", NULL);
    hubtail_put_number(tree, path, estimate.value);
    hubtail_put_interval(tree, interval, estimate.interval);
}

static void add_class(json_t *tree, double children, uint64_t count, uint64_t total)
{
    hubtail_ranged_estimate share = hubtail_offspring_share(count, total);
    json_array_append_new(hubtail_get(tree, "values"), json_integer((json_int_t)children));
    json_array_append_new(hubtail_get(tree, "counts"), json_integer((json_int_t)count));
    json_array_append_new(hubtail_get(tree, "shares"), json_real(share.value));
    json_array_append_new(hubtail_get(tree, "share_intervals"),
                          json_pack("[ff]", share.interval.low, share.interval.high));
}

/* Up to this many children, a class is listed even if it is empty. */
enum { DENSE_CLASSES = 1000 };

static void describe_offspring(json_t *tree, const hubtail_histogram *offspring, double mean)
{
    json_t *classes = hubtail_put(
        tree, "offspring",
        json_pack("{s:[], s:[], s:[], s:[]}", "values", "counts", "shares", "share_intervals"));
    for (size_t i = 0, next = 0; i < offspring->size; i++, next++) {
        for (; (double)next < offspring->values[i] && next <= DENSE_CLASSES; next++)
            add_class(classes, (double)next, 0, offspring->total);
        add_class(classes, offspring->values[i], offspring->counts[i], offspring->total);
    }
    hubtail_put_number(classes, "mean", mean);
}

static void describe_fit(json_t *tree, const hubtail_offspring_fit *fit,
                         hubtail_offspring_model model)
{
    hubtail_put_estimate(tree, "R", fit->R);
    if (model == HUBTAIL_MODEL_NEGATIVE_BINOMIAL)
        hubtail_put_estimate(tree, "k", fit->k);
    hubtail_put_number(tree, "loglik", fit->loglik);
    hubtail_put_number(tree, "aic", fit->aic);
}

bool hubtail_spread_is_identified(const hubtail_cascade_fit_result *result)
{
    return result->R_identified &&
           result->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL].k.interval.low > 0;
}

static void describe_models(json_t *tree, const hubtail_cascade_fit_result *result)
{
    for (hubtail_offspring_model model = HUBTAIL_NUM_MODELS; model-- > 0;) {
        json_t *both = hubtail_put(tree, hubtail_offspring_model_name(model), json_object());
        describe_fit(hubtail_put(both, "corrected", json_object()), &result->corrected[model],
                     model);
        describe_fit(hubtail_put(both, "plain", json_object()), &result->plain[model], model);
    }
    hubtail_put_flag(tree, "identified.R", result->R_identified);
    hubtail_put_flag(tree, "identified.k", result->k_identified);
    hubtail_put_flag(tree, "identified.spread", hubtail_spread_is_identified(result));
    hubtail_put_string(tree, "best", hubtail_offspring_model_name(result->best));
    hubtail_put_estimate(tree, "spread.extinction", result->extinction);
    hubtail_put_estimate(tree, "spread.top_share", result->top_share);
    hubtail_put_number(tree, "spread.dual_R", result->dual_R);
    if (isnan(result->top.p))
        return;
    hubtail_put_count(tree, "top_check.largest", (uint64_t)result->top.largest);
    hubtail_put_number(tree, "top_check.p", result->top.p);
}

static void describe_roots(json_t *tree, const hubtail_roots_fit *fit)
{
    static const char *const outcomes[] = {"no_trees",    "too_few", "bound_too_large",
                                           "other_model", "alike",   "differ"};
    hubtail_put_string(tree, "outcome", outcomes[fit->outcome]);
    if (fit->outcome < HUBTAIL_ROOTS_ALIKE)
        return;
    hubtail_put_estimate(tree, "root.R", fit->root_R);
    hubtail_put_estimate(tree, "root.k", fit->root_k);
    hubtail_put_number(tree, "root.mean", fit->root_mean);
    hubtail_put_estimate(tree, "others.R", fit->other_R);
    hubtail_put_estimate(tree, "others.k", fit->other_k);
    hubtail_put_number(tree, "others.mean", fit->other_mean);
    hubtail_put_number(tree, "loglik", fit->loglik);
    hubtail_put_number(tree, "aic", fit->aic);
    hubtail_put_number(tree, "statistic", fit->statistic);
    hubtail_put_number(tree, "p", fit->p);
}

static void describe_contacts(json_t *tree, const hubtail_contacts_fit *fit)
{
    hubtail_put_flag(tree, "uncorrected", fit->uncorrected);
    hubtail_put_flag(tree, "fits_badly", fit->fits_badly);
    hubtail_put_estimate(tree, "q", fit->q);
    hubtail_put_estimate(tree, "rate", fit->rate);
    hubtail_put_number(tree, "loglik", fit->loglik);
    hubtail_put_number(tree, "true_cases", fit->true_cases);
    if (!fit->draws)
        return;
    hubtail_put_estimate(tree, "true_tree.size", fit->true_size);
    hubtail_put_estimate(tree, "true_tree.width", fit->true_width);
    hubtail_put_count(tree, "true_tree.draws", fit->draws);
}

static const char *const DETECTIONS[] = {NULL, "complete", "independent", "sentinel"};

static void put_unless_0(json_t *tree, const char *path, double number)
{
    hubtail_put_number(tree, path, number > 0 ? number : NAN);
}

static void describe_sighting(json_t *tree, const hubtail_cascade_fit_options *options,
                              const hubtail_cascade_fit_result *result)
{
    static const char *const outcomes[] = {"as_given", "sharp", "unsure", "strays", "sentinel"};
    hubtail_put_string(tree, "options.detection", DETECTIONS[options->detection.kind]);
    put_unless_0(tree, "options.detection_p", options->detection.p);
    put_unless_0(tree, "options.identical", options->identical);
    put_unless_0(tree, "options.fix_r", options->fixed_R);
    put_unless_0(tree, "options.fix_k", options->fixed_k);
    if (isinf(options->fixed_k))
        hubtail_put_string(tree, "options.fix_k", "inf");
    hubtail_put_flag(tree, "corrects", result->corrects);
    hubtail_put_string(tree, "detection.kind", DETECTIONS[result->detection]);
    hubtail_put_estimate(tree, "detection.p", result->p);
    hubtail_put_flag(tree, "detection.fitted", !isnan(result->p.interval.low));
    const hubtail_selection_check *check = &result->selection;
    hubtail_put_string(tree, "selection.outcome", outcomes[check->outcome]);
    hubtail_put_count(tree, "selection.strays", check->strays);
    if (check->outcome == HUBTAIL_SELECTION_AS_GIVEN)
        return;
    hubtail_put_number(tree, "selection.strays_statistic", check->strays_statistic);
    hubtail_put_number(tree, "selection.sentinel_statistic", check->sentinel_statistic);
}

hubtail_report *hubtail_cascade_fit_report(const hubtail_cascade_input *input,
                                           const hubtail_cascade_fit_options *options,
                                           const hubtail_cascade_fit_result *result)
{
    hubtail_cascade_fit_options defaults;
    hubtail_cascade_fit_options_init(&defaults);
    if (!options)
        options = &defaults;

    hubtail_report *report =
        hubtail_report_new(&HUBTAIL_CASCADE_FIT_REPORT, hubtail_print_cascade_fit);
    json_t *tree = report->tree;
    hubtail_put_count(tree, "seed", options->seed);
    hubtail_describe_cascades(report, input);
    hubtail_put_count_or_null(tree, "options.min_size", options->min_size);
    hubtail_put_count_or_null(tree, "options.censor_at", options->censor_at);
    hubtail_put_count_or_null(tree, "options.contacts", options->contacts);
    hubtail_put_count(tree, "min_size", result->min_size);
    hubtail_put_flag(tree, "smallest_is_given", result->smallest_is_given);
    hubtail_put_count(tree, "censored", result->censored);
    describe_sighting(tree, options, result);
    hubtail_describe_follow_up(tree, options, &result->followed);
    if (input->cascades->offspring)
        describe_offspring(tree, input->cascades->offspring, result->mean_offspring);
    describe_models(tree, result);
    describe_roots(hubtail_put(tree, "roots", json_object()), &result->roots);
    if (options->contacts)
        describe_contacts(hubtail_put(tree, "micromodel", json_object()), &result->contacts);
    hubtail_put_string(tree, "verdict.code", hubtail_spread_verdict_name(result->verdict));
    hubtail_word_spread_verdict(tree, result);
    hubtail_warn_of_follow_up(report);
    if (result->followed.kind != HUBTAIL_FOLLOWED_UNTRACED)
        hubtail_warn_of_cascade_fit(report, result);
    return report;
}
