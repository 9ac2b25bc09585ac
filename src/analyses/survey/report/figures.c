/* The figures of a survey: the shares of the verdicts and the categories, and the exponents. */
#include "analyses/survey/report/report.h"

#include <math.h>

#include "analyses/survey/spread.h"
#include "analyses/survey/verdict.h"
#include "render/figure.h"

enum { ROWS = HUBTAIL_NUM_CATEGORIES - 1, CORNERS = 4 };

/* Sets the corners of the bar in a row. */
static void set_bar(double *x, double *y, size_t row, double length)
{
    for (size_t corner = 0; corner < CORNERS; corner++) {
        x[CORNERS * row + corner] = corner == 1 || corner == 2 ? length : 0;
        y[CORNERS * row + corner] = (double)row + (corner < 2 ? -0.35 : 0.35);
    }
}

static void add_verdicts(hubtail_report *report)
{
    enum { VERDICTS = HUBTAIL_SURVEY_VERDICTS };
    static const char *const names[VERDICTS + 1] = {"Too little data", "Not heavy", "Alternative",
                                                    "Rejected",        "Undecided", "Plausible"};
    const json_t *summary = hubtail_get(report->tree, "summary");
    double all = hubtail_number_at(summary, "files") - hubtail_number_at(summary, "failed");
    double x[VERDICTS * CORNERS], y[VERDICTS * CORNERS];
    for (size_t row = 0; row < VERDICTS; row++) {
        const char *code = hubtail_verdict_name(HUBTAIL_VERDICTS_BY_SUPPORT[VERDICTS - 1 - row]);
        set_bar(x, y, row, 100 * hubtail_number_at(hubtail_get(summary, "verdicts"), code) / all);
    }
    g_autoptr(GString) caption = g_string_new(NULL);
    hubtail_say(caption, summary,
                "The verdict on a shifted power law for each network's degrees. It is plausible in "
                "{verdicts.plausible} of {files|file}.");
    hubtail_say_if(caption, summary, "failed",
                   "Left out of the shares: {failed|file} that could not be surveyed.");
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){.name = "verdicts",
                                 .title = "Do the degrees have a power-law tail?",
                                 .caption = caption->str,
                                 .x = {.label = "Share of networks (%)", .range = {0, 100}},
                                 .y = {.categories = names}});
    hubtail_series_add(figure, (hubtail_series){HUBTAIL_AREA, NULL, HUBTAIL_STYLE_DATA,
                                                G_N_ELEMENTS(x), .x = x, .y = y});
}

static void add_categories(hubtail_report *report)
{
    static const char *const names[ROWS + 1] = {"Not scale-free", "Super-weak", "Weakest",
                                                "Weak",           "Strong",     "Strongest"};
    const json_t *summary = hubtail_get(report->tree, "summary");
    const bool any = hubtail_has(summary, "classified");
    double bar_x[ROWS * CORNERS], bar_y[ROWS * CORNERS], met[ROWS], rows[ROWS];
    for (size_t row = 0; row < ROWS; row++) {
        const json_t *category = hubtail_get(hubtail_get(summary, "categories"),
                                             hubtail_category_name((hubtail_category)(row + 1)));
        rows[row] = (double)row;
        met[row] = any ? 100 * hubtail_number_at(category, "share_met") : 0;
        set_bar(bar_x, bar_y, row, any ? 100 * hubtail_number_at(category, "share") : 0);
    }
    g_autoptr(GString) caption = g_string_new(NULL);
    hubtail_say(caption, summary,
                "The categories of Broido and Clauset, for {classified|network}. Bars count each "
                "network once, in the highest category that it meets; circles count it in all.");
    hubtail_say_if(caption, summary, "unclassified",
                   "Left out: {unclassified|network} with no sequence to test.");
    hubtail_say_if(caption, summary, "failed",
                   "Left out: {failed|file} that could not be surveyed.");
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){.name = "categories",
                                 .title = "Broido and Clauset's categories",
                                 .caption = caption->str,
                                 .x = {.label = "Share of networks (%)", .range = {0, 100}},
                                 .y = {.categories = names}});
    hubtail_series_add(figure, (hubtail_series){HUBTAIL_AREA, "Highest met", HUBTAIL_STYLE_DATA,
                                                G_N_ELEMENTS(bar_x), .x = bar_x, .y = bar_y});
    hubtail_series_add(figure, (hubtail_series){HUBTAIL_MARKS, "Met", HUBTAIL_STYLE_FIT, ROWS,
                                                .x = met, .y = rows});
}

static void add_bars(hubtail_figure *figure, const hubtail_spread *spread, const char *label,
                     unsigned style)
{
    double edges[HUBTAIL_SPREAD_BINS + 1];
    for (size_t bin = 0; bin <= HUBTAIL_SPREAD_BINS; bin++)
        edges[bin] = hubtail_spread_edge(bin);
    hubtail_series_add(figure,
                       (hubtail_series){HUBTAIL_BARS, label, style, spread->used,
                                        .y = spread->counts, .low = edges, .high = edges + 1});
}

/* A histogram of all the exponents, with that of some of them in front. */
typedef struct {
    const char *name, *title, *caption, *counted, *all_label, *some_label;
    hubtail_spread all, some;
} exponent_chart;

static void add_chart(hubtail_report *report, const exponent_chart *chart)
{
    g_autoptr(GString) caption = g_string_new(chart->caption);
    json_auto_t *values = json_object();
    hubtail_put_count(values, "beyond", chart->all.beyond);
    hubtail_put_number(values, "last", hubtail_spread_edge(HUBTAIL_SPREAD_BINS));
    hubtail_say_if(caption, values, "beyond", "Left out: {beyond|exponent} of {last} or more.");
    double end = fmax(4, ceil(hubtail_spread_edge(chart->all.used)));
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){.name = chart->name,
                                 .title = chart->title,
                                 .caption = caption->str,
                                 .x = {.label = "Exponent", .range = {1, end}},
                                 .y = {.label = chart->counted, .scale = HUBTAIL_WHOLE}});
    add_bars(figure, &chart->all, chart->all_label, HUBTAIL_STYLE_GUIDE);
    add_bars(figure, &chart->some, chart->some_label, HUBTAIL_STYLE_DATA);
    hubtail_series_add(figure, (hubtail_series){HUBTAIL_RULES, NULL, HUBTAIL_STYLE_RIVAL, 2,
                                                .x = (double[]){2, 3}});
}

static void add_tail_exponents(hubtail_report *report)
{
    const json_t *networks = hubtail_get(report->tree, "networks");
    exponent_chart chart = {
        .name = "tail-exponents",
        .title = "Exponents of the shifted power law",
        .caption = "One exponent for each network whose verdict is plausible or undecided. The "
                   "lines are at 2 and 3.",
        .counted = "Networks",
        .all_label = "Plausible or undecided",
        .some_label = "Plausible"};
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *row = json_array_get(networks, i);
        if (hubtail_has(row, "exponent_interval"))
            hubtail_spread_add(&chart.all, hubtail_number_at(row, "exponent"));
        if (hubtail_is(row, "verdict", "plausible"))
            hubtail_spread_add(&chart.some, hubtail_number_at(row, "exponent"));
    }
    if (chart.all.used || chart.all.beyond)
        add_chart(report, &chart);
}

static void add_exponents(hubtail_report *report)
{
    const json_t *networks = hubtail_get(report->tree, "networks");
    exponent_chart chart = {
        .name = "exponents",
        .title = "Exponents of the pure power law",
        .caption = "The exponent of the pure power law fitted to each degree sequence tested; a "
                   "network may give several. Broido and Clauset's strong categories need one "
                   "between the lines at 2 and 3.",
        .counted = "Degree sequences",
        .all_label = "All tested",
        .some_label = "Power law not rejected"};
    for (size_t i = 0; i < json_array_size(networks); i++) {
        const json_t *sequences = hubtail_get(json_array_get(networks, i), "sequences");
        for (size_t j = 0; j < json_array_size(sequences); j++) {
            const json_t *sequence = json_array_get(sequences, j);
            double exponent = hubtail_number_at(sequence, "power_law.exponent");
            hubtail_spread_add(&chart.all, exponent);
            if (hubtail_has(sequence, "passes.P"))
                hubtail_spread_add(&chart.some, exponent);
        }
    }
    add_chart(report, &chart);
}

hubtail_status hubtail_survey_figures(hubtail_report *report, const hubtail_run *run,
                                      hubtail_error *err)
{
    (void)run;
    (void)err;
    add_verdicts(report);
    add_tail_exponents(report);
    add_categories(report);
    if (hubtail_has(report->tree, "summary.classified"))
        add_exponents(report);
    return HUBTAIL_OK;
}
