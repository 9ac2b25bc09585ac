/* Whether the ids of a timed network show it to have two kinds of node. */
#include <hubtail/read_attach.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"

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
