/* By what rule did a network grow? Each new edge is a choice among every node that entered earlier
 * but the chooser and its (out-)neighbours; a model gives the chance of each choice. */
#ifndef HUBTAIL_ATTACH_H
#define HUBTAIL_ATTACH_H

#include <hubtail/core.h>

HUBTAIL_BEGIN_API

#define HUBTAIL_MAX_TIMED_EDGES 1000000000

/* In place of a target: the row is no edge, and only makes its source enter. */
#define HUBTAIL_NO_TARGET UINT32_MAX

/* Edge i runs from ends[2 i] to ends[2 i + 1], both below `nodes`. The rows may be in any order.
 * The members after `directed` may be left as zeros. */
typedef struct {
    uint64_t nodes, edges;
    const uint32_t *ends;
    const double *times; /* finite; NULL if the order of the rows is the time */
    bool directed;
    bool bipartite; /* no source is a target, and only targets are candidates */
    /* By node, when it becomes a candidate; NaN for at its first row. It needs `times`. */
    const double *entries;
    /* With has_history, the edges up to and at this time are not choices. Without times it is a
     * row's number, from 1. */
    bool has_history;
    double history_end;
    /* If the times and entries are ranks from 0, the time of each rank, for ages. */
    const double *time_of_rank;
} hubtail_timed_edges;

/* Below, k is a candidate's degree, or its in-degree if the network is directed. */
typedef enum {
    HUBTAIL_ATTACH_UNIFORM,
    HUBTAIL_ATTACH_MIXTURE, /* alpha k / sum k + (1 - alpha) / candidates; uniform if all k are 0 */
    HUBTAIL_ATTACH_POWER,   /* in proportion to (k + offset)^beta */
    HUBTAIL_ATTACH_KERNEL,  /* to a free weight for each bin of k */
    HUBTAIL_ATTACH_LOGIT,   /* to exp(sum of coefficient * feature) */
    HUBTAIL_ATTACH_LATENT,  /* a mixture of uniform, degree and friend-of-a-friend choice */
    HUBTAIL_ATTACH_JOINT,   /* in proportion to fitness (k + offset)^beta aging(age) */
    HUBTAIL_NUM_ATTACH_MODELS
} hubtail_attach_model;

/* "uniform", "mixture", "power", "kernel", "logit", "latent" or "joint"; NULL for no model. */
const char *hubtail_attach_model_name(hubtail_attach_model model);

typedef enum {
    HUBTAIL_FEATURE_DEGREE,      /* log(k + offset) */
    HUBTAIL_FEATURE_FOF,         /* 1 for an (out-)neighbour of an (out-)neighbour of the chooser */
    HUBTAIL_FEATURE_COMMON,      /* log(1 + the number of such two-step paths) */
    HUBTAIL_FEATURE_RECIPROCITY, /* 1 if the candidate already points to the chooser */
    HUBTAIL_FEATURE_AGE,         /* log(time - the candidate's entry) */
    HUBTAIL_FEATURE_ATTRIBUTE,   /* the candidate's value */
    HUBTAIL_FEATURE_SAME_GROUP   /* 1 if its value is the chooser's; NaN is in no group */
} hubtail_feature_kind;

typedef struct {
    hubtail_feature_kind kind;
    const char *name;     /* for results and messages */
    const double *values; /* by node, for the last two kinds */
} hubtail_feature;

#define HUBTAIL_MAX_FEATURES 16

typedef enum {
    HUBTAIL_TIES_BATCH, /* all edges of one time are scored against the graph before it */
    HUBTAIL_TIES_ORDER  /* they follow one another in the order of the rows */
} hubtail_ties;

/* Who chose, in an undirected edge between two nodes that are not new. */
typedef enum {
    HUBTAIL_ENDS_BOTH,  /* each end chose the other */
    HUBTAIL_ENDS_SOURCE /* the first did */
} hubtail_ends;

/* Fitness has a mean of 1 under each law. */
typedef enum {
    HUBTAIL_FITNESS_LAW_AUTO, /* the one that the data call for, if any */
    HUBTAIL_FITNESS_LAW_GAMMA,
    HUBTAIL_FITNESS_LAW_LOGNORMAL,
    HUBTAIL_FITNESS_LAW_BOUNDED, /* a multiple of x with density d x^(d - 1) on 0 to 1 */
    HUBTAIL_FITNESS_LAW_GROUPS,  /* two gamma laws of one shape, for two kinds of node */
    HUBTAIL_FITNESS_LAW_NONE
} hubtail_fitness_family;

typedef struct {
    hubtail_fitness_family family; /* never AUTO */
    /* The variance; under the lognormal law that of the log; within a group, over its mean squared.
     */
    double spread;
    double share, ratio; /* of the fitter group; and its mean over the other's */
} hubtail_fitness_law;

typedef enum { HUBTAIL_AGING_AUTO, HUBTAIL_AGING_NONE } hubtail_aging;

typedef struct {
    /* The first four and joint by default. Uniform is always fitted. */
    bool models[HUBTAIL_NUM_ATTACH_MODELS];
    hubtail_ties ties;
    /* NaN: joint fits it where the data call for that, and it is otherwise 1 if the network is
     * directed or a candidate has no edge, and 0 if not. It must be above minus the candidates'
     * least degree. If only a starting clique forbids it, it holds for joint alone. */
    double offset;
    const hubtail_feature *features; /* of the logit, which needs at least one */
    size_t num_features;
    uint64_t negatives; /* for the logit; 0 samples only where the features leave no exact way */
    bool hold_out;      /* true: also fit the first 80% of events and score the rest */
    /* Up to 1000: also fit this many runs of about equally many events. With 0, only the best model
     * other than uniform and kernel is, to up to 10 runs of 100 or more. */
    uint64_t windows;
    uint64_t seed;
    hubtail_ends ends;
    hubtail_fitness_family fitness; /* this and `aging` are for the joint model and the logit */
    hubtail_aging aging;
} hubtail_attach_options;

void hubtail_attach_options_init(hubtail_attach_options *options);

typedef enum {
    HUBTAIL_ESTIMATE_REGULAR,
    HUBTAIL_ESTIMATE_BOUNDARY, /* at an end of its range: no standard error, a one-sided interval */
    HUBTAIL_ESTIMATE_SEPARATED, /* the likelihood rises for ever: the estimate is its infinity */
    HUBTAIL_ESTIMATE_COLLINEAR, /* the data cannot tell it from the others: the estimate is NaN */
    HUBTAIL_ESTIMATE_REFERENCE  /* fixed, to set the scale of the others */
} hubtail_estimate_kind;

typedef struct {
    hubtail_estimate_kind kind;
    double estimate, se;
    hubtail_interval interval; /* 95% */
} hubtail_estimate;

/* The kernel's bins are single degrees and then log-spaced, merged until each was chosen at least
 * 10 times. */
typedef struct {
    uint64_t low, high; /* degrees, both included */
    uint64_t choices;
    double mean_degree; /* of those chosen */
} hubtail_degree_bin;

#define HUBTAIL_MAX_ESTIMATES 32

/* The estimates are alpha; beta; the log of each bin's weight; each feature's coefficient; or the
 * shares of uniform, degree and friend-of-a-friend choice. A chooser with no friend of a friend
 * divides its choice between the first two in the same proportion. */
typedef struct {
    bool fitted;
    size_t num_estimates;
    hubtail_estimate estimates[HUBTAIL_MAX_ESTIMATES];
    hubtail_degree_bin bins[HUBTAIL_MAX_ESTIMATES]; /* of the kernel */
    unsigned parameters;                            /* the free ones */
    double loglik, aic;                             /* with separation, the supremum */
    double held_out_loglik; /* NaN if there is no such fit; -infinity if it rules out an event */
    uint64_t negatives;     /* sampled for each event, or 0 if the whole choice set was used */
    double loglik_se;       /* the error that sampling them leaves in loglik */
} hubtail_attach_fit;

typedef struct {
    hubtail_interval time; /* of its first and last edge; without times, their rows from 1 */
    uint64_t events;
    /* One whose weights would pass the range of a double is not fitted. */
    hubtail_attach_fit fits[HUBTAIL_NUM_ATTACH_MODELS];
} hubtail_attach_window;

/* Which of fitness, aging and a free offset a model has. Each is kept if its p-value, given the
 * others that are kept, is under 0.01. A p-value is NaN if the options ruled the term out. */
typedef struct {
    hubtail_fitness_law law; /* its family is NONE if fitness is left out */
    double variance;         /* of the fitness, whose mean is 1 */
    bool fitness;            /* the data call for it; a law that was asked for stays anyway */
    unsigned aging_terms;    /* the curve's parameters: 0, 2, 3 or 6 */
    bool free_offset;
    /* For coarse times: a factor for the edges that a node had on becoming a candidate, with tied
     * gains counting at once; and tied gains that are one burst, and so one choice. */
    bool head_start, bursts;
    bool cohorts; /* a factor for the order in which nodes came into view */
    double fitness_p, aging_p, offset_p;
} hubtail_node_effects;

/* A range of ages, about half an octave wide or more. */
typedef struct {
    double age;    /* typical of its choices, in the unit of the times, or in rows */
    double weight; /* the curve there; the highest is 1 */
    uint64_t choices;
    double expected; /* the choices that the model gives it */
} hubtail_age_class;

#define HUBTAIL_MAX_AGE_CLASSES 64

/* The joint model's estimate is beta, and this is the rest. */
typedef struct {
    hubtail_node_effects effects;
    double offset;
    bool is_own_fit;         /* false if it has nothing to add to the power model, and so is that */
    double offset_if_linear; /* with beta at 1; NaN unless the offset was fitted and 1 is near */
    double distinct_shift;   /* of beta, if a chooser's tied picks are taken as distinct */
    double beta_without_fitness, beta_without_aging, beta_without_both;
    hubtail_age_class ages[HUBTAIL_MAX_AGE_CLASSES];
    size_t num_ages;
} hubtail_joint_fit;

/* What the joint model makes of one candidate. */
typedef struct {
    uint32_t node;            /* its number in the input */
    uint32_t degree, choices; /* at the end; and how many of the scored choices went to it */
    double expected;          /* the choices that a fitness of 1 would have brought */
    double fitness;           /* the mean, given its choices */
} hubtail_node_fitness;

typedef struct {
    uint64_t nodes, edges; /* of the simple graph */
    /* Each row is one of these four, or of the two kinds below. An unseen target is a node not seen
     * before. */
    uint64_t loops, repeats, unseen_target, scored;
    uint64_t reversed; /* pairs of nodes that have rows in both directions */
    uint64_t times;    /* distinct, among the edges */
    uint64_t held_out; /* the last events; the split never parts tied edges */
    double offset;
    double candidate_degree; /* the mean k of the candidates, averaged over the events */
    hubtail_attach_fit fits[HUBTAIL_NUM_ATTACH_MODELS];
    hubtail_attach_model ranking[HUBTAIL_NUM_ATTACH_MODELS]; /* by AIC + 4 loglik_se, best first */
    size_t num_ranked;
    hubtail_attach_window *windows; /* fewer than asked for if ties leave no more */
    size_t num_windows;
    hubtail_node_fitness *candidates; /* in order of entry; NULL unless joint was fitted */
    size_t num_candidates;
    uint64_t history, no_target; /* the rows of two more kinds */
    uint64_t choices;            /* one for each scored row, or two if both ends chose */
    hubtail_joint_fit joint;
    hubtail_node_effects logit_effects;
} hubtail_attach_result;

/* HUBTAIL_EDATA if no edge can be scored; HUBTAIL_ELIMIT if an extreme offset or attribute needs
 * weights beyond the range of a double. The default models take O(edges) memory, and time in
 * proportion to the sum, over the edges, of the lesser degree of their ends at most. options may be
 * NULL. The caller frees the result. */
hubtail_status hubtail_attach(const hubtail_timed_edges *network,
                              const hubtail_attach_options *options, const hubtail_run *run,
                              hubtail_attach_result **result, hubtail_error *err);

/* The central 95% interval of the fitness of one of the result's candidates. O(1). */
hubtail_interval hubtail_fitness_interval(const hubtail_attach_result *result, size_t candidate);

void hubtail_attach_result_free(hubtail_attach_result *result);

HUBTAIL_END_API
#endif
