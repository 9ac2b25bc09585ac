#include "io/graph/edge_checks.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/memory.h"
#include "data/hash.h"
#include "io/table/columns.h"
#include "io/values/convert.h"
#include "io/values/number.h"

size_t hubtail_change_column(const hubtail_table *t, const size_t ends[2])
{
    if (t->format.change_column && t->format.change_column < t->width)
        return t->format.change_column;
    for (size_t i = 0; i < t->width; i++)
        if (i != ends[0] && i != ends[1] &&
            hubtail_column_has_any(t, i, HUBTAIL_ROLE_BIT(CHANGE) | HUBTAIL_ROLE_BIT(STATE)))
            return i;
    return HUBTAIL_NO_COLUMN;
}

/* goldfish lowers a tie by an `increment` below 0, and ends it by a `replace` of 0. */
hubtail_status hubtail_check_removals(const hubtail_rows *rows, size_t column, hubtail_error *err)
{
    const char *words = "-|remove|removed|removal|delete|deleted|del|drop|dropped|dissolve|"
                        "dissolution|unfollow|unfriend|unlink|disconnect|end|ended|down|false";
    bool state = hubtail_column_has_role(rows->table, column, HUBTAIL_ROLE_STATE);
    for (size_t i = 0; i < rows->count; i++) {
        hubtail_cell cell = hubtail_rows_cell(rows, i, column);
        double value;
        if (i && hubtail_cells_equal(cell, hubtail_rows_cell(rows, i - 1, column)))
            continue;
        if (hubtail_parse_grouped(cell, '.', &value) ? (state ? value == 0 : value < 0)
                                                     : hubtail_cell_is_among(cell, words))
            return hubtail_rows_refuse(
                rows, i, column,
                "seems to remove an edge, and hubtail only adds them; keep the rows of the edges "
                "that you want, or give --anyway to read every row as an edge",
                err);
    }
    return HUBTAIL_OK;
}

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
    hubtail_error advice;
    if (t->frame)
        hubtail_set_message(&advice,
                            "no number comes twice in column %zu, so these may not be edges: give "
                            "--as edges if they are, --as counts for values and their counts, or "
                            "else the values alone",
                            key);
    else
        hubtail_set_message(&advice,
                            "no number comes twice in column %zu, so these may not be edges: give "
                            "--as edges if they are, --column %zu --count %zu for a histogram, or "
                            "--column %zu for values beside their ids",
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

/* A word such as "none" may be a node, but hardly one with a quarter of the largest degree. */
static hubtail_status find_if_hub(const hubtail_table *t, const hubtail_edges *edges, uint32_t node,
                                  bool *is_hub, hubtail_error *err)
{
    uint64_t *degrees = hubtail_allocate_zeros(edges->nodes, sizeof *degrees), largest = 0;
    if (!degrees)
        return hubtail_table_no_memory(t, err);
    for (size_t i = 0; i < 2 * edges->count; i++)
        if (edges->ends[i] != HUBTAIL_NO_NODE && ++degrees[edges->ends[i]] > largest)
            largest++;
    *is_hub = degrees[node] > 2 && 4 * degrees[node] >= largest;
    free(degrees);
    return HUBTAIL_OK;
}

hubtail_status hubtail_check_placeholders(const hubtail_table *t, const hubtail_ids *ids,
                                          uint32_t first, const hubtail_edges *edges,
                                          hubtail_error *err)
{
    static const char *const marks[] = {"[deleted]", "[removed]", "-1",       "-9",      "-99",
                                        "-999",      "-9999",     "none",     "None",    "NONE",
                                        "unknown",   "Unknown",   "UNKNOWN",  "missing", "nil",
                                        "?",         "-",         "--",       ".",       "deleted",
                                        "anonymous", "Anonymous", "undefined"};
    for (size_t i = 0; ids->largest == UINT64_MAX && i < G_N_ELEMENTS(marks); i++) {
        hubtail_id id = hubtail_id_of_text(marks[i]);
        uint32_t label = hubtail_ids_find(ids, id);
        if (label == HUBTAIL_NO_NODE)
            continue;
        bool suspect = *marks[i] == '[';
        if (id.kind == HUBTAIL_ID_NEGATIVE)
            suspect = is_only_negative(ids, label);
        else if (!suspect && find_if_hub(t, edges, first + label, &suspect, err) != HUBTAIL_OK)
            return HUBTAIL_ENOMEM;
        if (suspect)
            return hubtail_table_fail(t, 0, err,
                                      "the id \"%s\" seems to stand for no node, and would join "
                                      "all the rows that have it; give it to --no-node, or give "
                                      "--anyway if it is a node",
                                      marks[i]);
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
