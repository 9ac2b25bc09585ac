/* Sums over each event's whole choice set of any function of the degree.
 *
 * Candidates of one degree are interchangeable, so the sum over all nodes is a running one that an
 * edge changes in O(1), and the chooser's neighbours are then taken away. Sums are kept by bins of
 * degree: a hub that is taken away leaves an empty bin, where one total would keep its rounding
 * error. */
#ifndef HUBTAIL_ANALYSES_ATTACH_CHOICE_SETS_H
#define HUBTAIL_ANALYSES_ATTACH_CHOICE_SETS_H

#include "analyses/attach/models/model.h"

enum { HUBTAIL_MAX_KERNEL_BINS = HUBTAIL_MAX_ESTIMATES, HUBTAIL_TERMS = 4, HUBTAIL_SET_BATCH = 16 };

/* The first degree of each bin, then one past the largest: single degrees, and then log-spaced.
 * Returns the number of bins. */
size_t hubtail_log_bins(const hubtail_history *history,
                        uint32_t edges[HUBTAIL_MAX_KERNEL_BINS + 1]);

/* A row has `width` sums for each bin, and is padded with zeros to whole vectors. The first sum
 * counts the candidates; where that is 0, the others are rounding error. */
typedef struct {
    size_t count, row_size;
    uint32_t edges[HUBTAIL_SET_BATCH];
    const double *rows;
} hubtail_set_batch;

typedef struct {
    size_t num_bins;
    const uint32_t *bin_edges;
    /* HUBTAIL_TERMS numbers for each degree up to the largest, the first of them 1; or NULL, to
     * count alone, with a width of 1. */
    const double *terms;
    void (*visit)(void *context, const hubtail_set_batch *batch);
    void *context;
} hubtail_set_sums;

/* The terms 1, w, w log and w log^2 of each degree up to `most`, for w = exp(beta (log - peak)). */
void hubtail_power_terms(const double *logs, size_t most, double beta, double peak, double *terms);

/* Visits the span's events in order. */
hubtail_status hubtail_sum_choice_sets(hubtail_cursor *cursor, hubtail_span span,
                                       const hubtail_set_sums *sums, hubtail_error *err);

/* A row's totals over its bins, for a width of HUBTAIL_TERMS. */
void hubtail_total_rows(const hubtail_set_batch *batch, double totals[][HUBTAIL_TERMS]);

#endif
