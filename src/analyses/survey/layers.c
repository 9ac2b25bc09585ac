/* A multiplex network to its layers and their union. A layer holds the nodes that its edges touch,
 * so all the layers together cost no more than the union. */
#include <stdio.h>
#include <stdlib.h>

#include "analyses/survey/reduce.h"
#include "core/error.h"
#include "core/memory.h"

typedef struct {
    size_t *rows, *stops; /* the edges, sorted by layer, and where each layer stops */
    struct {
        uint32_t visit, number; /* the last layer, from 1, that held the node, and as what */
    } * nodes;
    uint32_t *ends;
    double *weights;
    uint8_t *sides;
} workspace;

/* The layer's network lies in the workspace. */
static hubtail_full_network extract(hubtail_reduction *job, const hubtail_full_network *network,
                                    const workspace *w, size_t index)
{
    const size_t first = index ? w->stops[index - 1] : 0, *rows = w->rows + first;
    const uint32_t visit = index + 1;
    hubtail_full_network layer = {.directed = network->directed,
                                  .ends = w->ends,
                                  .weights = network->weights ? w->weights : NULL,
                                  .sides = network->sides ? w->sides : NULL};
    for (size_t i = 0; hubtail_goes_on(job, i, w->stops[index] - first); i++) {
        for (size_t end = 0; end < 2; end++) {
            uint32_t node = network->ends[2 * rows[i] + end];
            if (w->nodes[node].visit != visit) {
                w->sides[layer.nodes] = network->sides && network->sides[node];
                w->nodes[node].visit = visit;
                w->nodes[node].number = layer.nodes++;
            }
            w->ends[2 * layer.edges + end] = w->nodes[node].number;
        }
        if (network->weights)
            w->weights[layer.edges] = network->weights[rows[i]];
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

static hubtail_status sort_by_layer(hubtail_reduction *job, const hubtail_full_network *network,
                                    const workspace *w)
{
    for (size_t i = 0; hubtail_goes_on(job, i, network->edges); i++)
        w->stops[network->layers[i] + 1]++;
    for (size_t layer = 1; layer < network->num_layers; layer++)
        w->stops[layer] += w->stops[layer - 1];
    for (size_t i = 0; hubtail_goes_on(job, i, network->edges); i++)
        w->rows[w->stops[network->layers[i]]++] = i;
    return job->cancelled;
}

static hubtail_status reduce_each(hubtail_reduction *job, const hubtail_full_network *network)
{
    size_t edges = network->edges;
    workspace w = {.stops = hubtail_allocate_zeros(network->num_layers + 1, sizeof *w.stops),
                   .rows = hubtail_allocate(edges, sizeof *w.rows),
                   .nodes = hubtail_allocate_zeros(network->nodes, sizeof *w.nodes),
                   .ends = hubtail_allocate(edges, 2 * sizeof *w.ends),
                   .weights = hubtail_allocate(network->weights ? edges : 0, sizeof *w.weights),
                   .sides = hubtail_allocate(network->nodes, sizeof *w.sides)};
    hubtail_status status =
        w.stops && w.rows && w.nodes && w.ends && w.weights && w.sides
            ? sort_by_layer(job, network, &w)
            : hubtail_fail(job->err, HUBTAIL_ENOMEM, "no memory to split %zu edges", edges);
    for (size_t index = 0; index < network->num_layers && status == HUBTAIL_OK; index++) {
        hubtail_full_network layer = extract(job, network, &w, index);
        hubtail_lineage name = name_layer(network, index);
        status = job->cancelled || !layer.edges ? job->cancelled
                                                : hubtail_reduce_sides(job, &layer, &name);
    }
    free(w.stops);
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
