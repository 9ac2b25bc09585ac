/* The gaps between edges, along the list of all pairs, are geometric (Batagelj and Brandes). */
#include "grow/random_graph.h"

#include "core/memory.h"
#include "core/random.h"

enum { EDGES_A_BLOCK = 16384, GAPS_AT_ONCE = 256 };

typedef unsigned __int128 pair_count;

/* In a directed network, row v has v pairs that leave v and then v that enter it. */
static uint64_t ways(const hubtail_grow_options *settled)
{
    return settled->directed ? 2 : 1;
}

static double squared_rows_a_block(const hubtail_grow_options *settled)
{
    return 2.0 * EDGES_A_BLOCK / ((double)ways(settled) * settled->edge_probability);
}

static uint64_t first_row(const hubtail_grow_options *settled, uint64_t block)
{
    return (uint64_t)fmin((double)settled->nodes,
                          sqrt((double)block * squared_rows_a_block(settled)) + 1);
}

uint64_t hubtail_random_graph_blocks(const hubtail_grow_options *settled)
{
    double nodes = (double)settled->nodes;
    return settled->edge_probability > 0
               ? (uint64_t)(nodes * nodes / squared_rows_a_block(settled)) + 1
               : 0;
}

typedef struct {
    uint64_t row, place;
} pair;

/* Brings a place that is past its row's end into the row where it falls. Rows r .. r + j - 1 hold
 * ways j (2r + j - 1) / 2 pairs, so a long gap takes one leap, to just short of its end. */
static inline pair carry(pair at, uint64_t ways)
{
    if (at.place / 4 > ways * at.row) {
        double row = (double)at.row, pairs = (double)at.place / (double)ways;
        uint64_t rows = (uint64_t)fmax(0, 2 * pairs / (row + sqrt(row * row + 2 * pairs)) - 1);
        at.place -= (uint64_t)((pair_count)ways * rows * (2 * at.row + rows - 1) / 2);
        at.row += rows;
    }
    while (at.place >= ways * at.row)
        at.place -= ways * at.row++;
    return at;
}

bool hubtail_random_graph_block(const hubtail_grow_options *settled, uint64_t block,
                                hubtail_edge_buffer *edges)
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, settled->seed, HUBTAIL_STREAM_RANDOM_GRAPH, block);
    double gaps[GAPS_AT_ONCE], scale = -1 / log1p(-settled->edge_probability);
    uint64_t end = first_row(settled, block + 1), per_node = ways(settled);
    pair at = {first_row(settled, block), 0};
    for (edges->count = 0; at.row < end;) {
        if (!hubtail_reserve(&edges->ends, &edges->capacity, 2 * (edges->count + GAPS_AT_ONCE),
                             sizeof *edges->ends))
            return false;
        hubtail_rng_exponentials(&rng, gaps, GAPS_AT_ONCE);
        uint64_t *out = edges->ends + 2 * edges->count;
        for (size_t i = 0; i < GAPS_AT_ONCE; i++, at.place++) {
            at.place += (uint64_t)(int64_t)(gaps[i] * scale);
            at = carry(at, per_node);
            if (at.row >= end)
                break;
            bool leaves = at.place < at.row;
            *out++ = leaves ? at.row : at.place - at.row;
            *out++ = leaves ? at.place : at.row;
        }
        edges->count = (size_t)(out - edges->ends) / 2;
    }
    return true;
}
