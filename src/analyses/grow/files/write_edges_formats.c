#include "analyses/grow/files/write_edges.h"

#include <inttypes.h>
#include <string.h>

#include "analyses/grow/report/report.h"
#include "core/error.h"
#include "io/write/file_name.h"

#define KNOWN "csv, tsv, mtx, graphml or npy, with .gz after it for gzip"

static void csv_head(GString *text, const hubtail_grow_options *settled,
                     G_GNUC_UNUSED uint64_t edges)
{
    g_string_append(text, settled->shard ? "" : "source,target\n");
}

static void tsv_head(GString *text, const hubtail_grow_options *settled,
                     G_GNUC_UNUSED uint64_t edges)
{
    g_string_append(text, settled->shard ? "" : "source\ttarget\n");
}

static void matrix_head(GString *text, const hubtail_grow_options *settled, uint64_t edges)
{
    g_string_append_printf(text, "%%%%MatrixMarket matrix coordinate pattern %s\n%% ",
                           settled->directed ? "general" : "symmetric");
    hubtail_append_provenance(text, settled);
    g_string_append_printf(text, "\n%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", settled->nodes,
                           settled->nodes, edges);
}

static void graphml_head(GString *text, const hubtail_grow_options *settled,
                         G_GNUC_UNUSED uint64_t edges)
{
    g_string_append(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!-- ");
    hubtail_append_provenance(text, settled);
    g_string_append_printf(text,
                           " -->\n<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
                           "<graph edgedefault=\"%s\">\n",
                           settled->directed ? "directed" : "undirected");
}

/* Version 1.0: a signature, the length of what follows, and a dictionary padded to 128 bytes. */
static void npy_head(GString *text, const hubtail_grow_options *settled, uint64_t edges)
{
    static const char start[] = "\x93NUMPY\x01\x00\x76\x00";
    g_autofree char *dictionary = g_strdup_printf(
        "{'descr': '%ci%zu', 'fortran_order': False, 'shape': (%" PRIu64 ", 2), }",
        G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', hubtail_binary_id_bytes(settled), edges);
    g_string_append_len(text, start, sizeof start - 1);
    g_string_append_printf(text, "%-*s\n", 0x76 - 1, dictionary);
}

const hubtail_edge_syntax HUBTAIL_EDGE_SYNTAX[HUBTAIL_NUM_EDGE_FORMATS] = {
    [HUBTAIL_EDGES_CSV] = {"csv", csv_head, .line = {"", ",", "\n", 0, false}},
    [HUBTAIL_EDGES_TSV] = {"tsv", tsv_head, .line = {"", "\t", "\n", 0, false}},
    [HUBTAIL_EDGES_MTX] = {"mtx", matrix_head, .counted = true, .line = {"", " ", "\n", 1, true}},
    [HUBTAIL_EDGES_GRAPHML] = {"graphml", graphml_head,
                               .line = {"<edge source=\"", "\" target=\"", "\"/>\n", 0, false},
                               .before_node = "<node id=\"", .after_node = "\"/>\n",
                               .foot = "</graph>\n</graphml>\n"},
    [HUBTAIL_EDGES_NPY] = {"npy", npy_head, .counted = true},
};

/* Cuts ".gz" off the name. */
static bool take_gzip(char *name)
{
    bool gzip = hubtail_names_gzip(name);
    if (gzip)
        name[strlen(name) - strlen(".gz")] = '\0';
    return gzip;
}

/* HUBTAIL_NUM_EDGE_FORMATS if there is none of this name. */
static hubtail_edge_format format_named(const char *name)
{
    hubtail_edge_format format = 0;
    while (format < HUBTAIL_NUM_EDGE_FORMATS && strcmp(name, HUBTAIL_EDGE_SYNTAX[format].name) != 0)
        format++;
    return format;
}

hubtail_status hubtail_edge_file_choose(const char *path, const char *name, hubtail_edge_file *file,
                                        hubtail_error *err)
{
    g_autofree char *base = g_path_get_basename(path ? path : "-");
    g_autofree char *lower = g_ascii_strdown(base, -1);
    g_autofree char *asked = g_ascii_strdown(name ? name : "csv", -1);
    bool path_gzip = take_gzip(lower), asked_gzip = take_gzip(asked);
    const char *dot = strrchr(lower, '.');
    hubtail_edge_format by_path = format_named(dot ? dot + 1 : ""), by_name = format_named(asked);
    bool known = by_path < HUBTAIL_NUM_EDGE_FORMATS;
    if (by_name == HUBTAIL_NUM_EDGE_FORMATS)
        return hubtail_fail(err, HUBTAIL_EINVAL, "unknown format '%s': use " KNOWN, name);
    if (!name && dot && !known)
        return hubtail_fail(
            err, HUBTAIL_EINVAL,
            "the extension of '%s' names no format: use " KNOWN ", or give --format", base);
    if (name && known && (by_name != by_path || asked_gzip > path_gzip))
        return hubtail_fail(err, HUBTAIL_EINVAL, "the format %s does not go with the name '%s'",
                            name, base);
    *file = (hubtail_edge_file){known ? by_path : by_name, path_gzip || asked_gzip};
    return HUBTAIL_OK;
}
