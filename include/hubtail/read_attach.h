/* Files to the input of hubtail_attach(). The conventions are those of read.h. */
#ifndef HUBTAIL_READ_ATTACH_H
#define HUBTAIL_READ_ATTACH_H

#include <hubtail/attach.h>
#include <hubtail/read.h>

HUBTAIL_BEGIN_API

/* All zeros, like NULL, gives the defaults. A column is a name, or a number from 1. */
typedef struct {
    const char *source, *target;
    const char *time; /* "none" makes the order of the rows the time */
    hubtail_direction direction;
    hubtail_dialect dialect; /* of the edge list; the node table shares its encoding and mark */
    hubtail_date_order date_order;
    const char *features;            /* such as "degree,fof,income,same:school" */
    const char *node_table;          /* the path of a table with a row for each node */
    const hubtail_frame *node_frame; /* that table, if it is in memory */
    hubtail_modes modes;             /* AUTO also heeds hubtail_detect_two_modes() */
    const char *entry; /* the node table's column of the times when nodes become candidates */
    /* The end of the history: a time of the file's kind, a row's number if there are no times, or a
     * share of the edges such as "20%". */
    const char *history;
    bool keep_ids;          /* for hubtail_write_nodes() */
    const char *node_sheet; /* of a node table that is a workbook */
} hubtail_timed_options;

typedef struct {
    hubtail_column_used columns[3]; /* the source, the target and the time */
    hubtail_time_kind time_kind;
    hubtail_date_order date_order; /* as used; AUTO if no date needed one */
    hubtail_direction declared;    /* by the file */
    uint64_t missing;              /* rows left out for lack of an end */

    hubtail_column_used node_column;          /* of the node table's ids */
    uint64_t unused_node_rows;                /* whose id is not in the edge list */
    uint64_t ungrouped[HUBTAIL_MAX_FEATURES]; /* for each same-group feature, nodes in no group */

    hubtail_bipartite_by bipartite_by;
    uint64_t entry_rows;    /* rows with a source and no target that were kept */
    uint64_t added_nodes;   /* that only the node table has */
    uint64_t without_entry; /* candidates for which it gives no entry */
    uint64_t history_edges; /* rows of the history that have both ends */
} hubtail_timed_info;

typedef struct hubtail_node_ids hubtail_node_ids;

/* A network and where it came from. For one from no file, leave all but the first as zeros. */
typedef struct {
    hubtail_timed_edges network;
    hubtail_feature features[HUBTAIL_MAX_FEATURES]; /* named by the user's words */
    size_t num_features;
    const char *path;              /* borrowed, like the strings in the options */
    hubtail_timed_options options; /* as asked for */
    hubtail_timed_info info;       /* as found */
    /* NULL unless some time has more digits than a double. network.times then holds ranks. */
    hubtail_exact_times *exact;
    hubtail_node_ids *ids; /* NULL unless options.keep_ids */
} hubtail_timed_input;

/* Reads the edges, in the order of the rows and with their loops and repeats, and then the
 * features. A fault in the list of features is HUBTAIL_EINVAL, and is found before any edge is
 * read. In one-mode data, a row with only a source and its time is kept, with HUBTAIL_NO_TARGET.
 * network.time_of_rank counts from the earliest time, and strictly rises. Time is linear in the
 * files. */
hubtail_status hubtail_read_timed_edges(const char *path, const hubtail_timed_options *options,
                                        const hubtail_run *run, hubtail_timed_input *input,
                                        hubtail_error *err);

/* Sets network.bipartite and info.bipartite_by if no node is both a source and a target, and each
 * end has 10 nodes or more, of which some come again. It does nothing unless options.modes is AUTO.
 * The reader calls it; for a network from no file, call it before reading features. O(edges). */
hubtail_status hubtail_detect_two_modes(hubtail_timed_input *input, const hubtail_run *run,
                                        hubtail_error *err);

/* The features alone, for a network from no file: those of input->options, with each node's number
 * as its id in the node table. Release them with hubtail_features_clear(), after a failure too.
 * options.entry is HUBTAIL_EINVAL here: set network.entries. */
hubtail_status hubtail_read_features(hubtail_timed_input *input, const hubtail_run *run,
                                     hubtail_error *err);
void hubtail_features_clear(hubtail_timed_input *input);

/* Frees what was read, and leaves all zeros. */
void hubtail_timed_input_clear(hubtail_timed_input *input);

/* One of network.times, such as the end of a window, in the file's kind: a number that is valid in
 * JSON, or a date in ISO 8601. Dates are in UTC, and end in Z unless they are midnight and so show
 * the day alone. */
hubtail_time_text hubtail_time_format(const hubtail_timed_input *input, double time);

HUBTAIL_END_API
#endif
