/* The likelihood of cascades under a negative binomial offspring law. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ESTIMATE_LIKELIHOOD_H
#define HUBTAIL_ANALYSES_CASCADE_ESTIMATE_LIKELIHOOD_H

#include "analyses/cascade/estimate/sighting.h"

/* It borrows its arrays. Set the first group and leave the rest 0. */
typedef struct {
    /* What was seen in full: the offspring counts, or else these clusters. With both, the clusters
     * give only the sizes that sentinel detection needs. */
    const hubtail_histogram *offspring;
    const hubtail_cluster_class *clusters;
    size_t num_clusters;
    bool generations; /* the clusters are generation totals */
    /* All else: what was seen in part, censoring and selection. */
    const hubtail_size_term *terms;
    size_t num_terms;
    hubtail_sighting sighting;
    bool fits_p;             /* the sighting's p is maximised over, and left at the last best */
    double identical;        /* as in the options, */
    double fixed_R, fixed_k; /* and so are these */

    /* What the terms say of selection and censor_at, for the models with likelihoods of their own.
     * The index cases of every cluster, and of the censored ones; either may be NULL. */
    const hubtail_histogram *selected, *censored;
    double min_size, censor_at;
    const hubtail_cluster_class *given; /* NULL, or a selected cluster whose size is no evidence */

    double cases, children;       /* of what was seen in full */
    double last_k, at_plain_mean; /* the part that depends on k alone, kept from call to call */
    size_t unpolled;              /* work since the last look for a cancel */
    bool cancelled;
} hubtail_likelihood;

/* The largest size whose chance of being reached it needs. */
static inline double hubtail_size_bound(const hubtail_likelihood *likelihood)
{
    return likelihood->censored ? likelihood->censor_at : likelihood->min_size;
}

/* Sets the second group. */
void hubtail_likelihood_prepare(hubtail_likelihood *likelihood);

/* The law that makes the clusters. For identical sequences it leaves out the mutants. */
static inline hubtail_closed_law hubtail_cluster_law(const hubtail_likelihood *likelihood, double R,
                                                     double k)
{
    return (hubtail_closed_law){likelihood->identical > 0 ? likelihood->identical * R : R, k};
}

#define HUBTAIL_LEAST_FITTED_P 1e-4 /* it stands for 0 */

/* For R > 0 and k > 0. The context is a prepared hubtail_likelihood. In a task that is
 * cancelled it turns flat, which ends every search. */
double hubtail_cascade_loglik(double R, double k, void *context);

#endif
