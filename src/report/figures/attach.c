/* The figures of how a network grew: its kernel, the estimates, and their course over time. */
#include "report/attach.h"

#include <math.h>

#include "attach/curves.h"
#include "io/times.h"
#include "report/figure.h"

enum {
    CURVE_POINTS = 100,
    MOST_COEFFICIENTS = HUBTAIL_MAX_FEATURES + 5, /* with alpha, beta and the three shares */
    MOST_COURSES = HUBTAIL_NUM_STYLES - HUBTAIL_STYLE_RIVAL + 1,
    MOST_POINTS = 1500, /* which keeps an SVG under 300 KB */
    OWN_WINDOWS = 10,
    EVENTS_A_WINDOW = 100
};

static bool has_value(const hubtail_estimate *at)
{
    return at->kind != HUBTAIL_ESTIMATE_SEPARATED && at->kind != HUBTAIL_ESTIMATE_COLLINEAR;
}

static void note_left_out(GString *caption, const char *name, const hubtail_estimate *at)
{
    g_string_append_printf(caption, " Left out: %s (%s).", name,
                           at->kind == HUBTAIL_ESTIMATE_SEPARATED ? "separated" : "collinear");
}

/* Such as "beta", or with the model "power: beta", in the order of the fit's estimates. */
static GStrv name_estimates(const json_t *tree, hubtail_attach_model model, bool with_model)
{
    const char *name = hubtail_attach_model_name(model);
    g_autoptr(json_t) list =
        hubtail_list_estimates(json_object_get(hubtail_get(tree, "models"), name));
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *own = json_string_value(hubtail_get(json_array_get(list, i), "name"));
        g_ptr_array_add(names, with_model ? g_strconcat(name, ": ", own, NULL) : g_strdup(own));
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}

static bool has_coefficients(const hubtail_attach_result *result, hubtail_attach_model model)
{
    return result->fits[model].fitted && model != HUBTAIL_ATTACH_UNIFORM &&
           model != HUBTAIL_ATTACH_KERNEL;
}

static bool has_curve(const hubtail_attach_result *result, hubtail_attach_model model)
{
    return result->fits[model].fitted && has_value(result->fits[model].estimates);
}

static void add_curve(hubtail_figure *figure, const hubtail_attach_result *result,
                      hubtail_attach_model model, double shift)
{
    const hubtail_attach_fit *kernel = &result->fits[HUBTAIL_ATTACH_KERNEL];
    double first = (double)kernel->bins[0].low + shift;
    double last = kernel->bins[kernel->num_estimates - 1].mean_degree + shift;
    double x[CURVE_POINTS], degrees[CURVE_POINTS], y[CURVE_POINTS];
    for (size_t i = 0; i < CURVE_POINTS; i++) {
        x[i] = first * pow(last / first, (double)i / (CURVE_POINTS - 1));
        degrees[i] = x[i] - shift;
    }
    hubtail_kernel_curve(result, model, degrees, CURVE_POINTS, y);
    bool is_power = model == HUBTAIL_ATTACH_POWER;
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(digits, sizeof digits, "%.2f", result->fits[model].estimates[0].estimate);
    g_autofree char *label = g_strconcat(is_power ? "Power, β = " : "Mixture, α = ", digits, NULL);
    hubtail_series_add(figure,
                       (hubtail_series){.kind = HUBTAIL_LINE,
                                        .label = label,
                                        .style = is_power ? HUBTAIL_STYLE_FIT : HUBTAIL_STYLE_RIVAL,
                                        .size = CURVE_POINTS,
                                        .x = x,
                                        .y = y,
                                        .follows = true});
}

static char *kernel_caption(const hubtail_attach_result *result, bool directed)
{
    GString *caption = g_string_new(
        "A candidate's weight against its degree. Points are the free kernel, at the mean degree "
        "of those chosen in each bin, with 95% intervals; the bin chosen most often has weight 1.");
    if (directed)
        g_string_append(caption, " In-degrees are raised by 1, so that 0 can be shown.");
    if (has_curve(result, HUBTAIL_ATTACH_POWER) || has_curve(result, HUBTAIL_ATTACH_MIXTURE))
        g_string_append(caption, " Each fitted kernel is scaled to match the points on average.");
    if (has_curve(result, HUBTAIL_ATTACH_MIXTURE)) {
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        g_string_append_printf(
            caption,
            " The mixture's is αk/%s + 1 − α, where the divisor is the candidates' mean degree, "
            "averaged over the choices.",
            g_ascii_formatd(digits, sizeof digits, "%.4g", result->candidate_degree));
    }
    const hubtail_attach_fit *kernel = &result->fits[HUBTAIL_ATTACH_KERNEL];
    for (size_t i = 0; i < kernel->num_estimates; i++)
        if (!has_value(&kernel->estimates[i])) {
            g_autofree char *name =
                g_strdup_printf("the bin from degree %" G_GUINT64_FORMAT, kernel->bins[i].low);
            note_left_out(caption, name, &kernel->estimates[i]);
        }
    for (hubtail_attach_model model = HUBTAIL_ATTACH_MIXTURE; model <= HUBTAIL_ATTACH_POWER;
         model++)
        if (result->fits[model].fitted && !has_curve(result, model))
            note_left_out(caption, hubtail_attach_model_name(model), result->fits[model].estimates);
    return g_string_free(caption, FALSE);
}

static void add_kernel(hubtail_report *report, const hubtail_attach_result *result, bool directed)
{
    const hubtail_attach_fit *kernel = &result->fits[HUBTAIL_ATTACH_KERNEL];
    double x[HUBTAIL_MAX_ESTIMATES], y[HUBTAIL_MAX_ESTIMATES], low[HUBTAIL_MAX_ESTIMATES],
        high[HUBTAIL_MAX_ESTIMATES];
    for (size_t i = 0; i < kernel->num_estimates; i++) {
        x[i] = kernel->bins[i].mean_degree + directed;
        y[i] = exp(kernel->estimates[i].estimate);
        low[i] = exp(kernel->estimates[i].interval.low);
        high[i] = exp(kernel->estimates[i].interval.high);
    }
    g_autofree char *caption = kernel_caption(result, directed);
    hubtail_figure *figure = hubtail_figure_add(
        report, (hubtail_figure){
                    .name = "kernel",
                    .title = "Attachment kernel",
                    .caption = caption,
                    .x = {.label = directed ? "In-degree k + 1" : "Degree k", .scale = HUBTAIL_LOG},
                    .y = {.label = "Relative chance of being chosen", .scale = HUBTAIL_LOG}});
    if (has_curve(result, HUBTAIL_ATTACH_POWER))
        add_curve(figure, result, HUBTAIL_ATTACH_POWER, directed);
    if (has_curve(result, HUBTAIL_ATTACH_MIXTURE))
        add_curve(figure, result, HUBTAIL_ATTACH_MIXTURE, directed);
    hubtail_series_add(figure, (hubtail_series){HUBTAIL_POINTS, "Free kernel", HUBTAIL_STYLE_DATA,
                                                kernel->num_estimates, .x = x, .y = y, .low = low,
                                                .high = high});
}

static void add_coefficients(hubtail_report *report, const hubtail_attach_result *result)
{
    g_autoptr(GString) caption = g_string_new(
        "Each model's estimates, with 95% intervals. At the dotted line a term has no effect.");
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    double x[MOST_COEFFICIENTS], y[MOST_COEFFICIENTS], low[MOST_COEFFICIENTS],
        high[MOST_COEFFICIENTS];
    size_t size = 0;
    for (hubtail_attach_model model = 0; model < HUBTAIL_NUM_ATTACH_MODELS; model++) {
        if (!has_coefficients(result, model))
            continue;
        g_auto(GStrv) names = name_estimates(report->tree, model, true);
        for (size_t i = 0; names[i]; i++) {
            const hubtail_estimate *at = &result->fits[model].estimates[i];
            if (!has_value(at)) {
                note_left_out(caption, names[i], at);
                continue;
            }
            g_ptr_array_add(rows, g_strdup(names[i]));
            x[size] = at->estimate;
            y[size] = (double)size;
            low[size] = at->interval.low;
            high[size++] = at->interval.high;
        }
    }
    g_ptr_array_add(rows, NULL);
    hubtail_figure *figure = hubtail_figure_add(
        report,
        (hubtail_figure){.name = "coefficients",
                         .title = "Estimates",
                         .caption = caption->str,
                         .x = {.label = "Estimate, with 95% interval"},
                         .y = {.reversed = true, .categories = (const char *const *)rows->pdata}});
    hubtail_series_add(
        figure, (hubtail_series){HUBTAIL_RULES, NULL, HUBTAIL_STYLE_GUIDE, 1, .x = (double[]){0}});
    hubtail_series_add(figure, (hubtail_series){HUBTAIL_RANGES, NULL, HUBTAIL_STYLE_DATA, size,
                                                .x = x, .y = y, .low = low, .high = high});
}

/* One estimate in each window, at the middle of its time, over a line at that of the whole. */
static void add_course(hubtail_figure *figure, const hubtail_timed_input *input,
                       const hubtail_attach_result *result, hubtail_attach_model model,
                       size_t which, const char *name)
{
    size_t size = result->num_windows;
    g_autofree double *x = g_new(double, 4 * size);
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
    return MIN(MOST_COURSES, MOST_POINTS / result->num_windows);
}

static void note_missing_windows(GString *caption, const hubtail_attach_result *result,
                                 hubtail_attach_model model, size_t which, const char *name)
{
    size_t missing = 0;
    for (size_t i = 0; i < result->num_windows; i++) {
        const hubtail_attach_fit *fit = &result->windows[i].fits[model];
        missing += !fit->fitted || !has_value(&fit->estimates[which]);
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

static void add_windows(hubtail_report *report, const hubtail_timed_input *input,
                        const hubtail_attach_result *result, hubtail_attach_model model)
{
    g_auto(GStrv) names = name_estimates(report->tree, model, false);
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

/* Fits the one model to windows that the report does not have. */
static hubtail_status add_own_windows(hubtail_report *report, const hubtail_timed_input *input,
                                      const hubtail_attach_options *options, uint64_t scored,
                                      hubtail_attach_model model, const hubtail_run *run,
                                      hubtail_error *err)
{
    hubtail_attach_options own;
    hubtail_attach_options_init(&own);
    if (options)
        own = *options;
    for (hubtail_attach_model other = 0; other < HUBTAIL_NUM_ATTACH_MODELS; other++)
        own.models[other] = other == model;
    own.hold_out = false;
    own.windows = MIN(OWN_WINDOWS, scored / EVENTS_A_WINDOW);
    if (own.windows < 2)
        return HUBTAIL_OK;
    hubtail_attach_result *result = NULL;
    hubtail_status status = hubtail_attach(&input->network, &own, run, &result, err);
    if (status == HUBTAIL_OK && result->num_windows > 1)
        add_windows(report, input, result, model);
    hubtail_attach_result_free(result);
    return status;
}

hubtail_status hubtail_attach_figures(hubtail_report *report, const hubtail_timed_input *input,
                                      const hubtail_attach_options *options,
                                      const hubtail_attach_result *result, const hubtail_run *run,
                                      hubtail_error *err)
{
    if (result->fits[HUBTAIL_ATTACH_KERNEL].fitted)
        add_kernel(report, result, input->network.directed);
    for (size_t place = 0; place < result->num_ranked; place++) {
        hubtail_attach_model best = result->ranking[place];
        if (!has_coefficients(result, best))
            continue;
        add_coefficients(report, result);
        if (result->num_windows < 2)
            return add_own_windows(report, input, options, result->scored, best, run, err);
        add_windows(report, input, result, best);
        break;
    }
    return HUBTAIL_OK;
}
