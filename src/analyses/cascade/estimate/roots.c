/* A law of their own for roots, and the test of whether it is needed. */
#include <math.h>
#include <stdlib.h>

#include "analyses/cascade/estimate/parts.h"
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
static double parameter(const double *logs, size_t index)
{
    return exp(fmin(fmax(logs[index], -FAR), FAR));
}

static double misfit(two_laws *laws, const double *logs)
{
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
    return isfinite(loglik) ? -loglik : VERY_BAD;
}

typedef struct {
    double logs[NUM_PARAMETERS], misfit;
} corner;

/* The point that lies `share` of the way from one corner to another. */
static corner towards(two_laws *laws, corner from, corner to, double share)
{
    for (size_t i = 0; i < NUM_PARAMETERS; i++)
        from.logs[i] += share * (to.logs[i] - from.logs[i]);
    from.misfit = misfit(laws, from.logs);
    return from;
}

static int by_misfit(const void *a, const void *b)
{
    double first = ((const corner *)a)->misfit, second = ((const corner *)b)->misfit;
    return (first > second) - (first < second);
}

/* Moves the worst of the sorted corners through the centre of the others, or else shrinks all. */
static void move_simplex(two_laws *laws, corner simplex[NUM_PARAMETERS + 1])
{
    corner centre = {0}, *worst = &simplex[NUM_PARAMETERS];
    for (const corner *other = simplex; other < worst; other++)
        for (size_t i = 0; i < NUM_PARAMETERS; i++)
            centre.logs[i] += other->logs[i] / NUM_PARAMETERS;
    corner tried = towards(laws, centre, *worst, -1);
    if (tried.misfit < simplex[0].misfit) {
        corner further = towards(laws, centre, *worst, -2);
        tried = further.misfit < simplex[0].misfit ? further : tried;
    } else if (tried.misfit > worst[-1].misfit) {
        *worst = tried.misfit <= worst->misfit ? tried : *worst;
        tried = towards(laws, centre, *worst, 0.5);
    }
    if (tried.misfit <= worst->misfit)
        *worst = tried;
    else
        for (corner *other = simplex + 1; other <= worst; other++)
            *other = towards(laws, simplex[0], *other, 0.5);
}

/* Nelder and Mead's search, until many steps in a row gain next to nothing. GSL's allocates, and
 * so may call its error handler. */
static corner search(two_laws *laws, corner start)
{
    corner simplex[NUM_PARAMETERS + 1];
    for (size_t i = 0; i <= NUM_PARAMETERS; i++) {
        simplex[i] = start;
        if (i < NUM_PARAMETERS)
            simplex[i].logs[i] += start.logs[i] > 0 ? -0.5 : 0.5;
        simplex[i].misfit = misfit(laws, simplex[i].logs);
    }
    double mark = INFINITY;
    for (int idle = 0;; idle++) {
        qsort(simplex, NUM_PARAMETERS + 1, sizeof *simplex, by_misfit);
        if (simplex[0].misfit < mark - 1e-6) {
            mark = simplex[0].misfit;
            idle = 0;
        }
        if (idle == 39 || hubtail_task_cancelled())
            return simplex[0];
        move_simplex(laws, simplex);
    }
}

static hubtail_ranged_estimate without_interval(const double *logs, size_t index)
{
    double value = parameter(logs, index);
    return (hubtail_ranged_estimate){value < 1e-6 ? 0 : value > 1e6 ? INFINITY : value, {NAN, NAN}};
}

/* Selection or censoring ties the two laws together. */
static void fit_jointly(two_laws *laws, const hubtail_offspring_fit *one_law,
                        hubtail_roots_fit *fit)
{
    double log_R = log(fmax(one_law->R.value, 0.05));
    double log_k = log(fmin(fmax(one_law->k.value, 0.02), 20));
    corner best = {.logs = {log_R, log_k, log_R, log_k}};
    for (int round = 0; round < 2; round++) /* a fresh simplex frees one that has gone flat */
        best = search(laws, best);
    fit->loglik = -best.misfit;
    fit->root_R = without_interval(best.logs, 0);
    fit->root_k = without_interval(best.logs, 1);
    fit->other_R = without_interval(best.logs, 2);
    fit->other_k = without_interval(best.logs, 3);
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

void hubtail_fit_roots(const hubtail_evidence *evidence, const hubtail_offspring_fit *one_law,
                       hubtail_roots_fit *fit)
{
    const hubtail_likelihood *whole = &evidence->likelihood;
    double bound = hubtail_size_bound(whole);
    fit->outcome = !evidence->roots ? HUBTAIL_ROOTS_NO_TREES
                   : evidence->roots->total < HUBTAIL_MIN_ROOTS || evidence->others->total == 0
                       ? HUBTAIL_ROOTS_TOO_FEW
                   : bound > HUBTAIL_MAX_SIZE_BOUND ? HUBTAIL_ROOTS_BOUND_TOO_LARGE
                                                    : HUBTAIL_ROOTS_ALIKE;
    if (fit->outcome != HUBTAIL_ROOTS_ALIKE)
        return;

    two_laws laws = {{.offspring = evidence->roots}, {.offspring = evidence->others}, whole};
    hubtail_likelihood_prepare(&laws.roots);
    hubtail_likelihood_prepare(&laws.others);
    if (bound <= 2)
        fit_apart(&laws, fit);
    else
        fit_jointly(&laws, one_law, fit);
    hubtail_conclude_roots(evidence, one_law, fit);
}
