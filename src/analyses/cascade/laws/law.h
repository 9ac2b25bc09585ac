/* Offspring laws inside the library. The Poisson, geometric, negative binomial and binomial laws
 * are one family here, and so are weights and zipf laws, which are worked with as tables. */
#ifndef HUBTAIL_ANALYSES_CASCADE_LAWS_LAW_H
#define HUBTAIL_ANALYSES_CASCADE_LAWS_LAW_H

#include <hubtail/offspring.h>

#include "core/random/random.h"

hubtail_status hubtail_law_check(const hubtail_law *law, hubtail_error *err);

/* The same, with a message that says that it is the root's. */
hubtail_status hubtail_root_law_check(const hubtail_law *law, hubtail_error *err);

/* The law with generating function (1 + mean (1 - s) / k)^-k. It is negative binomial if k > 0,
 * Poisson if k is infinite, and binomial on -k trials if k < 0. The sum of n draws is of the same
 * family, as is a thinned or tilted draw, so everything has a closed form. All are accurate for k
 * from 1e-9 to infinity and sizes up to 1e15. */
typedef struct {
    double mean, k;
} hubtail_closed_law;

/* Whether a valid law has this form. Weights on 0 and 1 alone do. */
bool hubtail_law_is_closed(const hubtail_law *law, hubtail_closed_law *closed);

/* log P(X = count). The count need not be whole. */
double hubtail_closed_log_mass(hubtail_closed_law law, double count);

/* P(X = count + 1) / P(X = count) */
static inline double hubtail_closed_mass_ratio(hubtail_closed_law law, double count)
{
    return law.mean * (1 + count / law.k) / ((count + 1) * (1 + law.mean / law.k));
}

/* log P(size = n) for a cluster that starts from this many index cases. */
double hubtail_closed_log_size(hubtail_closed_law law, double n, double index_cases);

/* log P(size >= n) for such a cluster, those that never die out included. It takes at most about
 * a thousand masses, whatever n is, and only n if that is small. */
double hubtail_closed_log_at_least(hubtail_closed_law law, double n, double index_cases);

/* The same without the clusters that never die out. */
double hubtail_closed_log_finite_from(hubtail_closed_law law, double n, double index_cases);

/* The chance that the tree of one case never dies out. */
double hubtail_closed_survival(hubtail_closed_law law);

double hubtail_closed_draw(hubtail_closed_law law, hubtail_rng *rng);

/* The rest is for any valid law. */

/* log_masses[k] = log P(k children) for k < n. */
void hubtail_law_log_masses(const hubtail_law *law, size_t n, double *log_masses);

/* Whether a node can have this many children. */
bool hubtail_law_allows(const hubtail_law *law, double children);

/* For weights or zipf: the log of the sum of P(k) exp(-decay k) over k >= from, for decay >= 0. */
double hubtail_law_log_beyond(const hubtail_law *law, size_t from, double decay);

/* log P(X >= from), for from >= 1. O(from), or O(weights). */
double hubtail_law_log_from(const hubtail_law *law, size_t from);

/* -log of the chance that a tree is finite and that none of its nodes is sampled, when each is with
 * chance `rate`. So a rate of 0 gives the extinction probability. It is infinite only if that is 0.
 */
double hubtail_law_escape(const hubtail_law *law, double rate);

#endif
