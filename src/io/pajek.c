/* Pajek. igraph knows neither relations nor a mix of arcs and edges, so it gets one section at a
 * time, below a heading of ours. */
#include "io/graph_file.h"

#include <glib.h>
#include <inttypes.h>

#include "core/memory.h"

#define BLANKS " \t"

enum { IGRAPH_BYTES_A_NODE = 40 };

typedef struct {
    const char *name, *as_arcs; /* the second is NULL for a section without edges */
    bool directed;
} section_kind;

static const section_kind KINDS[] = {
    {"*vertices", NULL, false},       {"*network", NULL, false},
    {"*arcs", "*arcs", true},         {"*edges", "*arcs", false},
    {"*arcslist", "*arcslist", true}, {"*edgeslist", "*arcslist", false},
    {"*matrix", "*matrix", true},     {"*partition", NULL, false},
    {"*vector", NULL, false},         {"*permutation", NULL, false},
    {"*cluster", NULL, false},        {"*hierarchy", NULL, false}};
static const section_kind *const VERTICES = &KINDS[0], *const NETWORK = &KINDS[1],
                                 *const MATRIX = &KINDS[6];

typedef struct {
    const section_kind *kind; /* NULL if unknown */
    hubtail_cell heading;
    const char *arguments, *body, *end;
    uint64_t line;
    bool filled;
} section;

typedef struct {
    hubtail_table *table;
    const hubtail_run *run;
    uint64_t nodes, first_mode, sections;
    bool sized, arcs;
    GHashTable *relations; /* from a number to its name */
} pajek_reader;

/* Moves on to the next section, and returns whether there is one. */
static bool next_section(const char **at, uint64_t *number, section *s)
{
    *s = (section){0};
    for (; **at; ++*number) {
        const char *start = *at + strspn(*at, BLANKS), *end = start + strcspn(start, "\r\n");
        if (*start == '*' && s->body)
            break;
        s->end = *at = *end ? hubtail_next_line(end) : end;
        s->filled |= s->body && start < end && *start != '%';
        if (*start != '*')
            continue;
        hubtail_cell word = {.text = start, .length = strcspn(start, BLANKS ":\r\n")};
        *s = (section){NULL, word, start + word.length, *at, *at, *number, false};
        for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
            s->kind = hubtail_cell_is(word, KINDS[i].name) ? &KINDS[i] : s->kind;
    }
    return s->body;
}

static hubtail_status read_sizes(pajek_reader *r, const section *s, hubtail_error *err)
{
    g_autofree char *line = g_strndup(s->arguments, strcspn(s->arguments, "%\r\n"));
    char *rest;
    r->sized = true;
    r->nodes = g_ascii_strtoull(g_strchomp(line), &rest, 10);
    r->first_mode = g_ascii_strtoull(rest, &rest, 10);
    if (*rest || !*line || r->first_mode > r->nodes)
        return hubtail_table_fail(r->table, s->line, err,
                                  "*Vertices takes the number of nodes in digits, and for two "
                                  "modes the number in the first");
    return HUBTAIL_OK;
}

/* Finds the sizes and the direction. Each section costs igraph a pass over the nodes. */
static hubtail_status look_over(pajek_reader *r, const char *at, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    section s;
    for (uint64_t line = 1; status == HUBTAIL_OK && next_section(&at, &line, &s);) {
        if (!s.kind)
            return hubtail_table_fail(r->table, s.line, err, "\"%s\" is not a section of Pajek",
                                      hubtail_cell_excerpt(s.heading).text);
        if (s.kind == NETWORK && r->sized)
            return hubtail_table_fail(
                r->table, s.line, err,
                "a second network starts here; save each in a file of its own");
        if (s.kind->as_arcs && !r->sized)
            return hubtail_table_fail(r->table, s.line, err, "the edges come before *Vertices");
        if (s.kind == VERTICES && !r->sized)
            status = read_sizes(r, &s, err);
        r->sections += s.kind->as_arcs && s.filled;
        r->arcs |= s.filled && s.kind->directed && !(s.kind == MATRIX && r->first_mode);
    }
    if (status == HUBTAIL_OK && r->nodes > HUBTAIL_MAX_NODES / MAX(r->sections, 1)) {
        hubtail_table_message(r->table, 0, err,
                              "the nodes that it declares, times its sections of edges, are more "
                              "than the limit of 1e9");
        return HUBTAIL_ELIMIT;
    }
    return status
               ? status
               : hubtail_check_memory((double)r->nodes * IGRAPH_BYTES_A_NODE, r->table->name, err);
}

/* For a heading such as *Arcs :2 "advice", the name that the number first had. Otherwise NULL. */
static const char *relation_of(pajek_reader *r, const section *s)
{
    const char *at = s->arguments + strspn(s->arguments, BLANKS);
    if (*at != ':')
        return NULL;
    at += 1 + strspn(at + 1, BLANKS);
    g_autofree char *number = g_strndup(at, strspn(at, "0123456789"));
    if (!g_hash_table_contains(r->relations, number)) {
        at += strlen(number);
        at += strspn(at, BLANKS "\"");
        size_t length = strcspn(at, "\"\r\n");
        g_hash_table_insert(r->relations, g_strdup(number),
                            length ? g_strndup(at, length) : g_strdup(number));
    }
    return g_hash_table_lookup(r->relations, number);
}

/* igraph would take a matrix that is cut short. */
static hubtail_status check_matrix(const pajek_reader *r, const section *s, hubtail_error *err)
{
    uint64_t entries = 0, rows = r->first_mode ? r->first_mode : r->nodes;
    for (const char *at = s->body; (at += strspn(at, BLANKS "\r\n")) < s->end;) {
        entries += *at != '%';
        at += strcspn(at, *at == '%' ? "\r\n" : BLANKS "\r\n");
    }
    if (entries != rows * (r->nodes - r->first_mode))
        return hubtail_table_fail(r->table, s->line, err,
                                  "the %" PRIu64 " by %" PRIu64 " matrix has %" PRIu64 " entries",
                                  rows, r->nodes - r->first_mode, entries);
    return HUBTAIL_OK;
}

static hubtail_status read_section(pajek_reader *r, const section *s, bool reversed,
                                   hubtail_error *err)
{
    hubtail_edges *edges = &r->table->format.graph->edges;
    g_autoptr(GString) heading = g_string_new(NULL);
    g_string_printf(heading, "*vertices %" PRIu64, r->nodes);
    if (s->kind == MATRIX && r->first_mode)
        g_string_append_printf(heading, " %" PRIu64, r->first_mode);
    g_string_append_printf(heading, "\n%s\n", s->kind->as_arcs);
    const hubtail_igraph_text text = {
        {{heading->str, heading->len}, {s->body, s->end - s->body}, {"\n", 1}}, s->line - 2};
    size_t first = edges->count;
    hubtail_status status = hubtail_igraph_read(r->table, text, r->run, err);
    const char *relation = relation_of(r, s);
    hubtail_attribute *layer = NULL;
    if (status == HUBTAIL_OK && relation)
        status = hubtail_attribute_find(r->table, "layer", &layer, err);
    for (size_t i = first; i < edges->count && status == HUBTAIL_OK; i++) {
        uint32_t *ends = edges->ends + 2 * i, source = ends[reversed], target = ends[!reversed];
        if (r->first_mode && (source < r->first_mode) == (target < r->first_mode))
            return hubtail_table_fail(r->table, s->line, err,
                                      "an edge of this section joins %" PRIu32 " and %" PRIu32
                                      ", which are in the same mode",
                                      source + 1, target + 1);
        ends[0] = source;
        ends[1] = target;
        if (layer && layer->count <= i)
            status = hubtail_attribute_put(layer, i, relation, err);
    }
    return status;
}

static hubtail_status set_modes(const pajek_reader *r, hubtail_error *err)
{
    uint8_t *sides = hubtail_allocate_zeros(r->nodes, sizeof *sides);
    if (!sides)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %" PRIu64 " nodes", r->nodes);
    memset(sides + r->first_mode, 1, r->nodes - r->first_mode);
    r->table->format.graph->sides = sides;
    return HUBTAIL_OK;
}

hubtail_status hubtail_read_pajek(hubtail_table *t, const char *text, const hubtail_run *run,
                                  hubtail_error *err)
{
    g_autoptr(GHashTable) relations =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    pajek_reader r = {t, run, .relations = relations};
    hubtail_status status = look_over(&r, text, err);
    section s;
    for (uint64_t line = 1; status == HUBTAIL_OK && next_section(&text, &line, &s);) {
        if (!s.kind->as_arcs || !s.filled)
            continue;
        if (s.kind == MATRIX)
            status = check_matrix(&r, &s, err);
        if (status == HUBTAIL_OK)
            status = read_section(&r, &s, false, err);
        if (status == HUBTAIL_OK && r.arcs && !s.kind->directed) /* an arc each way */
            status = read_section(&r, &s, true, err);
    }
    t->format.graph->edges.nodes = r.nodes;
    t->format.first_id = 1;
    t->format.direction = r.arcs ? HUBTAIL_DIRECTED : HUBTAIL_UNDIRECTED;
    return status == HUBTAIL_OK && r.first_mode ? set_modes(&r, err) : status;
}
