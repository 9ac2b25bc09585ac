#include "io/graph/graph_builder.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/memory.h"
#include "io/values/convert.h"
#include "io/values/number.h"

enum { MARGIN = 8, BATCH_BYTES = 1 << 20 };

/* An id that waits for its number, as look-ups are fastest in batches. */
typedef struct {
    size_t item; /* the edge or the declaration */
    uint64_t line;
    uint32_t start, length; /* in `texts` */
    hubtail_id_role role;
} mention;

/* NetworkX keeps a node's side in "bipartite", and igraph in "type". */
enum { LABEL, BIPARTITE, TYPE, NUM_DETAILS };

/* Until the end, a node's number is the order in which its id first came. */
struct hubtail_graph_builder {
    hubtail_table *table;
    hubtail_graph_file *graph;
    bool gml, labelled;
    hubtail_progress progress;

    hubtail_ids ids;
    hubtail_attribute written; /* each node's id */
    uint64_t *undeclared_at;   /* in GML, the line that first named each node; 0 once declared */
    size_t undeclared_capacity;

    uint32_t *declared; /* each declaration's node, or HUBTAIL_NO_NODE if it has no id */
    size_t declarations, declared_capacity;
    hubtail_attribute details[NUM_DETAILS]; /* of each declaration */

    mention waiting[HUBTAIL_ID_BATCH];
    char *texts;
    size_t num_waiting, texts_size, texts_capacity;
};

hubtail_graph_builder *hubtail_builder_new(hubtail_table *table)
{
    hubtail_graph_builder *b = hubtail_allocate_zeros(1, sizeof *b);
    if (b) {
        b->table = table;
        b->graph = table->format.graph;
        b->gml = table->format.kind == HUBTAIL_FORMAT_GML;
        b->progress = (hubtail_progress){.run = table->run, .stage = "parsing"};
    }
    return b;
}

void hubtail_builder_free(hubtail_graph_builder *b)
{
    if (!b)
        return;
    hubtail_ids_clear(&b->ids);
    hubtail_attribute_clear(&b->written);
    for (size_t i = 0; i < NUM_DETAILS; i++)
        hubtail_attribute_clear(&b->details[i]);
    free(b->undeclared_at);
    free(b->declared);
    free(b->texts);
    free(b);
}

hubtail_status hubtail_builder_add_node(hubtail_graph_builder *b, hubtail_error *err)
{
    if (b->declarations == HUBTAIL_MAX_NODES)
        return hubtail_table_refuse(b->table, b->table->line, err,
                                    "there are more nodes than the limit of 1e9");
    if (!hubtail_reserve(&b->declared, &b->declared_capacity, b->declarations + 1,
                         sizeof *b->declared))
        return hubtail_table_no_memory(b->table, err);
    b->declared[b->declarations++] = HUBTAIL_NO_NODE;
    return HUBTAIL_OK;
}

hubtail_status hubtail_builder_add_edge(hubtail_graph_builder *b, hubtail_error *err)
{
    hubtail_status status = hubtail_edges_reserve(&b->graph->edges, 1, err);
    b->graph->edges.count += status == HUBTAIL_OK;
    return status;
}

static hubtail_cell text_of(const hubtail_graph_builder *b, const mention *m)
{
    return (hubtail_cell){.text = b->texts + m->start, .length = m->length};
}

static hubtail_status note_new_node(hubtail_graph_builder *b, const mention *m, uint32_t node,
                                    hubtail_error *err)
{
    if (b->gml) {
        if (!hubtail_reserve(&b->undeclared_at, &b->undeclared_capacity, node + 1,
                             sizeof *b->undeclared_at))
            return hubtail_table_no_memory(b->table, err);
        b->undeclared_at[node] = m->line;
    }
    return hubtail_attribute_put(&b->written, node, text_of(b, m), err);
}

static hubtail_status declare(hubtail_graph_builder *b, const mention *m, uint32_t node,
                              hubtail_error *err)
{
    b->declared[m->item] = node;
    if (!b->gml)
        return HUBTAIL_OK;
    if (!b->undeclared_at[node])
        return hubtail_table_fail(b->table, m->line, err, "a second node has the id \"%s\"",
                                  hubtail_cell_excerpt(text_of(b, m)).text);
    b->undeclared_at[node] = 0;
    return HUBTAIL_OK;
}

static hubtail_status number_waiting(hubtail_graph_builder *b, hubtail_error *err)
{
    hubtail_id ids[HUBTAIL_ID_BATCH];
    uint32_t nodes[HUBTAIL_ID_BATCH];
    const size_t n = b->num_waiting;
    if (n == 0)
        return HUBTAIL_OK;
    b->num_waiting = b->texts_size = 0;
    for (size_t i = 0; i < n; i++) {
        hubtail_cell text = text_of(b, &b->waiting[i]);
        if (!b->gml || (ids[i] = hubtail_id_of_cell(text)).kind == HUBTAIL_ID_MISSING)
            ids[i] = hubtail_id_as_written(text);
    }
    hubtail_status status = hubtail_ids_number(&b->ids, ids, n, nodes, err);
    for (size_t i = 0; i < n && status == HUBTAIL_OK; i++) {
        const mention *m = &b->waiting[i];
        if (nodes[i] == b->written.count)
            status = note_new_node(b, m, nodes[i], err);
        if (m->role != HUBTAIL_NODE_ID)
            b->graph->edges.ends[2 * m->item + m->role] = nodes[i];
        else if (status == HUBTAIL_OK)
            status = declare(b, m, nodes[i], err);
    }
    return status;
}

static size_t latest(const hubtail_graph_builder *b, bool node)
{
    return (node ? b->declarations : b->graph->edges.count) - 1;
}

hubtail_status hubtail_builder_put_id(hubtail_graph_builder *b, hubtail_id_role role,
                                      hubtail_cell id, hubtail_error *err)
{
    size_t start = b->texts_size, room = start + id.length + MARGIN;
    if (room > b->texts_capacity && !hubtail_reserve(&b->texts, &b->texts_capacity, room, 1))
        return hubtail_table_no_memory(b->table, err);
    memset(b->texts + start + id.length, 0, MARGIN);
    memcpy(b->texts + start, id.text, id.length);
    b->texts_size += id.length;
    b->waiting[b->num_waiting++] =
        (mention){latest(b, role == HUBTAIL_NODE_ID), b->table->line, start, id.length, role};
    return b->num_waiting == HUBTAIL_ID_BATCH || room > BATCH_BYTES ? number_waiting(b, err)
                                                                    : HUBTAIL_OK;
}

hubtail_attribute *hubtail_builder_node_attribute(hubtail_graph_builder *b, const char *name)
{
    const char *const names[NUM_DETAILS] = {b->gml ? "label" : "id", "bipartite", "type"};
    for (size_t i = 0; i < NUM_DETAILS; i++)
        if (strcmp(name, names[i]) == 0) {
            b->labelled |= i == LABEL;
            return &b->details[i];
        }
    return NULL;
}

hubtail_status hubtail_builder_put_value(hubtail_graph_builder *b, bool of_node,
                                         hubtail_attribute *attribute, hubtail_cell value,
                                         hubtail_error *err)
{
    return hubtail_attribute_put(attribute, latest(b, of_node), value, err);
}

static hubtail_status poll_at(hubtail_graph_builder *b, size_t step, hubtail_error *err)
{
    return step % HUBTAIL_STRIDE ? HUBTAIL_OK : hubtail_progress_report(&b->progress, 0, err);
}

/* Writes each node's place among the declarations, and numbers the edges' ends by it. */
static hubtail_status renumber(hubtail_graph_builder *b, uint32_t *places, hubtail_error *err)
{
    const char *id = b->written.cells;
    for (size_t node = 0; node < b->written.count; node++, id += strlen(id) + 1)
        if (b->undeclared_at[node])
            return hubtail_table_fail(b->table, b->undeclared_at[node], err,
                                      "the edge has the end \"%s\", but no node has that id",
                                      hubtail_cell_excerpt(hubtail_cell_of(id)).text);
    for (size_t i = 0; i < b->declarations; i++)
        if (b->declared[i] != HUBTAIL_NO_NODE)
            places[b->declared[i]] = i;
    hubtail_status status = HUBTAIL_OK;
    hubtail_edges *edges = &b->graph->edges;
    for (size_t i = 0; i < 2 * edges->count && (status = poll_at(b, i, err)) == HUBTAIL_OK; i++)
        edges->ends[i] = places[edges->ends[i]];
    return status;
}

/* Points at each node's value. Cell i is that of nodes[i], or of node i if `nodes` is NULL. */
static void list_values(const hubtail_graph_builder *b, const hubtail_attribute *a,
                        const uint32_t *nodes, const char **values)
{
    static const char empty[MARGIN];
    for (size_t node = 0; node < b->graph->edges.nodes; node++)
        values[node] = a->fallback.length ? a->fallback.text : empty;
    const char *cell = a->cells;
    for (size_t i = 0; i < a->count; i++, cell += strlen(cell) + 1)
        if (*cell)
            values[nodes ? nodes[i] : i] = cell;
}

/* Leaves the ids empty unless the values tell all the nodes apart. */
static hubtail_status take_ids(hubtail_graph_builder *b, const char **values, hubtail_error *err)
{
    hubtail_ids *ids = &b->graph->ids;
    const size_t count = b->graph->edges.nodes;
    hubtail_status status = HUBTAIL_OK;
    for (size_t done = 0, n; done < count && done == ids->count && !status; done += n) {
        hubtail_id batch[HUBTAIL_ID_BATCH];
        uint32_t nodes[HUBTAIL_ID_BATCH];
        size_t bytes = 0;
        for (n = 0; n < MIN(count - done, HUBTAIL_ID_BATCH) && bytes < BATCH_BYTES; n++) {
            batch[n] = hubtail_id_of_cell(hubtail_cell_of(values[done + n]));
            bytes += batch[n].length;
        }
        status = hubtail_ids_number(ids, batch, n, nodes, err);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&b->progress, 0, err);
    }
    if (ids->count != count)
        hubtail_ids_clear(ids);
    return status;
}

/* Leaves the sides as they are unless each value is 0 or 1, and every edge joins the two. */
static hubtail_status take_sides(hubtail_graph_builder *b, const char **values, hubtail_error *err)
{
    const hubtail_edges *edges = &b->graph->edges;
    uint8_t *sides = hubtail_allocate(edges->nodes, sizeof *sides);
    if (!sides)
        return hubtail_table_no_memory(b->table, err);
    bool fits = edges->count > 0;
    for (size_t i = 0; i < edges->nodes && fits; i++) {
        sides[i] = strcmp(values[i], "1") == 0;
        fits = sides[i] || strcmp(values[i], "0") == 0;
    }
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < edges->count && fits && (status = poll_at(b, i, err)) == HUBTAIL_OK; i++)
        fits = sides[edges->ends[2 * i]] != sides[edges->ends[2 * i + 1]];
    if (fits)
        b->graph->sides = sides;
    else
        free(sides);
    return status;
}

static hubtail_status take_details(hubtail_graph_builder *b, const uint32_t *places,
                                   const char **values, hubtail_error *err)
{
    const uint32_t *nodes = b->gml ? NULL : b->declared;
    hubtail_status status = HUBTAIL_OK;
    if (b->labelled) {
        list_values(b, &b->details[LABEL], nodes, values);
        status = take_ids(b, values, err);
    }
    if (status == HUBTAIL_OK && (b->gml ? !b->graph->ids.count : !b->labelled)) {
        list_values(b, &b->written, places, values);
        status = take_ids(b, values, err);
    }
    for (size_t i = BIPARTITE; i <= TYPE && status == HUBTAIL_OK && !b->graph->sides; i++)
        if (b->details[i].count) {
            list_values(b, &b->details[i], nodes, values);
            status = take_sides(b, values, err);
        }
    return status;
}

hubtail_status hubtail_builder_finish(hubtail_graph_builder *b, hubtail_error *err)
{
    hubtail_status status = number_waiting(b, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_ids_clear(&b->ids);
    b->graph->edges.nodes = b->gml ? b->declarations : b->written.count;
    uint32_t *places = b->gml ? hubtail_allocate(b->written.count, sizeof *places) : NULL;
    const char **values = (const char **)hubtail_allocate(b->graph->edges.nodes, sizeof *values);
    if (!values || (b->gml && !places))
        status = hubtail_table_no_memory(b->table, err);
    if (status == HUBTAIL_OK && places)
        status = renumber(b, places, err);
    if (status == HUBTAIL_OK)
        status = take_details(b, places, values, err);
    free(places);
    free((void *)values);
    return status;
}

/* Such as INF, NaN, or the hexadecimal fractions of graph-tool. */
static bool parse_rare_number(hubtail_cell cell, double *value)
{
    char text[HUBTAIL_MAX_NUMBER_LENGTH + 1], *end;
    if (cell.length == 0 || cell.length >= sizeof text)
        return false;
    memcpy(text, cell.text, cell.length);
    text[cell.length] = '\0';
    *value = g_ascii_strtod(text, &end);
    return *end == '\0';
}

bool hubtail_respell_number(hubtail_cell *cell, hubtail_number_text *room)
{
    double value;
    if (!hubtail_parse_decimal(*cell, '.', &value) && !parse_rare_number(*cell, &value))
        return false;
    bool is_count = value >= 0 && value < 0x1p63 && value == floor(value);
    const char *end = !isfinite(value) ? stpcpy(room->text, isnan(value) ? "NaN" : "inf")
                      : is_count       ? hubtail_format_count(room->text, (uint64_t)value)
                                       : hubtail_format_exact(room->text, value);
    *cell = (hubtail_cell){.text = room->text, .length = end - room->text};
    return true;
}
