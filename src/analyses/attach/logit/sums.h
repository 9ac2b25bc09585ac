/* The running sums of one pass of the exact logit. For exact.c and sums.c alone. */
#ifndef HUBTAIL_ANALYSES_ATTACH_LOGIT_SUMS_H
#define HUBTAIL_ANALYSES_ATTACH_LOGIT_SUMS_H

#include "analyses/attach/choice_sets.h"
#include "analyses/attach/logit/logit.h"

/* Moments of the own features x, the log degree first: the count of nodes, then the sums of w, of
 * w x_i, and of w x_i x_j for j <= i. With the degree alone that makes HUBTAIL_TERMS. */
enum { NODES, WEIGHT, FIRST };
enum {
    MOST = HUBTAIL_MAX_FEATURES,
    MAX_OWN = MOST + 1,
    MAX_MOMENTS = FIRST + MAX_OWN * (MAX_OWN + 3) / 2
};

typedef struct {
    const hubtail_logit *logit;
    const double *theta;
    size_t own, width;               /* how many own features, and moments of them */
    const double *values[MAX_OWN];   /* of the attributes, from 1 on */
    int own_index[MOST];             /* by feature, or -1 */
    double *by_degree, *node_weight; /* the degree's moments; exp of the attributes' part */
    double shift;                    /* taken off that part */
    hubtail_cursor *graph;
    double all[MAX_MOMENTS], *by_group;
    double heaviest; /* the most that all the nodes have weighed, which sets the rounding error */
    uint32_t *taped;
    double listable; /* how many more candidates may be listed one by one */
    /* Scratch for one event: the nodes on no run, outside the chooser's group and in it; a run. */
    double unrelated[2][MAX_MOMENTS], run[MAX_MOMENTS];
} running_sums;

/* Works out the weights at theta. Set `logit`, `theta` and `graph` first, and the rest to zeros.
 * False without memory; release the sums in any case. */
bool hubtail_running_sums_start(running_sums *sums);
void hubtail_running_sums_release(running_sums *sums);

#endif
