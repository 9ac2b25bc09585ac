/* Draws a sample from a power law, fits it and prints the verdict.
 *
 *     cc verdict.c $(pkg-config --cflags --libs hubtail)
 */
#include <hubtail/fit.h>

#include <math.h>
#include <stdio.h>

enum { SAMPLE_SIZE = 10000, SEED = 1 };

static hubtail_status fit_a_sample(hubtail_fit_result *result, hubtail_error *err)
{
    const hubtail_distribution law = {
        .family = HUBTAIL_POWER_LAW,
        .discrete = true,
        .xmin = 1,
        .xmax = INFINITY,
        .parameters = {2.5},
    };
    static double sample[SAMPLE_SIZE];
    hubtail_status status = hubtail_distribution_sample(&law, SAMPLE_SIZE, SEED, NULL, sample, err);
    if (status != HUBTAIL_OK)
        return status;

    hubtail_histogram *histogram;
    status = hubtail_histogram_new(sample, NULL, SAMPLE_SIZE, &histogram, err);
    if (status != HUBTAIL_OK)
        return status;

    status = hubtail_fit(histogram, NULL, NULL, result, err);
    hubtail_histogram_free(histogram);
    return status;
}

int main(void)
{
    hubtail_fit_result result;
    hubtail_error err;
    if (fit_a_sample(&result, &err) != HUBTAIL_OK) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    printf("exponent: %.3f\n", result.power_law.exponent);
    printf("xmin: %g\n", result.power_law.xmin);
    printf("p: %.2f\n", result.goodness_of_fit.p);
    printf("verdict: %s\n", hubtail_verdict_name(result.verdict));
    return 0;
}
