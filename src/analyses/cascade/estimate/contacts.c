/* The fit of the paper's micromodel. With d contacts, and chance r that a true tree has a sampled
 * node, the seen law is binomial(d, q r) over r, with its mass at 0 times the rate. */
#include <inttypes.h>
#include <math.h>

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>

#include "analyses/cascade/estimate/parts.h"
#include "analyses/cascade/laws/micromodel.h"
#include "analyses/cascade/laws/seen_sizes.h"
#include "core/error.h"
#include "core/parallel.h"

/* The first stands for 0. */
static const double RATES[] = {1e-30, 1e-20, 1e-12, 1e-8, 1e-5, 1e-3, 1e-2, 0.1, 0.5, 1};
static const double LEAST_MEAN = 1e-30;

typedef struct {
    hubtail_likelihood data; /* only its data, and not its law */
    double contacts;
    bool smallest_is_given;
} seen_cases;

static double log_all_reach(const hubtail_histogram *trees, double size, double contacts, double q,
                            double rate)
{
    if (!trees || size <= 1)
        return 0;
    return (double)trees->total * hubtail_seen_size_chance(contacts, q, rate, size).log_at_least;
}

/* In a task that is cancelled it turns flat, which ends every search. */
static double seen_loglik(double mean, double rate, void *context)
{
    if (hubtail_task_cancelled())
        return 0;
    const seen_cases *seen = context;
    const hubtail_likelihood *data = &seen->data;
    const hubtail_histogram *offspring = data->offspring;
    double contacts = seen->contacts, q = fmin(mean / contacts, 1);
    double reach = hubtail_contacts_reach(contacts, q, rate);
    hubtail_closed_law thinned = {fmin(mean, contacts) * reach, -contacts};
    double sum = 0;
    for (size_t i = 0; i < offspring->size; i++)
        sum +=
            (double)offspring->counts[i] * (hubtail_closed_log_mass(thinned, offspring->values[i]) +
                                            log((offspring->values[i] == 0 ? rate : 1) / reach));
    if (seen->smallest_is_given) { /* divide by P(size = n) in place of P(size >= n) */
        hubtail_seen_size least = hubtail_seen_size_chance(contacts, q, rate, data->min_size);
        sum = least.log_exactly > -INFINITY ? sum + least.log_at_least - least.log_exactly
                                            : -INFINITY;
    }
    return sum + log_all_reach(data->censored, data->censor_at, contacts, q, rate) -
           log_all_reach(data->selected, data->min_size, contacts, q, rate);
}

/* A contact that is not a seen child is an unseen one with chance u, and so in unseen subtrees. */
static double expected_true_cases(const hubtail_contacts_fit *fit, double contacts, double cases,
                                  double children)
{
    double q = fit->q.value, reach = hubtail_contacts_reach(contacts, q, fit->rate.value);
    double u = reach < 1 ? q * (1 - reach) / (1 - q * reach) : 0;
    return cases + (contacts * cases - children) * u / (1 - contacts * u);
}

enum { MIN_DRAWS = 40, MAX_DRAWS = 1000 };

typedef struct {
    const hubtail_seen_law *law;
    hubtail_tree tree;
    uint64_t seed;
    double sizes[MAX_DRAWS], widths[MAX_DRAWS];
} true_trees;

static hubtail_status draw_one(void *context, unsigned worker, uint64_t item, hubtail_error *err)
{
    (void)worker;
    (void)err;
    true_trees *trees = context;
    hubtail_rng rng;
    hubtail_rng_init(&rng, trees->seed, HUBTAIL_STREAM_OFFSPRING_RESAMPLE, item);
    hubtail_true_tree tree = hubtail_draw_true_tree(trees->law, NULL, trees->tree, &rng);
    trees->sizes[item] = tree.size;
    trees->widths[item] = tree.width;
    return HUBTAIL_OK;
}

static hubtail_ranged_estimate summarise(double *draws, size_t n)
{
    gsl_sort(draws, 1, n);
    return (hubtail_ranged_estimate){gsl_stats_mean(draws, 1, n),
                                     {gsl_stats_quantile_from_sorted_data(draws, 1, n, 0.025),
                                      gsl_stats_quantile_from_sorted_data(draws, 1, n, 0.975)}};
}

hubtail_status hubtail_draw_true_trees(const hubtail_forest *forest,
                                       const hubtail_cascade_fit_options *options,
                                       const hubtail_run *run, hubtail_contacts_fit *fit,
                                       hubtail_error *err)
{
    if (!(fit->rate.value >= 1e-12))
        return HUBTAIL_OK;
    size_t largest = hubtail_forest_largest(forest);
    hubtail_law law = {.family = HUBTAIL_LAW_BINOMIAL,
                       .parameters = {(double)options->contacts, fit->q.value}};
    hubtail_seen_law *seen;
    hubtail_status status = hubtail_seen_law_new(&law, fit->rate.value, &seen, err);
    if (status != HUBTAIL_OK)
        return status;
    /* A draw costs its levels, and unseen branches last up to about 1 / sqrt(rate) more. */
    double levels =
        hubtail_forest_statistic(forest, HUBTAIL_HEIGHT)[largest] + 1 / sqrt(fit->rate.value);
    fit->draws = (uint64_t)fmin(fmax(1e6 / levels, MIN_DRAWS), MAX_DRAWS);
    true_trees trees = {
        .law = seen, .tree = hubtail_forest_tree(forest, largest), .seed = options->seed};
    status = hubtail_parallel_for(run, "true trees", fit->draws,
                                  hubtail_num_workers(run, fit->draws), draw_one, &trees, err);
    hubtail_seen_law_free(seen);
    if (status != HUBTAIL_OK)
        return status;
    fit->true_width = summarise(trees.widths, fit->draws);
    fit->true_size = summarise(trees.sizes, fit->draws);
    fit->true_size.value =
        expected_true_cases(fit, (double)options->contacts, trees.tree.size, trees.tree.size - 1);
    return HUBTAIL_OK;
}

static double or_zero(double log_value, double least)
{
    return log_value <= log(least) ? 0 : exp(log_value);
}

static hubtail_contacts_fit fit_seen(seen_cases *seen)
{
    double contacts = seen->contacts, children = seen->data.children;
    hubtail_surface surface = {.loglik = seen_loglik,
                               .context = seen,
                               .means = {LEAST_MEAN, contacts},
                               .shapes = RATES,
                               .num_shapes = sizeof RATES / sizeof *RATES,
                               .mean_guess = children / seen->data.cases,
                               .events = children,
                               .two_peaks = seen->data.censored && contacts > 1};
    hubtail_surface_fit(&surface);
    hubtail_interval means = hubtail_surface_log_means(&surface), rates = surface.log_shapes;
    bool has_rate = rates.low > log(RATES[0]) || rates.high < 0;
    seen->smallest_is_given = seen->data.given; /* as for the laws that it is compared with */
    double loglik = seen_loglik(exp(surface.log_mean), exp(surface.log_shape), seen);
    hubtail_ranged_estimate unknown = {NAN, {NAN, NAN}};
    return (hubtail_contacts_fit){
        .q = {fmin(or_zero(surface.log_mean, LEAST_MEAN) / contacts, 1),
              {or_zero(means.low, LEAST_MEAN) / contacts, fmin(exp(means.high) / contacts, 1)}},
        .rate = {has_rate ? or_zero(surface.log_shape, RATES[0]) : NAN,
                 {or_zero(rates.low, RATES[0]), exp(rates.high)}},
        .loglik = fmin(loglik, 0),
        .true_cases = NAN,
        .true_size = unknown,
        .true_width = unknown};
}

/* At a large least size, each tree tells little of q but by how far it passes that size. So one
 * that sets the least size biases q even among dozens, and its size is always taken as given. */
static bool sets_least_size(const hubtail_cascades *cascades, double min_size)
{
    return cascades->forest && min_size > 1 && cascades->clusters[0].count == 1 &&
           (double)cascades->clusters[0].size == min_size;
}

hubtail_status hubtail_fit_contacts(const hubtail_cascades *cascades,
                                    const hubtail_evidence *evidence, uint64_t contacts,
                                    hubtail_contacts_fit *fit, hubtail_error *err)
{
    const hubtail_histogram *offspring = cascades->offspring;
    if (!offspring)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "the model of contacts needs trees or offspring counts, not sizes");
    if (offspring->values[offspring->size - 1] > (double)contacts)
        return hubtail_fail(err, HUBTAIL_EDATA,
                            "a case has %.0f children, so it had more than %" PRIu64 " contacts",
                            offspring->values[offspring->size - 1], contacts);
    hubtail_likelihood plain = {.offspring = offspring};
    hubtail_likelihood_prepare(&plain);
    bool uncorrected = hubtail_size_bound(&evidence->likelihood) > 1 && evidence->tells_nothing;
    hubtail_likelihood data = uncorrected ? plain : evidence->likelihood;
    *fit =
        fit_seen(&(seen_cases){data, (double)contacts, sets_least_size(cascades, data.min_size)});
    fit->uncorrected = uncorrected;
    if (fit->rate.value > 0)
        fit->true_cases = expected_true_cases(fit, (double)contacts, plain.cases, plain.children);
    return HUBTAIL_OK;
}
