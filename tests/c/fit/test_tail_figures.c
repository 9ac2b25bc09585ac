/* What the command's tests of the figures do not reach. */
#include <stdlib.h>
#include <string.h>

#include <hubtail/hubtail.h>

#include "check.h"

static char *figures_with(hubtail_resampled_fits *resampled)
{
    hubtail_sample_input sample = {0};
    assert_ok(hubtail_histogram_new((double[]){1, 2, 3, 5, 8, 30}, (uint64_t[]){70, 19, 9, 4, 2, 1},
                                    6, &sample.histogram, NULL));
    hubtail_fit_options options = {
        .resamples = HUBTAIL_KEPT_FITS + 50, .seed = 3, .resampled = resampled};
    hubtail_power_law_options_init(&options.power_law);
    hubtail_fit_result result;
    assert_ok(hubtail_fit(sample.histogram, &options, NULL, &result, NULL));
    hubtail_report *report = hubtail_fit_report(&sample, &options, &result);
    assert_ok(hubtail_fit_figures(report, &sample, &options, &result, NULL, NULL));
    char *json;
    size_t size;
    assert_ok(hubtail_report_image(report, "ccdf", HUBTAIL_IMAGE_JSON, &json, &size, NULL));
    hubtail_report_free(report);
    hubtail_histogram_free(sample.histogram);
    return json;
}

static void the_band_is_the_same_whether_resamples_were_kept_or_not(void **state)
{
    (void)state;
    hubtail_resampled_fits resampled;
    char *kept = figures_with(&resampled), *again = figures_with(NULL);
    assert_int_equal(resampled.size, HUBTAIL_KEPT_FITS);
    assert_non_null(strstr(kept, "95% band"));
    assert_string_equal(kept, again);
    free(kept);
    free(again);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_band_is_the_same_whether_resamples_were_kept_or_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
