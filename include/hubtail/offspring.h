/* Offspring laws: how many children each node of a Galton-Watson tree has. */
#ifndef HUBTAIL_OFFSPRING_H
#define HUBTAIL_OFFSPRING_H

#include <hubtail/core.h>

HUBTAIL_BEGIN_API

/* Each family with its parameters, in order. R is the mean. */
typedef enum {
    HUBTAIL_LAW_WEIGHTS,   /* none: P(k) is in proportion to weights[k] */
    HUBTAIL_LAW_POISSON,   /* R */
    HUBTAIL_LAW_GEOMETRIC, /* R; on 0, 1, 2, ... */
    HUBTAIL_LAW_NBINOM,    /* R, k: the variance is R + R^2 / k */
    HUBTAIL_LAW_BINOMIAL,  /* d, q: each of d contacts is a child with chance q */
    HUBTAIL_LAW_ZIPF,      /* exponent: P(k) is in proportion to (k + 1)^-exponent */
    HUBTAIL_NUM_LAWS
} hubtail_law_family;

typedef struct {
    hubtail_law_family family;
    double parameters[2];
    const double *weights; /* borrowed */
    size_t num_weights;
} hubtail_law;

/* "weights", "poisson", "geometric", "nbinom", "binomial" or "zipf"; NULL for no family. */
const char *hubtail_law_name(hubtail_law_family family);
/* The name of a parameter, as above; NULL past the family's last. */
const char *hubtail_law_parameter(hubtail_law_family family, size_t index);

/* Every function here returns HUBTAIL_EINVAL, with the cause, for a law that does not exist. */

/* masses[k] = P(k children) for k < n. */
hubtail_status hubtail_law_masses(const hubtail_law *law, size_t n, double *masses,
                                  hubtail_error *err);

typedef struct {
    double mean, variance; /* either may be infinite */
    double extinction; /* the chance that a tree is finite; exactly 1 if the mean is at most 1 */
    double survival;   /* 1 less that, with its own accuracy */
} hubtail_law_summary;

hubtail_status hubtail_law_summarise(const hubtail_law *law, hubtail_law_summary *summary,
                                     hubtail_error *err);

#define HUBTAIL_MAX_TREE_SIZE 1000000000

/* Natural logs, since these may be far below the smallest double. */
typedef struct {
    double log_window;   /* P(low <= size <= high), with infinite trees if high is infinite */
    double log_at_least; /* P(size >= low), always with infinite trees */
} hubtail_size_probability;

/* For whole numbers 1 <= low <= high, each at most HUBTAIL_MAX_TREE_SIZE unless high is infinite.
 * Exact, but for a relative rounding error of about 1e-14 times the size. About O(sqrt(size)) for
 * most laws, and O(size log size) for heavy tails. */
hubtail_status hubtail_law_size_probability(const hubtail_law *law, hubtail_interval size,
                                            const hubtail_run *run,
                                            hubtail_size_probability *probability,
                                            hubtail_error *err);

/* The paper's micromodel: each node of a true tree is sampled with chance 0 < rate <= 1, and we see
 * the paths from the root to the sampled nodes. Given that there are any, they form a Galton-Watson
 * tree again. */
typedef struct {
    hubtail_law law; /* of the seen tree, as weights that sum to 1, less a tail under 1e-30 */
    double reach;    /* the chance that a true tree has a sampled node */
} hubtail_seen_law;

/* A zipf law is refused. The caller frees the result. */
hubtail_status hubtail_seen_law_new(const hubtail_law *law, double rate, hubtail_seen_law **seen,
                                    hubtail_error *err);
void hubtail_seen_law_free(hubtail_seen_law *seen);

HUBTAIL_END_API
#endif
