#include "io/graph/modes.h"

#include "io/graph/graph_file.h"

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
