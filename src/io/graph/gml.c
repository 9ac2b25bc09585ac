/* GML: keys, each with a value or a list in brackets. Its standard wants ids that are integers of
 * 32 bits and text in quotes, but Gephi, for one, keeps to neither. */
#include <glib.h>

#include "io/graph/gml_tokens.h"
#include "io/graph/graph_builder.h"

enum { LONGEST_KEY = 255, FIRST_ATTRIBUTE_COLUMN = 2 };

static const char *const ID_KEYS[] = {
    [HUBTAIL_SOURCE_ID] = "source", [HUBTAIL_TARGET_ID] = "target", [HUBTAIL_NODE_ID] = "id"};

typedef enum { WHOLE_FILE, GRAPH, NODE, EDGE, OTHER } list_kind;

typedef struct {
    list_kind kind;
    unsigned depth;
    uint64_t line;
    bool has_id[G_N_ELEMENTS(ID_KEYS)];
} gml_list;

typedef struct {
    hubtail_table *table;
    hubtail_graph_builder *builder;
    size_t used;
    hubtail_gml_token token;
    char key_text[LONGEST_KEY + 1];
    hubtail_cell key;
    bool has_graph;
    size_t value_column; /* of the edges' `value`, or 0 */
    bool value_is_text;
} gml_reader;

static hubtail_status take_key(gml_reader *r, hubtail_error *err)
{
    const hubtail_cell word = r->token.text;
    bool valid =
        r->token.kind == HUBTAIL_GML_WORD && (g_ascii_isalpha(*word.text) || *word.text == '_');
    r->key = (hubtail_cell){.text = r->key_text, .length = MIN(word.length, LONGEST_KEY)};
    for (size_t i = 0; i < r->key.length; i++) {
        char c = word.text[i];
        bool plain = g_ascii_isalnum(c) || c & 0x80;
        valid &= plain || strchr("_-.:", c);
        r->key_text[i] = plain ? c : '_';
    }
    r->key_text[r->key.length] = '\0';
    if (!valid)
        return hubtail_table_fail(r->table, r->table->line, err,
                                  "\"%s\" stands where GML needs a key; a value, a quote or a "
                                  "bracket may be missing before it",
                                  hubtail_cell_excerpt(word).text);
    return HUBTAIL_OK;
}

static bool key_is(const gml_reader *r, const char *word)
{
    return hubtail_cell_equals(r->key, word);
}

/* What a list under the key would be. */
static list_kind kind_within(const gml_reader *r, list_kind outer)
{
    if (outer == GRAPH)
        return key_is(r, "edge") ? EDGE : key_is(r, "node") ? NODE : OTHER;
    return outer == WHOLE_FILE && key_is(r, "graph") ? GRAPH : OTHER;
}

static bool is_id_key(const gml_reader *r, list_kind kind, hubtail_id_role *role)
{
    *role = kind == NODE          ? HUBTAIL_NODE_ID
            : key_is(r, "target") ? HUBTAIL_TARGET_ID
                                  : HUBTAIL_SOURCE_ID;
    return (kind == NODE || kind == EDGE) && strcmp(r->key_text, ID_KEYS[*role]) == 0;
}

static hubtail_status take_id(gml_reader *r, gml_list *list, hubtail_id_role role,
                              hubtail_error *err)
{
    if (list->has_id[role] || r->token.kind == HUBTAIL_GML_OPEN)
        return hubtail_table_fail(r->table, r->table->line, err, "the %s has more than one %s",
                                  list->kind == NODE ? "node" : "edge", ID_KEYS[role]);
    list->has_id[role] = true;
    return hubtail_builder_put_id(r->builder, role, r->token.text, err);
}

static hubtail_status take_attribute(gml_reader *r, bool of_node, hubtail_error *err)
{
    hubtail_attribute *attribute =
        of_node ? hubtail_builder_node_attribute(r->builder, r->key_text) : NULL;
    hubtail_status status =
        of_node ? HUBTAIL_OK : hubtail_attribute_find(r->table, r->key_text, &attribute, err);
    if (!attribute)
        return status;
    hubtail_number_text room;
    hubtail_cell value = r->token.text;
    bool numeric = r->token.kind == HUBTAIL_GML_WORD && hubtail_respell_number(&value, &room);
    if (!of_node && key_is(r, "value")) {
        r->value_column = FIRST_ATTRIBUTE_COLUMN + (attribute - r->table->format.graph->attributes);
        r->value_is_text |= !numeric;
    }
    return hubtail_builder_put_value(r->builder, of_node, attribute, value, err);
}

static void take_direction(gml_reader *r)
{
    const hubtail_cell value = r->token.text;
    bool directed = g_ascii_strtod(value.text, NULL) != 0 || hubtail_cell_is(value, "true");
    r->table->format.direction = directed ? HUBTAIL_DIRECTED : HUBTAIL_UNDIRECTED;
}

static hubtail_status start_list(gml_reader *r, const gml_list *list, hubtail_error *err)
{
    if (list->depth > HUBTAIL_MAX_NESTING)
        return hubtail_graph_file_refuse(r->table, HUBTAIL_TOO_DEEP, err);
    if (list->kind == GRAPH && r->has_graph)
        return hubtail_table_fail(r->table, list->line, err,
                                  "a second graph starts here; save each in a file of its own");
    r->has_graph |= list->kind == GRAPH;
    return list->kind == NODE   ? hubtail_builder_add_node(r->builder, err)
           : list->kind == EDGE ? hubtail_builder_add_edge(r->builder, err)
                                : HUBTAIL_OK;
}

static hubtail_status end_list(const gml_reader *r, const gml_list *list, hubtail_error *err)
{
    if (list->kind == WHOLE_FILE && r->token.kind == HUBTAIL_GML_CLOSE)
        return hubtail_table_fail(r->table, r->table->line, err, "this ] closes no list");
    if (list->kind != WHOLE_FILE && r->token.kind == HUBTAIL_GML_END)
        return hubtail_table_fail(r->table, list->line, err,
                                  "this [ is never closed; the file may be cut short");
    for (size_t end = 0; end < 2 && list->kind == EDGE; end++)
        if (!list->has_id[end])
            return hubtail_table_fail(r->table, list->line, err, "the edge has no %s",
                                      ID_KEYS[end]);
    return HUBTAIL_OK;
}

static hubtail_status read_list(gml_reader *r, list_kind kind, unsigned depth, hubtail_error *err);

static hubtail_status read_value(gml_reader *r, gml_list *list, hubtail_error *err)
{
    const uint64_t line = r->table->line;
    hubtail_status status = hubtail_gml_next(r->table, &r->used, &r->token, err);
    if (status != HUBTAIL_OK)
        return status;
    if (r->token.kind == HUBTAIL_GML_END || r->token.kind == HUBTAIL_GML_CLOSE)
        return hubtail_table_fail(r->table, line, err, "the key \"%s\" has no value",
                                  hubtail_cell_excerpt(r->key).text);
    hubtail_id_role role;
    if (is_id_key(r, list->kind, &role))
        return take_id(r, list, role, err);
    const list_kind inner = kind_within(r, list->kind);
    if (r->token.kind == HUBTAIL_GML_OPEN)
        return read_list(r, inner, list->depth + 1, err);
    if (inner != OTHER)
        return hubtail_table_fail(r->table, line, err, "\"%s\" needs a list in brackets",
                                  r->key_text);
    if (list->kind == GRAPH && key_is(r, "directed"))
        take_direction(r);
    return list->kind == NODE || list->kind == EDGE ? take_attribute(r, list->kind == NODE, err)
                                                    : HUBTAIL_OK;
}

static hubtail_status read_list(gml_reader *r, list_kind kind, unsigned depth, hubtail_error *err)
{
    gml_list list = {kind, depth, .line = r->table->line};
    hubtail_status status = start_list(r, &list, err);
    while (status == HUBTAIL_OK &&
           (status = hubtail_gml_next(r->table, &r->used, &r->token, err)) == HUBTAIL_OK) {
        if (r->token.kind == HUBTAIL_GML_END || r->token.kind == HUBTAIL_GML_CLOSE)
            return end_list(r, &list, err);
        status = take_key(r, err);
        if (status == HUBTAIL_OK)
            status = read_value(r, &list, err);
    }
    return status;
}

hubtail_status hubtail_read_gml(hubtail_table *t, hubtail_error *err)
{
    gml_reader r = {t, .builder = hubtail_builder_new(t)};
    t->format.direction = HUBTAIL_UNDIRECTED;
    hubtail_status status =
        r.builder ? read_list(&r, WHOLE_FILE, 0, err) : hubtail_table_no_memory(t, err);
    if (status == HUBTAIL_OK)
        status = hubtail_builder_finish(r.builder, err);
    hubtail_builder_free(r.builder);
    t->format.weight_column = r.value_is_text ? 0 : r.value_column;
    return status;
}
