/* The degrees of grown networks, against their edges and against growth by the definition. */
#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_cdf.h>

#include <hubtail/degree_law.h>

#include "check.h"
#include "core/random/random.h"
#include "slow_growth.h"

/* Returns the largest degree. */
static double check_against_edges(hubtail_grow_options model)
{
    uint64_t edges, *ends = grown_edges(&model, 1, &edges);
    double *degrees = calloc(model.nodes, sizeof *degrees);
    for (size_t end = model.directed; end < 2 * edges; end += 1 + model.directed)
        degrees[ends[end]]++;
    hubtail_histogram *expected = NULL, *counted = NULL;
    assert_ok(hubtail_histogram_new(degrees, NULL, model.nodes, &expected, NULL));
    assert_ok(hubtail_grow_degrees(&model, &(hubtail_run){.threads = 3}, &counted, NULL));
    assert_int_equal(counted->size, expected->size);
    assert_memory_equal(counted->values, expected->values, expected->size * sizeof(double));
    assert_memory_equal(counted->counts, expected->counts, expected->size * sizeof(uint64_t));
    double largest = counted->values[counted->size - 1];
    hubtail_histogram_free(expected);
    hubtail_histogram_free(counted);
    free(degrees);
    free(ends);
    return largest;
}

static void degrees_are_those_of_the_edges(void **state)
{
    (void)state;
    for (int directed = 0; directed <= 1; directed++) {
        hubtail_grow_options model = growth_of(200000, 3);
        model.directed = directed;
        check_against_edges(model);
        model.power = 3;
        assert_true(check_against_edges(model) > 2 * 65536);
        model = growth_of(1000, 1);
        model.directed = directed;
        model.mean_degree = 0;
        check_against_edges(model);
        model.mean_degree = 1;
        check_against_edges(model);
    }
}

static void a_hub_on_the_brink_of_a_carry(void **state)
{
    (void)state;
    uint32_t *star = calloc(65537, 2 * sizeof *star);
    for (size_t leaf = 1; leaf <= 65537; leaf++)
        star[2 * leaf - 1] = leaf;
    for (uint64_t leaves = 65535; leaves <= 65537; leaves++) {
        hubtail_grow_options model = growth_of(leaves + 1, 1);
        model.start = (hubtail_start_graph){leaves + 1, leaves, star};
        assert_near(check_against_edges(model), (double)leaves, 0);
    }
    free(star);
}

static void impossible_counts_are_refused(void **state)
{
    (void)state;
    hubtail_grow_options model = growth_of(HUBTAIL_MAX_GROWN_EDGES, 1);
    hubtail_histogram *degrees;
    hubtail_error err;
    assert_fails(hubtail_grow_degrees(&model, NULL, &degrees, &err), HUBTAIL_ENOMEM, &err, "GB");
    model.shards = 2;
    assert_fails(hubtail_grow_degrees(&model, NULL, &degrees, &err), HUBTAIL_EINVAL, &err, "shard");
}

enum { NODES = 120, M = 2, NETWORKS = 600, CLASSES = 8, LARGEST = CLASSES };

/* Of each network: the nodes in each class of degree, and the largest degree. */
typedef double summary[CLASSES + 1];

static void add_nodes(summary network, double degree, double count)
{
    network[(int)fmin(CLASSES - 1, 2.5 * log(degree - M + 1))] += count;
    network[LARGEST] = fmax(network[LARGEST], degree);
}

static void grow_slowly(const hubtail_grow_options *model, summary network)
{
    uint32_t ends[2 * M * NODES];
    double chances[NODES], degrees[NODES] = {0};
    hubtail_rng rng;
    hubtail_rng_init(&rng, model->seed, HUBTAIL_STREAM_TEST, 0);
    size_t edges = slow_start(model, ends);
    for (uint32_t node = M + 1; node < NODES; node++)
        for (size_t picked = 0; picked < M; picked++, edges++) {
            slow_pick_chances(model, ends, edges, picked, node, chances);
            uint32_t target = 0;
            double left = hubtail_rng_uniform(&rng);
            while (target + 1 < node && left >= chances[target])
                left -= chances[target++];
            ends[2 * edges] = node;
            ends[2 * edges + 1] = target;
        }
    for (size_t end = 0; end < 2 * edges; end++)
        degrees[ends[end]]++;
    for (size_t node = 0; node < NODES; node++)
        add_nodes(network, degrees[node], 1);
}

/* The least p of the tests that two kinds of network agree in a summary's mean. Networks are
 * independent, though the nodes of one are not. */
static double agreement(double power, double slow_power)
{
    summary sum = {0}, squares = {0};
    hubtail_grow_options model = growth_of(NODES, M);
    model.offset = 0;
    for (model.seed = 0; model.seed < NETWORKS; model.seed++) {
        summary fast = {0}, slow = {0};
        hubtail_histogram *degrees = NULL;
        model.power = power;
        assert_ok(hubtail_grow_degrees(&model, NULL, &degrees, NULL));
        for (size_t i = 0; i < degrees->size; i++)
            add_nodes(fast, degrees->values[i], (double)degrees->counts[i]);
        hubtail_histogram_free(degrees);
        model.power = slow_power;
        grow_slowly(&model, slow);
        for (size_t i = 0; i <= LARGEST; i++) {
            sum[i] += fast[i] - slow[i];
            squares[i] += pow(fast[i] - slow[i], 2);
        }
    }
    double least = 1;
    for (size_t i = 0; i <= LARGEST; i++)
        least = fmin(least, 2 * gsl_cdf_ugaussian_Q(fabs(sum[i]) / sqrt(fmax(1, squares[i]))));
    return least;
}

static void nonlinear_kernels_agree_with_the_definition(void **state)
{
    (void)state;
    assert_true(agreement(0.5, 0.5) > 1e-4);
    assert_true(agreement(1.5, 1.5) > 1e-4);
    assert_true(agreement(1.5, 1.4) < 1e-9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(degrees_are_those_of_the_edges),
        cmocka_unit_test(a_hub_on_the_brink_of_a_carry),
        cmocka_unit_test(impossible_counts_are_refused),
        cmocka_unit_test(nonlinear_kernels_agree_with_the_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
