/* GraphML: keys that declare attributes, and one flat graph of nodes and edges with their data. */
#include <glib.h>
#include <stdlib.h>

#include "core/memory.h"
#include "io/graph/graph_builder.h"
#include "io/graph/xml.h"
#include "io/values/number.h"

#define NAMESPACE "http://graphml.graphdrawing.org/xmlns"

enum { LONGEST_NAME = 1024, MARGIN = 8 };

typedef enum { DOCUMENT, ROOT, KEY, DEFAULT, GRAPH, NODE, EDGE, DATA, OTHER } element_kind;
typedef enum { TEXT, NUMBER, BOOLEAN, UNREAD } value_type;

typedef struct {
    char *id;
    value_type type;
    hubtail_attribute *attributes[2]; /* of edges and of nodes, or NULL */
} graphml_key;

typedef struct {
    hubtail_table *table;
    hubtail_graph_builder *builder;
    char *root_namespace;
    element_kind open[HUBTAIL_MAX_NESTING + 1];
    size_t depth;

    graphml_key keys[HUBTAIL_MAX_ATTRIBUTES];
    size_t num_keys;
    const graphml_key *key; /* of the open key or data */
    char *text;             /* of the open default or data */
    size_t text_size, text_capacity;

    bool has_graph, directed; /* by default */
    bool has_edges[2];        /* undirected, and directed */
    hubtail_attribute edge_ids;
} graphml_reader;

#define fail(r, err, ...) hubtail_table_fail((r)->table, (r)->table->line, err, __VA_ARGS__)

static char *copy_name(hubtail_cell name)
{
    return g_strndup(name.text, MIN(name.length, LONGEST_NAME));
}

static bool is_copy(const char *copy, hubtail_cell name)
{
    size_t length = MIN(name.length, LONGEST_NAME);
    return strncmp(copy, name.text, length) == 0 && !copy[length];
}

/* Drops a namespace that is GraphML's or the root's. A name in any other then matches none. */
static hubtail_cell local_name(graphml_reader *r, hubtail_cell name)
{
    const char *mark = memchr(name.text, HUBTAIL_XML_NAMESPACE_END, name.length);
    const hubtail_cell space = {.text = name.text, .length = mark ? mark - name.text : 0};
    if (!r->root_namespace)
        r->root_namespace = copy_name(space);
    if (!mark || !(is_copy(r->root_namespace, space) || g_str_has_prefix(name.text, NAMESPACE)))
        return name;
    return (hubtail_cell){.text = mark + 1, .length = name.length - space.length - 1};
}

static bool is_any(hubtail_cell word, const char *const *words)
{
    while (*words && !hubtail_cell_equals(word, *words))
        words++;
    return *words;
}

#define IS_ANY(word, ...) is_any(word, (const char *const[]){__VA_ARGS__, NULL})

/* graph-tool's "short" and Gephi's "integer" are not in the standard. */
static value_type type_named(hubtail_cell name)
{
    return IS_ANY(name, "int", "long", "float", "double", "short", "integer") ? NUMBER
           : hubtail_cell_equals(name, "boolean")                             ? BOOLEAN
           : hubtail_cell_equals(name, "string")                              ? TEXT
                                                                              : UNREAD;
}

/* Keys may share a name: NetworkX writes one for each type that an attribute's values have. */
static hubtail_status start_key(graphml_reader *r, const hubtail_xml_tag *tag, hubtail_error *err)
{
    if (r->num_keys == HUBTAIL_MAX_ATTRIBUTES)
        return hubtail_graph_file_refuse(r->table, HUBTAIL_TOO_MANY_ATTRIBUTES, err);
    const hubtail_cell id = hubtail_xml_value(tag, "id"), domain = hubtail_xml_value(tag, "for"),
                       name = hubtail_xml_value(tag, "attr.name");
    if (!id.text)
        return fail(r, err, "the key has no id");
    if (domain.text &&
        !IS_ANY(domain, "all", "node", "edge", "graph", "graphml", "hyperedge", "port", "endpoint"))
        return fail(r, err, "the key is for \"%s\", which is no part of GraphML",
                    hubtail_cell_excerpt(domain).text);
    graphml_key *key = &r->keys[r->num_keys++];
    *key = (graphml_key){copy_name(id), .type = type_named(hubtail_xml_value(tag, "attr.type"))};
    r->key = key;
    if (key->type == UNREAD)
        return HUBTAIL_OK;
    g_autofree char *called = copy_name(name.text ? name : id);
    if (!domain.text || IS_ANY(domain, "all", "node"))
        key->attributes[true] = hubtail_builder_node_attribute(r->builder, called);
    return !domain.text || IS_ANY(domain, "all", "edge")
               ? hubtail_attribute_find(r->table, called, &key->attributes[false], err)
               : HUBTAIL_OK;
}

static hubtail_status start_graph(graphml_reader *r, const hubtail_xml_tag *tag, hubtail_error *err)
{
    if (r->has_graph)
        return fail(r, err,
                    "a second or nested graph starts here; save one flat graph in each file");
    r->has_graph = true;
    r->directed = hubtail_cell_equals(hubtail_xml_value(tag, "edgedefault"), "directed");
    return HUBTAIL_OK;
}

static hubtail_status start_node(graphml_reader *r, const hubtail_xml_tag *tag, hubtail_error *err)
{
    const hubtail_cell id = hubtail_xml_value(tag, "id");
    if (!id.text)
        return fail(r, err, "the node has no id");
    hubtail_status status = hubtail_builder_add_node(r->builder, err);
    return status == HUBTAIL_OK ? hubtail_builder_put_id(r->builder, HUBTAIL_NODE_ID, id, err)
                                : status;
}

static hubtail_status start_edge(graphml_reader *r, const hubtail_xml_tag *tag, hubtail_error *err)
{
    const hubtail_cell source = hubtail_xml_value(tag, "source"),
                       target = hubtail_xml_value(tag, "target"),
                       directed = hubtail_xml_value(tag, "directed");
    if (!source.text || !target.text)
        return fail(r, err, "the edge has no %s", source.text ? "target" : "source");
    r->has_edges[directed.text ? *directed.text == 't' || *directed.text == '1' : r->directed] =
        true;
    if (r->has_edges[false] && r->has_edges[true])
        return fail(r, err,
                    "this edge's direction is not that of those above; make all edges directed, "
                    "or none");
    hubtail_status status = hubtail_builder_add_edge(r->builder, err);
    for (size_t i = 0; i < tag->num_attributes && status == HUBTAIL_OK; i++) {
        const hubtail_xml_attribute *a = &tag->attributes[i]; /* new nodes come in this order */
        if (hubtail_cell_equals(a->name, "source"))
            status = hubtail_builder_put_id(r->builder, HUBTAIL_SOURCE_ID, a->value, err);
        else if (hubtail_cell_equals(a->name, "target"))
            status = hubtail_builder_put_id(r->builder, HUBTAIL_TARGET_ID, a->value, err);
        else if (hubtail_cell_equals(a->name, "id"))
            status = hubtail_builder_put_value(r->builder, false, &r->edge_ids, a->value, err);
    }
    return status;
}

/* NULL if the data have no use. */
static const graphml_key *key_of_data(const graphml_reader *r, const hubtail_xml_tag *tag,
                                      bool of_node)
{
    const hubtail_cell id = hubtail_xml_value(tag, "key");
    for (size_t i = 0; i < r->num_keys && id.text; i++)
        if (r->keys[i].attributes[of_node] && is_copy(r->keys[i].id, id))
            return &r->keys[i];
    return NULL;
}

static element_kind kind_within(element_kind outer, hubtail_cell name)
{
    if (outer == GRAPH && hubtail_cell_equals(name, "edge"))
        return EDGE;
    if (outer == GRAPH && hubtail_cell_equals(name, "node"))
        return NODE;
    if ((outer == NODE || outer == EDGE) && hubtail_cell_equals(name, "data"))
        return DATA;
    if (outer == ROOT && hubtail_cell_equals(name, "key"))
        return KEY;
    if (outer == KEY && hubtail_cell_equals(name, "default"))
        return DEFAULT;
    if (outer == DOCUMENT)
        return hubtail_cell_equals(name, "graphml") ? ROOT : OTHER;
    bool holds_graphs = outer == ROOT || outer == GRAPH || outer == NODE || outer == EDGE;
    return holds_graphs && hubtail_cell_equals(name, "graph") ? GRAPH : OTHER;
}

static hubtail_status on_start(void *reader, const hubtail_xml_tag *tag, hubtail_error *err)
{
    graphml_reader *r = reader;
    const element_kind outer = r->open[r->depth];
    const hubtail_cell name = local_name(r, tag->name);
    element_kind kind = kind_within(outer, name);
    if (kind == DATA && !(r->key = key_of_data(r, tag, outer == NODE)))
        kind = OTHER;
    r->open[++r->depth] = kind;
    if (outer == GRAPH && hubtail_cell_equals(name, "hyperedge"))
        return fail(r, err,
                    "a hyperedge is not an edge between two nodes; save the network as a "
                    "bipartite one");
    return kind == EDGE    ? start_edge(r, tag, err)
           : kind == NODE  ? start_node(r, tag, err)
           : kind == KEY   ? start_key(r, tag, err)
           : kind == GRAPH ? start_graph(r, tag, err)
                           : HUBTAIL_OK;
}

static hubtail_status on_text(void *reader, hubtail_cell text, hubtail_error *err)
{
    graphml_reader *r = reader;
    if (r->open[r->depth] != DATA && r->open[r->depth] != DEFAULT)
        return HUBTAIL_OK;
    size_t size = r->text_size + text.length;
    if (size > HUBTAIL_MAX_TOKEN_BYTES)
        return hubtail_graph_file_refuse(r->table, HUBTAIL_TOO_LONG, err);
    if (!hubtail_reserve(&r->text, &r->text_capacity, size + MARGIN, 1))
        return hubtail_table_no_memory(r->table, err);
    memcpy(r->text + r->text_size, text.text, text.length);
    memset(r->text + size, 0, MARGIN);
    r->text_size = size;
    return HUBTAIL_OK;
}

static hubtail_cell trimmed(hubtail_cell cell)
{
    for (; cell.length && g_ascii_isspace(*cell.text); cell.length--)
        cell.text++;
    while (cell.length && g_ascii_isspace(cell.text[cell.length - 1]))
        cell.length--;
    return cell;
}

static bool respell_boolean(hubtail_cell *cell)
{
    uint64_t number = hubtail_cell_is(*cell, "true") || hubtail_cell_is(*cell, "yes");
    if (!number && !hubtail_cell_is(*cell, "false") && !hubtail_cell_is(*cell, "no") &&
        !hubtail_parse_digits(cell->text, cell->length, &number))
        return false;
    *cell = hubtail_cell_of(number ? "1" : "0");
    return true;
}

/* The text so far, as a table would hold it. An empty one leaves the default. */
static hubtail_status take_value(graphml_reader *r, hubtail_cell *value, hubtail_number_text *room,
                                 hubtail_error *err)
{
    const value_type type = r->key->type;
    *value = (hubtail_cell){.text = r->text_size ? r->text : "", .length = r->text_size};
    r->text_size = 0;
    if (type != NUMBER && type != BOOLEAN)
        return HUBTAIL_OK;
    *value = trimmed(*value);
    if (!value->length ||
        (type == NUMBER ? hubtail_respell_number(value, room) : respell_boolean(value)))
        return HUBTAIL_OK;
    return fail(r, err, "\"%s\" is not %s, as the type of the key \"%s\" requires",
                hubtail_cell_excerpt(*value).text, type == NUMBER ? "a number" : "true or false",
                hubtail_cell_excerpt(hubtail_cell_of(r->key->id)).text);
}

static hubtail_status set_default(const graphml_key *key, hubtail_cell value, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < G_N_ELEMENTS(key->attributes) && status == HUBTAIL_OK; i++)
        if (key->attributes[i])
            status = hubtail_attribute_set_fallback(key->attributes[i], value, err);
    return status;
}

static hubtail_status on_end(void *reader, hubtail_error *err)
{
    graphml_reader *r = reader;
    const element_kind kind = r->open[r->depth--];
    if (kind != DATA && kind != DEFAULT)
        return HUBTAIL_OK;
    hubtail_number_text room;
    hubtail_cell value;
    hubtail_status status = take_value(r, &value, &room, err);
    if (status != HUBTAIL_OK)
        return status;
    const bool of_node = r->open[r->depth] == NODE;
    return kind == DEFAULT ? set_default(r->key, value, err)
                           : hubtail_builder_put_value(r->builder, of_node,
                                                       r->key->attributes[of_node], value, err);
}

/* The edges' own ids are their last attribute, unless a key has taken the name. */
static hubtail_status add_edge_ids(graphml_reader *r, hubtail_error *err)
{
    const size_t known = r->table->format.graph->num_attributes;
    if (!r->edge_ids.count || known == HUBTAIL_MAX_ATTRIBUTES)
        return HUBTAIL_OK;
    hubtail_attribute *attribute;
    hubtail_status status = hubtail_attribute_find(r->table, "id", &attribute, err);
    if (r->table->format.graph->num_attributes > known) {
        r->edge_ids.name = attribute->name;
        *attribute = r->edge_ids;
        r->edge_ids = (hubtail_attribute){0};
    }
    return status;
}

static hubtail_status finish(graphml_reader *r, hubtail_error *err)
{
    if (!r->has_graph)
        return hubtail_table_fail(r->table, 0, err, "this GraphML has no graph");
    bool directed = r->has_edges[true] || (r->directed && !r->has_edges[false]);
    r->table->format.direction = directed ? HUBTAIL_DIRECTED : HUBTAIL_UNDIRECTED;
    hubtail_status status = add_edge_ids(r, err);
    for (size_t i = 0; i < r->num_keys && status == HUBTAIL_OK; i++)
        if (r->keys[i].type == BOOLEAN)
            status = set_default(&r->keys[i], hubtail_cell_of("0"), err);
    return status == HUBTAIL_OK ? hubtail_builder_finish(r->builder, err) : status;
}

hubtail_status hubtail_read_graphml(hubtail_table *t, hubtail_error *err)
{
    graphml_reader r = {t, .builder = hubtail_builder_new(t)};
    const hubtail_xml_handlers handlers = {on_start, on_text, on_end, &r};
    hubtail_status status =
        r.builder ? hubtail_xml_read(t, &handlers, err) : hubtail_table_no_memory(t, err);
    if (status == HUBTAIL_OK)
        status = finish(&r, err);
    hubtail_builder_free(r.builder);
    hubtail_attribute_clear(&r.edge_ids);
    for (size_t i = 0; i < r.num_keys; i++)
        g_free(r.keys[i].id);
    g_free(r.root_namespace);
    free(r.text);
    return status;
}
