/* A law of their own for roots, and the test of whether it is needed. */
#include <math.h>

#include <gsl/gsl_multimin.h>

#include "cascade/estimate/parts.h"
#include "core/error.h"
#include "core/parallel.h"

enum { MAX_TERMS = 8 * HUBTAIL_MAX_SIZE_BOUND };

/* The chance of n >= 1 nodes below the root: by Dwass's formula, the sum over its j children of
 * P(j) (j / n) P(X_1 + ... + X_n = n - j). */
static double mass_below(const double *root_masses, hubtail_closed_law other, int n)
{
    hubtail_closed_law sum_law = {n * other.mean, n * other.k};
    double mass = exp(hubtail_closed_log_mass(sum_law, 0)), sum = 0;
    for (int j = n; j >= 1; j--) {
        sum += j * root_masses[j] * mass;
        mass *= hubtail_closed_mass_ratio(sum_law, n - j);
    }
    return sum / n;
}

double hubtail_rooted_log_at_least(hubtail_closed_law root, hubtail_closed_law other, int n)
{
    if (n <= 1)
        return 0;
    double masses[MAX_TERMS], log_leaf = hubtail_closed_log_mass(root, 0);
    double grows = -expm1(log_leaf), left = grows;
    masses[0] = exp(log_leaf);
    for (int below = 1; below < n - 1; below++) {
        masses[below] = masses[below - 1] * hubtail_closed_mass_ratio(root, below - 1);
        left -= mass_below(masses, other, below);
    }
    if (left >= 1e-7 * grows)
        return log(left);

    /* The complement cancels, which it does because the masses fall fast. */
    hubtail_closed_law lasting = {root.mean * hubtail_closed_survival(other), root.k};
    double endless = -expm1(hubtail_closed_log_mass(lasting, 0)), sum = 0, term = 1;
    for (int below = n - 1; below < MAX_TERMS && term > 1e-11 * sum; below++) {
        masses[below] = masses[below - 1] * hubtail_closed_mass_ratio(root, below - 1);
        sum += term = mass_below(masses, other, below);
    }
    return log(endless + sum);
}

typedef struct {
    hubtail_likelihood roots, others;
    const hubtail_likelihood *whole;
} two_laws;

enum { NUM_PARAMETERS = 4 };
static const double FAR = 25, VERY_BAD = 1e300;

/* The search is in the logs of R and k, and takes those past FAR for 0 and infinity. */
static double parameter(const gsl_vector *logs, size_t index)
{
    return exp(fmin(fmax(gsl_vector_get(logs, index), -FAR), FAR));
}

static double misfit(const gsl_vector *logs, void *context)
{
    two_laws *laws = context;
    const hubtail_likelihood *whole = laws->whole;
    hubtail_closed_law root = {parameter(logs, 0), parameter(logs, 1)};
    hubtail_closed_law other = {parameter(logs, 2), parameter(logs, 3)};
    double loglik = hubtail_cascade_loglik(root.mean, root.k, &laws->roots) +
                    hubtail_cascade_loglik(other.mean, other.k, &laws->others) -
                    (double)whole->selected->total *
                        hubtail_rooted_log_at_least(root, other, (int)whole->min_size);
    if (whole->censored)
        loglik += (double)whole->censored->total *
                  hubtail_rooted_log_at_least(root, other, (int)whole->censor_at);
    return isfinite(loglik) ? -loglik : VERY_BAD; /* GSL takes only finite values */
}

/* Nelder and Mead's search, until many steps in a row gain next to nothing. */
static void search(gsl_multimin_fminimizer *simplex, gsl_multimin_function *function,
                   gsl_vector *logs)
{
    double steps[NUM_PARAMETERS], mark = INFINITY;
    for (size_t i = 0; i < NUM_PARAMETERS; i++)
        steps[i] = gsl_vector_get(logs, i) > 0 ? -0.5 : 0.5;
    gsl_vector_view step = gsl_vector_view_array(steps, NUM_PARAMETERS);
    gsl_multimin_fminimizer_set(simplex, function, logs, &step.vector);
    for (int idle = 0; idle < 40 && !hubtail_task_cancelled(); idle++) {
        gsl_multimin_fminimizer_iterate(simplex);
        if (simplex->fval < mark - 1e-6) {
            mark = simplex->fval;
            idle = 0;
        }
    }
    gsl_vector_memcpy(logs, simplex->x);
}

static hubtail_ranged_estimate without_interval(const gsl_vector *logs, size_t index)
{
    double value = parameter(logs, index);
    return (hubtail_ranged_estimate){value < 1e-6 ? 0 : value > 1e6 ? INFINITY : value, {NAN, NAN}};
}

/* Selection or censoring ties the two laws together. */
static hubtail_status fit_jointly(two_laws *laws, const hubtail_offspring_fit *one_law,
                                  hubtail_roots_fit *fit, hubtail_error *err)
{
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, NUM_PARAMETERS);
    if (!simplex)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to fit the roots");
    double log_R = log(fmax(one_law->R.value, 0.05));
    double log_k = log(fmin(fmax(one_law->k.value, 0.02), 20));
    double start[NUM_PARAMETERS] = {log_R, log_k, log_R, log_k};
    gsl_vector_view logs = gsl_vector_view_array(start, NUM_PARAMETERS);
    gsl_multimin_function function = {misfit, NUM_PARAMETERS, laws};
    for (int round = 0; round < 2; round++) /* a fresh simplex frees one that has gone flat */
        search(simplex, &function, &logs.vector);
    fit->loglik = -simplex->fval;
    fit->root_R = without_interval(&logs.vector, 0);
    fit->root_k = without_interval(&logs.vector, 1);
    fit->other_R = without_interval(&logs.vector, 2);
    fit->other_k = without_interval(&logs.vector, 3);
    gsl_multimin_fminimizer_free(simplex);
    return HUBTAIL_OK;
}

/* A tree has size 2 or more if its root has a child, so selection bears on the roots alone. */
static void fit_apart(two_laws *laws, hubtail_roots_fit *fit)
{
    hubtail_surface surface;
    const hubtail_size_term selection = {2, INFINITY, 1, 0, -(double)laws->whole->selected->total};
    laws->roots.terms = &selection;
    laws->roots.num_terms = laws->whole->min_size > 1;
    hubtail_offspring_fit root =
        hubtail_fit_offspring(&laws->roots, HUBTAIL_MODEL_NEGATIVE_BINOMIAL, &surface);
    laws->roots.terms = NULL;
    hubtail_offspring_fit other =
        hubtail_fit_offspring(&laws->others, HUBTAIL_MODEL_NEGATIVE_BINOMIAL, &surface);
    *fit = (hubtail_roots_fit){.root_R = root.R,
                               .root_k = root.k,
                               .other_R = other.R,
                               .other_k = other.k,
                               .loglik = root.loglik + other.loglik};
}

void hubtail_conclude_roots(const hubtail_evidence *evidence, const hubtail_offspring_fit *one_law,
                            hubtail_roots_fit *fit)
{
    fit->root_mean = hubtail_mean_offspring(evidence->roots);
    fit->other_mean = hubtail_mean_offspring(evidence->others);
    double gain = 2 * (fit->loglik - one_law->loglik);
    fit->aic = one_law->aic + 4 - gain;
    fit->statistic = fmax(gain, 0);
    fit->p = exp(-fit->statistic / 2);
    fit->outcome = fit->p < 0.05 ? HUBTAIL_ROOTS_DIFFER : HUBTAIL_ROOTS_ALIKE;
}

hubtail_status hubtail_fit_roots(const hubtail_evidence *evidence,
                                 const hubtail_offspring_fit *one_law, hubtail_roots_fit *fit,
                                 hubtail_error *err)
{
    const hubtail_likelihood *whole = &evidence->likelihood;
    double bound = hubtail_size_bound(whole);
    fit->outcome = !evidence->roots ? HUBTAIL_ROOTS_NO_TREES
                   : evidence->roots->total < HUBTAIL_MIN_ROOTS || evidence->others->total == 0
                       ? HUBTAIL_ROOTS_TOO_FEW
                   : bound > HUBTAIL_MAX_SIZE_BOUND ? HUBTAIL_ROOTS_BOUND_TOO_LARGE
                                                    : HUBTAIL_ROOTS_ALIKE;
    if (fit->outcome != HUBTAIL_ROOTS_ALIKE)
        return HUBTAIL_OK;

    two_laws laws = {{.offspring = evidence->roots}, {.offspring = evidence->others}, whole};
    hubtail_likelihood_prepare(&laws.roots);
    hubtail_likelihood_prepare(&laws.others);
    if (bound <= 2) {
        fit_apart(&laws, fit);
    } else {
        hubtail_status status = fit_jointly(&laws, one_law, fit, err);
        if (status != HUBTAIL_OK)
            return status;
    }
    hubtail_conclude_roots(evidence, one_law, fit);
    return HUBTAIL_OK;
}
