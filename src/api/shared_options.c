#include "api/shared_options.h"

#include <hubtail/read_attach.h>

#define CALL(member) offsetof(hubtail_call, member)
#define DIALECT(member) offsetof(hubtail_dialect, member)
#define SAMPLE(member) offsetof(hubtail_sample_options, member)

const hubtail_option HUBTAIL_COMMON_OPTIONS[] = {
    {"json", HUBTAIL_OPTION_FLAG, CALL(json), NULL, "Write JSON", .command_only = true},
    {"output", HUBTAIL_OPTION_OUTPUT, CALL(output_path), "FILE", "Write to this file",
     .letter = 'o', .command_only = true},
    {"plot", HUBTAIL_OPTION_OUTPUT, CALL(plot_path), "FILE",
     "Draw as .svg, .pdf or .png, or write .json", .command_only = true},
    {"report", HUBTAIL_OPTION_OUTPUT, CALL(html_path), "FILE", "Write the result as one .html page",
     .command_only = true},
    {"figures", HUBTAIL_OPTION_TEXT, CALL(figure_names), "LIST", "Which figures to draw",
     .otherwise = "all", .command_only = true},
    {"seed", HUBTAIL_OPTION_COUNT, CALL(seed), "N", "Seed of the random numbers", .initial = "0"},
    {"threads", HUBTAIL_OPTION_COUNT, CALL(threads), "N", "Threads to use",
     .otherwise = "all allowed cores"},
    {"quiet", HUBTAIL_OPTION_FLAG, CALL(quiet), NULL, "Show no warnings or progress", .letter = 'q',
     .command_only = true},
    {0},
};

const hubtail_option HUBTAIL_DRAWN_SEED_OPTION[] = {
    {"seed", HUBTAIL_OPTION_COUNT, CALL(seed), "N", "Seed of the random numbers",
     .otherwise = "drawn"},
    {0},
};

const hubtail_option HUBTAIL_DIALECT_OPTIONS[] = {
    {"header", HUBTAIL_OPTION_SWITCH, DIALECT(header), NULL, "The first row names the columns",
     .otherwise = "detected", .opposite = "no-header", .opposite_help = "The first row is data"},
    {"decimal", HUBTAIL_OPTION_WORD, DIALECT(decimal), NULL, "The decimal mark",
     .otherwise = "detected", .words = "point|comma", .first = HUBTAIL_DECIMAL_POINT},
    {"encoding", HUBTAIL_OPTION_TEXT, DIALECT(encoding), "NAME", "Of the text, such as cp1252",
     .otherwise = "UTF-8"},
    {"member", HUBTAIL_OPTION_TEXT, DIALECT(member), "NAME", "The file to read from an archive"},
    {0},
};

const hubtail_option HUBTAIL_DIRECTED_OPTION[] = {
    {"directed", HUBTAIL_OPTION_SWITCH, 0, NULL, "Edges have a direction", .opposite = "undirected",
     .opposite_help = "Edges have none, whatever the file says"},
    {0},
};

const hubtail_option HUBTAIL_BIPARTITE_OPTION[] = {
    {"bipartite", HUBTAIL_OPTION_SWITCH, 0, NULL, "Sources and targets are two kinds of node",
     .otherwise = "detected", .opposite = "no-bipartite", .opposite_help = "They are one kind"},
    {0},
};

const hubtail_option HUBTAIL_DATE_ORDER_OPTION[] = {
    {"date-order", HUBTAIL_OPTION_WORD, 0, NULL, "Of dates such as 01/02/03",
     .otherwise = "detected", .words = "dmy|mdy|ymd", .first = HUBTAIL_DATE_DMY},
    {0},
};

const hubtail_option HUBTAIL_SAMPLE_OPTIONS[] = {
    {"as", HUBTAIL_OPTION_WORD, SAMPLE(kind), NULL, "What a row is", .otherwise = "detected",
     .words = "values|counts|edges|bins", .first = HUBTAIL_SAMPLE_VALUES},
    {"column", HUBTAIL_OPTION_COLUMN, SAMPLE(column), "COLUMN",
     "The values: a name, or a number from 1"},
    {"count", HUBTAIL_OPTION_COLUMN, SAMPLE(count), "COLUMN", "How often each value occurs"},
    {"source", HUBTAIL_OPTION_COLUMN, SAMPLE(source), "COLUMN", "Where an edge starts"},
    {"target", HUBTAIL_OPTION_COLUMN, SAMPLE(target), "COLUMN", "Where an edge ends"},
    {"degree", HUBTAIL_OPTION_WORD, SAMPLE(degree), NULL, "Which degree to take",
     .initial = "total", .words = "total|in|out"},
    {"side", HUBTAIL_OPTION_COLUMN, SAMPLE(side), "source|target|COLUMN",
     "Take only this kind of node", .otherwise = "both"},
    {0},
};
