/* GraphML, checked before igraph parses it: for the limits, for entities, and for what igraph would
 * pass over in silence. */
#include "io/graph_file.h"

#include <glib.h>

#define BLANKS " \t\r\n"

typedef struct {
    char *graph; /* after the name in its tag */
    size_t depth, keys;
    bool directed;
} xml_scan;

static void blank_out(char *from, const char *to)
{
    for (; from < to; from++)
        *from = hubtail_is_line_end(*from) ? *from : ' ';
}

static char *past(char *at, const char *end)
{
    char *found = strstr(at, end);
    return found ? found + strlen(end) : at + strlen(at);
}

/* Whatever its prefix. */
static bool is_named(const char *name, size_t length, const char *word)
{
    const char *colon = memchr(name, ':', length), *local = colon ? colon + 1 : name;
    return (size_t)(name + length - local) == strlen(word) && g_str_has_prefix(local, word);
}

/* Returns the end of the tag's attributes, and the last with this name in *found. */
static char *scan_attributes(char *at, const char *wanted, char **found, const char **value)
{
    for (;;) {
        char *name = at + strspn(at, BLANKS);
        at = name + strcspn(name, "\"'>");
        if (*at != '"' && *at != '\'')
            return at;
        if (g_str_has_prefix(name, wanted) && strchr("=" BLANKS, name[strlen(wanted)])) {
            *found = name;
            *value = at + 1;
        }
        at = strchrnul(at + 1, *at);
        at += *at != '\0';
    }
}

/* This and the next move *at past the markup, and return what is wrong with it, or NULL. */
static const char *scan_element(xml_scan *scan, char **at)
{
    char *name = *at + 1, *attribute = NULL;
    const char *value = "";
    size_t length = strcspn(name, BLANKS "/>");
    bool graph = is_named(name, length, "graph");
    *at = scan_attributes(name + length, graph ? "edgedefault" : "directed", &attribute, &value);
    scan->depth += (*at)[-1] != '/';
    scan->keys += is_named(name, length, "key");
    if (graph && scan->graph)
        return "a second or nested graph starts here; save one flat graph in each file";
    if (graph) {
        scan->graph = name + length;
        scan->directed = g_str_has_prefix(value, "directed");
        if (attribute) /* igraph gets another */
            blank_out(attribute, strchrnul(value, value[-1]) + (**at != '\0'));
    }
    if (attribute && is_named(name, length, "edge") &&
        (*value == 't' || *value == '1') != scan->directed)
        return "this edge's direction is not the graph's; make all edges directed, or none";
    return is_named(name, length, "hyperedge") ? "a hyperedge is not an edge between two nodes; "
                                                 "save the network as a bipartite one"
                                               : NULL;
}

static const char *scan_markup(xml_scan *scan, char **at)
{
    char *start = *at;
    if (start[1] == '/') {
        scan->depth -= scan->depth > 0;
        ++*at;
    } else if (start[1] == '?') {
        *at = past(start, "?>");
    } else if (start[1] != '!') {
        return scan_element(scan, at);
    } else if (g_str_has_prefix(start, "<!--")) {
        *at = past(start + 4, "-->");
    } else if (g_str_has_prefix(start, "<![CDATA[")) {
        *at = past(start, "]]>");
    } else { /* the parser never sees a document type, and so has nothing to fetch or expand */
        *at = past(start, ">");
        if (memchr(start, '[', *at - start))
            return "entities and other declarations are not read; remove the DOCTYPE";
        blank_out(start, *at);
    }
    return NULL;
}

static hubtail_status scan_text(const hubtail_table *t, char *text, xml_scan *scan,
                                hubtail_error *err)
{
    for (char *at = text, *start; (start = at = strchr(at, '<'));) {
        const char *fault = scan_markup(scan, &at);
        if (fault)
            return hubtail_table_fail(t, hubtail_line_number(text, start), err, "%s", fault);
        bool deep = scan->depth > HUBTAIL_MAX_NESTING;
        if (deep || scan->keys > HUBTAIL_MAX_ATTRIBUTES)
            return hubtail_graph_file_refuse(t, hubtail_line_number(text, start), deep, err);
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_read_graphml(hubtail_table *t, char *text, const hubtail_run *run,
                                    hubtail_error *err)
{
    /* The text is decoded already, so its own declaration may be wrong. */
    char *first = text + strspn(text, BLANKS);
    if (g_str_has_prefix(first, "<?xml"))
        blank_out(first, past(first, "?>"));
    xml_scan scan = {0};
    hubtail_status status = scan_text(t, text, &scan, err);
    if (status != HUBTAIL_OK)
        return status;
    if (!scan.graph)
        return hubtail_table_fail(t, 0, err, "this GraphML has no graph");
    t->format.direction = scan.directed ? HUBTAIL_DIRECTED : HUBTAIL_UNDIRECTED;
    const char *declaration = g_utf8_validate(text, -1, NULL)
                                  ? "<?xml version='1.0' encoding='UTF-8'?>"
                                  : "<?xml version='1.0' encoding='ISO-8859-1'?>";
    static const char directed[] = " edgedefault='directed' ";
    const hubtail_igraph_text parts = {.parts = {{declaration, strlen(declaration)},
                                                 {text, scan.graph - text},
                                                 {directed, sizeof directed - 1},
                                                 {scan.graph, strlen(scan.graph)}}};
    return hubtail_igraph_read(t, parts, run, err);
}
