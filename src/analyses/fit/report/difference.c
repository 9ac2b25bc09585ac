/* What the classic analysis says beside the headline, and why, where the two differ. A reason is
 * given only after a check that it applies to these data. */
#include <math.h>

#include "analyses/fit/curves.h"
#include "analyses/fit/report/report.h"
#include "analyses/fit/shifted/rounding.h"
#include "core/binary_search.h"

#define ITS_TAIL "{power_law.n_tail|value} from {power_law.xmin:7t} up"

static const char BEND[] = "it allows only one slope, while the shifted law's is {slope:3} at "
                           "{slope_at:5t} and nears its exponent only at larger values.";
static const char CAP[] =
    "it takes the values at the cap of {power_law.largest:7t} as exact, while the "
    "shifted fit only counts them as large.";
static const char BODY[] =
    "its tail starts at {power_law.xmin:7t}, and even the shifted law fits only above "
    "{tail.start:5t}.";

static const double BENT = 0.05;    /* the least change of slope that counts, as a share */
static const double LONGER = 1.25;  /* how many times as many values make a tail another one */
static const double LENIENT = 0.01; /* the p under which the headline rejects */

typedef struct {
    const hubtail_sample_input *sample;
    const hubtail_fit_result *result;
    double slope; /* of the shifted law, at the lowest value that both fits use */
} analyses;

static bool accepts(hubtail_verdict verdict)
{
    return verdict == HUBTAIL_VERDICT_PLAUSIBLE || verdict == HUBTAIL_VERDICT_SUPPORTED;
}

/* Whether the values above `edge` are notably more than the classic tail holds. */
static bool is_longer(const analyses *both, double edge)
{
    const hubtail_histogram *histogram = both->sample->histogram;
    const hubtail_power_law *law = &both->result->power_law;
    uint64_t more = 0;
    for (size_t i = hubtail_count_below(histogram->values, law->first, edge); i < law->first; i++)
        more += histogram->counts[i];
    return (double)(law->n_tail + more) > LONGER * (double)law->n_tail;
}

/* A smooth law is at a KS distance of at least half the share of any one value. So ties count if
 * that alone makes a quarter of the distance that was found. */
static bool has_large_tie(const analyses *both)
{
    const hubtail_power_law *law = &both->result->power_law;
    uint64_t most = 0;
    for (size_t i = law->first; i < law->first + law->size; i++)
        most = MAX(most, both->sample->histogram->counts[i]);
    return most > 2 && (double)most > law->ks / 2 * (double)law->n_tail;
}

/* Whether the values are rounded more coarsely than the classic law allows for. */
static bool is_coarse(const analyses *both)
{
    return !both->sample->bins && has_large_tie(both) &&
           (!both->result->power_law.discrete ||
            hubtail_rounding_find(both->sample->histogram).grid > 1);
}

/* Whether the classic law expects a telling share of its values beyond a closed last bin. */
static bool ends_early(const analyses *both)
{
    const hubtail_bins *bins = both->sample->bins;
    const hubtail_power_law *law = &both->result->power_law;
    if (!bins || isfinite(law->xmax))
        return false;
    double beyond = pow(bins->edges[bins->size] / law->xmin, 1 - law->exponent);
    return beyond > law->ks / 4 && beyond * (double)law->n_tail >= 5;
}

static bool is_bent(const analyses *both)
{
    return fabs(both->slope / both->result->tail.exponent - 1) > BENT;
}

/* The law expects as many values past a cap as lie on it, so their share is a KS distance. */
static bool is_capped(const analyses *both)
{
    const hubtail_histogram *histogram = both->sample->histogram;
    const hubtail_power_law *law = &both->result->power_law;
    return both->result->tail.top_coded &&
           (double)histogram->counts[histogram->size - 1] > law->ks / 4 * (double)law->n_tail;
}

/* Why the classic analysis turns down a tail that the shifted law fits. */
static const char *reason_to_refuse(const analyses *both)
{
    const hubtail_fit_result *result = both->result;
    bool rejected = result->power_law_verdict == HUBTAIL_VERDICT_REJECTED;
    if (is_capped(both))
        return CAP;
    if (result->tail.heaped && has_large_tie(both))
        return "it takes the heaps at round numbers as exact, while the shifted fit counts each "
               "with its neighbours.";
    if (result->power_law.xmin < result->tail.start)
        return BODY;
    if (rejected && is_coarse(both))
        return "it takes rounded values as exact, and their ties add to its KS distance, while the "
               "shifted fit only counts values in ranges.";
    if (ends_early(both))
        return "it takes no value to lie beyond the last bin, while the shifted fit leaves the top "
               "open.";
    if (is_bent(both))
        return BEND;
    if (!rejected)
        return "it needs only p < " SIGNIFICANCE_TEXT " to prefer a rival, and allows the power "
               "law no shift.";
    return result->goodness_of_fit.p >= LENIENT
               ? "it rejects at p < " SIGNIFICANCE_TEXT ", as befalls one true power law in ten, "
                 "and here {goodness_of_fit.p:p}."
               : "it allows no shift and tests every step of the distribution, while the shifted "
                 "fit sees only the counts in a few ranges.";
}

static const char *reason_to_miss_rival(const analyses *both)
{
    const hubtail_fit_result *result = both->result;
    hubtail_standing standing = result->standing[result->tail.rival.family];
    if (standing == HUBTAIL_STANDING_NOT_TESTED || standing == HUBTAIL_STANDING_FAILED)
        return "it did not test {winner}.";
    if (is_longer(both, result->tail.rival.from))
        return "it tries the rivals only on those values, and {winner} wins on a longer range.";
    return "it tests {winner} against a pure power law on that one tail, while the verdict "
           "compares it with a shifted one, on counts in ranges, above each start.";
}

/* Why the classic analysis accepts a tail that the headline does not. */
static const char *reason_to_accept(const analyses *both)
{
    const hubtail_fit_result *result = both->result;
    switch (result->tail.verdict) {
    case HUBTAIL_VERDICT_TOO_LITTLE_DATA:
        return "it asks only for enough values, however few of them differ.";
    case HUBTAIL_VERDICT_NOT_HEAVY:
        if (is_longer(both, result->tail.start))
            return "it judges only those values, and the verdict judges a longer range.";
        return result->standing[HUBTAIL_EXPONENTIAL] == HUBTAIL_STANDING_WORSE
                   ? "it needs less evidence against an exponential, and takes the largest values "
                     "at their full size, where the verdict only counts them."
                   : "it does not ask that a power law beat the exponential.";
    case HUBTAIL_VERDICT_REJECTED:
        return isnan(result->goodness_of_fit.p)
                   ? "its goodness of fit was not tested."
                   : "its KS distance is slow to see a misfit in a small share of the tail, which "
                     "the verdict's counts in ranges can show.";
    default:
        return reason_to_miss_rival(both);
    }
}

/* NULL where the two agree, or where the classic conclusion holds its own reason. */
static const char *reason_of(const analyses *both)
{
    hubtail_verdict headline = both->result->tail.verdict,
                    classic = both->result->power_law_verdict;
    if (accepts(classic))
        return accepts(headline) ? NULL : reason_to_accept(both);
    if (classic != HUBTAIL_VERDICT_REJECTED && classic != HUBTAIL_VERDICT_ALTERNATIVE)
        return NULL;
    if (headline == HUBTAIL_VERDICT_TOO_LITTLE_DATA)
        return reason_to_accept(both);
    bool doubted = headline == HUBTAIL_VERDICT_UNDECIDED;
    return accepts(headline) || (doubted && classic == HUBTAIL_VERDICT_REJECTED)
               ? reason_to_refuse(both)
               : NULL;
}

static const char *conclusion_of(hubtail_verdict classic)
{
    switch (classic) {
    case HUBTAIL_VERDICT_TOO_LITTLE_DATA:
        return "gives no verdict, because its tail has only " ITS_TAIL ".";
    case HUBTAIL_VERDICT_SHORT_TAIL:
        return "gives no verdict, because its tail of " ITS_TAIL
               " spans only a factor of {power_law.span:3}.";
    case HUBTAIL_VERDICT_REJECTED:
        return "rejects a pure power law for the " ITS_TAIL ".";
    case HUBTAIL_VERDICT_ALTERNATIVE:
        return "prefers {better} to a pure power law for the " ITS_TAIL ".";
    default:
        return "accepts a pure power law, with exponent {power_law.exponent:3}, for the " ITS_TAIL
               ".";
    }
}

/* The bend explains a gap if it accounts for half of it at the middle of the classic tail. */
static const char *reason_for_exponent(const analyses *both)
{
    const hubtail_power_law *law = &both->result->power_law;
    const hubtail_shifted_tail *tail = &both->result->tail;
    if (is_capped(both) && law->exponent > tail->exponent)
        return CAP;
    if (law->xmin < tail->start)
        return BODY;
    double middle = law->xmin * exp(1 / (law->exponent - 1));
    double bend = hubtail_shifted_slope(tail, middle) - tail->exponent;
    if (is_bent(both) && bend / (law->exponent - tail->exponent) > 0.5)
        return BEND;
    double ratio = (double)law->n_tail / tail->n_tail;
    return fmax(ratio, 1 / ratio) > LONGER
               ? "it allows no shift, and rests on {power_law.n_tail|value} instead of "
                 "{tail.n_tail:9t}."
               : "it allows no shift, and takes each value as exact.";
}

static void say_exponents(GString *text, const json_t *values, const analyses *both)
{
    const hubtail_fit_result *result = both->result;
    hubtail_interval interval = result->tail.interval;
    double exponent = result->power_law.exponent;
    if (!hubtail_verdict_gives_exponent(result->tail.verdict) ||
        (exponent >= interval.low && exponent <= interval.high))
        return;
    const char *reason = reason_for_exponent(both);
    if (reason == reason_of(both)) {
        hubtail_say(text, values,
                    "That also puts its exponent, {power_law.exponent:3}, outside the interval.");
        return;
    }
    hubtail_say(text, values,
                "It puts the exponent at {power_law.exponent:3}, outside the interval, because");
    hubtail_say(text, values, reason);
}

void hubtail_say_difference(GString *text, json_t *tree, const hubtail_sample_input *sample,
                            const hubtail_fit_result *result)
{
    double shared = fmax(result->power_law.xmin, result->tail.threshold);
    analyses both = {sample, result, hubtail_shifted_slope(&result->tail, shared)};
    json_auto_t *values = json_copy(tree);
    hubtail_put_number(values, "slope", both.slope);
    hubtail_put_number(values, "slope_at", shared);
    hubtail_list_family(values, "winner", result->tail.rival.family);
    for (hubtail_family family = 0; family < HUBTAIL_NUM_FAMILIES; family++)
        if (result->standing[family] == HUBTAIL_STANDING_BETTER)
            hubtail_list_family(values, "better", family);
    hubtail_say(text, values, "The classic analysis");
    hubtail_say(text, values, conclusion_of(result->power_law_verdict));
    const char *reason = reason_of(&both);
    if (reason) {
        hubtail_say(text, values, "It differs because");
        hubtail_say(text, values, reason);
    }
    say_exponents(text, values, &both);
    if (accepts(result->tail.verdict) && reason != CAP &&
        result->standing[HUBTAIL_CUTOFF] == HUBTAIL_STANDING_BETTER)
        hubtail_say(text, values,
                    "Its test favours a cutoff ({alternatives.cutoff.p:p}), and the verdict can "
                    "miss a mild one.");
}
