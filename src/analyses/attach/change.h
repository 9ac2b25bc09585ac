/* Does a model's rule differ between the windows by more than its errors allow? */
#ifndef HUBTAIL_ANALYSES_ATTACH_CHANGE_H
#define HUBTAIL_ANALYSES_ATTACH_CHANGE_H

#include <hubtail/attach.h>

typedef struct {
    double statistic, p; /* chi-squared, if one rule holds throughout */
    unsigned df;         /* 0 if there is no test */
} hubtail_rule_change;

/* The likelihood ratio of a fit for each window to one fit for all. A sampled likelihood is too
 * noisy for that, and the windows of a model with fitness do not nest its single fit. So those get
 * Cochran's Q of the coefficient that varies most, with Bonferroni's correction. The kernel has no
 * test, as each window has bins of its own. */
hubtail_rule_change hubtail_test_rule_change(const hubtail_attach_result *result,
                                             hubtail_attach_model model);

/* Whether the model was fitted, and has estimates that mean the same in every window. */
static inline bool hubtail_has_coefficients(const hubtail_attach_result *result,
                                            hubtail_attach_model model)
{
    return result->fits[model].fitted && model != HUBTAIL_ATTACH_UNIFORM &&
           model != HUBTAIL_ATTACH_KERNEL;
}

#endif
