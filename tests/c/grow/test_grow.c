/* Threads, shards, large ids, G(n, p), fitness laws and refusals. */
#include "check.h"
#include "polls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "core/error.h"
#include "slow_growth.h"

/* The first five have shards. */
static hubtail_grow_options model_number(size_t number)
{
    static const uint32_t path[] = {0, 1, 1, 2, 2, 3};
    hubtail_grow_options model =
        growth_of(40000, number == 0 || number == 3 || number == 4 ? 1 : 3);
    model.seed = number;
    model.multi = number == 1 || number == 2;
    model.directed = number == 2 || number == 4;
    model.start = (hubtail_start_graph){number == 2 ? 5 : 0, 3, path};
    model.edge_probability = number == 3 || number == 4 ? 1e-4 : NAN;
    model.power = number == 6 ? 1.3 : 1;
    model.closure = number == 7 ? 0.5 : 0;
    model.aging = number == 8 ? 0.5 : 0;
    model.fitness.kind = number == 8 ? HUBTAIL_FITNESS_UNIFORM : HUBTAIL_FITNESS_NONE;
    return model;
}

static void threads_shards_and_length_change_no_edge(void **state)
{
    (void)state;
    for (size_t number = 0; number < 9; number++) {
        hubtail_grow_options model = model_number(number);
        uint64_t count, part_count, done = 0, *whole = grown_edges(&model, 1, &count);
        model.shards = number < 5 ? 7 : 1;
        for (; model.shard < model.shards; model.shard++, done += part_count) {
            uint64_t *part = grown_edges(&model, 3, &part_count);
            assert_memory_equal(part, whole + 2 * done, 2 * part_count * sizeof *part);
            free(part);
        }
        assert_int_equal(done, count);

        model = model_number(number);
        model.nodes = 23456;
        uint64_t *shorter = grown_edges(&model, 2, &part_count);
        assert_memory_equal(shorter, whole, 2 * part_count * sizeof *whole);
        assert_true(whole[2 * part_count] >= 23456 || whole[2 * part_count + 1] >= 23456);
        free(shorter);
        free(whole);
    }
}

/* A node born at a share s of the run has an expected degree of m / sqrt(s), so the square root of
 * target / source is uniform. So are a target's lowest bits, which rounding would spoil. */
static void far_shards_are_unbiased(void **state)
{
    (void)state;
    enum { EDGES = 300000 };
    static double u[EDGES];
    const uint64_t sizes[] = {30000000000, 300000000000000};
    for (size_t i = 0; i < COUNT(sizes); i++) {
        hubtail_grow_options model = growth_of(sizes[i] + 4, 3);
        model.multi = true;
        model.shards = sizes[i] / (EDGES / 3);
        model.shard = model.shards - 1;
        uint64_t count, *ends = grown_edges(&model, 2, &count);
        assert_int_equal(count, EDGES);
        assert_int_equal(ends[2 * EDGES - 2], model.nodes - 1);
        double low_bits[256] = {0}, even[256];
        for (size_t edge = 0; edge < EDGES; edge++) {
            u[edge] = sqrt((double)ends[2 * edge + 1] / (double)ends[2 * edge]);
            low_bits[ends[2 * edge + 1] % 256]++;
            even[edge % 256] = 1.0 / 256;
        }
        assert_true(uniformity_p(u, EDGES) > 1e-3);
        assert_true(chi_square_p(low_bits, even, 256) > 1e-3);
        free(ends);
    }
}

static void small_random_graphs_have_independent_edges(void **state)
{
    (void)state;
    for (int directed = 0; directed < 2; directed++) {
        hubtail_grow_options model = growth_of(directed ? 3 : 4, 1); /* six pairs */
        model.directed = directed;
        model.edge_probability = 0.3;
        double observed[64] = {0}, probability[64];
        for (model.seed = 0; model.seed < 30000; model.seed++) {
            uint64_t count, code = 0, *ends = grown_edges(&model, 1, &count);
            for (const uint64_t *edge = ends; edge < ends + 2 * count; edge += 2)
                code += 1U << (directed ? 2 * edge[0] + edge[1] - (edge[1] > edge[0])
                                        : edge[0] * (edge[0] - 1) / 2 + edge[1]);
            assert_int_equal(__builtin_popcountll(code), count);
            observed[code]++;
            free(ends);
        }
        for (unsigned code = 0; code < 64; code++)
            probability[code] =
                pow(0.3, __builtin_popcount(code)) * pow(0.7, 6 - __builtin_popcount(code));
        assert_true(chi_square_p(observed, probability, 64) > 1e-3);
    }
}

static void large_random_graphs_spread_their_edges_evenly(void **state)
{
    (void)state;
    const double cases[][2] = {{700, 1}, {1000, 0.6}, {1e5, 3e-5}, {2e9, 1e-13}, {50, 0}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        hubtail_grow_options model = growth_of((uint64_t)cases[i][0], 1);
        double p = model.edge_probability = cases[i][1],
               pairs = cases[i][0] * (cases[i][0] - 1) / 2;
        uint64_t count, *ends = grown_edges(&model, 2, &count);
        assert_near((double)count, pairs * p, 4 * sqrt(pairs * p * (1 - p)));
        double *along = calloc(count + 1, 2 * sizeof *along), *across = along + count;
        for (size_t edge = 0; edge < count; edge++) {
            const uint64_t *at = ends + 2 * edge;
            assert_true(at[1] < at[0] && at[0] < model.nodes);
            assert_true(edge == 0 || at[0] > at[-2] || (at[0] == at[-2] && at[1] > at[-1]));
            along[edge] = ((double)at[0] * ((double)at[0] - 1) / 2 + (double)at[1]) / pairs;
            across[edge] = ((double)at[1] + 0.5) / (double)at[0];
        }
        if (p > 0 && p < 1)
            assert_true(uniformity_p(along, count) > 1e-3 && uniformity_p(across, count) > 1e-3);
        free(along);
        free(ends);
    }
}

static void fitness_follows_its_law(void **state)
{
    (void)state;
    enum { NODES = 30000 };
    static double fitness[NODES];
    hubtail_grow_options model = growth_of(NODES, 1);
    model.fitness = (hubtail_fitness){HUBTAIL_FITNESS_UNIFORM, 2, (double[]){1, 5, 5, 5}, 4};
    for (; model.fitness.kind <= HUBTAIL_FITNESS_CHOICE; model.fitness.kind++) {
        assert_ok(hubtail_grow_fitness(&model, NODES, fitness, NULL));
        hubtail_fitness_kind kind = model.fitness.kind;
        for (size_t i = 0; i < NODES; i++) {
            double f = fitness[i], spread = (i + 0.5) / NODES;
            fitness[i] = kind == HUBTAIL_FITNESS_UNIFORM       ? f
                         : kind == HUBTAIL_FITNESS_EXPONENTIAL ? exp(-f)
                         : kind == HUBTAIL_FITNESS_LOGNORMAL   ? gsl_cdf_lognormal_P(f, 0, 2)
                         : f == 1                              ? spread / 4
                                                               : 0.25 + 0.75 * spread;
        }
        assert_true(uniformity_p(fitness, NODES) > 1e-4);
    }
}

static void the_exponent_sets_the_offset(void **state)
{
    (void)state;
    hubtail_grow_options model = growth_of(100, 2), settled = {0};
    model.exponent = 2.5;
    assert_ok(hubtail_grow_settle(&model, NULL, &settled, NULL));
    assert_close(settled.offset, -1, 0);
    model.directed = true; /* Price's exponent is 2 + offset / m */
    assert_ok(hubtail_grow_settle(&model, NULL, &settled, NULL));
    assert_close(settled.offset, 1, 0);
}

static hubtail_status fail_third(void *calls, const hubtail_edge_block *block, hubtail_error *err)
{
    (void)block;
    return ++*(int *)calls < 3 ? HUBTAIL_OK : hubtail_fail(err, HUBTAIL_EIO, "full");
}

static void a_sink_or_the_user_can_stop_it(void **state)
{
    (void)state;
    for (size_t number = 0; number < 9; number++) {
        hubtail_grow_options model = model_number(number);
        model.nodes = 10000000;
        int calls = 0;
        hubtail_error err;
        hubtail_run run = {.threads = 4};
        assert_fails(
            hubtail_grow(&model, &(hubtail_edge_sink){NULL, fail_third, &calls}, &run, &err),
            HUBTAIL_EIO, &err, "full");
        assert_int_equal(calls, 3);
        run.progress = stop_at_once;
        assert_fails(hubtail_grow(&model, &(hubtail_edge_sink){0}, &run, &err), HUBTAIL_ECANCELLED,
                     &err, "cancelled");
    }
}

#define assert_refused(changes, status, words)                                                     \
    do {                                                                                           \
        hubtail_grow_options model = growth_of(10, 2);                                             \
        (void)(changes);                                                                           \
        assert_fails(hubtail_grow_into(&model, NULL, ends, 4, 17, &edges, &err), status, &err,     \
                     words);                                                                       \
    } while (0)

static void impossible_models_are_refused(void **state)
{
    (void)state;
    const uint32_t start[] = {0, 1, 1, 0, 2, 2};
    uint32_t ends[34];
    uint64_t edges;
    hubtail_error err;
    const hubtail_status usage = HUBTAIL_EINVAL;
    assert_refused(model.alpha = 1.5, usage, "alpha must be from 0 to 1");
    assert_refused(model.power = NAN, usage, "the power");
    assert_refused(model.nodes = 2, usage, "clique has 3 nodes");
    assert_refused(model.nodes = 11, usage, "the buffer's 17");
    assert_refused(model.nodes = 5e9, usage, "8 bytes");
    assert_refused(model.nodes = 3e9, HUBTAIL_ELIMIT, "2^31");
    assert_refused(model.offset = -2.5, usage, "negative weight to a node of degree 2");
    assert_refused((model.power = -1, model.directed = true), usage, "in-degree 0");
    assert_refused((model.power = -1, model.offset = -0.1), usage, "hubs");
    assert_refused((model.power = -1, model.start = (hubtail_start_graph){3, 1, start}), usage,
                   "degree 0");
    assert_refused((model.start = (hubtail_start_graph){3, 2, start}), usage,
                   "repeats the edge 1, 0");
    assert_refused((model.start = (hubtail_start_graph){3, 1, start + 4}), usage, "loop");
    assert_refused((model.start = (hubtail_start_graph){2, 1, start + 3}), usage, "not among");
    assert_refused(model.start.nodes = 1, usage, "2 different targets");
    assert_refused((model.exponent = 3, model.offset = 1), usage, "only one");
    assert_refused((model.exponent = 3, model.power = 2), usage, "needs power 1");
    assert_refused((model.exponent = 2.5, model.alpha = 0.5), usage, "above 3");
    assert_refused((model.closure = 0.5, model.multi = true), usage, "closure needs");
    assert_refused(model.shards = 2, usage, "add --multi");
    assert_refused((model.shards = 2, model.aging = 1), usage, "cannot be sharded");
    assert_refused(model.shard = 1, usage, "the shard must be");
    assert_refused(model.fitness.kind = HUBTAIL_FITNESS_GIVEN, usage, "needs 10");
    assert_refused(
        (model.fitness = (hubtail_fitness){HUBTAIL_FITNESS_CHOICE, 0, (double[]){-1}, 1}), usage,
        "not -1");
    assert_refused(model.edge_probability = 0.5, usage, "takes only");
    assert_refused((model.edges_per_node = 1, model.edge_probability = 2), usage, "to 1, not 2");
    assert_refused((model.edges_per_node = 1, model.mean_degree = 10), usage, "from 0 to 9");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_shards_and_length_change_no_edge),
        cmocka_unit_test(far_shards_are_unbiased),
        cmocka_unit_test(small_random_graphs_have_independent_edges),
        cmocka_unit_test(large_random_graphs_spread_their_edges_evenly),
        cmocka_unit_test(fitness_follows_its_law),
        cmocka_unit_test(the_exponent_sets_the_offset),
        cmocka_unit_test(a_sink_or_the_user_can_stop_it),
        cmocka_unit_test(impossible_models_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
