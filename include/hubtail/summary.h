/* Summaries of the statistics of many trees. */
#ifndef HUBTAIL_SUMMARY_H
#define HUBTAIL_SUMMARY_H

#include <hubtail/simulate.h>

HUBTAIL_BEGIN_API

typedef enum {
    HUBTAIL_MINIMUM,
    HUBTAIL_LOW, /* 2.5% */
    HUBTAIL_LOWER_QUARTILE,
    HUBTAIL_MEDIAN,
    HUBTAIL_UPPER_QUARTILE,
    HUBTAIL_HIGH, /* 97.5% */
    HUBTAIL_MAXIMUM,
    HUBTAIL_NUM_QUANTILES
} hubtail_quantile;

/* From 0 to 1; NaN for no quantile. */
double hubtail_quantile_level(hubtail_quantile quantile);

/* With no values all is NaN, as is the sd of one. */
typedef struct {
    uint64_t count;
    double mean, sd;
    double quantiles[HUBTAIL_NUM_QUANTILES]; /* the least value with that share at or below it */
} hubtail_summary;

/* Of the values that are not NaN; the others are finite. O(n). */
hubtail_status hubtail_summarise(const double *values, size_t n, hubtail_summary *summary,
                                 hubtail_error *err);

enum { HUBTAIL_MAX_JOINT_BINS = 9 };

/* Bin i starts at first + i * step, but the first and last bins have no outer end. */
typedef struct {
    double first, step; /* whole numbers */
    size_t bins;
} hubtail_joint_axis;

typedef struct {
    hubtail_joint_axis median_depth, width;
    uint64_t counts[HUBTAIL_MAX_JOINT_BINS]
                   [HUBTAIL_MAX_JOINT_BINS]; /* by median depth, then width */
} hubtail_joint_table;

enum { HUBTAIL_MAX_MASSES = 1000 };

/* Capped trees are left out. */
typedef struct {
    /* Of the law in use, which with `observe` is that of the seen trees. The masses stop where
     * under 1e-12 is left, if that comes before their limit. */
    hubtail_law_summary law;
    double masses[HUBTAIL_MAX_MASSES];
    size_t num_masses;
    double reach; /* the chance that a tree is seen at all: 1 without `observe` */

    hubtail_summary statistics[HUBTAIL_NUM_STATISTICS], true_size, true_width;
    hubtail_joint_table joint;

    /* Set only if the root has a law of its own, and `law` is of the other nodes. The extinction
     * and survival here are those of a whole tree. */
    hubtail_law_summary root_law;
    double root_masses[HUBTAIL_MAX_MASSES];
    size_t num_root_masses;
} hubtail_simulation_summary;

/* Summarises what hubtail_simulate() made of this law and these options. O(trees). */
hubtail_status
hubtail_simulation_summarise(const hubtail_law *law, const hubtail_simulate_options *options,
                             const hubtail_simulation *simulation, const hubtail_run *run,
                             hubtail_simulation_summary *summary, hubtail_error *err);

HUBTAIL_END_API
#endif
