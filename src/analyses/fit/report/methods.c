/* The methods of fit. */
#include "analyses/degrees/report/sample.h"
#include "analyses/fit/report/family.h"
#include "analyses/fit/report/report.h"
#include "analyses/report_kinds.h"

static void say_shifted_limits(GString *text, const json_t *tree)
{
    const json_t *allowed = hubtail_get(tree, "options.xmin");
    json_t *low = json_array_get(allowed, 0), *high = json_array_get(allowed, 1);
    json_auto_t *ends = json_pack("{s:O, s:O}", "low", low, "high", high);
    hubtail_say_if(text, ends, "low", "Values under {low:7t} were left out.");
    hubtail_say_if(text, tree, "options.xmax", "The law was truncated at {options.xmax:7t}.");
    if (json_equal(low, high)) {
        hubtail_say(text, tree, "The law's start was fixed at {tail.start:5t}.");
    } else {
        hubtail_say(text, tree,
                    "The law's start, {tail.start:5t}, was chosen among the cells' edges by "
                    "chi-squared tests of the deviance.");
        hubtail_say_if(text, ends, "high", "No start above {high:7t} was tried.");
    }
    if (hubtail_number_at(tree, "tail.threshold") > hubtail_number_at(tree, "tail.start"))
        hubtail_say(text, tree,
                    "The threshold was set higher, at {tail.threshold:5t}, to lessen the bias from "
                    "the body of the distribution.");
}

static void say_shifted(GString *text, const json_t *tree)
{
    if (hubtail_is(tree, "verdict.code", "too_little_data")) {
        hubtail_say(text, tree, "They were too few, or too coarse, to fit a shifted power law.");
        return;
    }
    hubtail_say(text, tree,
                "We fitted a shifted power law (a generalized Pareto law), whose density falls as "
                "(x + shift)^-exponent, by maximum likelihood on the counts in cells that hold "
                "ever fewer values towards the top.");
    hubtail_say_if(text, tree, "tail.heaped",
                   "As the values were heaped, the cells' edges were put between round numbers.");
    say_shifted_limits(text, tree);
    hubtail_say(
        text, tree,
        "The exponent and its 95% profile-likelihood interval come from the {tail.n_tail:9t} "
        "values above {tail.threshold:5t}, in {tail.cells|cell}. The verdict rests on the "
        "chi-squared tests, "
        "on a likelihood-ratio test against an exponential tail, and on the deviances of "
        "lognormal, Weibull and exponentially tapered tails on the same cells.");
}

static void say_xmin(GString *text, const json_t *tree)
{
    const json_t *allowed = hubtail_get(tree, "options.xmin");
    const json_t *low = json_array_get(allowed, 0), *high = json_array_get(allowed, 1);
    if (json_equal(low, high)) {
        hubtail_say(text, tree, "The tail's start was fixed at xmin = {power_law.xmin:7}.");
        return;
    }
    hubtail_say(text, tree, "The tail's start, xmin = {power_law.xmin:7}, was chosen");
    json_auto_t *ends = json_pack("{s:O, s:O}", "low", low, "high", high);
    hubtail_say_if(text, ends, "low", "from {low:7} up");
    hubtail_say_if(text, ends, "high", "at or below {high:7}");
    hubtail_say(text, tree, "to minimise the Kolmogorov–Smirnov (KS) distance.");
}

static void say_power_law(GString *text, const json_t *tree)
{
    hubtail_say(text, tree,
                hubtail_has(tree, "power_law.discrete")
                    ? "For the classic analysis, we fitted a discrete"
                    : "For the classic analysis, we fitted a continuous");
    hubtail_say(text, tree, "power law to the tail by maximum likelihood, following");
    hubtail_say(text, tree,
                hubtail_has(tree, "input.bins") ? "Virkar and Clauset (2014) for binned data."
                                                : "Clauset, Shalizi and Newman (2009).");
    hubtail_say_if(text, tree, "power_law.xmax", "The law was truncated at {power_law.xmax:7}.");
    say_xmin(text, tree);
    if (hubtail_is(tree, "options.ks", "rank") && !hubtail_has(tree, "power_law.discrete"))
        hubtail_say(text, tree,
                    "The KS distance compared the law with each value's rank, on one side of each "
                    "step.");
    hubtail_say_if(text, tree, "intervals.resamples",
                   "Its 95% intervals come from {intervals.resamples|bootstrap resample}, each "
                   "fitted in the same way.");
    if (hubtail_has(tree, "intervals.resamples") && !hubtail_has(tree, "input.bins"))
        hubtail_say(
            text, tree,
            "The exponent's was widened, if need be, to hold its likelihood-ratio interval.");
}

static void say_test(GString *text, const json_t *tree)
{
    if (hubtail_has(tree, "goodness_of_fit.by_bound"))
        hubtail_say(text, tree,
                    "The law was rejected without simulation, as a bound puts the chance of so "
                    "large a KS distance under 1e-20.");
    else if (hubtail_has(tree, "goodness_of_fit.replicates"))
        hubtail_say(text, tree,
                    "Goodness of fit was tested by the KS distance in a semi-parametric bootstrap "
                    "of {goodness_of_fit.replicates|replicate}, rejecting at p < " SIGNIFICANCE_TEXT
                    ".");
    else
        hubtail_say(text, tree, "Goodness of fit was not tested.");
    if (hubtail_is(tree, "power_law.verdict", "short_tail"))
        hubtail_say(text, tree,
                    "A tail spanning less than a factor of " G_STRINGIFY(
                        HUBTAIL_MIN_SPAN) " was held too short to judge.");
}

static void say_alternatives(GString *text, const json_t *tree)
{
    json_auto_t *values = json_object();
    for (hubtail_family family = HUBTAIL_POWER_LAW + 1; family < HUBTAIL_NUM_FAMILIES; family++)
        if (hubtail_get(hubtail_get(tree, "alternatives"), hubtail_family_name(family)))
            hubtail_list_family(values, "names", family);
    if (!hubtail_has(values, "names"))
        return;
    hubtail_say(
        text, values,
        "Alternatives ({names}) were fitted to the same tail and compared with the power "
        "law by their log-likelihood ratios (Vuong 1989), which counted if p < " SIGNIFICANCE_TEXT
        " and their size was over " MIN_RATIO_TEXT ".");
    hubtail_say_if(text, tree, "alternatives.cutoff",
                   "The power law with an exponential cutoff nests the pure one, so its ratio was "
                   "referred to chi-squared on one degree of freedom, or to its stable limiting "
                   "law if that gave a larger p-value.");
    if (hubtail_has(tree, "power_law.discrete") && !hubtail_has(tree, "input.bins") &&
        (hubtail_has(tree, "alternatives.lognormal") || hubtail_has(tree, "alternatives.weibull")))
        hubtail_say(text, tree,
                    hubtail_is(tree, "options.binning", "floor")
                        ? "Continuous alternatives were made discrete by rounding down."
                        : "Continuous alternatives were made discrete by rounding.");
}

static void say_fit(GString *text, const json_t *tree)
{
    hubtail_say_sample(text, tree);
    hubtail_say_family_method(text, tree);
    say_shifted(text, tree);
    say_power_law(text, tree);
    say_test(text, tree);
    say_alternatives(text, tree);
    hubtail_say_if(
        text, tree, "tail_index",
        "The tail index was also estimated by the Hill, moments and kernel estimators, "
        "with thresholds chosen by a double bootstrap (Voitalov et al. 2019) whose two "
        "minima were sought jointly. Their class is reported, but is no test and does not "
        "affect the verdict.");
    hubtail_say_if(text, tree, "growth_model",
                   "The limiting degree law of a mixture of preferential attachment (Barabási and "
                   "Albert 1999) and uniform attachment was also fitted by maximum likelihood, "
                   "with its bias and error found from networks grown by that model.");
}

const hubtail_report_kind HUBTAIL_FIT_REPORT = {"Power-law fit", say_fit};
