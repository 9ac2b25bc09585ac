/* Is this network scale-free? The verdict of the shifted power law on its degree sequences, and the
 * category of Broido and Clauset (2019). */
#ifndef HUBTAIL_SURVEY_H
#define HUBTAIL_SURVEY_H

#include <hubtail/fit.h>
#include <hubtail/network.h>

HUBTAIL_BEGIN_API

typedef struct {
    uint64_t replicates; /* of each p-value: 1000, and at least 1 */
    /* The most steps spent on one projection: 1e10. It takes the sum of the squared degrees of the
     * other side. */
    uint64_t projection_limit;
    uint64_t seed;
} hubtail_survey_options;

void hubtail_survey_options_init(hubtail_survey_options *options);

/* What became of a degree sequence. Only those tested count towards the category. */
typedef enum {
    HUBTAIL_SEQUENCE_TESTED,
    HUBTAIL_SEQUENCE_CONSTANT,           /* fewer than two distinct positive degrees */
    HUBTAIL_SEQUENCE_TOO_SPARSE,         /* mean degree < 2 */
    HUBTAIL_SEQUENCE_TOO_DENSE,          /* mean degree > sqrt(nodes) */
    HUBTAIL_SEQUENCE_TOO_DENSE_TO_BUILD, /* a projection whose hubs alone make it too dense */
    HUBTAIL_SEQUENCE_TOO_LARGE           /* a projection past the limit, which might have counted */
} hubtail_sequence_fate;

typedef enum {
    HUBTAIL_CRITERION_P, /* p >= HUBTAIL_SIGNIFICANCE */
    HUBTAIL_CRITERION_T, /* n_tail >= HUBTAIL_MIN_TAIL */
    HUBTAIL_CRITERION_A, /* 2 < exponent < 3 */
    HUBTAIL_CRITERION_N, /* none of the exponential, lognormal, Weibull and cutoff is favoured */
    HUBTAIL_NUM_CRITERIA
} hubtail_criterion;

typedef struct {
    char name[256]; /* how it was made: "layer work, repeats merged, in-degree" */
    hubtail_sequence_fate fate;
    uint64_t nodes;
    hubtail_histogram *degrees; /* NULL for a projection that was not built, */
    double mean_degree;         /* and then this is a lower bound */
    double steps;               /* that a projection takes; otherwise 0 */
    hubtail_fit_result fit;     /* this and `passes` are all zeros unless it was tested */
    bool passes[HUBTAIL_NUM_CRITERIA];
    /* Whether fit.tail and fit.verdict are set. They are for each tested sequence, or, in a network
     * that has none, for each that has degrees. */
    bool judged;
} hubtail_survey_sequence;

/* From the lowest to the highest. */
typedef enum {
    HUBTAIL_CATEGORY_NONE,           /* no sequence could be tested */
    HUBTAIL_CATEGORY_NOT_SCALE_FREE, /* neither of the next two */
    HUBTAIL_CATEGORY_SUPER_WEAK,     /* N in half the tested sequences */
    HUBTAIL_CATEGORY_WEAKEST,        /* P in half */
    HUBTAIL_CATEGORY_WEAK,           /* P and T in half */
    HUBTAIL_CATEGORY_STRONG,         /* P, T, A and N in half */
    HUBTAIL_CATEGORY_STRONGEST,      /* P, T, A and N in 90%, and N in 95% */
    HUBTAIL_NUM_CATEGORIES
} hubtail_category;

/* "not_scale_free", "super_weak" and so on; NULL for none. */
const char *hubtail_category_name(hubtail_category category);

/* How many sequences were tested, and how many of those pass these criteria together. */
typedef struct {
    uint64_t tested, n, p, pt, ptan;
} hubtail_survey_tally;

/* Marks the categories that are met, and returns the highest. */
hubtail_category hubtail_categorize(const hubtail_survey_tally *tally,
                                    bool met[HUBTAIL_NUM_CATEGORIES]);

typedef struct {
    size_t num_sequences;
    hubtail_survey_sequence *sequences;
    hubtail_survey_tally tally;
    bool met[HUBTAIL_NUM_CATEGORIES];
    hubtail_category category;
    /* In the order not heavy, alternative, rejected, undecided, plausible: the last that over half
     * of the judged sequences reach. Those with too little data do not count, unless all have. */
    hubtail_verdict verdict;
    /* Of the sequences with that verdict, the first with the most values in its shifted tail. NULL
     * for too little data. */
    const hubtail_survey_sequence *leading;
} hubtail_survey;

/* Reduces the network to degree sequences and tests each, with the same seed. options may be NULL
 * for the defaults. The caller frees the survey. Apart from projections, time and memory are linear
 * in the nodes and edges. */
hubtail_status hubtail_survey_network(const hubtail_full_network *network,
                                      const hubtail_survey_options *options, const hubtail_run *run,
                                      hubtail_survey **survey, hubtail_error *err);

void hubtail_survey_free(hubtail_survey *survey);

/* A network whose ends lie in any two arrays of integers, such as the columns of a table. */
typedef struct {
    /* All but the ends. If `nodes` is 0, an id is any integer, and there are no `sides`. */
    hubtail_full_network network;
    const void *ids[2];   /* the first source and the first target */
    ptrdiff_t strides[2]; /* bytes from each to the next */
    size_t id_bytes;      /* 4 or 8 */
    bool bipartite;       /* for `nodes` of 0: sources and targets are separate sets of ids */
} hubtail_network_arrays;

HUBTAIL_END_API
#endif
