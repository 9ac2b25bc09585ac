/* A delay of x ticks shows as d = floor(x) or d + 1, the second with chance x - d. So each chance
 * is an integral of the density against a ramp. Sums of such positive parts lose no digits, where
 * the differences of a distribution function would. Past the near knots a tick is a trifle: the
 * mass is the density, and the chance of at most d is the distribution function at d + 1/2. */
#include "analyses/cascade/ongoing/delay.h"

#include <gsl/gsl_sf_gamma.h>
#include <string.h>

#include "core/math/special.h"
#include "core/math/vector_math.h"
#include "core/optimize/root.h"
#include "core/simd.h"

enum { POINTS = 4, UNITS_FROM = HUBTAIL_FINE - 1 /* panel UNITS_FROM + j serves knot j >= 1 */ };
static const double FINEST = 1.0 / (1 << HUBTAIL_FINE);

/* With the first far below the second, a law that gives the data no chance loses by it. */
static const double LEAST_MASS = 1e-300, LEAST_BY = 1e-250;

const char *hubtail_delay_law_name(hubtail_delay_law law)
{
    static const char *const names[] = {NULL, "gamma", "lognormal", "weibull", "normal"};
    return (unsigned)law < HUBTAIL_NUM_DELAY_LAWS ? names[law] : NULL;
}

void hubtail_delay_mesh_init(hubtail_delay_mesh *mesh, size_t knots)
{
    static const double places[POINTS] = {0.0694318442029737, 0.3300094782075719,
                                          0.6699905217924281, 0.9305681557970263};
    static const double weights[POINTS] = {0.1739274225687269, 0.3260725774312731,
                                           0.3260725774312731, 0.1739274225687269};
    mesh->knots = knots;
    mesh->panels = UNITS_FROM + knots;
    mesh->nodes = POINTS * mesh->panels;
    double low = FINEST;
    for (size_t panel = 0; panel < mesh->panels; panel++) {
        double high = panel <= UNITS_FROM                  ? 2 * low
                      : panel <= UNITS_FROM + HUBTAIL_NEAR ? low + 1
                                                           : hubtail_knot(panel - UNITS_FROM) + 0.5;
        for (size_t i = 0, node = panel; i < POINTS; i++, node += mesh->panels) {
            mesh->x[node] = low + (high - low) * places[i];
            mesh->weight[node] = (high - low) * weights[i];
        }
        low = high;
    }
    for (size_t j = HUBTAIL_NEAR + 1; j < knots; j++)
        mesh->x[mesh->nodes++] = hubtail_knot(j);
    memcpy(mesh->log_x, mesh->x, mesh->nodes * sizeof *mesh->x);
    hubtail_log_array(mesh->log_x, mesh->nodes);
}

static double normal_below(double z)
{
    return erfc(-z * M_SQRT1_2) / 2;
}

/* Each of these writes the log density at the nodes, and returns the chance of less than FINEST. */

static double gamma_logs(const hubtail_delay_mesh *mesh, double mean, double spread, double *logs)
{
    double shape = 1 / (spread * spread), rate = shape / mean;
    double constant = shape * log(rate) - hubtail_log_gamma(shape);
    for (size_t i = 0; i < mesh->nodes; i++)
        logs[i] = constant + (shape - 1) * mesh->log_x[i] - rate * mesh->x[i];
    return shape > 0 && rate >= 0 ? gsl_sf_gamma_inc_P(shape, rate * FINEST) : NAN;
}

/* The log of a normal density, less `tilt` times x. */
HUBTAIL_KERNEL(static, bell,
               (const double *x, size_t n, double centre, double width, double tilt, double *logs),
               (x, n, centre, width, tilt, logs))
{
    double constant = -log(width * sqrt(2 * M_PI)), bend = -0.5 / (width * width);
    for (size_t i = 0; i < n; i++)
        logs[i] = constant + bend * (x[i] - centre) * (x[i] - centre) - tilt * x[i];
}

static double lognormal_logs(const hubtail_delay_mesh *mesh, double mean, double spread,
                             double *logs)
{
    double width = sqrt(log1p(spread * spread)), centre = log(mean) - width * width / 2;
    bell(mesh->log_x, mesh->nodes, centre, width, 1, logs);
    return normal_below((log(FINEST) - centre) / width);
}

/* A Weibull law of shape 1 / u has E[X^2] / E[X]^2 = Gamma(1 + 2u) / Gamma(1 + u)^2. */
static double weibull_excess(double log_u, void *wanted, double *slope)
{
    (void)slope;
    double u = exp(log_u);
    return log(hubtail_log_gamma(1 + 2 * u) - 2 * hubtail_log_gamma(1 + u)) - *(double *)wanted;
}

static double weibull_logs(const hubtail_delay_mesh *mesh, double mean, double spread, double *logs)
{
    double wanted = log(log1p(spread * spread));
    double u = exp(hubtail_find_root(weibull_excess, &wanted, -5, 5, 0.6 * wanted + 0.2, 1e-11));
    double log_scale = log(mean) - hubtail_log_gamma(1 + u), shape = 1 / u, log_shape = -log(u);
    for (size_t i = 0; i < mesh->nodes; i++)
        logs[i] = hubtail_min(shape * (mesh->log_x[i] - log_scale), 100);
    hubtail_exp_array(logs, mesh->nodes);
    for (size_t i = 0; i < mesh->nodes; i++)
        logs[i] = log_shape + shape * (mesh->log_x[i] - log_scale) - mesh->log_x[i] - logs[i];
    return -expm1(-exp(shape * (log(FINEST) - log_scale)));
}

/* From the log density, which it overwrites, each panel's chance and first moment. */
HUBTAIL_KERNEL(static, sum_panels,
               (const hubtail_delay_mesh *mesh, double *logs, double *chances, double *moments),
               (mesh, logs, chances, moments))
{
    size_t panels = mesh->panels;
    for (size_t i = 0; i < POINTS * panels; i++)
        logs[i] = hubtail_max(logs[i], -690);
    hubtail_exp_array(logs, POINTS * panels);
#pragma omp simd
    for (size_t panel = 0; panel < panels; panel++) {
        double chance = 0, moment = 0;
        for (size_t i = 0; i < POINTS; i++) {
            double mass = mesh->weight[i * panels + panel] * logs[i * panels + panel];
            chance += mass;
            moment += mass * mesh->x[i * panels + panel];
        }
        chances[panel] = chance;
        moments[panel] = moment;
    }
}

/* From the log density, and the chances of less than 0 and than FINEST. Writes the chance of at
 * most each knot, and the masses that delays above 0 give it: for far knots, their logs. */
static void integrate(const hubtail_delay_mesh *mesh, double *logs, double below_0, double below,
                      double *by, double *masses)
{
    size_t points = POINTS * mesh->panels;
    if (mesh->nodes > points)
        memcpy(masses + HUBTAIL_NEAR + 1, logs + points, (mesh->nodes - points) * sizeof *logs);
    double chances[HUBTAIL_MAX_PANELS], moments[HUBTAIL_MAX_PANELS];
    sum_panels(mesh, logs, chances, moments);
    double first = fmax(below - below_0, 0), carried = 0;
    chances[UNITS_FROM] += first;
    moments[UNITS_FROM] += first * FINEST / 2;
    for (size_t panel = 0; panel < UNITS_FROM; panel++) {
        chances[UNITS_FROM] += chances[panel];
        moments[UNITS_FROM] += moments[panel];
    }
    size_t knot = 0;
    for (; knot <= HUBTAIL_NEAR && knot < mesh->knots; knot++) {
        double whole = chances[UNITS_FROM + knot];
        double upward = moments[UNITS_FROM + knot] - whole * (double)knot;
        below_0 += whole;
        by[knot] = below_0 - upward;
        masses[knot] = carried + whole - upward + LEAST_MASS;
        carried = upward;
    }
    for (; knot < mesh->knots; knot++)
        by[knot] = below_0 += chances[UNITS_FROM + knot];
}

static void integrate_normal(const hubtail_delay_mesh *mesh, double mean, double sd, double *by,
                             double *masses)
{
    double logs[HUBTAIL_MAX_NODES_OF_MESH];
    bell(mesh->x, mesh->nodes, mean, sd, 0, logs);
    integrate(mesh, logs, normal_below(-mean / sd), normal_below((FINEST - mean) / sd), by, masses);
}

void hubtail_delay_tabulate(const hubtail_delay_mesh *mesh, hubtail_serial_interval law,
                            hubtail_delay_table *table)
{
    size_t near = mesh->knots <= HUBTAIL_NEAR ? mesh->knots : HUBTAIL_NEAR + 1;
    table->negative = 0;
    if (law.law == HUBTAIL_DELAY_NORMAL) { /* the delays below 0 are those of its mirror image */
        integrate_normal(mesh, -law.mean, law.sd, table->by, table->log_early);
        integrate_normal(mesh, law.mean, law.sd, table->by, table->log_mass);
        table->log_mass[0] += table->log_early[0];
        table->negative = fmax(table->by[0] - table->log_mass[0], 0);
        hubtail_log_array(table->log_early, near);
    } else {
        double logs[HUBTAIL_MAX_NODES_OF_MESH];
        double below = (law.law == HUBTAIL_DELAY_GAMMA ? gamma_logs
                        : law.law == HUBTAIL_DELAY_WEIBULL
                            ? weibull_logs
                            : lognormal_logs)(mesh, law.mean, law.sd / law.mean, logs);
        integrate(mesh, logs, 0, below, table->by, table->log_mass);
    }
    hubtail_log_array(table->log_mass, near);
    for (size_t j = 0; j < mesh->knots; j++)
        table->by[j] += LEAST_BY;
}

double hubtail_delay_quantile(const hubtail_delay_mesh *mesh, const hubtail_delay_table *table,
                              double chance)
{
    size_t low = 0, high = mesh->knots - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (table->by[middle] < chance)
            low = middle + 1;
        else
            high = middle;
    }
    if (low <= HUBTAIL_NEAR || table->by[low] <= chance)
        return floor(hubtail_knot(low));
    double way = (chance - table->by[low - 1]) / (table->by[low] - table->by[low - 1]);
    return ceil(hubtail_knot(low - 1) + way * (hubtail_knot(low) - hubtail_knot(low - 1)));
}
