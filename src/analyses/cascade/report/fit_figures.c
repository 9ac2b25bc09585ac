/* The figures of a cascade fit. */
#include <math.h>

#include <hubtail/cascade_fit_report.h>

#include "analyses/cascade/estimate/curves.h"
#include "analyses/cascade/report/tree_figure.h"
#include "io/values/format_number.h"

enum { MOST_EVEN_CHILDREN = 60, MOST_INTERVALS = 60 };

typedef struct {
    const hubtail_cascades *cascades;
    const hubtail_cascade_fit_options *options;
    const hubtail_cascade_fit_result *result;
    const hubtail_cascade_curves *curves;
} subject;

static const hubtail_offspring_fit *fit_of(const subject *of, size_t which)
{
    return &(which ? of->result->corrected : of->result->plain)[HUBTAIL_MODEL_NEGATIVE_BINOMIAL];
}

static char *value_text(hubtail_ranged_estimate estimate, bool identified)
{
    if (isinf(estimate.value) && estimate.interval.low > 0)
        return g_strdup("= ∞");
    return identified && hubtail_is_bounded(estimate)
               ? g_strconcat("= ", hubtail_rounded(estimate.value, 3).text, NULL)
               : g_strdup("not identified");
}

/* Adds a series with the style and label of a fit. If it is the only one, it is drawn as the
 * corrected one would be. */
static void add_fit(hubtail_figure *figure, const subject *of, size_t which,
                    hubtail_series_kind kind, const hubtail_polyline *line)
{
    if (!line->size)
        return;
    bool alone = of->curves->num_fits == 1;
    unsigned style = which || alone ? HUBTAIL_STYLE_FIT : HUBTAIL_STYLE_RIVAL;
    const hubtail_offspring_fit *fit = fit_of(of, which);
    bool leads = which || alone;
    g_autofree char *R = value_text(fit->R, !leads || of->result->R_identified);
    g_autofree char *k = value_text(fit->k, !leads || of->result->k_identified);
    const char *name = which ? "Corrected" : "Plain";
    g_autofree char *label = g_strdup_printf("%s: R %s, k %s", alone ? "Fit" : name, R, k);
    hubtail_series_add(figure, (hubtail_series){.kind = kind,
                                                .label = label,
                                                .style = style,
                                                .size = line->size,
                                                .x = line->x,
                                                .y = line->y,
                                                .follows = true});
    if (kind == HUBTAIL_AREA)
        hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_POINTS,
                                                    .style = style,
                                                    .size = 1,
                                                    .x = &fit->R.value,
                                                    .y = &fit->k.value});
}

static void add_shares(hubtail_figure *figure, const hubtail_histogram *offspring, double shift)
{
    size_t n = offspring->size;
    g_autofree double *x = hubtail_figure_scratch(figure, 4 * n);
    if (!x)
        return;
    double *y = x + n, *low = y + n, *high = low + n;
    for (size_t i = 0; i < n; i++) {
        hubtail_ranged_estimate share =
            hubtail_offspring_share(offspring->counts[i], offspring->total);
        x[i] = offspring->values[i] + shift;
        y[i] = share.value;
        low[i] = share.interval.low;
        high[i] = share.interval.high;
    }
    bool few = n <= MOST_INTERVALS;
    hubtail_series_add(figure,
                       (hubtail_series){.kind = HUBTAIL_POINTS,
                                        .label = few ? "Observed, with 95% intervals" : "Observed",
                                        .size = n,
                                        .x = x,
                                        .y = y,
                                        .low = few ? low : NULL,
                                        .high = few ? high : NULL});
}

static void add_offspring(hubtail_report *report, const subject *of)
{
    const hubtail_histogram *offspring = of->curves->offspring;
    bool logs = offspring->values[offspring->size - 1] > MOST_EVEN_CHILDREN;
    g_autofree char *caption = g_strconcat(
        "The share of cases with each number of children, and the fitted negative binomial law.",
        of->options->censor_at && of->curves->fits[0].masses.size
            ? " Both leave out the censored cascades."
            : "",
        of->result->selection.strays ? " The strays are left out." : "",
        !of->curves->fits[0].masses.size ? " The curve is what that law predicts for the cases "
                                           "that were counted, in the time that they had."
        : of->result->corrects ? " The corrected curve is what that law predicts for the cascades "
                                 "that get seen; the plain one takes all to be seen."
                               : "",
        NULL);
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){.name = "offspring",
                                 .title = "Offspring distribution",
                                 .caption = caption,
                                 .x = {.label = logs ? "1 + children" : "Children",
                                       .scale = logs ? HUBTAIL_LOG : HUBTAIL_WHOLE},
                                 .y = {.label = "Share of cases", .scale = HUBTAIL_LOG}});
    add_shares(figure, offspring, logs);
    for (size_t i = 0; i < of->curves->num_fits; i++) {
        hubtail_polyline masses = of->curves->fits[i].masses;
        for (size_t j = 0; j < masses.size; j++)
            masses.x[j] += logs;
        add_fit(figure, of, i, HUBTAIL_LINE, &masses);
    }
}

static void add_sizes(hubtail_report *report, const subject *of)
{
    bool lengths = of->cascades->kind == HUBTAIL_CASCADE_LENGTHS;
    g_autofree char *caption = g_strdup_printf(
        "The share of cascades that reached each %s, and the chance of that under the fitted "
        "negative binomial law, endless cascades included.%s%s%s",
        lengths ? "length" : "size",
        of->result->open_ended ? " The shares are Kaplan and Meier's, which allow for the "
                                 "cascades that had not ended."
                               : "",
        of->result->selection.strays ? " The strays are left out." : "",
        of->result->corrects ? " The corrected curve is for a cascade as it gets seen; the plain "
                               "one takes all to be seen in full."
                             : "");
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){.name = "sizes",
                                 .title = lengths ? "Length distribution" : "Size distribution",
                                 .caption = caption,
                                 .x = {.label = lengths ? "Generations" : "Size",
                                       .scale = lengths ? HUBTAIL_WHOLE : HUBTAIL_LOG},
                                 .y = {.label = lengths ? "Share of at least this length"
                                                        : "Share of at least this size",
                                       .scale = HUBTAIL_LOG}});
    g_autofree double *sizes = hubtail_figure_scratch(figure, 2 * of->cascades->num_clusters);
    if (!sizes)
        return;
    double *shares = sizes + of->cascades->num_clusters;
    size_t n = hubtail_observed_at_least(of->cascades, (double)of->result->min_size,
                                         (double)of->options->censor_at, sizes, shares);
    if (n == 1) /* a lone share of 1 sets no scale */
        figure->y.range = (hubtail_interval){1e-3, 1.3};
    hubtail_series_add(
        figure,
        (hubtail_series){
            .kind = HUBTAIL_POINTS, .label = "Observed", .size = n, .x = sizes, .y = shares});
    for (size_t i = 0; i < of->curves->num_fits; i++)
        add_fit(figure, of, i, HUBTAIL_LINE, &of->curves->fits[i].at_least);
}

static void add_regions(hubtail_report *report, const subject *of)
{
    const hubtail_cascade_curves *curves = of->curves;
    g_autofree char *caption = g_strconcat(
        "The joint 95% confidence region for the negative binomial law's mean R and dispersion k, "
        "where the log-likelihood is within 3.00 of its peak. A marker is the estimate.",
        curves->open ? " A region that meets the edge goes on beyond it." : "", NULL);
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){
                    .name = "region",
                    .title = "Joint 95% confidence region",
                    .caption = caption,
                    .x = {.label = "Mean offspring R", .scale = HUBTAIL_LOG, .range = curves->R},
                    .y = {.label = "Dispersion k", .scale = HUBTAIL_LOG, .range = curves->k}});
    for (size_t i = 0; i < curves->num_fits; i++)
        add_fit(figure, of, i, HUBTAIL_AREA, &curves->fits[i].outline);
    hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_RULES,
                                                .label = "R = 1",
                                                .style = HUBTAIL_STYLE_GUIDE,
                                                .size = curves->R.low < 1 && curves->R.high > 1,
                                                .x = &(double){1}});
}

static void add_delays(hubtail_report *report, const subject *of)
{
    const hubtail_polyline *lines = of->curves->delays;
    const char *const labels[] = {
        "Observed", lines[2].size ? "The law, as seen by the end" : "The law", "The law in full"};
    bool wide = lines[0].x[lines[0].size - 1] > 200 * of->result->followed.serial_interval.step;
    hubtail_figure *figure = hubtail_figure_add(
        report,
        (hubtail_figure){.name = "serial_interval",
                         .title = "Serial interval",
                         .caption = "The share of links whose child's onset came at most so long "
                                    "after its parent's, and the law of that delay.",
                         .x = {.label = of->cascades->onsets->dates ? "Delay in days" : "Delay",
                               .scale = wide ? HUBTAIL_LOG : HUBTAIL_LINEAR},
                         .y = {.label = "Share with at most this delay", .range = {0, 1.02}}});
    for (size_t i = 0; i < 3 && lines[i].size; i++)
        hubtail_series_add(figure, (hubtail_series){.kind = i ? HUBTAIL_LINE : HUBTAIL_POINTS,
                                                    .label = labels[i],
                                                    .style = i < 2 ? i : HUBTAIL_STYLE_RIVAL,
                                                    .size = lines[i].size,
                                                    .x = lines[i].x,
                                                    .y = lines[i].y});
}

hubtail_status hubtail_cascade_fit_figures(hubtail_report *report,
                                           const hubtail_cascade_input *input,
                                           const hubtail_cascade_fit_options *options,
                                           const hubtail_cascade_fit_result *result,
                                           const hubtail_run *run, hubtail_error *err)
{
    hubtail_cascade_fit_options defaults;
    hubtail_cascade_fit_options_init(&defaults);
    const hubtail_cascades *cascades = input->cascades;
    hubtail_cascade_curves curves;
    const subject of = {cascades, options ? options : &defaults, result, &curves};
    hubtail_status status = hubtail_trace_fits(cascades, of.options, result, run, &curves, err);
    if (status == HUBTAIL_OK && curves.offspring)
        add_offspring(report, &of);
    hubtail_histogram_free(curves.offspring);
    if (status != HUBTAIL_OK)
        return status;
    if (curves.fits[0].at_least.size)
        add_sizes(report, &of);
    if (curves.delays[0].size)
        add_delays(report, &of);
    if (curves.num_fits && of.options->fixed_R == 0 && of.options->fixed_k == 0)
        add_regions(report, &of);
    return cascades->forest ? hubtail_largest_tree_figure(report, cascades->forest, NULL, run, err)
                            : HUBTAIL_OK;
}
