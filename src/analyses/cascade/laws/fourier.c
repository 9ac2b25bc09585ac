#include "analyses/cascade/laws/fourier.h"

#include <math.h>
#include <stdlib.h>

#include <gsl/gsl_fft_real.h>

#include "core/cancel_checks.h"
#include "core/memory.h"

typedef struct {
    gsl_fft_real_wavetable *table;
    gsl_fft_real_workspace *work;
} piece_plan;

/* GSL's own constructor would call its error handler, which aborts, if it found no memory. A pass
 * joins transforms of `length` values in fours, or at the last in twos, and multiplies the k-th
 * value of the j-th by a root of unity. `roots` has room for n doubles. */
static void fill_table(gsl_fft_real_wavetable *table, size_t n, double *roots)
{
    *table = (gsl_fft_real_wavetable){.n = n, .trig = (gsl_complex *)roots};
    for (size_t length = 1, factor; length < n; length *= factor) {
        factor = table->factor[table->nf] = n / length < 4 ? 2 : 4;
        table->twiddle[table->nf++] = (gsl_complex *)roots;
        size_t transforms = n / length / factor;
        for (size_t j = 1; j < factor; j++)
            for (size_t k = 1; 2 * k < length; k++) {
                double angle = 2 * M_PI / (double)n * (double)(j * k * transforms);
                *roots++ = cos(angle);
                *roots++ = sin(angle);
            }
    }
}

/* f(z) = even(z^2) + z odd(z^2), which also gives f(-z), the conjugate of the value at m/2 - j. */
static bool join_halves(const double *halves, size_t m, double *out)
{
    size_t half = m / 2;
    out[0] = halves[0] + halves[half];
    out[m - 1] = halves[0] - halves[half];
    for (size_t j = 1; 2 * j <= half; j++) {
        if (hubtail_stops_at(j))
            return false;
        double angle = -2 * M_PI * (double)j / (double)m;
        double complex even = hubtail_fourier_value(halves, half, j);
        double complex odd =
            (cos(angle) + I * sin(angle)) * hubtail_fourier_value(halves + half, half, j);
        out[2 * j - 1] = creal(even + odd);
        out[2 * j] = cimag(even + odd);
        out[2 * (half - j) - 1] = creal(even - odd);
        out[2 * (half - j)] = cimag(odd - even);
    }
    return true;
}

/* Of m coefficients that lie `step` apart. It has read them all before it joins their halves. */
static bool transform_spaced(piece_plan plan, const double *from, size_t step, size_t m,
                             double *out, double *halves, double *scratch)
{
    if (m > HUBTAIL_FOURIER_PIECE)
        return transform_spaced(plan, from, 2 * step, m / 2, halves, scratch, halves) &&
               transform_spaced(plan, from + step, 2 * step, m / 2, halves + m / 2, scratch,
                                halves + m / 2) &&
               join_halves(halves, m, out);
    for (size_t i = 0; i < m; i++)
        out[i] = from[i * step];
    return !hubtail_cut_short(m) && !gsl_fft_real_transform(out, 1, m, plan.table, plan.work);
}

bool hubtail_fourier_transform(double *values, size_t m)
{
    size_t piece = m < HUBTAIL_FOURIER_PIECE ? m : HUBTAIL_FOURIER_PIECE;
    double *room = hubtail_allocate(2 * piece + (m > piece ? m + m / 2 : 0), sizeof *room);
    if (!room)
        return false;
    gsl_fft_real_wavetable table;
    fill_table(&table, piece, room);
    piece_plan plan = {&table, &(gsl_fft_real_workspace){piece, room + piece}};
    double *halves = room + 2 * piece;
    bool done = transform_spaced(plan, values, 1, m, values, halves, m > piece ? halves + m : NULL);
    free(room);
    return done;
}
