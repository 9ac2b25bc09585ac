/* The files of a grown network: its edges, the graph that it starts from and its nodes' fitness. */
#ifndef HUBTAIL_GROW_FILES_H
#define HUBTAIL_GROW_FILES_H

#include <hubtail/grow.h>
#include <hubtail/histogram.h>
#include <hubtail/output.h>
#include <hubtail/read.h>

HUBTAIL_BEGIN_API

typedef enum {
    HUBTAIL_EDGES_CSV, /* this and TSV have a header, source and target, in shard 0 only */
    HUBTAIL_EDGES_TSV,
    HUBTAIL_EDGES_MTX,     /* Matrix Market; symmetric and lower-triangular if undirected */
    HUBTAIL_EDGES_GRAPHML, /* lists every node, and so has no shards */
    HUBTAIL_EDGES_NPY,     /* edges x 2; int32 for up to 2^31 nodes, and otherwise int64 */
    HUBTAIL_NUM_EDGE_FORMATS
} hubtail_edge_format;

typedef struct {
    hubtail_edge_format format;
    bool gzip; /* an output whose name ends in .gz is compressed once, with or without this */
} hubtail_edge_file;

/* The kind of file that a path's extension or a name such as "csv" or "npy.gz" asks for. Either may
 * be NULL, and without both it is CSV. HUBTAIL_EINVAL if they disagree or neither is known. */
hubtail_status hubtail_edge_file_choose(const char *path, const char *name, hubtail_edge_file *file,
                                        hubtail_error *err);

/* Grows the network into the output, without committing it, and sets how many edges it has. A model
 * that is refused writes nothing. The bytes are the same for any threads. Takes under 3 MB a thread
 * beyond hubtail_grow(). Unless `degrees` is NULL, also does what hubtail_grow_degrees() does. */
hubtail_status hubtail_write_edges(const hubtail_grow_options *options, hubtail_edge_file file,
                                   hubtail_output *output, const hubtail_run *run, uint64_t *edges,
                                   hubtail_histogram **degrees, hubtail_error *err);

/* A starting graph and where it came from. Start it as all zeros, and set the first five. */
typedef struct {
    const char *path;
    const char *source, *target; /* columns, or NULL for the usual ones */
    hubtail_dialect dialect;
    bool directed;

    hubtail_start_graph graph;
    uint64_t loops, repeats, incomplete; /* rows that were dropped */
    bool renumbered;
    hubtail_direction declared; /* what the file says of itself */
} hubtail_start_input;

/* Reads an edge list, and keeps the order of its rows. Ids from 0 to n - 1 stay, Matrix Market's
 * lose 1, and any others are numbered in order of first appearance. Takes 40 bytes a row. */
hubtail_status hubtail_read_start_graph(hubtail_start_input *input, const hubtail_run *run,
                                        hubtail_error *err);

/* Frees the graph. */
void hubtail_start_input_clear(hubtail_start_input *input);

/* Reads "uniform", "exponential", "lognormal:SIGMA", a list such as "1,1,5" to choose among, or the
 * path of a table with a row for each node. The dialect may be NULL. Release it with
 * hubtail_fitness_clear(). */
hubtail_status hubtail_read_fitness(const char *text, const hubtail_dialect *dialect,
                                    const hubtail_run *run, hubtail_fitness *fitness,
                                    hubtail_error *err);
void hubtail_fitness_clear(hubtail_fitness *fitness);

/* The CSV node,fitness, without committing. */
hubtail_status hubtail_write_fitness(const hubtail_grow_options *options, hubtail_output *output,
                                     const hubtail_run *run, hubtail_error *err);

HUBTAIL_END_API
#endif
