#include "api/shared_options.h"

#include <hubtail/read_attach.h>

#define CALL(member) offsetof(hubtail_call, member)
#define DIALECT(member) offsetof(hubtail_dialect, member)
#define SAMPLE(member) offsetof(hubtail_sample_options, member)

const hubtail_option HUBTAIL_COMMON_OPTIONS[] = {
    {"json", HUBTAIL_OPTION_FLAG, CALL(json), NULL, "Write the result as JSON",
     .command_only = true},
    {"output", HUBTAIL_OPTION_OUTPUT, CALL(output_path), "FILE",
     "Write to this file, not to standard output",
     .more = "The file appears whole or not at all, and never replaces an input. Any output whose "
             "name ends in `.gz` is compressed.",
     .letter = 'o', .command_only = true},
    {"plot", HUBTAIL_OPTION_OUTPUT, CALL(plot_path), "FILE",
     "Draw the figures as .svg, .pdf or .png", .more = "A `.json` file gets their data.",
     .command_only = true},
    {"report", HUBTAIL_OPTION_OUTPUT, CALL(html_path), "FILE", "Write the result as one .html page",
     .more = "It has the verdict, figures, tables, warnings and methods, and the command that "
             "reproduces it. It needs no network.",
     .command_only = true},
    {"figures", HUBTAIL_OPTION_TEXT, CALL(figure_names), "LIST", "Which figures to draw",
     .more = "Give their names, with commas between.", .otherwise = "all", .command_only = true},
    {"seed", HUBTAIL_OPTION_COUNT, CALL(seed), "N", "Seed of the random numbers",
     .more = "It is from 0 to 2^64 - 1. The same data and seed always give the same result.",
     .initial = "0"},
    {"threads", HUBTAIL_OPTION_COUNT, CALL(threads), "N", "Threads to use",
     .more = "The result is the same for any number, and 0 means all.",
     .otherwise = "all allowed cores"},
    {"quiet", HUBTAIL_OPTION_FLAG, CALL(quiet), NULL, "Show no warnings or progress",
     .more = "Errors still show.", .letter = 'q', .command_only = true},
    {0},
};

const hubtail_option HUBTAIL_DRAWN_SEED_OPTION[] = {
    {"seed", HUBTAIL_OPTION_COUNT, CALL(seed), "N", "Seed of the random numbers",
     .more = "Without one, a seed is drawn, and the result gives it.", .otherwise = "drawn"},
    {0},
};

const hubtail_option HUBTAIL_DIALECT_OPTIONS[] = {
    {"header", HUBTAIL_OPTION_SWITCH, DIALECT(header), NULL, "The first row names the columns",
     .otherwise = "detected", .opposite = "no-header", .opposite_help = "The first row is data"},
    {"separator", HUBTAIL_OPTION_TEXT, DIALECT(separator), "MARK", "What sets the cells apart",
     .more = "Give one character, or `comma`, `semicolon`, `tab`, `space` for any run of blanks, "
             "or `none` for one cell a row.",
     .otherwise = "detected", .words = "comma|semicolon|tab|space|none"},
    {"decimal", HUBTAIL_OPTION_WORD, DIALECT(decimal), NULL, "The decimal mark",
     .more = "It settles whether 6,677 is 6677 or 6.677.", .otherwise = "detected",
     .words = "point|comma", .first = HUBTAIL_DECIMAL_POINT},
    {"encoding", HUBTAIL_OPTION_TEXT, DIALECT(encoding), "NAME",
     "The text's encoding, such as cp1252",
     .more = "Any name that `iconv -l` lists will do. A byte-order mark overrules it.",
     .otherwise = "UTF-8"},
    {"member", HUBTAIL_OPTION_TEXT, DIALECT(member), "NAME", "The file to read from an archive",
     .more = "Give its path in the zip or tar archive, or the end of that path from a slash on."},
    {"sheet", HUBTAIL_OPTION_TEXT, DIALECT(sheet), "NAME", "The sheet to read from a workbook",
     .more = "Give its name, or its number from 1."},
    {"anyway", HUBTAIL_OPTION_FLAG, DIALECT(anyway), NULL,
     "Go on although a check of the data fails",
     .more = "The checks look for signs that the data are not what they are read as, such as rows "
             "that cannot be in order of time."},
    {0},
};

const hubtail_option HUBTAIL_NO_NODE_OPTION[] = {
    {"no-node", HUBTAIL_OPTION_TEXT, DIALECT(no_node), "ID", "The id that marks a missing end",
     .more = "Examples are `-1` and `[deleted]`. The row's other end is still a node."},
    {0},
};

const hubtail_option HUBTAIL_DIRECTED_OPTION[] = {
    {"directed", HUBTAIL_OPTION_SWITCH, 0, NULL, "Edges have a direction",
     .more = "By default they have one if the data or the columns' names, such as citing and "
             "cited, say so.",
     .otherwise = "detected", .opposite = "undirected",
     .opposite_help = "Edges have no direction, whatever the file says"},
    {0},
};

const hubtail_option HUBTAIL_BIPARTITE_OPTION[] = {
    {"bipartite", HUBTAIL_OPTION_SWITCH, 0, NULL, "Sources and targets are two kinds of node",
     .more = "Users and films are an example. By default the data or the columns' names, such as "
             "user and item, decide.",
     .otherwise = "detected", .opposite = "no-bipartite",
     .opposite_help = "Sources and targets are one kind of node"},
    {0},
};

const hubtail_option HUBTAIL_DATE_ORDER_OPTION[] = {
    {"date-order", HUBTAIL_OPTION_WORD, 0, NULL, "The order of dates such as 01/02/03",
     .more = "It is needed only where the column does not settle it.", .otherwise = "detected",
     .words = "dmy|mdy|ymd", .first = HUBTAIL_DATE_DMY},
    {0},
};

const hubtail_option HUBTAIL_SAMPLE_OPTIONS[] = {
    {"as", HUBTAIL_OPTION_WORD, SAMPLE(kind), NULL, "What a row is",
     .more = "`bins`, which only fit takes, are counts in intervals: the columns low, high and "
             "count, or counts beside lower edges or labels such as 10-19 and 100+.",
     .otherwise = "detected", .words = "values|counts|edges|bins", .first = HUBTAIL_SAMPLE_VALUES,
     .keyword = "kind"},
    {"column", HUBTAIL_OPTION_COLUMN, SAMPLE(column), "COLUMN",
     "The column of values: a name, or a number from 1"},
    {"count", HUBTAIL_OPTION_COLUMN, SAMPLE(count), "COLUMN",
     "The column of how often each value occurs"},
    {"source", HUBTAIL_OPTION_COLUMN, SAMPLE(source), "COLUMN", "The column where an edge starts"},
    {"target", HUBTAIL_OPTION_COLUMN, SAMPLE(target), "COLUMN", "The column where an edge ends"},
    {"degree", HUBTAIL_OPTION_WORD, SAMPLE(degree), NULL, "Which degree to take",
     .initial = "total", .words = "total|in|out"},
    {"side", HUBTAIL_OPTION_COLUMN, SAMPLE(side), "source|target|COLUMN",
     "Take the degrees of only this kind of node",
     .more = "It is for a network with two kinds. Give `source`, `target` or that kind's column.",
     .otherwise = "both"},
    {0},
};
