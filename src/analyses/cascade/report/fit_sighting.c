/* The part of a cascade fit's verdict that says how the clusters were taken to be seen. */
#include <math.h>

#include "analyses/cascade/report/fit.h"

static void word_choice(GString *text, const json_t *tree, hubtail_selection_outcome outcome)
{
    static const char *const choices[] = {
        [HUBTAIL_SELECTION_UNSURE] =
            "Small cascades are somewhat few, as they would be if larger ones were likelier to be "
            "seen, so the interval is widened to allow for that. If you know, give --detection "
            "complete or --detection sentinel.",
        [HUBTAIL_SELECTION_STRAYS] =
            "Smaller ones are plainly too few to be all there were, so the fit leaves out "
            "{selection.strays|stray}. Give --detection complete to keep every cascade.",
        [HUBTAIL_SELECTION_SENTINEL] =
            "That was chosen because small cascades are plainly too few for all to have been seen. "
            "Give --detection complete if they were.",
    };
    if (choices[outcome])
        hubtail_say(text, tree, choices[outcome]);
}

static void word_chance(GString *text, const json_t *tree, hubtail_ranged_estimate p)
{
    if (!isnan(p.value))
        hubtail_say(text, tree,
                    "The chance that a case is seen is {detection.p:2} (95% interval "
                    "{detection.p_interval:2}).");
    else if (p.interval.low > 0 || p.interval.high < 1) {
        json_auto_t *limit = json_object();
        hubtail_put_number(limit, "p", p.interval.low > 0 ? p.interval.low : p.interval.high);
        hubtail_say(text, NULL, "The data cannot tell the chance that a case is seen, only that");
        hubtail_say(text, limit,
                    p.interval.low > 0 ? "it is at least {p:2}." : "it is at most {p:2}.");
    } else
        hubtail_say(text, NULL, "The data cannot tell the chance that a case is seen.");
    if (isnan(p.value))
        hubtail_say(text, tree,
                    "The intervals allow for that, and would be narrower with --detection "
                    "{detection.kind}:P.");
}

static void word_correction(GString *text, const json_t *tree,
                            const hubtail_cascade_fit_result *result)
{
    hubtail_say(text, NULL, "This allows for seeing");
    if (result->min_size > 1)
        hubtail_say(text, tree,
                    hubtail_is(tree, "input.kind", "lengths")
                        ? "only chains of {min_size} or more generations"
                        : "only cascades of {min_size} or more");
    if (result->detection != HUBTAIL_DETECTION_COMPLETE) {
        g_string_append(text, result->min_size > 1 ? ", and" : "");
        hubtail_say(text, NULL,
                    result->detection == HUBTAIL_DETECTION_SENTINEL
                        ? "a whole cascade only when one of its cases is noticed"
                        : "only some of the cases");
        hubtail_say_if(text, tree, "options.detection_p",
                       "(each with chance {options.detection_p:3})");
    }
    if (hubtail_is_bounded(result->plain[HUBTAIL_MODEL_NEGATIVE_BINOMIAL].R) &&
        !hubtail_has(tree, "options.fix_r") && !hubtail_is_followed(tree))
        hubtail_fill(text, tree, "; without that, R would read as {negative_binomial.plain.R:3}");
    g_string_append_c(text, '.');
}

void hubtail_word_sighting(GString *text, const json_t *tree,
                           const hubtail_cascade_fit_result *result)
{
    if (result->min_size > 1 || result->detection != HUBTAIL_DETECTION_COMPLETE)
        word_correction(text, tree, result);
    word_choice(text, tree, result->selection.outcome);
    if (!isnan(result->p.interval.low))
        word_chance(text, tree, result->p);
    if (hubtail_has(tree, "input.columns.ongoing") && hubtail_has(tree, "input.ongoing"))
        hubtail_say(text, tree,
                    "Clusters that began too lately to have spread bias R: leave out all that "
                    "began in the last few generations, whatever their size.");
    hubtail_say_if(text, tree, "options.identical",
                   "R counts all of a case's children, of which a share of {options.identical:3} "
                   "keep its sequence.");
}
