/* A candidate is dropped at the first gap that exceeds the best distance so far. Neighbouring
 * candidates have their worst gaps in the same place, so the step that ruled out one (its witness)
 * is tried on a whole batch at once. Coarse passes first bring the bound close to its final value.
 */
#include "analyses/fit/classic/scan.h"

#include <math.h>

#include "analyses/fit/classic/screen.h"
#include "core/binary_search.h"

/* Distances this close are equal: the difference is rounding. */
static const double TIE = 1e-12;

enum { BATCHES_BETWEEN_POLLS = 256, SMALL_INTEGER = 12 };

typedef struct {
    const hubtail_procedure *procedure;
    const hubtail_steps *steps;
    hubtail_witnesses witnesses;
    double bound;
    hubtail_best_tail *best; /* NULL to stop at the first candidate within the bound */
    bool found;
} xmin_search;

size_t hubtail_count_candidates(const hubtail_procedure *procedure, const hubtail_steps *steps)
{
    if (steps->size < 2)
        return 0;
    double high =
        procedure->discrete ? fmin(procedure->high, procedure->xmax - 2) : procedure->high;
    return isinf(high) ? steps->size - 1 : hubtail_count_up_to(steps->value, steps->size - 1, high);
}

bool hubtail_scan_possible(const hubtail_procedure *procedure, const hubtail_steps *steps)
{
    return procedure->fixed ? steps->size >= 2 : hubtail_count_candidates(procedure, steps) > 0;
}

/* The greatest distance that wins from this step. A tie goes to the longer tail. */
static double bound_at(const xmin_search *search, size_t first)
{
    const hubtail_best_tail *best = search->best;
    return best && search->found && first >= best->candidate.first ? best->distance - TIE
                                                                   : search->bound;
}

static void consider(xmin_search *search, size_t first, double xmin, double log_xmin)
{
    hubtail_candidate candidate =
        hubtail_candidate_fit(search->procedure, search->steps, first, xmin, log_xmin);
    double bound = bound_at(search, first);
    if (isfinite(bound) && hubtail_distance_exceeds(search->procedure, search->steps, &candidate,
                                                    bound, &search->witnesses))
        return;
    if (search->best) {
        double distance = hubtail_distance(search->procedure, search->steps, &candidate);
        *search->best = (hubtail_best_tail){candidate, xmin, distance};
        search->bound = fmin(search->bound, distance + TIE);
    }
    search->found = true;
}

static void consider_fixed(xmin_search *search)
{
    double xmin = search->procedure->low, log_xmin;
    hubtail_log_ratios(&xmin, 1, search->steps->reference, &log_xmin);
    consider(search, 0, xmin, log_xmin);
}

static void consider_likely(xmin_search *search, size_t candidates)
{
    const hubtail_steps *steps = search->steps;
    double log_xmin;
    hubtail_log_ratios(&search->procedure->likely, 1, steps->reference, &log_xmin);
    size_t first = hubtail_count_below(steps->log, candidates - 1, log_xmin);
    if (!isnan(steps->log_sum[first]))
        consider(search, first, steps->value[first], steps->log[first]);
}

static bool finished(const xmin_search *search)
{
    return search->found && !search->best;
}

/* A floor under the distance, from the first step alone. A continuous law misses all of that step:
 * evenly spread data come close to this at every xmin, and each would be measured in full. A
 * discrete law gives the step too much where the data's body is flat, which spares the slow exact
 * fits from the least integers. Its rate is at least the closed form's, and the rest of its sum at
 * most the integral from xmin + 1/2. */
static double least_distance(const xmin_search *search, size_t first)
{
    const hubtail_procedure *procedure = search->procedure;
    const hubtail_steps *steps = search->steps;
    double n = steps->at_least[first], count = n - steps->past[first];
    if (!procedure->discrete)
        return (count - procedure->rank) / n;
    double x = steps->value[first];
    if (x > SMALL_INTEGER || procedure->binned || isfinite(procedure->xmax))
        return 0;
    double rate = 1 / (steps->log_sum[first] / n - log1p(-0.5 / x));
    return 1 / (1 + x * pow(x / (x + 0.5), rate) / rate) - count / n;
}

static void consider_lane(xmin_search *search, const hubtail_batch *batch, size_t lane)
{
    hubtail_candidate rough = hubtail_batch_candidate(batch, lane);
    double bound = bound_at(search, rough.first), sure = bound + batch->slack[lane];
    if (least_distance(search, rough.first) > bound)
        return;
    /* A gap within the slack is left to the exact law: a larger one may take a full pass to find.
     */
    if (isinf(sure) ||
        !hubtail_distance_exceeds(search->procedure, search->steps, &rough, bound,
                                  &search->witnesses) ||
        search->witnesses.gap <= sure)
        consider(search, rough.first, search->steps->value[rough.first], rough.log);
}

/* The middle of the live lanes. Distances change smoothly along a batch, so taking lanes in order
 * would make each one the best so far, and each such one is measured in full. */
static size_t next_lane(uint32_t live)
{
    int middle = (__builtin_ctz(live) + 31 - __builtin_clz(live)) / 2;
    return (size_t)middle + (size_t)__builtin_ctz(live >> middle);
}

static void consider_batch(xmin_search *search, size_t top, size_t stride)
{
    hubtail_batch batch;
    hubtail_batch_fit(search->procedure, search->steps, top, stride, &batch);
    hubtail_witnesses tried = {.step = {SIZE_MAX, SIZE_MAX}};
    while (batch.live && !finished(search)) {
        for (size_t side = 0; side < 2; side++)
            if (tried.step[side] != search->witnesses.step[side])
                hubtail_batch_probe(search->procedure, search->steps, search->witnesses.step[side],
                                    search->bound, &batch);
        tried = search->witnesses;
        if (!batch.live)
            break;
        size_t lane = next_lane(batch.live);
        batch.live &= ~(UINT32_C(1) << lane);
        consider_lane(search, &batch, lane);
    }
}

static void run_search(xmin_search *search)
{
    if (search->procedure->fixed) {
        consider_fixed(search);
        return;
    }
    size_t candidates = hubtail_count_candidates(search->procedure, search->steps), stride = 1;
    if (search->procedure->likely > 0 && candidates > HUBTAIL_BATCH)
        consider_likely(search, candidates);
    /* With a bound already given, a short list gains nothing from a coarse pass. */
    size_t short_list = search->best ? HUBTAIL_BATCH : 16 * HUBTAIL_BATCH;
    while (candidates / stride > short_list)
        stride *= 8;

    for (size_t batches = 0; stride > 0; stride /= 8) {
        size_t span = HUBTAIL_BATCH * stride;
        for (size_t end = (candidates - 1) / stride * stride + 1; end > 0 && !finished(search);
             end -= end < span ? end : span) {
            consider_batch(search, end - 1, stride);
            if (++batches % BATCHES_BETWEEN_POLLS == 0 && hubtail_cut_short(search->steps->size))
                return;
        }
    }
}

hubtail_best_tail hubtail_scan_best(const hubtail_procedure *procedure, const hubtail_steps *steps)
{
    hubtail_best_tail best = {0};
    run_search(
        &(xmin_search){.procedure = procedure, .steps = steps, .bound = INFINITY, .best = &best});
    return best;
}

bool hubtail_scan_beats(const hubtail_procedure *procedure, const hubtail_steps *steps,
                        double distance)
{
    xmin_search search = {.procedure = procedure, .steps = steps, .bound = distance - TIE};
    run_search(&search);
    return search.found;
}
