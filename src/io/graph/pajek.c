/* Pajek. Its text is held whole, since an arc anywhere in it changes what every edge means. */
#include "io/graph/graph_file.h"

#include <glib.h>
#include <inttypes.h>

#include "core/memory.h"
#include "core/parallel.h"
#include "io/values/number.h"

#define BLANKS " \t"

enum { BYTES_A_NODE = 24, MAX_RELATION = 100000, LINES_A_REPORT = 4096 };

typedef struct {
    const char *name;
    enum { NO_EDGES, PAIRS, LISTS, ENTRIES } form;
    bool directed;
} section_kind;

static const section_kind KINDS[] = {
    {"*vertices", NO_EDGES, false}, {"*network", NO_EDGES, false},
    {"*arcs", PAIRS, true},         {"*edges", PAIRS, false},
    {"*arcslist", LISTS, true},     {"*edgeslist", LISTS, false},
    {"*matrix", ENTRIES, true},     {"*partition", NO_EDGES, false},
    {"*vector", NO_EDGES, false},   {"*permutation", NO_EDGES, false},
    {"*cluster", NO_EDGES, false},  {"*hierarchy", NO_EDGES, false}};
static const section_kind *const VERTICES = &KINDS[0], *const NETWORK = &KINDS[1];

enum { WEIGHT, LAYER, TIME, LABEL, COLOR, NUM_DETAILS };
static const char *const DETAILS[NUM_DETAILS] = {"weight", "layer", "time", "label", "color"};

typedef struct {
    hubtail_table *table;
    uint64_t nodes, first_mode;
    bool sized, arcs;
    GHashTable *relations; /* from a number to its name */
    hubtail_attribute *attributes[NUM_DETAILS];

    /* Where the reading stands. A detail that is empty is missing. */
    const char *at;
    uint64_t line, section_line, entries;
    const section_kind *section; /* NULL above the first */
    hubtail_cell details[NUM_DETAILS];
} pajek_reader;

/* The line's next word without its quotes, which is empty at the end or at a comment. */
static hubtail_cell next_word(pajek_reader *r)
{
    const char *start = r->at + strspn(r->at, BLANKS);
    bool quoted = *start == '"';
    size_t length = *start == '%' ? 0 : strcspn(start + quoted, quoted ? "\"\r\n" : BLANKS "\r\n");
    r->at = start + quoted + length + (quoted && start[1 + length] == '"');
    return (hubtail_cell){.text = start + quoted, .length = MIN(length, HUBTAIL_MAX_ROW_BYTES)};
}

static bool is_whole(hubtail_cell word, uint64_t *value)
{
    return hubtail_parse_digits(word.text, word.length, value);
}

static hubtail_status read_sizes(pajek_reader *r, hubtail_error *err)
{
    hubtail_cell all = next_word(r), first = next_word(r);
    r->sized = true;
    if (!is_whole(all, &r->nodes) || (first.length && !is_whole(first, &r->first_mode)) ||
        r->first_mode > r->nodes)
        return hubtail_table_fail(r->table, r->line, err,
                                  "*Vertices takes the number of nodes in digits, and for two "
                                  "modes the number in the first");
    hubtail_error name;
    hubtail_set_message(&name, "%s", r->table->name);
    if (r->nodes <= HUBTAIL_MAX_NODES)
        return hubtail_check_memory((double)r->nodes * BYTES_A_NODE, name.marked, err);
    return hubtail_table_refuse(r->table, r->line, err,
                                "%" PRIu64 " nodes are more than the limit of 1e9", r->nodes);
}

/* A relation keeps the name that its number first had: `name`, or without one the number. */
static hubtail_status set_relation(pajek_reader *r, hubtail_cell number, hubtail_cell name,
                                   hubtail_error *err)
{
    uint64_t value;
    if (!is_whole(number, &value) || value > MAX_RELATION)
        return hubtail_table_fail(r->table, r->line, err,
                                  "\"%s\" is not a relation's number, up to the limit of %d",
                                  hubtail_cell_excerpt(number).text, MAX_RELATION);
    void *key = GUINT_TO_POINTER(value); // NOLINT(performance-no-int-to-ptr)
    if (!g_hash_table_contains(r->relations, key))
        g_hash_table_insert(r->relations, key,
                            g_strndup(name.length ? name.text : number.text,
                                      MIN(name.length ? name.length : number.length, 256)));
    const char *known = g_hash_table_lookup(r->relations, key);
    r->details[LAYER] = hubtail_cell_of(known);
    return HUBTAIL_OK;
}

static const section_kind *kind_at(const char *start)
{
    hubtail_cell word = {.text = start, .length = strcspn(start, BLANKS ":\r\n")};
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (hubtail_cell_is(word, KINDS[i].name))
            return &KINDS[i];
    return NULL;
}

static hubtail_status read_heading(pajek_reader *r, hubtail_error *err)
{
    r->section = kind_at(r->at);
    r->section_line = r->line;
    r->entries = r->details[LAYER].length = 0;
    if (!r->section)
        return hubtail_table_fail(r->table, r->line, err, "\"%s\" is not a section of Pajek",
                                  hubtail_cell_excerpt(next_word(r)).text);
    if (r->section == NETWORK && r->sized)
        return hubtail_table_fail(r->table, r->line, err,
                                  "a second network starts here; save each in a file of its own");
    if (r->section->form && !r->sized)
        return hubtail_table_fail(r->table, r->line, err, "the edges come before *Vertices");
    r->at += strlen(r->section->name);
    r->at += strspn(r->at, BLANKS);
    if (r->section == VERTICES && !r->sized)
        return read_sizes(r, err);
    if (!r->section->form || *r->at != ':')
        return HUBTAIL_OK;
    r->at++;
    hubtail_cell number = next_word(r);
    return set_relation(r, number, next_word(r), err);
}

static hubtail_status add_arc(pajek_reader *r, uint64_t source, uint64_t target, hubtail_error *err)
{
    hubtail_edges *edges = &r->table->format.graph->edges;
    hubtail_status status = hubtail_edges_reserve(edges, 1, err);
    for (size_t i = 0; i < NUM_DETAILS && status == HUBTAIL_OK; i++) {
        if (r->details[i].length && !r->attributes[i])
            status = hubtail_attribute_find(r->table, DETAILS[i], &r->attributes[i], err);
        if (r->details[i].length && status == HUBTAIL_OK)
            status = hubtail_attribute_put(r->attributes[i], edges->count, r->details[i], err);
    }
    if (status == HUBTAIL_OK) {
        edges->ends[2 * edges->count] = source - 1;
        edges->ends[2 * edges->count++ + 1] = target - 1;
    }
    return status;
}

/* Among arcs, an edge is an arc each way. */
static hubtail_status add_edge(pajek_reader *r, uint64_t source, uint64_t target,
                               hubtail_error *err)
{
    if (r->first_mode && (source <= r->first_mode) == (target <= r->first_mode))
        return hubtail_table_fail(r->table, r->line, err,
                                  "the edge joins %" PRIu64 " and %" PRIu64
                                  ", which are in the same mode",
                                  source, target);
    hubtail_status status = add_arc(r, source, target, err);
    bool both_ways = r->arcs && !r->section->directed;
    return status == HUBTAIL_OK && both_ways ? add_arc(r, target, source, err) : status;
}

static hubtail_status read_node(const pajek_reader *r, hubtail_cell word, uint64_t *node,
                                hubtail_error *err)
{
    if (is_whole(word, node) && *node - 1 < r->nodes)
        return HUBTAIL_OK;
    return hubtail_table_fail(r->table, r->line, err,
                              "\"%s\" is not the number of a node, from 1 to %" PRIu64,
                              hubtail_cell_excerpt(word).text, r->nodes);
}

/* A weight, and then settings such as c Red, and times such as [3-5,9], whose start counts. */
static void read_details(pajek_reader *r)
{
    hubtail_cell word = next_word(r);
    if (word.length && strchr("0123456789+-.", *word.text)) {
        r->details[WEIGHT] = word;
        word = next_word(r);
    }
    for (; word.length; word = next_word(r))
        if (*word.text == '[' && word.text[-1] != '"')
            r->details[TIME] = (hubtail_cell){.text = word.text + 1,
                                              .length = strspn(word.text + 1, "0123456789")};
        else if (hubtail_cell_is(word, "l") || hubtail_cell_is(word, "c"))
            r->details[hubtail_cell_is(word, "l") ? LABEL : COLOR] = next_word(r);
}

static hubtail_status read_pair(pajek_reader *r, uint64_t source, hubtail_error *err)
{
    uint64_t target;
    hubtail_status status = read_node(r, next_word(r), &target, err);
    read_details(r);
    return status == HUBTAIL_OK ? add_edge(r, source, target, err) : status;
}

static hubtail_status read_list(pajek_reader *r, uint64_t source, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (hubtail_cell word; status == HUBTAIL_OK && (word = next_word(r)).length;) {
        uint64_t target;
        status = read_node(r, word, &target, err);
        if (status == HUBTAIL_OK)
            status = add_edge(r, source, target, err);
    }
    return status;
}

/* "2: 1 5" is in relation 2. */
static hubtail_status read_edges(pajek_reader *r, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    const hubtail_cell number = {.text = r->at, .length = strspn(r->at, "0123456789")};
    if (r->at[number.length] == ':') {
        r->at += number.length + 1;
        status = set_relation(r, number, (hubtail_cell){0}, err);
    }
    uint64_t source;
    if (status == HUBTAIL_OK)
        status = read_node(r, next_word(r), &source, err);
    if (status != HUBTAIL_OK)
        return status;
    return (r->section->form == PAIRS ? read_pair : read_list)(r, source, err);
}

static uint64_t matrix_rows(const pajek_reader *r)
{
    return r->first_mode ? r->first_mode : r->nodes;
}

static hubtail_status read_entries(pajek_reader *r, hubtail_error *err)
{
    const uint64_t columns = r->nodes - r->first_mode;
    hubtail_status status = HUBTAIL_OK;
    for (hubtail_cell word; status == HUBTAIL_OK && (word = next_word(r)).length; r->entries++) {
        double weight;
        if (!hubtail_parse_decimal(word, '.', &weight))
            return hubtail_table_fail(r->table, r->line, err, "\"%s\" is not a number",
                                      hubtail_cell_excerpt(word).text);
        r->details[WEIGHT] = word;
        if (weight != 0 && r->entries < matrix_rows(r) * columns)
            status = add_edge(r, r->entries / columns + 1, r->first_mode + r->entries % columns + 1,
                              err);
    }
    return status;
}

static hubtail_status end_section(const pajek_reader *r, hubtail_error *err)
{
    const uint64_t columns = r->nodes - r->first_mode;
    if (r->entries && r->entries != matrix_rows(r) * columns)
        return hubtail_table_fail(r->table, r->section_line, err,
                                  "the %" PRIu64 " by %" PRIu64 " matrix has %" PRIu64 " entries",
                                  matrix_rows(r), columns, r->entries);
    return HUBTAIL_OK;
}

/* Moves to the start of the next line that is neither blank nor a comment, if there is one. */
static bool next_line(const char **at, uint64_t *line)
{
    do {
        *at += *line ? strcspn(*at, "\r\n") : 0;
        *at = *line && **at ? hubtail_next_line(*at) : *at;
        *at += strspn(*at, BLANKS);
        ++*line;
    } while (**at == '%' || hubtail_is_line_end(**at));
    return **at;
}

/* A matrix of two modes has no direction. */
static bool has_arcs(const pajek_reader *r)
{
    const section_kind *section = NULL;
    const char *at = r->at;
    for (uint64_t line = r->line; next_line(&at, &line);)
        if (*at == '*')
            section = kind_at(at);
        else if (section && section->directed && !(section->form == ENTRIES && r->first_mode))
            return true;
    return false;
}

static hubtail_status read_line(pajek_reader *r, hubtail_error *err)
{
    if (*r->at == '*') {
        bool sized = r->sized;
        hubtail_status status = end_section(r, err);
        if (status == HUBTAIL_OK)
            status = read_heading(r, err);
        if (status == HUBTAIL_OK && r->sized && !sized)
            r->arcs = has_arcs(r);
        return status;
    }
    if (!r->section || !r->section->form)
        return HUBTAIL_OK;
    const hubtail_cell layer = r->details[LAYER];
    hubtail_status status = (r->section->form == ENTRIES ? read_entries : read_edges)(r, err);
    memset(r->details, 0, sizeof r->details);
    r->details[LAYER] = layer;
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

hubtail_status hubtail_read_pajek(hubtail_table *t, hubtail_error *err)
{
    hubtail_status status = hubtail_graph_file_read(t, 0, SIZE_MAX, err);
    if (status != HUBTAIL_OK)
        return status;
    g_autoptr(GHashTable) relations = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    pajek_reader r = {t, .relations = relations, .at = t->buffer};
    hubtail_progress progress = {t->run, "parsing", .total = t->size};
    for (uint64_t done = 0; status == HUBTAIL_OK && next_line(&r.at, &r.line); done++) {
        status = read_line(&r, err);
        if (status == HUBTAIL_OK && (done % LINES_A_REPORT == 0 || r.entries))
            status = hubtail_progress_report(&progress, r.at - t->buffer, err);
    }
    if (status == HUBTAIL_OK)
        status = end_section(&r, err);
    t->format.graph->edges.nodes = r.nodes;
    t->format.first_id = 1;
    t->format.direction = r.arcs ? HUBTAIL_DIRECTED : HUBTAIL_UNDIRECTED;
    return status == HUBTAIL_OK && r.first_mode ? set_modes(&r, err) : status;
}
