/* The degrees of a grown network: those of one run, and the exact law that they tend to. The degree
 * is the in-degree if the model is directed. */
#ifndef HUBTAIL_DEGREE_LAW_H
#define HUBTAIL_DEGREE_LAW_H

#include <hubtail/grow.h>
#include <hubtail/histogram.h>

HUBTAIL_BEGIN_API

/* The degrees of all the nodes that hubtail_grow() makes, zeros included, in 2 bytes a node more
 * than growth takes. A shard is HUBTAIL_EINVAL. The caller frees the histogram. */
hubtail_status hubtail_grow_degrees(const hubtail_grow_options *options, const hubtail_run *run,
                                    hubtail_histogram **histogram, hubtail_error *err);

typedef enum {
    HUBTAIL_DEGREES_POWER_LAW, /* a linear kernel: a ratio of gamma functions */
    HUBTAIL_DEGREES_GEOMETRIC, /* uniform choice: alpha 0, or power 0 */
    HUBTAIL_DEGREES_SUBLINEAR, /* a power below 1: a product with a light tail */
    HUBTAIL_DEGREES_BINOMIAL   /* G(n, p), at its own size */
} hubtail_degree_law_kind;

/* Read its fields freely; make it only with the function below. */
typedef struct {
    hubtail_degree_law_kind kind;
    hubtail_grow_options model; /* settled, without a starting graph or a fitness */
    double least, mean;         /* degrees */
    double exponent;            /* of the tail; infinite unless that is a power law */
    double mean_weight;         /* of degree^power + offset; NaN where weights play no part */
    /* The degrees that a network of model.nodes nodes is likely to show, up to the one that 0.01
     * nodes are expected to reach: each of the first HUBTAIL_CONSECUTIVE_DEGREES, then steps of 1%.
     */
    size_t rows;
    double *degree, *probability, *ccdf;
} hubtail_degree_law;

#define HUBTAIL_CONSECUTIVE_DEGREES 100000

/* The limit of the share of nodes with each degree. `nodes` only sets the table's range, and 0
 * means 1e6, except that G(n, p) needs it. The starting graph and `multi` make no difference. A
 * power above 1, fitness, aging, closure and a shard are HUBTAIL_EINVAL, with the reason. */
hubtail_status hubtail_degree_law_new(const hubtail_grow_options *options, hubtail_degree_law **law,
                                      hubtail_error *err);

void hubtail_degree_law_free(hubtail_degree_law *law);

/* P(K = degree) and P(K >= degree), for degrees up to HUBTAIL_MAX_COUNT. O(log degree). */
double hubtail_degree_law_probability(const hubtail_degree_law *law, uint64_t degree);
double hubtail_degree_law_ccdf(const hubtail_degree_law *law, uint64_t degree);

HUBTAIL_END_API
#endif
