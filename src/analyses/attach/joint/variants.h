/* A design's variants, which differ in the terms that they have, and their fits. */
#ifndef HUBTAIL_ANALYSES_ATTACH_JOINT_VARIANTS_H
#define HUBTAIL_ANALYSES_ATTACH_JOINT_VARIANTS_H

#include "analyses/attach/joint/frailty.h"

/* Shape 0 is no aging, and each later one has more of the aging curve's terms. An extra is a group
 * of parameters that are free together: the offset, those for coarse times, or the cohort's. */
enum { HUBTAIL_FREE_OFFSET = 1, HUBTAIL_COARSE_TIMES = 2, HUBTAIL_COHORTS = 4, HUBTAIL_EXTRAS = 3 };
enum { HUBTAIL_SHAPES = 4, HUBTAIL_FAMILIES = HUBTAIL_FITNESS_LAW_NONE };
enum { HUBTAIL_VARIANTS = HUBTAIL_FAMILIES * HUBTAIL_SHAPES << HUBTAIL_EXTRAS, HUBTAIL_ROUND = 16 };

static inline unsigned hubtail_terms_of_shape(unsigned shape)
{
    return (const unsigned[HUBTAIL_SHAPES]){0, 2, 3, 6}[shape % HUBTAIL_SHAPES];
}

typedef struct {
    hubtail_fitness_family family;
    unsigned shape, extras;
} hubtail_variant;

/* From 0, for the plain one, to below HUBTAIL_VARIANTS. */
static inline hubtail_variant hubtail_variant_at(size_t index)
{
    size_t rest = index >> HUBTAIL_EXTRAS;
    return (hubtail_variant){HUBTAIL_FITNESS_LAW_NONE - rest / HUBTAIL_SHAPES,
                             rest % HUBTAIL_SHAPES, index % (1 << HUBTAIL_EXTRAS)};
}

static inline bool hubtail_nests(hubtail_variant whole, hubtail_variant part)
{
    return (part.family == HUBTAIL_FITNESS_LAW_NONE || part.family == whole.family) &&
           part.shape <= whole.shape && !(part.extras & ~whole.extras);
}

static inline unsigned hubtail_differences(hubtail_variant a, hubtail_variant b)
{
    return (a.family != b.family) + (a.shape != b.shape) + __builtin_popcount(a.extras ^ b.extras);
}

typedef struct {
    hubtail_variant variant;
    hubtail_frailty fit;
} hubtail_fitted_variant;

typedef struct {
    /* Set these, and the rest to zeros. */
    const hubtail_design *design;
    const hubtail_run *run;
    unsigned workers;
    hubtail_frailty plain;         /* the start, with no term and no fitnesses */
    size_t first_aging;            /* the place in theta of the curve's terms */
    hubtail_fitness_family family; /* AUTO for all */
    bool family_stays;             /* even if the data do not call for it */
    unsigned most_shape;
    uint32_t extras[HUBTAIL_EXTRAS]; /* the parameters that each frees; 0 rules it out */
    uint32_t held;                   /* those of the curve that stay at 0 */

    hubtail_variant kept; /* the best by its score, until it is settled */
    bool settled;
    hubtail_responses *responses;   /* of the kept fit, to lend */
    hubtail_fitted_variant *fitted; /* with room for all, so that none ever moves */
    size_t num_fitted;
} hubtail_selection;

/* One that was not fitted has no fitnesses. It, and one that failed, have a loglik of -infinity. */
const hubtail_frailty *hubtail_fit_of(const hubtail_selection *selection, hubtail_variant variant);

/* The kept one's, which must have been fitted. */
hubtail_frailty *hubtail_kept_fit(hubtail_selection *selection);

/* The log-likelihood that its terms must gain to be kept; and its own, less that. */
double hubtail_price_of(const hubtail_selection *selection, hubtail_variant variant);
double hubtail_score_of(const hubtail_selection *selection, hubtail_variant variant);

uint32_t hubtail_free_parameters(const hubtail_selection *selection, hubtail_variant variant);

/* Whether it is allowed, and its fit is not known yet. */
bool hubtail_is_due(const hubtail_selection *selection, hubtail_variant variant);

/* Fits those that are due, of up to HUBTAIL_ROUND variants, each from the nearest fit so far. */
hubtail_status hubtail_fit_variants(hubtail_selection *selection, const hubtail_variant *variants,
                                    size_t count, hubtail_error *err);

/* Fits one from this start, and keeps the better if it had a fit. */
hubtail_status hubtail_fit_variant_from(hubtail_selection *selection, hubtail_variant variant,
                                        const hubtail_frailty *start, hubtail_error *err);

void hubtail_selection_release(hubtail_selection *selection);

#endif
