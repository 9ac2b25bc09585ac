/* The mean, sd and quantiles of one column. */
#include <hubtail/summary.h>

#include <math.h>
#include <stdlib.h>

#include "core/cancel_checks.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/simd.h"
#include "core/sort.h"

/* Levels in fortieths, so that ranks are exact. */
enum { PARTS = 40 };
static const uint64_t LEVELS[HUBTAIL_NUM_QUANTILES] = {0, 1, 10, 20, 30, 39, PARTS};

double hubtail_quantile_level(hubtail_quantile quantile)
{
    return (unsigned)quantile < HUBTAIL_NUM_QUANTILES ? (double)LEVELS[quantile] / PARTS : NAN;
}

/* The n values are these sorted keys, each repeated its count of times, or once without counts. */
HUBTAIL_INLINE hubtail_summary summarise_sorted(const uint64_t *keys, const uint64_t *counts,
                                                size_t n)
{
    hubtail_summary summary = {.count = n};
    for (size_t i = 0; i < HUBTAIL_NUM_QUANTILES; i++) {
        size_t rank = (LEVELS[i] * n + PARTS - 1) / PARTS, below = rank ? rank - 1 : 0;
        size_t place = counts ? 0 : below;
        while (n && counts && below >= counts[place])
            below -= counts[place++];
        summary.quantiles[i] = n ? hubtail_double_of_key(keys[place]) : NAN;
    }
    /* The median is within one sd of the mean, so moments about it do not cancel. Repeats are added
     * one by one, so that they round alike with and without counts. */
    double median = summary.quantiles[HUBTAIL_MEDIAN], sum = 0, squares = 0;
    for (size_t i = 0, place = 0; i < n; place++) {
        double offset = hubtail_double_of_key(keys[place]) - median;
        for (size_t end = i + (counts ? counts[place] : 1); i < end; i++) {
            sum += offset;
            squares += offset * offset;
        }
    }
    summary.mean = n ? median + sum / n : NAN;
    summary.sd = n > 1 ? sqrt((squares - sum * sum / n) / (n - 1)) : NAN;
    return summary;
}

enum { SLOT_BITS = 16, SLOTS = 1 << SLOT_BITS, MOST_DISTINCT = SLOTS / 4 };

/* Counts the values in a hash table of zeros. False if too many of them differ. */
static bool tally(const double *values, size_t n, uint64_t *keys, uint64_t *counts)
{
    for (size_t i = 0, distinct = 0; i < n; i++) {
        if (hubtail_stops_at(i))
            return false;
        if (isnan(values[i]))
            continue;
        uint64_t key = hubtail_key_of_double(values[i]); /* never 0 */
        size_t slot = (key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> (64 - SLOT_BITS);
        while (keys[slot] != key && keys[slot])
            slot = (slot + 1) % SLOTS;
        if (!keys[slot] && ++distinct > MOST_DISTINCT)
            return false;
        keys[slot] = key;
        counts[slot]++;
    }
    return true;
}

/* The statistics of many small trees take few values, which spares a copy and a sort of them all.
 */
static bool summarise_repeats(const double *values, size_t n, hubtail_summary *summary)
{
    uint64_t *keys = hubtail_allocate_zeros(SLOTS, 2 * sizeof *keys);
    if (!keys)
        return false;
    uint64_t *counts = keys + SLOTS;
    bool done = tally(values, n, keys, counts);
    size_t distinct = 0, total = 0;
    for (size_t slot = 0; done && slot < SLOTS; slot++) {
        total += counts[slot];
        keys[distinct] = keys[slot];
        counts[distinct] = counts[slot];
        distinct += counts[slot] > 0;
    }
    done = done && hubtail_sort(keys, counts, distinct);
    if (done)
        *summary = summarise_sorted(keys, counts, total);
    free(keys);
    return done;
}

hubtail_status hubtail_summarise(const double *values, size_t n, hubtail_summary *summary,
                                 hubtail_error *err)
{
    if (n >= 2 * (size_t)SLOTS && summarise_repeats(values, n, summary))
        return HUBTAIL_OK;
    uint64_t *keys = hubtail_allocate(n, sizeof *keys);
    size_t count = 0;
    for (size_t i = 0; keys && i < n && !hubtail_stops_at(i); i++) {
        keys[count] = hubtail_key_of_double(values[i]);
        count += !isnan(values[i]);
    }
    bool sorted = keys && !hubtail_cut_short(n) && hubtail_sort(keys, NULL, count);
    if (sorted)
        *summary = summarise_sorted(keys, NULL, count);
    free(keys);
    return sorted ? HUBTAIL_OK
                  : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to summarise %zu values", n);
}
