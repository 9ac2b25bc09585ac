#include "attach/snapshot.h"

#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"

enum { EVENTS_BETWEEN_REPORTS = 64 };

static bool list_followers(const hubtail_history *history, hubtail_lists *lists)
{
    lists->start = hubtail_allocate_zeros((size_t)history->nodes + 2, sizeof *lists->start);
    for (size_t node = 0; lists->start && node < history->nodes; node++)
        lists->start[node + 2] = history->final_degree[node];
    if (!lists->start || !hubtail_lists_open(lists, history->nodes))
        return false;
    for (size_t edge = 0; edge < history->edges; edge++)
        hubtail_lists_append(lists, history->choices[edge].target, history->choices[edge].chooser);
    return true;
}

static void add_batch(hubtail_snapshot *graph, uint32_t end)
{
    uint32_t seen_before = graph->seen;
    for (; graph->added < end; graph->added++) {
        hubtail_choice edge = graph->history->choices[graph->added];
        graph->links[edge.chooser]++;
        graph->degree[edge.target]++;
        while (graph->seen <= edge.chooser || graph->seen <= edge.target)
            graph->seen++;
    }
    for (uint32_t node = seen_before; node < graph->seen; node++)
        graph->arrival[node] = graph->seen;
}

hubtail_status hubtail_replay(const hubtail_history *history, const hubtail_run *run,
                              const char *stage, hubtail_event_fn *visit, void *context,
                              hubtail_error *err)
{
    size_t room = (size_t)history->nodes + 1;
    hubtail_snapshot graph = {.history = history,
                              .degree = hubtail_allocate_zeros(room, 5 * sizeof(uint32_t))};
    hubtail_lists followers = {0};
    hubtail_status status = HUBTAIL_OK;
    if (graph.degree && (!history->directed || list_followers(history, &followers))) {
        graph.followers = history->directed ? followers : history->neighbours;
        graph.links = graph.degree + (history->directed ? room : 0);
        graph.arrival = graph.degree + 2 * room;
        graph.reached = graph.degree + 3 * room;
        graph.relation = graph.degree + 4 * room;
    } else {
        status = hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to replay the growth");
    }
    hubtail_progress progress = {.run = run, .stage = stage, .total = history->edges};
    for (uint32_t edge = 0; status == HUBTAIL_OK && edge < history->edges; edge++) {
        if (history->flags[edge] & HUBTAIL_SCORED)
            status = visit(context, &graph, edge, err);
        if (history->flags[edge] & HUBTAIL_ENDS_BATCH)
            add_batch(&graph, edge + 1);
        if (status == HUBTAIL_OK && edge % EVENTS_BETWEEN_REPORTS == 0)
            status = hubtail_progress_report(&progress, edge, err);
    }
    hubtail_lists_release(&followers);
    free(graph.degree);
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

void hubtail_survey(hubtail_snapshot *graph, uint32_t chooser, bool paths, bool followers)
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
    if (followers)
        count = relate(graph, hubtail_list_of(&graph->followers, chooser), graph->degree[chooser],
                       HUBTAIL_FOLLOWS, count);
    graph->num_reached = count;
}

/* It takes each neighbour with all the neighbours that it will ever have. */
double hubtail_survey_work(const hubtail_history *history, bool paths, bool followers)
{
    const uint32_t *start = history->neighbours.start;
    double *cost = hubtail_allocate_zeros(history->nodes, sizeof *cost), work = 0;
    if (!cost)
        return INFINITY;
    for (size_t i = 0; i < history->edges; i++) {
        hubtail_choice edge = history->choices[i];
        work += history->flags[i] & HUBTAIL_SCORED ? 1 + cost[edge.chooser] : 0;
        cost[edge.chooser] += 1 + (paths ? start[edge.target + 1] - start[edge.target] : 0);
        cost[edge.target] += history->directed
                                 ? followers
                                 : 1 + (paths ? start[edge.chooser + 1] - start[edge.chooser] : 0);
    }
    free(cost);
    return work;
}
