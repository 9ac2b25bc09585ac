/* The default's choice of how clusters came to be seen. A sharp threshold at the smallest size has
 * two rivals: a higher threshold that a few strays slipped under, and sentinel detection. Each is
 * judged by twice the log of its likelihood ratio. */
#include <math.h>

#include "analyses/cascade/estimate/parts.h"
#include "core/optimize/profile_interval.h"
#include "core/parallel.h"

/* A statistic passes these in about 1 of 10,000 and 1 of 200 sets that were cut sharply. */
static const double PLAIN_STRAYS = 15, PLAIN_SENTINEL = 6.6;
/* The leads of one statistic over another that put the second in doubt, and that rule it out. */
static const double SOME_LEAD = 5, PLAIN_LEAD = 15;
static const double MOST_STRAYS = 0.25; /* as a share of the clusters */
static const double FLAT = 0.02;
enum { MOST_THRESHOLDS = 64 };

typedef struct {
    hubtail_likelihood *sharp;
    double threshold, strays;
} rival;

/* What the log-likelihood gains if clusters under the threshold are seen with a lower chance. */
static double stray_gain(const rival *cut, double R, double k)
{
    const hubtail_histogram *index_cases = cut->sharp->selected;
    hubtail_closed_law law = hubtail_cluster_law(cut->sharp, R, k);
    double total = (double)index_cases->total, above = 0;
    for (size_t i = 0; i < index_cases->size && !hubtail_task_cancelled(); i++) {
        double m = index_cases->values[i];
        const hubtail_size_term terms[] = {{cut->sharp->min_size, INFINITY, m, 0, -1},
                                           {cut->threshold, INFINITY, m, 0, 1}};
        above += (double)index_cases->counts[i] *
                 exp(hubtail_sum_terms(&cut->sharp->sighting, law, terms, 2));
    }
    if (!(cut->strays < total - above && above > 0))
        return 0;
    return cut->strays * log(cut->strays / (total - above)) +
           (total - cut->strays) * log((total - cut->strays) / above);
}

static double stray_loglik(double R, double k, void *context)
{
    const rival *cut = context;
    return hubtail_cascade_loglik(R, k, cut->sharp) + stray_gain(cut, R, k);
}

/* Of the thresholds that leave few strays, the one under which the sharp fit misses most. */
static rival best_threshold(const hubtail_cascades *cascades, hubtail_likelihood *sharp,
                            hubtail_peak peak)
{
    const hubtail_cluster_class *clusters = cascades->clusters;
    rival best = {sharp, 0, 0}, cut = best;
    double most = 0;
    for (size_t i = 1, tried = 0; i < cascades->num_clusters && tried < MOST_THRESHOLDS; i++) {
        cut.threshold = (double)clusters[i].size;
        cut.strays += (double)clusters[i - 1].count;
        if (cut.strays > MOST_STRAYS * (double)sharp->selected->total ||
            clusters[i - 1].more == HUBTAIL_OPEN_ENDED ||
            (sharp->censor_at > 0 && cut.threshold >= sharp->censor_at) ||
            clusters[i].size == HUBTAIL_MAX_COUNT)
            break;
        if (clusters[i].size <= clusters[i - 1].size + clusters[i - 1].more)
            continue;
        double gain = stray_gain(&cut, peak.R, peak.k);
        tried++;
        if (gain > most) {
            most = gain;
            best = cut;
        }
    }
    return best;
}

static bool may_choose(const hubtail_cascades *cascades, const hubtail_cascade_fit_options *options,
                       const hubtail_evidence *evidence)
{
    bool trees = cascades->kind == HUBTAIL_CASCADE_TREES && !options->contacts;
    return (trees || cascades->kind == HUBTAIL_CASCADE_SIZES) && !options->min_size &&
           options->detection.kind == HUBTAIL_DETECTION_AUTO && !evidence->tells_nothing &&
           evidence->clusters >= HUBTAIL_MIN_ROOTS;
}

static double statistic_of(hubtail_peak rival_peak, hubtail_peak sharp)
{
    return fmax(0, 2 * (rival_peak.loglik - sharp.loglik));
}

static double binomial_loglik(double R, double trials, void *likelihood)
{
    return hubtail_cascade_loglik(R, -trials, likelihood);
}

/* Sizes have few lone cases too if the cases vary less than Poisson's law lets them. */
static double binomial_statistic(hubtail_objective objective, hubtail_peak sharp)
{
    double best = 0;
    objective.loglik = binomial_loglik;
    for (int trials = 2; trials <= 8; trials *= 2) {
        objective.fixed_k = trials;
        best = fmax(best, statistic_of(hubtail_climb_objective(&objective, sharp, FLAT), sharp));
    }
    return best;
}

typedef struct {
    hubtail_objective objective;
    hubtail_peak start;
} profile;

static double height_at_R(double log_R, void *context)
{
    profile *at = context;
    at->objective.fixed_R = exp(log_R);
    at->start = hubtail_climb_objective(&at->objective, at->start, FLAT / 10);
    return at->start.loglik;
}

static hubtail_interval range_of_R(hubtail_likelihood *soft, hubtail_peak peak)
{
    const double edges[] = {log(1e-3 * peak.R), log(1e3 * fmax(peak.R, 1))};
    double ends[2];
    soft->fits_p = true;
    for (int side = 0; side < 2; side++) {
        profile at = {hubtail_objective_of(soft), peak};
        hubtail_curve curve = {height_at_R, &at, FLAT, 4 / sqrt(at.objective.events + 4)};
        ends[side] = hubtail_profile_end(&curve, (hubtail_point){log(peak.R), peak.loglik},
                                         peak.loglik, peak.loglik - HUBTAIL_FALL_95, edges[side]);
    }
    return (hubtail_interval){ends[0] > edges[0] ? exp(ends[0]) : 0,
                              ends[1] < edges[1] ? exp(ends[1]) : INFINITY};
}

/* Sentinel detection makes first cases look more fertile than later ones, and so does a threshold.
 * A rival that gains far more than a law for roots does owes that to the shape of the one law. One
 * that gains plainly less leaves the difference unexplained. */
static void temper_by_roots(const hubtail_evidence *evidence, hubtail_peak sharp, double *strays,
                            double *sentinel)
{
    hubtail_offspring_fit one_law = {
        .R.value = sharp.R, .k.value = sharp.k, .loglik = sharp.loglik};
    hubtail_roots_fit roots;
    hubtail_fit_roots(evidence, &one_law, &roots);
    if (roots.outcome < HUBTAIL_ROOTS_ALIKE)
        return;
    double lead = roots.statistic - *sentinel;
    *strays = roots.statistic > *strays + PLAIN_LEAD ? 0 : *strays;
    *sentinel = lead > PLAIN_LEAD
                    ? 0
                    : fmin(*sentinel, lead > SOME_LEAD ? PLAIN_SENTINEL : 2 * roots.statistic);
}

/* The statistic from which sentinel detection widens the interval. In sizes it mostly passes for a
 * larger k, so there a large k is cause enough. */
static double doubtful_from(const hubtail_cascades *cascades, hubtail_peak sharp)
{
    return cascades->forest ? 1 : sharp.k > 2 ? -1 : 3.84;
}

void hubtail_check_selection(const hubtail_cascades *cascades,
                             const hubtail_cascade_fit_options *options,
                             const hubtail_evidence *evidence, hubtail_selection_check *check)
{
    *check = (hubtail_selection_check){HUBTAIL_SELECTION_AS_GIVEN, NAN, NAN, 0, {NAN, NAN}};
    if (!may_choose(cascades, options, evidence))
        return;
    hubtail_likelihood sharp = evidence->likelihood;
    sharp.fixed_R = sharp.fixed_k = 0; /* lest a wrong value pass for selection */
    hubtail_objective objective = hubtail_objective_of(&sharp), with_strays = objective;
    hubtail_peak peak =
        hubtail_climb_objective(&objective, (hubtail_peak){objective.mean_guess, 1, 0}, FLAT);

    rival cut = best_threshold(cascades, &sharp, peak);
    with_strays.loglik = stray_loglik;
    with_strays.context = &cut;
    double strays = check->strays_statistic =
        cut.threshold > 0 ? statistic_of(hubtail_climb_objective(&with_strays, peak, FLAT), peak)
                          : 0;

    hubtail_likelihood soft = sharp;
    soft.sighting.detection = HUBTAIL_DETECTION_SENTINEL;
    soft.num_terms = evidence->num_terms;
    hubtail_peak soft_peak = hubtail_climb_detection(&soft, peak, FLAT);
    double sentinel = check->sentinel_statistic = statistic_of(soft_peak, peak);

    double doubtful = doubtful_from(cascades, peak);
    if (cascades->forest && (strays > PLAIN_STRAYS || sentinel > doubtful))
        temper_by_roots(evidence, peak, &strays, &sentinel);
    if (strays > fmax(PLAIN_STRAYS, check->sentinel_statistic + SOME_LEAD)) {
        check->outcome = HUBTAIL_SELECTION_STRAYS;
        check->strays = (uint64_t)cut.strays;
    } else if (sentinel > PLAIN_SENTINEL &&
               (cascades->forest ||
                sentinel > binomial_statistic(objective, peak) + PLAIN_SENTINEL)) {
        check->outcome = HUBTAIL_SELECTION_SENTINEL;
    } else if (sentinel > doubtful && options->fixed_R == 0 && options->fixed_k == 0) {
        check->outcome = HUBTAIL_SELECTION_UNSURE;
        check->sentinel_R = range_of_R(&soft, soft_peak);
    } else {
        check->outcome = HUBTAIL_SELECTION_SHARP;
    }
}
