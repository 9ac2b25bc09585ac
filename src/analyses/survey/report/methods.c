/* The methods of survey. */
#include "analyses/fit/report/report.h"
#include "analyses/report_kinds.h"

static void say_survey(GString *text, const json_t *tree)
{
    hubtail_say(
        text, tree,
        "We surveyed {summary.files|file}. Following Broido and Clauset (2019), each network was "
        "reduced to simple graphs, and their degree sequences were kept unless constant, too "
        "sparse (mean degree under 2) or too dense (above the square root of the number of "
        "nodes). A shifted power law was fitted to the tail of each kept sequence, or of all if "
        "none was kept, by maximum likelihood on the counts in cells, and was compared with "
        "exponential, lognormal, Weibull and tapered tails. A network's verdict is the most "
        "favourable that over half of its sequences reach, leaving out those with too little "
        "data. Its exponent and 95% profile interval are those of the sequence with that verdict "
        "that has the most values in its tail.");
    hubtail_say(
        text, tree,
        "We also applied Broido and Clauset's categories, which {summary.classified} of the "
        "networks could be given. A discrete power law was fitted to each kept sequence by "
        "maximum likelihood, with the tail's start chosen to minimise the Kolmogorov–Smirnov "
        "distance, and tested by a semi-parametric bootstrap of {options.replicates|replicate}, "
        "rejecting at p < " SIGNIFICANCE_TEXT " (Clauset, Shalizi and Newman 2009). It was "
        "compared with the exponential, lognormal and Weibull laws (Vuong 1989) and with a power "
        "law with an exponential cutoff by likelihood ratios. A network's category is the "
        "highest whose criteria it meets.");
}

const hubtail_report_kind HUBTAIL_SURVEY_REPORT = {"Which networks are scale-free?", say_survey};
