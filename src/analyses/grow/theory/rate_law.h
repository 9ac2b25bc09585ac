/* The limiting degrees of growth in which a node that has gained j edges gains more at the rate
 * r(j), while the number of nodes grows at the rate 1. The rate equation gives
 *
 *     P(J >= j) = the product over i < j of r(i) / (1 + r(i)),   P(J = j) = P(J >= j) / (1 + r(j)).
 */
#ifndef HUBTAIL_ANALYSES_GROW_THEORY_RATE_LAW_H
#define HUBTAIL_ANALYSES_GROW_THEORY_RATE_LAW_H

#include <hubtail/grow.h>

/* r(j) = base + slope j. The tail's exponent is 1 + 1 / slope. */
typedef struct {
    double base, slope;
} hubtail_linear_rate;

/* For m edges a node, where a new node has the weight `birth_weight`. */
hubtail_linear_rate hubtail_linear_rate_of(double m, double alpha, double birth_weight);

double hubtail_linear_log_ccdf(hubtail_linear_rate rate, double gained);
double hubtail_linear_log_mass(hubtail_linear_rate rate, double gained);

enum { HUBTAIL_EXACT_TERMS = 4096 };

/* r(j) = m (alpha weight / mean_weight + 1 - alpha), where weight = (least + j)^power + offset. */
typedef struct {
    double m, alpha, power, offset, least, mean_weight;
    double log_ccdf[HUBTAIL_EXACT_TERMS + 1];
} hubtail_sublinear_rate;

/* For a settled power below 1. Finds the mean weight that the law itself reproduces. */
void hubtail_sublinear_rate_init(hubtail_sublinear_rate *rate, const hubtail_grow_options *settled);

double hubtail_sublinear_log_ccdf(const hubtail_sublinear_rate *rate, double gained);
double hubtail_sublinear_log_mass(const hubtail_sublinear_rate *rate, double gained);

#endif
