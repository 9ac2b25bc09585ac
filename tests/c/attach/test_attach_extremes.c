/* Attachment fits whose weights lie far apart, or whose maximum lies far away. */
#include "check.h"

#include <math.h>

#include "slow_attach.h"

enum { NODES = 200, MANY = 20000 };

static uint32_t ENDS[2 * MANY];
static double VALUES[MANY];
static const hubtail_feature DEGREE_AND_FOF[] = {{HUBTAIL_FEATURE_DEGREE, "degree", NULL},
                                                 {HUBTAIL_FEATURE_FOF, "fof", NULL}};
static const hubtail_feature ATTRIBUTE = {HUBTAIL_FEATURE_ATTRIBUTE, "value", VALUES};

static hubtail_attach_fit fit_of(hubtail_timed_edges network, const hubtail_attach_options *options,
                                 hubtail_attach_model model)
{
    hubtail_attach_result *result = attach(&network, options);
    hubtail_attach_fit fit = result->fits[model];
    hubtail_attach_result_free(result);
    return fit;
}

/* Each node in turn links to the one that `target` gives. */
static hubtail_timed_edges tree(uint32_t nodes, uint32_t target(uint32_t node))
{
    for (size_t node = 1; node < nodes; node++) {
        ENDS[2 * node - 2] = (uint32_t)node;
        ENDS[2 * node - 1] = target((uint32_t)node);
    }
    return (hubtail_timed_edges){nodes, nodes - 1, ENDS, NULL, .directed = false};
}

static uint32_t previous(uint32_t node)
{
    return node - 1;
}

static uint32_t half(uint32_t node)
{
    return node / 2;
}

static uint32_t first_two(uint32_t node)
{
    return node > 1 && node % 2;
}

static void a_large_offset_only_rescales_the_power(void **state)
{
    (void)state;
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_POWER, NULL, 0);
    options.offset = 1e6;
    hubtail_attach_fit near = fit_of(tree(NODES, half), &options, HUBTAIL_ATTACH_POWER);
    options.offset = 1e9;
    hubtail_attach_fit far = fit_of(tree(NODES, half), &options, HUBTAIL_ATTACH_POWER);
    assert_int_equal(far.estimates[0].kind, HUBTAIL_ESTIMATE_REGULAR);
    assert_close(far.estimates[0].estimate, 1000 * near.estimates[0].estimate, 1e-4);
}

/* In the limit, each new node picks one of the path's two ends. */
static void a_path_is_separated_at_any_offset(void **state)
{
    (void)state;
    const double offsets[] = {-1 + 1e-9, 0, 1e9};
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_POWER, NULL, 0);
    for (size_t i = 0; i < COUNT(offsets); i++) {
        options.offset = offsets[i];
        hubtail_attach_fit fit = fit_of(tree(MANY, previous), &options, HUBTAIL_ATTACH_POWER);
        assert_true(fit.estimates[0].estimate == -INFINITY);
        assert_near(fit.loglik, -(MANY - 2) * M_LN2, 1e-3);
    }
}

static uint32_t hub_but_once(uint32_t node)
{
    return node == 10 ? 5 : 0;
}

/* One choice of a leaf makes the power finite. */
static void weights_out_of_range_are_not_called_separation(void **state)
{
    (void)state;
    hubtail_timed_edges network = tree(MANY, hub_but_once);
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_POWER, NULL, 0);
    options.offset = 1e9;
    hubtail_attach_result *result;
    hubtail_error err;
    assert_fails(hubtail_attach(&network, &options, NULL, &result, &err), HUBTAIL_ELIMIT, &err,
                 "smaller offset");
}

/* The chosen value is geometric with a mean of 1/2, so the ratio is 1/3. */
static void a_steep_attribute_has_its_finite_estimate(void **state)
{
    (void)state;
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LOGIT, &ATTRIBUTE, 1);
    for (size_t node = 0; node < MANY; node++)
        VALUES[node] = (double)node;
    for (int outlier = 0; outlier < 2; outlier++) {
        VALUES[100] = outlier ? 1e9 : 100;
        hubtail_attach_fit fit = fit_of(tree(MANY, first_two), &options, HUBTAIL_ATTACH_LOGIT);
        assert_near(fit.estimates[0].estimate, -log(3), 1e-3);
    }
}

/* Every node cites all the earlier ones, from the most cited down. */
static void excluded_nodes_may_outweigh_the_candidates(void **state)
{
    (void)state;
    hubtail_timed_edges network = {.nodes = 25, .ends = ENDS, .directed = true};
    for (uint32_t node = 1; node < network.nodes; node++)
        for (uint32_t target = 0; target < node; target++) {
            ENDS[2 * network.edges] = node;
            ENDS[2 * network.edges++ + 1] = target;
        }
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LOGIT, DEGREE_AND_FOF, 1);
    options.hold_out = options.models[HUBTAIL_ATTACH_POWER] = true;
    hubtail_attach_fit fit = fit_of(network, &options, HUBTAIL_ATTACH_LOGIT);
    assert_true(fit.estimates[0].estimate == INFINITY);
    assert_near(fit.loglik, 0, 1e-6);
    assert_near(fit.held_out_loglik, 0, 1e-3);
    assert_true(fit_of(network, &options, HUBTAIL_ATTACH_POWER).estimates[0].estimate == INFINITY);
}

static void a_feature_with_no_effect_in_the_limit_has_no_estimate(void **state)
{
    (void)state;
    const uint32_t ends[] = {3, 0, 3, 1, 1, 2, 0, 2, 1, 4};
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LOGIT, DEGREE_AND_FOF, 2);
    hubtail_attach_fit fit = fit_of((hubtail_timed_edges){5, 5, ends, NULL, .directed = false},
                                    &options, HUBTAIL_ATTACH_LOGIT);
    assert_true(fit.estimates[0].estimate == -INFINITY);
    assert_int_equal(fit.estimates[1].kind, HUBTAIL_ESTIMATE_COLLINEAR);
    assert_near(fit.loglik, -4 * M_LN2, 1e-6);
}

/* Each choice can be made certain, but only along a narrow ridge, by weights so far apart that the
 * running sums lose the candidates: to a new node's passing weight, a group's factor, or underflow.
 */
static void a_narrow_separation_reaches_its_supremum(void **state)
{
    (void)state;
    const hubtail_feature degree = DEGREE_AND_FOF[0], common = {HUBTAIL_FEATURE_COMMON, "", NULL};
    const struct {
        hubtail_timed_edges network;
        hubtail_feature features[4];
        size_t size;
    } cases[] = {
        {{5, 3, (uint32_t[]){2, 3, 4, 2, 1, 3}, NULL, .directed = true},
         {degree, {HUBTAIL_FEATURE_ATTRIBUTE, "", (double[]){0, 0.037, 0.236, 7.52, 0.206}}},
         2},
        {{6, 10, (uint32_t[]){1, 4, 2, 1, 0, 5, 1, 0, 1, 5, 5, 4, 5, 2, 0, 1, 2, 3, 3, 0}, NULL,
          .directed = true},
         {degree,
          DEGREE_AND_FOF[1],
          {HUBTAIL_FEATURE_ATTRIBUTE, "", (double[]){1.253, 0.971, 1.617, 1.66, -0.225, 1.27}},
          {HUBTAIL_FEATURE_SAME_GROUP, "", (double[]){0, 0, 1, 0, 0, 0}}},
         4},
        {{11, 8, (uint32_t[]){2, 1, 6, 0, 1, 3, 2, 5, 10, 2, 7, 4, 10, 5, 3, 8}, NULL,
          .directed = true},
         {degree,
          common,
          {HUBTAIL_FEATURE_ATTRIBUTE, "",
           (double[]){0.352, 0.057, -0.781, -0.766, -1.211, 1.245, -0.811, 2.305, 0.971, 0,
                      -1.855}}},
         3},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        hubtail_attach_options options =
            options_for(HUBTAIL_ATTACH_LOGIT, cases[i].features, cases[i].size);
        assert_near(fit_of(cases[i].network, &options, HUBTAIL_ATTACH_LOGIT).loglik, 0, 1e-6);
    }
}

static void an_attribute_may_have_any_unit(void **state)
{
    (void)state;
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LOGIT, &ATTRIBUTE, 1);
    const double units[] = {1, 1e-300, 1e300};
    double estimates[COUNT(units)];
    for (size_t i = 0; i < COUNT(units); i++) {
        for (size_t node = 0; node < NODES; node++)
            VALUES[node] = units[i] * cos((double)node);
        estimates[i] =
            units[i] *
            fit_of(tree(NODES, half), &options, HUBTAIL_ATTACH_LOGIT).estimates[0].estimate;
        assert_close(estimates[i], estimates[0], 1e-6);
    }
}

static void the_latent_model_never_falls_below_the_mixture(void **state)
{
    (void)state;
    hubtail_attach_options options = options_for(HUBTAIL_ATTACH_LATENT, NULL, 0);
    options.models[HUBTAIL_ATTACH_MIXTURE] = true;
    /* Node 3 picks node 0, and then node 2, which no one cites and no friend knows. */
    const uint32_t ends[] = {0, 1, 2, 1, 4, 1, 3, 0, 3, 2, 5, 1, 6, 1, 7, 1, 8, 1};
    for (uint64_t edges = 6; edges <= COUNT(ends) / 2; edges++) {
        hubtail_timed_edges network = {9, edges, ends, NULL, .directed = true};
        assert_true(fit_of(network, &options, HUBTAIL_ATTACH_LATENT).loglik >
                    fit_of(network, &options, HUBTAIL_ATTACH_MIXTURE).loglik - 1e-9);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_large_offset_only_rescales_the_power),
        cmocka_unit_test(a_path_is_separated_at_any_offset),
        cmocka_unit_test(weights_out_of_range_are_not_called_separation),
        cmocka_unit_test(a_steep_attribute_has_its_finite_estimate),
        cmocka_unit_test(excluded_nodes_may_outweigh_the_candidates),
        cmocka_unit_test(a_feature_with_no_effect_in_the_limit_has_no_estimate),
        cmocka_unit_test(a_narrow_separation_reaches_its_supremum),
        cmocka_unit_test(an_attribute_may_have_any_unit),
        cmocka_unit_test(the_latent_model_never_falls_below_the_mixture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
