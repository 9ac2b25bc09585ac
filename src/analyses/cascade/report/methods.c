/* The methods of the three commands on cascades. */
#include <math.h>

#include "analyses/cascade/report/check.h"
#include "analyses/cascade/report/fit.h"
#include "analyses/cascade/report/simulate.h"
#include "analyses/report_kinds.h"

static void say_detection(GString *text, const json_t *tree)
{
    if (!isnan(hubtail_number_at(tree, "selection.sentinel_statistic")))
        hubtail_say(
            text, tree,
            "A sharp threshold at the smallest size was compared, by likelihood ratio, with "
            "a higher one and with sentinel detection.");
    hubtail_say_if(text, tree, "selection.strays",
                   "The higher threshold fitted best, and we left out the "
                   "{selection.strays|cascade} under it.");
    if (hubtail_is(tree, "selection.outcome", "unsure"))
        hubtail_say(text, tree,
                    "As the result was in doubt, the interval for R spans those under the sharp "
                    "threshold and under sentinel detection.");
    if (hubtail_is(tree, "detection.kind", "complete"))
        return;
    hubtail_say(text, tree, "Each case was taken to be detected independently, with");
    hubtail_say(text, tree,
                hubtail_has(tree, "detection.fitted")
                    ? "a probability that was fitted and profiled out of the intervals,"
                : hubtail_has(tree, "detection.p") ? "probability {detection.p:exact},"
                                                   : "the probability given for its cluster,");
    hubtail_say(text, tree,
                hubtail_is(tree, "detection.kind", "sentinel")
                    ? "and one detected case to reveal its whole cascade."
                    : "and only the detected cases to be counted.");
    hubtail_say(text, tree, "The likelihood was conditioned on each cascade being seen.");
}

static void say_selection(GString *text, const json_t *tree)
{
    if (hubtail_number_at(tree, "min_size") > 1 && !hubtail_is_followed(tree))
        hubtail_say(text, tree,
                    "Since only cascades of {min_size} or more cases were taken to be observable, "
                    "each one's likelihood was divided by the probability of reaching that size; "
                    "Golub and Jackson (2010) discuss this selection.");
    else if (!hubtail_has(tree, "corrects"))
        hubtail_say(text, tree, "Cascades of every size were taken to be observable.");
    say_detection(text, tree);
    hubtail_say_if(text, tree, "smallest_is_given",
                   "That size was read off the smallest cascade, whose likelihood was therefore "
                   "conditioned on its size.");
    hubtail_say_if(text, tree, "options.unlinked",
                   "The data include {options.unlinked|unlinked case}.");
    if (!hubtail_is_followed(tree))
        hubtail_say_if(
            text, tree, "censored",
            "Of {censored|cascade} we used only that the size reached {options.censor_at}.");
    if (hubtail_has(tree, "input.ongoing") || hubtail_has(tree, "input.infinite"))
        hubtail_say(text, tree,
                    "For a cascade with no known end, we took the probability of getting at least "
                    "as far as was seen, never ending included.");
    hubtail_say_if(text, tree, "input.banded",
                   "For {input.banded|cascade} known only to lie in a band, we summed over it.");
    hubtail_say_if(text, tree, "options.identical",
                   "Clusters were of identical sequences, so their mean number of children was R "
                   "times {options.identical:exact}.");
    hubtail_say_if(text, tree, "options.fix_r", "R was held at {options.fix_r:exact}.");
    hubtail_say_if(text, tree, "options.fix_k", "k was held at {options.fix_k:exact}.");
}

static void say_delays(GString *text, const json_t *tree)
{
    if (!hubtail_has(tree, "serial_interval"))
        return;
    hubtail_say(
        text, tree,
        hubtail_has(tree, "serial_interval.given")
            ? "The serial interval was taken to be {serial_interval.law}, with mean "
              "{serial_interval.mean:exact} and standard deviation {serial_interval.sd:exact}."
        : hubtail_has(tree, "serial_interval.truncated")
            ? "A {serial_interval.law} serial interval was fitted by maximum likelihood to "
              "{serial_interval.pairs|dated link}, allowing for rounded times and for right "
              "truncation."
            : "A {serial_interval.law} serial interval was fitted by maximum likelihood to "
              "{serial_interval.pairs|dated link}, allowing for rounded times.");
    hubtail_say_if(
        text, tree, "serial_interval.aic",
        hubtail_has(tree, "serial_interval.negative")
            ? "Its law was chosen by AIC and by how well the normal law explained the negative "
              "delays."
            : "Its law was chosen by AIC among the gamma, lognormal, Weibull and normal.");
}

static void say_follow_up(GString *text, const json_t *tree)
{
    if (hubtail_is(tree, "follow_up.kind", "date")) {
        hubtail_say(
            text, tree,
            "Each case's mean was multiplied by the share of serial intervals that would "
            "have ended by {input.onsets.end:exact}, up to which reporting was assumed complete.");
        hubtail_say_if(text, tree, "input.onsets.undated",
                       "Missing onsets were imputed by Monte Carlo EM.");
    }
    hubtail_say_if(
        text, tree, "options.last_generation",
        "Only the children of cases before generation {options.last_generation} were counted.");
    hubtail_say_if(text, tree, "depth_test",
                   "The trees were fitted as if finished, and their total depth was compared with "
                   "that of random forests with the same offspring counts.");
    if (!hubtail_is_followed(tree))
        return;
    if (hubtail_number_at(tree, "min_size") > 1)
        hubtail_say(text, tree,
                    "Each tree's likelihood was conditioned on its reaching {min_size|case}.");
    hubtail_say_if(text, tree, "options.censor_at",
                   "A tree was followed until it had {options.censor_at|case}.");
}

static void say_cascade_fit(GString *text, const json_t *tree)
{
    if (hubtail_is(tree, "follow_up.kind", "untraced")) {
        hubtail_say(text, tree,
                    "The pairs were not known to list every infectee, so R was not estimated.");
        say_delays(text, tree);
        return;
    }
    hubtail_say(text, tree, "We fitted a Galton–Watson branching process to");
    hubtail_say(
        text, tree,
        hubtail_is(tree, "input.kind", "trees")     ? "{forest.trees|tree} with {forest.nodes|case}"
        : hubtail_is(tree, "input.kind", "sizes")   ? "the final sizes of {input.clusters|cluster}"
        : hubtail_is(tree, "input.kind", "lengths") ? "the lengths of {input.clusters|chain}"
        : hubtail_is(tree, "input.kind", "generations")
            ? "the total children of each generation"
            : "the offspring counts of {input.cases|case}");
    hubtail_say(text, tree,
                "by maximum likelihood. The offspring law was negative binomial with mean R and "
                "dispersion k (Lloyd-Smith et al. 2005), geometric or Poisson, and the three were "
                "compared by AIC.");
    say_selection(text, tree);
    say_follow_up(text, tree);
    say_delays(text, tree);
    hubtail_say(text, tree, "Intervals for R and k are 95% profile-likelihood intervals.");
    if (hubtail_get(tree, "roots.p"))
        hubtail_say(text, tree,
                    "A likelihood-ratio test asked whether first cases follow a law of their own.");
    hubtail_say_if(text, tree, "micromodel",
                   "We also fitted the model of Golub and Jackson (2010) in which each case has "
                   "{options.contacts|contact} and only the paths to a sample of the cases are "
                   "seen.");
    hubtail_say_if(text, tree, "micromodel.uncorrected",
                   "That fit made no allowance for selection by size or for censoring.");
}

static void say_law(GString *text, const json_t *tree)
{
    g_autofree char *laws = hubtail_laws_text(tree);
    hubtail_say(text, NULL, laws);
    g_string_append_c(text, '.');
}

static void say_simulation(GString *text, const json_t *tree)
{
    hubtail_say(text, tree,
                "We drew {options.trees|Galton–Watson tree} with seed {seed:exact}, taking the "
                "numbers of children from");
    say_law(text, tree);
    hubtail_say_if(text, tree, "options.observe",
                   "Each node was sampled with probability {options.observe:exact}, and the tree "
                   "seen was made of the paths from the root to those nodes (Golub and Jackson "
                   "2010).");
    const json_t *size = hubtail_get(tree, "options.size");
    json_auto_t *ends =
        json_pack("{s:O, s:O}", "low", json_array_get(size, 0), "high", json_array_get(size, 1));
    if (hubtail_has(ends, "high") || hubtail_number_of(json_array_get(size, 0)) > 1) {
        hubtail_say(
            text, ends,
            "As in Golub and Jackson (2010), trees were conditioned on a size of at least {low}");
        hubtail_say_if(text, ends, "high", "and at most {high}");
        hubtail_say(text, ends, "nodes. The probability of such a size was computed exactly.");
    }
    hubtail_say_if(text, tree, "trees.capped",
                   "We left out {trees.capped|tree} that would pass {options.cap|node}.");
    hubtail_say(text, tree, "The root has depth 0, and width is the most nodes at one depth.");
}

static void say_check(GString *text, const json_t *tree)
{
    hubtail_say(text, tree,
                "Following Golub and Jackson (2010), we asked whether a Galton–Watson process with "
                "selection on size explains the shape of the largest tree, of "
                "{forest.largest.size|node}. The offspring law came from");
    say_law(text, tree);
    hubtail_say(text, tree,
                "The tree's statistics were compared, by two-sided Monte Carlo p-values from "
                "{replicates|draw}, with trees of any size, trees of the same size, and trees with "
                "the same offspring counts. The last are uniform over the plane trees with those "
                "counts, whatever the law and the selection on size.");
    hubtail_say_if(text, tree, "roots.separate", "Each root kept its number of children.");
    if (hubtail_pool_adds(tree))
        hubtail_say(text, tree,
                    "Means over the {pooled.trees|tree} whose counts allow more than one shape "
                    "were compared with those of random trees with the same counts.");
    hubtail_say(text, tree,
                "The statistics given the counts were tested together, by ranking the data among "
                "the draws on the least of their p-values. A binomial test of the number of trees "
                "with {sizes.at_least} nodes or more asked whether small ones were missing.");
}

const hubtail_report_kind HUBTAIL_CASCADE_FIT_REPORT = {"Branching-process fit", say_cascade_fit};
const hubtail_report_kind HUBTAIL_SIMULATION_REPORT = {"Simulated cascades", say_simulation};
const hubtail_report_kind HUBTAIL_CHECK_REPORT = {"Check of cascade shapes", say_check};
