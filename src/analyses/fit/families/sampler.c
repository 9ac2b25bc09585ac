/* One exact sampler for every family: rejection under a staircase. Each density has one peak, so on
 * either side of it a step's ends bound the density from above and below. The steps are so narrow
 * that most draws fall under the lower bound and never evaluate it. */
#include <stdlib.h>
#include <string.h>

#include "analyses/fit/families/family.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "core/random/random.h"

enum { GUIDE_BITS = 12, GUIDE_SIZE = 1 << GUIDE_BITS, DRAWS_PER_STREAM = 1 << 14 };

/* The most probability that one step may have between its bounds. */
static const double MAX_SLACK = 0x1p-13;

typedef struct {
    double start, sure, end; /* the area before it; with its lower bound's; with its upper's */
    double low, width, high;
    double log_top;
} step;

typedef struct {
    hubtail_model model;
    step *steps;
    size_t num_steps, capacity;
    double area;
    uint32_t guide[GUIDE_SIZE]; /* the step at each equal share of the area */
    uint64_t seed;
    double *x;
    size_t n;
} sampler;

static bool add_step(sampler *s, double low, double high, double log_top, double area, double sure)
{
    if (area == 0)
        return true;
    if (!hubtail_reserve(&s->steps, &s->capacity, s->num_steps + 1, sizeof *s->steps))
        return false;
    double width = isinf(low) ? 0 : high - low + s->model.law.discrete;
    s->steps[s->num_steps++] =
        (step){s->area, s->area + sure, s->area + area, low, width, high, log_top};
    s->area += area;
    return true;
}

/* Halves the number of doubles between the ends, so 64 splits suffice at any scale. */
static double halfway(double low, double high)
{
    uint64_t ends[2];
    memcpy(ends, (double[]){low, high}, sizeof ends);
    uint64_t bits = (ends[0] + ends[1]) / 2;
    double middle;
    memcpy(&middle, &bits, sizeof middle);
    return middle;
}

/* Covers [low, high], on which the density is monotone. Returns false if memory runs out. */
static bool cover(sampler *s, double low, double high)
{
    if (low > high)
        return true;
    bool discrete = s->model.law.discrete;
    double at_low = hubtail_model_log_density(&s->model, low);
    double at_high = hubtail_model_log_density(&s->model, high);
    double log_top = fmax(at_low, at_high), log_width = log(high - low + discrete);
    double area = exp(log_top + log_width), sure = exp(fmin(at_low, at_high) + log_width);
    double middle = discrete ? floor(halfway(low, high)) : halfway(low, high);
    if ((isinf(area) || area - sure > MAX_SLACK) && middle + discrete > low && middle < high)
        return cover(s, low, middle) && cover(s, middle + discrete, high);
    return add_step(s, low, high, log_top, area, sure);
}

static bool cover_support(sampler *s)
{
    const hubtail_distribution *law = &s->model.law;
    double mode = s->model.mode, last = fmin(law->xmax, DBL_MAX);
    if (isinf(law->xmax)) {
        double beyond = hubtail_model_tail(&s->model, last);
        if (!add_step(s, INFINITY, INFINITY, 0, beyond, beyond))
            return false;
    }
    if (!law->discrete)
        return cover(s, law->xmin, mode) && cover(s, mode, last);
    /* The largest mass is within 1 of the mode. */
    return cover(s, law->xmin, mode - 1) && cover(s, mode, mode) && cover(s, mode + 1, last);
}

static void fill_guide(sampler *s)
{
    uint32_t index = 0;
    for (int i = 0; i < GUIDE_SIZE; i++) {
        while (s->steps[index].end < s->area * i / GUIDE_SIZE)
            index++;
        s->guide[i] = index;
    }
}

static double draw(const sampler *s, hubtail_rng *rng)
{
    for (;;) {
        uint64_t word = hubtail_rng_word(rng);
        double area = hubtail_word_to_uniform(word) * s->area;
        const step *under = s->steps + s->guide[word >> (64 - GUIDE_BITS)];
        while (under->end < area)
            under++;
        double offset = hubtail_rng_uniform(rng) * under->width;
        if (s->model.law.discrete && offset < 0x1p52)
            offset = (double)(int64_t)offset;
        double x = hubtail_min(under->low + offset, under->high);
        if (area <= under->sure)
            return x;
        double level = (area - under->start) / (under->end - under->start);
        if (level <= exp(hubtail_model_log_density(&s->model, x) - under->log_top))
            return x;
    }
}

static hubtail_status draw_block(void *context, unsigned worker, uint64_t block, hubtail_error *err)
{
    (void)worker, (void)err;
    const sampler *s = context;
    hubtail_rng rng;
    hubtail_rng_init(&rng, s->seed, HUBTAIL_STREAM_SAMPLE, block);
    size_t first = block * DRAWS_PER_STREAM;
    size_t end = s->n - first < DRAWS_PER_STREAM ? s->n : first + DRAWS_PER_STREAM;
    for (size_t i = first; i < end; i++)
        s->x[i] = draw(s, &rng);
    return HUBTAIL_OK;
}

static hubtail_status build_staircase(sampler *s, hubtail_error *err)
{
    if (!cover_support(s))
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the sampler's table");
    if (!(s->area > 0.5 && isfinite(s->area)))
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "this %s law is too narrow to sample in double precision",
                            hubtail_family_name(s->model.law.family));
    fill_guide(s);
    return HUBTAIL_OK;
}

hubtail_status hubtail_distribution_sample(const hubtail_distribution *distribution, size_t n,
                                           uint64_t seed, const hubtail_run *run, double *x,
                                           hubtail_error *err)
{
    sampler s = {.seed = seed, .x = x, .n = n};
    uint64_t blocks = n / DRAWS_PER_STREAM + (n % DRAWS_PER_STREAM > 0);
    hubtail_status status = hubtail_model_make(distribution, &s.model, err);
    if (status == HUBTAIL_OK)
        status = build_staircase(&s, err);
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_for(run, "sampling", blocks, hubtail_num_workers(run, blocks),
                                      draw_block, &s, err);
    free(s.steps);
    return status;
}
