/* Observed cascades: whole trees, or only their offspring counts or final sizes. */
#ifndef HUBTAIL_FOREST_H
#define HUBTAIL_FOREST_H

#include <hubtail/histogram.h>
#include <hubtail/tree.h>

HUBTAIL_BEGIN_API

typedef struct hubtail_forest hubtail_forest;

#define HUBTAIL_NO_PARENT UINT32_MAX

/* The forest in which node i's parent is parents[i], with `unlinked` lone nodes after it. Trees are
 * in the order of their roots. A cycle is HUBTAIL_EDATA, and more than 10^9 nodes HUBTAIL_ELIMIT.
 * O(n), without recursion; it keeps 4 bytes a node and 56 a tree. */
hubtail_status hubtail_forest_new(const uint32_t *parents, size_t n, uint64_t unlinked,
                                  const hubtail_run *run, hubtail_forest **forest,
                                  hubtail_error *err);
void hubtail_forest_free(hubtail_forest *forest);

uint64_t hubtail_forest_num_trees(const hubtail_forest *forest);
uint64_t hubtail_forest_num_nodes(const hubtail_forest *forest);
/* The first tree of the greatest size, in a forest that has any. */
uint64_t hubtail_forest_largest(const hubtail_forest *forest);
/* Both last as long as the forest. */
hubtail_tree hubtail_forest_tree(const hubtail_forest *forest, uint64_t index);
/* One of a tree's statistics, for every tree in order. */
const double *hubtail_forest_statistic(const hubtail_forest *forest, hubtail_statistic statistic);

typedef enum {
    HUBTAIL_CASCADE_AUTO,
    HUBTAIL_CASCADE_TREES,      /* who infected whom */
    HUBTAIL_CASCADE_OFFSPRING,  /* how many each case infected */
    HUBTAIL_CASCADE_SIZES,      /* how large each cluster grew */
    HUBTAIL_CASCADE_LENGTHS,    /* how many generations each chain had, 1 for a lone case */
    HUBTAIL_CASCADE_GENERATIONS /* how many children each generation had in all */
} hubtail_cascade_kind;

#define HUBTAIL_OPEN_ENDED UINT64_MAX

/* `count` clusters that each reached this size from this many index cases. For lengths, the size
 * counts generations. For generation totals, the index cases are the parents, and the size is the
 * parents and their children. One that never ended has the size HUBTAIL_MAX_COUNT and an open end.
 */
typedef struct {
    uint64_t size, index_cases, count;
    /* The final size is at most this much more: 0 if it is exact, the width of a band, or
     * HUBTAIL_OPEN_ENDED for a cluster that is still under way. */
    uint64_t more;
    double detection; /* the chance that a case of these clusters was seen, or 0 if not given */
} hubtail_cluster_class;

/* When each case of a forest began. It lists the cases after the end too. */
typedef struct {
    size_t size;
    uint32_t *parents; /* as for hubtail_forest_new() */
    double *times;     /* NaN for a case that has none */
    uint64_t unlinked; /* lone cases that are not listed */
    bool dates;        /* the times are days since 1970, with any time of day as a fraction */
    bool paired;       /* they came as the two onsets of each pair */
    double end;        /* the last time that was watched; NaN takes the last onset */
} hubtail_onsets;

/* What a cascade analysis takes. Trees have every member, offspring counts only `offspring`, and
 * the other kinds only `clusters`. Read its fields freely; make it only with the functions below.
 */
typedef struct {
    hubtail_cascade_kind kind; /* never HUBTAIL_CASCADE_AUTO */
    hubtail_forest *forest;
    hubtail_histogram *offspring;      /* of all nodes */
    hubtail_histogram *root_offspring; /* of the roots alone */
    hubtail_cluster_class *clusters;   /* distinct, by size, index cases, more and detection */
    size_t num_clusters;
    hubtail_onsets *onsets; /* NULL but for trees with times; the rest is of those up to the end */
} hubtail_cascades;

/* Takes over the forest, even if it fails. */
hubtail_status hubtail_cascades_from_forest(hubtail_forest *forest, const hubtail_run *run,
                                            hubtail_cascades **cascades, hubtail_error *err);

/* Copies the onsets, and makes trees of the cases up to their end. A later case is left out, and
 * so is an undated one whose parent is. A dated case whose parent is left out becomes a root. A
 * cycle, an infinite time, or an end before every case, is HUBTAIL_EDATA. O(n). */
hubtail_status hubtail_cascades_from_onsets(const hubtail_onsets *onsets, const hubtail_run *run,
                                            hubtail_cascades **cascades, hubtail_error *err);

/* counts may be NULL for once each, and index_cases for one each. An infinite size is a cluster
 * that never ended. A number that is not whole, a size below its index cases, or having no data at
 * all, is HUBTAIL_EDATA. */
hubtail_status hubtail_cascades_from_offspring(const double *offspring, const uint64_t *counts,
                                               size_t n, hubtail_cascades **cascades,
                                               hubtail_error *err);
hubtail_status hubtail_cascades_from_sizes(const double *sizes, const double *index_cases,
                                           const uint64_t *counts, size_t n,
                                           hubtail_cascades **cascades, hubtail_error *err);

/* The same for sizes, lengths or generation totals, as classes in any order, which may repeat. */
hubtail_status hubtail_cascades_from_clusters(hubtail_cascade_kind kind,
                                              const hubtail_cluster_class *clusters, size_t n,
                                              hubtail_cascades **cascades, hubtail_error *err);

void hubtail_cascades_free(hubtail_cascades *cascades);

HUBTAIL_END_API
#endif
