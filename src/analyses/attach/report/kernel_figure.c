/* The free kernel, beside those that the power and mixture models imply. */
#include <math.h>

#include "analyses/attach/curves.h"
#include "analyses/attach/report/figures.h"
#include "analyses/attach/rule.h"

enum { CURVE_POINTS = 100 };

static bool has_curve(const hubtail_attach_result *result, hubtail_attach_model model)
{
    return result->fits[model].fitted && hubtail_has_value(result->fits[model].estimates);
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
    if (hubtail_has_effects(&result->joint.effects))
        g_string_append(caption, " These kernels do not allow for fitness or aging, which can pass "
                                 "for an effect of degree.");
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
        if (!hubtail_has_value(&kernel->estimates[i])) {
            g_autofree char *name =
                g_strdup_printf("the bin from degree %" G_GUINT64_FORMAT, kernel->bins[i].low);
            hubtail_note_left_out(caption, name, &kernel->estimates[i]);
        }
    for (hubtail_attach_model model = HUBTAIL_ATTACH_MIXTURE; model <= HUBTAIL_ATTACH_POWER;
         model++)
        if (result->fits[model].fitted && !has_curve(result, model))
            hubtail_note_left_out(caption, hubtail_attach_model_name(model),
                                  result->fits[model].estimates);
    return g_string_free(caption, FALSE);
}

void hubtail_add_kernel_figure(hubtail_report *report, const hubtail_attach_result *result,
                               bool directed)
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
