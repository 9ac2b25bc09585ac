#include "analyses/attach/joint/node_terms.h"

#include <string.h>

#include "analyses/attach/steps.h"
#include "core/math/vector_math.h"
#include "core/memory.h"
#include "core/simd.h"

enum { TABLED_CHOICES = 48, KNOTS_A_UNIT = 8, LOWEST_KNOT = -22 * KNOTS_A_UNIT, KNOTS = 256 };
enum { LOG_MASS, MEAN, SLOPE, MEAN_SLOPE, PARTS };
static const double NUDGE = 1e-3;

typedef double part_vector
    __attribute__((vector_size(PARTS * sizeof(double)), aligned(sizeof(double))));

/* The four parts, and their derivatives in log E. That of the last is left at 0: it only ever
 * multiplies a term that vanishes at the maximum. */
typedef struct {
    part_vector value, rate;
    double curvature; /* of the log mass in the parameter */
    double bend;      /* its second derivative in log E */
} knot;

/* A knot is worked out when a node first needs it, and lasts while its stamp is the table's. */
struct hubtail_term_table {
    hubtail_fitness_law laws[3];
    double parameter;
    uint32_t stamp, stamps[TABLED_CHOICES * KNOTS];
    knot knots[TABLED_CHOICES * KNOTS];
};

hubtail_term_table *hubtail_term_table_new(void)
{
    hubtail_term_table *table = hubtail_allocate(1, sizeof *table);
    if (table)
        memset(table, 0, offsetof(hubtail_term_table, knots));
    return table;
}

/* Differences go upwards only, as the parameter may be at its bound. */
static void find_knot(const hubtail_term_table *table, uint32_t choices, double exposure, knot *at)
{
    hubtail_fitness_moments m[3];
    for (size_t i = 0; i < 3; i++)
        m[i] = hubtail_fitness_given(table->laws[i], choices, exposure);
    double slope = (4 * (m[1].log_mass - m[0].log_mass) - (m[2].log_mass - m[0].log_mass)) / 2;
    double mean_slope = (4 * (m[1].mean - m[0].mean) - (m[2].mean - m[0].mean)) / (2 * NUDGE);
    at->value = (part_vector){m[0].log_mass, m[0].mean, slope / NUDGE, mean_slope};
    at->rate = -exposure * (part_vector){m[0].mean, m[0].variance, mean_slope, 0};
    at->bend = exposure * (exposure * m[0].variance - m[0].mean);
    at->curvature = (m[2].log_mass - 2 * m[1].log_mass + m[0].log_mass) / (NUDGE * NUDGE);
}

static void fill_knots(hubtail_term_table *table, uint32_t choices, int place)
{
    for (int i = place; i < place + 2; i++) {
        size_t cell = choices * KNOTS + i;
        if (table->stamps[cell] != table->stamp)
            find_knot(table, choices, exp((double)(i + LOWEST_KNOT) / KNOTS_A_UNIT),
                      &table->knots[cell]);
        table->stamps[cell] = table->stamp;
    }
}

/* Hermite's cubic; and his quintic for the log mass, as a million errors of one sign add up. */
HUBTAIL_INLINE void interpolate(const knot *ends, double t, knot *at)
{
    part_vector first = ends[0].rate / KNOTS_A_UNIT, last = ends[1].rate / KNOTS_A_UNIT;
    part_vector rise = ends[1].value - ends[0].value, cubic = first + last - 2 * rise;
    part_vector square = rise - first - cubic;
    at->value = ends[0].value + t * (first + t * (square + t * cubic));
    double unit = 2.0 * KNOTS_A_UNIT * KNOTS_A_UNIT,
           before = ends[0].bend / unit - square[LOG_MASS];
    double after = ends[1].bend / unit - square[LOG_MASS] - 3 * cubic[LOG_MASS];
    at->value[LOG_MASS] += t * (1 - t) * t * (1 - t) * (before + t * (after - before));
    at->rate = KNOTS_A_UNIT * first + KNOTS_A_UNIT * t * (2 * square + 3 * t * cubic);
    at->curvature = ends[0].curvature + t * (ends[1].curvature - ends[0].curvature);
}

HUBTAIL_KERNEL(static, add_nodes, (hubtail_node_terms * terms, const double *log_exposure),
               (terms, log_exposure))
{
    hubtail_term_table *table = terms->table;
    part_vector sums = {0};
    double curvature = 0;
    for (size_t node = 0; node < terms->nodes && hubtail_goes_on(8 * node); node++) {
        uint32_t choices = terms->choices[node];
        double place = log_exposure[node] * KNOTS_A_UNIT - LOWEST_KNOT;
        knot at, exact;
        if (choices < TABLED_CHOICES && place >= 0 && place < KNOTS - 1) {
            size_t cell = choices * KNOTS + (int)place;
            if (table->stamps[cell] != table->stamp || table->stamps[cell + 1] != table->stamp)
                fill_knots(table, choices, (int)place);
            interpolate(&table->knots[cell], place - (int)place, &at);
        } else {
            find_knot(table, choices, terms->exposure[node], &exact);
            at = exact;
        }
        sums += at.value;
        curvature += at.curvature;
        double exposure = terms->exposure[node], mean = terms->mean[node] = at.value[MEAN];
        terms->weight[node] = hubtail_max(-at.rate[MEAN], 1e-9 * mean * exposure) * exposure;
        terms->mean_slopes[node] = at.value[MEAN_SLOPE];
    }
    terms->log_mass = sums[LOG_MASS];
    terms->slopes[0] = sums[SLOPE];
    terms->information[0][0] = fabs(curvature);
}

void hubtail_find_node_terms(hubtail_node_terms *terms, hubtail_fitness_family family,
                             const double *parameters, const double *log_exposure)
{
    memcpy(terms->exposure, log_exposure, terms->nodes * sizeof *log_exposure);
    hubtail_exp_array(terms->exposure, terms->nodes);
    terms->log_mass = 0;
    memset(terms->slopes, 0, sizeof terms->slopes);
    memset(terms->information, 0, sizeof terms->information);
    if (family == HUBTAIL_FITNESS_LAW_GROUPS) {
        hubtail_add_group_terms(terms, parameters);
        return;
    }
    hubtail_term_table *table = terms->table;
    table->stamp += family != table->laws[0].family || parameters[0] != table->parameter;
    table->parameter = parameters[0];
    for (int i = 0; i < 3; i++)
        table->laws[i] =
            hubtail_law_at(family, (double[HUBTAIL_LAW_PARAMETERS]){parameters[0] + i * NUDGE});
    add_nodes(terms, log_exposure);
}
