/* The rows of a node table as the values of features, and as entries. */
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "analyses/attach/read/features.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "io/values/convert.h"
#include "io/values/lookalikes.h"
#include "io/values/number.h"

enum { ENTRY = HUBTAIL_MAX_FEATURES, NUM_VALUES };

typedef struct {
    const hubtail_node_table *nodes;
    hubtail_node_ids *ids;
    hubtail_timed_input *input;
    bool targets_only; /* an id is that of both a source and a target, and so means the target */

    /* By node: each feature's value, and the place of its entry among `entries`. NULL if unused. */
    double *values[NUM_VALUES];
    uint64_t *lines; /* of each node's first row, or 0 */
    size_t size, capacities[NUM_VALUES], lines_capacity;
    hubtail_ids groups;
    hubtail_times entries;
} node_reader;

static bool is_used(const node_reader *r, size_t value)
{
    return value == ENTRY
               ? r->nodes->entry_column != HUBTAIL_NO_COLUMN
               : value < r->input->num_features && r->nodes->columns[value] != HUBTAIL_NO_COLUMN;
}

static hubtail_excerpt name_of(const node_reader *r, uint32_t node)
{
    uint32_t first = (uint32_t)r->ids->sources.count;
    return node < first ? hubtail_label_excerpt(&r->ids->sources, node)
                        : hubtail_label_excerpt(&r->ids->others, node - first);
}

/* Gives the nodes that are new no row and no values. */
static hubtail_status make_room(node_reader *r, hubtail_error *err)
{
    size_t size = hubtail_node_ids_count(r->ids);
    bool room = hubtail_reserve(&r->lines, &r->lines_capacity, size + 1, sizeof *r->lines);
    for (size_t v = 0; v < NUM_VALUES && room; v++) {
        room = !is_used(r, v) ||
               hubtail_reserve(&r->values[v], &r->capacities[v], size + 1, sizeof(double));
        for (size_t node = r->size; room && r->values[v] && node < size; node++)
            r->values[v][node] = NAN;
    }
    if (!room)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the values of %zu nodes", size);
    memset(r->lines + r->size, 0, (size - r->size) * sizeof *r->lines);
    r->size = size;
    return HUBTAIL_OK;
}

/* Groups are told apart as ids are, so 1 and 1.0 are one. So are two that only look alike. */
static hubtail_status read_groups(node_reader *r, const hubtail_rows *rows, size_t column,
                                  double *values, hubtail_error *err)
{
    hubtail_id ids[HUBTAIL_BATCH_ROWS];
    uint32_t groups[HUBTAIL_BATCH_ROWS];
    hubtail_status status = hubtail_rows_ids(rows, &column, 1, ids, err);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++) {
        char *plain = hubtail_plain_text(ids[i]);
        if (plain) {
            g_ptr_array_add(texts, plain);
            ids[i] = hubtail_id_of_text(plain);
        }
    }
    if (status == HUBTAIL_OK)
        status = hubtail_ids_number(&r->groups, ids, rows->count, groups, err);
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++)
        values[i] = groups[i] == HUBTAIL_NO_NODE ? NAN : (double)groups[i];
    return status;
}

static hubtail_status read_attribute(const node_reader *r, const hubtail_rows *rows, size_t feature,
                                     double *values, hubtail_error *err)
{
    size_t column = r->nodes->columns[feature];
    if (rows->table->columns[column].numeric)
        return hubtail_rows_numbers(rows, column, values, err);
    hubtail_cell cell = hubtail_rows_cell(rows, 0, column);
    if (hubtail_cell_is_missing(cell) || hubtail_cell_is_number(cell))
        return hubtail_rows_numbers(rows, column, values, err);
    return hubtail_table_fail(rows->table, rows->lines[0], err,
                              "the feature \"%s\" needs numbers, and \"%s\" is not one; if the "
                              "column holds groups, write same:COLUMN",
                              r->input->features[feature].name, hubtail_cell_excerpt(cell).text);
}

/* The places of the rows' entries among all that were read. */
static hubtail_status read_entries(node_reader *r, const hubtail_rows *rows, const uint32_t *nodes,
                                   double *places, hubtail_error *err)
{
    bool kept[HUBTAIL_BATCH_ROWS];
    for (size_t i = 0, place = r->entries.count; i < rows->count; i++) {
        kept[i] = nodes[i] != HUBTAIL_NO_NODE && !hubtail_time_is_missing(&r->entries, rows, i);
        places[i] = kept[i] ? (double)place++ : NAN;
    }
    return hubtail_times_add(&r->entries, rows, kept, err);
}

static bool agree(const node_reader *r, size_t value, double a, double b)
{
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b);
    return value == ENTRY ? hubtail_times_same(&r->entries, (size_t)a, (size_t)b) : a == b;
}

static hubtail_status add_values(node_reader *r, const hubtail_rows *rows, const uint32_t *nodes,
                                 size_t v, hubtail_error *err)
{
    double values[HUBTAIL_BATCH_ROWS], *known = r->values[v];
    hubtail_status status = v == ENTRY ? read_entries(r, rows, nodes, values, err)
                            : r->input->features[v].kind == HUBTAIL_FEATURE_SAME_GROUP
                                ? read_groups(r, rows, r->nodes->columns[v], values, err)
                                : read_attribute(r, rows, v, values, err);
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++) {
        uint32_t node = nodes[i];
        if (node == HUBTAIL_NO_NODE)
            continue;
        const char *name = v == ENTRY ? r->input->options.entry : r->input->features[v].name;
        if (r->lines[node] == rows->lines[i])
            known[node] = values[i];
        else if (!agree(r, v, known[node], values[i]))
            return hubtail_table_fail(rows->table, rows->lines[i], err,
                                      "node \"%s\" has another value for \"%s\" on line %" PRIu64
                                      "; keep one row",
                                      name_of(r, node).text, name, r->lines[node]);
    }
    return status;
}

/* A row that has an entry is a candidate, whether or not it ever got an edge. */
static hubtail_status find_node(node_reader *r, const hubtail_rows *rows, size_t row, hubtail_id id,
                                uint32_t *node, hubtail_error *err)
{
    hubtail_node_ids *ids = r->ids;
    *node = r->targets_only ? HUBTAIL_NO_NODE : hubtail_ids_find(&ids->sources, id);
    if (*node != HUBTAIL_NO_NODE)
        return HUBTAIL_OK;
    *node = hubtail_ids_find(&ids->others, id);
    hubtail_status status = HUBTAIL_OK;
    if (*node == HUBTAIL_NO_NODE && is_used(r, ENTRY) &&
        !hubtail_time_is_missing(&r->entries, rows, row))
        status = hubtail_ids_number(&ids->others, &id, 1, node, err);
    if (*node != HUBTAIL_NO_NODE)
        *node += (uint32_t)ids->sources.count;
    return status;
}

static hubtail_status add_rows(node_reader *r, const hubtail_rows *rows, hubtail_error *err)
{
    hubtail_id ids[HUBTAIL_BATCH_ROWS];
    uint32_t nodes[HUBTAIL_BATCH_ROWS];
    hubtail_status status = hubtail_rows_ids(rows, &r->nodes->id_column, 1, ids, err);
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++)
        status = find_node(r, rows, i, ids[i], &nodes[i], err);
    if (status == HUBTAIL_OK)
        status = make_room(r, err);
    for (size_t i = 0; i < rows->count && status == HUBTAIL_OK; i++)
        if (nodes[i] == HUBTAIL_NO_NODE)
            r->input->info.unused_node_rows++;
        else if (!r->lines[nodes[i]])
            r->lines[nodes[i]] = rows->lines[i];
    for (size_t v = 0; v < NUM_VALUES && status == HUBTAIL_OK; v++)
        if (r->values[v])
            status = add_values(r, rows, nodes, v, err);
    return status;
}

/* A node that is only in loops, or in rows that were left out, has neither part. */
enum { CHOOSES = 1, IS_CANDIDATE = 2 };

static hubtail_status find_parts(const node_reader *r, uint8_t *parts, hubtail_error *err)
{
    const hubtail_timed_edges *network = &r->input->network;
    hubtail_progress progress = {.run = r->nodes->run, .stage = "reading"};
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < 2 * network->edges && status == HUBTAIL_OK; i++) {
        uint32_t node = network->ends[i]; /* hubtail_attach() names one that is no node */
        if (node < network->nodes && node != network->ends[i ^ 1])
            parts[node] |= network->bipartite && i % 2 == 0 ? CHOOSES : IS_CANDIDATE;
        if ((i + 1) % (1 << 18) == 0)
            status = hubtail_progress_report(&progress, 0, err);
    }
    return status;
}

/* Those of the sources' kind, in two-mode data, with or without edges. */
static bool is_source(const node_reader *r, const uint8_t *parts, size_t node)
{
    return parts[node] == CHOOSES || node < r->ids->sources.count ||
           (node < r->ids->num_sides && !r->ids->sides[node]);
}

static hubtail_status check_entries(node_reader *r, uint8_t *parts, hubtail_error *err)
{
    double *entries = r->values[ENTRY];
    uint64_t having = 0;
    for (size_t node = 0; node < r->size; node++) {
        entries[node] = is_source(r, parts, node) ? NAN : entries[node];
        if (parts[node] == IS_CANDIDATE)
            ++*(isnan(entries[node]) ? &r->input->info.without_entry : &having);
        else if (!isnan(entries[node]))
            parts[node] = IS_CANDIDATE;
    }
    if (!having)
        return hubtail_table_fail(r->nodes->table, 0, err,
                                  "with the ids in column %zu, no %s of the edge list has a value "
                                  "for --entry; are the ids written the same way in both?",
                                  r->nodes->id_column + 1,
                                  r->input->network.bipartite ? "target" : "node");
    return hubtail_check_lookalikes(r->nodes->table, &r->ids->others, err);
}

static hubtail_status check_values(const node_reader *r, size_t feature, const uint8_t *parts,
                                   hubtail_error *err)
{
    const hubtail_feature *f = &r->input->features[feature];
    bool grouped = f->kind == HUBTAIL_FEATURE_SAME_GROUP;
    uint64_t lacking = 0, having = 0;
    uint32_t first = 0;
    for (uint32_t node = 0; node < r->size; node++) {
        if (!(parts[node] & (grouped ? CHOOSES | IS_CANDIDATE : IS_CANDIDATE)))
            r->values[feature][node] = 0;
        else if (!isnan(r->values[feature][node]))
            having++;
        else if (lacking++ == 0)
            first = node;
    }
    if (grouped && having) {
        r->input->info.ungrouped[feature] = lacking;
        return HUBTAIL_OK;
    }
    if (!lacking)
        return HUBTAIL_OK;
    return hubtail_table_fail(
        r->nodes->table, r->lines[first], err,
        "node \"%s\" has %s for \"%s\"; with the ids in column %zu, %" PRIu64 " of the %" PRIu64
        " %s lack%s a value",
        name_of(r, first).text, r->lines[first] ? "no value" : "no row, and so no value", f->name,
        r->nodes->id_column + 1, lacking, lacking + having,
        is_used(r, ENTRY) || (r->input->network.bipartite && !grouped) ? "candidates"
                                                                       : "nodes of the edge list",
        lacking == 1 ? "s" : "");
}

static hubtail_status check_nodes(node_reader *r, hubtail_error *err)
{
    uint8_t *parts = hubtail_allocate_zeros(r->size, sizeof *parts);
    if (!parts)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to check the node table");
    hubtail_status status = find_parts(r, parts, err);
    if (status == HUBTAIL_OK && r->values[ENTRY])
        status = check_entries(r, parts, err);
    for (size_t f = 0; f < r->input->num_features && status == HUBTAIL_OK; f++)
        if (r->values[f])
            status = check_values(r, f, parts, err);
    free(parts);
    return status;
}

static hubtail_status join_entries(node_reader *r, hubtail_times *times, hubtail_error *err)
{
    for (size_t node = 0; node < r->size; node++)
        r->values[ENTRY][node] += (double)times->count;
    r->input->info.added_nodes = r->size - r->input->network.nodes;
    r->input->network.nodes = r->size;
    static const char *const kinds[] = {NULL, "numbers", "dates"};
    hubtail_status status = hubtail_times_settle(&r->entries, r->nodes->table, err);
    if (status == HUBTAIL_OK && r->entries.kind != times->kind)
        return hubtail_table_fail(r->nodes->table, 0, err,
                                  "the column that --entry names holds %s, but the edges' times "
                                  "are %s; write both the same way",
                                  kinds[r->entries.kind], kinds[times->kind]);
    return status == HUBTAIL_OK ? hubtail_times_join(times, &r->entries, err) : status;
}

/* Where no id is on both sides, the table may describe the sources too. */
static hubtail_status compare_sides(node_reader *r, hubtail_error *err)
{
    const hubtail_node_ids *ids = r->ids;
    uint32_t node = 0;
    while (node < ids->sources.count &&
           hubtail_ids_find(&ids->others, hubtail_node_id(ids, node)) == HUBTAIL_NO_NODE)
        node++;
    r->targets_only = node < ids->sources.count;
    for (size_t f = 0; r->targets_only && f < r->input->num_features; f++)
        if (r->input->features[f].kind == HUBTAIL_FEATURE_SAME_GROUP)
            return hubtail_table_fail(
                r->nodes->table, 0, err,
                "\"%s\" needs a row for the source too, but the id \"%s\" is both a source and a "
                "target; give the two kinds of node different ids",
                r->input->features[f].name, name_of(r, node).text);
    return HUBTAIL_OK;
}

static hubtail_status read_table(node_reader *r, hubtail_error *err)
{
    hubtail_status status = compare_sides(r, err);
    if (status == HUBTAIL_OK)
        status = make_room(r, err);
    for (hubtail_rows rows = {.count = 1}; status == HUBTAIL_OK && rows.count;) {
        status = hubtail_table_next(r->nodes->table, &rows, err);
        if (status == HUBTAIL_OK)
            status = rows.count ? add_rows(r, &rows, err) : check_nodes(r, err);
    }
    return status;
}

hubtail_status hubtail_node_table_read(const hubtail_node_table *nodes, hubtail_node_ids *ids,
                                       hubtail_times *times, hubtail_timed_input *input,
                                       hubtail_error *err)
{
    hubtail_date_order used = input->info.date_order;
    node_reader r = {nodes, ids, input,
                     .entries = {.column = nodes->entry_column,
                                 .cells = 1,
                                 .order = used ? used : input->options.date_order}};
    input->info.node_column = hubtail_column_describe(nodes->table, nodes->id_column);
    hubtail_status status = read_table(&r, err);
    if (status == HUBTAIL_OK && r.values[ENTRY])
        status = join_entries(&r, times, err);
    for (size_t f = 0; f < input->num_features; f++)
        input->features[f].values = r.values[f];
    if (r.values[ENTRY])
        input->network.entries = r.values[ENTRY];
    hubtail_times_clear(&r.entries);
    hubtail_ids_clear(&r.groups);
    free(r.lines);
    return status;
}
