/* Files and arrays to cascades, and text to offspring laws. The conventions are those of read.h. */
#ifndef HUBTAIL_READ_CASCADES_H
#define HUBTAIL_READ_CASCADES_H

#include <hubtail/cascade_fit.h>
#include <hubtail/forest.h>
#include <hubtail/offspring.h>
#include <hubtail/output.h>
#include <hubtail/read.h>

HUBTAIL_BEGIN_API

/* All zeros, like NULL, gives the defaults. A column is a name, or a number from 1. */
typedef struct {
    hubtail_cascade_kind kind;
    const char *parent, *child;
    const char *tree;   /* within which ids count; "none" passes over a column of that name */
    const char *column; /* of the offspring counts or the sizes */
    const char *count, *index_cases;
    const char *no_parent; /* the id that marks a root, or "self" if a root is its own parent */
    bool first_parent;     /* of several, keep the first, where the default is an error */
    uint64_t unlinked;     /* lone cases that the file leaves out */
    hubtail_dialect dialect;

    /* For these three columns and index_cases, "none" passes over one that has a usual name. */
    const char *ongoing;          /* flags of the clusters that are still under way */
    const char *detection_column; /* the chance that a case of each cluster was seen */
    const char *onset;            /* of the child, or "PARENT_COLUMN,CHILD_COLUMN" */
    const char *end;              /* a date, or a number like the onsets; later cases are dropped */
    hubtail_date_order date_order;
    bool keep_labels; /* keep each other column that is the same throughout every tree */
    /* The fit that the cascades are read for, if any. It says whether a column of chances is
     * wanted. Without it, faulty onsets that no option asked for are passed over, not refused. */
    const hubtail_cascade_fit_options *fit;
} hubtail_cascade_read_options;

enum { HUBTAIL_CASCADE_COLUMNS = 5 };

/* What cascades were made from. */
typedef struct {
    /* The parent, child, tree, onset and parent's onset. Or the offspring, size, length or
     * children; the count; the index cases or parents; the flag `ongoing`; and the detection. */
    hubtail_column_used columns[HUBTAIL_CASCADE_COLUMNS];
    uint64_t missing; /* rows left out for lack of a number, or of both ids */
    /* Columns with names such as p and q, which no option called for. */
    hubtail_column_used unused_detection, unused_identical;

    /* The rest is for trees. */
    uint64_t missing_children;     /* rows with a parent alone, which is still a case */
    uint64_t repeats;              /* rows dropped because an earlier one says the same */
    uint64_t later_parents;        /* rows dropped by first_parent */
    uint64_t marked_roots;         /* rows whose parent is a mark, such as -1 or "unknown" */
    uint64_t unlisted_parents;     /* in a table of one row a case, the parents that have none */
    uint64_t extra_roots;          /* beyond the first under each tree id */
    char doubtful_root[16];        /* an id such as 0 that was read as a case but may be a mark */
    hubtail_date_order date_order; /* as used; AUTO if no date needed one */
    hubtail_error unused_onsets;   /* why a column that may hold onsets was passed over, or empty */
} hubtail_cascade_info;

typedef struct hubtail_tree_labels hubtail_tree_labels;

/* Cascades and where they came from. For those from no file, leave all but the first as zeros. */
typedef struct {
    hubtail_cascades *cascades;
    const char *path;                     /* borrowed, like the strings in the options */
    hubtail_cascade_read_options options; /* as asked for */
    hubtail_cascade_info info;            /* as found */
    hubtail_tree_labels *labels;          /* each tree's id and its root's */
} hubtail_cascade_input;

/* Reads any kind of cascades from a table, or trees from Newick. Time is linear in the file. */
hubtail_status hubtail_read_cascades(const char *path, const hubtail_cascade_read_options *options,
                                     const hubtail_run *run, hubtail_cascade_input *input,
                                     hubtail_error *err);

#define HUBTAIL_NO_ID INT64_MIN

/* Trees from n (parent, child) pairs in memory, with the rules and checks of a file whose lines
 * they are. The options that name columns or a dialect are passed over. ids has 2n integers, with
 * HUBTAIL_NO_ID for a missing one. */
hubtail_status hubtail_take_pairs(const int64_t *ids, size_t n,
                                  const hubtail_cascade_read_options *options,
                                  const hubtail_run *run, hubtail_cascade_input *input,
                                  hubtail_error *err);

/* The same for n offspring counts, sizes or lengths, as options->kind says, with NaN for a missing
 * one and infinity for a cluster that never ended. index_cases may be NULL for one each, and counts
 * for once each. */
hubtail_status hubtail_take_cascade_numbers(const double *values, const double *index_cases,
                                            const uint64_t *counts, size_t n,
                                            const hubtail_cascade_read_options *options,
                                            const hubtail_run *run, hubtail_cascade_input *input,
                                            hubtail_error *err);

/* Frees the cascades and the labels, and leaves all zeros. */
void hubtail_cascade_input_clear(hubtail_cascade_input *input);

/* Writes a CSV of one row a tree, without committing: its id (or else its number from 1), its
 * root's id, its six statistics and any labels that were kept. Cascades that are not trees are
 * HUBTAIL_EDATA. */
hubtail_status hubtail_write_tree_table(const hubtail_cascade_input *input, hubtail_output *output,
                                        hubtail_error *err);

/* The first or the second column of that table, as plain texts that each end with a zero byte. The
 * cascades must be trees. The caller releases *ids, of *size bytes, with free(). */
hubtail_status hubtail_tree_ids(const hubtail_cascade_input *input, bool of_roots, char **ids,
                                size_t *size, hubtail_error *err);

/* Reads weights ("60,2326,53,3"), a family with its parameters ("nbinom:0.5,0.1"), or the path of a
 * file of offspring counts, whose dialect may be NULL. A malformed or impossible law is
 * HUBTAIL_EINVAL. The law and its weights are one block, which the caller releases with free(). */
hubtail_status hubtail_read_law(const char *text, const hubtail_dialect *dialect,
                                const hubtail_run *run, hubtail_law **law, hubtail_error *err);

/* Reads "LAW" or "LAW:MEAN,SD", where the law is gamma, lognormal, weibull or normal. */
hubtail_status hubtail_read_serial_interval(const char *text, hubtail_serial_interval *interval,
                                            hubtail_error *err);

/* Reads "complete", "independent[:P]" or "sentinel[:P]". P may be 0.1, 174/1646 or 10%. Malformed
 * text is HUBTAIL_EINVAL for both. */
hubtail_status hubtail_read_detection(const char *text, hubtail_detection *detection,
                                      hubtail_error *err);

HUBTAIL_END_API
#endif
