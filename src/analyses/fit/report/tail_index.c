#include "analyses/fit/report/tail_index.h"

#include <math.h>

enum { AMPLE_VALUES = 1000, AMPLE_K = 10 };

static const struct {
    const char *key, *name;
} ESTIMATORS[] = {{"hill", "Hill"}, {"moments", "moments"}, {"kernel", "kernel"}};

static const struct {
    const char *code, *text;
} CLASSES[] = {
    [HUBTAIL_TAIL_NOT_POWER_LAW] =
        {"not_power_law",
         "Voitalov et al.'s class is \"not a power law\": at least one estimator finds a tail "
         "lighter than any power law's (xi of 0 or less)."},
    [HUBTAIL_TAIL_UNDETERMINED] =
        {"undetermined", "Voitalov et al.'s class is undetermined: it needs all three estimates."},
    [HUBTAIL_TAIL_HARDLY_POWER_LAW] =
        {"hardly_power_law",
         "Voitalov et al.'s class is \"hardly a power law\": at least one exponent is 5 or more. "
         "An exponential tail often gives that too."},
    [HUBTAIL_TAIL_OTHER_POWER_LAW] =
        {"other_power_law",
         "Voitalov et al.'s class is \"power law\": every exponent is below 5, and at least one is "
         "3 or more. A lognormal tail often gives that too."},
    [HUBTAIL_TAIL_DIVERGENT_SECOND_MOMENT] =
        {"divergent_second_moment",
         "Voitalov et al.'s class is \"power law with a divergent second moment\": every exponent "
         "is below 3. A wide lognormal tail, whose variance is finite, often gives that too."},
};

static void warn_of_estimate(hubtail_report *report, json_t *tree, const char *name,
                             const hubtail_tail_estimate *estimate)
{
    json_auto_t *values = json_copy(tree);
    hubtail_put_string(values, "name", name);
    if (estimate->k == 0)
        hubtail_warn(report, values,
                     "the {name} estimator has no stable threshold, so it gives no exponent");
    else if (estimate->k < AMPLE_K)
        hubtail_warn(report, values, "the {name} estimate rests on only the {k} largest values");
    if (isinf(estimate->exponent))
        hubtail_warn(report, values,
                     "the {name} estimator's exponent is infinite, since its xi is {xi:2}");
}

/* Why a class of power law goes with another verdict. */
static const char *const DOUBTS[] = {
    [HUBTAIL_VERDICT_TOO_LITTLE_DATA] =
        "finds too little data to judge, while the class takes its estimates as exact.",
    [HUBTAIL_VERDICT_NOT_HEAVY] = "finds that an exponential tail fits about as well, while the "
                                  "class takes its estimates as exact.",
    [HUBTAIL_VERDICT_ALTERNATIVE] =
        "finds that another law fits better, while the class tries no other law.",
    [HUBTAIL_VERDICT_UNDECIDED] =
        "finds that another law fits part of the tail better, while the class tries no other law.",
    [HUBTAIL_VERDICT_REJECTED] = "tests the fit of a shifted power law, while the class tests no "
                                 "fit, and lets any slowly varying factor bend the tail.",
};

/* What the verdict does that the class does not; NULL if they agree. */
static const char *difference_of(hubtail_tail_class found, const hubtail_shifted_tail *tail)
{
    if (found == HUBTAIL_TAIL_UNDETERMINED)
        return NULL;
    if (tail->verdict != HUBTAIL_VERDICT_PLAUSIBLE)
        return found >= HUBTAIL_TAIL_OTHER_POWER_LAW ? DOUBTS[tail->verdict] : NULL;
    if (found == HUBTAIL_TAIL_DIVERGENT_SECOND_MOMENT)
        return tail->interval.high <= 3
                   ? NULL
                   : "has an interval that reaches above 3, and so does not find the variance "
                     "infinite, while the class leaves out the error and bias of its estimates.";
    if (found == HUBTAIL_TAIL_OTHER_POWER_LAW)
        return tail->interval.high >= 3 && tail->interval.low < 5
                   ? NULL
                   : "has an interval with no exponent from 3 to 5, while the class follows the "
                     "largest of three estimates and leaves out its error and bias.";
    return "finds a power law plausible from counts in cells, while the class follows the lightest "
           "of three estimates, which chance, rounding or a cap on the values can throw off.";
}

static void word_class(json_t *tree, const json_t *report_tree, const hubtail_fit_result *fit)
{
    const char *difference = difference_of(fit->tail_index.tail_class, &fit->tail);
    const json_t *xmin = hubtail_get(report_tree, "options.xmin");
    bool narrowed = isfinite(fit->power_law.xmax) || json_is_number(json_array_get(xmin, 1)) ||
                    hubtail_number_of(json_array_get(xmin, 0)) > 0;
    g_autoptr(GString) text = g_string_new(CLASSES[fit->tail_index.tail_class].text);
    if (difference)
        g_string_append_printf(text, " The verdict, %s, differs because it %s",
                               hubtail_verdict_name(fit->tail.verdict), difference);
    if (difference && narrowed)
        g_string_append(text, " The class also ignores the limits that were set on the tail.");
    hubtail_put_string(tree, "text", text->str);
    hubtail_put_flag(tree, "differs_from_verdict", difference);
}

void hubtail_describe_tail_index(hubtail_report *report, const hubtail_fit_result *fit)
{
    const hubtail_tail_index *result = &fit->tail_index;
    json_t *tree = hubtail_put(report->tree, "tail_index", json_object());
    hubtail_put_string(tree, "class", CLASSES[result->tail_class].code);
    word_class(tree, report->tree, fit);
    hubtail_put_count(tree, "n", result->n);
    hubtail_put_flag(tree, "noise", result->noise);
    bool attempted = result->n >= HUBTAIL_TAIL_INDEX_LEAST;
    if (result->n < AMPLE_VALUES)
        hubtail_warn(report, tree,
                     attempted ? "with only {n} positive values, the tail index is rough"
                               : "there is no tail index for {n} positive values: it "
                                 "takes " G_STRINGIFY(HUBTAIL_TAIL_INDEX_LEAST));
    for (size_t i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++) {
        const hubtail_tail_estimate *estimate = &result->estimates[i];
        json_t *entry = hubtail_put(tree, ESTIMATORS[i].key, json_object());
        hubtail_put_number(entry, "exponent", estimate->exponent);
        hubtail_put_number(entry, "se", estimate->se);
        hubtail_put_number(entry, "xi", estimate->xi);
        hubtail_put_count_or_null(entry, "k", estimate->k);
        hubtail_put_number(entry, "threshold", estimate->threshold);
        if (attempted)
            warn_of_estimate(report, entry, ESTIMATORS[i].name, estimate);
    }
}

void hubtail_print_tail_index(hubtail_page *page, const json_t *report_tree)
{
    const json_t *tree = hubtail_get(report_tree, "tail_index");
    if (!tree)
        return;
    g_autoptr(GString) table = g_string_new("\texponent\tse\txi\tvalues used\tthreshold");
    for (size_t i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++) {
        const json_t *entry = hubtail_get(tree, ESTIMATORS[i].key);
        bool infinite = hubtail_number_at(entry, "xi") <= 0;
        g_autofree char *row =
            g_strjoin("\t", ESTIMATORS[i].name, infinite ? "infinite" : "{exponent:3}",
                      "{se:2}\t{xi:3}\t{k}\t{threshold}", NULL);
        hubtail_add_row(table, entry, row);
    }
    hubtail_print_heading(page, NULL, "Tail index (Voitalov et al.)");
    hubtail_print_rows(page, table, "lrrrrr");
    hubtail_print_paragraph(page, NULL,
                            "Each uses the values above its threshold. The exponent is 1 + 1/xi. "
                            "Its standard error, se, leaves out the bias, which can be larger.");
    hubtail_print_gap(page);
    hubtail_print_paragraph(page, tree, "{text} The class is no test: rely on the verdict.");
}
