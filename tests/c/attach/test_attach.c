/* The degree models against a listing of every candidate, and on networks of known growth. */
#include "check.h"

#include <math.h>

#include "analyses/attach/choice_sets.h"
#include "slow_attach.h"
#include "slow_growth.h"

typedef struct {
    hubtail_attach_model model;
    hubtail_attach_fit fit;
    double offset;
    uint64_t first, end; /* of the events to score */
    double loglik;
} listing;

static double listed_weight(const listing *sum, double degree)
{
    if (sum->model == HUBTAIL_ATTACH_POWER)
        return pow(degree + sum->offset, sum->fit.estimates[0].estimate);
    if (sum->model != HUBTAIL_ATTACH_KERNEL)
        return degree;
    size_t bin = 0;
    while (degree > (double)sum->fit.bins[bin].high)
        bin++;
    return exp(sum->fit.estimates[bin].estimate);
}

static void add_listed_event(void *context, const slow_event *event)
{
    listing *sum = context;
    if (event->number < sum->first || event->number >= sum->end)
        return;
    double total = 0, candidates = 0;
    for (uint32_t node = 0; node < event->nodes; node++) {
        total += event->candidate[node] ? listed_weight(sum, event->degree[node]) : 0;
        candidates += event->candidate[node];
    }
    double share = sum->model == HUBTAIL_ATTACH_MIXTURE ? sum->fit.estimates[0].estimate
                                                        : sum->model != HUBTAIL_ATTACH_UNIFORM;
    sum->loglik += total == 0
                       ? -log(candidates)
                       : log(share * listed_weight(sum, event->degree[event->target]) / total +
                             (1 - share) / candidates);
}

static double listed_loglik(const hubtail_timed_edges *network,
                            const hubtail_attach_options *options, listing sum, size_t which,
                            double nudge)
{
    sum.fit.estimates[which].estimate += nudge;
    slow_events(network, options, add_listed_event, &sum);
    return sum.loglik;
}

/* The likelihood is the listing's, whose gradient vanishes there and whose curvature gives the
 * error. */
static int check_against_listing(const hubtail_timed_edges *network,
                                 const hubtail_attach_options *options, listing sum)
{
    const double step = 1e-4;
    for (size_t i = 0; i < sum.fit.num_estimates; i++)
        if (!isfinite(sum.fit.estimates[i].estimate))
            return 0;
    double at = listed_loglik(network, options, sum, 0, 0);
    assert_close(sum.fit.loglik, at, 1e-10);
    for (size_t i = 0; i < sum.fit.num_estimates; i += 2) {
        hubtail_estimate estimate = sum.fit.estimates[i];
        if (estimate.kind == HUBTAIL_ESTIMATE_BOUNDARY) {
            double inwards = estimate.estimate ? estimate.interval.low - 1 : estimate.interval.high;
            assert_true(listed_loglik(network, options, sum, i, inwards / 100) < at);
            if (fabs(inwards) < 1)
                assert_near(at - listed_loglik(network, options, sum, i, inwards), 1.35277, 1e-5);
        }
        if (estimate.kind != HUBTAIL_ESTIMATE_REGULAR ||
            (sum.model == HUBTAIL_ATTACH_MIXTURE && estimate.estimate > 0.99))
            continue;
        double above = listed_loglik(network, options, sum, i, step),
               below = listed_loglik(network, options, sum, i, -step);
        double information = (2 * at - above - below) / (step * step);
        assert_near((above - below) / (2 * step) / information, 0, 1e-6);
        if (sum.model != HUBTAIL_ATTACH_KERNEL || sum.fit.num_estimates == 2)
            assert_close(estimate.se, 1 / sqrt(information), 2e-3);
    }
    return 1;
}

static void check_counts(const hubtail_attach_result *result, slow_counts counts, uint64_t rows)
{
    assert_int_equal(result->loops, counts.loops);
    assert_int_equal(result->repeats, counts.repeats);
    assert_int_equal(result->no_target, counts.no_target);
    assert_int_equal(result->history, counts.history);
    assert_int_equal(result->unseen_target, counts.unseen_target);
    assert_int_equal(result->scored, counts.scored);
    assert_int_equal(result->choices, counts.choices);
    assert_int_equal(result->scored + result->loops + result->repeats + result->unseen_target +
                         result->history + result->no_target,
                     rows);
}

/* On the whole history and in its later half. Returns how many of the 8 fits were finite. */
static int check_models(const hubtail_timed_edges *network, hubtail_attach_options options)
{
    options.windows = 2;
    hubtail_attach_result *result = attach(network, &options);
    slow_counts counts = slow_events(network, &options, NULL, NULL);
    check_counts(result, counts, network->edges);
    assert_close(result->offset, isnan(options.offset) ? counts.offset : options.offset, 0);
    int checked = 0;
    for (hubtail_attach_model model = 0; model <= HUBTAIL_ATTACH_KERNEL; model++) {
        listing sum = {model, result->fits[model], result->offset, 0, result->choices, 0};
        checked += check_against_listing(network, &options, sum);
        sum.fit = result->windows[1].fits[model];
        sum.first = result->windows[0].events;
        checked += check_against_listing(network, &options, sum);
    }
    hubtail_attach_result_free(result);
    return checked;
}

static int count_watchers(const hubtail_timed_edges *network, const hubtail_attach_options *options)
{
    hubtail_history history;
    assert_ok(hubtail_history_init(&history, network, options, NULL));
    hubtail_degree_record record = {0};
    assert_ok(hubtail_degree_record_init(&record, &history, NULL));
    int watchers = (int)record.num_watchers;
    hubtail_degree_record_release(&record);
    hubtail_history_release(&history);
    return watchers;
}

static hubtail_attach_options simple_models(void)
{
    hubtail_attach_options options;
    hubtail_attach_options_init(&options);
    options.models[HUBTAIL_ATTACH_JOINT] = false;
    return options;
}

static void each_model_matches_the_listing(void **state)
{
    (void)state;
    static slow_network made;
    int checked = 0, watchers = 0;
    for (uint64_t trial = 0; trial < 48; trial++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, trial);
        bool busy = trial < 4;
        random_network(&made, busy ? 400 : 30, busy ? 1200 : 30 + 3 * (uint32_t)trial,
                       trial % 2 * WITH_DIRECTION | busy * WITH_BUSY_NODE, &rng);
        hubtail_attach_options options = simple_models();
        options.ties = trial / 2 % 2;
        options.ends = HUBTAIL_ENDS_SOURCE;
        options.offset = trial % 3 ? NAN : 0.4;
        checked += check_models(&made.network, options);
        watchers += count_watchers(&made.network, &options);
    }
    assert_true(checked > 340 && watchers >= 4);
}

static void so_it_does_with_any_mix_of_traits(void **state)
{
    (void)state;
    static slow_network made;
    int checked = 0, fits = 0;
    for (unsigned trial = 0; trial < 4 * WITH_ANY_ABOVE; trial++) {
        unsigned traits = trial / 4;
        hubtail_attach_options options = simple_models();
        options.ties = trial % 2;
        options.ends = trial / 2 % 2;
        if (options.ends == HUBTAIL_ENDS_SOURCE && traits & (WITH_DIRECTION | WITH_TWO_MODES))
            continue;
        hubtail_rng rng;
        hubtail_rng_init(&rng, 2, HUBTAIL_STREAM_TEST, trial);
        random_network(&made, 36, 130, traits, &rng);
        checked += check_models(&made.network, options);
        fits += 8;
    }
    assert_true(checked > 0.9 * fits);
}

/* A busy chooser has running sums of its own. */
static void so_it_does_with_a_busy_node(void **state)
{
    (void)state;
    static slow_network made;
    const unsigned rest = WITH_ENTRIES | WITH_LONE_ROWS | WITH_HISTORY;
    const unsigned traits[] = {0, rest, rest | WITH_DIRECTION, rest | WITH_TWO_MODES};
    for (size_t i = 0; i < COUNT(traits); i++) {
        hubtail_rng rng;
        hubtail_rng_init(&rng, 3, HUBTAIL_STREAM_TEST, i);
        random_network(&made, 400, 2000, traits[i] | WITH_BUSY_NODE, &rng);
        hubtail_attach_options options = simple_models();
        options.ties = i % 2;
        assert_true(check_models(&made.network, options) >= 6);
        assert_true(count_watchers(&made.network, &options) > 0);
    }
}

/* The fit to the first 80% is that of the network cut there. */
static void held_out_events_are_scored_by_the_earlier_fit(void **state)
{
    (void)state;
    static uint32_t ends[2 * SLOW_MAX_EDGES];
    hubtail_grow_options growth = growth_of(SLOW_MAX_NODES, 3);
    growth.alpha = 0.7;
    hubtail_timed_edges network = {.nodes = growth.nodes, .ends = ends};
    assert_ok(
        hubtail_grow_into(&growth, NULL, ends, sizeof *ends, SLOW_MAX_EDGES, &network.edges, NULL));
    hubtail_attach_result *whole = attach(&network, NULL);
    assert_near((double)whole->held_out, 0.2 * (double)whole->scored, 0.5);
    hubtail_timed_edges start = network;
    start.edges -= whole->held_out;
    hubtail_attach_result *earlier = attach(&start, NULL);
    for (hubtail_attach_model model = 0; model <= HUBTAIL_ATTACH_KERNEL; model++) {
        listing sum = {model, earlier->fits[model], 0, earlier->scored, whole->scored, 0};
        if (model == HUBTAIL_ATTACH_KERNEL)
            sum.fit.bins[sum.fit.num_estimates - 1].high = UINT32_MAX;
        assert_close(whole->fits[model].held_out_loglik,
                     listed_loglik(&network, &(hubtail_attach_options){0}, sum, 0, 0), 1e-8);
    }
    hubtail_attach_result_free(whole);
    hubtail_attach_result_free(earlier);
}

static void planted_rules_are_recovered_and_rank_first(void **state)
{
    (void)state;
    enum { RUNS = 300, NODES = 1500 };
    static uint32_t ends[2 * 3 * NODES];
    const double planted[][2] = {{0.6, 1}, {1, 0.5}, {1, 1.3}}; /* alpha and power */
    for (size_t i = 0; i < COUNT(planted); i++) {
        hubtail_grow_options growth = growth_of(NODES, 3);
        growth.alpha = planted[i][0];
        growth.power = planted[i][1];
        hubtail_attach_model model = i == 0 ? HUBTAIL_ATTACH_MIXTURE : HUBTAIL_ATTACH_POWER;
        hubtail_attach_options options = simple_models();
        options.hold_out = false;
        double covered = 0, first = 0, truth = planted[i][i > 0];
        for (growth.seed = 0; growth.seed < RUNS; growth.seed++) {
            hubtail_timed_edges network = {.nodes = NODES, .ends = ends};
            assert_ok(hubtail_grow_into(&growth, NULL, ends, sizeof *ends, 3 * NODES,
                                        &network.edges, NULL));
            hubtail_attach_result *result = attach(&network, &options);
            hubtail_interval interval = result->fits[model].estimates[0].interval;
            covered += interval.low < truth && truth < interval.high;
            first += result->ranking[0] == model;
            hubtail_attach_result_free(result);
        }
        assert_near(covered / RUNS, 0.95, 0.035);
        assert_true(first / RUNS > 0.85);
    }
}

static void a_star_has_no_finite_power(void **state)
{
    (void)state;
    const uint32_t stars[][6] = {{1, 0, 2, 0, 3, 0}, {0, 1, 0, 2, 0, 3}};
    for (size_t i = 0; i < COUNT(stars); i++) {
        hubtail_attach_result *result =
            attach(&(hubtail_timed_edges){4, 3, stars[i], NULL, .directed = false}, NULL);
        assert_int_equal(result->scored, 2);
        assert_close(result->fits[HUBTAIL_ATTACH_UNIFORM].loglik, log(1.0 / 6), 1e-15);
        /* The likelihood is (1/2) (alpha / 2 + (1 - alpha) / 3). */
        const hubtail_attach_fit *mixture = &result->fits[HUBTAIL_ATTACH_MIXTURE],
                                 *power = &result->fits[HUBTAIL_ATTACH_POWER];
        assert_true(mixture->estimates[0].kind == HUBTAIL_ESTIMATE_BOUNDARY &&
                    mixture->estimates[0].estimate == 1);
        assert_close(mixture->loglik, log(0.25), 1e-15);
        assert_true(power->estimates[0].kind == HUBTAIL_ESTIMATE_SEPARATED &&
                    power->estimates[0].estimate == INFINITY);
        assert_near(power->loglik, log(0.5), 1e-6);
        hubtail_attach_result_free(result);
    }
}

static void large_stars_and_paths_are_named_not_fitted(void **state)
{
    (void)state;
    enum { EDGES = 20000 };
    static uint32_t ends[2 * EDGES];
    for (int path = 0; path < 2; path++) {
        for (uint32_t edge = 0; edge < EDGES; edge++) {
            ends[2 * edge] = edge + 1;
            ends[2 * edge + 1] = path ? edge : 0;
        }
        hubtail_attach_result *result =
            attach(&(hubtail_timed_edges){EDGES + 1, EDGES, ends, NULL, .directed = false}, NULL);
        const hubtail_attach_fit *power = &result->fits[HUBTAIL_ATTACH_POWER];
        assert_close(power->estimates[0].estimate, path ? -INFINITY : INFINITY, 0);
        assert_near(power->loglik, path ? (EDGES - 1) * log(0.5) : log(0.5), 1e-5);
        assert_true(isfinite(result->fits[HUBTAIL_ATTACH_KERNEL].loglik));
        hubtail_attach_result_free(result);
    }
    /* Every candidate has degree 1. */
    hubtail_attach_result *result = attach(
        &(hubtail_timed_edges){3, 2, (uint32_t[]){0, 1, 2, 0}, NULL, .directed = false}, NULL);
    assert_int_equal(result->fits[HUBTAIL_ATTACH_MIXTURE].estimates[0].kind,
                     HUBTAIL_ESTIMATE_COLLINEAR);
    assert_int_equal(result->fits[HUBTAIL_ATTACH_POWER].estimates[0].kind,
                     HUBTAIL_ESTIMATE_COLLINEAR);
    assert_int_equal(result->ranking[0], HUBTAIL_ATTACH_UNIFORM);
    hubtail_attach_result_free(result);
}

static void what_cannot_be_scored_says_why(void **state)
{
    (void)state;
    const uint32_t ends[] = {0, 1, 0, 2, 3, 3};
    const struct {
        hubtail_timed_edges network;
        double offset;
        hubtail_status status;
        const char *words;
    } cases[] = {
        {{4, 2, ends, NULL, .directed = true}, NAN, HUBTAIL_EDATA, "right way round"},
        {{4, 2, ends, (double[]){7, 7}, .directed = false}, NAN, HUBTAIL_EDATA, "same time"},
        {{4, 1, ends + 4, NULL, .directed = false}, NAN, HUBTAIL_EDATA, "no edges"},
        {{4, 2, ends, (double[]){7, NAN}, .directed = false},
         NAN,
         HUBTAIL_EDATA,
         "edge 2 has the time"},
        {{2, 2, ends, NULL, .directed = false}, NAN, HUBTAIL_EINVAL, "no node"},
        {{4, 2, (uint32_t[]){0, 1, 2, 0}, NULL, .directed = true},
         0,
         HUBTAIL_EINVAL,
         "offset must be above 0"},
        {{4, 2000000000, ends, NULL, .directed = true}, NAN, HUBTAIL_ELIMIT, "1e9 edges"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        hubtail_attach_result *result;
        hubtail_error err;
        assert_fails(hubtail_attach(&cases[i].network,
                                    &(hubtail_attach_options){.offset = cases[i].offset}, NULL,
                                    &result, &err),
                     cases[i].status, &err, cases[i].words);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_model_matches_the_listing),
        cmocka_unit_test(so_it_does_with_any_mix_of_traits),
        cmocka_unit_test(so_it_does_with_a_busy_node),
        cmocka_unit_test(held_out_events_are_scored_by_the_earlier_fit),
        cmocka_unit_test(planted_rules_are_recovered_and_rank_first),
        cmocka_unit_test(a_star_has_no_finite_power),
        cmocka_unit_test(large_stars_and_paths_are_named_not_fitted),
        cmocka_unit_test(what_cannot_be_scored_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
