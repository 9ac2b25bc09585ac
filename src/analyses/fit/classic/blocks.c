/* Less its mean, the count of values above x is a random walk, and the distance and the search for
 * xmin both rest on its extremes. Seen only at the blocks' starts, an extreme falls short by 0.5826
 * standard deviations of a block's count, but for terms of higher order (Siegmund's correction).
 * So a block makes two steps at its start, with counts that far above and below the true one. */
#include "analyses/fit/classic/blocks.h"

#include <math.h>
#include <string.h>

#include "core/memory.h"

enum { FINENESS = 64, TAPER = 4, LEAST_BLOCK = 4, SINGLES = FINENESS * LEAST_BLOCK };

static const double OVERSHOOT = 0.5826; /* -zeta(1/2) / sqrt(2 pi) */

/* Blocks also shrink toward the fitted xmin, as the best xmin of a sample may lie very near it. */
static double block_count(double above, double n_tail)
{
    return fmin(above / FINENESS, fabs(n_tail - above) / TAPER);
}

/* Even a whole sample sees the walk only at its own values, each of which holds `each`. */
static double margin_of(double count, double each)
{
    return fmax(0, OVERSHOOT * sqrt(count) - fmax(OVERSHOOT * sqrt(each), 1.0 / 6));
}

static bool add(hubtail_blocks *blocks, hubtail_block block)
{
    if (!hubtail_reserve(&blocks->block, &blocks->capacity, blocks->size + 1, sizeof block))
        return false;
    blocks->block[blocks->size++] = block;
    return true;
}

/* The block that ends just short of `end`, from where on the law expects `above` values. */
static hubtail_block law_block(const hubtail_power_model *law, double n, double end, double above)
{
    double share = (above + fmax(block_count(above, n), LEAST_BLOCK)) / n;
    double last = end - law->discrete;
    double start = fmin(fmin(last, nextafter(end, 0)),
                        share < 1 ? hubtail_power_model_quantile(law, share) : law->xmin);
    hubtail_power_moments inside =
        hubtail_power_model_make(law->discrete, law->exponent, start, last).moments;
    double count = n * exp(hubtail_power_model_log_density(law, start) + inside.log_total);
    double own = law->discrete ? exp(-inside.log_total) : 0;
    bool exact = start == last || start == law->xmin;
    return (hubtail_block){start, count, inside.mean, own,
                           exact ? 0 : margin_of(count, own * count)};
}

bool hubtail_blocks_add_law(hubtail_power_model *law, double *n, hubtail_blocks *blocks)
{
    double top = *n > SINGLES ? hubtail_power_model_quantile(law, SINGLES / *n) : law->xmin;
    if (top <= law->xmin || top >= law->xmax + law->discrete)
        return true;
    double n_top = *n * hubtail_power_model_tail(law, top), above = n_top, end = top;
    for (size_t step = 0; end > law->xmin; step++) {
        hubtail_block block = law_block(law, *n, end, above);
        if (!add(blocks, block) || hubtail_stops_at(step))
            return false;
        above += block.expected;
        end = block.value;
    }
    *law = hubtail_power_model_make(law->discrete, law->exponent, top, law->xmax);
    *n = n_top;
    return true;
}

typedef struct {
    double count, excess;
    double stray; /* the most by which the running count leaves an even rise in log x */
} run_shape;

/* The run reaches up to values[size]. */
static run_shape shape_of(const double *values, const uint64_t *counts, size_t size)
{
    enum { CHUNK = 256 };
    uint64_t total = 0;
    for (size_t i = 0; i < size; i++)
        total += counts[i];
    run_shape shape = {.count = (double)total};
    double logs[CHUNK], below = 0, slope = shape.count / hubtail_log_ratio(values[size], values[0]);
    for (size_t done = 0, length; done < size; done += length) {
        length = size - done < CHUNK ? size - done : CHUNK;
        hubtail_log_ratios(values + done, length, values[0], logs);
        for (size_t i = 0; i < length; i++) {
            double count = (double)(int64_t)counts[done + i];
            shape.stray = hubtail_max(fabs(below - slope * logs[i]), shape.stray);
            shape.excess += count * logs[i];
            below += count;
        }
    }
    shape.excess /= shape.count;
    return shape;
}

/* Halves a run until no heap or hole hides in it: chance alone strays this far once in 1,500. */
static bool add_run(const double *values, const uint64_t *counts, size_t size,
                    hubtail_blocks *blocks)
{
    if (size == 1)
        return add(blocks, (hubtail_block){values[0], (double)counts[0], 0, 1, 0});
    run_shape shape = shape_of(values, counts, size);
    size_t half = size / 2;
    if (shape.stray > 2 * sqrt(shape.count))
        return !hubtail_cut_short(size) &&
               add_run(values + half, counts + half, size - half, blocks) &&
               add_run(values, counts, half, blocks);
    /* A resample strays twice over: as the data do from their law, and as it does from the data. */
    double margin = margin_of(2 * shape.count, 2 * shape.count / (double)size);
    return add(blocks, (hubtail_block){values[0], shape.count, shape.excess,
                                       (double)counts[0] / shape.count, margin});
}

bool hubtail_blocks_add_data(const double *values, const uint64_t *counts, size_t size,
                             double above, double n_tail, hubtail_blocks *blocks)
{
    for (size_t end = size, unpolled = 0; end > 0;) {
        size_t start = end - 1;
        double wanted = block_count(above, n_tail), count = (double)counts[start];
        while (wanted >= LEAST_BLOCK && start > 0 && count + (double)counts[start - 1] <= wanted)
            count += (double)counts[--start];
        unpolled += end - start;
        if (!add_run(values + start, counts + start, end - start, blocks) ||
            hubtail_stops_after(&unpolled))
            return false;
        above += count;
        end = start;
    }
    return true;
}

void hubtail_blocks_append(const hubtail_blocks *blocks, const double *logs, const uint64_t *counts,
                           hubtail_steps *steps)
{
    size_t size = 0;
    for (size_t i = 0; i < blocks->size; i++) {
        const hubtail_block *block = &blocks->block[blocks->size - 1 - i];
        bool twice = block->margin > 0;
        steps->value[size] = steps->value[size + twice] = block->value;
        steps->log[size] = steps->log[size + twice] = logs[i];
        steps->at_least[size] = 0;
        steps->at_least[size + twice] = (double)(int64_t)counts[i];
        size += twice + (twice | (counts[i] > 0));
    }
    steps->size = size;
}

void hubtail_blocks_finish(const hubtail_blocks *blocks, const uint64_t *counts, size_t appended,
                           double *past, hubtail_steps *steps)
{
    memcpy(past + appended, steps->at_least + appended + 1,
           (steps->size - appended) * sizeof *past);
    steps->past = past;
    double excess = 0;
    for (size_t i = 0, end = appended; i < blocks->size && end > 0; i++) {
        const hubtail_block *block = &blocks->block[i];
        double count = (double)(int64_t)counts[blocks->size - 1 - i], margin = block->margin;
        if (margin == 0 && count == 0)
            continue;
        size_t lower = --end, upper = end -= margin > 0;
        double at_least = steps->at_least[lower];
        excess += count * block->excess;
        steps->log_sum[upper] = steps->log_sum[lower] += excess;
        steps->at_least[lower] = at_least - margin;
        steps->at_least[upper] = at_least + margin;
        past[upper] = past[lower] = at_least - block->own * count - margin;
    }
}
