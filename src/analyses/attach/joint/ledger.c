#include "analyses/attach/joint/ledger.h"

#include <stdlib.h>

#include "core/memory.h"

static bool open_lists(hubtail_joint_record *record)
{
    const hubtail_history *history = record->history;
    if (!hubtail_lists_begin(&record->gains, history->nodes) ||
        !hubtail_lists_begin(&record->links, history->nodes))
        return false;
    for (uint32_t node = 0; node < history->nodes && hubtail_goes_on(node); node++) {
        hubtail_lists_count(&record->gains, node, history->final_degree[node]);
        hubtail_lists_count(&record->links, node, hubtail_list_length(&history->neighbours, node));
    }
    return hubtail_lists_open(&record->gains, history->nodes) &&
           hubtail_lists_open(&record->links, history->nodes);
}

hubtail_status hubtail_joint_record_init(hubtail_joint_record *record, hubtail_error *err)
{
    const hubtail_history *history = record->history;
    record->coarseness = NAN;
    record->counts_from = hubtail_allocate(history->candidates, sizeof *record->counts_from);
    bool ready = record->counts_from && open_lists(record);
    for (uint32_t step = 0, next = 0, seen = 0;
         ready && step < history->steps && hubtail_goes_on(step); step++) {
        while (next <= step || !(history->flags[next - 1] & HUBTAIL_ENDS_BATCH))
            next++;
        for (uint32_t n = hubtail_entering(history, step); n > 0; n--)
            record->counts_from[seen++] = next;
        hubtail_choice edge = history->choices[step];
        /* A node that came alone need not be a candidate while it alone chooses. */
        if (edge.chooser + 1 == seen && record->counts_from[edge.chooser] == step &&
            next == step + 1 && (seen == 1 || record->counts_from[seen - 2] < step))
            record->counts_from[edge.chooser] = next;
        if (!hubtail_links(history, step))
            continue;
        hubtail_lists_append(&record->gains, edge.target, next);
        hubtail_lists_append(&record->links, edge.chooser, next);
        if (!history->directed) {
            hubtail_lists_append(&record->gains, edge.chooser, next);
            hubtail_lists_append(&record->links, edge.target, next);
        }
    }
    return hubtail_outcome(ready, "the joint model", err);
}

void hubtail_joint_record_release(hubtail_joint_record *record)
{
    free(record->counts_from);
    free(record->traits);
    free(record->joins);
    hubtail_lists_release(&record->gains);
    hubtail_lists_release(&record->links);
}

uint32_t hubtail_degree_at(const hubtail_joint_record *record, uint32_t node, uint32_t step,
                           uint32_t least)
{
    const uint32_t *gains = hubtail_list_of(&record->gains, node);
    uint32_t most = hubtail_list_length(&record->gains, node);
    for (uint32_t stride = 1; least < most;) {
        uint32_t half = (most - least + 1) / 2, probe = least + (stride < half ? stride : half);
        if (gains[probe - 1] <= step)
            least = probe, stride *= 2;
        else
            most = probe - 1;
    }
    return least;
}

static void count_choice(hubtail_ledger *ledger, const hubtail_study *study, uint32_t step)
{
    const hubtail_ages *ages = ledger->record->ages;
    uint32_t target = study->history.choices[step].target;
    hubtail_count_choice(&ledger->design, target);
    ledger->by_degree[study->degrees.chosen[step] + 1]++;
    ledger->by_age[hubtail_age_bin(ages, ages->entry[target], ages->now[step])]++;
}

static bool list_slots(hubtail_ledger *ledger, hubtail_span span)
{
    const hubtail_joint_record *record = ledger->record;
    const hubtail_history *history = record->history;
    ledger->slot_steps = hubtail_allocate(span.end - span.first, sizeof *ledger->slot_steps);
    ledger->slot_sizes = hubtail_allocate(span.end - span.first, sizeof *ledger->slot_sizes);
    ledger->by_degree = hubtail_allocate_zeros(ledger->num_degrees, sizeof *ledger->by_degree);
    ledger->design.choices = hubtail_allocate_zeros(ledger->design.nodes, sizeof(uint32_t));
    if (!ledger->slot_steps || !ledger->slot_sizes || !ledger->by_degree || !ledger->design.choices)
        return false;
    const uint64_t nobody = UINT32_MAX, no_slot = UINT64_MAX;
    uint64_t open = no_slot; /* the excluder of the batch's last slot */
    for (uint32_t step = span.first; step < span.end && hubtail_goes_on(step - span.first);
         step++) {
        if (hubtail_is_modelled(record, step)) {
            uint64_t own =
                hubtail_excludes_any(record, step) ? history->choices[step].chooser : nobody;
            if (own != open) {
                ledger->slot_steps[ledger->num_slots] = step;
                ledger->slot_sizes[ledger->num_slots++] = 0;
            }
            open = own;
            ledger->slot_sizes[ledger->num_slots - 1]++;
            count_choice(ledger, record->study, step);
        }
        open = history->flags[step] & HUBTAIL_ENDS_BATCH ? no_slot : open;
    }
    return true;
}

static void release_ledger(hubtail_design *design)
{
    hubtail_ledger *ledger = (hubtail_ledger *)design;
    free(design->choices);
    free(ledger->slot_steps);
    free(ledger->slot_sizes);
    free(ledger->gains);
    free(ledger->cells);
    hubtail_lists_release(&ledger->turns);
    free(ledger->exclusions);
    free(ledger->ties);
    free(ledger->by_degree);
    free(ledger);
}

hubtail_status hubtail_ledger_new(hubtail_joint_record *record, hubtail_span span,
                                  hubtail_design **design, hubtail_error *err)
{
    hubtail_ledger *ledger = calloc(1, sizeof *ledger);
    *design = (hubtail_design *)ledger;
    if (!ledger)
        return hubtail_outcome(false, "the joint model", err);
    ledger->record = record;
    ledger->num_degrees = (size_t)record->history->max_degree + 2;
    ledger->design = (hubtail_design){
        hubtail_weigh_ledger, release_ledger, hubtail_candidates_before(record->history, span.end),
        .bounds = {[HUBTAIL_BETA] = {-HUBTAIL_MOST_BETA, HUBTAIL_MOST_BETA},
                   [HUBTAIL_OFFSET] = {log(0.01), log(100.0 + record->least_degree)},
                   [HUBTAIL_AT_ONCE] = {0, 1}},
        .traits = record->traits};
    bool done = list_slots(ledger, span) && !hubtail_task_cancelled() &&
                hubtail_list_gains(ledger, span) && hubtail_list_exclusions(ledger, record) &&
                (record->joins || hubtail_list_ties(ledger));
    ledger->design.scratch = hubtail_ledger_scratch(ledger);
    return hubtail_outcome(done, "the joint model", err);
}
