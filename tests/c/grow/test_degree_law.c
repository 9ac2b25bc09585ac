/* The limiting degree laws, against their rate equations and against grown networks. */
#include <math.h>
#include <stdlib.h>

#include <hubtail/degree_law.h>

#include "check.h"
#include "slow_growth.h"

typedef struct {
    uint64_t m;
    double alpha, power, offset;
    bool directed;
} kernel;

static hubtail_grow_options model_of(kernel rule, uint64_t nodes)
{
    hubtail_grow_options model = growth_of(nodes, rule.m);
    model.alpha = rule.alpha;
    model.power = rule.power;
    model.offset = rule.offset;
    model.directed = rule.directed;
    return model;
}

static hubtail_degree_law *law_of(hubtail_grow_options model)
{
    hubtail_degree_law *law = NULL;
    assert_ok(hubtail_degree_law_new(&model, &law, NULL));
    return law;
}

static void known_values(void **state)
{
    (void)state;
    hubtail_degree_law *law = law_of(model_of((kernel){1, 0.8, 1, 0, false}, 0));
    const double expected[] = {0, 0.625, 0.1875, 0.078125};
    for (size_t k = 0; k < COUNT(expected); k++)
        assert_close(hubtail_degree_law_probability(law, k), expected[k], 1e-14);
    assert_close(law->exponent, 3.5, 1e-15);
    hubtail_degree_law_free(law);

    law = law_of(growth_of(0, 4));
    for (uint64_t degree = 10; degree <= HUBTAIL_MAX_GROWN_EDGES; degree *= 10) {
        double k = (double)degree;
        assert_close(hubtail_degree_law_probability(law, degree), 40 / (k * (k + 1) * (k + 2)),
                     1e-13);
        assert_close(hubtail_degree_law_ccdf(law, degree), 20 / (k * (k + 1)), 1e-13);
    }
    hubtail_degree_law_free(law);
}

static void limits_are_continuous(void **state)
{
    (void)state;
    const double alphas[] = {0, 5e-324, 1e-200, 1e-90, 1e-30, 1e-17}, powers[] = {1, 0.5, -1};
    for (size_t i = 0; i < COUNT(alphas); i++)
        for (size_t j = 0; j < COUNT(powers); j++) {
            hubtail_degree_law *law =
                law_of(model_of((kernel){3, alphas[i], powers[j], 0, false}, 0));
            assert_close(hubtail_degree_law_probability(law, 103), pow(0.75, 100) / 4, 1e-12);
            assert_near(hubtail_degree_law_ccdf(law, HUBTAIL_MAX_GROWN_EDGES), 0, 0);
            hubtail_degree_law_free(law);
        }
    /* The product's integrals against the gamma functions, out to where the whole tail matters. */
    const double offsets[] = {0, -1, -1.9};
    for (size_t i = 0; i < COUNT(offsets); i++) {
        hubtail_degree_law *linear = law_of(model_of((kernel){2, 1, 1, offsets[i], false}, 100));
        hubtail_degree_law *near =
            law_of(model_of((kernel){2, 1, 1 - 1e-14, offsets[i], false}, 100));
        assert_close(near->mean_weight, linear->mean_weight, 1e-11);
        for (uint64_t k = 10; k <= HUBTAIL_MAX_GROWN_EDGES; k *= 10)
            assert_close(hubtail_degree_law_probability(near, k),
                         hubtail_degree_law_probability(linear, k), 1e-9);
        hubtail_degree_law_free(linear);
        hubtail_degree_law_free(near);
    }
}

/* p(k) = r(k - 1) p(k - 1) - r(k) p(k), plus 1 at the least degree. */
static void check_rate_equation(kernel rule)
{
    hubtail_degree_law *law = law_of(model_of(rule, 100000));
    double inflow = 1, total = 0, mean = 0, weight = 0;
    for (uint64_t k = (uint64_t)law->least; k < 200000; k++) {
        double p = hubtail_degree_law_probability(law, k),
               w = pow((double)k, rule.power) + rule.offset;
        double rate = (double)rule.m * (rule.alpha * w / law->mean_weight + 1 - rule.alpha);
        if (p < 1e-100)
            break;
        assert_close(p + rate * p, inflow, 1e-11);
        assert_near(hubtail_degree_law_ccdf(law, k), 1 - total, 1e-12);
        inflow = rate * p;
        total += p;
        mean += (double)k * p;
        weight += w * p;
    }
    assert_close(total, 1, 1e-11);
    assert_close(mean, (double)rule.m * (rule.directed ? 1 : 2), 1e-9);
    assert_close(law->mean, mean, 1e-9);
    assert_close(law->mean_weight, weight, 1e-9);
    hubtail_degree_law_free(law);
}

static void laws_solve_their_rate_equations(void **state)
{
    (void)state;
    const kernel rules[] = {
        {1, 0.5, 1, 0, false},     {4, 0.3, 1, -3, false}, {3, 0.25, 1, 0, true},
        {2, 1, 1, 9, true},        {2, 1e-6, 1, 0, false}, {1, 1, 0.5, 0, false},
        {4, 0.7, 0.8, 2, false},   {3, 0.9, 0.3, 0, true}, {2, 1, -1, 0, false},
        {5, 0.5, -20, 0, false},   {2, 1, -2, 0.1, false}, {200, 1, 0.5, 1, true},
        {20000, 1, -20, 0, false},
    };
    for (size_t i = 0; i < COUNT(rules); i++)
        check_rate_equation(rules[i]);
}

static double fit_to_law(hubtail_grow_options grown, hubtail_grow_options claimed)
{
    enum { BINS = 3000 };
    double observed[BINS] = {0}, expected[BINS];
    hubtail_histogram *degrees = NULL;
    assert_ok(hubtail_grow_degrees(&grown, NULL, &degrees, NULL));
    for (size_t i = 0; i < degrees->size; i++)
        observed[(int)fmin(degrees->values[i], BINS - 1)] += (double)degrees->counts[i];
    hubtail_histogram_free(degrees);
    hubtail_degree_law *law = law_of(claimed);
    for (size_t k = 0; k < BINS; k++)
        expected[k] = hubtail_degree_law_probability(law, k);
    expected[BINS - 1] = hubtail_degree_law_ccdf(law, BINS - 1);
    hubtail_degree_law_free(law);
    return chi_square_p(observed, expected, BINS);
}

static void grown_degrees_follow_the_law(void **state)
{
    (void)state;
    const kernel rules[] = {
        {1, 0, 1, 0, false},   {1, 0.5, 1, 0, false},  {1, 0.8, 1, 0, false},
        {1, 1, 1, 0, false},   {4, 0, 1, 0, false},    {4, 0.5, 1, 0, false},
        {4, 0.8, 1, 0, false}, {4, 1, 1, 0, false},    {1, 1, 1, 1, true},
        {3, 0.7, 1, 1, true},  {2, 1, 1, 5, false},    {2, 0.9, 1, -0.5, false},
        {2, 1, 0.5, 0, false}, {1, 0.6, 0.5, 2, true}, {2, 1, -1, 0, false},
    };
    for (size_t i = 0; i < COUNT(rules); i++) {
        hubtail_grow_options model = model_of(rules[i], 2000000);
        model.seed = i;
        assert_true(fit_to_law(model, model) > 1e-4);
    }
    assert_true(fit_to_law(model_of(rules[2], 2000000),
                           model_of((kernel){1, 0.77, 1, 0, false}, 0)) < 1e-9);
}

static void random_graphs_are_binomial(void **state)
{
    (void)state;
    hubtail_grow_options model = growth_of(5, 1);
    for (int quarters = 0; quarters <= 4; quarters++) {
        double p = model.edge_probability = quarters / 4.0;
        hubtail_degree_law *law = law_of(model);
        assert_close(hubtail_degree_law_probability(law, 2), 6 * pow(p * (1 - p), 2), 1e-13);
        assert_close(hubtail_degree_law_ccdf(law, 1), 1 - pow(1 - p, 4), 1e-13);
        assert_close(hubtail_degree_law_ccdf(law, 4), pow(p, 4), 1e-13);
        assert_near(hubtail_degree_law_ccdf(law, 5) + hubtail_degree_law_probability(law, 5), 0, 0);
        hubtail_degree_law_free(law);
    }
    model = growth_of(1000002, 1);
    model.edge_probability = 0.5;
    hubtail_degree_law *law = law_of(model);
    assert_close(hubtail_degree_law_ccdf(law, 500001), 0.5, 1e-12);
    hubtail_degree_law_free(law);
    model.edge_probability = 3e-6;
    assert_true(fit_to_law(model, model) > 1e-4);
}

static void models_without_a_law_say_why(void **state)
{
    (void)state;
    const char *const reasons[] = {"power above 1", "fitness",      "aging",
                                   "closure",       "weight 0",     "shard",
                                   "--nodes",       "clique has 3", "negative weight"};
    hubtail_grow_options models[COUNT(reasons)];
    for (size_t i = 0; i < COUNT(models); i++)
        models[i] = growth_of(0, i == 6 ? 1 : 2);
    models[0].power = 1.01;
    models[1].fitness.kind = HUBTAIL_FITNESS_UNIFORM;
    models[2].aging = 1;
    models[3].closure = 0.5;
    models[4].offset = -2;
    models[5].shards = 2;
    models[6].mean_degree = 3;
    models[7].nodes = 2;
    models[8].offset = -3;
    for (size_t i = 0; i < COUNT(models); i++) {
        hubtail_degree_law *law;
        hubtail_error err;
        assert_fails(hubtail_degree_law_new(&models[i], &law, &err), HUBTAIL_EINVAL, &err,
                     reasons[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_values),
        cmocka_unit_test(limits_are_continuous),
        cmocka_unit_test(laws_solve_their_rate_equations),
        cmocka_unit_test(grown_degrees_follow_the_law),
        cmocka_unit_test(random_graphs_are_binomial),
        cmocka_unit_test(models_without_a_law_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
