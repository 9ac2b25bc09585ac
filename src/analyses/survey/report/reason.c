/* Why a network has its category, and not the next. */
#include "analyses/survey/report/report.h"

#define OF_ALL " of {tally.tested|degree sequence}"
#define ALL_FOUR                                                                                   \
    "In {tally.PTAN}" OF_ALL " a power law is not rejected, covers 50 nodes or more, has an "      \
    "exponent between 2 and 3, and loses to no alternative."

static const char *const REASONS[] = {
    [HUBTAIL_CATEGORY_NONE] = "No degree sequence can be tested.",
    [HUBTAIL_CATEGORY_NOT_SCALE_FREE] =
        "A power law passes the test of fit in only {tally.P}" OF_ALL ", and loses to no "
        "alternative in only {tally.N}. Either would have to reach half.",
    [HUBTAIL_CATEGORY_SUPER_WEAK] =
        "No alternative is favoured in {tally.N}" OF_ALL ", but a power law passes the test of "
        "fit in only {tally.P}, which is under half.",
    [HUBTAIL_CATEGORY_WEAKEST] =
        "A power law is not rejected in {tally.P}" OF_ALL ", but it also covers 50 nodes or more "
        "in only {tally.PT}, which is under half.",
    [HUBTAIL_CATEGORY_WEAK] =
        "A power law is not rejected and covers 50 nodes or more in {tally.PT}" OF_ALL ", but it "
        "also has an exponent between 2 and 3 and loses to no alternative in only {tally.PTAN}, "
        "which is under half.",
    [HUBTAIL_CATEGORY_STRONG] = ALL_FOUR " The strongest category needs that in 90% of them, and "
                                         "no alternative favoured in 95%; here, in {tally.N}.",
    [HUBTAIL_CATEGORY_STRONGEST] = ALL_FOUR,
};

static const char *const REASONS_OF_ONE[] = {
    [HUBTAIL_CATEGORY_NOT_SCALE_FREE] = "fails the test of fit, and loses to an alternative.",
    [HUBTAIL_CATEGORY_SUPER_WEAK] = "fails the test of fit, but loses to no alternative.",
    [HUBTAIL_CATEGORY_WEAKEST] = "is not rejected, but covers fewer than 50 nodes.",
    [HUBTAIL_CATEGORY_WEAK] = "is not rejected and covers 50 nodes or more, but it",
    [HUBTAIL_CATEGORY_STRONGEST] = ("is not rejected, covers 50 nodes or more, has an exponent "
                                    "between 2 and 3, and loses to no alternative."),
};

/* Of one sequence the figures say more than the counts. */
static void say_of_one(GString *text, const json_t *sequence, hubtail_category category)
{
    hubtail_say(text, sequence, "On the one degree sequence tested, a power law");
    hubtail_say(text, sequence, REASONS_OF_ONE[category]);
    if (category == HUBTAIL_CATEGORY_WEAK)
        hubtail_say(text, sequence,
                    hubtail_has(sequence, "passes.A") ? "loses to an alternative."
                                                      : "has no exponent between 2 and 3.");
    hubtail_say(text, sequence,
                "The exponent is {power_law.exponent:3} on the {power_law.n_tail|node} from degree "
                "{power_law.xmin}, with p = {goodness_of_fit.p:2}.");
    if (hubtail_has(sequence, "favoured"))
        hubtail_say(text, sequence, "Favoured over it: {favoured}.");
}

static void say_dropped(GString *text, const json_t *row)
{
    enum { MOST_NAMED = 3 };
    const json_t *dropped = hubtail_get(row, "dropped");
    for (size_t i = 0; i < json_array_size(dropped) && i < MOST_NAMED; i++)
        hubtail_say(text, json_array_get(dropped, i), "Dropped: {name}. {reason}");
    if (json_array_size(dropped) > MOST_NAMED)
        hubtail_say(text, row, "In all, {tally.dropped} were dropped.");
}

/* Passing sequences can only raise a category, and failing ones lower it. */
static void say_stakes(GString *text, json_t *row, hubtail_survey_tally tally)
{
    uint64_t unknown = json_integer_value(hubtail_get(row, "tally.too_large"));
    bool met[HUBTAIL_NUM_CATEGORIES];
    tally.tested += unknown;
    hubtail_survey_tally best = {tally.tested, tally.n + unknown, tally.p + unknown,
                                 tally.pt + unknown, tally.ptan + unknown};
    const char *low = hubtail_category_name(hubtail_categorize(&tally, met));
    const char *high = hubtail_category_name(hubtail_categorize(&best, met));
    hubtail_put(row, "category_range", json_pack("[ss]", low, high));
    hubtail_say(text, row, "This leaves out {tally.too_large|projection} too large to build,");
    if (low == high)
        g_string_append(text, " which could not change the category.");
    else
        g_string_append_printf(text, " which could make the category anything from %s to %s.", low,
                               high);
}

void hubtail_word_category(json_t *row, const hubtail_survey *survey)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (survey->tally.tested == 1)
        say_of_one(text, json_array_get(hubtail_get(row, "sequences"), 0), survey->category);
    else
        hubtail_say(text, row, REASONS[survey->category]);
    if (survey->tally.tested == 0)
        say_dropped(text, row);
    if (hubtail_has(row, "tally.too_large"))
        say_stakes(text, row, survey->tally);
    hubtail_put_string(row, "reason", text->str);
}
