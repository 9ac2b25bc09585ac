/* The min-p test. The observed values join the replicates as one more row, each row gets the least
 * of its own p-values, and the observed row is ranked by that. Among few replicates many rows share
 * the least p-value, so the largest standard score breaks ties. All rows are treated alike. */
#include "analyses/cascade/check/ranks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/sort.h"

/* Each array has the replicates' rows and then the observed one. */
typedef struct {
    size_t rows;
    double *least_p, *score; /* a row with no values keeps an infinite least_p */
    double *values;
    uint64_t *keys, *owners;
    const hubtail_tested *tested;
} ranking;

static hubtail_status no_memory(size_t rows, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to rank %zu values", rows);
}

static void rank_sorted(ranking *ranks, const hubtail_summary *all, hubtail_placement *placement)
{
    size_t n = all->count;
    for (size_t start = 0, end = 0; start < n; start = end) {
        while (end < n && ranks->keys[end] == ranks->keys[start])
            end++;
        double p = fmin(1, 2 * fmin(end, n - start) / n);
        double offset = hubtail_double_of_key(ranks->keys[start]) - all->mean;
        double score = all->sd > 0 ? fabs(offset) / all->sd : 0;
        for (size_t i = start; i < end; i++) {
            size_t row = ranks->owners[i];
            ranks->least_p[row] = fmin(ranks->least_p[row], p);
            ranks->score[row] = fmax(ranks->score[row], score);
            if (row + 1 == ranks->rows)
                placement->p = p;
        }
    }
}

static hubtail_status place(void *context, unsigned worker, uint64_t statistic, hubtail_error *err)
{
    (void)worker;
    ranking *ranks = context;
    hubtail_tested tested = ranks->tested[statistic];
    size_t replicates = ranks->rows - 1, n = 0;
    memcpy(ranks->values, tested.draws, replicates * sizeof *ranks->values);
    ranks->values[replicates] = tested.placement->observed;
    hubtail_summary all;
    hubtail_status status = hubtail_summarise(ranks->values, ranks->rows, &all, err);
    if (status == HUBTAIL_OK)
        status = hubtail_summarise(tested.draws, replicates, &tested.placement->draws, err);
    if (status != HUBTAIL_OK)
        return status;
    for (size_t row = 0; row < ranks->rows; row++) {
        ranks->keys[n] = hubtail_key_of_double(ranks->values[row]);
        ranks->owners[n] = row;
        n += !isnan(ranks->values[row]);
    }
    if (!hubtail_sort(ranks->keys, ranks->owners, n))
        return no_memory(n, err);
    rank_sorted(ranks, &all, tested.placement);
    return HUBTAIL_OK;
}

static bool as_extreme(const ranking *ranks, size_t row, size_t other)
{
    return ranks->least_p[row] != ranks->least_p[other]
               ? ranks->least_p[row] < ranks->least_p[other]
               : ranks->score[row] >= ranks->score[other];
}

static double joint_p(const ranking *ranks, size_t row)
{
    double extreme = 0, total = 0;
    for (size_t i = 0; i < ranks->rows; i++) {
        extreme += as_extreme(ranks, i, row);
        total += isfinite(ranks->least_p[i]);
    }
    return extreme / total;
}

static hubtail_joint_test conclude(const ranking *ranks, const hubtail_tested *tested,
                                   size_t num_tested, double level)
{
    size_t observed = ranks->rows - 1, most_extreme = observed;
    for (size_t row = 0; row < observed; row++)
        most_extreme = as_extreme(ranks, row, most_extreme) ? row : most_extreme;
    hubtail_joint_test test = {joint_p(ranks, observed), joint_p(ranks, most_extreme)};
    for (size_t i = 0; i < num_tested && test.p <= level; i++) {
        hubtail_placement *placement = tested[i].placement;
        if (placement->p <= fmax(level, ranks->least_p[observed]))
            placement->departure = placement->observed > placement->draws.mean ? 1 : -1;
    }
    return test;
}

hubtail_status hubtail_test_jointly(const hubtail_tested *tested, size_t num_tested,
                                    size_t replicates, double level, const hubtail_run *run,
                                    hubtail_joint_test *test, hubtail_error *err)
{
    size_t rows = replicates + 1;
    double *numbers = hubtail_allocate_zeros(rows, 3 * sizeof *numbers);
    uint64_t *words = hubtail_allocate(rows, 2 * sizeof *words);
    hubtail_status status = numbers && words ? HUBTAIL_OK : no_memory(rows, err);
    if (status == HUBTAIL_OK) {
        ranking ranks = {rows,  numbers,      numbers + rows, numbers + 2 * rows,
                         words, words + rows, tested};
        for (size_t row = 0; row < rows; row++)
            ranks.least_p[row] = INFINITY;
        status = hubtail_parallel_for(run, "ranking", num_tested, 1, place, &ranks, err);
        if (status == HUBTAIL_OK)
            *test = conclude(&ranks, tested, num_tested, level);
    }
    free(numbers);
    free(words);
    return status;
}
