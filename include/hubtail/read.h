/* Files to data. A path of "-" is standard input. A message names the file, the line, the cause
 * and the option that settles it. */
#ifndef HUBTAIL_READ_H
#define HUBTAIL_READ_H

#include <hubtail/bins.h>
#include <hubtail/frame.h>
#include <hubtail/graph.h>

HUBTAIL_BEGIN_API

typedef enum {
    HUBTAIL_SAMPLE_AUTO,
    HUBTAIL_SAMPLE_VALUES, /* one value a row */
    HUBTAIL_SAMPLE_COUNTS, /* a value and how often it occurs */
    HUBTAIL_SAMPLE_EDGES,  /* an edge a row; the sample is the degrees */
    HUBTAIL_SAMPLE_BINS    /* an interval and its count; for hubtail_read_bins() only */
} hubtail_sample_kind;

typedef enum {
    HUBTAIL_DIRECTION_AUTO, /* as the file or its columns' names say, or else undirected */
    HUBTAIL_DIRECTED,
    HUBTAIL_UNDIRECTED
} hubtail_direction;

/* Whether sources and targets are two kinds of node, so that user 1 is not film 1. */
typedef enum {
    HUBTAIL_MODES_AUTO, /* as the file or its columns' names say */
    HUBTAIL_TWO_MODES,
    HUBTAIL_ONE_MODE /* HUBTAIL_EDATA if the file's format declares two */
} hubtail_modes;

/* What showed that they are. */
typedef enum {
    HUBTAIL_NOT_BIPARTITE,
    HUBTAIL_BIPARTITE_BY_OPTION,
    HUBTAIL_BIPARTITE_BY_FORMAT,
    HUBTAIL_BIPARTITE_BY_NAMES,
    HUBTAIL_BIPARTITE_BY_IDS /* for timed edges only */
} hubtail_bipartite_by;

/* What the names of an edge list's two columns imply, in either order: a direction, as "citing" and
 * "cited" do, or two modes, as "user" and "item" do. Either name may be NULL. */
bool hubtail_names_imply_direction(const char *source, const char *target);
bool hubtail_names_imply_two_modes(const char *source, const char *target);

/* Whether the first row below any titles names the columns. */
typedef enum { HUBTAIL_HEADER_AUTO, HUBTAIL_HEADER, HUBTAIL_NO_HEADER } hubtail_header;

typedef enum { HUBTAIL_DECIMAL_AUTO, HUBTAIL_DECIMAL_POINT, HUBTAIL_DECIMAL_COMMA } hubtail_decimal;

/* How a file is written, where it does not show that itself. All zeros gives the defaults. */
typedef struct {
    hubtail_header header;
    hubtail_decimal decimal;
    const char *encoding;       /* a name that iconv knows; a byte-order mark overrules it */
    const char *member;         /* the file to read, of several in an archive */
    const hubtail_frame *frame; /* read in place of the file */
    const char *separator; /* one character, or "comma", "semicolon", "tab", "space" or "none" */
    const char *sheet;     /* of a workbook: its name, or its number from 1 */
    const char *no_node;   /* in an edge list, an id that stands for a missing end */
    bool anyway;           /* go on where the data contradict a fact that the result rests on */
} hubtail_dialect;

/* A column that was read. */
typedef struct {
    size_t number;  /* from 1, or 0 for none */
    char name[128]; /* in UTF-8, and cut short if long; empty without a header */
} hubtail_column_used;

/* All zeros, like NULL, gives the defaults. A column is a name, or a number from 1. */
typedef struct {
    hubtail_sample_kind kind;
    const char *column; /* of the values */
    const char *count;  /* of their counts */
    const char *source, *target;
    hubtail_direction direction;
    hubtail_degree degree;
    hubtail_dialect dialect;
    hubtail_modes modes;
    const char *side; /* of two modes: "source", "target", "both", or the column of one */
} hubtail_sample_options;

/* What a sample was made from. */
typedef struct {
    hubtail_sample_kind kind; /* never HUBTAIL_SAMPLE_AUTO */
    hubtail_degree degree;    /* this and `graph` are for edges only */
    hubtail_graph_summary graph;
    /* The value and its count; the source and the target; or a bin's two edges and its count. */
    hubtail_column_used columns[3];
    hubtail_bipartite_by bipartite_by;
    hubtail_side side; /* whose degrees were taken */
} hubtail_sample_info;

/* Reads values, a histogram or an edge list. The caller frees the histogram, which is never empty.
 * Its `missing` counts the rows that lack a value, a count or an end of their edge. Time is linear
 * in the file. */
hubtail_status hubtail_read_sample(const char *path, const hubtail_sample_options *options,
                                   const hubtail_run *run, hubtail_histogram **histogram,
                                   hubtail_sample_info *info, hubtail_error *err);

/* Reads counts in intervals, in any order: columns of low, high and count, or of counts and either
 * lower edges or labels such as 10-19. Bins that meet are continuous, and those such as 1-4, 5-9
 * discrete, unless `support` says otherwise. The caller frees the bins. */
hubtail_status hubtail_read_bins(const char *path, const hubtail_sample_options *options,
                                 hubtail_support support, const hubtail_run *run,
                                 hubtail_bins **bins, hubtail_sample_info *info,
                                 hubtail_error *err);

/* Of dates such as 01/02/03. */
typedef enum {
    HUBTAIL_DATE_ORDER_AUTO, /* the only one that fits the whole column */
    HUBTAIL_DATE_DMY,
    HUBTAIL_DATE_MDY,
    HUBTAIL_DATE_YMD,
    HUBTAIL_NUM_DATE_ORDERS
} hubtail_date_order;

/* "dmy", "mdy" or "ymd"; otherwise NULL. */
const char *hubtail_date_order_name(hubtail_date_order order);

typedef enum {
    HUBTAIL_TIME_ROWS, /* there is no time column */
    HUBTAIL_TIME_NUMBERS,
    HUBTAIL_TIME_DATES /* as seconds from 1970 in UTC */
} hubtail_time_kind;

typedef struct {
    char text[40];
} hubtail_time_text;

typedef struct hubtail_exact_times hubtail_exact_times;

HUBTAIL_END_API
#endif
