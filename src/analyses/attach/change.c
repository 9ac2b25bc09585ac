#include "analyses/attach/change.h"

#include <math.h>

#include <gsl/gsl_cdf.h>

#include "analyses/attach/both_ends.h"
#include "analyses/attach/rule.h"

static const hubtail_rule_change NO_TEST = {NAN, NAN, 0};

static hubtail_rule_change chi_squared(double statistic, int df)
{
    if (df < 1 || !isfinite(statistic))
        return NO_TEST;
    statistic = fmax(0, statistic);
    return (hubtail_rule_change){statistic, gsl_cdf_chisq_Q(statistic, df), (unsigned)df};
}

/* Short windows inflate the ratio. Bartlett's factor for a normal regression with as many
 * parameters, 1 + (p/2 + 1)/n, is close to that of these models too. */
static hubtail_rule_change likelihood_ratio(const hubtail_attach_result *result,
                                            hubtail_attach_model model)
{
    double gain = -result->fits[model].loglik;
    int df = -(int)result->fits[model].parameters;
    for (size_t i = 0; i < result->num_windows; i++) {
        if (!result->windows[i].fits[model].fitted)
            return NO_TEST;
        gain += result->windows[i].fits[model].loglik;
        df += (int)result->windows[i].fits[model].parameters;
    }
    double events = (double)result->choices / (double)result->num_windows;
    gain /= model >= HUBTAIL_ATTACH_LOGIT ? hubtail_double_counting(result) : 1;
    return chi_squared(2 * gain / (1 + (result->fits[model].parameters / 2.0 + 1) / events), df);
}

/* The squares about the mean, each weighted by its precision, in one pass. */
static hubtail_rule_change cochran(const hubtail_attach_result *result, hubtail_attach_model model,
                                   size_t coefficient)
{
    double total = 0, mean = 0, squares = 0;
    int df = -1;
    for (size_t i = 0; i < result->num_windows; i++) {
        const hubtail_estimate *at = &result->windows[i].fits[model].estimates[coefficient];
        if (!result->windows[i].fits[model].fitted || at->kind != HUBTAIL_ESTIMATE_REGULAR)
            continue;
        double weight = 1 / (at->se * at->se), gap = at->estimate - mean;
        total += weight;
        mean += gap * weight / total;
        squares += weight * gap * (at->estimate - mean);
        df++;
    }
    return chi_squared(squares, df);
}

hubtail_rule_change hubtail_test_rule_change(const hubtail_attach_result *result,
                                             hubtail_attach_model model)
{
    const hubtail_attach_fit *fit = &result->fits[model];
    if (model == HUBTAIL_ATTACH_KERNEL)
        return NO_TEST;
    if (!fit->negatives && model != HUBTAIL_ATTACH_JOINT &&
        !hubtail_allows_for_nodes(result, model))
        return likelihood_ratio(result, model);
    hubtail_rule_change most = NO_TEST;
    unsigned tests = 0;
    for (size_t i = 0; i < fit->num_estimates; i++) {
        hubtail_rule_change change = cochran(result, model, i);
        if (change.df && (tests++ == 0 || change.p < most.p))
            most = change;
    }
    if (tests)
        most.p = fmin(1, most.p * tests);
    return most;
}
