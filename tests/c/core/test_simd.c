/* Every instruction set gives the same bits as the portable code. The choice is made once in a
 * process, so each variant runs in a child. */
#include "check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <hubtail/power_law.h>

#include "core/math/vector_math.h"
#include "core/random/random.h"

enum { N = 1003, FUNCTIONS = 3, FITS = 4 };

typedef struct {
    char name[16];
    double input[N], output[FUNCTIONS][N];
    double estimates[FITS][6];
} results;

static bool analyse(const double *values, double xmax, double estimates[6])
{
    hubtail_histogram *data = NULL;
    hubtail_power_law_options options = {.xmin = {0, INFINITY}, .xmax = xmax};
    hubtail_power_law fit;
    hubtail_goodness_of_fit test;
    hubtail_power_law_intervals intervals;
    if (hubtail_histogram_new(values, NULL, N, &data, NULL) ||
        hubtail_power_law_fit(data, &options, NULL, &fit, NULL) ||
        hubtail_power_law_test(data, &options, &fit, 100, 0, NULL, &test, NULL) ||
        hubtail_power_law_resample(data, &options, 100, 0, NULL, &intervals, NULL))
        return false;
    double found[] = {fit.xmin, fit.exponent, fit.ks, fit.loglik, test.p, intervals.exponent_sd};
    memcpy(estimates, found, sizeof found);
    hubtail_histogram_free(data);
    return true;
}

static bool compute(results *out)
{
    void (*const functions[FUNCTIONS])(double *, size_t) = {hubtail_exp_array, hubtail_log_array,
                                                            hubtail_log1p_array};
    strncpy(out->name, hubtail_simd_name(), sizeof out->name - 1);
    hubtail_rng rng;
    hubtail_rng_init(&rng, 0, HUBTAIL_STREAM_TEST, 0);
    hubtail_rng_exponentials(&rng, out->input, N);
    for (size_t i = 0; i < FUNCTIONS; i++) {
        memcpy(out->output[i], out->input, sizeof out->input);
        functions[i](out->output[i], N);
    }
    for (size_t fit = 0; fit < FITS; fit++) {
        double values[N];
        for (size_t i = 0; i < N; i++)
            values[i] = fit % 2 ? floor(4 * out->output[0][i]) : out->output[0][i];
        if (!analyse(values, fit < 2 ? INFINITY : 200, out->estimates[fit]))
            return false;
    }
    return true;
}

static void every_variant_gives_the_portable_bits(void **state)
{
    (void)state;
    const char *names[] = {"portable", "avx2", "avx512"};
    results *all = mmap(NULL, COUNT(names) * sizeof *all, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert_true(all != MAP_FAILED);
    for (size_t i = 0; i < COUNT(names); i++) {
        if (fork() == 0)
            _exit(setenv("HUBTAIL_SIMD", names[i], 1) || !compute(&all[i]));
        int status = -1;
        assert_true(wait(&status) > 0 && status == 0);
        print_message("asked for %s, ran %s\n", names[i], all[i].name);
        assert_memory_equal(all[i].output, all[0].output, sizeof all->output);
        assert_memory_equal(all[i].estimates, all[0].estimates, sizeof all->estimates);
    }
    assert_string_equal(all[0].name, "portable");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_variant_gives_the_portable_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
