#include "analyses/attach/choice_sets.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/simd.h"

enum { MAX_ROW = HUBTAIL_MAX_KERNEL_BINS * HUBTAIL_TERMS, EVENTS_BETWEEN_POLLS = 1024 };
enum { AHEAD = 16, ITEMS_A_LINE = 16, MOST_PREFETCHED = 32 * ITEMS_A_LINE };

/* Left to itself, GCC adds these one at a time. */
typedef double term_vector
    __attribute__((vector_size(HUBTAIL_TERMS * sizeof(double)), aligned(sizeof(double))));

/* The sums over the graph as it stands. */
typedef struct {
    _Alignas(64) double all[MAX_ROW];
    _Alignas(64) double rows[HUBTAIL_SET_BATCH * MAX_ROW];
    hubtail_cursor graph;
    const hubtail_set_sums *sums;
    const term_vector *terms;
    hubtail_set_batch batch;
    uint8_t *bin_of; /* by degree */
    double *watcher_rows;
    bool *row_is_made; /* by watcher; until its first choice, its row means nothing */
} replay;

/* `terms` is read only for a width above 1. */
HUBTAIL_INLINE void add_to_bin(size_t width, double *row, size_t bin, double count,
                               const term_vector *terms, size_t degree)
{
    if (width == 1)
        row[bin] += count;
    else
        ((term_vector *)row)[bin] += count * terms[degree];
}

HUBTAIL_INLINE void add_terms(size_t width, const replay *state, uint32_t degree, double count,
                              double *row)
{
    add_to_bin(width, row, state->bin_of[degree], count, state->terms, degree);
}

HUBTAIL_INLINE void add_listed(size_t width, const replay *state, const uint32_t *nodes, size_t n,
                               double sign, double *row)
{
    const uint32_t *degree = state->graph.degree;
    const uint8_t *bin_of = state->bin_of;
    const term_vector *terms = state->terms;
    for (size_t i = 0; i < n; i++)
        add_to_bin(width, row, bin_of[degree[nodes[i]]], sign, terms, degree[nodes[i]]);
}

HUBTAIL_INLINE double *watcher_row(const replay *state, uint32_t watcher)
{
    return state->watcher_rows + watcher * state->batch.row_size;
}

/* Before the cursor counts it. */
HUBTAIL_INLINE void gain_edge(size_t width, replay *state, uint32_t node)
{
    const hubtail_cursor *graph = &state->graph;
    uint32_t degree = graph->degree[node];
    size_t from = state->bin_of[degree], to = state->bin_of[degree + 1];
    add_to_bin(width, state->all, from, -1, state->terms, degree);
    add_to_bin(width, state->all, to, 1, state->terms, degree + 1);
    if (!graph->num_watching || (width == 1 && from == to))
        return;
    const uint32_t *watchers = hubtail_list_of(&graph->record->watching, node);
    for (size_t i = 0, n = graph->num_watching[node]; i < n; i++) {
        double *row = watcher_row(state, watchers[i]);
        add_to_bin(width, row, from, -1, state->terms, degree);
        add_to_bin(width, row, to, 1, state->terms, degree + 1);
    }
}

HUBTAIL_INLINE void start_watching(size_t width, replay *state, uint32_t node, uint32_t neighbour)
{
    uint32_t watcher = state->graph.record->watcher[node];
    add_terms(width, state, state->graph.degree[neighbour], 1, watcher_row(state, watcher - 1));
}

HUBTAIL_INLINE void add_edge(size_t width, replay *state)
{
    hubtail_cursor *graph = &state->graph;
    hubtail_choice edge = graph->history->choices[graph->added];
    for (uint32_t n = hubtail_entering(graph->history, graph->added); n > 0; n--, graph->seen++)
        add_terms(width, state, 0, 1, state->all);
    if (!hubtail_links(graph->history, graph->added)) {
        graph->added++;
        return;
    }
    bool directed = graph->history->directed;
    gain_edge(width, state, edge.target);
    if (!directed)
        gain_edge(width, state, edge.chooser);
    unsigned sides = graph->num_watching ? graph->record->sides[graph->added] : 0;
    hubtail_cursor_count(graph, graph->added++, 1);
    if (sides % HUBTAIL_SIDES == HUBTAIL_WATCHES)
        start_watching(width, state, edge.chooser, edge.target);
    if (sides / HUBTAIL_SIDES == HUBTAIL_WATCHES)
        start_watching(width, state, edge.target, edge.chooser);
}

HUBTAIL_INLINE void exclude_for_watcher(size_t width, replay *state, uint32_t watcher,
                                        double *restrict row)
{
    const hubtail_lists *parted = &state->graph.record->parted;
    const uint32_t *counts = state->graph.num_parted + 2 * (size_t)watcher;
    double *restrict watched = watcher_row(state, watcher);
    if (!state->row_is_made[watcher]) {
        memset(watched, 0, state->batch.row_size * sizeof *watched);
        add_listed(width, state, hubtail_list_of(parted, 2 * watcher + 1), counts[1], 1, watched);
        state->row_is_made[watcher] = true;
    }
    for (size_t i = 0; i < state->batch.row_size; i += HUBTAIL_LANES)
#pragma omp simd
        for (size_t lane = 0; lane < HUBTAIL_LANES; lane++)
            row[i + lane] -= watched[i + lane];
    add_listed(width, state, hubtail_list_of(parted, 2 * watcher), counts[0], -1, row);
}

HUBTAIL_INLINE void sum_choice_set(size_t width, replay *state, uint32_t chooser,
                                   double *restrict row)
{
    const hubtail_cursor *graph = &state->graph;
    for (size_t i = 0; i < state->batch.row_size; i += HUBTAIL_LANES)
        memcpy(row + i, state->all + i, HUBTAIL_LANES * sizeof *row);
    if (chooser >= graph->seen && !graph->links[chooser])
        return;
    if (graph->num_watching && graph->record->watcher[chooser])
        exclude_for_watcher(width, state, graph->record->watcher[chooser] - 1, row);
    else
        add_listed(width, state, hubtail_list_of(&graph->history->neighbours, chooser),
                   graph->links[chooser], -1, row);
    if (chooser < graph->seen)
        add_terms(width, state, graph->degree[chooser], -1, row);
}

static void flush(replay *state)
{
    if (state->batch.count > 0)
        state->sums->visit(state->sums->context, &state->batch);
    state->batch.count = 0;
}

HUBTAIL_INLINE void prefetch_node(const hubtail_cursor *graph, uint32_t node)
{
    __builtin_prefetch(&graph->degree[node], 1);
    if (graph->num_watching) {
        __builtin_prefetch(&graph->num_watching[node]);
        __builtin_prefetch(&graph->record->watching.start[node]);
        __builtin_prefetch(&graph->record->watcher[node]);
    }
}

/* The start of a long list is enough, for the processor then follows it. */
HUBTAIL_INLINE void prefetch_list(const hubtail_lists *lists, size_t list, size_t length)
{
    const uint32_t *items = hubtail_list_of(lists, list);
    for (size_t i = 0; i < length && i < MOST_PREFETCHED; i += ITEMS_A_LINE)
        __builtin_prefetch(items + i);
    __builtin_prefetch(items + length);
}

HUBTAIL_INLINE void prefetch_lists(const replay *state, hubtail_choice edge)
{
    const hubtail_cursor *graph = &state->graph;
    const hubtail_degree_record *record = graph->record;
    if (graph->num_watching)
        prefetch_list(&record->watching, edge.target, graph->num_watching[edge.target]);
    if (graph->num_watching && !graph->history->directed)
        prefetch_list(&record->watching, edge.chooser, graph->num_watching[edge.chooser]);
    size_t watcher = graph->num_watching ? record->watcher[edge.chooser] : 0;
    if (!watcher--) {
        prefetch_list(&graph->history->neighbours, edge.chooser, graph->links[edge.chooser]);
        return;
    }
    prefetch_list(&record->parted, 2 * watcher, graph->num_parted[2 * watcher]);
    for (size_t i = 0; i < state->batch.row_size; i += HUBTAIL_LANES)
        __builtin_prefetch(watcher_row(state, watcher) + i);
}

/* Each stage reads only what the one before has fetched. */
HUBTAIL_INLINE void look_ahead(const replay *state, const hubtail_choice *edge)
{
    const hubtail_cursor *graph = &state->graph;
    prefetch_node(graph, edge[AHEAD].target);
    prefetch_node(graph, edge[AHEAD].chooser);
    __builtin_prefetch(&graph->links[edge[AHEAD].chooser], 1);
    __builtin_prefetch(&graph->history->neighbours.start[edge[AHEAD].chooser]);
    prefetch_lists(state, edge[AHEAD / 2]);
}

HUBTAIL_INLINE void advance_with(size_t width, replay *state, hubtail_span span)
{
    hubtail_cursor *graph = &state->graph;
    const hubtail_choice *choices = graph->history->choices;
    const uint8_t *flags = graph->history->flags;
    hubtail_set_batch *batch = &state->batch;
    for (uint32_t degree = 0; graph->seen && degree <= graph->history->max_degree; degree++)
        if (graph->census[degree])
            add_terms(width, state, degree, graph->census[degree], state->all);
    for (uint32_t edge = span.first; edge < span.end; edge++) {
        if (edge % EVENTS_BETWEEN_POLLS == 0 && hubtail_task_cancelled())
            return;
        if (edge + AHEAD < span.end)
            look_ahead(state, choices + edge);
        if (flags[edge] & HUBTAIL_SCORED) {
            sum_choice_set(width, state, choices[edge].chooser,
                           state->rows + batch->count * batch->row_size);
            batch->edges[batch->count++] = edge;
            if (batch->count == HUBTAIL_SET_BATCH)
                flush(state);
        }
        while (flags[edge] & HUBTAIL_ENDS_BATCH && graph->added <= edge &&
               hubtail_goes_on(graph->added))
            add_edge(width, state);
    }
    flush(state);
}

HUBTAIL_KERNEL(static, advance, (replay * state, hubtail_span span), (state, span))
{
    if (state->sums->terms)
        advance_with(HUBTAIL_TERMS, state, span);
    else
        advance_with(1, state, span);
}

static bool allocate_replay(replay *state)
{
    size_t watchers = state->graph.record->num_watchers;
    state->bin_of =
        hubtail_allocate((size_t)state->graph.history->max_degree + 1, sizeof *state->bin_of);
    state->watcher_rows =
        hubtail_allocate_zeros(watchers, state->batch.row_size * sizeof *state->watcher_rows);
    state->row_is_made = hubtail_allocate_zeros(watchers, sizeof *state->row_is_made);
    if (!state->bin_of || !state->watcher_rows || !state->row_is_made)
        return false;
    const uint32_t *edges = state->sums->bin_edges;
    for (size_t bin = 0; bin < state->sums->num_bins; bin++)
        memset(state->bin_of + edges[bin], (int)bin, edges[bin + 1] - edges[bin]);
    return true;
}

hubtail_status hubtail_sum_choice_sets(hubtail_cursor *cursor, hubtail_span span,
                                       const hubtail_set_sums *sums, hubtail_error *err)
{
    hubtail_status status = hubtail_cursor_seek(cursor, span.first, err);
    if (status != HUBTAIL_OK)
        return status;
    size_t used = sums->num_bins * (sums->terms ? HUBTAIL_TERMS : 1);
    replay state = {.graph = *cursor, .sums = sums, .terms = (const term_vector *)sums->terms};
    state.batch.rows = state.rows;
    state.batch.row_size = (used + HUBTAIL_LANES - 1) / HUBTAIL_LANES * HUBTAIL_LANES;
    bool ready = allocate_replay(&state);
    if (ready)
        advance(&state, span);
    *cursor = state.graph;
    free(state.bin_of);
    free(state.watcher_rows);
    free(state.row_is_made);
    return hubtail_outcome(ready, "the sums over candidates", err);
}

void hubtail_power_terms(const double *logs, size_t most, double beta, double peak, double *terms)
{
    for (size_t degree = 0; degree <= most && hubtail_goes_on(degree);
         degree++, terms += HUBTAIL_TERMS) {
        double y = logs[degree], weight = exp(beta * (y - peak));
        terms[0] = 1;
        terms[1] = weight;
        terms[2] = weight * y;
        terms[3] = weight * y * y;
    }
}

size_t hubtail_log_bins(const hubtail_history *history, uint32_t edges[HUBTAIL_MAX_KERNEL_BINS + 1])
{
    enum { SINGLE = 8 };
    double end = history->max_degree + 1.0;
    double ratio = fmax(M_SQRT2, pow((end + 1) / SINGLE, 1.0 / (HUBTAIL_MAX_KERNEL_BINS - SINGLE)));
    size_t bins = 0;
    for (edges[0] = 0; edges[bins] < end; bins++) {
        double next = bins < SINGLE ? bins + 1.0 : round(SINGLE * pow(ratio, bins + 1.0 - SINGLE));
        edges[bins + 1] = (uint32_t)fmin(end, next);
    }
    return bins;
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
