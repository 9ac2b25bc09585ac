/* The figure of the estimates, and which of the others there are. */
#include "analyses/attach/report/figures.h"

#include "analyses/attach/change.h"

enum {
    MOST_COEFFICIENTS = HUBTAIL_MAX_FEATURES + 6 /* with alpha, two betas and the three shares */
};

void hubtail_note_left_out(GString *caption, const char *name, const hubtail_estimate *at)
{
    g_string_append_printf(caption, " Left out: %s (%s).", name,
                           at->kind == HUBTAIL_ESTIMATE_SEPARATED ? "separated" : "collinear");
}

/* Such as "beta", or with the model "power: beta", in the order of the fit's estimates. */
static GStrv name_estimates(const json_t *tree, hubtail_attach_model model, bool with_model)
{
    const char *name = hubtail_attach_model_name(model);
    json_auto_t *list = hubtail_list_estimates(json_object_get(hubtail_get(tree, "models"), name));
    GPtrArray *names = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *own = json_string_value(hubtail_get(json_array_get(list, i), "name"));
        own = own ? own : ""; /* if memory ran out */
        g_ptr_array_add(names, with_model ? g_strconcat(name, ": ", own, NULL) : g_strdup(own));
    }
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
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
        if (!hubtail_has_coefficients(result, model))
            continue;
        g_auto(GStrv) names = name_estimates(report->tree, model, true);
        for (size_t i = 0; names[i]; i++) {
            const hubtail_estimate *at = &result->fits[model].estimates[i];
            if (!hubtail_has_value(at)) {
                hubtail_note_left_out(caption, names[i], at);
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

void hubtail_attach_figures(hubtail_report *report, const hubtail_timed_input *input,
                            const hubtail_attach_result *result)
{
    if (result->fits[HUBTAIL_ATTACH_KERNEL].fitted)
        hubtail_add_kernel_figure(report, result, input->network.directed);
    if (result->fits[HUBTAIL_ATTACH_JOINT].fitted && result->joint.num_ages)
        hubtail_add_aging_figure(report, input, &result->joint);
    if (result->fits[HUBTAIL_ATTACH_JOINT].fitted &&
        result->joint.effects.law.family != HUBTAIL_FITNESS_LAW_NONE)
        hubtail_add_fitness_figure(report, result);
    hubtail_attach_model shown = HUBTAIL_ATTACH_UNIFORM;
    for (size_t place = 0; place < result->num_ranked; place++) {
        hubtail_attach_model model = result->ranking[place];
        if (hubtail_has_coefficients(result, model) &&
            (!shown || hubtail_is(report->tree, "change.model", hubtail_attach_model_name(model))))
            shown = model;
    }
    if (!shown)
        return;
    add_coefficients(report, result);
    g_auto(GStrv) names = name_estimates(report->tree, shown, false);
    if (result->num_windows > 1)
        hubtail_add_windows_figure(report, input, result, shown, names);
}
