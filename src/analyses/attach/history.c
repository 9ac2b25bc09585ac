#include "analyses/attach/history.h"

#include <math.h>
#include <stdlib.h>

#include "analyses/attach/timeline.h"
#include "core/memory.h"

#define NONE UINT32_MAX

typedef struct {
    hubtail_history *history;
    const hubtail_timed_edges *network;
    const hubtail_attach_options *options;
    hubtail_timeline line;
    uint32_t *numbers; /* by the input's node: its number + 1, or 0 */
    uint32_t *last;    /* likewise: the last item that has it, + 1; in two-mode data, as a source */
    uint8_t *entering; /* by item: how many nodes enter with it */

    uint32_t seen;       /* the candidates of the batch in hand */
    uint32_t running[2]; /* the nodes whose first run of rows is still unbroken, or NONE */
} builder;

static bool number_node(builder *b, uint32_t node)
{
    if (b->numbers[node])
        return false;
    b->history->original[b->history->nodes] = node;
    b->numbers[node] = ++b->history->nodes;
    return true;
}

static bool enter(builder *b, size_t item, uint32_t node)
{
    bool due = b->line.kinds[item] == HUBTAIL_ENTRY || isnan(hubtail_given_entry(b->network, node));
    if (!due || (b->network->bipartite && b->last[node]) || !number_node(b, node))
        return false;
    b->history->entered[b->history->candidates++] = b->line.times[item];
    return true;
}

/* Of two nodes that enter together in an undirected network, the one that is seen last comes
 * second, so that the order of the columns leaves no trace. */
static void number_nodes(builder *b)
{
    const hubtail_timeline *line = &b->line;
    bool mutual = !b->history->directed;
    for (uint32_t i = 0; (mutual || b->network->bipartite) && i < line->size && hubtail_goes_on(i);
         i++)
        if (line->kinds[i] != HUBTAIL_ENTRY) {
            b->last[line->ends[i].chooser] = i + 1;
            b->last[mutual ? line->ends[i].target : line->ends[i].chooser] = i + 1;
        }
    for (size_t i = 0; i < line->size && hubtail_goes_on(i); i++) {
        uint32_t first = line->ends[i].target, second = line->ends[i].chooser;
        bool swap = mutual && !b->numbers[first] && b->last[first] > b->last[second];
        b->entering[i] = enter(b, i, swap ? second : first);
        b->entering[i] += enter(b, i, swap ? first : second);
    }
    for (size_t i = 0; b->network->bipartite && i < line->size && hubtail_goes_on(i); i++)
        number_node(b, line->ends[i].chooser);
}

static void add_step(hubtail_history *history, hubtail_choice choice, double time, unsigned flags)
{
    history->choices[history->steps] = choice;
    history->times[history->steps] = time;
    history->flags[history->steps++] = (uint8_t)flags;
    history->scored += flags & HUBTAIL_SCORED;
}

/* Whether the node is at its first time, or in its first run of rows. */
static bool is_new(const builder *b, uint32_t node, double time)
{
    return node >= b->seen || node == b->running[0] || node == b->running[1] ||
           (b->options->ties == HUBTAIL_TIES_ORDER && b->history->entered[node] == time);
}

/* Puts the chooser of an undirected edge first, and returns whether its target chose too. Of two
 * new nodes the later chooses, unless they were given the same time of entry. */
static bool orient(builder *b, hubtail_choice *edge, double time, bool starts_runs)
{
    hubtail_choice turned = {edge->target, edge->chooser};
    if (b->options->ends == HUBTAIL_ENDS_SOURCE) {
        *edge = edge->target >= b->seen && edge->chooser < b->seen ? turned : *edge;
        return false;
    }
    bool fresh[2] = {is_new(b, edge->chooser, time), is_new(b, edge->target, time)};
    b->running[0] = starts_runs && fresh[0] ? edge->chooser : NONE;
    b->running[1] = starts_runs && fresh[1] ? edge->target : NONE;
    bool twins = hubtail_given_entry(b->network, b->history->original[edge->chooser]) ==
                 hubtail_given_entry(b->network, b->history->original[edge->target]);
    if (fresh[0] == fresh[1] ? edge->target > edge->chooser : fresh[1])
        *edge = turned;
    return fresh[0] == fresh[1] && (!fresh[0] || (twins && edge->chooser < b->seen));
}

/* Rows that tie have no order, and so make no runs. */
static void add_item(builder *b, size_t item, bool tied)
{
    hubtail_history *history = b->history;
    hubtail_choice edge = {b->numbers[b->line.ends[item].chooser] - 1,
                           b->numbers[b->line.ends[item].target] - 1};
    double time = b->line.times[item];
    unsigned flags = HUBTAIL_ENTERS * b->entering[item];
    if (tied)
        b->running[0] = b->running[1] = NONE;
    bool both =
        !history->directed && b->line.kinds[item] != HUBTAIL_ENTRY && orient(b, &edge, time, !tied);
    if (b->line.kinds[item] != HUBTAIL_EDGE_ROW) {
        if (flags)
            add_step(history, edge, time, flags);
        return;
    }
    bool past = b->network->has_history && time <= b->network->history_end;
    bool scored = !past && edge.target < b->seen;
    add_step(history, edge, time, flags | HUBTAIL_LINKS | (scored ? HUBTAIL_SCORED : 0));
    if (scored && both)
        add_step(history, (hubtail_choice){edge.target, edge.chooser}, time, HUBTAIL_SCORED);
    history->edges++;
    history->past += past;
    history->both_ends += scored && both;
}

static void list_steps(builder *b)
{
    hubtail_history *history = b->history;
    const hubtail_timeline *line = &b->line;
    bool in_order = b->options->ties == HUBTAIL_TIES_ORDER;
    double last_row = NAN, last_edge = NAN;
    b->running[0] = b->running[1] = NONE;
    for (uint32_t i = 0, entered = 0; i < line->size && hubtail_goes_on(i); i++) {
        double time = line->times[i];
        bool more = i + 1 < line->size && line->times[i + 1] == time;
        bool is_row = line->kinds[i] != HUBTAIL_ENTRY;
        add_item(b, i, is_row && !in_order && (more || time == last_row));
        last_row = is_row ? time : last_row;
        if (line->kinds[i] == HUBTAIL_EDGE_ROW) {
            history->distinct_times += time != last_edge;
            last_edge = time;
        }
        entered += b->entering[i];
        if ((in_order || !more) && history->steps) {
            history->flags[history->steps - 1] |= HUBTAIL_ENDS_BATCH;
            b->seen = entered;
        }
    }
}

static bool list_neighbours(hubtail_history *history)
{
    hubtail_lists *lists = &history->neighbours;
    uint32_t *degree = history->final_degree =
        hubtail_allocate_zeros(history->nodes, sizeof *degree);
    if (!degree || !hubtail_lists_begin(lists, history->nodes))
        return false;
    for (size_t step = 0; step < history->steps && hubtail_goes_on(step); step++) {
        hubtail_choice choice = history->choices[step];
        hubtail_lists_count(lists, choice.chooser, hubtail_links(history, step));
        degree[choice.target] += hubtail_links(history, step);
    }
    for (uint32_t node = 0; node < history->nodes && hubtail_goes_on(node); node++) {
        if (!history->directed)
            degree[node] = lists->start[node + 2] += degree[node];
        history->max_degree =
            degree[node] > history->max_degree ? degree[node] : history->max_degree;
    }
    if (!hubtail_lists_open(lists, history->nodes))
        return false;
    for (size_t step = 0; step < history->steps && hubtail_goes_on(step); step++) {
        hubtail_choice choice = history->choices[step];
        if (!hubtail_links(history, step))
            continue;
        hubtail_lists_append(lists, choice.chooser, choice.target);
        if (!history->directed)
            hubtail_lists_append(lists, choice.target, choice.chooser);
    }
    return true;
}

static bool allocate_steps(builder *b)
{
    hubtail_history *history = b->history;
    size_t nodes = b->network->nodes, room = (history->directed ? 1 : 2) * b->line.size;
    history->choices = hubtail_allocate(room, sizeof *history->choices);
    history->times = hubtail_allocate(room, sizeof *history->times);
    history->flags = hubtail_allocate(room, sizeof *history->flags);
    history->original = hubtail_allocate(nodes, sizeof *history->original);
    history->entered = hubtail_allocate(nodes, sizeof *history->entered);
    b->numbers = hubtail_allocate_zeros(nodes, sizeof *b->numbers);
    b->last = hubtail_allocate_zeros(nodes, sizeof *b->last);
    b->entering = hubtail_allocate(b->line.size, sizeof *b->entering);
    return history->choices && history->times && history->flags && history->original &&
           history->entered && b->numbers && b->last && b->entering;
}

static hubtail_status check_sides(const builder *b, hubtail_error *err)
{
    for (size_t i = 0; b->network->bipartite && i < b->line.size && hubtail_goes_on(i); i++)
        if (b->line.kinds[i] == HUBTAIL_EDGE_ROW && b->last[b->line.ends[i].target])
            return hubtail_fail(err, HUBTAIL_EINVAL,
                                "the network is bipartite, but node %u is a source and a target",
                                b->line.ends[i].target);
    return HUBTAIL_OK;
}

static hubtail_status build(builder *b, hubtail_error *err)
{
    hubtail_status status = hubtail_timeline_init(&b->line, b->network, err);
    if (status == HUBTAIL_OK)
        status = hubtail_outcome(allocate_steps(b), "the network's history", err);
    if (status == HUBTAIL_OK) {
        number_nodes(b);
        status = check_sides(b, err);
    }
    if (status == HUBTAIL_OK)
        list_steps(b);
    hubtail_timeline_release(&b->line);
    free(b->numbers);
    free(b->last);
    free(b->entering);
    return status == HUBTAIL_OK
               ? hubtail_outcome(list_neighbours(b->history), "the network's history", err)
               : status;
}

hubtail_status hubtail_history_init(hubtail_history *history, const hubtail_timed_edges *network,
                                    const hubtail_attach_options *options, hubtail_error *err)
{
    *history = (hubtail_history){.directed = network->directed || network->bipartite,
                                 .bipartite = network->bipartite,
                                 .time_of_rank = network->time_of_rank};
    builder b = {history, network, options, .seen = 0};
    hubtail_status status = build(&b, err);
    if (status != HUBTAIL_OK)
        return status;
    history->loops = b.line.loops;
    history->repeats = b.line.repeats;
    history->reversed = b.line.reversed;
    history->no_target = b.line.no_target;
    if (history->scored)
        return HUBTAIL_OK;
    if (history->edges == 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "there are no edges between two different nodes");
    if (history->past == history->edges)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "there is nothing to score: --history takes in every edge");
    if (history->distinct_times == 1 && history->edges > 1 && options->ties == HUBTAIL_TIES_BATCH)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "all edges have the same time, so none has an earlier graph to be "
                            "scored against; if the rows are in order, use --ties order");
    return hubtail_fail(err, HUBTAIL_EDATA,
                        "there is nothing to score: no edge goes to a node that was seen earlier%s",
                        history->directed ? "; are the source and target the right way round?"
                                          : "");
}

uint32_t hubtail_candidates_before(const hubtail_history *history, uint32_t step)
{
    uint32_t count = 0;
    for (size_t i = 0; i < step; i++)
        count += hubtail_entering(history, i);
    return count;
}

hubtail_span hubtail_take_events(const hubtail_history *history, uint32_t first, double wanted,
                                 uint64_t *events)
{
    hubtail_span span = {first, first};
    *events = 0;
    for (uint32_t edge = first, count = 0; edge < history->steps && hubtail_goes_on(edge); edge++) {
        count += history->flags[edge] & HUBTAIL_SCORED;
        if (!(history->flags[edge] & HUBTAIL_ENDS_BATCH))
            continue;
        if (*events > 0 && count - wanted > fabs(wanted - (double)*events))
            break;
        span.end = edge + 1;
        *events = count;
    }
    return span;
}

void hubtail_history_release(hubtail_history *history)
{
    free(history->choices);
    free(history->flags);
    free(history->times);
    free(history->entered);
    free(history->original);
    free(history->final_degree);
    hubtail_lists_release(&history->neighbours);
}
