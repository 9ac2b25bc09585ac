#include <hubtail/histogram.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/sort.h"

/* Small integers, which are most of any sample of counts, go in a table and skip the sort. */
enum { TABLE_SIZE = 1024 };

typedef struct {
    uint64_t table[TABLE_SIZE];
    uint64_t *keys, *counts; /* of the other values; counts is NULL while each is 1 */
    size_t size;
} tally;

static hubtail_status tally_values(const double *values, const uint64_t *counts, size_t n,
                                   tally *seen, hubtail_histogram *histogram, hubtail_error *err)
{
    uint64_t all = 0;
    size_t size = 0;
    for (size_t i = 0; i < n; i++) {
        double x = values[i];
        uint64_t count = counts ? counts[i] : 1;
        if (count > HUBTAIL_MAX_COUNT - all)
            return hubtail_fail(err, HUBTAIL_ELIMIT, "the counts add up to more than 2^53 (9e15)");
        all += count;
        if (x >= 0 && x < TABLE_SIZE && x == (int)x) {
            seen->table[(int)x] += count;
        } else if (isnan(x)) {
            histogram->missing += count;
        } else if (isinf(x)) {
            return hubtail_fail(err, HUBTAIL_EDATA, "value number %zu is infinite", i + 1);
        } else if (count > 0) {
            if (counts)
                seen->counts[size] = count;
            seen->keys[size++] = hubtail_key_of_double(x);
        }
    }
    seen->size = size;
    histogram->total = all - histogram->missing;
    return HUBTAIL_OK;
}

static void append(hubtail_histogram *histogram, double value, uint64_t count)
{
    histogram->values[histogram->size] = value;
    histogram->counts[histogram->size++] = count;
}

/* Appends the table's entries from *next up to the limit. */
static void append_table(const tally *seen, double limit, int *next, hubtail_histogram *histogram)
{
    for (; *next < TABLE_SIZE && *next < limit; ++*next)
        if (seen->table[*next])
            append(histogram, *next, seen->table[*next]);
}

/* Merges the table with the sorted keys. */
static bool merge(const tally *seen, hubtail_histogram *histogram)
{
    size_t distinct = 0;
    for (size_t i = 0; i < TABLE_SIZE; i++)
        distinct += seen->table[i] > 0;
    for (size_t i = 0; i < seen->size; i++)
        distinct += i == 0 || seen->keys[i] != seen->keys[i - 1];
    histogram->values = hubtail_allocate(distinct, sizeof *histogram->values);
    histogram->counts = hubtail_allocate(distinct, sizeof *histogram->counts);
    if (!histogram->values || !histogram->counts)
        return false;

    int next = 0;
    histogram->integers = true;
    for (size_t i = 0; i < seen->size;) {
        uint64_t key = seen->keys[i], count = 0;
        for (; i < seen->size && seen->keys[i] == key; i++)
            count += seen->counts ? seen->counts[i] : 1;
        double value = hubtail_double_of_key(key);
        append_table(seen, value, &next, histogram);
        append(histogram, value, count);
        histogram->integers = histogram->integers && value == floor(value);
    }
    append_table(seen, INFINITY, &next, histogram);
    return true;
}

static hubtail_status no_memory(size_t n, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to count %zu values", n);
}

hubtail_status hubtail_histogram_new(const double *values, const uint64_t *counts, size_t n,
                                     hubtail_histogram **histogram, hubtail_error *err)
{
    hubtail_histogram *made = calloc(1, sizeof *made);
    tally seen = {.keys = hubtail_allocate(n, sizeof *seen.keys),
                  .counts = counts ? hubtail_allocate(n, sizeof *seen.counts) : NULL};
    hubtail_status status = made && seen.keys && (seen.counts || !counts)
                                ? tally_values(values, counts, n, &seen, made, err)
                                : no_memory(n, err);
    if (status == HUBTAIL_OK &&
        !(hubtail_sort(seen.keys, seen.counts, seen.size) && merge(&seen, made)))
        status = no_memory(n, err);
    free(seen.keys);
    free(seen.counts);
    if (status == HUBTAIL_OK)
        *histogram = made;
    else
        hubtail_histogram_free(made);
    return status;
}

void hubtail_histogram_free(hubtail_histogram *histogram)
{
    if (!histogram)
        return;
    free(histogram->values);
    free(histogram->counts);
    free(histogram);
}
