#include "io/table/format.h"

#include <glib.h>
#include <string.h>

#include "io/table/split.h"
#include "io/values/number.h"

#define EXPORT_EDGES ", which hubtail does not read; export its edge list as CSV"
#define SAVE_AS_CSV ", which hubtail does not read; save the table as CSV"

/* The text after `pattern`, or NULL if it does not start so. Letter case is ignored, and a space
 * stands for any white space or none. */
static const char *after(const char *text, const char *pattern)
{
    for (; *pattern; pattern++)
        if (*pattern == ' ')
            text += strspn(text, " \t\r\n");
        else if (g_ascii_tolower(*text++) != *pattern)
            return NULL;
    return text;
}

/* Such as "p edge 5 7". */
static bool is_dimacs(const char *line)
{
    const char *kind = g_str_has_prefix(line, "p ") ? line + 2 : "";
    size_t length = strcspn(kind, " \r\n");
    return hubtail_cell_is_among((hubtail_cell){.text = kind, .length = length},
                                 "edge|edges|col|sp|max|min|tw") &&
           kind[length] == ' ' && g_ascii_isdigit(kind[length + 1]);
}

static const char *text_format(const char *line)
{
    if (after(line, "<?xml") || after(line, "<gexf"))
        return "this is XML" SAVE_AS_CSV;
    if (after(line, "<!doctype") || after(line, "<html"))
        return "this is a web page, not a table; download the raw file";
    if ((after(line, "digraph") || after(line, "graph") || after(line, "strict")) &&
        line[strcspn(line, "{\n")] == '{')
        return "this is a Graphviz file" EXPORT_EDGES;
    if (is_dimacs(line))
        return "this is a DIMACS file" EXPORT_EDGES;
    if (after(line, "dl n =") || after(line, "dl nr =") || after(line, "dl , n ="))
        return "this is a UCINET DL file" EXPORT_EDGES;
    if (after(line, "leda.graph") || after(line, "nodedef>"))
        return "this is a LEDA or GDF file" EXPORT_EDGES;
    if (after(line, "{ \"") || after(line, "[ {") || after(line, "[ ["))
        return "this is JSON" SAVE_AS_CSV;
    if (after(line, "%%matrixmarket") && !after(line, "%%matrixmarket matrix coordinate"))
        return "this is a dense Matrix Market array" EXPORT_EDGES;
    if (after(line, "version https://git-lfs"))
        return "this is a Git LFS pointer, not the data; run git lfs pull";
    return NULL;
}

/* Moves to the next line, and returns false after the first few that are not comments. */
static bool next_early_line(const char **line, int *plain_lines)
{
    *plain_lines +=
        **line != '#' && **line != '%' && !(**line == 'c' && g_ascii_isspace((*line)[1]));
    *line += strcspn(*line, "\r\n");
    *line += strspn(*line, " \t\r\n");
    return **line && *plain_lines < 8;
}

hubtail_network_format hubtail_graph_format(const char *text)
{
    const char *line = text + strspn(text, " \t\r\n");
    if (*line == '<' && (strstr(line, "<graphml") || strstr(line, ":graphml")))
        return HUBTAIL_FORMAT_GRAPHML;
    int plain_lines = 0;
    do {
        if (after(line, "graph ["))
            return HUBTAIL_FORMAT_GML;
        if (after(line, "*vertices") || after(line, "*network"))
            return HUBTAIL_FORMAT_PAJEK;
    } while (next_early_line(&line, &plain_lines));
    return HUBTAIL_FORMAT_TABLE;
}

const char *hubtail_foreign_format(const char *text)
{
    if (hubtail_graph_format(text) != HUBTAIL_FORMAT_TABLE)
        return "this is a network in GML, GraphML or Pajek, where a table is needed; export it as "
               "CSV";
    const char *advice, *line = text + strspn(text, " \t\r\n");
    int plain_lines = 0;
    do
        advice = text_format(line);
    while (!advice && next_early_line(&line, &plain_lines));
    return advice;
}

enum { MAX_WORDS = 6, THIRD_COLUMN = 2 };

typedef struct {
    hubtail_cell word[MAX_WORDS];
    size_t count;
} first_words;

static first_words words_of(const char *at)
{
    first_words words = {0};
    for (; words.count < MAX_WORDS; words.count++) {
        at += strspn(at, " \t");
        size_t length = strcspn(at, " \t\r\n");
        if (length == 0)
            break;
        words.word[words.count] = (hubtail_cell){.text = at, .length = length};
        at += length;
    }
    return words;
}

static bool note_sizes(hubtail_file_format *format, hubtail_cell rows, hubtail_cell sources,
                       hubtail_cell targets)
{
    hubtail_file_format noted = *format;
    if (!hubtail_parse_digits(rows.text, rows.length, &noted.rows) ||
        !hubtail_parse_digits(sources.text, sources.length, &noted.sources) ||
        !hubtail_parse_digits(targets.text, targets.length, &noted.targets))
        return false;
    *format = noted;
    return true;
}

static void note_edges(hubtail_file_format *format, hubtail_network_format kind, bool directed)
{
    format->kind = kind;
    format->edges = true;
    format->direction = directed ? HUBTAIL_DIRECTED : HUBTAIL_UNDIRECTED;
}

static void note_snap(hubtail_file_format *format, const first_words *words)
{
    const hubtail_cell *word = words->word;
    bool directed = hubtail_cell_is(word[0], "directed");
    if ((directed || hubtail_cell_is(word[0], "undirected")) && words->count > 1 &&
        after(word[1].text, "graph"))
        note_edges(format, HUBTAIL_FORMAT_SNAP, directed);
    if (hubtail_cell_is(word[0], "nodes:") && hubtail_cell_is(word[2], "edges:") &&
        note_sizes(format, word[3], word[1], word[1])) {
        format->kind = HUBTAIL_FORMAT_SNAP;
        format->edges = true;
    }
}

/* Under "positive" the third column counts repeats, and under "dynamic" it adds or removes. */
#define KONECT_WEIGHTS "weighted|posweighted|signed|multiweighted|multiposweighted|multisigned"

static void note_konect(hubtail_file_format *format, const first_words *words)
{
    const hubtail_cell *word = words->word;
    bool directed = hubtail_cell_is(word[0], "asym"), bipartite = hubtail_cell_is(word[0], "bip");
    if (words->count <= 2 && (directed || bipartite || hubtail_cell_is(word[0], "sym"))) {
        note_edges(format, HUBTAIL_FORMAT_KONECT, directed);
        format->weight_column = hubtail_cell_is_among(word[1], KONECT_WEIGHTS) ? THIRD_COLUMN : 0;
        format->change_column = hubtail_cell_is(word[1], "dynamic") ? THIRD_COLUMN : 0;
        format->ragged = true;
        format->bipartite = bipartite;
    } else if (format->ragged && words->count == 3) {
        note_sizes(format, word[0], word[1], word[2]);
    }
}

void hubtail_format_note_comment(hubtail_file_format *format, hubtail_cell comment)
{
    first_words words = words_of(comment.text + strspn(comment.text, "#%"));
    if (format->matrix)
        return;
    if (hubtail_cell_is(words.word[0], "matrixmarket")) {
        note_edges(format, HUBTAIL_FORMAT_MATRIX_MARKET, hubtail_cell_is(words.word[4], "general"));
        if (!hubtail_cell_is(words.word[3], "pattern") &&
            !hubtail_cell_is(words.word[3], "complex"))
            format->weight_column = THIRD_COLUMN;
        format->matrix = format->ragged = true;
        format->first_id = 1;
    } else if (*comment.text == '%') {
        note_konect(format, &words);
    } else {
        note_snap(format, &words);
    }
}

bool hubtail_format_note_sizes(hubtail_file_format *format, hubtail_cell line)
{
    first_words words = words_of(line.text);
    if (words.count != 3 || !note_sizes(format, words.word[2], words.word[0], words.word[1]))
        return false;
    format->bipartite = format->sources != format->targets;
    if (format->bipartite)
        format->direction = HUBTAIL_UNDIRECTED;
    return true;
}
