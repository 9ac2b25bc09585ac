#include "analyses/attach/facts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"

enum { LEAST_RUNS = 5, LEAST_ARRIVALS = 20 };

/* In order of time, a new node's rows may come together, but an old node comes up again and again.
 * So the rows were sorted if each node of this end has just one run of them, and many such nodes
 * were old by then. A second kind of node is chosen, and never new in that sense. */
static bool are_sorted_by(const hubtail_timed_edges *network, size_t end, uint8_t *seen)
{
    enum { OLD = 1, HAD_RUN = 2 };
    const uint32_t *ends = network->ends;
    uint64_t runs = 0, old_runs = 0;
    memset(seen, 0, network->nodes);
    for (size_t first = 0, next = 0; first < network->edges; first = next) {
        uint32_t node = ends[2 * first + end];
        bool is_node = node < network->nodes, old = is_node && seen[node];
        if (is_node && seen[node] & HAD_RUN)
            return false;
        for (; next < network->edges && ends[2 * next + end] == node; next++)
            if (ends[2 * next + !end] < network->nodes)
                seen[ends[2 * next + !end]] |= OLD;
        if (!is_node)
            continue;
        seen[node] |= HAD_RUN;
        runs += next - first > 1;
        old_runs += next - first > 1 && (old || (end && network->bipartite));
    }
    return old_runs >= LEAST_RUNS && 10 * old_runs >= runs;
}

static hubtail_status check_order(const hubtail_timed_edges *network, const char *name,
                                  uint8_t *seen, hubtail_error *err)
{
    const char *by = are_sorted_by(network, 0, seen)   ? "source"
                     : are_sorted_by(network, 1, seen) ? "target"
                                                       : NULL;
    if (!by)
        return HUBTAIL_OK;
    return hubtail_fail(err, HUBTAIL_EDATA,
                        "%s: the edges have no times, and are grouped by their %s even where that "
                        "node is old, so their order is not one of time; add their times, put them "
                        "in the order in which they were made, or give --anyway",
                        name, by);
}

/* Counts the nodes that are a source before they are a target, and those that are a target first.
 */
static hubtail_status count_arrivals(const hubtail_timed_edges *network, uint64_t arrivals[2],
                                     hubtail_error *err)
{
    double *first = hubtail_allocate(2 * network->nodes, sizeof *first);
    if (!first)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to check the direction of the edges");
    for (size_t i = 0; i < 2 * network->nodes; i++)
        first[i] = INFINITY;
    for (size_t i = 0; i < 2 * network->edges; i++) {
        size_t node = network->ends[i], row = i / 2;
        double time = network->times ? network->times[row] : (double)row;
        if (node < network->nodes && time < first[2 * node + i % 2])
            first[2 * node + i % 2] = time;
    }
    for (size_t i = 0; i < 2 * network->nodes; i++)
        arrivals[i % 2] += first[i] < first[i ^ 1];
    free(first);
    return HUBTAIL_OK;
}

/* Those that are never a target are sources first, whatever the times, and most often settle it. */
static bool has_many_pure_sources(const hubtail_timed_edges *network, uint8_t *seen)
{
    memset(seen, 0, network->nodes);
    for (size_t end = 0; end < 2; end++)
        for (size_t i = end; i < 2 * network->edges; i += 2)
            if (network->ends[i] < network->nodes)
                seen[network->ends[i]] = !end;
    size_t count = 0;
    for (size_t node = 0; node < network->nodes; node++)
        count += seen[node];
    return LEAST_ARRIVALS * count > network->nodes;
}

static hubtail_status check_direction(const hubtail_timed_input *input, const char *name,
                                      hubtail_error *err)
{
    uint64_t arrivals[2] = {0};
    hubtail_status status = count_arrivals(&input->network, arrivals, err);
    if (status != HUBTAIL_OK || arrivals[1] < LEAST_ARRIVALS ||
        LEAST_ARRIVALS * arrivals[0] > arrivals[1])
        return status;
    const hubtail_column_used *columns = input->info.columns;
    hubtail_error remedy;
    if (input->path && columns[0].number)
        hubtail_set_message(&remedy, "give --source %zu --target %zu", columns[1].number,
                            columns[0].number);
    else
        hubtail_set_message(&remedy, "swap the two");
    return hubtail_fail(err, HUBTAIL_EDATA,
                        "%s: %" PRIu64 " nodes first appear as targets and only %" PRIu64
                        " as sources, but the source is the node that chooses; %-s if they are the "
                        "wrong way round, or else give --anyway",
                        name, arrivals[1], arrivals[0], remedy.marked);
}

hubtail_status hubtail_check_growth(const hubtail_timed_input *input, const char *name,
                                    hubtail_error *err)
{
    const hubtail_timed_edges *network = &input->network;
    if (input->options.dialect.anyway)
        return HUBTAIL_OK;
    uint8_t *seen = hubtail_allocate(network->nodes, 1);
    if (!seen)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to check the edges");
    hubtail_status status = network->times ? HUBTAIL_OK : check_order(network, name, seen, err);
    bool named = input->options.source || input->options.target;
    if (status == HUBTAIL_OK && !named && network->directed && !network->bipartite &&
        !network->entries && !has_many_pure_sources(network, seen))
        status = check_direction(input, name, err);
    free(seen);
    return status;
}
