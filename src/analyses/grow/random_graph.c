/* The gaps between edges, along the list of all pairs, are geometric (Batagelj and Brandes). */
#include "analyses/grow/random_graph.h"

#include "core/memory.h"
#include "core/random/random.h"

enum { EDGES_A_BLOCK = 16384, GAPS_AT_ONCE = 256 };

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

/* Rows r .. r + j - 1 hold ways j (2r + j - 1) / 2 pairs. For a place among the pairs from row
 * r on, the rounded root of that is the right j or the next. */
HUBTAIL_KERNEL(static, find_pairs,
               (uint64_t first, uint64_t ways, const uint64_t *places, uint64_t *restrict ends),
               (first, ways, places, ends))
{
    double middle = (double)first - 0.5, twice = 2 / (double)ways;
    for (size_t i = 0; i < GAPS_AT_ONCE; i++) {
        double area = twice * (double)(int64_t)places[i];
        uint64_t rows = (uint64_t)(int64_t)(area / (middle + sqrt(middle * middle + area)) + 0.5);
        int64_t place = (int64_t)(places[i] - (ways * rows * (2 * first + rows - 1) >> 1));
        int64_t row = (int64_t)(first + rows) - (place < 0);
        place += place < 0 ? (int64_t)ways * row : 0;
        ends[2 * i] = (uint64_t)(place < row ? row : place - row);
        ends[2 * i + 1] = (uint64_t)(place < row ? place : row);
    }
}

bool hubtail_random_graph_block(const hubtail_grow_options *settled, uint64_t block,
                                hubtail_edge_buffer *edges)
{
    hubtail_rng rng;
    hubtail_rng_init(&rng, settled->seed, HUBTAIL_STREAM_RANDOM_GRAPH, block);
    double gaps[GAPS_AT_ONCE], scale = -1 / log1p(-settled->edge_probability);
    uint64_t first = first_row(settled, block), end = first_row(settled, block + 1);
    uint64_t pairs = ways(settled) * (end - first) * (end + first - 1) / 2, places[GAPS_AT_ONCE];
    edges->count = 0;
    for (uint64_t place = 0; place < pairs;) {
        if (!hubtail_reserve(&edges->ends, &edges->capacity, 2 * (edges->count + GAPS_AT_ONCE),
                             sizeof *edges->ends))
            return false;
        hubtail_rng_exponentials(&rng, gaps, GAPS_AT_ONCE);
        size_t inside = 0;
        for (size_t i = 0; i < GAPS_AT_ONCE; i++, place++) {
            places[i] = place += (uint64_t)(int64_t)(gaps[i] * scale);
            inside += place < pairs;
        }
        find_pairs(first, ways(settled), places, edges->ends + 2 * edges->count);
        edges->count += inside;
    }
    return true;
}
