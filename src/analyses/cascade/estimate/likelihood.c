#include "analyses/cascade/estimate/likelihood.h"

#include <math.h>

#include "core/cancel_checks.h"
#include "core/math/special.h"
#include "core/optimize/line_maximum.h"

enum { MASS_COST = 16 /* in nodes' worth of time */ };

static bool stops_after(hubtail_likelihood *likelihood, double masses)
{
    likelihood->unpolled += MASS_COST * (size_t)masses;
    return likelihood->cancelled |= hubtail_stops_after(&likelihood->unpolled);
}

void hubtail_likelihood_prepare(hubtail_likelihood *likelihood)
{
    const hubtail_histogram *offspring = likelihood->offspring;
    likelihood->cases = offspring ? (double)offspring->total : 0;
    likelihood->children = likelihood->last_k = 0;
    for (size_t i = 0; offspring && i < offspring->size; i++)
        likelihood->children += offspring->values[i] * (double)offspring->counts[i];
    for (size_t i = 0; !offspring && i < likelihood->num_clusters; i++) {
        hubtail_cluster_class class = likelihood->clusters[i];
        likelihood->cases += (double)class.count *
                             (double)(likelihood->generations ? class.index_cases : class.size);
        likelihood->children += (double)class.count * (double)(class.size - class.index_cases);
    }
}

static double sum_masses(hubtail_likelihood *likelihood, hubtail_closed_law law)
{
    const hubtail_histogram *offspring = likelihood->offspring;
    double sum = 0;
    for (size_t i = 0; offspring && i < offspring->size && !stops_after(likelihood, 1); i++)
        sum += (double)offspring->counts[i] * hubtail_closed_log_mass(law, offspring->values[i]);
    for (size_t i = 0; !offspring && i < likelihood->num_clusters && !stops_after(likelihood, 1);
         i++) {
        hubtail_cluster_class class = likelihood->clusters[i];
        double size = (double)class.size, first = (double)class.index_cases;
        hubtail_closed_law together = {first * law.mean, first * law.k};
        sum += (double)class.count * (likelihood->generations
                                          ? hubtail_closed_log_mass(together, size - first)
                                          : hubtail_closed_log_size(law, size, first));
    }
    return sum;
}

/* With N cases and C children, R enters only through R^C (k + R)^-(C + N k), for sizes as for
 * offspring counts. So one sum over the data, at R = C / N, serves every R. */
static double seen_in_full(hubtail_likelihood *likelihood, double R, double k)
{
    double cases = likelihood->cases, children = likelihood->children, mean = children / cases;
    if (cases == 0)
        return 0;
    if (k != likelihood->last_k) {
        likelihood->last_k = k;
        likelihood->at_plain_mean = sum_masses(likelihood, (hubtail_closed_law){mean, k});
    }
    double rise = (R - mean) / (k + mean);
    double cost =
        isinf(k) ? cases * (R - mean)
                 : (children + cases * k) * (rise > -0.5 ? log1p(rise) : log((k + R) / (k + mean)));
    return likelihood->at_plain_mean + (children > 0 ? children * hubtail_log_ratio(R, mean) : 0) -
           cost;
}

/* The chance that a case of each cluster that was seen in full is a sentinel. */
static double sum_sentinels(const hubtail_likelihood *likelihood)
{
    double sum = 0, log_q = log1p(-likelihood->sighting.p);
    for (size_t i = 0; i < likelihood->num_clusters; i++) {
        hubtail_cluster_class class = likelihood->clusters[i];
        double log_missed =
            (double)class.size * (likelihood->sighting.p > 0 ? log_q : log1p(-class.detection));
        if (log_missed > -37)
            sum += (double)class.count * log(-expm1(log_missed));
        else if (likelihood->sighting.p > 0)
            break;
    }
    return sum;
}

typedef struct {
    hubtail_likelihood *likelihood;
    hubtail_closed_law law;
} trial;

static double seen_in_part(const trial *at)
{
    hubtail_likelihood *likelihood = at->likelihood;
    bool sentinel = likelihood->sighting.detection == HUBTAIL_DETECTION_SENTINEL;
    if (stops_after(likelihood, (double)(100 * likelihood->num_terms +
                                         (sentinel ? likelihood->num_clusters : 0))))
        return 0;
    double sum =
        (sentinel ? sum_sentinels(likelihood) : 0) +
        hubtail_sum_terms(&likelihood->sighting, at->law, likelihood->terms, likelihood->num_terms);
    return sum < INFINITY ? sum : -INFINITY; /* a chance to divide by may underflow */
}

static double height_at_p(double log_p, void *context)
{
    const trial *at = context;
    at->likelihood->sighting.p = exp(log_p);
    return seen_in_part(at);
}

static double at_best_p(trial *at)
{
    hubtail_likelihood *likelihood = at->likelihood;
    hubtail_curve curve = {height_at_p, at, 1e-6, 0.05};
    hubtail_point best = hubtail_maximise_on_line(
        &curve, (hubtail_interval){log(HUBTAIL_LEAST_FITTED_P), 0}, log(likelihood->sighting.p));
    likelihood->sighting.p = exp(best.x);
    return best.height;
}

double hubtail_cascade_loglik(double R, double k, void *context)
{
    hubtail_likelihood *likelihood = context;
    trial at = {likelihood, hubtail_cluster_law(likelihood, R, k)};
    double loglik = seen_in_full(likelihood, at.law.mean, k) +
                    (likelihood->fits_p ? at_best_p(&at) : seen_in_part(&at));
    return likelihood->cancelled ? 0 : loglik;
}
