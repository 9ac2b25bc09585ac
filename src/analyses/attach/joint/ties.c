/* Tied choices are scored against the graph before them. Two things then go unseen, and each is
 * allowed for on average over the orders that the choices might have had.
 *
 * If the times are rounded, a node's gains may have counted at once, and drawn more gains in the
 * same batch. Those bursts would pass for fitness. And a chooser's picks are all different, so each
 * is barred from half of the others. That flattens the chances of a hub that holds much of the
 * weight. */
#include <stdlib.h>

#include "analyses/attach/joint/ledger.h"
#include "core/memory.h"

typedef struct {
    uint32_t picks, gains, so_far; /* in the batch */
} tally;

static void list_batch(hubtail_ledger *ledger, uint32_t first, uint32_t end, hubtail_span steps,
                       tally *tallies)
{
    const hubtail_joint_record *record = ledger->record;
    const hubtail_history *history = record->history;
    double events = 0;
    for (uint32_t step = steps.first; step < steps.end && hubtail_goes_on(step); step++)
        if (history->flags[step] & HUBTAIL_SCORED) {
            tallies[history->choices[step].chooser].picks++;
            tallies[history->choices[step].target].gains++;
            events++;
        }
    for (uint32_t step = steps.first; events > 1 && step < steps.end && hubtail_goes_on(step);
         step++) {
        hubtail_choice choice = history->choices[step];
        if (!(history->flags[step] & HUBTAIL_SCORED))
            continue;
        tally *own = &tallies[choice.target];
        uint32_t before = record->study->degrees.chosen[step] + 1, degree = before + own->so_far++;
        double later = 1 - own->so_far * (events + 1) / (own->gains + 1.0) / events;
        double barred = (tallies[choice.chooser].picks - 1.0) / (2 * events);
        ledger->ties[ledger->num_ties++] =
            (hubtail_tied_choice){choice.target,
                                  before,
                                  degree,
                                  hubtail_age_bin(record->ages, record->ages->entry[choice.target],
                                                  record->ages->now[step]),
                                  first,
                                  end,
                                  (float)later,
                                  (float)barred};
        ledger->repeated_ties += degree > before;
    }
    for (uint32_t step = steps.first; step < steps.end && hubtail_goes_on(step); step++)
        tallies[history->choices[step].chooser] = tallies[history->choices[step].target] =
            (tally){0};
}

bool hubtail_list_ties(hubtail_ledger *ledger)
{
    const hubtail_history *history = ledger->record->history;
    tally *tallies = hubtail_allocate_zeros(history->nodes, sizeof *tallies);
    ledger->ties = hubtail_allocate((size_t)ledger->design.events, sizeof *ledger->ties);
    bool ready = tallies && ledger->ties;
    for (uint32_t first = 0, end; ready && first < ledger->num_slots && hubtail_goes_on(first);
         first = end) {
        hubtail_span steps = {ledger->slot_steps[first], ledger->slot_steps[first]};
        while (!(history->flags[steps.end++] & HUBTAIL_ENDS_BATCH))
            continue;
        for (end = first; end < ledger->num_slots && ledger->slot_steps[end] < steps.end;)
            end++;
        list_batch(ledger, first, end, steps, tallies);
    }
    free(tallies);
    return ready;
}
