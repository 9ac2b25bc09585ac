#include "analyses/attach/degree_record.h"

#include <stdlib.h>

#include "core/memory.h"

/* A watcher's sums take a kilobyte, so this keeps them under 16 bytes an edge. */
enum { LEAST_WATCHER_DEGREE = 128, LEAST_WATCHER_CHOICES = 32 };

/* Leaves each node's choices in `choices`. */
static void number_watchers(hubtail_degree_record *record, const hubtail_history *history,
                            uint32_t *choices)
{
    for (size_t edge = 0; edge < history->steps && hubtail_goes_on(edge); edge++)
        choices[history->choices[edge].chooser] += history->flags[edge] & HUBTAIL_SCORED;
    for (uint32_t node = 0; node < history->nodes && hubtail_goes_on(node); node++)
        if (choices[node] >= LEAST_WATCHER_CHOICES &&
            hubtail_list_length(&history->neighbours, node) >= LEAST_WATCHER_DEGREE)
            record->watcher[node] = ++record->num_watchers;
}

static unsigned side_of(bool is_watcher, uint32_t choices_left, uint32_t other_gains_left)
{
    return !is_watcher                       ? HUBTAIL_IS_NO_WATCHER
           : other_gains_left < choices_left ? HUBTAIL_WATCHES
                                             : HUBTAIL_VISITS;
}

static void follow_degrees(hubtail_degree_record *record, const hubtail_history *history,
                           uint32_t *degree, uint32_t *choices_left)
{
    const uint32_t *final = history->final_degree;
    size_t added = 0;
    for (size_t edge = 0; edge < history->steps && hubtail_goes_on(edge); edge++) {
        uint32_t chooser = history->choices[edge].chooser, target = history->choices[edge].target;
        record->chosen[edge] = degree[target];
        if (record->num_watchers) {
            choices_left[chooser] -= history->flags[edge] & HUBTAIL_SCORED;
            bool links = hubtail_links(history, edge);
            record->sides[edge] =
                side_of(links && record->watcher[chooser], choices_left[chooser],
                        final[target] - degree[target]) +
                HUBTAIL_SIDES * side_of(links && !history->directed && record->watcher[target],
                                        choices_left[target], final[chooser] - degree[chooser]);
        }
        for (; history->flags[edge] & HUBTAIL_ENDS_BATCH && added <= edge && hubtail_goes_on(added);
             added++) {
            bool links = hubtail_links(history, added);
            degree[history->choices[added].chooser] += links && !history->directed;
            degree[history->choices[added].target] += links;
        }
    }
}

static void list_side(hubtail_degree_record *record, uint32_t node, uint32_t other, unsigned side,
                      bool open)
{
    if (side == HUBTAIL_IS_NO_WATCHER)
        return;
    uint32_t watcher = record->watcher[node] - 1, watches = side == HUBTAIL_WATCHES;
    if (!open) {
        hubtail_lists_count(&record->parted, 2 * watcher + watches, 1);
        hubtail_lists_count(&record->watching, other, watches);
        return;
    }
    hubtail_lists_append(&record->parted, 2 * watcher + watches, other);
    if (watches)
        hubtail_lists_append(&record->watching, other, watcher);
}

static void list_sides(hubtail_degree_record *record, const hubtail_history *history, bool open)
{
    for (size_t edge = 0; edge < history->steps && hubtail_goes_on(edge); edge++) {
        hubtail_choice choice = history->choices[edge];
        list_side(record, choice.chooser, choice.target, record->sides[edge] % HUBTAIL_SIDES, open);
        list_side(record, choice.target, choice.chooser, record->sides[edge] / HUBTAIL_SIDES, open);
    }
}

static bool list_watched(hubtail_degree_record *record, const hubtail_history *history)
{
    size_t parts = 2 * (size_t)record->num_watchers;
    if (!hubtail_lists_begin(&record->parted, parts) ||
        !hubtail_lists_begin(&record->watching, history->nodes))
        return false;
    list_sides(record, history, false);
    if (!hubtail_lists_open(&record->parted, parts) ||
        !hubtail_lists_open(&record->watching, history->nodes))
        return false;
    list_sides(record, history, true);
    return true;
}

hubtail_status hubtail_degree_record_init(hubtail_degree_record *record,
                                          const hubtail_history *history, hubtail_error *err)
{
    record->chosen = hubtail_allocate(history->steps, sizeof *record->chosen);
    record->sides = hubtail_allocate(history->steps, sizeof *record->sides);
    record->watcher = hubtail_allocate_zeros(history->nodes, sizeof *record->watcher);
    uint32_t *degree = hubtail_allocate_zeros(history->nodes, 2 * sizeof *degree);
    bool done = record->chosen && record->sides && record->watcher && degree;
    if (done) {
        number_watchers(record, history, degree + history->nodes);
        follow_degrees(record, history, degree, degree + history->nodes);
    }
    free(degree);
    return hubtail_outcome(done && (!record->num_watchers || list_watched(record, history)),
                           "the record of degrees", err);
}

void hubtail_degree_record_release(hubtail_degree_record *record)
{
    free(record->chosen);
    free(record->sides);
    free(record->watcher);
    hubtail_lists_release(&record->parted);
    hubtail_lists_release(&record->watching);
}
