/* A sample is one multinomial draw over cells: one for all values outside the slice, one for each
 * resampled value or block of values, one for each integer that the law makes common, and one for
 * the sparse rest of the law, whose members are then drawn in order. */
#include "analyses/fit/classic/synthetic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyses/fit/classic/blocks.h"
#include "analyses/fit/classic/ordered_draws.h"
#include "core/error.h"
#include "core/math/special.h"
#include "core/memory.h"
#include "core/random/multinomial.h"

/* An integer that is expected less often than this is cheaper to draw singly. */
static const double COMMON = 0.25;

/* A sample is drawn in blocks if it has more values and more steps than these. */
enum { FEW_VALUES = 5000, FEW_STEPS = 1000 };

struct hubtail_synthetic {
    size_t cells;        /* that have a value; two more follow, the sparse one and the outside */
    size_t below_sparse; /* cells whose values come before the sparse ones */
    double *expected, *value, *log;
    double reference, sparse_expected;
    hubtail_ordered_law sparse;
    hubtail_blocks blocks; /* if there are any, they are the first cells */
    hubtail_multinomial *counts;
};

static double expected_count(const hubtail_power_model *model, double n_tail, double x)
{
    return n_tail * exp(hubtail_power_model_log_density(model, x));
}

/* The common integers, which lie at the law's densest end; low > high if there are none. */
static hubtail_interval common_integers(const hubtail_power_model *model, double n_tail)
{
    bool rising = model->exponent < 0;
    double peak = rising ? model->xmax : model->xmin;
    double excess = model->discrete ? expected_count(model, n_tail, peak) / COMMON : 0;
    double reach = excess < 1 ? 0 : peak * pow(excess, 1 / model->exponent);
    if (excess < 1 || fmax(peak, fmin(reach, model->xmax)) >= 0x1p53)
        return (hubtail_interval){1, 0};
    return rising ? (hubtail_interval){fmax(ceil(reach), model->xmin), peak}
                  : (hubtail_interval){peak, fmin(floor(reach), model->xmax)};
}

/* The part of the law that the common integers leave, and how many values it expects. */
static void set_sparse(const hubtail_procedure *procedure, const hubtail_power_model *model,
                       double n_tail, hubtail_interval common, hubtail_synthetic *source)
{
    double low = model->xmin, high = model->xmax;
    if (common.low <= common.high && common.low == low)
        low = common.high + 1;
    else if (common.low <= common.high)
        high = common.low - 1;
    source->sparse_expected = 0;
    if (low > high)
        return;
    hubtail_power_model rest =
        hubtail_power_model_make(model->discrete, model->exponent, low, high);
    source->sparse = hubtail_ordered_law_make(&rest, source->reference,
                                              !procedure->fixed && isfinite(procedure->high));
    source->sparse_expected = n_tail * exp(rest.moments.log_total - model->moments.log_total -
                                           model->exponent * hubtail_log_ratio(low, model->xmin));
}

/* What a sample is drawn from, in rising order after any blocks. */
typedef struct {
    hubtail_slice resampled;
    hubtail_power_model law;
    double n_law; /* 0 if there is no law */
    hubtail_interval common;
} ingredients;

static void count_cells(const hubtail_procedure *procedure, ingredients *from,
                        hubtail_synthetic *source)
{
    from->common = (hubtail_interval){1, 0};
    if (from->n_law > 0) {
        from->common = common_integers(&from->law, from->n_law);
        set_sparse(procedure, &from->law, from->n_law, from->common, source);
    }
    size_t lower = source->blocks.size + from->resampled.size;
    source->cells = lower + (size_t)(from->common.high - from->common.low + 1);
    source->below_sparse = from->law.exponent < 0 ? lower : source->cells;
}

/* This and the next are false if there is no memory, or if the task is cancelled, which then sets
 * the status. */
static bool make_blocks(const hubtail_recipe *recipe, ingredients *from, hubtail_blocks *blocks)
{
    const hubtail_histogram *histogram = recipe->histogram;
    hubtail_slice data = from->resampled;
    double above = from->n_law;
    from->resampled.size = 0;
    return (!recipe->from_law || hubtail_blocks_add_law(&from->law, &from->n_law, blocks)) &&
           hubtail_blocks_add_data(histogram->values + data.first, histogram->counts + data.first,
                                   data.size, above, (double)recipe->fit->n_tail, blocks);
}

static bool fill_cells(const hubtail_histogram *histogram, const ingredients *from, double outside,
                       hubtail_synthetic *source)
{
    size_t cells = source->cells, blocks = source->blocks.size;
    size_t lower = blocks + from->resampled.size;
    source->expected = hubtail_allocate(3 * cells + 2, sizeof *source->expected);
    if (!source->expected)
        return false;
    source->value = source->expected + cells + 2;
    source->log = source->value + cells;

    for (size_t done = 0, length; (length = hubtail_next_stride(done, cells)); done += length) {
        for (size_t i = done; i < done + length; i++)
            if (i < blocks) {
                source->value[i] = source->blocks.block[blocks - 1 - i].value;
                source->expected[i] = source->blocks.block[blocks - 1 - i].expected;
            } else if (i < lower) {
                source->value[i] = histogram->values[from->resampled.first + i];
                source->expected[i] = (double)histogram->counts[from->resampled.first + i];
            } else {
                source->value[i] = from->common.low + (double)(i - lower);
                source->expected[i] = expected_count(&from->law, from->n_law, source->value[i]);
            }
        hubtail_log_ratios(source->value + done, length, source->reference, source->log + done);
    }
    if (hubtail_cut_short(cells))
        return false;
    source->expected[cells] = source->sparse_expected;
    source->expected[cells + 1] = outside;
    source->counts = hubtail_multinomial_new(source->expected, cells + 2, histogram->total);
    return source->counts != NULL;
}

static hubtail_status fill_source(const hubtail_recipe *recipe, ingredients *from, unsigned workers,
                                  hubtail_synthetic *source, hubtail_error *err)
{
    const hubtail_histogram *histogram = recipe->histogram;
    uint64_t inside = recipe->from_law ? recipe->fit->n_tail : 0;
    for (size_t i = 0; i < from->resampled.size; i++)
        inside += histogram->counts[from->resampled.first + i];
    count_cells(&recipe->procedure, from, source);
    if (!recipe->no_blocks && inside > FEW_VALUES && hubtail_synthetic_size(source) > FEW_STEPS) {
        if (!make_blocks(recipe, from, &source->blocks))
            return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the bootstrap");
        count_cells(&recipe->procedure, from, source);
    }
    double bytes = 48.0 * (double)source->cells + 48.0 * workers * hubtail_synthetic_size(source);
    hubtail_status status = hubtail_check_memory(bytes, "the bootstrap", err);
    if (status == HUBTAIL_OK &&
        !fill_cells(histogram, from, (double)(histogram->total - inside), source))
        status = hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the bootstrap");
    return status;
}

hubtail_status hubtail_synthetic_new(const hubtail_recipe *recipe, unsigned workers,
                                     hubtail_synthetic **source, hubtail_error *err)
{
    hubtail_synthetic *made = calloc(1, sizeof *made);
    if (!made)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the bootstrap");
    const hubtail_power_law *fit = recipe->fit;
    hubtail_slice slice = recipe->slice;
    made->reference = recipe->histogram->values[slice.first + slice.size - 1];
    ingredients from = {.resampled = slice};
    if (recipe->from_law) {
        from.resampled.size = fit->first - slice.first;
        from.law = hubtail_power_model_make(fit->discrete, fit->exponent, fit->xmin, fit->xmax);
        from.n_law = (double)fit->n_tail;
    }
    hubtail_status status = fill_source(recipe, &from, workers, made, err);
    if (status == HUBTAIL_OK)
        *source = made;
    else
        hubtail_synthetic_free(made);
    return status;
}

void hubtail_synthetic_free(hubtail_synthetic *source)
{
    if (!source)
        return;
    hubtail_multinomial_free(source->counts);
    free(source->blocks.block);
    free(source->expected);
    free(source);
}

double hubtail_synthetic_size(const hubtail_synthetic *source)
{
    return (double)(source->cells + source->blocks.size) + source->sparse_expected;
}

void hubtail_sample_release(hubtail_sample *sample)
{
    hubtail_steps_release(&sample->steps);
    free(sample->counts);
    free(sample->past);
}

/* Appends the cells from..to that were drawn at all, without a branch to mispredict. */
static void append_cells(const hubtail_synthetic *source, const uint64_t *counts, size_t from,
                         size_t to, hubtail_steps *steps)
{
    size_t size = steps->size;
    for (size_t cell = from, length; (length = hubtail_next_stride(cell - from, to - from));)
        for (size_t end = cell + length; cell < end; cell++) {
            steps->value[size] = source->value[cell];
            steps->log[size] = source->log[cell];
            steps->at_least[size] = (double)(int64_t)counts[cell];
            size += counts[cell] > 0;
        }
    steps->size = size;
}

hubtail_status hubtail_synthetic_draw(const hubtail_synthetic *source, hubtail_rng *rng,
                                      hubtail_sample *sample, hubtail_error *err)
{
    if (!sample->counts)
        sample->counts = hubtail_allocate(source->cells + 2, 2 * sizeof *sample->counts);
    if (!sample->counts)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a bootstrap sample");
    hubtail_multinomial_draw(source->counts, rng, sample->counts);
    if (hubtail_cut_short(source->cells + 2))
        return HUBTAIL_ECANCELLED;

    hubtail_steps *steps = &sample->steps;
    size_t sparse = sample->counts[source->cells], blocks = source->blocks.size;
    size_t room = source->cells + blocks + sparse;
    if (!hubtail_steps_reserve(steps, room) ||
        (blocks && !hubtail_reserve(&sample->past, &sample->past_capacity, room, sizeof(double))))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for a bootstrap sample");
    steps->reference = source->reference;
    hubtail_blocks_append(&source->blocks, source->log, sample->counts, steps);
    size_t appended = steps->size;
    append_cells(source, sample->counts, blocks, source->below_sparse, steps);
    hubtail_append_ordered_draws(&source->sparse, rng, sparse, steps);
    append_cells(source, sample->counts, source->below_sparse, source->cells, steps);
    if (hubtail_cut_short(room) || !hubtail_steps_accumulate(steps))
        return HUBTAIL_ECANCELLED;
    if (blocks)
        hubtail_blocks_finish(&source->blocks, sample->counts, appended, sample->past, steps);
    return HUBTAIL_OK;
}
