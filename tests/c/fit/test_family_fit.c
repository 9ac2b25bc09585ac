/* A family as the main model, through the C API. The command's tests check its numbers. */
#include "check.h"

#include <math.h>

#include <hubtail/fit.h>

#include "fast_clock.h"
#include "polls.h"

enum { N = 300 };

/* The quantiles of an exponential law of rate 0.1 from 1. */
static int make_sample(void **state)
{
    double values[N];
    for (size_t i = 0; i < N; i++)
        values[i] = 1 - 10 * log(((double)i + 0.5) / N);
    return hubtail_histogram_new(values, NULL, N, (hubtail_histogram **)state, NULL);
}

static int free_sample(void **state)
{
    hubtail_histogram_free(*state);
    return 0;
}

static hubtail_fit_options options_for(hubtail_family family)
{
    hubtail_fit_options options;
    hubtail_fit_options_init(&options);
    options.family = family;
    options.replicates = options.resamples = 4;
    return options;
}

static void the_law_and_its_constant_give_the_same_density(void **state)
{
    hubtail_fit_options options = options_for(HUBTAIL_EXPONENTIAL);
    hubtail_fit_result result;
    assert_ok(hubtail_fit(*state, &options, NULL, &result, NULL));
    const hubtail_family_fit *family = &result.family;
    double x = 50, log_density, lam = family->law.parameters[0];
    assert_ok(hubtail_distribution_log_density(&family->law, &x, 1, NULL, &log_density, NULL));
    assert_close(lam, 0.1, 0.01);
    assert_close(log_density, family->log_normaliser - lam * x, 1e-12);
    assert_int_equal(family->goodness_of_fit.replicates, 4);
    assert_int_equal(family->rivals[HUBTAIL_POWER_LAW].standing, HUBTAIL_STANDING_WORSE);
    assert_int_equal(family->rivals[HUBTAIL_YULE].standing, HUBTAIL_STANDING_NOT_TESTED);
}

static void families_that_cannot_lead_are_refused(void **state)
{
    hubtail_fit_options options = options_for(HUBTAIL_POISSON);
    hubtail_fit_result result;
    hubtail_error err;
    assert_fails(hubtail_fit(*state, &options, NULL, &result, &err), HUBTAIL_EINVAL, &err,
                 "cannot be the main model");
    options.family = HUBTAIL_NUM_FAMILIES;
    assert_fails(hubtail_fit(*state, &options, NULL, &result, &err), HUBTAIL_EINVAL, &err,
                 "family");
}

static hubtail_status fit_weibull(const void *histogram, const hubtail_run *run)
{
    hubtail_fit_options options = options_for(HUBTAIL_WEIBULL);
    return hubtail_fit(histogram, &options, run, &(hubtail_fit_result){0}, NULL);
}

static void each_stage_can_be_stopped(void **state)
{
    char *stages[] = {"fitting the family", "family's p-value", "family's intervals"};
    for (size_t i = 0; i < COUNT(stages); i++)
        assert_int_equal(fit_weibull(*state, &(hubtail_run){1, stop_in_stage, stages[i]}),
                         HUBTAIL_ECANCELLED);
    assert_polls(fit_weibull, *state, 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_law_and_its_constant_give_the_same_density),
        cmocka_unit_test(families_that_cannot_lead_are_refused),
        cmocka_unit_test(each_stage_can_be_stopped),
    };
    return cmocka_run_group_tests(tests, make_sample, free_sample);
}
