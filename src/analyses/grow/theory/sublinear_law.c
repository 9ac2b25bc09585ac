/* The first terms of each sum are added one by one. The rest vary slowly, so by the Euler-Maclaurin
 * formula they are an integral, taken over log j, plus a correction at each end. */
#include <math.h>

#include <gsl/gsl_integration.h>

#include "analyses/grow/theory/rate_law.h"
#include "core/optimize/root.h"

/* In log j: narrow enough that the weight changes by at most a factor of e. */
static double widest_panel(const hubtail_sublinear_rate *rate)
{
    return 1 / fmax(1, -rate->power);
}

static double weight_at(const hubtail_sublinear_rate *rate, double gained)
{
    return pow(rate->least + gained, rate->power) + rate->offset;
}

static double rate_at(const hubtail_sublinear_rate *rate, double gained)
{
    return rate->m *
           (rate->alpha * weight_at(rate, gained) / rate->mean_weight + (1 - rate->alpha));
}

/* log P(J >= j) - log P(J >= j + 1). */
static double drop_at(const hubtail_sublinear_rate *rate, double gained)
{
    return log1p(1 / rate_at(rate, gained));
}

/* A point from which the law is continued. */
typedef struct {
    const hubtail_sublinear_rate *rate;
    double gained, log_ccdf;
} landmark;

/* Gauss-Kronrod quadrature, which allocates nothing and cannot fail. */
static double integrate(double (*function)(double, void *), landmark *from, double low, double high)
{
    double integral, unused[3];
    gsl_integration_qk15(&(gsl_function){function, from}, low, high, &integral, unused, unused + 1,
                         unused + 2);
    return integral;
}

/* The integrands take u = log(j / from->gained). */
static double drop_density(double u, void *context)
{
    const landmark *from = context;
    double j = from->gained * exp(u);
    return j * drop_at(from->rate, j - 0.5);
}

static landmark advance(landmark from, double gained)
{
    const hubtail_sublinear_rate *rate = from.rate;
    double span = log(gained / from.gained);
    double total = (drop_at(rate, from.gained) - drop_at(rate, from.gained - 1) -
                    (drop_at(rate, gained) - drop_at(rate, gained - 1))) /
                   24;
    int panels = (int)ceil(fabs(span) / widest_panel(rate));
    for (int i = 0; i < panels; i++)
        total += integrate(drop_density, &from, span * i / panels, span * (i + 1) / panels);
    return (landmark){rate, gained, from.log_ccdf - total};
}

static landmark last_exact(const hubtail_sublinear_rate *rate)
{
    return (landmark){rate, HUBTAIL_EXACT_TERMS, rate->log_ccdf[HUBTAIL_EXACT_TERMS]};
}

/* The weight times the probability. */
static double weight_term(landmark at)
{
    return weight_at(at.rate, at.gained) / (1 + rate_at(at.rate, at.gained)) * exp(at.log_ccdf);
}

static double weight_density(double u, void *context)
{
    const landmark *from = context;
    double j = from->gained * exp(u);
    return j * weight_term(advance(*from, j));
}

/* Adds to `sum` the integral of weight_term() from this point on. */
static double add_far_weight(double sum, landmark at)
{
    for (;;) {
        double steepness = at.gained * drop_at(at.rate, at.gained); /* of the ccdf, on log axes */
        if (steepness > 2 && at.gained * exp(at.log_ccdf) < 1e-25)
            return sum;
        if (at.gained > 1e200) /* a tail this long is a power law in all but name */
            return steepness > 1 ? sum + at.gained * weight_term(at) / (steepness - 1) : INFINITY;
        double width = fmin(widest_panel(at.rate), 2 / steepness);
        sum += integrate(weight_density, &at, 0, width);
        at = advance(at, at.gained * exp(width));
    }
}

/* Fills the table for this mean weight, and returns the log of its ratio to the one that results.
 */
static double weight_excess(double log_mean_weight, void *context, double *slope)
{
    (void)slope;
    hubtail_sublinear_rate *rate = context;
    rate->mean_weight = exp(log_mean_weight);
    double sum = 0, term = 0;
    for (int j = 0; j < HUBTAIL_EXACT_TERMS; j++) {
        sum += term = weight_term((landmark){rate, j, rate->log_ccdf[j]});
        rate->log_ccdf[j + 1] = rate->log_ccdf[j] - drop_at(rate, j);
    }
    landmark end = last_exact(rate);
    sum += (weight_term(end) - term) / 24;
    return log_mean_weight - log(add_far_weight(sum, advance(end, end.gained - 0.5)));
}

void hubtail_sublinear_rate_init(hubtail_sublinear_rate *rate, const hubtail_grow_options *settled)
{
    double m = (double)settled->edges_per_node;
    *rate = (hubtail_sublinear_rate){.m = m,
                                     .alpha = settled->alpha,
                                     .power = settled->power,
                                     .offset = settled->offset,
                                     .least = settled->directed ? 0 : m};
    double root =
        hubtail_find_root(weight_excess, rate, -INFINITY, INFINITY, log(weight_at(rate, m)), 1e-14);
    weight_excess(root, rate, NULL);
}

double hubtail_sublinear_log_ccdf(const hubtail_sublinear_rate *rate, double gained)
{
    return gained <= HUBTAIL_EXACT_TERMS ? rate->log_ccdf[(int)gained]
                                         : advance(last_exact(rate), gained).log_ccdf;
}

double hubtail_sublinear_log_mass(const hubtail_sublinear_rate *rate, double gained)
{
    return hubtail_sublinear_log_ccdf(rate, gained) - log1p(rate_at(rate, gained));
}
