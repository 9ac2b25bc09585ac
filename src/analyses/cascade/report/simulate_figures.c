/* The figures of simulated trees, alone or with an observed one among them. */
#include <math.h>

#include <hubtail/simulate_report.h>

#include "analyses/cascade/report/check.h"
#include "analyses/cascade/report/tree_figure.h"
#include "analyses/cascade/simulate/figure_data.h"
#include "io/values/format_number.h"

/* One set of trees, and what is said of it. */
typedef struct {
    const hubtail_portrait *portrait;
    const char *suffix, *title, *sizes;
    const hubtail_placement *observed; /* by statistic, or NULL */
} view;

static char *caption_of(const view *trees, const char *subject, const char *remark)
{
    const hubtail_portrait *portrait = trees->portrait;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s %s simulated tree%s of %s.", subject,
                    hubtail_rounded((double)portrait->trees, 1).text,
                    portrait->trees == 1 ? "" : "s", trees->sizes);
    if (portrait->capped == portrait->trees)
        g_string_append(text, " Every tree passed the cap, so there is nothing to show.");
    else if (portrait->capped)
        g_string_append_printf(text, " The %s that passed the cap %s left out.%s",
                               hubtail_rounded((double)portrait->capped, 1).text,
                               portrait->capped == 1 ? "is" : "are", remark);
    else
        g_string_append(text, remark);
    return g_string_free(text, FALSE);
}

static char *title_of(const view *trees)
{
    bool empty = trees->portrait->capped == trees->portrait->trees;
    return g_strconcat(trees->title, empty ? ": every tree passed the cap" : "", NULL);
}

static const char *mark_remark(const view *trees)
{
    return trees->observed ? " The white circle is the largest observed tree." : "";
}

static void add_mark(hubtail_figure *figure, double x, double y)
{
    hubtail_series_add(
        figure,
        (hubtail_series){
            .kind = HUBTAIL_MARKS, .label = "Largest observed tree", .size = 1, .x = &x, .y = &y});
}

static void add_histogram(hubtail_report *report, const view *trees, hubtail_statistic statistic)
{
    bool wide = statistic == HUBTAIL_WIDTH;
    const hubtail_margin *margin = wide ? &trees->portrait->width : &trees->portrait->median_depth;
    g_autofree char *name = g_strconcat(hubtail_statistic_name(statistic), trees->suffix, NULL);
    g_autofree char *title = title_of(trees);
    g_autofree char *remark =
        g_strconcat(margin->doubling ? " Each bin is twice as wide as the last." : "",
                    mark_remark(trees), NULL);
    g_autofree char *caption = caption_of(
        trees, wide ? "The width (the most nodes at one depth) of" : "The median node depth of",
        remark);
    const char *depth = margin->doubling ? "1 + median depth" : "Median depth";
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){.name = name,
                                 .title = title,
                                 .caption = caption,
                                 .x = {.label = wide ? "Width" : depth,
                                       .scale = margin->doubling ? HUBTAIL_LOG : HUBTAIL_WHOLE},
                                 .y = {.label = "Share of trees"}});
    double edges[HUBTAIL_PORTRAIT_BINS + 1];
    for (size_t i = 0; i <= margin->bins; i++) {
        double place = margin->first + (double)i * margin->step;
        edges[i] = margin->doubling ? exp2(place) : place;
    }
    hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_BARS,
                                                .label = trees->observed ? "Simulated" : NULL,
                                                .size = margin->bins,
                                                .y = margin->shares,
                                                .low = edges,
                                                .high = edges + 1});
    if (trees->observed)
        add_mark(figure,
                 trees->observed[statistic].observed + (margin->doubling ? margin->shift : 0), 0);
}

static void add_cells(hubtail_figure *figure, const hubtail_portrait *portrait)
{
    enum { CELLS = HUBTAIL_PORTRAIT_BINS * HUBTAIL_PORTRAIT_BINS };
    const hubtail_margin *across = &portrait->median_depth, *up = &portrait->width;
    double x[CELLS], y[CELLS], shares[CELLS], most = 0;
    size_t n = 0;
    for (size_t i = 0; i < across->bins; i++)
        for (size_t j = 0; j < up->bins; j++) {
            x[n] = across->first + ((double)i + 0.5) * across->step;
            y[n] = up->first + ((double)j + 0.5) * up->step;
            shares[n] = portrait->joint[i][j];
            most = fmax(most, shares[n]);
            n += shares[n] > 0;
        }
    g_autofree char *label =
        g_strdup_printf("Share of trees, up to %s%%", hubtail_rounded(100 * most, 2).text);
    hubtail_series_add(figure, (hubtail_series){.kind = HUBTAIL_CELLS,
                                                .label = label,
                                                .size = n,
                                                .x = x,
                                                .y = y,
                                                .low = shares,
                                                .cell_width = across->step,
                                                .cell_height = up->step});
}

static void add_joint(hubtail_report *report, const view *trees)
{
    const hubtail_margin *across = &trees->portrait->median_depth, *up = &trees->portrait->width;
    g_autofree char *title = title_of(trees);
    g_autofree char *remark =
        g_strconcat(" Darker cells hold more trees.", mark_remark(trees), NULL);
    g_autofree char *caption =
        caption_of(trees, "The joint distribution of median depth and width in", remark);
    hubtail_figure *figure = hubtail_figure_add(
        report,
        (hubtail_figure){
            .name = "joint",
            .title = title,
            .caption = caption,
            .x = {.label = across->doubling ? "log₂(1 + median depth)" : "Median depth",
                  .scale = HUBTAIL_WHOLE},
            .y = {.label = up->doubling ? "log₂(width)" : "Width", .scale = HUBTAIL_WHOLE}});
    add_cells(figure, trees->portrait);
    if (trees->observed)
        add_mark(figure,
                 hubtail_margin_place(across, trees->observed[HUBTAIL_MEDIAN_DEPTH].observed),
                 hubtail_margin_place(up, trees->observed[HUBTAIL_WIDTH].observed));
}

static hubtail_figure *add_typical(hubtail_report *report, const view *trees,
                                   const hubtail_drawing *drawing)
{
    g_autofree char *caption =
        caption_of(trees, "The tree nearest the median size, median depth and width among", "");
    hubtail_figure words = {.name = "tree",
                            .title = drawing->size ? "Typical simulated tree"
                                                   : "No tree to draw: every one passed the cap",
                            .caption = caption};
    return hubtail_tree_figure(report, words, drawing, HUBTAIL_STYLE_DATA);
}

static char *describe_sizes(hubtail_interval size)
{
    hubtail_number_text low = hubtail_rounded(size.low, 1);
    if (isinf(size.high))
        return g_strdup_printf("%s nodes or more", low.text);
    if (size.low == size.high)
        return g_strdup_printf("%s node%s", low.text, size.low == 1 ? "" : "s");
    return g_strdup_printf("%s to %s nodes", low.text, hubtail_rounded(size.high, 1).text);
}

/* In two columns, these fall as in the paper. With an observed forest the two trees come before
 * the joint distribution, which keeps them side by side. */
static hubtail_status add_gallery(hubtail_report *report, const hubtail_gallery *gallery,
                                  hubtail_interval size, const hubtail_placement *observed,
                                  const hubtail_forest *forest, const hubtail_run *run,
                                  hubtail_error *err)
{
    g_autofree char *sizes = describe_sizes(size);
    g_autofree char *title = g_strconcat("Given ", sizes, NULL);
    const view any = {gallery->conditioned ? &gallery->unconditional : &gallery->asked, "",
                      "Unconditional", "any size", observed};
    const view given = {&gallery->asked, "_given_size", title, sizes, observed};
    const view *asked = gallery->conditioned ? &given : &any;
    for (hubtail_statistic s = HUBTAIL_MEDIAN_DEPTH; s <= HUBTAIL_WIDTH; s++) {
        add_histogram(report, &any, s);
        if (gallery->conditioned)
            add_histogram(report, &given, s);
    }
    if (!forest)
        add_joint(report, asked);
    hubtail_figure *typical = add_typical(report, asked, &gallery->typical);
    if (!forest)
        return HUBTAIL_OK;
    hubtail_status status = hubtail_largest_tree_figure(report, forest, typical, run, err);
    add_joint(report, asked);
    return status;
}

hubtail_status hubtail_simulation_figures(hubtail_report *report, const hubtail_law *law,
                                          const hubtail_simulate_options *options,
                                          const hubtail_simulation *simulation,
                                          const hubtail_run *run, hubtail_error *err)
{
    hubtail_simulate_options defaults;
    hubtail_simulate_options_init(&defaults);
    options = options ? options : &defaults;
    hubtail_gallery gallery = {0};
    hubtail_status status =
        hubtail_simulation_gallery(law, options, simulation, run, &gallery, err);
    if (status == HUBTAIL_OK)
        status = add_gallery(report, &gallery, options->size, NULL, NULL, run, err);
    hubtail_drawing_release(&gallery.typical);
    return status;
}

hubtail_status hubtail_check_figures(hubtail_report *report, const hubtail_cascade_input *input,
                                     const hubtail_check_options *options,
                                     const hubtail_check_result *result, const hubtail_run *run,
                                     hubtail_error *err)
{
    hubtail_check_options defaults;
    hubtail_check_options_init(&defaults);
    hubtail_gallery gallery = {0};
    hubtail_status status = hubtail_check_gallery(input->cascades, options ? options : &defaults,
                                                  result, run, &gallery, err);
    hubtail_interval size = {(double)result->size, (double)result->size};
    if (status == HUBTAIL_OK)
        status = add_gallery(report, &gallery, size, result->given_size.statistics,
                             input->cascades->forest, run, err);
    if (status == HUBTAIL_OK)
        hubtail_add_exact_test_figure(report, result);
    hubtail_drawing_release(&gallery.typical);
    return status;
}
