/* What a joint fit says of each node, and of each age. */
#include <stdlib.h>

#include "analyses/attach/joint/joint.h"
#include "core/memory.h"

/* Bins are merged until they span half an octave and were due 10 choices; the rest join the last.
 */
static void describe_ages(const hubtail_ledger *ledger, const hubtail_frailty *fit,
                          const double *exposure, hubtail_joint_fit *joint)
{
    const hubtail_ages *ages = ledger->record->ages;
    double weights[HUBTAIL_MAX_AGE_BINS], bare[HUBTAIL_MAX_AGE_CLASSES] = {0}, first = 0, most = 0;
    hubtail_aging_weights(ages, fit->theta + HUBTAIL_FIRST_AGING, HUBTAIL_AGING_TERMS, weights);
    double left = ledger->design.events;
    size_t count = 0;
    for (uint32_t bin = 0; bin < ages->num_bins; bin++) {
        double age = ages->age[bin], due = fmax(0, weights[bin] * exposure[bin]);
        if (due < 1e-6 && ledger->by_age[bin] == 0)
            continue;
        if (count == 0 || (age > 1.4 * first && joint->ages[count - 1].expected >= 10 &&
                           left >= 5 && count < HUBTAIL_MAX_AGE_CLASSES)) {
            joint->ages[count++] = (hubtail_age_class){0};
            first = age;
        }
        hubtail_age_class *class = &joint->ages[count - 1];
        class->choices += (uint64_t)ledger->by_age[bin];
        class->expected += due;
        class->age += due * log(age);
        bare[count - 1] += due * log(weights[bin]);
        left -= due;
    }
    for (size_t i = 0; i < count; i++) {
        hubtail_age_class *class = &joint->ages[i];
        class->age = exp(class->age / class->expected) * 2 * ages->tick;
        most = fmax(most, class->weight = exp(bare[i] / class->expected));
    }
    for (size_t i = 0; i < count; i++)
        joint->ages[i].weight /= most;
    joint->num_ages = count;
}

hubtail_status hubtail_describe_nodes(const hubtail_ledger *ledger, const hubtail_frailty *fit,
                                      hubtail_attach_result *result, hubtail_error *err)
{
    const hubtail_design *design = &ledger->design;
    const hubtail_history *history = ledger->record->history;
    double *exposure =
        hubtail_allocate(design->nodes + hubtail_scratch_of(design), sizeof *exposure);
    result->candidates = hubtail_allocate(design->nodes, sizeof *result->candidates);
    hubtail_status status = hubtail_outcome(exposure && result->candidates, "the fitnesses", err);
    if (status == HUBTAIL_OK)
        status = hubtail_find_exposure(design, fit, 1 << HUBTAIL_FIRST_AGING, exposure,
                                       exposure + design->nodes, err);
    if (status == HUBTAIL_OK && ledger->record->ages->num_bins > 1)
        describe_ages(ledger, fit, hubtail_exposure_by_age(exposure + design->nodes),
                      &result->joint);
    for (uint32_t node = 0; status == HUBTAIL_OK && node < design->nodes; node++)
        result->candidates[result->num_candidates++] = (hubtail_node_fitness){
            history->original[node], history->final_degree[node], design->choices[node],
            exposure[node] > HUBTAIL_LEAST_EXPOSURE ? exposure[node] : 0, fit->fitness[node]};
    free(exposure);
    return status;
}

hubtail_interval hubtail_fitness_interval(const hubtail_attach_result *result, size_t candidate)
{
    const hubtail_node_fitness *node = &result->candidates[candidate];
    hubtail_fitness_law law = result->joint.effects.law;
    return law.family == HUBTAIL_FITNESS_LAW_NONE
               ? (hubtail_interval){1, 1}
               : hubtail_fitness_range(law, node->choices, node->expected + HUBTAIL_LEAST_EXPOSURE);
}
