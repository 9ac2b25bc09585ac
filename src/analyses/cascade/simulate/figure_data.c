#include "analyses/cascade/simulate/figure_data.h"

#include <math.h>

#include "core/parallel.h"

double hubtail_margin_place(const hubtail_margin *margin, double value)
{
    return margin->doubling ? log2(value + margin->shift) : value;
}

static size_t bin_of(const hubtail_margin *margin, double value)
{
    return (size_t)((hubtail_margin_place(margin, value) - margin->first) / margin->step);
}

/* Even bins each hold as many whole numbers, and there are more of them for more trees. */
static hubtail_margin choose_bins(const hubtail_summary *summary, double shift)
{
    double least = summary->quantiles[HUBTAIL_MINIMUM], most = summary->quantiles[HUBTAIL_MAXIMUM];
    hubtail_margin margin = {.shift = shift, .step = 1};
    margin.doubling = most >= 32 && most > 10 * summary->quantiles[HUBTAIL_MEDIAN];
    if (margin.doubling) {
        margin.first = floor(hubtail_margin_place(&margin, least));
    } else {
        double bins = fmin(8 + floor(sqrt((double)summary->count) / 2), HUBTAIL_PORTRAIT_BINS);
        margin.first = round(least) - 0.5;
        margin.step = ceil((round(most) - round(least) + 1) / bins);
    }
    margin.bins = bin_of(&margin, most) + 1;
    return margin;
}

enum { SIZE, DEPTH, WIDTH, NUM_SHOWN };

static uint64_t most_typical(const double *const *columns, const hubtail_summary *summaries,
                             uint64_t trees)
{
    uint64_t best = 0;
    double least = INFINITY;
    for (uint64_t tree = 0; tree < trees; tree++) {
        double distance = 0;
        for (size_t i = 0; i < NUM_SHOWN; i++) {
            const double *quantiles = summaries[i].quantiles;
            distance += fabs(columns[i][tree] - quantiles[HUBTAIL_MEDIAN]) /
                        (1 + quantiles[HUBTAIL_UPPER_QUARTILE] - quantiles[HUBTAIL_LOWER_QUARTILE]);
        }
        if (distance < least) {
            least = distance;
            best = tree;
        }
    }
    return best;
}

typedef struct {
    const double *columns[NUM_SHOWN];
    hubtail_summary summaries[NUM_SHOWN];
    uint64_t trees;
} shown_columns;

static hubtail_status summarise_column(void *context, unsigned worker, uint64_t column,
                                       hubtail_error *err)
{
    (void)worker;
    shown_columns *shown = context;
    return hubtail_summarise(shown->columns[column], shown->trees, &shown->summaries[column], err);
}

static hubtail_status portray(const hubtail_simulation *simulation, const hubtail_run *run,
                              hubtail_portrait *portrait, hubtail_error *err)
{
    *portrait = (hubtail_portrait){.trees = simulation->trees, .capped = simulation->capped};
    shown_columns shown = {.columns = {simulation->statistics[HUBTAIL_SIZE],
                                       simulation->statistics[HUBTAIL_MEDIAN_DEPTH],
                                       simulation->statistics[HUBTAIL_WIDTH]},
                           .trees = simulation->trees};
    const double *const *columns = shown.columns;
    const hubtail_summary *summaries = shown.summaries;
    hubtail_status status =
        hubtail_parallel_for(run, "figures", NUM_SHOWN, hubtail_num_workers(run, NUM_SHOWN),
                             summarise_column, &shown, err);
    if (status != HUBTAIL_OK || summaries[SIZE].count == 0)
        return status;
    portrait->median_depth = choose_bins(&summaries[DEPTH], 1);
    portrait->width = choose_bins(&summaries[WIDTH], 0);
    double share = 1 / (double)summaries[SIZE].count;
    for (uint64_t tree = 0; tree < simulation->trees; tree++) {
        if (isnan(columns[SIZE][tree]))
            continue;
        size_t across = bin_of(&portrait->median_depth, columns[DEPTH][tree]);
        size_t up = bin_of(&portrait->width, columns[WIDTH][tree]);
        portrait->median_depth.shares[across] += share;
        portrait->width.shares[up] += share;
        portrait->joint[across][up] += share;
    }
    portrait->typical = most_typical(columns, summaries, simulation->trees);
    return HUBTAIL_OK;
}

static hubtail_status portray_any_size(const hubtail_law *law, hubtail_simulate_options options,
                                       const hubtail_run *run, hubtail_portrait *portrait,
                                       hubtail_error *err)
{
    if (isfinite(options.size.high) && options.size.high > (double)options.cap)
        options.cap = (uint64_t)options.size.high;
    options.size = (hubtail_interval){1, INFINITY};
    options.virality = false;
    options.on_tree = NULL;
    hubtail_simulation *simulation = NULL;
    hubtail_status status = hubtail_simulate(law, &options, run, &simulation, err);
    if (status == HUBTAIL_OK)
        status = portray(simulation, run, portrait, err);
    hubtail_simulation_free(simulation);
    return status;
}

hubtail_status hubtail_simulation_gallery(const hubtail_law *law,
                                          const hubtail_simulate_options *options,
                                          const hubtail_simulation *simulation,
                                          const hubtail_run *run, hubtail_gallery *gallery,
                                          hubtail_error *err)
{
    gallery->conditioned = options->size.low > 1 || isfinite(options->size.high);
    gallery->typical = (hubtail_drawing){0};
    hubtail_status status = portray(simulation, run, &gallery->asked, err);
    if (status == HUBTAIL_OK && gallery->conditioned)
        status = portray_any_size(law, *options, run, &gallery->unconditional, err);
    if (status == HUBTAIL_OK && simulation->capped < simulation->trees)
        status = hubtail_draw_simulated(law, options, gallery->asked.typical, run,
                                        &gallery->typical, err);
    return status;
}
