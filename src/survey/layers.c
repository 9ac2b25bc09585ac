/* A multiplex network to its layers and their union. A layer holds the nodes that its edges touch,
 * so all the layers together cost no more than the union. */
#include <stdio.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"
#include "survey/reduce.h"

typedef struct {
    uint64_t *layers, *rows; /* the edges, sorted by layer */
    struct {
        uint32_t visit, number; /* the last layer, from 1, that held the node, and as what */
    } * nodes;
    uint32_t *ends;
    double *weights;
    uint8_t *sides;
} workspace;

/* The layer whose first edge is at `first` in the sorted list. It lies in the workspace. */
static hubtail_full_network extract(const hubtail_full_network *network, const workspace *w,
                                    size_t first, uint32_t visit)
{
    hubtail_full_network layer = {.directed = network->directed,
                                  .ends = w->ends,
                                  .weights = network->weights ? w->weights : NULL,
                                  .sides = network->sides ? w->sides : NULL};
    for (size_t i = first; i < network->edges && w->layers[i] == w->layers[first]; i++) {
        for (size_t end = 0; end < 2; end++) {
            uint32_t node = network->ends[2 * w->rows[i] + end];
            if (w->nodes[node].visit != visit) {
                w->sides[layer.nodes] = network->sides && network->sides[node];
                w->nodes[node].visit = visit;
                w->nodes[node].number = layer.nodes++;
            }
            w->ends[2 * layer.edges + end] = w->nodes[node].number;
        }
        if (network->weights)
            w->weights[layer.edges] = network->weights[w->rows[i]];
        layer.edges++;
    }
    return layer;
}

static hubtail_lineage name_layer(const hubtail_full_network *network, size_t layer)
{
    hubtail_lineage name;
    if (network->layer_names)
        snprintf(name.text, sizeof name.text, "layer %.160s", network->layer_names[layer]);
    else
        snprintf(name.text, sizeof name.text, "layer %zu", layer + 1);
    return name;
}

static bool sort_by_layer(const hubtail_full_network *network, const workspace *w)
{
    for (size_t i = 0; i < network->edges; i++) {
        w->layers[i] = network->layers[i];
        w->rows[i] = i;
    }
    return hubtail_sort(w->layers, w->rows, network->edges);
}

static hubtail_status reduce_each(hubtail_reduction *job, const hubtail_full_network *network)
{
    size_t edges = network->edges;
    workspace w = {.layers = hubtail_allocate(edges, sizeof *w.layers),
                   .rows = hubtail_allocate(edges, sizeof *w.rows),
                   .nodes = hubtail_allocate_zeros(network->nodes, sizeof *w.nodes),
                   .ends = hubtail_allocate(edges, 2 * sizeof *w.ends),
                   .weights = hubtail_allocate(network->weights ? edges : 0, sizeof *w.weights),
                   .sides = hubtail_allocate(network->nodes, sizeof *w.sides)};
    hubtail_status status = HUBTAIL_OK;
    if (!(w.layers && w.rows && w.nodes && w.ends && w.weights && w.sides &&
          sort_by_layer(network, &w)))
        status = hubtail_fail(job->err, HUBTAIL_ENOMEM, "no memory to split %zu edges", edges);
    for (size_t first = 0, visit = 1; first < edges && status == HUBTAIL_OK; visit++) {
        hubtail_full_network layer = extract(network, &w, first, visit);
        hubtail_lineage name = name_layer(network, w.layers[first]);
        status = hubtail_reduce_sides(job, &layer, &name);
        first += layer.edges;
    }
    free(w.layers);
    free(w.rows);
    free(w.nodes);
    free(w.ends);
    free(w.weights);
    free(w.sides);
    return status;
}

hubtail_status hubtail_reduce_layers(hubtail_reduction *job, const hubtail_full_network *network)
{
    if (!network->layers || network->num_layers < 2)
        return hubtail_reduce_sides(job, network, &(hubtail_lineage){""});
    hubtail_status status = reduce_each(job, network);
    if (status != HUBTAIL_OK)
        return status;
    return hubtail_reduce_sides(job, network, &(hubtail_lineage){"all layers"});
}
