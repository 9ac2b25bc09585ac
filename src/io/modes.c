#include "io/modes.h"

#include <hubtail/read_attach.h>
#include <stdlib.h>

#include "core/memory.h"
#include "core/parallel.h"
#include "io/graph_file.h"

static hubtail_status make_bipartite(hubtail_table *t, hubtail_error *err)
{
    hubtail_file_format *format = &t->format;
    if (format->graph)
        return hubtail_table_fail(
            t, 0, err,
            "--bipartite needs the sides of the nodes: Pajek's two modes, or an attribute "
            "\"bipartite\" or \"type\" that is 0 at one end of each edge and 1 at the other");
    if (format->matrix && format->direction == HUBTAIL_UNDIRECTED)
        return hubtail_table_fail(t, 0, err,
                                  "a symmetric matrix has one set of nodes; leave out --bipartite");
    format->bipartite = true;
    if (format->matrix)
        format->direction = HUBTAIL_UNDIRECTED;
    else /* the sizes were declared for one set */
        format->sources = format->targets = 0;
    return HUBTAIL_OK;
}

hubtail_status hubtail_modes_settle(hubtail_table *t, const size_t ends[2], hubtail_modes asked,
                                    hubtail_bipartite_by *by, hubtail_error *err)
{
    const char *source = t->columns[ends[0]].name, *target = t->columns[ends[1]].name;
    if (!t->format.direction && hubtail_names_imply_direction(source, target))
        t->format.direction = HUBTAIL_DIRECTED;
    if (t->format.bipartite && asked == HUBTAIL_ONE_MODE)
        return hubtail_table_fail(t, 0, err,
                                  "the file declares two kinds of node; leave out --no-bipartite");
    *by = asked == HUBTAIL_TWO_MODES                                ? HUBTAIL_BIPARTITE_BY_OPTION
          : t->format.bipartite                                     ? HUBTAIL_BIPARTITE_BY_FORMAT
          : !asked && hubtail_names_imply_two_modes(source, target) ? HUBTAIL_BIPARTITE_BY_NAMES
                                                                    : HUBTAIL_NOT_BIPARTITE;
    return *by && !t->format.bipartite ? make_bipartite(t, err) : HUBTAIL_OK;
}

void hubtail_modes_orient(const hubtail_table *table, hubtail_edges *edges)
{
    const uint8_t *sides = table->format.graph ? table->format.graph->sides : NULL;
    for (size_t i = 0; sides && i < edges->count; i++) {
        uint32_t *ends = edges->ends + 2 * i, first = ends[0];
        if (sides[first]) {
            ends[0] = ends[1];
            ends[1] = first;
        }
    }
}

/* A star, a matching or a few rows keep their columns apart by chance. */
enum { LEAST_IDS = 10 };

typedef struct {
    uint8_t *ends_at; /* by node: 0, or 1 + the end of the edges at which it was seen */
    uint64_t distinct[2];
    bool repeated[2], mixed;
} id_census;

static void count_id(id_census *census, uint32_t node, size_t end)
{
    uint8_t seen = census->ends_at[node];
    census->distinct[end] += !seen;
    census->repeated[end] |= seen != 0;
    census->mixed |= seen && seen != 1 + end;
    census->ends_at[node] = (uint8_t)(1 + end);
}

hubtail_status hubtail_detect_two_modes(hubtail_timed_input *input, const hubtail_run *run,
                                        hubtail_error *err)
{
    hubtail_timed_edges *network = &input->network;
    if (input->options.modes || network->bipartite)
        return HUBTAIL_OK;
    id_census census = {.ends_at = hubtail_allocate_zeros(network->nodes, 1)};
    if (!census.ends_at)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to compare the columns' ids");
    hubtail_progress progress = {.run = run, .stage = "reading"};
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < 2 * network->edges && !census.mixed && status == HUBTAIL_OK; i++) {
        if (network->ends[i] < network->nodes)
            count_id(&census, network->ends[i], i % 2);
        if ((i + 1) % (1 << 18) == 0)
            status = hubtail_progress_report(&progress, 0, err);
    }
    free(census.ends_at);
    network->bipartite = status == HUBTAIL_OK && !census.mixed;
    for (size_t end = 0; end < 2; end++)
        network->bipartite &= census.distinct[end] >= LEAST_IDS && census.repeated[end];
    if (network->bipartite)
        input->info.bipartite_by = HUBTAIL_BIPARTITE_BY_IDS;
    return status;
}
