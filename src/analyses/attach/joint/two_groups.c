/* The node terms of the law of two groups. Its parameters are the spread's, the log odds of the
 * fitter group, and the log of the ratio. A node's group can change too sharply with its exposure
 * for a table, so all is in closed form. */
#include <string.h>

#include <gsl/gsl_sf_psi.h>

#include "analyses/attach/joint/node_terms.h"
#include "analyses/attach/models/products.h"
#include "analyses/attach/steps.h"
#include "core/math/vector_math.h"
#include "core/simd.h"

enum { BLOCK = 256, TABLED_CHOICES = 256, K = HUBTAIL_LAW_PARAMETERS };

typedef struct {
    double shape, shape_slope; /* the gamma law's a, and its derivative in the first parameter */
    double share, scale[2], log_scale, log_ratio, log_odds;
    double by_odds, by_ratio; /* the derivatives of the lower group's log scale */
    /* By n: the log of a (a + 1) ... (a + n - 1) / a^n, and its derivative in a. */
    double rising[TABLED_CHOICES], rising_slope[TABLED_CHOICES];
} groups;

static void describe_groups(const double *parameters, groups *g)
{
    hubtail_fitness_law law = hubtail_law_at(HUBTAIL_FITNESS_LAW_GROUPS, parameters);
    double a = g->shape = 1 / law.spread, low = hubtail_lower_mean(law);
    g->shape_slope = -a * a * exp(parameters[0]);
    g->share = law.share;
    g->scale[0] = low;
    g->scale[1] = low * law.ratio;
    g->log_scale = log(low);
    g->log_odds = parameters[1];
    g->log_ratio = parameters[2];
    g->by_odds = -law.share * (1 - law.share) * (law.ratio - 1) * low;
    g->by_ratio = -law.share * g->scale[1];
    g->rising[0] = g->rising_slope[0] = 0;
    for (size_t n = 0; n + 1 < TABLED_CHOICES; n++) {
        g->rising[n + 1] = g->rising[n] + log1p((double)n / a);
        g->rising_slope[n + 1] = g->rising_slope[n] - (double)n / (a * (a + (double)n));
    }
}

/* What needs logarithms, for a block of nodes. */
typedef struct {
    double n[BLOCK], rising_slope[BLOCK], logs[2][BLOCK], fitter[BLOCK];
    double scores[K][BLOCK];
} node_block;

/* Returns the block's sum of log masses. */
HUBTAIL_INLINE double weigh_groups(const groups *g, const uint32_t *choices, const double *exposure,
                                   size_t size, node_block *restrict b)
{
    double a = g->shape, gap[BLOCK], odds[BLOCK], sum = 0;
    for (size_t group = 0; group < 2; group++) {
        for (size_t i = 0; i < size; i++)
            b->logs[group][i] = g->scale[group] / a * exposure[i];
        hubtail_log1p_array(b->logs[group], size);
    }
    for (size_t i = 0; i < size; i++) {
        double n = b->n[i] = choices[i];
        bool tabled = choices[i] < TABLED_CHOICES;
        sum += tabled ? g->rising[choices[i]] : hubtail_log_rising(a, n);
        b->rising_slope[i] =
            tabled ? g->rising_slope[choices[i]] : gsl_sf_psi(a + n) - gsl_sf_psi(a) - n / a;
        gap[i] = g->log_odds + n * g->log_ratio - (a + n) * (b->logs[1][i] - b->logs[0][i]);
        sum += n * g->log_scale - (a + n) * b->logs[0][i] + hubtail_max(gap[i], 0);
        odds[i] = hubtail_max(-fabs(gap[i]), -100);
    }
    hubtail_exp_array(odds, size);
    double product = 1;
    for (size_t i = 0; i < size; i++) {
        b->fitter[i] = (gap[i] > 0 ? 1 : odds[i]) / (1 + odds[i]);
        product *= 1 + odds[i];
    }
    return sum + log(product) + (double)size * log1p(-g->share);
}

/* Each derivative of the mean has a part within the groups, and one from the shift between them. */
HUBTAIL_INLINE void score_groups(const groups *g, hubtail_node_terms *terms, size_t first,
                                 size_t size, node_block *restrict b)
{
    const double a = g->shape, *exposure = terms->exposure + first;
    double *mean = terms->mean + first, *weight = terms->weight + first;
    double *by_spread = terms->mean_slopes + first, *by_odds = by_spread + terms->nodes,
           *by_ratio = by_odds + terms->nodes;
#pragma omp simd
    for (size_t i = 0; i < size; i++) {
        double n = b->n[i], e = exposure[i], w1 = b->fitter[i], w0 = 1 - w1, per = 1 / (a + n);
        double d0 = 1 / (a + g->scale[0] * e), d1 = 1 / (a + g->scale[1] * e);
        double m0 = g->scale[0] * (a + n) * d0, m1 = g->scale[1] * (a + n) * d1;
        double m = mean[i] = w0 * m0 + w1 * m1, between = w0 * w1 * (m1 - m0);
        weight[i] = e * e * ((w0 * m0 * m0 + w1 * m1 * m1) * per + between * (m1 - m0));
        double s0 = m0 * e / a - b->logs[0][i], s1 = m1 * e / a - b->logs[1][i];
        b->scores[0][i] = g->shape_slope * (b->rising_slope[i] + w0 * s0 + w1 * s1);
        by_spread[i] =
            g->shape_slope * (w0 * m0 * (per - d0) + w1 * m1 * (per - d1) + between * (s1 - s0));
        double excess = n - m * e,
               by_scale = a * (w0 * m0 * d0 + w1 * m1 * d1) - between * (m1 - m0) * e;
        b->scores[1][i] = w1 - g->share + g->by_odds * excess;
        by_odds[i] = between + g->by_odds * by_scale;
        b->scores[2][i] = w1 * (n - m1 * e) + g->by_ratio * excess;
        by_ratio[i] = a * w1 * m1 * d1 + between * (n - m1 * e) + g->by_ratio * by_scale;
    }
}

/* The information is taken as the sum of the nodes' products of scores. */
HUBTAIL_KERNEL(static, add_block, (const groups *g, hubtail_node_terms *terms, size_t first),
               (g, terms, first))
{
    node_block b;
    size_t size = terms->nodes - first < BLOCK ? terms->nodes - first : BLOCK;
    if (size < BLOCK)
        memset(b.scores, 0, sizeof b.scores);
    terms->log_mass += weigh_groups(g, terms->choices + first, terms->exposure + first, size, &b);
    score_groups(g, terms, first, size, &b);
    for (size_t i = 0; i < K; i++) {
        terms->slopes[i] += hubtail_dot(b.scores[i], NULL, BLOCK);
        for (size_t j = 0; j <= i; j++)
            terms->information[i][j] += hubtail_dot(b.scores[i], b.scores[j], BLOCK);
    }
}

void hubtail_add_group_terms(hubtail_node_terms *terms, const double *parameters)
{
    groups g;
    describe_groups(parameters, &g);
    for (size_t first = 0; first < terms->nodes && hubtail_goes_on(first); first += BLOCK)
        add_block(&g, terms, first);
}
