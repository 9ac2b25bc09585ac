/* Lists the runs of a chooser's turns in which an excluded node keeps its degree and its bin of
 * age.
 *
 * Where hubs keep choosing, those could number the square of the edges. Past a limit, a run is
 * therefore let go on until the degree or the age has grown by a share, the coarseness, and has the
 * values of its middle turn. That changes only the weight that is taken away, at second order. The
 * error must stay small beside the differences between candidates, so the share is less for a
 * chooser that excludes many of them, and where their degrees are much alike. */
#include <stdlib.h>

#include "analyses/attach/joint/ledger.h"
#include "core/memory.h"

enum { FREE_RUNS = 1 << 20, RUNS_A_STEP = 3 };

typedef struct {
    hubtail_ledger *ledger;
    double coarseness, variance; /* for the chooser in hand; and of the log degrees */
    size_t room, limit;
    uint32_t *steps; /* by turn */
} lister;

static uint32_t bin_at(const lister *l, uint32_t node, uint32_t turn)
{
    const hubtail_ages *ages = l->ledger->record->ages;
    return hubtail_age_bin(ages, ages->entry[node], ages->now[l->steps[turn]]);
}

/* The last turn before `end` of the run that starts at `first`. */
static uint32_t last_of_run(const lister *l, uint32_t node, uint32_t degree, uint32_t first,
                            uint32_t end)
{
    const hubtail_lists *gains = &l->ledger->record->gains;
    size_t most_degree = (size_t)(degree * (1 + l->coarseness));
    uint32_t until = most_degree < hubtail_list_length(gains, node)
                         ? hubtail_list_of(gains, node)[most_degree]
                         : UINT32_MAX;
    const hubtail_ages *ages = l->ledger->record->ages;
    uint32_t bin = bin_at(l, node, first), last = first, now = ages->now[l->steps[first]];
    double latest = now + l->coarseness * (now - ages->entry[node]);
    for (uint32_t stride = 1; last + 1 < end;) {
        uint32_t half = (end - last) / 2, probe = last + (stride < half ? stride : half);
        if (l->steps[probe] < until &&
            (ages->now[l->steps[probe]] <= latest || bin_at(l, node, probe) == bin))
            last = probe, stride *= 2;
        else
            end = probe;
    }
    return last;
}

/* False without memory, or at the limit. */
static bool exclude(lister *l, uint32_t node, uint32_t first, uint32_t end)
{
    hubtail_ledger *ledger = l->ledger;
    for (uint32_t degree = 0; first < end;) {
        degree = hubtail_degree_at(ledger->record, node, l->steps[first], degree);
        uint32_t last = last_of_run(l, node, degree, first, end), middle = first;
        middle += (last - first + ledger->num_exclusions % 2) / 2;
        degree = hubtail_degree_at(ledger->record, node, l->steps[middle], degree);
        if (ledger->num_exclusions == l->limit || !hubtail_goes_on(ledger->num_exclusions) ||
            (ledger->num_exclusions == l->room &&
             !hubtail_reserve(&ledger->exclusions, &l->room, l->room + 1,
                              sizeof(hubtail_exclusion))))
            return false;
        ledger->exclusions[ledger->num_exclusions++] =
            (hubtail_exclusion){node, degree + 1, bin_at(l, node, middle), first, last + 1};
        first = last + 1;
    }
    return true;
}

static uint32_t first_turn_from(const lister *l, uint32_t step, uint32_t turn, uint32_t end)
{
    while (turn < end && l->steps[turn] < step)
        turn++;
    return turn;
}

static bool exclude_for(lister *l, uint32_t chooser)
{
    const hubtail_joint_record *record = l->ledger->record;
    uint32_t turn = l->ledger->turns.start[chooser], end = l->ledger->turns.start[chooser + 1];
    if (turn == end--)
        return true;
    double links = hubtail_list_length(&record->links, chooser);
    double odds = links / (record->history->candidates + 1 - links);
    l->coarseness = record->coarseness * fmin(1, sqrt(l->variance / (10 * odds + 1e-9)));
    if (chooser < record->history->candidates &&
        !exclude(l, chooser, first_turn_from(l, record->counts_from[chooser], turn, end), end))
        return false;
    const uint32_t *neighbours = hubtail_list_of(&record->history->neighbours, chooser),
                   *since = hubtail_list_of(&record->links, chooser);
    for (size_t i = 0, n = hubtail_list_length(&record->links, chooser); i < n && turn < end; i++)
        if (!exclude(l, neighbours[i], turn = first_turn_from(l, since[i], turn, end), end))
            return false;
    return true;
}

static bool list_runs(lister *l)
{
    const hubtail_joint_record *record = l->ledger->record;
    l->ledger->num_exclusions = 0;
    for (uint32_t chooser = 0; chooser < record->history->nodes; chooser++)
        if (!hubtail_goes_on(chooser) || !exclude_for(l, chooser))
            return false;
    return true;
}

static bool list_turns(lister *l)
{
    hubtail_ledger *ledger = l->ledger;
    const hubtail_history *history = ledger->record->history;
    hubtail_lists *turns = &ledger->turns;
    if (!hubtail_lists_begin(turns, history->nodes))
        return false;
    for (size_t slot = 0; slot < ledger->num_slots && hubtail_goes_on(slot); slot++) {
        uint32_t step = ledger->slot_steps[slot], chooser = history->choices[step].chooser;
        if (hubtail_excludes_any(ledger->record, step))
            hubtail_lists_count(turns, chooser, turns->start[chooser + 2] ? 1 : 2);
    }
    if (!hubtail_lists_open(turns, history->nodes))
        return false;
    ledger->num_turns = turns->start[history->nodes + 1];
    if (!(l->steps = hubtail_allocate(ledger->num_turns, sizeof *l->steps)))
        return false;
    for (uint32_t slot = 0; slot < ledger->num_slots && hubtail_goes_on(slot); slot++) {
        uint32_t step = ledger->slot_steps[slot], chooser = history->choices[step].chooser;
        if (hubtail_excludes_any(ledger->record, step)) {
            l->steps[turns->start[chooser + 1]] = step;
            hubtail_lists_append(turns, chooser, slot);
        }
    }
    /* A list that has been added to stands past the end of the one before. */
    for (uint32_t node = 0; node < history->nodes && hubtail_goes_on(node); node++)
        if (turns->start[node + 1] > turns->start[node])
            hubtail_lists_append(turns, node, HUBTAIL_NO_SLOT);
    return !hubtail_task_cancelled();
}

static double variance_of_degrees(const hubtail_history *history)
{
    double sum = 0, squares = 0, count = 0;
    for (size_t node = 0; node < history->candidates; node += history->candidates / 4096 + 1) {
        double x = log1p(history->final_degree[node]);
        sum += x;
        squares += x * x;
        count++;
    }
    return fmax(0, squares / count - sum / count * sum / count);
}

bool hubtail_list_exclusions(hubtail_ledger *ledger, hubtail_joint_record *record)
{
    static const double tried[] = {0, 0.15, 0.42, 1};
    enum { LAST = sizeof tried / sizeof *tried - 1 };
    lister l = {ledger, .variance = variance_of_degrees(record->history), .limit = SIZE_MAX};
    bool done = list_turns(&l), settled = !isnan(record->coarseness);
    for (size_t i = 0; done; i++) {
        if (!settled) {
            record->coarseness = tried[i];
            l.limit =
                i < LAST ? FREE_RUNS + RUNS_A_STEP * (size_t)record->history->steps : SIZE_MAX;
        }
        if (list_runs(&l))
            break;
        done = ledger->num_exclusions == l.limit;
    }
    free(l.steps);
    return done;
}
