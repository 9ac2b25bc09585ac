/* The logit and the latent mixture against a listing of every candidate, and on planted growth. */
#include "check.h"

#include <math.h>

#include "slow_attach.h"
#include "slow_growth.h"

static double SIZES[SLOW_MAX_NODES], TEAMS[SLOW_MAX_NODES], TOWNS[SLOW_MAX_NODES];

#define FEATURE(kind, values)                                                                      \
    {                                                                                              \
        HUBTAIL_FEATURE_##kind, #kind, values                                                      \
    }

static hubtail_attach_fit fit_of(const hubtail_timed_edges *network,
                                 const hubtail_attach_options *options)
{
    hubtail_attach_result *result = attach(network, options);
    hubtail_attach_fit fit =
        result->fits[options->num_features ? HUBTAIL_ATTACH_LOGIT : HUBTAIL_ATTACH_LATENT];
    hubtail_attach_result_free(result);
    return fit;
}

typedef struct {
    const hubtail_attach_options *options;
    double offset, theta[HUBTAIL_MAX_FEATURES];
    double loglik;
} listing;

static double paths_to(const slow_event *event, uint32_t node)
{
    double paths = 0;
    for (uint32_t middle = 0; middle < event->nodes; middle++)
        paths += event->linked[event->chooser][middle] && event->linked[middle][node];
    return paths;
}

static double listed_feature(const listing *sum, const hubtail_feature *feature,
                             const slow_event *event, uint32_t node)
{
    switch (feature->kind) {
    case HUBTAIL_FEATURE_DEGREE:
        return log(event->degree[node] + sum->offset);
    case HUBTAIL_FEATURE_FOF:
        return paths_to(event, node) > 0;
    case HUBTAIL_FEATURE_COMMON:
        return log1p(paths_to(event, node));
    case HUBTAIL_FEATURE_RECIPROCITY:
        return event->linked[node][event->chooser];
    case HUBTAIL_FEATURE_AGE:
        return log(event->age[node]);
    case HUBTAIL_FEATURE_ATTRIBUTE:
        return feature->values[node];
    default:
        return feature->values[node] == feature->values[event->chooser];
    }
}

static void add_logit_event(void *context, const slow_event *event)
{
    listing *sum = context;
    double total = 0;
    for (uint32_t node = 0; node < event->nodes; node++) {
        double utility = 0;
        for (size_t i = 0; event->candidate[node] && i < sum->options->num_features; i++)
            utility += sum->theta[i] * listed_feature(sum, &sum->options->features[i], event, node);
        total += event->candidate[node] ? exp(utility) : 0;
        sum->loglik += node == event->target ? utility : 0;
    }
    sum->loglik -= log(total);
}

/* theta is the shares of degree and of friend-of-a-friend choice. */
static void add_latent_event(void *context, const slow_event *event)
{
    listing *sum = context;
    double candidates = 0, degrees = 0, friends = 0, degree = sum->theta[0], friend = sum->theta[1];
    for (uint32_t node = 0; node < event->nodes; node++) {
        candidates += event->candidate[node];
        degrees += event->candidate[node] * event->degree[node];
        friends += event->candidate[node] && paths_to(event, node) > 0;
    }
    double chance = (1 - degree - friend) / candidates +
                    degree * (degrees ? event->degree[event->target] / degrees : 1 / candidates);
    sum->loglik += log(friends ? chance + friend * (paths_to(event, event->target) > 0) / friends
                               : chance / (1 - friend));
}

static double listed(const hubtail_timed_edges *network, listing sum, size_t i, double by_i,
                     size_t j, double by_j)
{
    sum.theta[i] += by_i;
    sum.theta[j] += by_j;
    slow_events(network, sum.options,
                sum.options->num_features ? add_logit_event : add_latent_event, &sum);
    return sum.loglik;
}

static listing listing_for(const hubtail_timed_edges *network,
                           const hubtail_attach_options *options)
{
    return (listing){options, .offset = slow_events(network, options, NULL, NULL).offset};
}

/* What holds of a pair is counted twice where both ends of an edge are scored. */
static double widening(const hubtail_timed_edges *network, const hubtail_attach_options *options,
                       size_t i)
{
    hubtail_feature_kind kind =
        options->num_features ? options->features[i].kind : HUBTAIL_FEATURE_FOF;
    if (kind != HUBTAIL_FEATURE_FOF && kind != HUBTAIL_FEATURE_COMMON &&
        kind != HUBTAIL_FEATURE_SAME_GROUP)
        return 1;
    slow_counts counts = slow_events(network, options, NULL, NULL);
    double twice = (double)(counts.choices - counts.scored), once = (double)counts.scored - twice;
    return sqrt((once + 4 * twice) / (once + 2 * twice));
}

/* The listing has this likelihood and no slope, and for two parameters its curvature gives the
 * errors. */
static void check_peak(const hubtail_timed_edges *network, const hubtail_attach_options *options,
                       double loglik, const hubtail_estimate *estimates, size_t n)
{
    listing sum = listing_for(network, options);
    for (size_t i = 0; i < n; i++) {
        assert_int_equal(estimates[i].kind, HUBTAIL_ESTIMATE_REGULAR);
        sum.theta[i] = estimates[i].estimate;
    }
    double at = listed(network, sum, 0, 0, 0, 0), information[HUBTAIL_MAX_FEATURES];
    assert_close(loglik, at, 1e-10);
    for (size_t i = 0; i < n; i++) {
        double step = 1e-3 * estimates[i].se, above = listed(network, sum, i, step, 0, 0),
               below = listed(network, sum, i, -step, 0, 0);
        information[i] = (2 * at - above - below) / (step * step);
        assert_near((above - below) / (2 * step) / information[i], 0, 1e-5 * estimates[i].se);
    }
    if (n != 2)
        return;
    double a = 1e-3 * estimates[0].se, b = 1e-3 * estimates[1].se;
    double cross = (listed(network, sum, 0, a, 1, -b) + listed(network, sum, 0, -a, 1, b) -
                    listed(network, sum, 0, a, 1, b) - listed(network, sum, 0, -a, 1, -b)) /
                   (4 * a * b);
    for (size_t i = 0; i < 2; i++)
        assert_close(estimates[i].se,
                     widening(network, options, i) /
                         sqrt(information[i] - cross * cross / information[1 - i]),
                     2e-3);
}

static const hubtail_timed_edges *network_number(uint64_t number, unsigned traits)
{
    static slow_network made;
    hubtail_rng rng;
    hubtail_rng_init(&rng, 1, HUBTAIL_STREAM_TEST, number);
    random_network(&made, traits & WITH_TWO_MODES ? 46 : 45, 300, traits, &rng);
    for (size_t node = 0; node < SLOW_MAX_NODES; node++) {
        SIZES[node] = 100 + 30 * hubtail_rng_uniform(&rng);
        TEAMS[node] = node % 7 == 0 ? NAN : (double)hubtail_rng_below(&rng, 3) - 1;
        TOWNS[node] = (double)hubtail_rng_below(&rng, 5);
    }
    return &made.network;
}

static const hubtail_feature FEATURES[] = {
    FEATURE(ATTRIBUTE, TOWNS),  FEATURE(SAME_GROUP, TEAMS), FEATURE(FOF, NULL),
    FEATURE(DEGREE, NULL),      FEATURE(ATTRIBUTE, SIZES),  FEATURE(COMMON, NULL),
    FEATURE(RECIPROCITY, NULL), FEATURE(AGE, NULL),         FEATURE(SAME_GROUP, TOWNS)};

static void the_exact_logit_matches_the_listing(void **state)
{
    (void)state;
    const size_t runs[][2] = {{0, 7}, {1, 3}, {2, 2}, {3, 2},
                              {5, 2}, {1, 1}, {0, 6}}; /* first, count */
    for (uint64_t trial = 0; trial < 4 * COUNT(runs); trial++) {
        const size_t *run = runs[trial / 4];
        const hubtail_timed_edges *network =
            network_number(trial, trial % 2 || run[0] + run[1] == 7 ? WITH_DIRECTION : 0);
        hubtail_attach_options options =
            options_for(HUBTAIL_ATTACH_LOGIT, FEATURES + run[0], run[1]);
        options.ties = trial / 2 % 2;
        hubtail_attach_fit fit = fit_of(network, &options);
        assert_int_equal(fit.negatives, 0);
        check_peak(network, &options, fit.loglik, fit.estimates, run[1]);
    }
}

/* Two-mode data have no paths of two steps. */
static void so_it_does_with_any_mix_of_traits(void **state)
{
    (void)state;
    for (unsigned traits = 0; traits < WITH_ANY_ABOVE; traits++) {
        const hubtail_feature features[] = {FEATURES[1], FEATURES[3], FEATURES[4],
                                            FEATURES[2], FEATURES[5], FEATURES[6]};
        size_t count = traits & WITH_TWO_MODES ? 3 : traits & WITH_DIRECTION ? 6 : 5;
        const hubtail_timed_edges *network = network_number(100 + traits, traits);
        hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LOGIT, features, count);
        options.ties = __builtin_parity(traits);
        options.ends = traits % 3 == 2;
        hubtail_attach_fit fit = fit_of(network, &options);
        assert_int_equal(fit.negatives, 0);
        check_peak(network, &options, fit.loglik, fit.estimates, count);
    }
}

/* With very many negatives, the sampled fit is the whole one but for a sliver of its error. */
static void the_sampled_logit_approaches_the_listing(void **state)
{
    (void)state;
    const unsigned rest = WITH_ENTRIES | WITH_LONE_ROWS | WITH_HISTORY;
    const unsigned kinds[] = {0, WITH_DIRECTION, rest | WITH_RUNS, rest | WITH_DIRECTION,
                              rest | WITH_TWO_MODES};
    const hubtail_feature undirected[] = {FEATURES[2], FEATURES[3], FEATURES[7], FEATURES[8]};
    for (uint64_t trial = 0; trial < 2 * COUNT(kinds); trial++) {
        unsigned traits = kinds[trial / 2];
        const hubtail_timed_edges *network = network_number(trial, traits);
        size_t skipped = network->bipartite;
        hubtail_attach_options options =
            network->directed ? options_for(HUBTAIL_ATTACH_LOGIT, FEATURES, COUNT(FEATURES))
                              : options_for(HUBTAIL_ATTACH_LOGIT, undirected + skipped,
                                            COUNT(undirected) - skipped);
        options.ties = trial % 2;
        options.negatives = 3000;
        hubtail_attach_fit fit = fit_of(network, &options);
        listing sum = listing_for(network, &options);
        for (size_t i = 0; i < fit.num_estimates; i++)
            sum.theta[i] = fit.estimates[i].estimate;
        double at = listed(network, sum, 0, 0, 0, 0);
        assert_true(fit.loglik_se > 0 && fit.loglik_se < 0.5);
        assert_near(fit.loglik, at, 4 * fit.loglik_se);
        for (size_t i = 0; i < fit.num_estimates; i++)
            for (int side = -1; side <= 1; side += 2)
                assert_true(listed(network, sum, i, side * 0.2 * fit.estimates[i].se, 0, 0) < at);
    }
}

static const hubtail_timed_edges *grown(const hubtail_grow_options *growth)
{
    static uint32_t ends[2 * 4000];
    static hubtail_timed_edges network;
    network =
        (hubtail_timed_edges){.nodes = growth->nodes, .ends = ends, .directed = growth->directed};
    assert_ok(hubtail_grow_into(growth, NULL, ends, sizeof *ends, 4000, &network.edges, NULL));
    return &network;
}

static void the_latent_mixture_matches_the_listing(void **state)
{
    (void)state;
    hubtail_grow_options growth = growth_of(120, 3);
    growth.alpha = 0.5;
    growth.closure = 0.4;
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LATENT, NULL, 0);
    for (growth.seed = 0; growth.seed < 4; growth.seed++) {
        growth.directed = growth.seed % 2;
        hubtail_attach_fit fit = fit_of(grown(&growth), &options);
        assert_near(fit.estimates[0].estimate + fit.estimates[1].estimate +
                        fit.estimates[2].estimate,
                    1, 1e-14);
        check_peak(grown(&growth), &options, fit.loglik, fit.estimates + 1, 2);
    }
}

/* Growth counts a node's age in the nodes that came since, so each of them is a unit of time. */
static hubtail_timed_edges timed_by_nodes(const hubtail_timed_edges *network)
{
    static double times[4000];
    for (size_t row = 0; row < network->edges; row++)
        times[row] = fmax(network->ends[2 * row], network->ends[2 * row + 1]);
    hubtail_timed_edges timed = *network;
    timed.times = times;
    return timed;
}

static bool covers(hubtail_estimate estimate, double truth)
{
    return estimate.interval.low <= truth && truth <= estimate.interval.high;
}

static void planted_closure_and_aging_are_covered_and_rank_first(void **state)
{
    (void)state;
    enum { RUNS = 200 };
    const hubtail_feature features[] = {FEATURE(DEGREE, NULL), FEATURE(AGE, NULL)};
    const double truths[][3] = {{0.28, 0.42, 0.3}, {0.4, 0.6, 0}, {1, -0.6, NAN}};
    for (size_t plant = 0; plant < COUNT(truths); plant++) {
        bool ages = plant == 2;
        hubtail_grow_options growth = growth_of(ages ? 500 : 1000, 3);
        growth.aging = ages ? 0.6 : 0;
        growth.alpha = ages ? 1 : 0.6;
        growth.closure = ages ? 0 : truths[plant][2];
        hubtail_attach_model model = ages ? HUBTAIL_ATTACH_LOGIT : HUBTAIL_ATTACH_LATENT;
        hubtail_attach_options options = options_for(model, features, 2);
        options.models[HUBTAIL_ATTACH_MIXTURE] = options.models[HUBTAIL_ATTACH_POWER] = true;
        options.negatives = 15;
        options.ties = HUBTAIL_TIES_ORDER;
        double covered[3] = {0}, first = 0;
        for (growth.seed = 0; growth.seed < RUNS; growth.seed++) {
            hubtail_timed_edges network = timed_by_nodes(grown(&growth));
            hubtail_attach_result *result = attach(&network, &options);
            for (size_t i = 0; i < result->fits[model].num_estimates; i++)
                covered[i] += covers(result->fits[model].estimates[i], truths[plant][i]);
            first += result->ranking[0] == (plant == 1 ? HUBTAIL_ATTACH_MIXTURE : model);
            hubtail_attach_result_free(result);
        }
        for (size_t i = 0; i < (ages ? 2U : 3U); i++)
            assert_near(covered[i] / RUNS, 0.955, 0.044);
        /* Without closure, two near neighbours of the truth each win now and then by chance. */
        assert_true(first / RUNS > (plant == 1 ? 0.7 : 0.95));
    }
}

static void separated_and_collinear_features_are_named(void **state)
{
    (void)state;
    hubtail_grow_options growth = growth_of(300, 3);
    growth.directed = true; /* no edge is ever returned */
    growth.closure = 1;
    static double twice[SLOW_MAX_NODES], constant[SLOW_MAX_NODES];
    network_number(0, 0);
    for (size_t node = 0; node < SLOW_MAX_NODES; node++)
        twice[node] = 2 * SIZES[node] + 1;
    const hubtail_feature features[] = {FEATURE(DEGREE, NULL),      FEATURE(ATTRIBUTE, SIZES),
                                        FEATURE(ATTRIBUTE, twice),  FEATURE(ATTRIBUTE, constant),
                                        FEATURE(RECIPROCITY, NULL), FEATURE(FOF, NULL)};
    const hubtail_estimate_kind kinds[] = {HUBTAIL_ESTIMATE_REGULAR,   HUBTAIL_ESTIMATE_REGULAR,
                                           HUBTAIL_ESTIMATE_COLLINEAR, HUBTAIL_ESTIMATE_COLLINEAR,
                                           HUBTAIL_ESTIMATE_COLLINEAR, HUBTAIL_ESTIMATE_SEPARATED};
    for (uint64_t negatives = 0; negatives <= 30; negatives += 30) {
        hubtail_attach_options options =
            options_for(HUBTAIL_ATTACH_LOGIT, features, COUNT(features));
        options.negatives = negatives;
        hubtail_attach_fit fit = fit_of(grown(&growth), &options);
        for (size_t i = 0; i < COUNT(kinds); i++)
            assert_int_equal(fit.estimates[i].kind, kinds[i]);
        assert_true(fit.estimates[5].estimate == INFINITY && isfinite(fit.loglik));
    }
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LATENT, NULL, 0);
    hubtail_estimate closure = fit_of(grown(&growth), &options).estimates[2];
    assert_true(closure.kind == HUBTAIL_ESTIMATE_BOUNDARY && closure.estimate == 1 &&
                closure.interval.low > 0.98);
}

static void bad_features_are_refused(void **state)
{
    (void)state;
    const struct {
        hubtail_feature feature;
        size_t count, negatives;
        hubtail_status status;
        const char *words;
    } cases[] = {
        {FEATURE(DEGREE, NULL), 0, 0, HUBTAIL_EINVAL, "1 to 16 features"},
        {FEATURE(DEGREE, NULL), 1, 1, HUBTAIL_EINVAL, "2 to 10000"},
        {FEATURE(RECIPROCITY, NULL), 1, 0, HUBTAIL_EINVAL, "directed"},
        {FEATURE(SAME_GROUP, NULL), 1, 0, HUBTAIL_EINVAL, "lacks its values"},
        {FEATURE(ATTRIBUTE, TEAMS), 1, 0, HUBTAIL_EDATA, "ATTRIBUTE needs a number"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        hubtail_attach_options options =
            options_for(HUBTAIL_ATTACH_LOGIT, &cases[i].feature, cases[i].count);
        options.negatives = cases[i].negatives;
        hubtail_attach_result *result;
        hubtail_error err;
        assert_fails(hubtail_attach(network_number(0, 0), &options, NULL, &result, &err),
                     cases[i].status, &err, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exact_logit_matches_the_listing),
        cmocka_unit_test(so_it_does_with_any_mix_of_traits),
        cmocka_unit_test(the_sampled_logit_approaches_the_listing),
        cmocka_unit_test(the_latent_mixture_matches_the_listing),
        cmocka_unit_test(planted_closure_and_aging_are_covered_and_rank_first),
        cmocka_unit_test(separated_and_collinear_features_are_named),
        cmocka_unit_test(bad_features_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
