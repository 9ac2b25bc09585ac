/* What a family must supply: its density, its mode and its maximum-likelihood fit. Tail
 * probabilities, samplers and tests are built on those alone. */
#ifndef HUBTAIL_ANALYSES_FIT_FAMILIES_FAMILY_H
#define HUBTAIL_ANALYSES_FIT_FAMILIES_FAMILY_H

#include <float.h>
#include <math.h>

#include <hubtail/alternatives.h>

#include "analyses/fit/families/condense.h"
#include "core/math/bent_power_law.h"

/* A distribution with its constants worked out. */
typedef struct {
    hubtail_distribution law;
    double mode;       /* the density rises to here and then falls; within 1 of that if discrete */
    double origin;     /* a point near the bulk: densities are taken relative to it */
    double log_total;  /* the normaliser */
    hubtail_arc arc;   /* of the lognormal and the cutoff */
    double kept;       /* of the lognormal: twice the whole law's mass from xmin on */
    double log_hazard; /* of the Weibull: its cumulative hazard at the origin */
} hubtail_model;

typedef struct {
    const char *name;
    const char *parameters[HUBTAIL_MAX_PARAMETERS];
    const char *domain; /* of the parameters, to follow "needs" in a message */
    bool discrete_only;
    bool binned; /* a count gets the continuous law's mass on its bin */

    /* Fills in the model from its law. Returns false for parameters outside the domain. */
    bool (*prepare)(hubtail_model *model);
    /* At xmin <= x <= xmax. For a discrete law it is smooth between the integers too. */
    double (*log_density)(const hubtail_model *model, double x);
    /* Optional: P(X >= x) in closed form, for x in the support and no xmax. NaN where the form
     * would lose accuracy. */
    double (*open_tail)(const hubtail_model *model, double x);
    /* Writes the maximum-likelihood parameters, or returns false if the likelihood is greatest
     * where the family becomes a power law. */
    bool (*fit)(const hubtail_condensed_tail *tail, double *parameters);
    /* Only where the power law is the member whose second parameter is 0: the p-value of the gain
     * in log-likelihood that the fitted parameters bring to n values. */
    double (*nested_p)(const hubtail_condensed_tail *tail, const double *parameters, double gain,
                       double n);
} hubtail_family_row;

extern const hubtail_family_row hubtail_power_law_row, hubtail_exponential_row,
    hubtail_lognormal_row, hubtail_weibull_row, hubtail_cutoff_row, hubtail_poisson_row,
    hubtail_yule_row;

/* Checks all of a law but its parameters, and finds its family. */
hubtail_status hubtail_family_find(const hubtail_distribution *law, const hubtail_family_row **row,
                                   hubtail_error *err);

/* Checks all of a law, and prepares it. */
hubtail_status hubtail_model_make(const hubtail_distribution *law, hubtail_model *model,
                                  hubtail_error *err);

double hubtail_model_log_density(const hubtail_model *model, double x);

/* The log density at point i of a tail, or the log mass if the point is an interval. */
double hubtail_model_log_point(const hubtail_model *model, const hubtail_condensed_tail *tail,
                               size_t i);

double hubtail_model_mean_loglik(const hubtail_model *model, const hubtail_condensed_tail *tail);

/* Fits the family to the tail's points, and tests it against the power law that fits them best. */
hubtail_status hubtail_compare_on_tail(const hubtail_condensed_tail *tail,
                                       const hubtail_family_row *row, const hubtail_power_law *fit,
                                       hubtail_alternative *alternative, hubtail_error *err);

/* P(X >= x). */
double hubtail_model_tail(const hubtail_model *model, double x);

/* The same, given that P(X >= from) is `known` at a lower point of the support. Where there is no
 * closed form this is quicker, but it is accurate only next to `known`. */
double hubtail_model_tail_after(const hubtail_model *model, double from, double known, double x);

/* The finite point of the support that is nearest to x. */
static inline double hubtail_nearest_in_support(const hubtail_distribution *law, double x)
{
    return fmin(fmax(law->discrete ? round(x) : x, law->xmin), fmin(law->xmax, DBL_MAX));
}

#endif
