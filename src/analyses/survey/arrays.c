#include "analyses/survey/arrays.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "data/ids.h"

typedef struct {
    const hubtail_network_arrays *arrays;
    uint32_t *ends;
    hubtail_ids ids;
    hubtail_progress progress;
} numbering;

static uint64_t id_at(const hubtail_network_arrays *arrays, size_t end, size_t edge)
{
    const char *at = (const char *)arrays->ids[end] + (ptrdiff_t)edge * arrays->strides[end];
    uint64_t wide;
    uint32_t narrow;
    if (arrays->id_bytes == sizeof wide) {
        memcpy(&wide, at, sizeof wide);
        return wide;
    }
    memcpy(&narrow, at, sizeof narrow);
    return narrow;
}

/* Where the nodes are counted, an id is its node. One too large for that stays too large. */
static hubtail_status number_batch(numbering *job, const hubtail_id *batch, size_t n,
                                   uint32_t *nodes, hubtail_error *err)
{
    if (!job->arrays->network.nodes)
        return hubtail_ids_number(&job->ids, batch, n, nodes, err);
    for (size_t i = 0; i < n; i++)
        nodes[i] = batch[i].bits < HUBTAIL_NO_NODE ? batch[i].bits : HUBTAIL_NO_NODE;
    return HUBTAIL_OK;
}

/* Numbers one end of each edge, from `first` up. */
static hubtail_status number_end(numbering *job, size_t end, uint32_t first, hubtail_error *err)
{
    const size_t edges = job->arrays->network.edges;
    hubtail_status status = HUBTAIL_OK;
    for (size_t done = 0; done < edges && status == HUBTAIL_OK; done += HUBTAIL_ID_BATCH) {
        hubtail_id batch[HUBTAIL_ID_BATCH];
        uint32_t nodes[HUBTAIL_ID_BATCH];
        size_t n = edges - done < HUBTAIL_ID_BATCH ? edges - done : HUBTAIL_ID_BATCH;
        for (size_t i = 0; i < n; i++)
            batch[i] = (hubtail_id){.bits = id_at(job->arrays, end, done + i)};
        status = number_batch(job, batch, n, nodes, err);
        if (status != HUBTAIL_OK)
            break;
        for (size_t i = 0; i < n; i++)
            job->ends[2 * (done + i) + end] = first + nodes[i];
        status = hubtail_progress_report(&job->progress, end * edges + done, err);
    }
    return status;
}

static hubtail_status mark_sides(hubtail_numbered_network *numbered, size_t sources,
                                 hubtail_error *err)
{
    size_t nodes = numbered->network.nodes;
    numbered->network.sides = numbered->sides = hubtail_allocate_zeros(nodes, 1);
    if (!numbered->sides)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the sides of %zu nodes", nodes);
    memset(numbered->sides + sources, 1, nodes - sources);
    return HUBTAIL_OK;
}

static hubtail_status number_ends(const hubtail_network_arrays *arrays, const hubtail_run *run,
                                  hubtail_numbered_network *numbered, hubtail_error *err)
{
    size_t edges = arrays->network.edges, sources = 0;
    numbered->network.ends = numbered->ends = hubtail_allocate(edges, 2 * sizeof(uint32_t));
    if (!numbered->ends)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu edges", edges);
    numbering job = {arrays, numbered->ends,
                     .progress = {.run = run, .stage = "numbering nodes", .total = 2 * edges}};
    hubtail_status status = number_end(&job, 0, 0, err);
    if (arrays->bipartite) {
        sources = job.ids.count;
        hubtail_ids_clear(&job.ids);
    }
    if (status == HUBTAIL_OK)
        status = number_end(&job, 1, sources, err);
    numbered->network.nodes += sources + job.ids.count;
    hubtail_ids_clear(&job.ids);
    return status == HUBTAIL_OK && arrays->bipartite ? mark_sides(numbered, sources, err) : status;
}

static bool is_numbered(const hubtail_network_arrays *arrays)
{
    const size_t size = sizeof(uint32_t);
    const uintptr_t first = (uintptr_t)arrays->ids[0];
    return arrays->network.nodes && arrays->id_bytes == size && first % size == 0 &&
           (uintptr_t)arrays->ids[1] == first + size && arrays->strides[0] == 2 * size &&
           arrays->strides[1] == 2 * size;
}

hubtail_status hubtail_number_network(const hubtail_network_arrays *arrays, const hubtail_run *run,
                                      hubtail_numbered_network *numbered, hubtail_error *err)
{
    const hubtail_full_network *network = &arrays->network;
    *numbered = (hubtail_numbered_network){.network = *network};
    if (arrays->id_bytes != 4 && arrays->id_bytes != 8)
        return hubtail_fail(err, HUBTAIL_EINVAL, "an id has 4 or 8 bytes, not %zu",
                            arrays->id_bytes);
    if (network->nodes ? arrays->bipartite : network->sides != NULL)
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "`sides` is for nodes that are counted, and `bipartite` for others");
    if (!network->nodes && !network->edges)
        return hubtail_fail(err, HUBTAIL_EDATA, "the network has no nodes");
    if (!is_numbered(arrays))
        return number_ends(arrays, run, numbered, err);
    numbered->network.ends = arrays->ids[0];
    return HUBTAIL_OK;
}

void hubtail_numbered_network_free(hubtail_numbered_network *numbered)
{
    free(numbered->ends);
    free(numbered->sides);
}
