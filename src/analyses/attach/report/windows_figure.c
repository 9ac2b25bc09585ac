/* A model's estimates over time. */
#include <math.h>

#include "analyses/attach/read/edge_times.h"
#include "analyses/attach/report/figures.h"

enum {
    MOST_COURSES = HUBTAIL_STYLE_SECOND_FIT - HUBTAIL_STYLE_RIVAL + 1,
    MOST_POINTS = 1500 /* which keeps an SVG under 300 KB */
};

/* One estimate in each window, at the middle of its time, over a line at that of the whole. */
static void add_course(hubtail_figure *figure, const hubtail_timed_input *input,
                       const hubtail_attach_result *result, hubtail_attach_model model,
                       size_t which, const char *name)
{
    size_t size = result->num_windows;
    g_autofree double *x = hubtail_figure_scratch(figure, 4 * size);
    if (!x)
        return;
    double *y = x + size, *low = y + size, *high = low + size;
    for (size_t i = 0; i < size; i++) {
        const hubtail_attach_window *window = &result->windows[i];
        const hubtail_estimate *at = &window->fits[model].estimates[which];
        x[i] = hubtail_time_value(input, window->time.low) / 2 +
               hubtail_time_value(input, window->time.high) / 2;
        y[i] = window->fits[model].fitted ? at->estimate : NAN;
        low[i] = at->interval.low;
        high[i] = at->interval.high;
    }
    bool alone = result->fits[model].num_estimates == 1;
    unsigned style = which ? HUBTAIL_STYLE_RIVAL + (unsigned)which - 1 : HUBTAIL_STYLE_FIT;
    hubtail_series_add(figure,
                       (hubtail_series){HUBTAIL_RULES, alone ? "Whole history" : NULL, style, 1,
                                        .y = &result->fits[model].estimates[which].estimate});
    hubtail_series_add(figure, (hubtail_series){HUBTAIL_POINTS, alone ? "Each window" : name,
                                                alone ? HUBTAIL_STYLE_DATA : style, size, .x = x,
                                                .y = y, .low = low, .high = high});
}

static size_t courses_that_fit(const hubtail_attach_result *result)
{
    return MIN(MOST_COURSES, MOST_POINTS / MAX(result->num_windows, 1));
}

static void note_missing_windows(GString *caption, const hubtail_attach_result *result,
                                 hubtail_attach_model model, size_t which, const char *name)
{
    size_t missing = 0;
    for (size_t i = 0; i < result->num_windows; i++) {
        const hubtail_attach_fit *fit = &result->windows[i].fits[model];
        missing += !fit->fitted || !hubtail_has_value(&fit->estimates[which]);
    }
    if (which >= courses_that_fit(result))
        g_string_append_printf(caption, " Left out: %s (for room).", name);
    else if (missing)
        g_string_append_printf(caption,
                               " Left out: %s in %zu of them (separated, collinear or not fitted).",
                               name, missing);
}

/* Ticks within a day leave out the year, so the label has it. */
static char *name_time(const hubtail_timed_input *input, double start)
{
    if (input->info.time_kind == HUBTAIL_TIME_DATES)
        return g_strdup_printf("Date (UTC), from %.10s", hubtail_time_format(input, start).text);
    return g_strdup(input->network.times ? "Time" : "Row of the edge list");
}

static hubtail_axis time_axis(const hubtail_timed_input *input, const hubtail_attach_result *result,
                              const char *label)
{
    double start = hubtail_time_value(input, result->windows[0].time.low);
    double end = hubtail_time_value(input, result->windows[result->num_windows - 1].time.high);
    double margin = end / 25 - start / 25;
    return (hubtail_axis){
        .label = label,
        .scale = input->info.time_kind == HUBTAIL_TIME_DATES ? HUBTAIL_DATES
                 : input->network.times                      ? HUBTAIL_LINEAR
                                                             : HUBTAIL_WHOLE,
        .range = {fmax(start - margin, -G_MAXDOUBLE), fmin(end + margin, G_MAXDOUBLE)}};
}

void hubtail_add_windows_figure(hubtail_report *report, const hubtail_timed_input *input,
                                const hubtail_attach_result *result, hubtail_attach_model model,
                                GStrv names)
{
    g_autoptr(GString) caption = g_string_new(NULL);
    g_string_printf(caption,
                    "The %s model, fitted to %zu windows of about equally many choices. Points "
                    "stand at the middle of their window, with 95%% intervals; a level line is the "
                    "estimate from the whole history.",
                    hubtail_attach_model_name(model), result->num_windows);
    for (size_t i = 0; names[i]; i++)
        note_missing_windows(caption, result, model, i, names[i]);
    g_autofree char *time_label = name_time(input, result->windows[0].time.low);
    static const char *const labels[HUBTAIL_NUM_ATTACH_MODELS] = {
        [HUBTAIL_ATTACH_MIXTURE] = "Preferential share α",
        [HUBTAIL_ATTACH_POWER] = "Exponent β of the kernel",
        [HUBTAIL_ATTACH_JOINT] = "Exponent β of the joint model",
        [HUBTAIL_ATTACH_LOGIT] = "Coefficient",
        [HUBTAIL_ATTACH_LATENT] = "Share of choices"};
    hubtail_figure *figure =
        hubtail_figure_add(report, (hubtail_figure){.name = "windows",
                                                    .title = "Over time",
                                                    .caption = caption->str,
                                                    .x = time_axis(input, result, time_label),
                                                    .y = {.label = labels[model]}});
    for (size_t i = 0; names[i] && i < courses_that_fit(result); i++)
        add_course(figure, input, result, model, i, names[i]);
}
