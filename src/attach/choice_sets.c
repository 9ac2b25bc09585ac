#include "attach/choice_sets.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/simd.h"

enum {
    MAX_ROW = HUBTAIL_MAX_KERNEL_BINS * HUBTAIL_TERMS,
    EDGES_BETWEEN_POLLS = 1 << 14,
    AHEAD = 16
};

/* The graph as it stands, and the sums over it. */
typedef struct {
    _Alignas(64) double all[MAX_ROW];
    _Alignas(64) double rows[HUBTAIL_SET_BATCH * MAX_ROW];
    const hubtail_history *history;
    const hubtail_degree_record *record;
    const hubtail_set_sums *sums;
    hubtail_set_batch batch;
    uint32_t scored, added, seen; /* how many edges are past, and nodes */
    uint8_t *bin_of;              /* by degree */
    uint32_t *degree, *links;     /* links counts a node's (out-)neighbours */
    uint32_t *num_watching;       /* by node, if there are watchers */
    double *watcher_rows;
} replay;

HUBTAIL_INLINE void add_terms(size_t width, const replay *state, uint32_t degree, double sign,
                              double *restrict row)
{
    double *restrict sums = row + width * state->bin_of[degree];
    const double *restrict terms = state->sums->terms;
    for (size_t i = 0; i < width; i++)
        sums[i] += sign * (width == 1 ? 1 : terms[width * degree + i]);
}

HUBTAIL_INLINE void raise_terms(size_t width, const replay *state, uint32_t degree, double *row)
{
    add_terms(width, state, degree, -1, row);
    add_terms(width, state, degree + 1, 1, row);
}

HUBTAIL_INLINE void gain_edge(size_t width, replay *state, uint32_t node)
{
    uint32_t degree = state->degree[node]++;
    raise_terms(width, state, degree, state->all);
    const hubtail_lists *watched = &state->record->watched;
    for (size_t i = 0; state->num_watching && i < state->num_watching[node]; i++)
        raise_terms(width, state, degree,
                    state->watcher_rows +
                        watched->items[watched->start[node] + i] * state->batch.row_size);
}

HUBTAIL_INLINE void start_watching(size_t width, replay *state, uint32_t node, uint32_t neighbour)
{
    uint32_t watcher = state->record->watcher[node];
    if (!watcher)
        return;
    add_terms(width, state, state->degree[neighbour], 1,
              state->watcher_rows + (watcher - 1) * state->batch.row_size);
    state->num_watching[neighbour]++;
}

HUBTAIL_INLINE void add_edge(size_t width, replay *state, hubtail_choice edge)
{
    for (; state->seen <= edge.chooser || state->seen <= edge.target; state->seen++)
        add_terms(width, state, 0, 1, state->all);
    bool directed = state->history->directed;
    gain_edge(width, state, edge.target);
    if (directed)
        state->links[edge.chooser]++;
    else
        gain_edge(width, state, edge.chooser);
    if (state->num_watching)
        start_watching(width, state, edge.chooser, edge.target);
    if (state->num_watching && !directed)
        start_watching(width, state, edge.target, edge.chooser);
}

HUBTAIL_INLINE void sum_choice_set(size_t width, const replay *state, uint32_t chooser,
                                   double *restrict row)
{
    size_t row_size = state->batch.row_size;
    for (size_t i = 0; i < row_size; i += HUBTAIL_LANES)
        memcpy(row + i, state->all + i, HUBTAIL_LANES * sizeof *row);
    if (chooser >= state->seen)
        return;
    add_terms(width, state, state->degree[chooser], -1, row);
    uint32_t watcher = state->num_watching ? state->record->watcher[chooser] : 0;
    if (watcher) {
        for (size_t i = 0; i < row_size; i++)
            row[i] -= state->watcher_rows[(watcher - 1) * row_size + i];
        return;
    }
    const uint32_t *neighbours =
        state->history->neighbours.items + state->history->neighbours.start[chooser];
    for (size_t i = 0, links = state->links[chooser]; i < links; i++)
        add_terms(width, state, state->degree[neighbours[i]], -1, row);
}

static void flush(replay *state)
{
    if (state->batch.count > 0)
        state->sums->visit(state->sums->context, &state->batch);
    state->batch.count = 0;
}

HUBTAIL_INLINE void advance_with(size_t width, replay *state, uint32_t first_scored, uint32_t end)
{
    const hubtail_choice *choices = state->history->choices;
    const uint8_t *flags = state->history->flags;
    hubtail_set_batch *batch = &state->batch;
    for (uint32_t edge = state->scored; edge < end; edge++) {
        if (edge + AHEAD < end)
            __builtin_prefetch(&state->degree[choices[edge + AHEAD].target], 1);
        if (flags[edge] & HUBTAIL_SCORED && edge >= first_scored) {
            sum_choice_set(width, state, choices[edge].chooser,
                           state->rows + batch->count * batch->row_size);
            batch->edges[batch->count++] = edge;
            if (batch->count == HUBTAIL_SET_BATCH)
                flush(state);
        }
        for (; flags[edge] & HUBTAIL_ENDS_BATCH && state->added <= edge; state->added++)
            add_edge(width, state, choices[state->added]);
    }
    state->scored = end;
}

HUBTAIL_KERNEL(static, advance, (replay * state, uint32_t first_scored, uint32_t end),
               (state, first_scored, end))
{
    if (state->sums->terms)
        advance_with(HUBTAIL_TERMS, state, first_scored, end);
    else
        advance_with(1, state, first_scored, end);
}

static bool allocate_replay(replay *state)
{
    const hubtail_history *history = state->history;
    size_t nodes = history->nodes, watchers = state->record->num_watchers;
    state->bin_of = hubtail_allocate((size_t)history->max_degree + 1, sizeof *state->bin_of);
    state->degree = hubtail_allocate_zeros(nodes, (1 + history->directed + (watchers > 0)) *
                                                      sizeof *state->degree);
    state->watcher_rows =
        hubtail_allocate_zeros(watchers, state->batch.row_size * sizeof *state->watcher_rows);
    if (!state->bin_of || !state->degree || !state->watcher_rows)
        return false;
    state->links = state->degree + (history->directed ? nodes : 0);
    state->num_watching = watchers ? state->links + nodes : NULL;
    const uint32_t *edges = state->sums->bin_edges;
    for (size_t bin = 0; bin < state->sums->num_bins; bin++)
        memset(state->bin_of + edges[bin], (int)bin, edges[bin + 1] - edges[bin]);
    return true;
}

hubtail_status hubtail_sum_choice_sets(const hubtail_study *study, hubtail_span span,
                                       const hubtail_set_sums *sums, const hubtail_watch *watch,
                                       hubtail_error *err)
{
    size_t used = sums->num_bins * (sums->terms ? HUBTAIL_TERMS : 1);
    replay state = {.history = &study->history, .record = study->degrees, .sums = sums};
    state.batch.rows = state.rows;
    state.batch.row_size = (used + HUBTAIL_LANES - 1) / HUBTAIL_LANES * HUBTAIL_LANES;
    hubtail_status status =
        allocate_replay(&state)
            ? HUBTAIL_OK
            : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to replay the growth");
    while (status == HUBTAIL_OK && state.scored < span.end) {
        uint32_t left = span.end - state.scored;
        advance(&state, span.first,
                state.scored + (left < EDGES_BETWEEN_POLLS ? left : EDGES_BETWEEN_POLLS));
        status = hubtail_watch_poll(watch, err);
    }
    flush(&state);
    free(state.bin_of);
    free(state.degree);
    free(state.watcher_rows);
    return status;
}

HUBTAIL_KERNEL(extern, hubtail_total_rows,
               (const hubtail_set_batch *batch, double totals[][HUBTAIL_TERMS]), (batch, totals))
{
    /* The events go side by side, so that no addition waits for the last. A batch's spare rows are
     * summed too, and ignored. */
    enum { TOGETHER = 4 };
    for (size_t event = 0; event < batch->count; event += TOGETHER) {
        double sum[TOGETHER][HUBTAIL_TERMS] = {0};
        for (size_t i = 0; i < batch->row_size; i += HUBTAIL_TERMS)
#pragma GCC unroll 4
            for (size_t j = 0; j < TOGETHER; j++) {
                const double *bin = batch->rows + (event + j) * batch->row_size + i;
                double any = hubtail_min(bin[0], 1);
#pragma omp simd
                for (size_t term = 0; term < HUBTAIL_TERMS; term++)
                    sum[j][term] += any * bin[term];
            }
        memcpy(totals[event], sum, sizeof sum);
    }
}
