/* Every model's picks against the chances that its definition gives them. */
#include "check.h"

#include <math.h>
#include <string.h>

#include "core/random/random.h"
#include "slow_growth.h"

static const uint32_t TRIANGLE_AND_TAIL[] = {0, 1, 2, 1, 0, 2, 3, 0}, ONE_EDGE[] = {1, 2};
static const double FITNESS[] = {1, 0.3, 4, 0, 2.5, 1, 7}, ONE_GIANT[] = {1, 1e30, 1, 2, 3, 1, 1};
static const double ONE_LARGE[] = {1, 500, 1, 2, 3, 1, 1};

#define START(ends_, nodes_) .start = {nodes_, COUNT(ends_) / 2, ends_}
#define GIVEN(values_) .fitness = {HUBTAIL_FITNESS_GIVEN, 0, values_, COUNT(values_)}
#define MODEL(nodes_, m, alpha_, power_, offset_, ...)                                             \
    {                                                                                              \
        .nodes = (nodes_), .edges_per_node = (m), .alpha = (alpha_), .power = (power_),            \
        .offset = (offset_), .exponent = NAN, .edge_probability = NAN, .mean_degree = NAN,         \
        .shards = 1, __VA_ARGS__                                                                   \
    }

static const hubtail_grow_options MODELS[] = {
    MODEL(7, 1, 1, 1, 0, ),
    MODEL(7, 1, 0.8, 1, 0, ),
    MODEL(6, 2, 0, 1, 0, ),
    MODEL(6, 2, 0.6, 1, -1.5, ),
    MODEL(6, 2, 1, 1, -2, ), /* no weight at first */
    MODEL(6, 3, 1, 1, 0, ),
    MODEL(5, 2, 0.7, 1, 0.5, .multi = true),
    MODEL(7, 1, 1, 1, 1, .directed = true),
    MODEL(6, 2, 1, 1, 0, .directed = true),
    MODEL(5, 2, 0.9, 1, 0.3, .directed = true, .multi = true),
    MODEL(7, 1, 1, 1, -1, START(TRIANGLE_AND_TAIL, 4)),
    MODEL(7, 2, 0.5, 1, 0, START(TRIANGLE_AND_TAIL, 5)),
    MODEL(6, 3, 1, 1, 0, START(ONE_EDGE, 4)), /* too few nodes have any weight */
    MODEL(7, 1, 1, 0.5, 0, ),
    MODEL(6, 2, 1, 1.5, 0, ),
    MODEL(6, 2, 0.5, 3, 2, ),
    MODEL(6, 2, 1, -2, 0, ),
    MODEL(6, 2, 1, 0.03, 0, ), /* different weights share a bin */
    MODEL(5, 2, 1, 2, 0, .multi = true),
    MODEL(6, 2, 0.8, 2, 0.2, .directed = true),
    MODEL(7, 1, 1, 1, 0, GIVEN(FITNESS)),
    MODEL(6, 2, 0.7, 1, 0, GIVEN(FITNESS)),
    MODEL(6, 2, 1, 1, 0, GIVEN(ONE_GIANT)),
    MODEL(6, 2, 0.99, 1, 0, GIVEN(ONE_LARGE)), /* most draws are repeats */
    MODEL(7, 1, 1, 1, 0, .aging = 1),
    MODEL(6, 2, 1, 1, 0, .aging = 3),
    MODEL(7, 2, 1, 1, 0, .closure = 0.6, START(TRIANGLE_AND_TAIL, 5)),
    MODEL(7, 3, 0.5, 1, 0, .closure = 1, START(TRIANGLE_AND_TAIL, 5)),
    MODEL(6, 2, 1, 1, 1, .closure = 0.7, .directed = true),
    MODEL(6, 2, 0.8, 1.5, 1, .closure = 0.3, .aging = 0.7, GIVEN(FITNESS)),
};

/* A history's code is its targets as digits, each in the base of its chooser. */
enum { MAX_NODES = 7, MAX_EDGES = 21, MAX_CODES = 30000 };

static void list_histories(const hubtail_grow_options *model, uint32_t *ends, size_t edges,
                           uint32_t chooser, size_t picked, size_t code, double probability,
                           double *probabilities)
{
    if (picked == model->edges_per_node) {
        chooser++;
        picked = 0;
    }
    if (chooser == model->nodes) {
        assert_true(code < MAX_CODES);
        probabilities[code] = probability;
        return;
    }
    double chances[MAX_NODES];
    slow_pick_chances(model, ends, edges, picked, chooser, chances);
    for (uint32_t target = 0; target < chooser; target++) {
        ends[2 * edges] = chooser;
        ends[2 * edges + 1] = target;
        if (chances[target] > 0)
            list_histories(model, ends, edges + 1, chooser, picked + 1, code * chooser + target,
                           probability * chances[target], probabilities);
    }
}

static void small_histories_have_their_enumerated_frequencies(void **state)
{
    (void)state;
    static double observed[MAX_CODES], probabilities[MAX_CODES];
    for (size_t i = 0; i < COUNT(MODELS); i++) {
        hubtail_grow_options model = MODELS[i];
        uint32_t listed[2 * MAX_EDGES], grown[2 * MAX_EDGES];
        size_t start = slow_start(&model, listed);
        memset(observed, 0, sizeof observed);
        memset(probabilities, 0, sizeof probabilities);
        list_histories(&model, listed, start,
                       (uint32_t)(model.start.nodes ? model.start.nodes : model.edges_per_node + 1),
                       0, 0, 1, probabilities);
        for (model.seed = 0; model.seed < 20000; model.seed++) {
            uint64_t edges = 0, code = 0;
            assert_ok(hubtail_grow_into(&model, &(hubtail_run){.threads = 1}, grown, sizeof *grown,
                                        MAX_EDGES, &edges, NULL));
            assert_memory_equal(grown, listed, 2 * start * sizeof *grown);
            for (size_t edge = start; edge < edges; edge++)
                code = code * grown[2 * edge] + grown[2 * edge + 1];
            observed[code]++;
        }
        assert_true(chi_square_p(observed, probabilities, MAX_CODES) > 1e-4);
    }
}

/* Where a pick falls in its own exact distribution, taken in order of chance, is uniform. */
static double place_of_pick(const double *chances, uint32_t chooser, uint32_t target,
                            hubtail_rng *rng)
{
    double below = 0;
    for (uint32_t u = 0; u < chooser; u++)
        below += chances[u] < chances[target] || (chances[u] == chances[target] && u < target)
                     ? chances[u]
                     : 0;
    assert_true(chances[target] > 0);
    return fmin(1, below + chances[target] * hubtail_rng_uniform(rng));
}

enum { LONG_RUN = 1500, MOST_TARGETS = 20, PICKS = 3000 };

static void place_last_picks(hubtail_grow_options model, hubtail_rng *rng, double *places)
{
    static double fitness[LONG_RUN], chances[LONG_RUN];
    static uint32_t ends[2 * LONG_RUN * MOST_TARGETS];
    uint64_t edges = 0, m = model.edges_per_node;
    assert_ok(hubtail_grow_into(&model, NULL, ends, sizeof *ends, COUNT(ends) / 2, &edges, NULL));
    assert_ok(hubtail_grow_fitness(&model, model.nodes, fitness, NULL));
    model.fitness.values = fitness;
    for (size_t pick = 0, edge = edges - PICKS; pick < PICKS; pick++, edge++) {
        slow_pick_chances(&model, ends, edge, (m - (edges - edge) % m) % m, ends[2 * edge],
                          chances);
        places[pick] = place_of_pick(chances, ends[2 * edge], ends[2 * edge + 1], rng);
    }
}

/* Longer runs reach what small ones cannot: full bins, hubs, and many targets a step. */
static void picks_of_longer_runs_follow_their_exact_chances(void **state)
{
    (void)state;
    enum { NODES = LONG_RUN, M = MOST_TARGETS, RUNS = 2 };
    static double places[RUNS * PICKS];
    const hubtail_grow_options models[] = {
        MODEL(300, M, 0.9, 1, -5, ),
        MODEL(NODES, 3, 1, 0.5, 0, ),
        MODEL(NODES, 3, 1, 1.5, 0, ),
        MODEL(NODES, 4, 0.9, 2, 0, .multi = true),
        MODEL(NODES, 3, 1, 1, 0, .aging = 0.8),
        MODEL(NODES, 3, 0.9, 1, 1, .aging = 2, .directed = true),
        MODEL(NODES, 4, 1, 1, 0, .closure = 0.7),
        MODEL(300, M, 0.8, 1, 0, .closure = 0.5),
        MODEL(NODES, 4, 1, 1.4, 0, .closure = 0.4),
        MODEL(NODES, 5, 1, 1.8, 1, .directed = true), /* giants of unequal weight */
        MODEL(NODES, 4, 1, 12, 0, .fitness = {HUBTAIL_FITNESS_UNIFORM, 0, NULL, 0}),
        MODEL(NODES, 4, 1, 1, 0, .aging = 6),
        MODEL(NODES, 3, 1, 1, 0, .fitness = {HUBTAIL_FITNESS_LOGNORMAL, 1.5, NULL, 0}),
    };
    for (size_t i = 0; i < COUNT(models); i++) {
        hubtail_grow_options model = models[i];
        hubtail_rng rng;
        hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, i);
        for (model.seed = 0; model.seed < RUNS; model.seed++)
            place_last_picks(model, &rng, places + model.seed * PICKS);
        assert_true(uniformity_p(places, COUNT(places)) > 1e-3);
    }
}

/* The newest nodes are reached through the urn's spare share. They get few of the picks, so it
 * takes many to show a fault there. */
static void many_picks_have_their_expected_ages(void **state)
{
    (void)state;
    enum { NODES = 400, M = 2, RUNS = 40, CLASSES = 9 };
    static double chances[NODES];
    static uint32_t ends[2 * NODES * M];
    const hubtail_grow_options models[] = {MODEL(NODES, M, 1, 0.5, 0, ),
                                           MODEL(NODES, M, 0.5, 0.5, 0, ),
                                           MODEL(NODES, M, 1, 1, 0, .aging = 1)};
    for (size_t i = 0; i < COUNT(models); i++) {
        hubtail_grow_options model = models[i];
        double observed[CLASSES] = {0}, expected[CLASSES] = {0};
        for (model.seed = 0; model.seed < RUNS; model.seed++) {
            uint64_t edges = 0;
            assert_ok(hubtail_grow_into(&model, NULL, ends, sizeof *ends, NODES * M, &edges, NULL));
            for (size_t edge = 3; edge < edges; edge++) {
                uint32_t chooser = ends[2 * edge];
                slow_pick_chances(&model, ends, edge, (edge - 3) % M, chooser, chances);
                for (uint32_t u = 0; u < chooser; u++)
                    expected[ilogb(chooser - u)] += chances[u] / (RUNS * (double)(edges - 3));
                observed[ilogb(chooser - ends[2 * edge + 1])]++;
            }
        }
        assert_true(chi_square_p(observed, expected, CLASSES) > 1e-3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_histories_have_their_enumerated_frequencies),
        cmocka_unit_test(picks_of_longer_runs_follow_their_exact_chances),
        cmocka_unit_test(many_picks_have_their_expected_ages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
