#include "analyses/cascade/ongoing/timed_likelihood.h"

#include <string.h>

#include "core/math/dot.h"
#include "core/math/vector_math.h"
#include "core/parallel.h"

static const double POISSON_GAP = 0.01;
/* Shares of the greatest F: the least that is taken, and the least that a given law is held to. */
static const double LEAST_REACHED = 1e-5, TOO_SOON = 1e-3;

static size_t knots_in(const double *sums, size_t at_least)
{
    size_t knots = HUBTAIL_MAX_KNOTS;
    while (knots > at_least && sums[knots - 1] == 0)
        knots--;
    return knots;
}

void hubtail_timed_prepare(hubtail_timed_likelihood *likelihood, double ticks)
{
    for (size_t j = 0; j < HUBTAIL_MAX_KNOTS; j++)
        likelihood->cases[j] = likelihood->children[j] = likelihood->selected[j] = 0;
    likelihood->all_cases = likelihood->all_children = 0;
    for (size_t i = 0; i < 2 && likelihood->groups[i]; i++) {
        const hubtail_case_sums *group = likelihood->groups[i];
        for (size_t j = 0; j < HUBTAIL_MAX_KNOTS; j++) {
            likelihood->cases[j] += group->cases[j];
            likelihood->children[j] += group->children[j];
            likelihood->selected[j] += group->selected[j];
        }
        likelihood->all_cases += group->all_cases;
        likelihood->all_children += group->all_children;
    }
    likelihood->has_selected = knots_in(likelihood->selected, 0) > 0;
    size_t knots = knots_in(likelihood->cases, hubtail_knots_for(ticks));
    knots = knots_in(likelihood->children, knots);
    for (size_t early = 0; early < 2 && likelihood->links; early++) {
        knots = knots_in(likelihood->links->by_delay[early], knots);
        if (likelihood->truncated)
            knots = knots_in(likelihood->links->by_window[early], knots);
    }
    hubtail_delay_mesh_init(&likelihood->mesh, knots);
    likelihood->point[HUBTAIL_AT_MEAN] = likelihood->last_k = NAN;
}

hubtail_serial_interval hubtail_timed_law(const hubtail_timed_likelihood *likelihood,
                                          const double *point)
{
    double mean = point[HUBTAIL_AT_MEAN];
    mean = likelihood->law == HUBTAIL_DELAY_NORMAL ? mean * likelihood->unit : exp(mean);
    double least = fmax(HUBTAIL_LEAST_SD, HUBTAIL_LEAST_SPREAD * fabs(mean));
    return (hubtail_serial_interval){likelihood->law, mean, fmax(exp(point[HUBTAIL_AT_SD]), least)};
}

void hubtail_timed_place_law(const hubtail_timed_likelihood *likelihood,
                             hubtail_serial_interval law, double *point)
{
    point[HUBTAIL_AT_MEAN] =
        likelihood->law == HUBTAIL_DELAY_NORMAL ? law.mean / likelihood->unit : log(law.mean);
    point[HUBTAIL_AT_SD] = log(law.sd);
}

double hubtail_timed_k(const double *point)
{
    double inverse = exp(point[HUBTAIL_AT_K]) - POISSON_GAP;
    return inverse > 1e-15 ? 1 / inverse : INFINITY;
}

double hubtail_timed_place_of_k(double k)
{
    return log(1 / k + POISSON_GAP);
}

static void tabulate_one_tick(hubtail_timed_likelihood *likelihood)
{
    for (size_t j = 0; j < likelihood->mesh.knots; j++)
        likelihood->table.by[j] = j > 0;
}

/* A child that came far too soon for a law that cannot yield would drive R to any height. It is
 * counted as if it had come at last, and so is a root that was seen for it. */
static void defer_too_soon(hubtail_timed_likelihood *likelihood)
{
    size_t last = likelihood->mesh.knots - 1;
    for (size_t j = 0; likelihood->table.by[j] < TOO_SOON * likelihood->table.by[last]; j++) {
        likelihood->children[last] += likelihood->children[j];
        likelihood->selected[last] += likelihood->selected[j];
        likelihood->cases[last] += likelihood->selected[j];
        likelihood->cases[j] -= likelihood->selected[j];
        likelihood->children[j] = likelihood->selected[j] = 0;
    }
}

void hubtail_timed_set_delays(hubtail_timed_likelihood *likelihood, const double *point)
{
    const double *last = likelihood->point;
    bool same_law = last[HUBTAIL_AT_MEAN] == point[HUBTAIL_AT_MEAN] &&
                    last[HUBTAIL_AT_SD] == point[HUBTAIL_AT_SD];
    if (same_law && last[HUBTAIL_AT_EARLY] == point[HUBTAIL_AT_EARLY])
        return;
    memcpy(likelihood->point, point, sizeof likelihood->point);
    const hubtail_delay_table *table = &likelihood->table;
    if (likelihood->law == HUBTAIL_DELAY_AUTO)
        tabulate_one_tick(likelihood);
    else if (!same_law)
        hubtail_delay_tabulate(&likelihood->mesh, hubtail_timed_law(likelihood, point),
                               &likelihood->table);
    if (likelihood->given)
        defer_too_soon(likelihood);

    const hubtail_link_sums *links = likelihood->links;
    size_t n = likelihood->mesh.knots;
    bool normal = likelihood->law == HUBTAIL_DELAY_NORMAL;
    double early = 1 / (1 + exp(-point[HUBTAIL_AT_EARLY])), log_reached[HUBTAIL_MAX_KNOTS];
    double least =
        likelihood->groups[0] && likelihood->law ? LEAST_REACHED * table->by[n - 1] : 1e-250;
    for (size_t j = 0; j < n; j++)
        log_reached[j] = likelihood->reached[j] =
            hubtail_max(early + (1 - early) * table->by[j], least);
    hubtail_log_array(log_reached, n);
    likelihood->of_windows = hubtail_long_dot(likelihood->children, log_reached, n);
    likelihood->of_links = links ? hubtail_long_dot(links->by_delay[0], table->log_mass, n) : 0;
    if (links && normal)
        likelihood->of_links += hubtail_long_dot(links->by_delay[1], table->log_early, n);
    if (links && early > 0)
        likelihood->of_links += links->all[0] * log1p(-early) + links->all[1] * log(early);
    for (size_t i = 0; links && likelihood->truncated && i < (normal || early > 0 ? 2 : 1); i++)
        likelihood->of_links -= hubtail_long_dot(links->by_window[i], log_reached, n);
}

/* The log of a mass is that at a mean of 1, but for mean^x (1 + mean / k)^-(x + k). */
static double sum_classes(const hubtail_case_sums *group, double k)
{
    double sum = 0, rise = log1p(1 / k), base = isinf(k) ? 1 : k * rise;
    for (size_t i = 0; i < group->num_classes; i++) {
        hubtail_offspring_class class = group->classes[i];
        if (class.cases != 0 && class.children > 1)
            sum +=
                class.cases * (hubtail_closed_log_mass((hubtail_closed_law){1, k}, class.children) +
                               class.children * rise + base);
    }
    return sum;
}

double hubtail_timed_loglik(double R, double k, void *context)
{
    hubtail_timed_likelihood *likelihood = context;
    if (!likelihood->groups[0])
        return likelihood->of_links;
    if (k != likelihood->last_k) {
        if (hubtail_task_cancelled())
            return 0;
        likelihood->last_k = k;
        likelihood->of_k = sum_classes(likelihood->groups[0], k) +
                           (likelihood->groups[1] ? sum_classes(likelihood->groups[1], k) : 0);
    }
    size_t n = likelihood->mesh.knots;
    const bool poisson = isinf(k);
    double logs[HUBTAIL_MAX_KNOTS], scale = poisson ? R : k, share = R / k, sum = 0;
    const double *rises = poisson ? likelihood->reached : logs;
    if (!poisson) {
        for (size_t j = 0; j < n; j++)
            logs[j] = share * likelihood->reached[j];
        hubtail_log1p_array(logs, n);
        sum -= hubtail_long_dot(likelihood->children, logs, n);
    }
    sum -= scale * hubtail_long_dot(likelihood->cases, rises, n);
    for (size_t j = 0; j < n && likelihood->has_selected; j++)
        if (likelihood->selected[j] != 0)
            sum -= likelihood->selected[j] * log(-expm1(-scale * rises[j]));
    return sum + likelihood->all_children * log(R) + likelihood->of_k + likelihood->of_windows +
           likelihood->of_links;
}

double hubtail_timed_height(const double *point, void *context)
{
    hubtail_timed_likelihood *likelihood = context;
    hubtail_timed_set_delays(likelihood, point);
    double within =
        likelihood->horizon > 0 ? hubtail_knots_read(likelihood->reached, likelihood->horizon) : 1;
    return hubtail_timed_loglik(exp(point[HUBTAIL_AT_R]) / within, hubtail_timed_k(point), context);
}
