#include "analyses/cascade/ongoing/cases.h"

#include <gsl/gsl_statistics.h>
#include <stdlib.h>

#include "analyses/cascade/ongoing/knots.h"
#include "core/cancel_checks.h"
#include "core/memory.h"

enum {
    TICKS_A_DELAY = 1024, /* the most in a typical one */
    SAMPLED_DELAYS = 255,
    ENOUGH_FOR_A_GRID = 30 /* fewer times may all be even, say, by chance */
};

static bool allocate(hubtail_cases *cases, size_t size)
{
    cases->size = size;
    cases->ticks = hubtail_allocate(size, sizeof *cases->ticks);
    cases->flags = hubtail_allocate_zeros(size, sizeof *cases->flags);
    return cases->ticks && cases->flags;
}

static void count_lone(hubtail_cases *cases)
{
    for (size_t i = 0; i < cases->size; i++)
        cases->flags[i] |= cases->parents[i] == HUBTAIL_NO_PARENT ? HUBTAIL_CASE_LONE : 0;
    for (size_t i = 0; i < cases->size; i++)
        if (cases->parents[i] == HUBTAIL_NO_PARENT)
            cases->trees++;
        else
            cases->flags[cases->parents[i]] &= ~HUBTAIL_CASE_LONE;
    for (size_t i = 0; i < cases->size; i++)
        if (cases->flags[i] & HUBTAIL_CASE_LONE) {
            cases->lone++;
            cases->adrift += hubtail_case_is_adrift(cases, i);
        }
}

static hubtail_interval survey_times(const hubtail_onsets *onsets, hubtail_cases *cases)
{
    hubtail_interval range = {INFINITY, -INFINITY};
    size_t roots = 0;
    double start = NAN;
    bool one_start = true;
    for (size_t i = 0; i < onsets->size; i++) {
        double time = onsets->times[i];
        cases->flags[i] = isnan(time) ? HUBTAIL_CASE_UNDATED : 0;
        cases->undated += isnan(time);
        range.low = time < range.low ? time : range.low;
        range.high = time > range.high ? time : range.high;
        if (onsets->parents[i] == HUBTAIL_NO_PARENT && !isnan(time)) {
            start = roots++ ? start : time;
            one_start &= time == start;
        }
    }
    cases->from_roots = !onsets->dates && roots != 1 && one_start;
    return range.low <= range.high ? range : (hubtail_interval){0, 0};
}

/* For x of at most 2^51 in size; rint() is a call on the baseline processor. */
static double nearest_whole(double x)
{
    return (x + 0x3p51) - 0x3p51;
}

/* The greatest common divisor of the times, in grains. */
static double common_grains(const hubtail_onsets *onsets, double origin, double grains_a_unit)
{
    double common = 0;
    for (size_t i = 0; i < onsets->size && common != 1; i++) {
        double next = nearest_whole((onsets->times[i] - origin) * grains_a_unit);
        if (isnan(next) || (common > 0 && next == common * nearest_whole(next / common)))
            continue;
        while (next > 0) {
            double rest = fmod(common, next);
            common = next;
            next = rest;
        }
    }
    return common;
}

/* Returns the median size of some delays, and judges their signs. */
static double sample_delays(const hubtail_onsets *onsets, hubtail_cases *cases)
{
    double delays[SAMPLED_DELAYS], signs[2] = {0};
    size_t count = 0, stride = onsets->size / SAMPLED_DELAYS + 1;
    for (size_t i = 0; i < onsets->size && count < SAMPLED_DELAYS; i++) {
        uint32_t parent = onsets->parents[i];
        double delay = parent == HUBTAIL_NO_PARENT ? NAN : onsets->times[i] - onsets->times[parent];
        if (!isnan(delay)) {
            delays[count++] = fabs(delay);
            signs[delay > 0] += delay != 0;
            i += stride - 1;
        }
    }
    cases->disordered = signs[0] > 0.6 * signs[1];
    return count ? gsl_stats_median(delays, 1, count) : 0;
}

/* Times are first rounded to grains: seconds, or as fine a decimal as their digits hold. */
static void set_ticks(const hubtail_onsets *onsets, hubtail_interval range, hubtail_cases *cases)
{
    cases->end_is_given = !isnan(onsets->end);
    cases->end = cases->end_is_given ? onsets->end : range.high;
    range = (hubtail_interval){range.low, fmax(range.high, cases->end)};
    double largest = fmax(fmax(fabs(range.low), fabs(range.high)), 1e-200);
    double grains_a_unit =
        onsets->dates && largest < 1e8 ? 86400 : pow(10, floor(log10(0x1p46 / largest)));
    double tick = common_grains(onsets, range.low, grains_a_unit), unit = fmax(grains_a_unit, 1);
    if (tick == 0 || (onsets->size - cases->undated < ENOUGH_FOR_A_GRID && fmod(tick, unit) == 0))
        tick = unit;
    double typical = sample_delays(onsets, cases);
    double least =
        fmax(typical / TICKS_A_DELAY, (range.high - range.low) / (HUBTAIL_MAX_TICKS / 4));
    tick *= fmax(ceil(least * grains_a_unit / tick), 1);
    cases->step = tick / grains_a_unit;
    cases->typical = (int32_t)round(typical / cases->step);
    for (size_t i = 0; i < onsets->size; i++) {
        double ticks = nearest_whole((onsets->times[i] - cases->end) * grains_a_unit) / tick;
        int32_t whole = isnan(ticks) ? 0 : (int32_t)ticks;
        cases->ticks[i] = whole += whole < ticks;
        cases->first = whole < cases->first ? whole : cases->first;
        cases->last = whole > cases->last ? whole : cases->last;
    }
    if (cases->undated) /* which may come before all the others */
        cases->first -= (cases->last - cases->first) / 2 + 1;
}

/* For roots that share one time, or have none. Then the clocks start at them if the times of their
 * children are no more than delays. */
static bool starts_at_roots(const hubtail_onsets *onsets, const hubtail_cases *cases)
{
    double children = 0, soon = 0;
    for (size_t i = 0; i < onsets->size; i++) {
        uint32_t parent = onsets->parents[i];
        if (parent == HUBTAIL_NO_PARENT && !isnan(onsets->times[i]))
            return true;
        if (parent != HUBTAIL_NO_PARENT && onsets->parents[parent] == HUBTAIL_NO_PARENT) {
            children += !isnan(onsets->times[i]);
            soon += fabs(onsets->times[i]) <= 1.3 * cases->typical * cases->step;
        }
    }
    return cases->trees > 1 && soon > 0.35 * children;
}

hubtail_status hubtail_cases_from_onsets(const hubtail_onsets *onsets, hubtail_cases *cases,
                                         hubtail_error *err)
{
    if (!allocate(cases, onsets->size))
        return hubtail_cases_no_memory(err);
    cases->parents = onsets->parents;
    cases->trees = cases->lone = cases->adrift = (double)onsets->unlinked;
    hubtail_interval range = survey_times(onsets, cases);
    if (!hubtail_task_cancelled())
        set_ticks(onsets, range, cases);
    count_lone(cases);
    cases->from_roots = cases->from_roots && starts_at_roots(onsets, cases);
    return hubtail_task_cancelled() ? HUBTAIL_ECANCELLED : HUBTAIL_OK;
}

hubtail_status hubtail_cases_from_generations(const hubtail_forest *forest, uint64_t last,
                                              hubtail_cases *cases, hubtail_error *err)
{
    size_t size = hubtail_forest_num_nodes(forest);
    uint32_t *parents = cases->own_parents = hubtail_allocate(size, sizeof *parents);
    if (!allocate(cases, size) || !parents)
        return hubtail_cases_no_memory(err);
    cases->parents = parents;
    cases->step = 1;
    cases->first = -(int32_t)(last < size ? last : size);
    for (size_t index = 0, root = 0; root < size; index++) {
        hubtail_tree tree = hubtail_forest_tree(forest, index);
        parents[root] = HUBTAIL_NO_PARENT;
        cases->ticks[root] = cases->first;
        for (size_t node = 0; node < tree.size; node++) {
            for (size_t child = tree.first_child[node]; child < tree.first_child[node + 1];
                 child++) {
                parents[root + child] = root + node;
                cases->ticks[root + child] = cases->ticks[root + node] + 1;
            }
        }
        root += tree.size;
        cases->last = cases->ticks[root - 1] > cases->last ? cases->ticks[root - 1] : cases->last;
    }
    count_lone(cases);
    return HUBTAIL_OK;
}

/* Climbs to a case whose depth is known, and then again to fill in the way. Depths are from 1. */
static void trace_to_root(const uint32_t *parents, uint32_t start, uint32_t *roots,
                          uint32_t *depths)
{
    uint32_t top = start, climbed = 0;
    for (; !depths[top] && parents[top] != HUBTAIL_NO_PARENT; climbed++)
        top = parents[top];
    if (!depths[top]) {
        depths[top] = 1;
        roots[top] = top;
    }
    for (uint32_t node = start; node != top; node = parents[node]) {
        depths[node] = depths[top] + climbed--;
        roots[node] = roots[top];
    }
}

hubtail_status hubtail_cases_find_roots(hubtail_cases *cases, uint64_t untraced, hubtail_error *err)
{
    if (cases->roots)
        return HUBTAIL_OK;
    cases->roots = hubtail_allocate(cases->size, sizeof *cases->roots);
    uint32_t *depths = hubtail_allocate_zeros(cases->size, sizeof *depths);
    hubtail_status status = cases->roots && depths ? HUBTAIL_OK : hubtail_cases_no_memory(err);
    for (size_t i = 0; i < cases->size && status == HUBTAIL_OK; i++) {
        trace_to_root(cases->parents, i, cases->roots, depths);
        cases->flags[i] |= untraced && depths[i] > untraced ? HUBTAIL_CASE_UNTRACED : 0;
        status = hubtail_stops_at(i) ? HUBTAIL_ECANCELLED : HUBTAIL_OK;
    }
    free(depths);
    return status;
}

hubtail_status hubtail_cases_smallest_tree(const hubtail_cases *cases, uint64_t *smallest,
                                           hubtail_error *err)
{
    uint32_t *sizes = hubtail_allocate_zeros(cases->size, sizeof *sizes);
    if (!sizes)
        return hubtail_cases_no_memory(err);
    for (size_t i = 0; i < cases->size && !hubtail_stops_at(i); i++)
        sizes[cases->roots[i]]++;
    *smallest = 0;
    for (size_t i = 0; i < cases->size; i++)
        if (sizes[i] > 1 && (!*smallest || sizes[i] < *smallest))
            *smallest = sizes[i];
    free(sizes);
    return HUBTAIL_OK;
}

void hubtail_cases_clear(hubtail_cases *cases)
{
    free(cases->ticks);
    free(cases->flags);
    free(cases->roots);
    free(cases->own_parents);
}
