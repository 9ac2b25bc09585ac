/* How the estimates depend on the threshold: the scan of xmin, and the Hill plot. */
#include <math.h>

#include "analyses/fit/classic/profile.h"
#include "analyses/fit/report/figures.h"
#include "analyses/fit/report/report.h"

enum {
    STEADY_TAIL = 10,     /* the estimates of shorter tails are too wild to set an axis by */
    HILL_VALUES = 1000000 /* the most that the plot goes to, unless the tail index used more */
};

static void add_mark(hubtail_figure *figure, const char *label, double x, double y)
{
    hubtail_series_add(
        figure,
        (hubtail_series){.kind = HUBTAIL_MARKS, .label = label, .size = 1, .x = &x, .y = &y});
}

/* NaN unless the verdict quotes a finite exponent. */
static double shifted_exponent(const hubtail_fit_result *result)
{
    const hubtail_shifted_tail *tail = &result->tail;
    return hubtail_verdict_gives_exponent(tail->verdict) && isfinite(tail->exponent)
               ? tail->exponent
               : NAN;
}

/* Draws nothing at NaN. */
static void add_level(hubtail_figure *figure, const char *label, unsigned style, double y)
{
    hubtail_series_add(
        figure, (hubtail_series){
                    .kind = HUBTAIL_RULES, .label = label, .style = style, .size = 1, .y = &y});
}

/* Holds `chosen`, `level` unless it is NaN, and each y whose tail is steady. */
static hubtail_interval steady_range(const double *y, const double *tail, size_t size,
                                     double chosen, double level)
{
    hubtail_interval range = {fmin(chosen, level), fmax(chosen, level)};
    for (size_t i = 0; i < size; i++)
        if (tail[i] >= STEADY_TAIL)
            range = (hubtail_interval){fmin(range.low, y[i]), fmax(range.high, y[i])};
    double margin = fmax(0.1 * (range.high - range.low), 0.05 * fabs(chosen));
    return range.low < range.high ? (hubtail_interval){range.low - margin, range.high + margin}
                                  : (hubtail_interval){0, 0};
}

static void add_scan(hubtail_figure *figure, const hubtail_profile *profile, const double *y,
                     double xmin, double chosen)
{
    hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_LINE,
                                                .label = "Fit from each xmin",
                                                .size = profile->size,
                                                .x = profile->xmin,
                                                .y = y});
    add_mark(figure, "Chosen", xmin, chosen);
}

hubtail_status hubtail_scan_figures(hubtail_report *report, const hubtail_fit_parts *fit,
                                    const hubtail_run *run, hubtail_error *err)
{
    const hubtail_power_law_options *options = &fit->options->power_law;
    if (options->xmin.low == options->xmin.high)
        return HUBTAIL_OK;
    const hubtail_sample_input *sample = fit->sample;
    const hubtail_power_law *law = &fit->result->power_law;
    hubtail_profile profile;
    hubtail_status status =
        sample->bins
            ? hubtail_profile_bins(sample->bins, options, law->xmin, &profile, err)
            : hubtail_profile_values(sample->histogram, options, law->xmin, run, &profile, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_axis x = {.label = "Start of the tail, xmin", .scale = HUBTAIL_LOG};
    hubtail_figure distance = {
        .name = "scan-ks",
        .title = "Choice of the classic xmin",
        .caption = "The Kolmogorov–Smirnov distance between the tail and its fitted power law, "
                   "against the start of the tail. The chosen xmin has the least distance.",
        .x = x,
        .y = {.label = "KS distance", .scale = HUBTAIL_LOG}};
    add_scan(hubtail_figure_add(report, distance), &profile, profile.ks, law->xmin, law->ks);
    double shifted = shifted_exponent(fit->result);
    hubtail_figure exponent = {
        .name = "scan-exponent",
        .title = "Stability of the exponent",
        .caption = "The classic exponent against the start of the tail. Under a pure power "
                   "law it stays level past the chosen xmin, until few values are left. Under a "
                   "shifted one it drifts towards that law's exponent.",
        .x = x,
        .y = {.label = "Exponent",
              .range = steady_range(profile.exponent, profile.n_tail, profile.size, law->exponent,
                                    shifted)}};
    hubtail_figure *figure = hubtail_figure_add(report, exponent);
    add_scan(figure, &profile, profile.exponent, law->xmin, law->exponent);
    add_level(figure, "Shifted power law", HUBTAIL_STYLE_FIT, shifted);
    return HUBTAIL_OK;
}

static void add_estimators(hubtail_figure *figure, const hubtail_index_curve *curves, size_t count)
{
    static const char *const labels[HUBTAIL_NUM_ESTIMATORS] = {"Hill", "Moments", "Kernel"};
    for (unsigned i = 0; i < count; i++)
        hubtail_series_add(
            figure, (hubtail_series){.kind = curves[i].size > 1 ? HUBTAIL_LINE : HUBTAIL_POINTS,
                                     .label = labels[i],
                                     .style = i ? HUBTAIL_STYLE_RIVAL + i - 1 : HUBTAIL_STYLE_DATA,
                                     .size = curves[i].size,
                                     .x = curves[i].k,
                                     .y = curves[i].xi});
}

static void add_thresholds(hubtail_figure *figure, const hubtail_tail_index *index)
{
    double k[HUBTAIL_NUM_ESTIMATORS], xi[HUBTAIL_NUM_ESTIMATORS];
    for (size_t i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++) {
        k[i] = (double)index->estimates[i].k;
        xi[i] = index->estimates[i].xi;
    }
    hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_MARKS,
                                                .label = "Double-bootstrap thresholds",
                                                .size = HUBTAIL_NUM_ESTIMATORS,
                                                .x = k,
                                                .y = xi});
}

/* Holds Hill's steady estimates, each estimator's chosen one, and `fitted`, which may be NaN. The
 * body of a sample can take Hill's far up, so it is cut off at twice `fitted`. */
static hubtail_interval index_range(const hubtail_index_curve *hill,
                                    const hubtail_tail_index *index, double fitted)
{
    hubtail_interval range = {0, fmax(fitted, 0)};
    for (size_t i = 0; i < hill->size; i++)
        if (hill->k[i] >= STEADY_TAIL || hill->k[hill->size - 1] < STEADY_TAIL)
            range.high = fmax(range.high, fmin(hill->xi[i], 2 * fitted));
    for (size_t i = 0; i < HUBTAIL_NUM_ESTIMATORS; i++) {
        double xi = index->estimates[i].xi;
        range = (hubtail_interval){fmin(range.low, xi), fmax(range.high, xi)};
    }
    double margin = 0.15 * (range.high - range.low);
    return (hubtail_interval){range.low < 0 ? range.low - margin : 0, range.high + margin};
}

hubtail_status hubtail_hill_figure(hubtail_report *report, const hubtail_fit_parts *fit,
                                   const hubtail_run *run, hubtail_error *err)
{
    if (fit->sample->bins)
        return HUBTAIL_OK;
    bool all = fit->options->tail_index;
    size_t count = all ? HUBTAIL_NUM_ESTIMATORS : 1;
    hubtail_index_curve curves[HUBTAIL_NUM_ESTIMATORS];
    hubtail_status status = HUBTAIL_OK;
    for (hubtail_estimator i = 0; status == HUBTAIL_OK && i < count; i++)
        status = hubtail_profile_index(fit->sample->histogram, i, fit->options->seed,
                                       all ? HUBTAIL_TAIL_INDEX_LIMIT : HILL_VALUES, run,
                                       &curves[i], err);
    if (status != HUBTAIL_OK || curves[0].size == 0)
        return status;
    const hubtail_power_law *law = &fit->result->power_law;
    double fitted = isinf(law->xmax) ? 1 / (law->exponent - 1) : NAN;
    double shifted = isinf(law->xmax) ? 1 / (shifted_exponent(fit->result) - 1) : NAN;
    g_autofree char *caption = g_strconcat(
        "The extreme value index ξ = 1 / (exponent − 1), estimated from the largest values, "
        "against how many are used. A power-law tail gives a level stretch above 0.",
        fit->sample->histogram->integers ? " Uniform noise of ±1/2 breaks the ties." : "", NULL);
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){.name = "hill",
                                 .title = "Hill plot",
                                 .caption = caption,
                                 .x = {.label = "Number of largest values", .scale = HUBTAIL_LOG},
                                 .y = {.label = "ξ = 1 / (exponent − 1)",
                                       .range = index_range(&curves[0], &fit->result->tail_index,
                                                            fmax(fitted, shifted))}});
    add_estimators(figure, curves, count);
    add_level(figure, "Classic power law", HUBTAIL_STYLE_SECOND_FIT, fitted);
    add_level(figure, "Shifted power law", HUBTAIL_STYLE_FIT, shifted);
    if (all)
        add_thresholds(figure, &fit->result->tail_index);
    return HUBTAIL_OK;
}
