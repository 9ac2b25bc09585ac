#include "io/graph/edge_checks.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "data/hash.h"
#include "io/table/columns.h"
#include "io/values/convert.h"
#include "io/values/odd_ids.h"

/* In a histogram or a list of values, one column has no id twice. So it is in a tree or a path, but
 * there each row goes on from a node of the rows above, and none is a loop. */
hubtail_status hubtail_check_not_values(const hubtail_table *t, const size_t columns[2],
                                        const hubtail_edges *edges, hubtail_error *err)
{
    if (edges->nodes < edges->count)
        return HUBTAIL_OK;
    uint8_t *seen = hubtail_allocate_zeros(edges->nodes, 1); /* a bit for each column */
    if (!seen)
        return hubtail_table_no_memory(t, err);
    unsigned repeated = 0;
    bool joined = true;
    for (size_t i = 0; i < edges->count && repeated != 3; i++) {
        uint32_t a = edges->ends[2 * i], b = edges->ends[2 * i + 1];
        joined &= a != b && (!i || seen[a] || seen[b]);
        repeated |= (seen[a] & 1) | (seen[b] & 2);
        seen[a] |= 1;
        seen[b] |= 2;
    }
    free(seen);
    if (joined || repeated == 3)
        return HUBTAIL_OK;
    size_t key = columns[repeated & 1] + 1, other = columns[!(repeated & 1)] + 1;
    if (t->frame)
        return hubtail_table_fail(t, 0, err,
                                  "no id comes twice in column %zu, so these may not be edges: "
                                  "give --as edges if they are, --as counts for values and their "
                                  "counts, or else the values alone",
                                  key);
    hubtail_error advice;
    hubtail_set_message(&advice,
                        "no number comes twice in column %zu, so these may not be edges: give --as "
                        "edges if they are, --column %zu --count %zu for a histogram, or --column "
                        "%zu for values beside their ids",
                        key, key, other, other);
    return hubtail_columns_fail(t, advice.marked, err);
}

static bool is_only_negative(const hubtail_ids *ids, uint32_t label)
{
    for (uint32_t other = 0; other < ids->count; other++)
        if (other != label && hubtail_ids_get(ids, other).kind == HUBTAIL_ID_NEGATIVE)
            return false;
    return true;
}

/* Adds to the nodes' degrees, and returns the largest. */
static uint64_t count_ends(const hubtail_edges *edges, uint64_t *degrees)
{
    uint64_t largest = 0;
    for (size_t i = 0; i < 2 * edges->count; i++)
        if (edges->ends[i] != HUBTAIL_NO_NODE && ++degrees[edges->ends[i]] > largest)
            largest++;
    return largest;
}

static hubtail_status refuse_placeholder(const hubtail_table *t, const char *id, hubtail_error *err)
{
    return hubtail_table_fail(t, 0, err,
                              "the id \"%s\" seems to stand for no node, and would join all the "
                              "rows that have it; give it to --no-node, or give --anyway if it is "
                              "a node",
                              id);
}

hubtail_status hubtail_check_placeholders(const hubtail_table *t, const hubtail_ids *ids,
                                          uint32_t first, const hubtail_edges *edges,
                                          hubtail_error *err)
{
    static const char *const marks[] = {"[deleted]", "[removed]", "-1",   "-9",
                                        "-99",       "-999",      "-9999"};
    if (ids->largest < UINT64_MAX)
        return HUBTAIL_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        uint32_t label = hubtail_ids_find(ids, hubtail_id_of_text(marks[i]));
        if (label != HUBTAIL_NO_NODE && (*marks[i] == '[' || is_only_negative(ids, label)))
            return refuse_placeholder(t, marks[i], err);
    }
    g_autofree uint64_t *degrees = NULL;
    uint64_t largest = 0;
    for (uint32_t label = 0; label < MIN(ids->count, HUBTAIL_IDS_SEARCHED); label++) {
        if (!hubtail_says_unknown(hubtail_ids_get(ids, label)))
            continue;
        if (!degrees) {
            if (!(degrees = hubtail_allocate_zeros(edges->nodes, sizeof *degrees)))
                return hubtail_table_no_memory(t, err);
            largest = count_ends(edges, degrees);
        }
        /* A word such as "none" may be a node, but hardly with a quarter of the largest degree. */
        if (degrees[first + label] > 2 && 4 * degrees[first + label] >= largest)
            return refuse_placeholder(t, hubtail_label_excerpt(ids, label).text, err);
    }
    return HUBTAIL_OK;
}

/* Some lists start with a row of the numbers of nodes and edges. Those are then the first ids. */
static bool starts_with_sizes(const hubtail_table *t, const hubtail_ids *ids, uint64_t rows)
{
    if (t->named || t->format.edges || t->format.bipartite || t->width != 2 || rows < 6 ||
        ids->largest == UINT64_MAX || ids->count < 2)
        return false;
    uint64_t nodes = hubtail_ids_get(ids, 0).bits, edges = hubtail_ids_get(ids, 1).bits;
    if (edges != rows - 1)
        return false;
    for (uint32_t label = 2; label < ids->count; label++)
        if (hubtail_ids_get(ids, label).bits > nodes)
            return false;
    return true;
}

hubtail_status hubtail_check_declared_rows(const hubtail_table *t, const hubtail_ids *ids,
                                           uint64_t rows, hubtail_error *err)
{
    const hubtail_file_format *format = &t->format;
    if (format->matrix && format->rows != rows)
        return hubtail_table_fail(t, 0, err,
                                  "the matrix declares %" PRIu64 " entries, but has %" PRIu64,
                                  format->rows, rows);
    if (t->anyway)
        return HUBTAIL_OK;
    /* Some of SNAP's files count an edge once, and list it both ways. */
    if (format->rows && format->rows != rows &&
        !(format->kind == HUBTAIL_FORMAT_SNAP && format->rows == rows / 2))
        return hubtail_table_fail(t, 0, err,
                                  "it declares %" PRIu64 " edges, but has %" PRIu64
                                  " rows; get the whole file, or give --anyway if it was changed "
                                  "on purpose",
                                  format->rows, rows);
    if (starts_with_sizes(t, ids, rows))
        return hubtail_table_fail(t, t->first_line, err,
                                  "the row seems to give the numbers of nodes and edges; give "
                                  "--header to pass over it, or --anyway if it is an edge");
    return HUBTAIL_OK;
}

/* An edge adds its pair's hash and its reverse takes that off, so the sum is 0 by chance only once
 * in 2^64. */
bool hubtail_fold_mirrored(hubtail_edges *edges)
{
    uint32_t *ends = edges->ends;
    uint64_t sum = 0, rising = 0;
    for (size_t i = 0; i < edges->count; i++) {
        uint64_t a = ends[2 * i], b = ends[2 * i + 1];
        sum += hubtail_hash(a << 32 | b) - hubtail_hash(b << 32 | a);
        rising += a < b;
    }
    if (sum || !rising)
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < edges->count; i++)
        if (ends[2 * i] <= ends[2 * i + 1])
            memmove(&ends[2 * kept++], &ends[2 * i], 2 * sizeof *ends);
    edges->count = kept;
    return true;
}
