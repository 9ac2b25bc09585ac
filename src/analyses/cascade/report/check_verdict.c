/* The verdict of a check, in words. */
#include "analyses/cascade/report/check.h"

/* What a low and a high value of each statistic make a tree, and what they are in themselves. */
static const struct {
    const char *makes[2], *is[2];
} DEPARTURES[HUBTAIL_NUM_STATISTICS] = {
    [HUBTAIL_HEIGHT] = {{"shallower", "deeper"}, {"a lower height", "a greater height"}},
    [HUBTAIL_MEDIAN_DEPTH] = {{"shallower", "deeper"},
                              {"a lower median depth", "a greater median depth"}},
    [HUBTAIL_WIDTH] = {{"narrower", "wider"}, {"a lower width", "a greater width"}},
    [HUBTAIL_ONE_CHILD_FRACTION] = {{"poorer in only children", "richer in only children"},
                                    {"fewer only children", "more only children"}},
    [HUBTAIL_VIRALITY] = {{"more compact", "more strung out"},
                          {"a lower virality", "a greater virality"}},
};

enum { LOW = 1, HIGH = 2, BOTH = LOW | HIGH };

/* The ways in which the statistics that a verdict names depart. Height and median depth both
 * measure depth, but a broad top with one long chain sends them different ways. */
typedef struct {
    unsigned depth, width, virality;
} directions;

static const directions NONE = {0, 0, 0};

static directions directions_in(const hubtail_comparison *comparison, directions found)
{
    for (hubtail_statistic s = 0; s < HUBTAIL_NUM_STATISTICS; s++) {
        int departure = comparison->statistics[s].departure;
        unsigned way = departure > 0 ? HIGH : departure < 0 ? LOW : 0;
        found.depth |= s == HUBTAIL_HEIGHT || s == HUBTAIL_MEDIAN_DEPTH ? way : 0;
        found.width |= s == HUBTAIL_WIDTH ? way : 0;
        found.virality |= s == HUBTAIL_VIRALITY ? way : 0;
    }
    return found;
}

/* Says the departures, if any, between the two phrases. A word such as "deeper" stands for the
 * whole shape, so it is used only if nothing else in the verdict goes against it. */
static void say_departures(GString *text, const hubtail_comparison *comparison, directions others,
                           const char *subject, const char *rest)
{
    directions all = directions_in(comparison, others);
    bool mixed = (all.depth | all.virality) == BOTH || all.width == BOTH;
    json_auto_t *values = json_object();
    json_t *how = hubtail_put(values, "how", json_array());
    for (hubtail_statistic s = HUBTAIL_HEIGHT; s < HUBTAIL_NUM_STATISTICS; s++) {
        int departure = comparison->statistics[s].departure;
        bool said = !mixed && s == HUBTAIL_MEDIAN_DEPTH && json_array_size(how);
        if (departure && !said)
            json_array_append_new(
                how, json_string((mixed ? DEPARTURES[s].is : DEPARTURES[s].makes)[departure > 0]));
    }
    if (!json_array_size(how))
        return;
    hubtail_say(text, values, subject);
    hubtail_say(text, values, mixed ? "has {how}" : "is {how}");
    hubtail_say(text, values, rest);
}

static const char *likely_cause(unsigned depth, bool separate_roots)
{
    if (depth == LOW && separate_roots)
        return "So even below the root, early nodes have more children than later ones. Control "
               "measures, a shrinking pool of susceptibles, fading interest or an early end to "
               "observation would all do this.";
    if (depth == LOW)
        return "So nodes near the root have more children than later ones. Index cases that spread "
               "more, control measures, a shrinking pool of susceptibles, fading interest or an "
               "early end to observation would all do this.";
    if (depth == HIGH)
        return "So the nodes with many children come late, or a few chains run on. Spread that "
               "speeds up, reaches a new group or is traced more fully later on would all do this.";
    return "So a node's number of children depends on its place in the tree. Spread that changes "
           "over time, or runs in lineages, would do this.";
}

static void say_rejected(GString *text, const json_t *tree, const hubtail_check_result *result)
{
    hubtail_say(
        text, tree,
        result->roots.separate
            ? "Even with a separate law for roots, selection on size does not explain these "
              "shapes, whatever the two laws"
            : "Selection on size does not explain these shapes, whatever the offspring law");
    hubtail_say(text, tree,
                result->given_counts.p * (double)result->replicates < 1
                    ? "(p = {verdict.p:2}, the least that {replicates} draws can give)."
                    : "(p = {verdict.p:2}).");
    directions all = directions_in(&result->pooled, directions_in(&result->given_counts, NONE));
    say_departures(text, &result->given_counts, all, "The largest tree",
                   "than its offspring counts would lead one to expect.");
    if (hubtail_pool_adds(tree))
        say_departures(text, &result->pooled, all, "On average a tree",
                       "than its counts would lead one to expect.");
    hubtail_say(text, tree, likely_cause(all.depth, result->roots.separate));
}

static void say_other_law(GString *text, const json_t *tree, const hubtail_check_result *result)
{
    hubtail_say(text, tree,
                "This law does not explain the largest tree, even given its size "
                "(p = {verdict.p:2}).");
    say_departures(text, &result->given_size, NONE, "The tree", "than the law's trees.");
    hubtail_say(text, tree,
                "The test that holds for any law does not reject, so another may fit: leave out "
                "--offspring, or see cascade fit.");
}

static void say_selection(GString *text, const json_t *tree, const hubtail_check_result *result)
{
    hubtail_say(text, tree, "Selection on size is enough to explain these shapes.");
    hubtail_say(text, tree,
                hubtail_number_at(tree, "forest.trees") == 1
                    ? "A tree of the law grows this large with chance {sizes.expected:2}."
                    : "Small trees are too few: {sizes.trees} of the {forest.trees} have "
                      "{sizes.at_least} nodes or more, where the law gives {sizes.expected:3} "
                      "({sizes.p:p}).");
    if (hubtail_has(tree, "options.offspring"))
        hubtail_say(text, tree, "A law whose mean is too low would do that too.");
    else if (!result->roots.separate && hubtail_number_at(tree, "forest.trees") > 1)
        hubtail_say(text, tree,
                    "Roots with more children than later nodes would do that too, as in trees that "
                    "are still growing.");
    say_departures(
        text, &result->unconditional, NONE, "The largest tree",
        "than nine in ten trees of the law, but it is ordinary among those of its size.");
}

static void say_not_rejected(GString *text, const json_t *tree, const hubtail_check_result *result)
{
    if (result->verdict == HUBTAIL_CHECK_SELECTION)
        say_selection(text, tree, result);
    else
        hubtail_say(text, tree,
                    result->roots.separate
                        ? "These shapes are consistent with a branching process whose roots have a "
                          "separate law."
                        : "These shapes are consistent with a branching process.");
    hubtail_say(text, tree,
                "The exact test, which holds for any law and any selection on size, finds nothing "
                "amiss (p = {tests.given_counts:2}). That is not proof: other processes can give "
                "such shapes, and few or small trees reveal little.");
}

void hubtail_word_check(json_t *tree, const hubtail_check_result *result)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (result->roots.separate && !hubtail_has(tree, "options.root_offspring"))
        hubtail_say(
            text, tree,
            "No one law fits both roots and later nodes, which have {roots.mean:3} and "
            "{roots.others_mean:3} children on average, so the roots were given their own.");
    if (result->verdict == HUBTAIL_CHECK_REJECTED) {
        say_rejected(text, tree, result);
    } else if (result->verdict == HUBTAIL_CHECK_OTHER_LAW) {
        say_other_law(text, tree, result);
    } else {
        if (result->verdict == HUBTAIL_CHECK_TOO_LITTLE_DATA)
            hubtail_say(text, tree,
                        "These trees are too small or too simple to test: their offspring counts "
                        "allow no shape rare enough to count against a branching process.");
        else
            say_not_rejected(text, tree, result);
        say_departures(text, &result->given_size, NONE,
                       "Given only its size, though, the largest tree",
                       "than those of the forest's law: the trees may not all share one law.");
    }
    hubtail_put_advice(tree, "verdict.text", text->str);
}
