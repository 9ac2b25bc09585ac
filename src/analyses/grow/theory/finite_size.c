/* The likelihood treats the degrees as independent draws from the limiting law. Those of one
 * network are neither: their sum is fixed, and its hubs are still young. So the plain estimate has
 * a bias, and not the usual error. Both depend on alpha, so they are found from networks grown at
 * two anchors, one near each end of the interval. The corrected estimate is the alpha whose
 * networks give the data's plain one on average, and the interval is where a test of that would
 * pass. */
#include "analyses/grow/theory/finite_size.h"

#include <math.h>
#include <sys/param.h>

#include <gsl/gsl_statistics_double.h>

#include <hubtail/degree_law.h>

#include "core/parallel.h"
#include "core/random/random.h"

enum {
    REPLICATES = HUBTAIL_GROWTH_REPLICATES,
    AT_EACH = REPLICATES / 2,
    SIMULATED_EDGES = 200000,
    MAX_ROUNDS = 5
};
/* Student's 97.5% point for a new draw beside AT_EACH others, squared. */
static const double CRITICAL = 1.9842 * 1.9842 * (1 + 1.0 / AT_EACH);

typedef struct {
    double alpha, bias, sd; /* of the plain estimate, at the data's size */
} anchor;

typedef struct {
    const hubtail_degree_sample *sample;
    hubtail_grow_options model;
    anchor anchors[2];
    double observed, error[REPLICATES], ks[REPLICATES];
} simulation;

static double within_range(double alpha)
{
    return fmax(0, fmin(1, alpha));
}

/* A plain estimate of 0 or 1 goes on by a step of Fisher scoring, to keep its law near normal. */
static double unbounded(const hubtail_degree_sample *sample, double plain)
{
    hubtail_degree_score score = hubtail_degree_score_at(sample, plain);
    return plain + (score.mean_square > 0 ? score.mean / score.mean_square : 0);
}

static hubtail_status simulate_one(void *context, unsigned worker, uint64_t item,
                                   hubtail_error *err)
{
    (void)worker;
    simulation *all = context;
    hubtail_grow_options model = all->model;
    hubtail_rng rng;
    hubtail_rng_init(&rng, model.seed, HUBTAIL_STREAM_GROWTH_REPLICATE, item);
    model.seed = hubtail_rng_word(&rng);
    model.alpha = all->anchors[item / AT_EACH].alpha;
    hubtail_histogram *degrees;
    hubtail_status status =
        hubtail_grow_degrees(&model, &(hubtail_run){.threads = 1}, &degrees, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_degree_sample sample =
        hubtail_degree_sample_of(degrees, (double)model.edges_per_node, model.directed);
    double plain = hubtail_likeliest_alpha(&sample);
    all->error[item] = unbounded(&sample, plain) - model.alpha;
    all->ks[item] = hubtail_degree_ks(&sample, plain);
    hubtail_histogram_free(degrees);
    return HUBTAIL_OK;
}

/* Past the size that is simulated, chance errors shrink as the root of the nodes. The bias shrinks
 * no faster than 1/n, and no slower than the root or than the chance of a repeated target, which
 * follows the squares of the hubs' shares: n^(2 slope - 2). That range widens the error. */
static void scale_to_data(simulation *all, size_t side)
{
    anchor *at = &all->anchors[side];
    const double *errors = all->error + side * AT_EACH;
    double fastest = (double)all->model.nodes / all->sample->n;
    double slowest =
        pow(fastest, fmin(0.5, 2 - 2 * hubtail_sample_rate(all->sample, at->alpha).slope));
    double mean = gsl_stats_mean(errors, 1, AT_EACH);
    at->bias = mean * (slowest + fastest) / 2;
    at->sd =
        hypot(gsl_stats_sd(errors, 1, AT_EACH) * sqrt(fastest), mean * (slowest - fastest) / 3);
    for (size_t i = 0; i < AT_EACH; i++)
        all->ks[side * AT_EACH + i] *= slowest;
}

/* Linear in the bias and in the log of the sd, up to the anchors' distance beyond either. */
static anchor interpolate(const simulation *all, double alpha)
{
    anchor low = all->anchors[0], high = all->anchors[1];
    double along = fmax(-1, fmin(2, (alpha - low.alpha) / (high.alpha - low.alpha)));
    return (anchor){alpha, low.bias + along * (high.bias - low.bias),
                    low.sd * pow(high.sd / low.sd, along)};
}

/* How far the data's plain estimate falls short of the mean one. */
static double shortfall(double alpha, void *context, double *slope)
{
    (void)slope;
    const simulation *all = context;
    return alpha + interpolate(all, alpha).bias - all->observed;
}

typedef struct {
    simulation *all;
    double side;  /* -1 or 1 */
    double least; /* the shortfall at the estimate: 0, unless that is 0 or 1 */
} end_search;

/* The likelihood ratio of a normal estimate, which leaves no interval empty at a bound. */
static double past_end(double alpha, void *context, double *slope)
{
    const end_search *end = context;
    double sd = interpolate(end->all, alpha).sd;
    return shortfall(alpha, end->all, slope) -
           end->side * sqrt(end->least * end->least + CRITICAL * sd * sd);
}

static void estimate(simulation *all, hubtail_growth_fit *fit)
{
    double alpha = fit->alpha = hubtail_solve_for_alpha(shortfall, all, 0, 1);
    double least = shortfall(alpha, all, NULL), sd = interpolate(all, alpha).sd;
    double low = all->anchors[0].alpha, high = all->anchors[1].alpha;
    double rise = (shortfall(high, all, NULL) - shortfall(low, all, NULL)) / (high - low);
    fit->se = sd / fmax(rise, sd);
    fit->interval = (hubtail_interval){
        hubtail_solve_for_alpha(past_end, &(end_search){all, -1, least}, 0, alpha),
        hubtail_solve_for_alpha(past_end, &(end_search){all, 1, least}, alpha, 1)};
    double as_far = 1;
    for (size_t i = 0; i < REPLICATES; i++)
        as_far += all->ks[i] >= fit->ks;
    fit->p = as_far / (REPLICATES + 1);
}

/* Returns how far they moved. */
static double place_anchors(simulation *all, double alpha, double se)
{
    double low = within_range(alpha - 2 * se), high = within_range(alpha + 2 * se);
    double moved = fmax(fabs(low - all->anchors[0].alpha), fabs(high - all->anchors[1].alpha));
    all->anchors[0].alpha = low;
    all->anchors[1].alpha = high;
    return moved;
}

hubtail_status hubtail_correct_for_size(const hubtail_degree_sample *sample, uint64_t seed,
                                        const hubtail_run *run, hubtail_growth_fit *fit,
                                        hubtail_error *err)
{
    simulation all = {.sample = sample, .observed = unbounded(sample, fit->plain_alpha)};
    uint64_t m = fit->edges_per_node;
    hubtail_grow_options_init(&all.model);
    all.model.nodes = MIN(fit->n, MAX(SIMULATED_EDGES / m, 100 * m));
    all.model.edges_per_node = m;
    all.model.directed = fit->directed;
    all.model.seed = seed;
    /* The fixed sum makes the error about two thirds of that of independent draws. */
    double information = hubtail_degree_score_at(sample, fit->alpha).mean_square;
    place_anchors(&all, fit->alpha, fmax(1e-9, 2 / (3 * sqrt(sample->n * information))));
    for (int round = 0; round < MAX_ROUNDS; round++) {
        hubtail_status status =
            hubtail_parallel_for(run, "growth model", REPLICATES,
                                 hubtail_num_workers(run, REPLICATES), simulate_one, &all, err);
        if (status != HUBTAIL_OK)
            return status;
        scale_to_data(&all, 0);
        scale_to_data(&all, 1);
        estimate(&all, fit);
        if (place_anchors(&all, fit->alpha, fit->se) < 1.5 * fit->se)
            break;
    }
    return HUBTAIL_OK;
}
