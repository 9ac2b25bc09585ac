#include "data/tally.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/buckets.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/simd.h"
#include "core/sort.h"

enum { TABLE = HUBTAIL_TALLY_TABLE };

static hubtail_status no_memory(size_t n, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to count %zu values", n);
}

static bool reserve(hubtail_tally *t, size_t size, bool counted)
{
    return hubtail_reserve(&t->keys, &t->keys_capacity, size, sizeof *t->keys) &&
           (!counted || hubtail_reserve(&t->counts, &t->counts_capacity, size, sizeof *t->counts));
}

/* Adding 2^52 rounds a small number to an integer, which is then the low bits of the sum. */
HUBTAIL_INLINE bool is_in_table(double x, uint64_t *place)
{
    double sum = x + 0x1p52;
    memcpy(place, &sum, sizeof sum);
    *place -= 0x4330000000000000;
    return (sum - 0x1p52 == x) & (*place < TABLE);
}

HUBTAIL_INLINE hubtail_status add_values(hubtail_tally *t, const double *values,
                                         const uint64_t *counts, size_t n, hubtail_error *err)
{
    uint64_t *keys = t->keys, total = t->total, place;
    size_t size = t->size;
    for (size_t i = 0; i < n; i++) {
        double x = values[i];
        uint64_t count = counts ? counts[i] : 1;
        if (counts && count > HUBTAIL_MAX_COUNT - total)
            return hubtail_fail(err, HUBTAIL_ELIMIT, "the counts add up to more than 2^53 (9e15)");
        total += count;
        if (is_in_table(x, &place)) {
            t->table[place] += count;
        } else if (isfinite(x)) {
            if (counts)
                t->counts[size] = count;
            keys[size] = hubtail_key_of_double(x);
            size += count > 0;
        } else if (isnan(x)) {
            t->missing += count;
        } else {
            return hubtail_fail(err, HUBTAIL_EDATA, "value number %" PRIu64 " is infinite",
                                t->added + i + 1);
        }
    }
    t->size = size;
    t->total = total;
    t->added += n;
    return HUBTAIL_OK;
}

hubtail_status hubtail_tally_add(hubtail_tally *t, const double *values, const uint64_t *counts,
                                 size_t n, hubtail_error *err)
{
    if (!reserve(t, t->size + n, counts))
        return no_memory(t->size + n, err);
    return counts ? add_values(t, values, counts, n, err) : add_values(t, values, NULL, n, err);
}

/* Each value of the table joins the keys once, and gets its count after the sort. */
static bool add_table_keys(hubtail_tally *t)
{
    size_t used = 0;
    for (size_t i = 0; i < TABLE; i++)
        used += t->table[i] > 0;
    if (!reserve(t, t->size + used, t->counts))
        return false;
    for (size_t i = 0; used; i++)
        if (t->table[i]) {
            if (t->counts)
                t->counts[t->size] = 0;
            t->keys[t->size++] = hubtail_key_of_double((double)i);
            used--;
        }
    return true;
}

/* Moves the sorted keys from `first` to `end` into the histogram, whose arrays may be the tally's
 * own. Whether a key is new may be a coin toss, so this does not branch on it. */
static void add_runs(const hubtail_tally *t, size_t first, size_t end, hubtail_histogram *h)
{
    const uint64_t *keys = t->keys, *weights = t->counts;
    double *values = h->values;
    uint64_t *counts = h->counts;
    size_t last = h->size - 1;
    uint64_t before = first ? hubtail_key_of_double(values[last]) : ~keys[0];
    uint64_t count = first ? counts[last] : 0;
    for (size_t i = first; i < end; i++) {
        uint64_t key = keys[i], is_new = key != before;
        double value = hubtail_double_of_key(key);
        last += is_new;
        count = (count & (is_new - 1)) + (weights ? weights[i] : 1);
        memcpy(&values[last], &value, sizeof value);
        counts[last] = count;
        before = key;
    }
    h->size = last + 1;
}

static void add_table_counts(const hubtail_tally *t, hubtail_histogram *h)
{
    for (size_t value = 0, low = 0; value < TABLE; value++) {
        if (!t->table[value])
            continue;
        for (size_t high = h->size; h->values[low] < (double)value;) {
            size_t middle = low + (high - low) / 2;
            *(h->values[middle] <= (double)value ? &low : &high) = middle;
        }
        h->counts[low] = t->table[value];
    }
}

static void *shrunk(void *array, size_t count)
{
    void *smaller = count ? realloc(array, count * sizeof(uint64_t)) : NULL;
    return smaller ? smaller : array;
}

static hubtail_status merge(hubtail_tally *t, const hubtail_run *run, hubtail_histogram *h,
                            hubtail_error *err)
{
    hubtail_progress progress = {.run = run, .stage = "counting values", .total = t->size};
    hubtail_status status = HUBTAIL_OK;
    h->integers = true;
    for (size_t block = 0; block < hubtail_num_blocks(t->size) && status == HUBTAIL_OK; block++) {
        size_t known = h->size, end = hubtail_block_end(block, t->size);
        add_runs(t, block * HUBTAIL_DEAL_BLOCK, end, h);
        for (size_t i = known; i < h->size && h->integers; i++)
            h->integers = h->values[i] == floor(h->values[i]);
        status = hubtail_progress_report(&progress, end, err);
    }
    if (status == HUBTAIL_OK)
        add_table_counts(t, h);
    return status;
}

hubtail_status hubtail_tally_finish(hubtail_tally *t, const hubtail_run *run,
                                    hubtail_histogram **histogram, hubtail_error *err)
{
    hubtail_status status = add_table_keys(t)
                                ? hubtail_parallel_sort(t->keys, t->counts, t->size, run, err)
                                : no_memory(t->size, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_histogram *made = malloc(sizeof *made);
    uint64_t *counts = t->counts || !made ? t->counts : hubtail_allocate(t->size, sizeof *counts);
    if (!made || !counts) {
        free(made);
        return no_memory(t->size, err);
    }
    *made = (hubtail_histogram){.values = (double *)t->keys,
                                .counts = counts,
                                .total = t->total - t->missing,
                                .missing = t->missing};
    status = merge(t, run, made, err);
    t->keys = t->counts = NULL;
    made->values = shrunk(made->values, made->size);
    made->counts = shrunk(made->counts, made->size);
    if (status == HUBTAIL_OK)
        *histogram = made;
    else
        hubtail_histogram_free(made);
    return status;
}

void hubtail_tally_clear(hubtail_tally *tally)
{
    free(tally->keys);
    free(tally->counts);
}

HUBTAIL_KERNEL(static, to_doubles, (const int64_t *integers, size_t n, double *values),
               (integers, n, values))
{
    for (size_t i = 0; i < n; i++)
        values[i] = (double)integers[i];
}

/* Of the values or, if those are NULL, of the integers, which are converted in the cache. */
static hubtail_status count_either(const double *values, const int64_t *integers,
                                   const uint64_t *counts, size_t n, const hubtail_run *run,
                                   hubtail_histogram **histogram, hubtail_error *err)
{
    enum { PIECE = 1024 };
    _Static_assert(HUBTAIL_DEAL_BLOCK % PIECE == 0, "a piece ends each block");
    double converted[PIECE];
    hubtail_tally tally = {0};
    hubtail_progress progress = {.run = run, .stage = "counting values", .total = n};
    hubtail_status status = reserve(&tally, n + 1, counts) ? HUBTAIL_OK : no_memory(n, err);
    for (size_t first = 0; first < n && status == HUBTAIL_OK; first += PIECE) {
        size_t size = n - first < PIECE ? n - first : PIECE, end = first + size;
        if (!values)
            to_doubles(integers + first, size, converted);
        status = hubtail_tally_add(&tally, values ? values + first : converted,
                                   counts ? counts + first : NULL, size, err);
        if (status == HUBTAIL_OK && (end % HUBTAIL_DEAL_BLOCK == 0 || end == n))
            status = hubtail_progress_report(&progress, end, err);
    }
    if (status == HUBTAIL_OK)
        status = hubtail_tally_finish(&tally, run, histogram, err);
    hubtail_tally_clear(&tally);
    return status;
}

hubtail_status hubtail_histogram_count(const double *values, const uint64_t *counts, size_t n,
                                       const hubtail_run *run, hubtail_histogram **histogram,
                                       hubtail_error *err)
{
    return count_either(values, NULL, counts, n, run, histogram, err);
}

hubtail_status hubtail_histogram_count_integers(const int64_t *values, const uint64_t *counts,
                                                size_t n, const hubtail_run *run,
                                                hubtail_histogram **histogram, hubtail_error *err)
{
    return count_either(NULL, values, counts, n, run, histogram, err);
}

hubtail_status hubtail_histogram_new(const double *values, const uint64_t *counts, size_t n,
                                     hubtail_histogram **histogram, hubtail_error *err)
{
    return hubtail_histogram_count(values, counts, n, &(hubtail_run){.threads = 1}, histogram, err);
}

void hubtail_histogram_free(hubtail_histogram *histogram)
{
    if (!histogram)
        return;
    free(histogram->values);
    free(histogram->counts);
    free(histogram);
}
