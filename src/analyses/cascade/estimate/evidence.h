/* Cascades, sorted into what each part of the likelihood takes. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ESTIMATE_EVIDENCE_H
#define HUBTAIL_ANALYSES_CASCADE_ESTIMATE_EVIDENCE_H

#include <hubtail/cascade_fit.h>

#include "analyses/cascade/estimate/likelihood.h"

typedef struct {
    hubtail_likelihood likelihood; /* corrected for selection; it borrows what follows */
    uint64_t clusters, open_ended;
    bool tells_nothing; /* of R: there is one cluster, or none grew past a min_size above 1 */
    /* Offspring counts, without the censored trees. The last two are NULL without trees. */
    hubtail_histogram *offspring, *roots, *others;
    hubtail_histogram *selected, *censored;
    /* The classes that are not strays, and those of them that were seen in full. */
    const hubtail_cluster_class *classes;
    size_t num_classes;
    hubtail_cluster_class *whole;
    /* The likelihood leaves off the last terms if they come to 0 without detection. */
    hubtail_size_term *terms;
    size_t num_terms;
} hubtail_evidence;

/* The range that a class's size is known to lie in. */
hubtail_size_term hubtail_term_of(hubtail_cluster_class class, double censor_at);

/* The chance that a cluster has at least this size if it is seen, averaged over the
 * clusters' index cases and chances of detection. The law is that of the clusters. */
double hubtail_seen_share_from(const hubtail_evidence *evidence, hubtail_closed_law law,
                               double size);

/* Checks min_size and censor_at against the data. Clear the evidence even after a failure. */
hubtail_status hubtail_evidence_gather(const hubtail_cascades *cascades,
                                       const hubtail_cascade_fit_options *options,
                                       hubtail_evidence *evidence, hubtail_error *err);
/* The same for the fit without corrections, or for the corrected one after this check. */
hubtail_status hubtail_evidence_plain(const hubtail_cascades *cascades,
                                      const hubtail_cascade_fit_options *options,
                                      hubtail_evidence *evidence, hubtail_error *err);
hubtail_status hubtail_evidence_checked(const hubtail_cascades *cascades,
                                        const hubtail_cascade_fit_options *options,
                                        const hubtail_selection_check *check,
                                        hubtail_evidence *evidence, hubtail_error *err);
void hubtail_evidence_clear(hubtail_evidence *evidence);

#endif
