#include "io/graph/graph_file.h"

#include <glib.h>
#include <stdlib.h>

#include "core/memory.h"

enum { ENDS = 2, MARGIN = 8 };

hubtail_status hubtail_graph_file_refuse(const hubtail_table *t, hubtail_graph_limit limit,
                                         hubtail_error *err)
{
    if (limit == HUBTAIL_TOO_LONG)
        return hubtail_table_refuse(t, t->line, err,
                                    "a text, tag or comment is not closed, or is longer than the "
                                    "limit of %d MiB",
                                    HUBTAIL_MAX_TOKEN_BYTES >> 20);
    bool deep = limit == HUBTAIL_TOO_DEEP;
    return hubtail_table_refuse(t, t->line, err, "%s than the limit of %d",
                                deep ? "the nesting is deeper" : "there are more attributes",
                                deep ? HUBTAIL_MAX_NESTING : HUBTAIL_MAX_ATTRIBUTES);
}

hubtail_status hubtail_attribute_find(hubtail_table *t, const char *name,
                                      hubtail_attribute **attribute, hubtail_error *err)
{
    hubtail_graph_file *graph = t->format.graph;
    size_t i = 0;
    while (i < graph->num_attributes && strcmp(graph->attributes[i].name, name) != 0)
        i++;
    if (i == HUBTAIL_MAX_ATTRIBUTES)
        return hubtail_graph_file_refuse(t, HUBTAIL_TOO_MANY_ATTRIBUTES, err);
    if (i == graph->num_attributes)
        graph->attributes[graph->num_attributes++].name = g_strdup(name);
    *attribute = &graph->attributes[i];
    return HUBTAIL_OK;
}

hubtail_status hubtail_attribute_put(hubtail_attribute *a, size_t item, hubtail_cell cell,
                                     hubtail_error *err)
{
    size_t start = item < a->count ? a->latest : a->size + (item - a->count);
    if (!hubtail_reserve(&a->cells, &a->capacity, start + cell.length + MARGIN, 1))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu values of an attribute", item);
    if (start > a->size)
        memset(a->cells + a->size, 0, start - a->size);
    memcpy(a->cells + start, cell.text, cell.length);
    memset(a->cells + start + cell.length, 0, MARGIN);
    a->latest = start;
    a->size = start + cell.length + 1;
    a->count = item + 1;
    return HUBTAIL_OK;
}

hubtail_status hubtail_attribute_set_fallback(hubtail_attribute *a, hubtail_cell cell,
                                              hubtail_error *err)
{
    if (a->fallback.length || !cell.length)
        return HUBTAIL_OK;
    char *copy = hubtail_allocate_zeros(cell.length + MARGIN, 1);
    if (!copy)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the default of an attribute");
    a->fallback =
        (hubtail_cell){.text = memcpy(copy, cell.text, cell.length), .length = cell.length};
    return HUBTAIL_OK;
}

void hubtail_attribute_clear(hubtail_attribute *a)
{
    g_free(a->name);
    free(a->cells);
    free((void *)a->fallback.text);
}

hubtail_rows hubtail_graph_file_rows(hubtail_table *t, size_t first, size_t num_edges)
{
    static const char empty[MARGIN];
    size_t count = MIN(num_edges - first, HUBTAIL_BATCH_ROWS);
    for (size_t row = 0; row < count; row++) {
        hubtail_cell *cells = t->cells + row * t->width;
        t->lines[row] = first + row + 1;
        for (size_t i = 0; i < t->width; i++) {
            hubtail_attribute *a = i < ENDS ? NULL : &t->format.graph->attributes[i - ENDS];
            cells[i] = (hubtail_cell){.text = empty};
            if (a && first + row < a->count) {
                cells[i].text = a->cells + a->taken;
                cells[i].length = strlen(cells[i].text);
                a->taken += cells[i].length + 1;
            }
            if (a && a->fallback.length && !cells[i].length)
                cells[i] = a->fallback;
        }
    }
    return (hubtail_rows){t, count, t->cells, t->lines};
}

static hubtail_status list_columns(hubtail_table *t, hubtail_error *err)
{
    const hubtail_graph_file *graph = t->format.graph;
    size_t width = ENDS + graph->num_attributes;
    t->columns = hubtail_allocate_zeros(width, sizeof *t->columns);
    t->cells = hubtail_allocate(HUBTAIL_BATCH_ROWS * width, sizeof *t->cells);
    if (!t->columns || !t->cells)
        return hubtail_table_no_memory(t, err);
    t->width = width;
    t->named = true;
    t->separator = ',';
    t->decimal_mark = '.';
    for (size_t i = 0; i < width; i++)
        t->columns[i].name = g_strdup(i >= ENDS ? graph->attributes[i - ENDS].name
                                      : i       ? "target"
                                                : "source");
    return HUBTAIL_OK;
}

static hubtail_status read_graph(hubtail_table *t, hubtail_error *err)
{
    hubtail_file_format *format = &t->format;
    format->graph = hubtail_allocate_zeros(1, sizeof *format->graph);
    if (!format->graph)
        return hubtail_table_no_memory(t, err);
    hubtail_status status = format->kind == HUBTAIL_FORMAT_GML       ? hubtail_read_gml(t, err)
                            : format->kind == HUBTAIL_FORMAT_GRAPHML ? hubtail_read_graphml(t, err)
                                                                     : hubtail_read_pajek(t, err);
    free(g_steal_pointer(&t->buffer));
    if (status != HUBTAIL_OK)
        return status;
    if (format->graph->edges.nodes == 0)
        return hubtail_table_fail(t, 0, err, "the network has no nodes");
    format->edges = true;
    format->bipartite = format->graph->sides;
    return list_columns(t, err);
}

static void close_table(hubtail_table *table)
{
    hubtail_graph_file *graph = table ? table->format.graph : NULL;
    if (graph) {
        for (size_t i = 0; i < graph->num_attributes; i++)
            hubtail_attribute_clear(&graph->attributes[i]);
        free(graph->edges.ends);
        free(graph->sides);
        hubtail_ids_clear(&graph->ids);
        free(graph);
    }
    hubtail_table_close(table);
}

hubtail_status hubtail_graph_file_read(hubtail_table *t, size_t used, size_t wanted,
                                       hubtail_error *err)
{
    t->size -= used;
    if (used)
        memmove(t->buffer, t->buffer + used, t->size);
    do {
        size_t got;
        if (!hubtail_reserve(&t->buffer, &t->buffer_capacity,
                             t->size + HUBTAIL_SOURCE_BLOCK + MARGIN, 1))
            return hubtail_table_no_memory(t, err);
        char *block = t->buffer + t->size;
        hubtail_status status = hubtail_source_read(t->source, block, &got, err);
        if (status != HUBTAIL_OK)
            return status;
        memset(block + got, 0, MARGIN);
        t->size += got;
        t->finished = hubtail_source_ended(t->source);
        const char *zero = memchr(block, '\0', got);
        if (zero)
            return hubtail_table_fail(t, t->line + hubtail_count_lines(t->buffer, zero), err,
                                      "a zero byte: the file is damaged");
    } while (t->size < wanted && !t->finished);
    return HUBTAIL_OK;
}

static hubtail_status read_head(hubtail_table *t, const hubtail_table_options *options,
                                hubtail_error *err)
{
    const char *start;
    hubtail_status status = hubtail_table_peek(t, &start, err);
    if (status != HUBTAIL_OK)
        return status;
    t->format.kind = hubtail_graph_format(start);
    return t->format.kind == HUBTAIL_FORMAT_TABLE ? hubtail_table_read_head(t, options, err)
                                                  : read_graph(t, err);
}

hubtail_status hubtail_network_open(const char *path, const hubtail_table_options *options,
                                    const hubtail_run *run, hubtail_table **table,
                                    hubtail_error *err)
{
    hubtail_table *t = NULL;
    hubtail_status status = hubtail_table_open_file(path, &options->dialect, run, &t, err);
    if (status == HUBTAIL_OK)
        status = read_head(t, options, err);
    if (status == HUBTAIL_OK)
        *table = t;
    else
        close_table(t);
    return status;
}

hubtail_status hubtail_network_close(hubtail_table *table, hubtail_status status,
                                     hubtail_error *err)
{
    if (status == HUBTAIL_EDATA && err && table && table->format.graph) {
        hubtail_error place;
        hubtail_set_message(&place, "%s, line ", table->name);
        if (g_str_has_prefix(err->marked, place.marked)) /* the rows were edges */
            hubtail_set_message(err, "%s, edge %-s", table->name,
                                err->marked + strlen(place.marked));
    }
    close_table(table);
    return status;
}
