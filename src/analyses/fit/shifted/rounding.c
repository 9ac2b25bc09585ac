#include "analyses/fit/shifted/rounding.h"

#include <float.h>
#include <math.h>

#include "core/binary_search.h"
#include "core/cancel_checks.h"

enum { MAX_DECIMALS = 6, NUM_LEVELS = 15 }; /* the last level's step is too many units */

/* From here on a double's last decimal says nothing of how it was rounded. */
static const double TOO_MANY_UNITS = 0x1p48;

/* Values as whole numbers of their last decimal. */
typedef struct {
    const double *values;
    const uint64_t *counts;
    size_t size;
    double per_unit; /* 10 to the number of decimals */
    int64_t grid;
} decimals;

static int64_t units_at(const decimals *sample, size_t i)
{
    return (int64_t)(sample->values[i] * sample->per_unit + 0.5);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Adds a decimal whenever a value needs one. False if there is no grid. */
static bool find_grid(decimals *sample, bool integers)
{
    int places = 0;
    size_t i = 0;
    while (i < sample->size && !(integers && sample->grid == 1) && !hubtail_stops_at(i)) {
        double scaled = sample->values[i] * sample->per_unit;
        if (scaled >= TOO_MANY_UNITS)
            break;
        int64_t units = units_at(sample, i);
        if (fabs(scaled - (double)units) <= 4 * DBL_EPSILON * scaled && units > 0) {
            if (sample->grid != 1)
                sample->grid = common_divisor(units, sample->grid);
            i++;
        } else if (++places <= MAX_DECIMALS) {
            sample->per_unit *= 10;
            sample->grid *= 10;
        } else {
            return false;
        }
    }
    sample->size =
        hubtail_count_below(sample->values, sample->size, TOO_MANY_UNITS / sample->per_unit);
    return sample->grid > 0 && sample->size > 0;
}

/* The multiples of `step` from `first` to `last`, against the values `gap` to either side. */
typedef struct {
    int64_t step, gap, first, last;
    uint64_t on, beside;
} level;

static level level_of(const decimals *sample, int64_t step)
{
    int64_t gap = (step / 5 + sample->grid - 1) / sample->grid * sample->grid;
    int64_t first = units_at(sample, 0) + gap, last = units_at(sample, sample->size - 1) - gap - 1;
    return (level){step, gap, first > 2 * step ? first : 2 * step, 2 * gap < step ? last : 0, 0, 0};
}

static inline void tally(level *at, int64_t units, int64_t rest, uint64_t count)
{
    bool above = rest == at->gap, below = rest == at->step - at->gap;
    int64_t multiple = units - rest + below * at->step;
    if (multiple < at->first || multiple > at->last)
        return;
    at->on += count * (rest == 0);
    at->beside += count * (above | below);
}

/* Where each gap is a fifth of its step, only a value that ends in j zeros counts at level j. */
static void tally_all(const decimals *sample, bool fifths, level *levels)
{
    level first = levels[0];
    for (size_t i = 0; i < sample->size && !hubtail_stops_at(i); i++) {
        int64_t units = units_at(sample, i), head = units;
        tally(&first, units, units % 5, sample->counts[i]);
        for (level *at = levels + 1; (!fifths || head % 10 == 0) && at->step < units; at++) {
            tally(at, units, units % at->step, sample->counts[i]);
            head /= 10;
        }
    }
    levels[0] = first;
}

/* On a smooth law there are half as many values on the multiples as beside them. */
static bool is_heaped(const decimals *sample)
{
    level levels[NUM_LEVELS];
    bool fifths = true;
    for (int64_t j = 0, step = 5; j < NUM_LEVELS; j++, step *= 10) {
        levels[j] = level_of(sample, step);
        fifths &= j == 0 || levels[j].last <= 0 || levels[j].gap == step / 5;
    }
    tally_all(sample, fifths, levels);
    for (int j = 0; j < NUM_LEVELS; j++) {
        double on = (double)levels[j].on, beside = (double)levels[j].beside;
        if (on > 0.75 * beside && 2 * on - beside > 4 * sqrt(2 * (on + beside)))
            return true;
    }
    return false;
}

hubtail_rounding hubtail_rounding_find(const hubtail_histogram *histogram)
{
    size_t first = hubtail_count_up_to(histogram->values, histogram->size, 0);
    decimals sample = {histogram->values + first, histogram->counts + first,
                       histogram->size - first, 1, 0};
    if (!find_grid(&sample, histogram->integers))
        return (hubtail_rounding){0, false};
    return (hubtail_rounding){(double)sample.grid / sample.per_unit, is_heaped(&sample)};
}
