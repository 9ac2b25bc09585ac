/* Does a branching process, with selection on size, explain the shapes of these trees? */
#ifndef HUBTAIL_CASCADE_CHECK_H
#define HUBTAIL_CASCADE_CHECK_H

#include <hubtail/forest.h>
#include <hubtail/summary.h>

HUBTAIL_BEGIN_API

/* The verdict wrongly rejects a Galton-Watson forest with at most this chance. */
#define HUBTAIL_CHECK_LEVEL 0.05

typedef struct {
    const hubtail_law *law; /* NULL: the frequencies of the offspring counts, as in the paper */
    /* Draws from each distribution, at least 40. 0 means 10,000, or as few as 100 where the forest
     * is large. */
    uint64_t replicates;
    uint64_t seed;
    /* The law of the roots alone. NULL gives them `law`; if that is NULL too, and they plainly
     * differ from later nodes, it gives them the frequencies of their own counts. */
    const hubtail_law *root_law;
} hubtail_check_options;

void hubtail_check_options_init(hubtail_check_options *options);

/* An observed value among draws. */
typedef struct {
    double observed;
    hubtail_summary draws;
    double p; /* twice the smaller tail, in which ties and the observed value count */
    /* 1 or -1 for a high or low value that counts in a rejection or, among the unconditional
     * draws, is in an outer tenth; otherwise 0. */
    int departure;
} hubtail_placement;

/* The size is placed nowhere, nor is the one-child fraction where the counts fix it: their
 * draws.count is 0. */
typedef struct {
    hubtail_placement statistics[HUBTAIL_NUM_STATISTICS];
    double p; /* of all the statistics at once */
} hubtail_comparison;

/* The first that applies. */
typedef enum {
    HUBTAIL_CHECK_REJECTED,        /* no Galton-Watson law gives these shapes */
    HUBTAIL_CHECK_OTHER_LAW,       /* the law that was given does not give the largest tree's */
    HUBTAIL_CHECK_TOO_LITTLE_DATA, /* no arrangement of the counts would have been rejected */
    HUBTAIL_CHECK_SELECTION,       /* small trees are too few, but the shapes suit the sizes */
    HUBTAIL_CHECK_CONSISTENT       /* nothing counts against a branching process */
} hubtail_check_verdict;

/* "rejected", "other_law", "too_little_data", "selection" or "consistent". */
const char *hubtail_check_verdict_name(hubtail_check_verdict verdict);

typedef struct {
    /* The roots have a law of their own in every comparison, and the exact test leaves each root's
     * number of children as it is. */
    bool separate;
    double mean, others_mean; /* of the children, as seen */
    double p; /* of one law for all, under any selection on size; NaN under 10 trees */
} hubtail_check_roots;

/* `trees` of the trees have at least this size, where the law gives `expected`. */
typedef struct {
    uint64_t size, trees;
    double expected;
    double p; /* of so many, allowing for the choice of the size */
} hubtail_check_sizes;

typedef struct {
    uint64_t replicates;

    /* The largest tree, which is the first of its size, among: */
    hubtail_comparison unconditional; /* all the law's trees, less those that pass the cap */
    hubtail_comparison given_size;    /* those of its size */
    hubtail_comparison given_counts;  /* the plane trees with its offspring counts */
    uint64_t size, cap, capped;
    double log_at_least; /* the log of the law's chance of at least that size */

    /* Means over the trees whose counts allow more than one shape, each tree given its counts. Its
     * p and that of given_counts are one, since they are tested together. */
    hubtail_comparison pooled;
    uint64_t free_trees;
    bool largest_is_free;

    /* The verdict's: that of the exact test, or with a given law twice the lesser of that and
     * given_size.p. */
    double p;
    hubtail_check_verdict verdict;

    hubtail_check_roots roots;
    hubtail_check_sizes sizes;
} hubtail_check_result;

/* HUBTAIL_EDATA unless the cascades are trees and one has a child, or if a law rules out a case's
 * number of children. O(replicates * nodes). options may be NULL. */
hubtail_status hubtail_cascade_check(const hubtail_cascades *cascades,
                                     const hubtail_check_options *options, const hubtail_run *run,
                                     hubtail_check_result *result, hubtail_error *err);

HUBTAIL_END_API
#endif
