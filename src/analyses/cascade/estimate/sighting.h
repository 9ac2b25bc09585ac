/* The chance that a cluster is seen, and seen to have a size or a length in some range. */
#ifndef HUBTAIL_ANALYSES_CASCADE_ESTIMATE_SIGHTING_H
#define HUBTAIL_ANALYSES_CASCADE_ESTIMATE_SIGHTING_H

#include <math.h>

#include <hubtail/cascade_fit.h>

#include "analyses/cascade/laws/law.h"

#define HUBTAIL_LEAST_DETECTION 1e-6
#define HUBTAIL_MAX_LENGTH 10000 /* the time that a length takes grows with it */

/* `count` times the log of such a chance. A negative count conditions on the event. */
typedef struct {
    double from, to; /* `to` may be infinite, and `from` too for a cluster that never ends */
    double index_cases;
    double p; /* 0 for that of the sighting */
    double count;
} hubtail_size_term;

enum { HUBTAIL_KEPT_MASSES = 256 };

/* Masses at R = 1, which serve every R. They are kept while k stays the same. */
typedef struct {
    double k, index_cases, from;
    size_t size;
    double at[HUBTAIL_KEPT_MASSES], masses[HUBTAIL_KEPT_MASSES];
} hubtail_kept_masses;

/* How clusters are seen. All zeros is for sizes that are seen in full. */
typedef struct {
    bool lengths;                     /* which are always seen in full */
    hubtail_detection_kind detection; /* if independent, each cluster has one index case */
    double p;
    hubtail_kept_masses *kept; /* zeroed room, of which two places a term are of use; or NULL */
    size_t num_kept;
} hubtail_sighting;

/* The sum of the terms, for a mean and a k above 0. It is quickest if they are in order of p, then
 * of index cases and then of `from`. It stops early in a task that is cancelled. */
double hubtail_sum_terms(const hubtail_sighting *sighting, hubtail_closed_law law,
                         const hubtail_size_term *terms, size_t n);

/* The same for lengths. */
double hubtail_sum_length_terms(hubtail_closed_law law, const hubtail_size_term *terms, size_t n);

/* -log G(1 - s), where G is the law's generating function. */
static inline double hubtail_closed_exponent(hubtail_closed_law law, double s)
{
    return isinf(law.k) ? law.mean * s : law.k * log1p(law.mean * s / law.k);
}

#endif
