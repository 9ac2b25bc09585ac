#include "slow_growth.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

typedef struct {
    double degree, weight;
    bool taken, friend;
} candidate;

static void normalise(double *chances, size_t n)
{
    double total = 0;
    for (size_t i = 0; i < n; i++)
        total += chances[i];
    for (size_t i = 0; i < n; i++)
        chances[i] /= total;
}

void slow_pick_chances(const hubtail_grow_options *model, const uint32_t *ends, size_t edges,
                       size_t picked, uint32_t chooser, double *chances)
{
    candidate *nodes = calloc(chooser, sizeof *nodes);
    for (size_t i = edges - picked; i < edges; i++)
        nodes[ends[2 * i + 1]].taken = !model->multi;
    for (size_t i = 0; i < edges - picked; i++) {
        candidate *from = &nodes[ends[2 * i]], *to = &nodes[ends[2 * i + 1]];
        to->degree++;
        from->degree += !model->directed;
        to->friend |= from->taken && !to->taken;
        from->friend |= to->taken && !from->taken && !model->directed;
    }

    double total = 0, untaken = 0, friends = 0;
    for (uint32_t u = 0; u < chooser; u++) {
        nodes[u].weight = (model->fitness.kind ? model->fitness.values[u] : 1) *
                          (pow(nodes[u].degree, model->power) + model->offset) *
                          pow(chooser - u, -model->aging);
        total += nodes[u].weight;
        untaken += nodes[u].taken ? 0 : nodes[u].weight;
        friends += nodes[u].friend;
    }
    double alpha = untaken > 0 ? model->alpha : 0;
    for (uint32_t u = 0; u < chooser; u++)
        chances[u] = nodes[u].taken ? 0
                                    : (alpha > 0 ? alpha * nodes[u].weight / total : 0) +
                                          (1 - alpha) / chooser;
    normalise(chances, chooser);
    for (uint32_t u = 0; friends > 0 && u < chooser; u++)
        chances[u] = (1 - model->closure) * chances[u] + model->closure * nodes[u].friend / friends;
    free(nodes);
}

size_t slow_start(const hubtail_grow_options *model, uint32_t *ends)
{
    if (model->start.nodes) {
        memcpy(ends, model->start.ends, 2 * model->start.edges * sizeof *ends);
        return model->start.edges;
    }
    size_t edges = 0;
    for (uint32_t source = 1; source <= model->edges_per_node; source++)
        for (uint32_t target = 0; target < source; target++, edges++) {
            ends[2 * edges] = source;
            ends[2 * edges + 1] = target;
        }
    return edges;
}

uint64_t *grown_edges(const hubtail_grow_options *model, unsigned threads, uint64_t *count)
{
    hubtail_run run = {.threads = threads};
    uint64_t expected = 0;
    assert_ok(hubtail_grow_count(model, &run, &expected, NULL));
    uint64_t *ends = calloc(expected + 1, 2 * sizeof *ends);
    assert_ok(hubtail_grow_into(model, &run, ends, sizeof *ends, expected, count, NULL));
    assert_int_equal(*count, expected);
    return ends;
}

hubtail_grow_options growth_of(uint64_t nodes, uint64_t edges_per_node)
{
    hubtail_grow_options options;
    hubtail_grow_options_init(&options);
    options.nodes = nodes;
    options.edges_per_node = edges_per_node;
    return options;
}
