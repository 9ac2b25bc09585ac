/* The conditional logit. Its likelihood has an exact form, and one with sampled negatives. */
#ifndef HUBTAIL_ANALYSES_ATTACH_LOGIT_LOGIT_H
#define HUBTAIL_ANALYSES_ATTACH_LOGIT_LOGIT_H

#include "analyses/attach/models/newton.h"
#include "analyses/attach/snapshot.h"

#define HUBTAIL_NO_GROUP UINT32_MAX

/* A feature, with its values by the history's nodes. */
typedef struct {
    hubtail_feature_kind kind;
    double unit;      /* the spread of an attribute, and otherwise 1 */
    double *values;   /* of an attribute, centred and in that unit */
    uint32_t *groups; /* numbered from 0 */
    uint32_t num_groups;
} hubtail_logit_feature;

typedef struct hubtail_exact_logit hubtail_exact_logit;
typedef struct hubtail_sampled_logit hubtail_sampled_logit;

typedef struct {
    const hubtail_study *study;
    size_t size;
    hubtail_logit_feature features[HUBTAIL_MAX_FEATURES];
    unsigned kinds[HUBTAIL_FEATURE_SAME_GROUP + 1]; /* how many features are of each */
    double *log_degree;                             /* by degree */
    hubtail_exact_logit *exact;                     /* one of these two is set */
    hubtail_sampled_logit *sampled;
} hubtail_logit;

static inline bool hubtail_logit_needs_paths(const hubtail_logit *logit)
{
    return logit->kinds[HUBTAIL_FEATURE_FOF] || logit->kinds[HUBTAIL_FEATURE_COMMON];
}

/* Whether it depends on the chooser as well as the candidate. */
static inline bool hubtail_is_pair_feature(hubtail_feature_kind kind)
{
    return kind != HUBTAIL_FEATURE_DEGREE && kind != HUBTAIL_FEATURE_AGE &&
           kind != HUBTAIL_FEATURE_ATTRIBUTE;
}

static inline bool hubtail_same_group(const hubtail_logit_feature *feature, uint32_t a, uint32_t b)
{
    return feature->groups[a] == feature->groups[b] && feature->groups[a] != HUBTAIL_NO_GROUP;
}

/* The value of a feature that depends on the relation to the chooser alone; 0 for any other. */
static inline double hubtail_relation_feature(hubtail_feature_kind kind, uint32_t relation)
{
    uint32_t paths = relation / HUBTAIL_PATH;
    return kind == HUBTAIL_FEATURE_FOF               ? paths > 0
           : kind == HUBTAIL_FEATURE_RECIPROCITY     ? relation & HUBTAIL_FOLLOWS
           : kind == HUBTAIL_FEATURE_COMMON && paths ? log1p(paths)
                                                     : 0;
}

/* A likelihood's context. */
typedef struct {
    const hubtail_logit *logit;
    hubtail_span span;
    hubtail_cursor *cursor;
    /* Set by the sampled form: its estimate of the whole choice sets' log-likelihood. */
    double whole_loglik, whole_variance;
} hubtail_logit_pass;

/* Leaves logit->exact NULL if the features have no exact form, or if it would cost too much. */
hubtail_status hubtail_exact_logit_prepare(hubtail_logit *logit, const hubtail_run *run,
                                           hubtail_error *err);
void hubtail_exact_logit_free(hubtail_exact_logit *exact);
hubtail_likelihood_fn hubtail_exact_likelihood;

hubtail_status hubtail_sampled_logit_prepare(hubtail_logit *logit, bool keep_nodes,
                                             const hubtail_run *run, hubtail_error *err);
void hubtail_sampled_logit_free(hubtail_sampled_logit *sampled);
hubtail_likelihood_fn hubtail_sampled_likelihood;

/* For each event, its choice and then the negatives, padded to whole vectors. */
struct hubtail_sampled_logit {
    size_t negatives, rows;
    /* By edge, columns of `rows` numbers: one for each feature, and last -log of the chance of
     * proposing the row, or -infinity for none. */
    float *columns;
    uint32_t *hits;  /* by edge: how many negatives are the choice itself */
    uint32_t *nodes; /* by edge and row, if they are kept; 0 for none */
};

/* Candidates that stand alike to the chooser. The code is their relation, with the paths at most 1
 * unless they are counted, times 2, plus 1 for the chooser's group. */
typedef struct {
    uint32_t code, size;
} hubtail_run_head;

static inline double hubtail_coded_feature(hubtail_feature_kind kind, uint32_t code)
{
    return kind == HUBTAIL_FEATURE_SAME_GROUP ? code % 2 : hubtail_relation_feature(kind, code / 2);
}

#define HUBTAIL_EXCLUDED_CODE (HUBTAIL_EXCLUDED >> 1) /* in place of the relation */

typedef struct {
    uint32_t degree,
        count; /* with attributes, each node has its own entry, and `count` is the node */
} hubtail_degree_class;

typedef union {
    hubtail_run_head head;
    hubtail_degree_class entry;
} hubtail_tape_word;

/* For each event, the few nodes that the running sums over all nodes get wrong. */
typedef struct {
    hubtail_tape_word *words; /* runs, each a head and its entries */
    size_t size, capacity;
} hubtail_tape;

typedef struct {
    uint32_t first, end; /* of its runs, on the tape of its stretch */
    uint32_t chosen_code;
} hubtail_taped_event;

struct hubtail_exact_logit {
    hubtail_tape *tapes; /* by stretch of the replay */
    size_t num_tapes;
    hubtail_taped_event *events;        /* by scored edge */
    const hubtail_logit_feature *group; /* NULL if no feature is one */
};

typedef struct {
    const hubtail_logit *logit;
    const double *theta;
    uint32_t edge, seen;
    const uint32_t *degree;
    const hubtail_tape_word *runs, *end;
    uint32_t *taped; /* scratch: two zeros a node, which are left as zeros */
} hubtail_listed_event;

/* Adds the event to `at`, for any theta, in time proportional to the nodes seen. */
void hubtail_add_listed_event(const hubtail_listed_event *event, hubtail_curvature *at);

#endif
