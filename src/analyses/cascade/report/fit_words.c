/* The verdict on a cascade fit, and its warnings. */
#include <math.h>

#include "analyses/cascade/report/follow_up.h"
#include "io/values/format_number.h"

static const hubtail_offspring_fit *lead_of(const hubtail_cascade_fit_result *result)
{
    return &result->corrected[HUBTAIL_MODEL_NEGATIVE_BINOMIAL];
}

int hubtail_digits_beside_one(double number)
{
    double gap = fabs(number - 1);
    return gap > 1e-12 && gap < 1e-2 ? 1 + (int)ceil(-log10(gap)) : 3;
}

static const char *what_cannot_be_told(const hubtail_cascade_fit_result *result)
{
    if (result->followed.kind == HUBTAIL_FOLLOWED_UNTRACED)
        return "These dated pairs cannot tell R. They lack lone cases, as pairs do that were "
               "gathered only for their serial intervals, and then a case may have infected others "
               "who are not listed. If every listed case's infectees were traced, give --traced, "
               "or the number of lone cases with --unlinked.";
    if (result->clusters == 1)
        return "One cascade cannot tell R. Any finished tree of n cases has n - 1 links, and "
               "given its size it has the same chance of each shape whatever R is.";
    return "These cascades cannot tell R: none grew past {min_size}, the least size that could "
           "be seen, and given its size a tree has the same chance of each shape whatever R is.";
}

static bool guessed_from_few(const json_t *tree, const hubtail_cascade_fit_result *result)
{
    return result->min_size > 1 && result->clusters < HUBTAIL_MIN_ROOTS &&
           !hubtail_is_followed(tree) && !hubtail_has(tree, "options.min_size") &&
           !result->selection.strays;
}

char *hubtail_limits_text(const json_t *tree, const char *path)
{
    g_autofree char *interval = g_strconcat(path, "_interval", NULL);
    const json_t *ends = hubtail_get(tree, interval);
    double low = hubtail_number_of(json_array_get(ends, 0));
    double high = hubtail_number_of(json_array_get(ends, 1));
    hubtail_number_text from = hubtail_rounded(low > 0 ? low : 1, hubtail_digits_beside_one(low));
    hubtail_number_text to = hubtail_rounded(high > 0 ? high : 1, hubtail_digits_beside_one(high));
    if (low > 0 && high > 0)
        return low == high ? g_strdup(from.text) : g_strconcat(from.text, " to ", to.text, NULL);
    return low > 0    ? g_strconcat("at least ", from.text, NULL)
           : high > 0 ? g_strconcat("at most ", to.text, NULL)
                      : NULL;
}

static void word_R(GString *text, const json_t *tree, const hubtail_cascade_fit_result *result)
{
    hubtail_ranged_estimate R = lead_of(result)->R;
    int digits =
        MAX(hubtail_digits_beside_one(R.value), hubtail_digits_beside_one(R.interval.high));
    g_autofree char *limits = hubtail_limits_text(tree, LEAD ".R"), *words = NULL;
    if (result->R_identified)
        words = g_strdup_printf("Each case leads to R = {" LEAD
                                ".R:%d} more on average (95%% interval {" LEAD ".R_interval:%d}).",
                                digits, digits);
    else if (limits)
        words = g_strdup_printf(
            "The data do not identify R, the mean number of children: with 95%% confidence it is "
            "%s%s%s.",
            hubtail_is_bounded(R) ? "anywhere from " : "", limits,
            isinf(R.interval.high) && R.value > 0 && isfinite(R.value)
                ? ", with no upper limit, though the likelihood peaks at {" LEAD ".R:3}"
            : isinf(R.interval.high) ? ", with no upper limit"
            : R.value == 0 ? ", and they fit best as R falls to 0, where the cascades seen are "
                             "rare exceptions"
                           : "");
    hubtail_say(text, tree,
                words ? words
                      : "The data do not identify R, the mean number of children: rare "
                        "superspreaders could give it any value.");
}

static void word_growth(GString *text, const json_t *tree, const hubtail_cascade_fit_result *result)
{
    static const char *const meanings[] = {
        [HUBTAIL_SPREAD_SUBCRITICAL] = "That is below 1, so at this rate every cascade dies out.",
        [HUBTAIL_SPREAD_SUPERCRITICAL] = "That is above 1: one case starts a cascade that dies "
                                         "out with chance {spread.extinction:3}, and otherwise "
                                         "goes on growing.",
        [HUBTAIL_SPREAD_UNDECIDED] = "The data cannot tell whether that is below 1, where every "
                                     "cascade dies out, or above it.",
        [HUBTAIL_SPREAD_GROWING] =
            "That is a mean over all the cases, and the outbreak is now growing.",
        [HUBTAIL_SPREAD_SUBCRITICAL_IF_FINISHED] =
            "That is below 1 only if these trees had finished.",
    };
    bool undated = result->followed.kind == HUBTAIL_FOLLOWED_UNKNOWN;
    word_R(text, tree, result);
    if (result->followed.by_later_cases)
        hubtail_say(
            text, tree,
            "But first cases spread differently, and whether cascades last is up to the later "
            "ones, which have R = {roots.others.R:3} ({roots.others.R_interval:3}).");
    bool by_all = !result->followed.by_later_cases;
    hubtail_say(text, tree,
                result->verdict == HUBTAIL_SPREAD_SUPERCRITICAL &&
                        !(by_all && hubtail_spread_is_identified(result))
                    ? "That is above 1, so some cascades go on growing."
                : result->verdict == HUBTAIL_SPREAD_UNDECIDED && by_all &&
                        lead_of(result)->R.interval.high < 1
                    ? "That is below 1, but the last days cast doubt on it."
                    : meanings[result->verdict]);
    if (undated && result->verdict != HUBTAIL_SPREAD_SUPERCRITICAL)
        hubtail_word_undated(text, tree);
    hubtail_word_follow_up(text, tree);
    hubtail_word_sighting(text, tree, result);
    if (guessed_from_few(tree, result))
        hubtail_say(text, tree,
                    "But {min_size} is only the smallest of a few: if smaller cascades could have "
                    "been seen, R is higher.");
    if (hubtail_has(tree, "spread.dual_R") && result->R_identified && !result->censored &&
        !result->open_ended && !hubtail_is(tree, "input.kind", "offspring") &&
        !hubtail_is(tree, "input.kind", "generations"))
        hubtail_say(text, tree,
                    "Cascades that have ended cannot show R above 1: if the ones that took off "
                    "were left out, R = {spread.dual_R:3} fits just as well.");
}

static void word_dispersion(GString *text, const hubtail_cascade_fit_result *result)
{
    hubtail_ranged_estimate k = lead_of(result)->k;
    json_auto_t *values = json_object();
    hubtail_put_number(values, "k", k.value);
    hubtail_put_number(values, "most", k.interval.high);
    hubtail_put_number(values, "percent", 100 * result->top_share.value);
    if (k.interval.low == k.interval.high && !isnan(k.value)) {
        hubtail_say(text, values,
                    isinf(k.value) ? "The law was held to be Poisson's."
                                   : "The dispersion was held at k = {k:exact}.");
    } else if (isinf(k.interval.high)) {
        hubtail_say(text, values,
                    k.interval.low == 0
                        ? "The data say nothing of how evenly the cases spread."
                        : "A Poisson law, without superspreading, is not ruled out.");
    } else {
        hubtail_say(text, values, "Cases vary more than by chance alone");
        hubtail_say(text, values,
                    !result->k_identified ? "(k is at most {most:2})."
                    : hubtail_spread_is_identified(result)
                        ? "(k = {k:2}): {percent:2}% of them cause 80% of the spread."
                        : "(k = {k:2}).");
    }
}

static void word_top(GString *text, const json_t *tree)
{
    if (!(hubtail_number_at(tree, "top_check.p") < 0.05))
        return;
    hubtail_say(text, tree, "But the fitted law would seldom give");
    hubtail_say(text, tree,
                hubtail_is(tree, "input.kind", "sizes") ? "a cluster of {top_check.largest|case}"
                : hubtail_is(tree, "input.kind", "lengths")
                    ? "a chain of {top_check.largest|generation}"
                    : "a case with {top_check.largest} children");
    hubtail_say(text, tree,
                "({top_check.p:p}), so the tail is heavier than it allows, and the intervals may "
                "be too narrow.");
}

void hubtail_word_spread_verdict(json_t *tree, const hubtail_cascade_fit_result *result)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (hubtail_has(tree, "options.fix_r") && result->followed.kind != HUBTAIL_FOLLOWED_UNTRACED) {
        hubtail_say(text, tree,
                    "R was held at {options.fix_r:exact}, so this fit does not tell what it is.");
        hubtail_word_sighting(text, tree, result);
        word_dispersion(text, result);
        word_top(text, tree);
    } else if (result->verdict == HUBTAIL_SPREAD_CANNOT_TELL) {
        hubtail_say(text, tree, what_cannot_be_told(result));
        hubtail_word_delays(text, tree);
    } else if (hubtail_is_too_shallow(tree)) {
        hubtail_word_undated(text, tree);
        hubtail_word_delays(text, tree);
    } else {
        word_growth(text, tree, result);
        word_dispersion(text, result);
        word_top(text, tree);
    }
    if (result->roots.outcome == HUBTAIL_ROOTS_DIFFER && !result->followed.by_later_cases &&
        isfinite(result->roots.other_R.value))
        hubtail_say(text, tree,
                    hubtail_is_too_shallow(tree)
                        ? "First cases have had {roots.root.mean:3} children on average, and later "
                          "ones {roots.others.mean:3}."
                        : "Note that first cases spread differently from later ones, so one law "
                          "for all fits poorly: after the first case, R = {roots.others.R:3}.");
    hubtail_put_advice(tree, "verdict.text", text->str);
}

static void warn_of_limits(hubtail_report *report, const char *name,
                           hubtail_ranged_estimate estimate, const char *at_infinity)
{
    bool from_0 = estimate.interval.low == 0, to_infinity = isinf(estimate.interval.high);
    g_autofree char *warning = NULL;
    if (isinf(estimate.interval.low)) /* it was held there */
        return;
    if (from_0 && to_infinity)
        warning = g_strdup_printf("the data cannot tell %s: its interval reaches from 0 to "
                                  "infinity",
                                  name);
    else if (from_0 || to_infinity)
        warning = g_strdup_printf(
            "the interval for %s reaches %s%s", name, from_0 ? "0" : at_infinity,
            estimate.value == 0 || isinf(estimate.value) ? ", and so does its estimate" : "");
    if (warning)
        hubtail_warn(report, NULL, warning);
}

static void warn_of_law(hubtail_report *report, const char *whose, hubtail_ranged_estimate R,
                        hubtail_ranged_estimate k)
{
    g_autofree char *R_name = g_strconcat(whose, "R", NULL);
    g_autofree char *k_name = g_strconcat(whose, "k", NULL);
    warn_of_limits(report, R_name, R, "infinity");
    warn_of_limits(report, k_name, k, "infinity (the Poisson law)");
}

static void warn_of_roots(hubtail_report *report, const hubtail_roots_fit *roots)
{
    if (roots->outcome < HUBTAIL_ROOTS_ALIKE)
        return;
    bool shown = roots->outcome == HUBTAIL_ROOTS_DIFFER; /* else only a null needs explaining */
    if (shown && roots->root_R.value == 0 &&
        isfinite(roots->root_R.interval.high + roots->root_k.interval.high))
        hubtail_warn(report, NULL,
                     "the first cases' R and k reach 0, as the data do not show how many of them "
                     "went unseen");
    else if (shown || isinf(roots->root_R.interval.high + roots->root_k.interval.high))
        warn_of_law(report, "the first cases' ", roots->root_R, roots->root_k);
    if (shown || isinf(roots->other_R.interval.high + roots->other_k.interval.high))
        warn_of_law(report, "the later cases' ", roots->other_R, roots->other_k);
    if (isnan(roots->root_R.interval.low))
        hubtail_warn(report, NULL,
                     "with censoring or a least size above 2, the separate laws of first and "
                     "later cases come without intervals, and either k may be infinite");
}

static void warn_of_contacts(hubtail_report *report, const hubtail_cascade_fit_result *result)
{
    const hubtail_contacts_fit *fit = &result->contacts;
    if (isnan(fit->rate.value))
        hubtail_warn(report, NULL, "the data cannot tell the sampling rate, or the true trees");
    else if (fit->rate.interval.low == 0)
        hubtail_warn(report, NULL,
                     "the interval for the sampling rate reaches 0, so the data set no upper limit "
                     "on the true trees");
    if (fit->fits_badly)
        hubtail_warn(report, NULL,
                     "the model of contacts fits far worse than the negative binomial law, so its "
                     "figures are not to be relied on");
    if (fit->uncorrected)
        hubtail_warn(report, NULL,
                     "the model of contacts is fitted to the offspring counts as they are, with "
                     "no allowance for selection by size or for censoring");
}

void hubtail_warn_of_cascade_fit(hubtail_report *report, const hubtail_cascade_fit_result *result)
{
    const json_t *tree = report->tree;
    const hubtail_offspring_fit *plain = &result->plain[HUBTAIL_MODEL_NEGATIVE_BINOMIAL];
    warn_of_law(report, "", lead_of(result)->R, lead_of(result)->k);
    if (result->corrects)
        warn_of_law(report, "the plain fit's ", plain->R, plain->k);
    if (isnan(result->top_share.value))
        hubtail_warn(report, NULL,
                     "at R = 0 there is no spread, and so no share of cases that causes it");
    if (guessed_from_few(tree, result))
        hubtail_warn(report, tree,
                     "the least size that could be seen was taken to be {min_size}, the smallest "
                     "of only a few cascades; if smaller ones could have been seen, the corrected "
                     "R is too low, so give --min-size");
    if (result->selection.strays)
        hubtail_warn(report, tree,
                     "the corrected fits leave out {selection.strays|cascade} of under "
                     "{min_size|case}, since cascades so small are plainly too few");
    warn_of_roots(report, &result->roots);
    if (hubtail_has(tree, "micromodel"))
        warn_of_contacts(report, result);
}
