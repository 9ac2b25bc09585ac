#include "check.h"

#include <stdlib.h>

#include <gsl/gsl_fft_real.h>

#include "analyses/cascade/laws/fourier.h"
#include "core/random/random.h"

static void compare_with_gsl(size_t m, double tolerance)
{
    double *joined = calloc(2 * m, sizeof *joined), *whole = joined + m;
    hubtail_rng rng;
    hubtail_rng_init(&rng, 1, HUBTAIL_STREAM_TEST, 0);
    for (size_t i = 0; i < m; i++)
        joined[i] = whole[i] = hubtail_rng_uniform(&rng) - 0.5;
    gsl_fft_real_wavetable *table = gsl_fft_real_wavetable_alloc(m);
    gsl_fft_real_workspace *work = gsl_fft_real_workspace_alloc(m);
    assert_int_equal(gsl_fft_real_transform(whole, 1, m, table, work), 0);
    assert_true(hubtail_fourier_transform(joined, m));
    for (size_t i = 0; i < m; i++)
        assert_near(joined[i], whole[i], tolerance);
    gsl_fft_real_wavetable_free(table);
    gsl_fft_real_workspace_free(work);
    free(joined);
}

static void a_piece_has_the_roots_of_gsls_own_table(void **state)
{
    (void)state;
    for (size_t m = 4; m <= 1 << 15; m *= 2)
        compare_with_gsl(m, 1e-13);
}

/* Eight pieces take three rounds of joining, in which each buffer is used again. */
static void pieces_join_to_the_whole_transform(void **state)
{
    (void)state;
    compare_with_gsl(8 * (size_t)HUBTAIL_FOURIER_PIECE, 1e-11); /* of values near 600 */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_piece_has_the_roots_of_gsls_own_table),
        cmocka_unit_test(pieces_join_to_the_whole_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
