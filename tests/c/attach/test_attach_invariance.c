/* How a network is written down changes no result. */
#include "check.h"

#include <math.h>

#include "slow_attach.h"

enum { NODES = 80, ROWS = 500 };

static const hubtail_feature FEATURES[] = {{HUBTAIL_FEATURE_DEGREE, "degree", NULL},
                                           {HUBTAIL_FEATURE_AGE, "age", NULL}};

static void check_same_number(double a, double b, double tolerance)
{
    if (!isnan(a) || !isnan(b))
        assert_near(a, b, isfinite(b) ? tolerance * fmax(1, fabs(b)) : 0);
}

static void check_same_fit(const hubtail_attach_fit *a, const hubtail_attach_fit *b,
                           double tolerance)
{
    assert_int_equal(a->fitted, b->fitted);
    assert_int_equal(a->parameters, b->parameters);
    assert_int_equal(a->num_estimates, b->num_estimates);
    check_same_number(a->loglik, b->loglik, tolerance);
    check_same_number(a->held_out_loglik, b->held_out_loglik, tolerance);
    for (size_t i = 0; i < a->num_estimates; i++) {
        const hubtail_estimate *one = &a->estimates[i], *other = &b->estimates[i];
        check_same_number(one->estimate, other->estimate, tolerance);
        check_same_number(one->se, other->se, tolerance);
        check_same_number(one->interval.low, other->interval.low, tolerance);
        check_same_number(one->interval.high, other->interval.high, tolerance);
    }
}

/* The times of b are `unit` times those of a. */
static void check_same_joint(const hubtail_joint_fit *a, const hubtail_joint_fit *b, double unit)
{
    assert_int_equal(a->effects.law.family, b->effects.law.family);
    check_same_number(a->effects.variance, b->effects.variance, 1e-6);
    check_same_number(a->offset, b->offset, 1e-6);
    assert_int_equal(a->num_ages, b->num_ages);
    for (size_t i = 0; i < a->num_ages; i++) {
        assert_close(b->ages[i].age, unit * a->ages[i].age, 1e-6);
        assert_close(b->ages[i].weight, a->ages[i].weight, 1e-6);
    }
}

/* Returns the new unit of time. */
typedef double rewriting(slow_network *made, hubtail_rng *rng);

/* Returns whether the joint model had both fitness and aging to get wrong. */
static bool check_rewriting(rewriting *rewrite, unsigned traits,
                            const hubtail_attach_options *options)
{
    static slow_network made;
    hubtail_rng rng;
    hubtail_rng_init(&rng, options->ties, HUBTAIL_STREAM_TEST, traits);
    random_network(&made, NODES, ROWS,
                   traits | WITH_FITNESS | (traits & WITH_RUNS ? 0 : WITH_AGING), &rng);
    hubtail_attach_result *before = attach(&made.network, options);
    double unit = rewrite(&made, &rng);
    hubtail_attach_result *after = attach(&made.network, options);
    assert_int_equal(before->choices, after->choices);
    for (size_t model = 0; model < HUBTAIL_NUM_ATTACH_MODELS; model++)
        check_same_fit(&before->fits[model], &after->fits[model],
                       model == HUBTAIL_ATTACH_JOINT || model == HUBTAIL_ATTACH_LOGIT ? 1e-6
                                                                                      : 1e-8);
    check_same_joint(&before->joint, &after->joint, unit);
    bool both = before->joint.effects.fitness && before->joint.effects.aging_terms;
    hubtail_attach_result_free(before);
    hubtail_attach_result_free(after);
    return both;
}

static hubtail_attach_options all_models(unsigned traits, hubtail_ties ties)
{
    hubtail_attach_options options;
    hubtail_attach_options_init(&options);
    options.models[HUBTAIL_ATTACH_LATENT] = !(traits & WITH_TWO_MODES);
    options.features = FEATURES;
    options.num_features = COUNT(FEATURES);
    options.negatives = 6;
    options.ties = ties;
    return options;
}

static void swap_numbers(uint32_t *a, uint32_t *b)
{
    uint32_t first = *a;
    *a = *b;
    *b = first;
}

static double swap_columns(slow_network *made, hubtail_rng *rng)
{
    for (size_t row = 0; row < ROWS; row++)
        if (made->ends[2 * row + 1] != HUBTAIL_NO_TARGET && hubtail_rng_below(rng, 2))
            swap_numbers(&made->ends[2 * row], &made->ends[2 * row + 1]);
    return 1;
}

static void the_order_of_the_columns_changes_nothing(void **state)
{
    (void)state;
    int both = 0;
    for (unsigned traits = 0; traits < WITH_ANY_ABOVE; traits += WITH_ENTRIES) {
        hubtail_attach_options options = all_models(traits, __builtin_parity(traits));
        options.models[HUBTAIL_ATTACH_LOGIT] = true;
        both += check_rewriting(swap_columns, traits, &options);
    }
    assert_true(both >= 4);
}

static double shuffle_rows(slow_network *made, hubtail_rng *rng)
{
    for (size_t row = 1; row < ROWS; row++) {
        size_t other = hubtail_rng_below(rng, row + 1);
        double time = made->times[row];
        made->times[row] = made->times[other];
        made->times[other] = time;
        for (size_t end = 0; end < 2; end++)
            swap_numbers(&made->ends[2 * row + end], &made->ends[2 * other + end]);
    }
    return 1;
}

/* Sampled negatives follow the order, so the logit here is the exact one. */
static void the_order_of_tied_rows_changes_nothing(void **state)
{
    (void)state;
    int both = 0;
    for (unsigned traits = 0; traits < WITH_ANY_ABOVE; traits++) {
        hubtail_attach_options options = all_models(traits, HUBTAIL_TIES_BATCH);
        if (traits % 5 == 4) {
            options = options_for(HUBTAIL_ATTACH_LOGIT, FEATURES, 1);
        }
        both += check_rewriting(shuffle_rows, traits, &options);
    }
    assert_true(both >= 10);
}

static double change_unit(slow_network *made, hubtail_rng *rng)
{
    const double units[] = {1 / 365.25, 86400, 1e-200, 3e200};
    double unit = units[hubtail_rng_below(rng, COUNT(units))], origin = 2020;
    for (size_t row = 0; row < ROWS; row++)
        made->times[row] = (made->times[row] + origin) * unit;
    for (size_t node = 0; made->network.entries && node < NODES; node++)
        made->entries[node] = (made->entries[node] + origin) * unit;
    made->network.history_end = (made->network.history_end + origin) * unit;
    return unit;
}

static void the_unit_of_time_changes_nothing(void **state)
{
    (void)state;
    int both = 0;
    for (unsigned traits = 0; traits < WITH_ANY_ABOVE; traits += 3) {
        hubtail_attach_options options = all_models(traits, traits / 6 % 2);
        options.models[HUBTAIL_ATTACH_LOGIT] = true;
        both += check_rewriting(change_unit, traits, &options);
    }
    assert_true(both >= 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_the_columns_changes_nothing),
        cmocka_unit_test(the_order_of_tied_rows_changes_nothing),
        cmocka_unit_test(the_unit_of_time_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
