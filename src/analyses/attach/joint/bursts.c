/* In some networks a node gains its edges in bursts: one paper brings all its coauthors at once.
 * Taken as separate choices, a burst would show a great fitness, and the quiet after it a penalty
 * for degree. So there a node's tied gains count as one choice, and the rest join it: each does so
 * with one chance, and is as likely to join any of its batch's bursts.
 *
 * The sign of bursts is that two choices go to one node far more often if they tie than if they are
 * in neighbouring batches. */
#include <stdlib.h>

#include "analyses/attach/joint/ledger.h"
#include "core/memory.h"

static const double LEAST_RATIO = 4, LEAST_SHARE = 0.03;

typedef struct {
    uint32_t batch, gains, gains_before; /* its last batch with a gain; and the batch before that */
} tally;

/* Of pairs of choices, all and those to one node. */
typedef struct {
    double tied, tied_alike, near, near_alike, joiners;
} pair_counts;

/* Returns the batch's choices. `joins` gets, for each that joins a burst, how many there are. */
static double count_batch(const hubtail_joint_record *record, hubtail_span steps, uint32_t batch,
                          tally *tallies, pair_counts *pairs, uint32_t *joins)
{
    const hubtail_history *history = record->history;
    uint32_t choices = 0, bursts = 0;
    for (uint32_t step = steps.first; step < steps.end && hubtail_goes_on(step); step++) {
        if (!(history->flags[step] & HUBTAIL_SCORED))
            continue;
        tally *own = &tallies[history->choices[step].target];
        if (own->batch != batch)
            *own = (tally){batch, 0, own->batch + 1 == batch ? own->gains : 0};
        joins[step] = own->gains > 0;
        bursts += own->gains == 0;
        pairs->tied_alike += own->gains++;
        pairs->near_alike += own->gains_before;
        choices++;
    }
    for (uint32_t step = steps.first; choices > bursts && step < steps.end; step++)
        joins[step] *= bursts;
    pairs->joiners += choices - bursts;
    return choices;
}

bool hubtail_find_bursts(hubtail_joint_record *record)
{
    const hubtail_history *history = record->history;
    tally *tallies = hubtail_allocate_zeros(history->candidates, sizeof *tallies);
    uint32_t *joins = hubtail_allocate_zeros(history->steps, sizeof *joins), batch = 2;
    bool ready = tallies && joins;
    pair_counts pairs = {0};
    double before = 0;
    for (hubtail_span steps = {record->first_choice, record->first_choice};
         ready && steps.end < history->steps && hubtail_goes_on(steps.end);) {
        if (!(history->flags[steps.end++] & HUBTAIL_ENDS_BATCH))
            continue;
        double choices = count_batch(record, steps, batch, tallies, &pairs, joins);
        pairs.tied += choices * (choices - 1) / 2;
        pairs.near += choices * before;
        before = choices > 0 ? choices : before;
        batch += choices > 0;
        steps.first = steps.end;
    }
    free(tallies);
    record->joining_share = pairs.joiners / (double)history->scored;
    if (pairs.joiners >= HUBTAIL_FEW_TO_FIT && record->joining_share >= LEAST_SHARE &&
        pairs.tied_alike * pairs.near > LEAST_RATIO * (pairs.near_alike + 1) * pairs.tied)
        record->joins = joins;
    else
        free(joins);
    return ready;
}

double hubtail_unmodelled_loglik(const hubtail_joint_record *record, hubtail_span span)
{
    double loglik = 0, share = record->joining_share;
    for (uint32_t step = span.first; record->joins && step < span.end; step++)
        if (record->history->flags[step] & HUBTAIL_SCORED && step >= record->first_choice)
            loglik += log(record->joins[step] ? share / record->joins[step] : 1 - share);
    span.end = span.end < record->first_choice ? span.end : record->first_choice;
    return loglik + (span.first < span.end ? hubtail_uniform_loglik(record->study, span) : 0);
}
