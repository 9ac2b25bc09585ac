#include <hubtail/bins.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"

static hubtail_status check_edges(const double *edges, size_t size, bool discrete,
                                  hubtail_error *err)
{
    if (size > HUBTAIL_BINS_LIMIT)
        return hubtail_fail(err, HUBTAIL_ELIMIT, "there are %zu bins, and the limit is %d", size,
                            HUBTAIL_BINS_LIMIT);
    for (size_t i = 0; i < size; i++) {
        double low = edges[i], high = edges[i + 1];
        if (!(isfinite(low) && low < high))
            return hubtail_fail(err, HUBTAIL_EDATA, "no bin can run from %.15g to %.15g", low,
                                high);
        bool whole = low == floor(low) && high == floor(high) && low < 0x1p53 &&
                     (high < 0x1p53 || isinf(high));
        if (discrete && !whole)
            return hubtail_fail(err, HUBTAIL_EDATA,
                                "a discrete fit needs edges that are integers below 2^53, not "
                                "%.15g and %.15g",
                                low, high);
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_bins_new(const double *edges, const uint64_t *counts, size_t size,
                                bool discrete, hubtail_bins **bins, hubtail_error *err)
{
    if (size == 0)
        return hubtail_fail(err, HUBTAIL_EDATA, "there are no bins");
    hubtail_status status = check_edges(edges, size, discrete, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_bins *made = malloc(sizeof *made);
    if (made)
        *made = (hubtail_bins){size, hubtail_allocate(size + 1, sizeof *edges),
                               hubtail_allocate(size, sizeof *counts), discrete, NULL};
    status = made && made->edges && made->counts
                 ? hubtail_histogram_new(edges, counts, size, &made->starts, err)
                 : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for %zu bins", size);
    if (status != HUBTAIL_OK) {
        hubtail_bins_free(made);
        return status;
    }
    memcpy(made->edges, edges, (size + 1) * sizeof *edges);
    memcpy(made->counts, counts, size * sizeof *counts);
    *bins = made;
    return HUBTAIL_OK;
}

void hubtail_bins_free(hubtail_bins *bins)
{
    if (!bins)
        return;
    hubtail_histogram_free(bins->starts);
    free(bins->edges);
    free(bins->counts);
    free(bins);
}
