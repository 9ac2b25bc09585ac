/* The classic verdict in words: the conclusion, then what each test showed or that it was not run.
 */
#include <math.h>

#include "analyses/fit/report/report.h"

#define THE_TAIL "the tail of {power_law.n_tail|value} from {power_law.xmin:7t}"

static const char *const CONCLUSIONS[] = {
    [HUBTAIL_VERDICT_TOO_LITTLE_DATA] =
        "There is too little data to judge a power law: the tail has only "
        "{power_law.n_tail|value}, and a verdict needs " G_STRINGIFY(HUBTAIL_MIN_TAIL) ".",
    [HUBTAIL_VERDICT_REJECTED] = "A power law is rejected for " THE_TAIL " up.",
    [HUBTAIL_VERDICT_SHORT_TAIL] =
        "The tail is too short to call a power law, since light tails also pass the tests over so "
        "narrow a range: its largest value is {power_law.span:3} times xmin, and a verdict "
        "needs " G_STRINGIFY(HUBTAIL_MIN_SPAN) " times.",
    [HUBTAIL_VERDICT_ALTERNATIVE] =
        "Another law describes " THE_TAIL " up better than a power law.",
    [HUBTAIL_VERDICT_PLAUSIBLE] = "A power law with exponent {power_law.exponent:3} is plausible, "
                                  "but not established, for " THE_TAIL " up.",
    [HUBTAIL_VERDICT_SUPPORTED] = "A power law with exponent {power_law.exponent:3} is supported, "
                                  "though no test can prove it, for " THE_TAIL " up.",
};

void hubtail_list_family(json_t *tree, const char *list, hubtail_family family)
{
    static const char *const words[HUBTAIL_NUM_FAMILIES] = {
        [HUBTAIL_POWER_LAW] = "the power law",
        [HUBTAIL_EXPONENTIAL] = "the exponential",
        [HUBTAIL_LOGNORMAL] = "the lognormal",
        [HUBTAIL_WEIBULL] = "the Weibull",
        [HUBTAIL_CUTOFF] = "the power law with a cutoff",
        [HUBTAIL_POISSON] = "the Poisson",
        [HUBTAIL_YULE] = "the Yule",
    };
    if (!hubtail_get(tree, list))
        hubtail_put(tree, list, json_array());
    json_array_append_new(hubtail_get(tree, list), json_string(words[family]));
}

static const char *test_in_words(const json_t *test)
{
    double p = hubtail_number_at(test, "p");
    if (isnan(p))
        return hubtail_has(test, "failed")
                   ? "The goodness of fit was not tested: no replicate could be fitted."
                   : "The goodness of fit was not tested.";
    if (hubtail_has(test, "by_bound"))
        return "Samples from the fitted law practically never fit as badly as these data (p = 0).";
    if (p == 0)
        return "No sample from the fitted law, out of {replicates}, fits as badly as these data.";
    return p < HUBTAIL_SIGNIFICANCE
               ? "Samples from the fitted law seldom fit as badly as these data (p = {p:2})."
               : "The goodness-of-fit test does not reject the power law (p = {p:2}).";
}

/* A family's standing, or a case that needs words of its own. */
static const char *group_of(hubtail_family family, const hubtail_fit_result *result)
{
    hubtail_standing standing = result->standing[family];
    if (standing == HUBTAIL_STANDING_NOT_TESTED || standing == HUBTAIL_STANDING_FAILED)
        return "untested";
    if (standing == HUBTAIL_STANDING_BETTER)
        return "better";
    if (family == HUBTAIL_CUTOFF)
        return "needless_cutoff";
    if (standing != HUBTAIL_STANDING_UNDECIDED)
        return standing == HUBTAIL_STANDING_WORSE ? "worse" : "no_rival";
    /* Losing over one nat a value with a small z takes a spread that only outliers give. */
    double most = fmax((double)result->power_law.n_tail, HUBTAIL_MIN_TAIL);
    return result->alternatives[family].ratio < most ? "undecided" : "swamped";
}

/* The families in words, listed under their groups, and the likeliest if several are better. */
static json_t *group_families(const hubtail_fit_result *result)
{
    json_t *groups = json_object();
    hubtail_family best = HUBTAIL_POWER_LAW;
    for (hubtail_family family = HUBTAIL_POWER_LAW + 1; family < HUBTAIL_NUM_FAMILIES; family++) {
        if (family == HUBTAIL_YULE || (family == HUBTAIL_POISSON && !result->power_law.discrete))
            continue;
        hubtail_list_family(groups, group_of(family, result), family);
        if (result->standing[family] == HUBTAIL_STANDING_BETTER &&
            result->alternatives[family].ratio < result->alternatives[best].ratio)
            best = family;
    }
    if (json_array_size(hubtail_get(groups, "better")) > 1)
        hubtail_list_family(groups, "best", best);
    return groups;
}

static void say_alternatives(GString *text, const hubtail_fit_result *result)
{
    static const char *const sentences[][2] = {
        {"better", "The pure power law fits worse than {better}."},
        {"best", "Of these, {best} has the highest likelihood."},
        {"worse", "The power law fits better than {worse}."},
        {"undecided", "The data cannot tell it from {undecided}."},
        {"swamped", "It has a far higher likelihood than {swamped}, but a few extreme values leave "
                    "that test undecided."},
        {"no_rival", "For {no_rival}, the best fit is itself a power law."},
        {"needless_cutoff", "A cutoff brings no significant gain."},
        {"untested", "It was not tested against {untested}."},
    };
    json_auto_t *groups = group_families(result);
    for (size_t i = 0; i < G_N_ELEMENTS(sentences); i++)
        if (hubtail_has(groups, sentences[i][0]))
            hubtail_say(text, groups, sentences[i][1]);
}

void hubtail_word_classic_verdict(json_t *tree, const hubtail_fit_result *result)
{
    hubtail_verdict verdict = result->power_law_verdict;
    g_autoptr(GString) text = g_string_new(NULL);
    const json_t *test = hubtail_get(tree, "goodness_of_fit");
    hubtail_say(text, tree, CONCLUSIONS[verdict]);
    if (verdict == HUBTAIL_VERDICT_SHORT_TAIL && hubtail_has(tree, "input.bins"))
        hubtail_say(text, tree, "That takes the largest value at the start of its bin.");
    hubtail_say(text, test, test_in_words(test));
    say_alternatives(text, result);
    hubtail_put_string(tree, "power_law.text", text->str);
}
