/* Which of fitness, aging and a free offset the choices call for. Each is kept if its likelihood
 * ratio passes a test at the 1% level, given the others that are kept. */
#ifndef HUBTAIL_ATTACH_JOINT_SELECTION_H
#define HUBTAIL_ATTACH_JOINT_SELECTION_H

#include "attach/joint/frailty.h"

/* Shape 0 is no aging, and each later one has more of the aging curve's terms. */
enum { HUBTAIL_SHAPES = 4, HUBTAIL_FAMILIES = HUBTAIL_FITNESS_LAW_NONE };
enum { HUBTAIL_VARIANTS = HUBTAIL_FAMILIES * HUBTAIL_SHAPES * 4 };

static inline unsigned hubtail_terms_of_shape(unsigned shape)
{
    return (const unsigned[]){0, 2, 3, 6}[shape];
}

typedef struct {
    hubtail_fitness_family family;
    unsigned shape;
    bool offset, head;
} hubtail_variant;

typedef struct {
    /* Set these, and the rest to zeros. */
    const hubtail_design *design;
    const hubtail_run *run;
    unsigned workers;
    hubtail_frailty plain;         /* the start, with none of the three, and no fitnesses */
    size_t first_aging;            /* the place in theta of the curve's terms */
    hubtail_fitness_family family; /* AUTO for all */
    bool family_stays;             /* even if the data do not call for it */
    unsigned most_shape;
    uint32_t offset_parameters, head_parameters; /* the bits that each frees; 0 rules it out */
    uint32_t held; /* a bit for each of the curve's terms that stays at 0 */

    hubtail_variant kept;
    bool settled;
    hubtail_responses *responses;           /* of the kept fit, to lend */
    hubtail_frailty fits[HUBTAIL_VARIANTS]; /* one with no fitnesses was not fitted */
} hubtail_selection;

/* Fits `kept`, and every variant that differs from it in one way. HUBTAIL_ELIMIT if not even the
 * plain one can be fitted. Release the selection even after a failure. */
hubtail_status hubtail_select(hubtail_selection *selection, hubtail_error *err);
void hubtail_selection_release(hubtail_selection *selection);

/* Fits those of the variants that are not fitted yet. */
hubtail_status hubtail_fit_variants(hubtail_selection *selection, const hubtail_variant *variants,
                                    size_t count, hubtail_error *err);

/* Its log-likelihood is -infinity if it was not fitted, or could not be. */
hubtail_frailty *hubtail_fit_of(const hubtail_selection *selection, hubtail_variant variant);

/* Sets the law, the tests and what they found. */
void hubtail_describe_selection(const hubtail_selection *selection, hubtail_node_effects *effects);

#endif
