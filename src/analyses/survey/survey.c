/* The tests on each degree sequence, and the category that they add up to. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analyses/survey/options.h"
#include "analyses/survey/reduce.h"
#include "analyses/survey/verdict.h"
#include "core/error.h"
#include "core/memory.h"

enum { MAX_LAYERS = 10000 };

void hubtail_survey_options_init(hubtail_survey_options *options)
{
    *options = (hubtail_survey_options){.replicates = 1000, .projection_limit = 10000000000};
}

hubtail_status hubtail_survey_settle(const hubtail_survey_options *options,
                                     hubtail_survey_options *settled, hubtail_error *err)
{
    hubtail_survey_options_init(settled);
    if (options)
        *settled = *options;
    if (settled->replicates >= 1 && settled->replicates <= HUBTAIL_MAX_REPLICATES)
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_EINVAL, "a survey needs from 1 to %d replicates, not %" PRIu64,
                        HUBTAIL_MAX_REPLICATES, settled->replicates);
}

const char *hubtail_category_name(hubtail_category category)
{
    static const char *const names[] = {NULL,   "not_scale_free", "super_weak", "weakest",
                                        "weak", "strong",         "strongest"};
    return (unsigned)category < HUBTAIL_NUM_CATEGORIES ? names[category] : NULL;
}

hubtail_category hubtail_categorize(const hubtail_survey_tally *tally,
                                    bool met[HUBTAIL_NUM_CATEGORIES])
{
    const uint64_t all = tally->tested;
    met[HUBTAIL_CATEGORY_NONE] = !all;
    met[HUBTAIL_CATEGORY_SUPER_WEAK] = all && 2 * tally->n >= all;
    met[HUBTAIL_CATEGORY_WEAKEST] = all && 2 * tally->p >= all;
    met[HUBTAIL_CATEGORY_WEAK] = all && 2 * tally->pt >= all;
    met[HUBTAIL_CATEGORY_STRONG] = all && 2 * tally->ptan >= all;
    met[HUBTAIL_CATEGORY_STRONGEST] =
        all && 10 * tally->ptan >= 9 * all && 20 * tally->n >= 19 * all;
    met[HUBTAIL_CATEGORY_NOT_SCALE_FREE] =
        all && !met[HUBTAIL_CATEGORY_SUPER_WEAK] && !met[HUBTAIL_CATEGORY_WEAKEST];
    hubtail_category highest = HUBTAIL_CATEGORY_STRONGEST;
    while (!met[highest])
        highest--;
    return highest;
}

static const char *fault_of_edge(const hubtail_full_network *network, size_t i)
{
    uint32_t from = network->ends[2 * i], to = network->ends[2 * i + 1];
    if (from >= network->nodes || to >= network->nodes)
        return "ends at a node that the network lacks";
    if (network->weights && !isfinite(network->weights[i]))
        return "has a weight that is not finite";
    if (network->layers && network->layers[i] >= network->num_layers)
        return "is in a layer that the network lacks";
    if (network->sides && network->sides[from] + network->sides[to] != 1)
        return "does not join side 0 to side 1";
    return NULL;
}

static hubtail_status check_network(hubtail_reduction *job, const hubtail_full_network *network)
{
    hubtail_error *err = job->err;
    if (network->nodes > HUBTAIL_MAX_NODES)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "%" PRIu64 " nodes are past the limit of %d",
                            network->nodes, HUBTAIL_MAX_NODES);
    if (network->layers && network->num_layers > MAX_LAYERS)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "%zu layers are past the limit of %d",
                            network->num_layers, MAX_LAYERS);
    for (size_t i = 0; hubtail_goes_on(job, i, network->edges); i++) {
        const char *fault = fault_of_edge(network, i);
        if (fault)
            return hubtail_fail(err, HUBTAIL_EDATA, "edge %zu %s", i, fault);
    }
    if (job->cancelled)
        return job->cancelled;
    double an_edge = 16 + (network->weights ? 24 : 0) + (network->layers ? 24 : 0);
    return hubtail_check_memory(an_edge * network->edges + 24.0 * network->nodes, "the survey",
                                err);
}

static void apply_criteria(hubtail_survey_sequence *sequence)
{
    const hubtail_fit_result *fit = &sequence->fit;
    bool *passes = sequence->passes;
    passes[HUBTAIL_CRITERION_P] = fit->goodness_of_fit.p >= HUBTAIL_SIGNIFICANCE;
    passes[HUBTAIL_CRITERION_T] = fit->power_law.n_tail >= HUBTAIL_MIN_TAIL;
    passes[HUBTAIL_CRITERION_A] = fit->power_law.exponent > 2 && fit->power_law.exponent < 3;
    passes[HUBTAIL_CRITERION_N] = true;
    for (hubtail_family family = 0; family < HUBTAIL_NUM_FAMILIES; family++)
        passes[HUBTAIL_CRITERION_N] &= fit->standing[family] != HUBTAIL_STANDING_BETTER;
}

static hubtail_survey_tally tally_of(const hubtail_survey *survey)
{
    hubtail_survey_tally tally = {0};
    for (size_t i = 0; i < survey->num_sequences; i++) {
        const hubtail_survey_sequence *sequence = &survey->sequences[i];
        tally.tested += sequence->fate == HUBTAIL_SEQUENCE_TESTED;
        const bool *passes = sequence->passes;
        bool n = passes[HUBTAIL_CRITERION_N], p = passes[HUBTAIL_CRITERION_P];
        bool pt = p && passes[HUBTAIL_CRITERION_T];
        tally.n += n;
        tally.p += p;
        tally.pt += pt;
        tally.ptan += pt && passes[HUBTAIL_CRITERION_A] && n;
    }
    return tally;
}

static hubtail_status test_sequences(hubtail_survey *survey, const hubtail_survey_options *settled,
                                     const hubtail_run *run, hubtail_error *err)
{
    hubtail_fit_options options;
    hubtail_fit_options_init(&options);
    options.replicates = settled->replicates;
    options.seed = settled->seed;
    options.resamples = 0;
    options.compare[HUBTAIL_POISSON] = options.compare[HUBTAIL_YULE] = false;
    for (size_t i = 0; i < survey->num_sequences; i++) {
        hubtail_survey_sequence *sequence = &survey->sequences[i];
        if (sequence->fate != HUBTAIL_SEQUENCE_TESTED)
            continue;
        hubtail_status status = hubtail_fit(sequence->degrees, &options, run, &sequence->fit, err);
        if (status != HUBTAIL_OK)
            return status;
        apply_criteria(sequence);
        sequence->judged = true;
    }
    survey->tally = tally_of(survey);
    survey->category = hubtail_categorize(&survey->tally, survey->met);
    return hubtail_judge_survey(survey, run, err);
}

hubtail_status hubtail_survey_network(const hubtail_full_network *network,
                                      const hubtail_survey_options *options, const hubtail_run *run,
                                      hubtail_survey **survey, hubtail_error *err)
{
    hubtail_survey_options settled;
    hubtail_status status = hubtail_survey_settle(options, &settled, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_survey *made = calloc(1, sizeof *made);
    if (!made)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a survey");
    hubtail_reduction job = {.survey = made,
                             .projection_limit = settled.projection_limit,
                             .run = run,
                             .err = err,
                             .progress = {.run = run, .stage = "making simple graphs"}};
    status = check_network(&job, network);
    if (status == HUBTAIL_OK)
        status = hubtail_reduce_layers(&job, network);
    if (status == HUBTAIL_OK)
        status = test_sequences(made, &settled, run, err);
    if (status == HUBTAIL_OK)
        *survey = made;
    else
        hubtail_survey_free(made);
    return status;
}

void hubtail_survey_free(hubtail_survey *survey)
{
    if (!survey)
        return;
    for (size_t i = 0; i < survey->num_sequences; i++)
        hubtail_histogram_free(survey->sequences[i].degrees);
    free(survey->sequences);
    free(survey);
}
