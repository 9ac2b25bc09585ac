#include "analyses/cascade/ongoing/outbreak.h"

#include <stdlib.h>

enum { EM_ROUNDS = 3 };

static hubtail_status check_serial_interval(hubtail_serial_interval law,
                                            const hubtail_cascades *cascades, hubtail_error *err)
{
    if ((unsigned)law.law >= HUBTAIL_NUM_DELAY_LAWS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the serial interval's law is not a known one");
    bool mean_is_sound = law.mean > 0 || (law.law == HUBTAIL_DELAY_NORMAL && law.mean == 0);
    if ((law.mean != 0 || law.sd != 0) &&
        !(law.law && mean_is_sound && law.sd > 0 && law.mean + law.sd < 1e100))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "--serial-interval needs a law, and a mean and an sd above 0, not %g "
                            "and %g",
                            law.mean, law.sd);
    if (law.law && !cascades->onsets)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "--serial-interval needs trees with dates or times; name their column "
                            "with --onset");
    return HUBTAIL_OK;
}

static bool needs_finished_trees(const hubtail_cascade_fit_options *options)
{
    return options->contacts || options->detection.kind > HUBTAIL_DETECTION_COMPLETE;
}

static hubtail_status check_options(const hubtail_cascades *cascades,
                                    const hubtail_cascade_fit_options *options, hubtail_error *err)
{
    if (options->last_generation && !cascades->forest)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "--last-generation needs trees, as other data do not show generations");
    if (options->last_generation && needs_finished_trees(options))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "--last-generation does not go with --contacts or --detection");
    if (options->finished && cascades->onsets && !isnan(cascades->onsets->end))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "--finished does not go with --end: give --end alone, as a late one "
                            "leaves nothing to allow for");
    return check_serial_interval(options->serial_interval, cascades, err);
}

/* With unknown onsets, each fit gives the law of the next draws. The first and the last choose the
 * family of the delays, and those between keep to the first one's. */
hubtail_status hubtail_outbreak_refit(hubtail_outbreak *outbreak, hubtail_timed_fit *known,
                                      hubtail_timed_fit *fit, hubtail_error *err)
{
    bool drawn = fit->with_cases && (outbreak->cases.undated || outbreak->cases.adrift > 0);
    int last = drawn && !known ? EM_ROUNDS : 0;
    hubtail_delay_law asked = fit->asked.law;
    for (int round = 0; round <= last; round++) {
        hubtail_status status =
            hubtail_unknown_onsets_tally(&outbreak->unknown, round ? fit : known, fit, err);
        if (status != HUBTAIL_OK || !hubtail_timed_has_delays(fit))
            return status;
        if (round > 0 && round < last)
            fit->asked.law = fit->likelihood.law;
        hubtail_timed_climb(fit);
        fit->asked.law = asked;
    }
    return HUBTAIL_OK;
}

/* Of a few trees, the smallest sets the least size and so is no evidence. One alone is taken to
 * have been seen for having spread at all. */
static hubtail_status find_least_size(hubtail_outbreak *outbreak, uint64_t *smallest,
                                      hubtail_error *err)
{
    hubtail_cases *cases = &outbreak->cases;
    hubtail_status status = hubtail_cases_find_roots(cases, 0, err);
    if (status == HUBTAIL_OK)
        status = hubtail_cases_smallest_tree(cases, smallest, err);
    double trees = cases->trees - cases->lone;
    uint64_t least = trees == 1 || *smallest <= 2 ? 2 : *smallest + (trees < HUBTAIL_MIN_ROOTS);
    const hubtail_cascade_fit_options *options = outbreak->fit.options;
    if (!options->min_size)
        outbreak->fit.watch.min_size =
            options->censor_at && least >= options->censor_at ? 2 : least;
    return status;
}

static double leaf_chance(const hubtail_timed_fit *fit, hubtail_closed_law law, size_t knot)
{
    law.mean *= fit->likelihood.reached[knot];
    return exp(hubtail_closed_log_mass(law, 0));
}

/* Lone cases that are few, and far fewer than the fit expects, got into data that leave them out.
 * Fertile roots would make them few too, but not beside the roots with one child.
 */
static bool lone_are_strays(const hubtail_outbreak *outbreak)
{
    const hubtail_timed_fit *fit = &outbreak->fit;
    const hubtail_case_sums *roots = &fit->tally.roots;
    hubtail_closed_law law = {exp(fit->peak.x[HUBTAIL_AT_R]), hubtail_timed_k(fit->peak.x)};
    double expected = 0, seen = roots->classes[0].cases;
    for (size_t j = 0; j < fit->likelihood.mesh.knots; j++)
        expected += roots->cases[j] * leaf_chance(fit, law, j);
    return seen < fmin(expected, roots->classes[1].cases) / 2 &&
           outbreak->cases.lone < outbreak->cases.trees / 4 &&
           expected - seen > 3 * sqrt(expected * (1 - expected / roots->all_cases));
}

static hubtail_follow_up_kind kind_of(const hubtail_cascades *cascades,
                                      const hubtail_cascade_fit_options *options)
{
    return options->last_generation                 ? HUBTAIL_FOLLOWED_TO_GENERATION
           : options->finished || !cascades->forest ? HUBTAIL_FOLLOWED_TO_FINISH
                                                    : HUBTAIL_FOLLOWED_UNKNOWN;
}

/* For trees that lack lone cases. Where each case has a row of its own, any lone case, a clock for
 * each tree, or a few large trees, show that whole trees were gathered. */
static bool may_be_sampled_pairs(const hubtail_outbreak *outbreak, bool paired, uint64_t smallest)
{
    const hubtail_cases *cases = &outbreak->cases;
    bool few_and_large =
        cases->trees < HUBTAIL_MIN_ROOTS && (double)cases->size >= 10 * cases->trees;
    return !outbreak->fit.options->traced && !outbreak->fit.options->contacts &&
           (paired || (smallest == 2 && cases->lone == 0 && !cases->from_roots && !few_and_large));
}

static hubtail_status fit_selected(hubtail_outbreak *outbreak, const hubtail_onsets *onsets,
                                   hubtail_follow_up *followed, hubtail_error *err)
{
    hubtail_timed_fit *fit = &outbreak->fit;
    const hubtail_cascade_fit_options *options = fit->options;
    uint64_t smallest = 1;
    bool lacks_lone = outbreak->cases.lone == 0 || outbreak->strays;
    hubtail_status status = lacks_lone ? find_least_size(outbreak, &smallest, err) : HUBTAIL_OK;
    if (status == HUBTAIL_OK && options->min_size > smallest && fit->with_cases)
        return hubtail_fail(
            err, HUBTAIL_EDATA,
            "a cascade of size %.0f was seen, so the least size that can be seen is "
            "not %.0f: lower it, or leave out the smaller ones",
            (double)smallest, (double)options->min_size);
    if (onsets && lacks_lone && may_be_sampled_pairs(outbreak, onsets->paired, smallest)) {
        followed->kind = HUBTAIL_FOLLOWED_UNTRACED;
        fit->with_cases = false;
    }
    if (!fit->with_cases)
        fit->watch = (hubtail_watch){.min_size = 1};
    if (status == HUBTAIL_OK && (fit->watch.min_size > 2 || fit->watch.censor_at))
        status = hubtail_cases_find_roots(&outbreak->cases, 0, err);
    return status == HUBTAIL_OK ? hubtail_outbreak_refit(outbreak, NULL, fit, err) : status;
}

static hubtail_status fit_outbreak(hubtail_outbreak *outbreak, const hubtail_onsets *onsets,
                                   hubtail_follow_up *followed, hubtail_error *err)
{
    hubtail_timed_fit *fit = &outbreak->fit;
    const hubtail_cascade_fit_options *options = fit->options;
    fit->cases = outbreak->unknown.cases = &outbreak->cases;
    fit->watch = (hubtail_watch){.min_size = options->min_size ? options->min_size : 1,
                                 .censor_at = options->censor_at,
                                 .coarse = onsets && outbreak->cases.typical <= 1};
    hubtail_status status = fit_selected(outbreak, onsets, followed, err);
    if (status != HUBTAIL_OK || !fit->with_cases || !hubtail_timed_has_delays(fit) ||
        options->min_size || options->detection.kind || fit->watch.min_size > 1 ||
        !lone_are_strays(outbreak))
        return status;
    outbreak->strays = (uint64_t)outbreak->cases.lone;
    return fit_selected(outbreak, onsets, followed, err);
}

static hubtail_status follow_dates(const hubtail_onsets *onsets, hubtail_outbreak *outbreak,
                                   hubtail_follow_up *followed, hubtail_error *err)
{
    hubtail_cases *cases = &outbreak->cases;
    hubtail_timed_fit *fit = &outbreak->fit;
    const hubtail_cascade_fit_options *options = fit->options;
    hubtail_status status = hubtail_cases_from_onsets(onsets, cases, err);
    followed->not_onsets = cases->disordered;
    if (status != HUBTAIL_OK || cases->undated == cases->size || cases->disordered)
        return status;
    fit->asked = options->serial_interval;
    fit->asked.mean /= cases->step;
    fit->asked.sd /= cases->step;
    fit->truncated = !options->finished && !(cases->from_roots && !cases->end_is_given);
    fit->with_cases = fit->truncated && !needs_finished_trees(options);
    followed->from_roots = cases->from_roots;
    if (fit->with_cases && options->last_generation)
        status = hubtail_cases_find_roots(cases, options->last_generation, err);
    if (status == HUBTAIL_OK && fit->with_cases)
        status = hubtail_unknown_onsets_init(&outbreak->unknown, cases, options->seed, err);
    if (status == HUBTAIL_OK)
        status = fit_outbreak(outbreak, onsets, followed, err);
    if (status != HUBTAIL_OK || !hubtail_timed_has_delays(fit))
        return status;
    if (fit->with_cases && hubtail_timed_is_given(fit) && !hubtail_timed_suits_delays(fit))
        return hubtail_fail(
            err, HUBTAIL_EDATA,
            "most delays in the data, which are typically %g, lie outside the given "
            "serial interval; check its unit, or leave out its mean and sd",
            cases->typical * cases->step);
    followed->serial_interval = hubtail_timed_describe_delays(fit);
    if (fit->with_cases)
        followed->kind = HUBTAIL_FOLLOWED_TO_DATE;
    return HUBTAIL_OK;
}

static void clear(hubtail_outbreak *outbreak)
{
    hubtail_timed_tally_clear(&outbreak->fit.tally);
    hubtail_unknown_onsets_clear(&outbreak->unknown);
    hubtail_cases_clear(&outbreak->cases);
}

/* Generations are ticks of which every delay takes one. */
static hubtail_status follow_generations(const hubtail_forest *forest, hubtail_outbreak *outbreak,
                                         hubtail_follow_up *followed, hubtail_error *err)
{
    const hubtail_cascade_fit_options *options = outbreak->fit.options;
    clear(outbreak);
    *outbreak = (hubtail_outbreak){
        .fit = {.options = options, .asked = {HUBTAIL_DELAY_AUTO, 1, 1}, .with_cases = true}};
    hubtail_status status =
        hubtail_cases_from_generations(forest, options->last_generation, &outbreak->cases, err);
    return status == HUBTAIL_OK ? fit_outbreak(outbreak, NULL, followed, err) : status;
}

/* Each case's children come at a rate whose mean, given those so far, follows from its gamma law.
 */
static double children_to_come(const hubtail_timed_fit *fit)
{
    const hubtail_timed_likelihood *likelihood = &fit->likelihood;
    double R = exp(fit->peak.x[HUBTAIL_AT_R]), spread = 1 / hubtail_timed_k(fit->peak.x), sum = 0;
    for (size_t j = 0; j < likelihood->mesh.knots; j++)
        sum += R * (1 - likelihood->reached[j]) *
               (likelihood->cases[j] + spread * likelihood->children[j]) /
               (1 + spread * R * likelihood->reached[j]);
    return fmax(sum, 0);
}

hubtail_status hubtail_outbreak_follow(const hubtail_cascades *cascades,
                                       const hubtail_cascade_fit_options *options,
                                       hubtail_outbreak **outbreak, hubtail_follow_up *followed,
                                       hubtail_error *err)
{
    *outbreak = NULL;
    *followed = (hubtail_follow_up){.kind = kind_of(cascades, options), .depth.p = NAN};
    hubtail_status status = check_options(cascades, options, err);
    if (status != HUBTAIL_OK || !(cascades->onsets || options->last_generation))
        return status;
    hubtail_outbreak *made = *outbreak = calloc(1, sizeof *made);
    if (!made)
        return hubtail_cases_no_memory(err);
    made->fit.options = options;
    if (cascades->onsets)
        status = follow_dates(cascades->onsets, made, followed, err);
    if (status == HUBTAIL_OK && followed->kind == HUBTAIL_FOLLOWED_TO_GENERATION)
        status = follow_generations(cascades->forest, made, followed, err);
    if (status == HUBTAIL_OK && hubtail_follows_cases(followed))
        followed->to_come = children_to_come(&made->fit);
    return status;
}

void hubtail_outbreak_free(hubtail_outbreak *outbreak)
{
    if (outbreak)
        clear(outbreak);
    free(outbreak);
}
