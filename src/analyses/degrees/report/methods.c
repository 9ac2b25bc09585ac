/* The methods of degrees. */
#include "analyses/degrees/report/sample.h"
#include "analyses/report_kinds.h"

void hubtail_say_sample(GString *text, const json_t *tree)
{
    if (!hubtail_is(tree, "input.kind", "edges")) {
        hubtail_say(text, tree,
                    hubtail_has(tree, "input.bins")
                        ? "The data were {input.n|value} in {input.bins|bin}."
                        : "The data were {input.n|value}.");
        return;
    }
    hubtail_say(text, tree,
                !hubtail_has(tree, "input.directed") ? "The data were the degrees of an undirected"
                : hubtail_is(tree, "input.degree", "total")
                    ? "The data were the total degrees of a directed"
                    : "The data were the {input.degree}-degrees of a directed");
    hubtail_say(text, tree,
                "network of {input.nodes|node} and {input.edges|edge}, without self-loops or "
                "repeated edges.");
}

static void say_degrees(GString *text, const json_t *tree)
{
    hubtail_say_sample(text, tree);
    hubtail_say(text, tree, "We counted how often each value occurs; the mean is {mean}.");
    hubtail_say_if(text, tree, "options.ccdf",
                   "The complementary cumulative distribution is the share of values at or above "
                   "each value.");
    hubtail_say_if(text, tree, "options.log_bins",
                   "For the density, the positive values were put in at most "
                   "{options.log_bins|logarithmic bin}, and each count was divided by the size of "
                   "the sample and by the bin's width.");
}

const hubtail_report_kind HUBTAIL_DEGREES_REPORT = {"Degree distribution", say_degrees};
