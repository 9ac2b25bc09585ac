#include "analyses/attach/snapshot.h"

#include <stdlib.h>

#include "core/memory.h"

enum { EVENTS_BETWEEN_POLLS = 32, AHEAD = 8 };

typedef struct {
    const hubtail_history *history;
    hubtail_lists followers;
    hubtail_event_fn *visit;
    void *context;
    struct {
        _Alignas(128) hubtail_snapshot graph; /* clear of the other threads' cache lines */
        uint32_t passed;                      /* edges, of which the last batch may not be in */
    } workers[HUBTAIL_MAX_REPLAYS];
} replay;

static bool list_followers(const hubtail_history *history, hubtail_lists *lists)
{
    if (!hubtail_lists_begin(lists, history->nodes))
        return false;
    for (uint32_t node = 0; node < history->nodes && hubtail_goes_on(node); node++)
        hubtail_lists_count(lists, node, history->final_degree[node]);
    if (!hubtail_lists_open(lists, history->nodes))
        return false;
    for (size_t edge = 0; edge < history->steps && hubtail_goes_on(edge); edge++)
        if (hubtail_links(history, edge))
            hubtail_lists_append(lists, history->choices[edge].target,
                                 history->choices[edge].chooser);
    return true;
}

static bool start_graph(const replay *job, unsigned worker, hubtail_snapshot *graph)
{
    const hubtail_history *history = job->history;
    size_t room = (size_t)history->nodes + 1;
    uint32_t *zeros = hubtail_allocate_zeros(room, 4 * sizeof *zeros);
    if (zeros)
        *graph = (hubtail_snapshot){.history = history,
                                    .worker = worker,
                                    .degree = zeros,
                                    .links = zeros + (history->directed ? room : 0),
                                    .followers =
                                        history->directed ? job->followers : history->neighbours,
                                    .reached = zeros + 2 * room,
                                    .relation = zeros + 3 * room};
    return zeros != NULL;
}

/* Returns false after a cancel. */
static bool add_batch(hubtail_snapshot *graph, uint32_t end)
{
    for (; graph->added < end && hubtail_goes_on(graph->added); graph->added++) {
        hubtail_choice edge = graph->history->choices[graph->added];
        graph->links[edge.chooser] += hubtail_links(graph->history, graph->added);
        graph->degree[edge.target] += hubtail_links(graph->history, graph->added);
        graph->seen += hubtail_entering(graph->history, graph->added);
    }
    return graph->added == end;
}

/* The lists that exploring will soon read: first where they start, and then the lists. */
static void look_ahead(const hubtail_snapshot *graph, const hubtail_choice *edge)
{
    const hubtail_lists *lists = &graph->history->neighbours;
    __builtin_prefetch(&graph->links[edge[AHEAD].target]);
    __builtin_prefetch(&lists->start[edge[AHEAD].target]);
    __builtin_prefetch(hubtail_list_of(lists, edge[AHEAD / 2].target));
}

/* A thread's stretches come in order, so its graph only ever catches up. */
static hubtail_status replay_stretch(void *context, unsigned worker, uint64_t stretch,
                                     hubtail_error *err)
{
    replay *job = context;
    const hubtail_history *history = job->history;
    hubtail_snapshot *graph = &job->workers[worker].graph;
    uint64_t first = stretch * HUBTAIL_STRETCH, end = first + HUBTAIL_STRETCH;
    bool going = graph->degree || start_graph(job, worker, graph);
    uint32_t edge = job->workers[worker].passed;
    for (; going && edge < end && edge < history->steps; edge++) {
        if (edge >= first && edge + AHEAD < history->steps)
            look_ahead(graph, history->choices + edge);
        hubtail_status status = edge >= first && history->flags[edge] & HUBTAIL_SCORED
                                    ? job->visit(job->context, graph, edge, err)
                                    : HUBTAIL_OK;
        if (status != HUBTAIL_OK)
            return status;
        going = (edge < first || edge % EVENTS_BETWEEN_POLLS || !hubtail_task_cancelled()) &&
                (!(history->flags[edge] & HUBTAIL_ENDS_BATCH) || add_batch(graph, edge + 1));
    }
    job->workers[worker].passed = edge;
    return hubtail_outcome(going, "the growing graph", err);
}

hubtail_status hubtail_replay(const hubtail_history *history, const hubtail_run *run,
                              const char *stage, hubtail_event_fn *visit, void *context,
                              hubtail_error *err)
{
    replay job = {history, .visit = visit, .context = context};
    uint64_t stretches = (history->steps - 1) / HUBTAIL_STRETCH + 1;
    unsigned workers =
        hubtail_num_workers(run, stretches < HUBTAIL_MAX_REPLAYS ? stretches : HUBTAIL_MAX_REPLAYS);
    hubtail_status status = hubtail_outcome(
        !history->directed || list_followers(history, &job.followers), "the growing graph", err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, stage, stretches, workers, replay_stretch, &job, err);
    hubtail_lists_release(&job.followers);
    for (size_t i = 0; i < workers; i++)
        free(job.workers[i].graph.degree);
    return status;
}

/* Every node is written to the list, which grows only for a new one: a branch would mispredict. */
static inline size_t relate(const hubtail_snapshot *graph, const uint32_t *nodes, size_t n,
                            uint32_t relation, size_t count)
{
    uint32_t *relations = graph->relation, *reached = graph->reached;
    for (size_t i = 0; i < n; i++) {
        uint32_t node = nodes[i], before = relations[node];
        relations[node] = before + relation;
        reached[count] = node;
        count += before == 0;
    }
    return count;
}

void hubtail_explore(hubtail_snapshot *graph, uint32_t chooser, bool paths, bool followers)
{
    for (size_t i = 0; i < graph->num_reached; i++)
        graph->relation[graph->reached[i]] = 0;
    const hubtail_lists *lists = &graph->history->neighbours;
    const uint32_t *neighbours = hubtail_list_of(lists, chooser);
    size_t links = graph->links[chooser],
           count = relate(graph, &chooser, chooser < graph->seen, HUBTAIL_EXCLUDED, 0);
    count = relate(graph, neighbours, links, HUBTAIL_EXCLUDED, count);
    for (size_t i = 0; paths && i < links; i++)
        count = relate(graph, hubtail_list_of(lists, neighbours[i]), graph->links[neighbours[i]],
                       HUBTAIL_PATH, count);
    const uint32_t *follower = hubtail_list_of(&graph->followers, chooser);
    for (size_t i = 0; followers && i < graph->degree[chooser]; i++) /* some have yet to enter */
        count = relate(graph, follower + i, follower[i] < graph->seen, HUBTAIL_FOLLOWS, count);
    graph->num_reached = count;
}

/* It takes each neighbour with all the neighbours that it will ever have. */
hubtail_status hubtail_explore_work(const hubtail_history *history, bool paths, bool followers,
                                    double *work, hubtail_error *err)
{
    const hubtail_lists *lists = &history->neighbours;
    double *cost = hubtail_allocate_zeros(history->nodes, sizeof *cost);
    *work = 0;
    for (size_t i = 0; cost && i < history->steps && hubtail_goes_on(i); i++) {
        hubtail_choice edge = history->choices[i];
        *work += history->flags[i] & HUBTAIL_SCORED ? 1 + cost[edge.chooser] : 0;
        if (!hubtail_links(history, i))
            continue;
        cost[edge.chooser] += 1 + (paths ? hubtail_list_length(lists, edge.target) : 0);
        cost[edge.target] += history->directed
                                 ? followers
                                 : 1 + (paths ? hubtail_list_length(lists, edge.chooser) : 0);
    }
    hubtail_status status = hubtail_outcome(cost, "counting the paths", err);
    free(cost);
    return status;
}
