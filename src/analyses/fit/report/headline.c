/* The headline of a fit in words: the verdict on the shifted power law, and its numbers. */
#include <math.h>

#include "analyses/fit/report/report.h"
#include "core/binary_search.h"

enum { LARGE_SAMPLE = 100000 };

#define ESTIMATE "exponent {exponent:3} (95% interval {range})"
#define ITS_VALUES "the {n_tail:9t} values above {threshold:5t}"

/* Under an xmax either end may be infinite, and otherwise the upper. */
static char *range_in_words(const json_t *interval, int digits)
{
    json_t *low = json_array_get(interval, 0), *high = json_array_get(interval, 1);
    json_auto_t *ends = json_pack("{s:O, s:O}", "low", low, "high", high);
    g_autofree char *pattern = g_strdup_printf("%s{low:%di} to {high:%di}",
                                               json_is_number(low) ? "" : "minus ", digits, digits);
    GString *text = g_string_new(NULL);
    hubtail_fill(text, ends, pattern);
    return g_string_free(text, FALSE);
}

static const char *all_in_words(const json_t *tree)
{
    bool limited = hubtail_has(tree, "options.xmax") ||
                   hubtail_number_of(json_array_get(hubtail_get(tree, "options.xmin"), 0)) > 0;
    return limited                                  ? "the values within the limits that were set"
           : hubtail_has(tree, "input.nonpositive") ? "the positive values"
                                                    : "the values";
}

/* The members of `tail`, with the words that the patterns need. */
static json_t *tail_in_words(const json_t *tree, const hubtail_histogram *histogram,
                             const hubtail_shifted_tail *tail)
{
    json_t *values = json_copy(hubtail_get(tree, "tail"));
    g_autofree char *range = range_in_words(hubtail_get(values, "interval"), 3);
    hubtail_put_string(values, "range", range);
    hubtail_put_number(values, "low", tail->interval.low);
    hubtail_put_number(values, "xmax", hubtail_number_at(tree, "options.xmax"));
    hubtail_put_count(values, "n", histogram->total);
    hubtail_put_flag(values, "fixed", hubtail_xmin_is_fixed(tree));
    hubtail_list_family(values, "winner", tail->rival.family);
    hubtail_put_string(values, "all", all_in_words(tree));
    size_t below = hubtail_count_below(histogram->values, histogram->size, tail->start);
    g_autoptr(GString) fitted = g_string_new(NULL);
    hubtail_fill(fitted, values,
                 below && histogram->values[below - 1] > 0 ? "the values above {start:5t}"
                                                           : "all {all}");
    hubtail_put_string(values, "fitted", fitted->str);
    return values;
}

/* The moment of order k is finite if the exponent is above k + 1. */
static const char *moments_in_words(hubtail_interval exponent)
{
    if (exponent.low > 3)
        return "If this law continues, the mean and the variance are finite.";
    if (exponent.low > 2)
        return exponent.high <= 3
                   ? "If this law continues, the mean is finite and the variance is infinite."
                   : "If this law continues, the mean is finite.";
    if (exponent.high <= 2)
        return "If this law continues, the mean and the variance are infinite.";
    return exponent.high <= 3 ? "If this law continues, the variance is infinite." : NULL;
}

static void say_plausible(GString *text, const json_t *values, const hubtail_shifted_tail *tail)
{
    hubtail_say(text, values,
                isfinite(tail->exponent)
                    ? "A power-law tail with " ESTIMATE " is plausible, though not proved."
                    : "A power-law tail is plausible, but its exponent has no finite estimate (95% "
                      "interval {range}).");
    hubtail_say(text, values,
                "A shifted power law fits {fitted}, and no rival that fits is "
                "clearly better.");
    hubtail_say(text, values,
                tail->threshold > tail->start ? "The estimate is from " ITS_VALUES "."
                                              : "The estimate is from those {n_tail:9t} values.");
    if (isinf(tail->interval.high))
        hubtail_say(text, values, "Those alone could also have an exponential tail.");
    if (!hubtail_has(values, "xmax") && moments_in_words(tail->interval))
        hubtail_say(text, values, moments_in_words(tail->interval));
}

static void say_undecided(GString *text, const json_t *values, const hubtail_shifted_tail *tail)
{
    hubtail_say(text, values,
                "Above {rival.from:5t}, {winner} fits better than a shifted power law, so the "
                "data leave open whether the tail is a power law.");
    hubtail_say(text, values,
                isfinite(tail->exponent) ? "If it is one, " ITS_VALUES " give it " ESTIMATE "."
                                         : "If it is one, " ITS_VALUES
                                           " give no finite estimate of its exponent (95% "
                                           "interval {range}).");
}

static void say_rejected(GString *text, const json_t *values)
{
    hubtail_say(text, values,
                "A power law is rejected: the tail is heavier than an exponential, but a shifted "
                "power law");
    hubtail_say(text, values,
                hubtail_has(values, "fixed")
                    ? "does not fit {fitted} ({p:p})."
                    : "fits above none of the starts that were tried (at best {p:p}).");
    if (hubtail_number_at(values, "n") >= LARGE_SAMPLE)
        hubtail_say(text, values, "In a sample of {n}, even a slight misfit can do that.");
}

static void say_headline(GString *text, const json_t *values, const hubtail_shifted_tail *tail)
{
    switch (tail->verdict) {
    case HUBTAIL_VERDICT_PLAUSIBLE:
        say_plausible(text, values, tail);
        return;
    case HUBTAIL_VERDICT_UNDECIDED:
        say_undecided(text, values, tail);
        return;
    case HUBTAIL_VERDICT_NOT_HEAVY:
        hubtail_say(text, values,
                    "The data show no heavy tail: on {fitted}, a shifted power law is not "
                    "clearly better than an exponential.");
        if (tail->interval.low > 1)
            hubtail_say(text, values, "A power law would need an exponent of {low:3} or more.");
        return;
    case HUBTAIL_VERDICT_ALTERNATIVE:
        hubtail_say(text, values,
                    "Another law describes the data better than a power law: {winner} fits all "
                    "{all} ({rival.p:p}), and clearly beats a shifted power law on them.");
        return;
    case HUBTAIL_VERDICT_REJECTED:
        say_rejected(text, values);
        return;
    default:
        hubtail_say(text, values,
                    "There is too little data to judge the tail: {all} are too few, or too few "
                    "of them differ. A verdict needs " G_STRINGIFY(
                        HUBTAIL_MIN_TAIL) " that can be parted into 4 ranges of 3 or more.");
    }
}

void hubtail_word_verdict(json_t *tree, const hubtail_sample_input *sample,
                          const hubtail_fit_result *result)
{
    json_auto_t *values = tail_in_words(tree, sample->histogram, &result->tail);
    g_autoptr(GString) text = g_string_new(NULL);
    say_headline(text, values, &result->tail);
    if (result->tail.verdict != HUBTAIL_VERDICT_TOO_LITTLE_DATA)
        hubtail_say_if(text, values, "xmax",
                       "The fit ends at {xmax:7t}, and says nothing of larger values.");
    hubtail_say_difference(text, tree, sample, result);
    hubtail_put_string(tree, "verdict.text", text->str);
}

static void print_estimates(hubtail_page *page, const json_t *tail)
{
    g_autofree char *range = range_in_words(hubtail_get(tail, "interval"), 4);
    g_autoptr(GString) table = g_string_new("\testimate\t95% interval");
    hubtail_add_row(table, tail,
                    hubtail_has(tail, "exponent") ? "exponent\t{exponent}\t"
                                                  : "exponent\tinfinite\t");
    g_string_append(table, range);
    hubtail_add_row(table, tail,
                    hubtail_has(tail, "exponent") ? "shift\t{shift}" : "scale\t{scale}");
    hubtail_add_row(table, tail, "threshold\t{threshold:5t}");
    hubtail_add_row(table, tail, "values above it\t{n_tail:9t}");
    hubtail_print_rows(page, table, "lrl");
}

static const char *caveat_of(const json_t *tree)
{
    return hubtail_is(tree, "verdict.code", "plausible") ? NULL
           : hubtail_is(tree, "verdict.code", "undecided")
               ? "The exponent holds only if the tail is a power law, which is in doubt."
               : "Given the verdict, do not report this exponent as that of a power law.";
}

void hubtail_print_shifted(hubtail_page *page, const json_t *tree)
{
    if (hubtail_is(tree, "verdict.code", "too_little_data"))
        return;
    const json_t *tail = hubtail_get(tree, "tail");
    hubtail_print_heading(page, NULL, "Shifted power law");
    print_estimates(page, tail);
    hubtail_print_gap(page);
    g_autoptr(GString) text = g_string_new(NULL);
    hubtail_say(text, tail,
                hubtail_has(tail, "exponent")
                    ? "Above the threshold, the density falls as (x + shift)^-exponent."
                    : "The best fit is the law's limit, an exponential with this scale.");
    hubtail_say(text, tail, "It is fitted to the counts in {cells} ranges, or cells.");
    double n_tail = hubtail_number_at(tail, "n_tail");
    if (n_tail != floor(n_tail))
        hubtail_say(text, tail, "A value on an edge counts half on each side.");
    hubtail_say(text, tail,
                hubtail_xmin_is_fixed(tree) ? "The chi-squared test from {start:5t} up has {p:p}."
                                            : "The best chi-squared test of any start has {p:p}, "
                                              "which after a search is only a guide.");
    if (caveat_of(tree))
        hubtail_say(text, tail, caveat_of(tree));
    hubtail_print_paragraph(page, NULL, text->str);
}
