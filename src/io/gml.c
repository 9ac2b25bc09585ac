/* GML, checked against the limits before igraph parses it. */
#include "io/graph_file.h"

#include <glib.h>

#define BLANKS " \t\r\n"

typedef struct {
    char *body; /* after the bracket that opens the graph */
    size_t depth, graphs;
    bool in_graph, directed;
    GHashTable *keys; /* igraph keeps a full column for each */
} gml_scan;

static void note_key(gml_scan *scan, char *key, size_t length)
{
    char *value = key + length + strspn(key + length, BLANKS), next = key[length];
    key[length] = '\0';
    if (scan->depth == 0) {
        scan->in_graph = strcmp(key, "graph") == 0 && (next == '[' || *value == '[');
        if (scan->in_graph && scan->graphs++ == 0)
            scan->body = value + 1;
    } else if (scan->in_graph && scan->depth == 1 && strcmp(key, "directed") == 0) {
        scan->directed = g_ascii_strtod(value + (*value == '"'), NULL) != 0;
        *key = 'x'; /* igraph gets another */
    } else if (scan->depth <= 2 && !g_hash_table_contains(scan->keys, key)) {
        g_hash_table_add(scan->keys, g_strdup(key));
    }
    key[length] = next;
}

/* Returns the end of the token. */
static char *scan_token(gml_scan *scan, char *at)
{
    if (*at == '"') {
        char *close = strchrnul(at + 1, '"');
        return close + (*close == '"');
    }
    if (*at == '#')
        return at + strcspn(at, "\r\n");
    scan->depth += *at == '[';
    scan->depth -= *at == ']' && scan->depth;
    size_t length = strcspn(at, BLANKS "[]\"");
    if (g_ascii_isalpha(*at) || *at == '_')
        note_key(scan, at, length);
    return at + MAX(length, 1);
}

hubtail_status hubtail_read_gml(hubtail_table *t, char *text, const hubtail_run *run,
                                hubtail_error *err)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gml_scan scan = {.keys = keys};
    char *at = text;
    while (*(at += strspn(at, BLANKS))) {
        at = scan_token(&scan, at);
        bool deep = scan.depth > HUBTAIL_MAX_NESTING;
        if (deep || g_hash_table_size(keys) > HUBTAIL_MAX_ATTRIBUTES)
            return hubtail_graph_file_refuse(t, hubtail_line_number(text, at), deep, err);
    }
    if (scan.graphs != 1)
        return hubtail_table_fail(t, 0, err, "it holds %zu graphs; save each in a file of its own",
                                  scan.graphs);
    t->format.direction = scan.directed ? HUBTAIL_DIRECTED : HUBTAIL_UNDIRECTED;
    static const char directed[] = " directed 1 ";
    const hubtail_igraph_text parts = {.parts = {{text, scan.body - text},
                                                 {directed, sizeof directed - 1},
                                                 {scan.body, at - scan.body}}};
    return hubtail_igraph_read(t, parts, run, err);
}
