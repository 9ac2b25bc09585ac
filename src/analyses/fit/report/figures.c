/* The sample with the laws that were fitted to it. */
#include "analyses/fit/report/figures.h"

#include <math.h>

#include "analyses/degrees/report/figures.h"
#include "analyses/fit/report/report.h"
#include "analyses/fit/shifted/rounding.h"
#include "core/binary_search.h"
#include "core/error.h"
#include "io/values/format_number.h"

/* In the order of the legend. */
static const struct {
    hubtail_family family;
    unsigned style;
    const char *label;
} RIVALS[] = {
    {HUBTAIL_LOGNORMAL, HUBTAIL_STYLE_RIVAL + 1, "Lognormal"},
    {HUBTAIL_CUTOFF, HUBTAIL_STYLE_RIVAL + 2, "With cutoff"},
    {HUBTAIL_WEIBULL, HUBTAIL_STYLE_RIVAL + 3, "Weibull"},
    {HUBTAIL_EXPONENTIAL, HUBTAIL_STYLE_RIVAL + 4, "Exponential"},
    {HUBTAIL_POISSON, HUBTAIL_STYLE_RIVAL + 5, "Poisson tail"},
    {HUBTAIL_YULE, HUBTAIL_STYLE_RIVAL, "Yule"},
};

static char *with_number(const char *words, double number)
{
    return g_strconcat(words, hubtail_rounded(number, 3).text, NULL);
}

/* The largest value of the tail, or the end of its bin if that has one. */
static double tail_end(const hubtail_fit_parts *fit)
{
    const hubtail_bins *bins = fit->sample->bins;
    double largest = fit->result->largest;
    if (!bins)
        return largest;
    double edge = bins->edges[hubtail_count_up_to(bins->edges, bins->size, largest)];
    return isinf(edge) ? largest : edge - bins->discrete;
}

/* The same seed gives the same resamples. */
static hubtail_status resample_again(const hubtail_fit_parts *fit, const hubtail_run *run,
                                     hubtail_resampled_fits *fits, hubtail_error *err)
{
    hubtail_fit_options options = {.power_law = fit->options->power_law,
                                   .resamples = MIN(fit->options->resamples, HUBTAIL_KEPT_FITS),
                                   .seed = fit->options->seed,
                                   .resampled = fits};
    const hubtail_sample_input *sample = fit->sample;
    hubtail_fit_result again;
    return sample->bins ? hubtail_fit_bins(sample->bins, &options, run, &again, err)
                        : hubtail_fit(sample->histogram, &options, run, &again, err);
}

static hubtail_status add_band(const hubtail_shape_figures *shape, const hubtail_fit_parts *fit,
                               const hubtail_run *run, hubtail_error *err)
{
    /* Where the law is rejected, resamples fit other tails, and their band would hide the misfit.
     */
    if (fit->result->intervals.resamples == 0 ||
        fit->result->power_law_verdict == HUBTAIL_VERDICT_REJECTED)
        return HUBTAIL_OK;
    const hubtail_resampled_fits *fits = fit->options->resampled;
    g_autofree hubtail_resampled_fits *own = fits ? NULL : g_try_new(hubtail_resampled_fits, 1);
    if (!fits && !own)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the band");
    hubtail_status status = own ? resample_again(fit, run, own, err) : HUBTAIL_OK;
    if (status != HUBTAIL_OK)
        return status;
    hubtail_curve low, high;
    hubtail_fitted_band(fit->result, own ? own : fits, tail_end(fit), &low, &high);
    hubtail_series band = {.kind = HUBTAIL_BAND,
                           .label = "Classic 95% band",
                           .style = HUBTAIL_STYLE_SECOND_FIT,
                           .size = low.size,
                           .x = low.x,
                           .low = low.ccdf,
                           .high = high.ccdf,
                           .follows = true};
    hubtail_series_add(shape->ccdf, band);
    band.low = low.density;
    band.high = high.density;
    hubtail_series_add(shape->density, band);
    hubtail_shape_explain(shape,
                          "At each point the band holds 95% of the classic power laws fitted to "
                          "bootstrap resamples.");
    return HUBTAIL_OK;
}

/* A law whose parameters are beyond double precision has no curve. */
static void add_law(const hubtail_shape_figures *shape, const hubtail_fit_parts *fit,
                    const hubtail_distribution *law, const char *label, unsigned style)
{
    hubtail_curve curve;
    if (hubtail_fitted_curve(fit->result, law, tail_end(fit), &curve, NULL) == HUBTAIL_OK)
        hubtail_shape_curve(shape, &curve, label, style);
}

static void add_power_law(const hubtail_shape_figures *shape, const hubtail_fit_parts *fit)
{
    const hubtail_power_law *law = &fit->result->power_law;
    g_autofree char *label = with_number("Classic power law, exponent ", law->exponent);
    add_law(shape, fit,
            &(hubtail_distribution){.family = HUBTAIL_POWER_LAW,
                                    .discrete = law->discrete,
                                    .xmin = law->xmin,
                                    .xmax = law->xmax,
                                    .parameters = {law->exponent}},
            label, HUBTAIL_STYLE_SECOND_FIT);
}

static void add_shifted(const hubtail_shape_figures *shape, const hubtail_fit_parts *fit)
{
    const hubtail_shifted_tail *tail = &fit->result->tail;
    if (tail->verdict == HUBTAIL_VERDICT_TOO_LITTLE_DATA)
        return;
    const hubtail_sample_input *sample = fit->sample;
    double grid =
        sample->bins ? sample->bins->discrete : hubtail_rounding_find(sample->histogram).grid;
    hubtail_curve curve;
    hubtail_shifted_curve(fit->result, grid, tail_end(fit), &curve);
    g_autofree char *label = with_number("Shifted power law, exponent ", tail->exponent);
    hubtail_shape_curve(shape, &curve,
                        isinf(tail->exponent) ? "Shifted law, at its exponential limit"
                        : hubtail_verdict_gives_exponent(tail->verdict) ? label
                                                                        : "Shifted power law",
                        HUBTAIL_STYLE_FIT);
}

static void explain_laws(const hubtail_shape_figures *shape, const hubtail_fit_result *result)
{
    json_auto_t *values = json_object();
    hubtail_put_number(values, "threshold", result->tail.threshold);
    hubtail_put_number(values, "xmin", result->power_law.xmin);
    g_autoptr(GString) text = g_string_new(NULL);
    hubtail_say_if(
        text, values, "threshold",
        "The shifted power law, on which the verdict rests, is fitted above {threshold:5t}.");
    hubtail_say(text, values,
                "The classic power law and its alternatives are fitted from xmin = {xmin:7t}. Each "
                "law is scaled by its tail's share of the sample.");
    hubtail_shape_explain(shape, text->str);
}

static void add_alternatives(const hubtail_shape_figures *shape, const hubtail_fit_parts *fit)
{
    for (size_t i = 0; i < G_N_ELEMENTS(RIVALS); i++) {
        hubtail_standing standing = fit->result->standing[RIVALS[i].family];
        const hubtail_alternative *rival = &fit->result->alternatives[RIVALS[i].family];
        if (standing == HUBTAIL_STANDING_NOT_TESTED || standing == HUBTAIL_STANDING_FAILED ||
            rival->at_power_law_limit)
            continue;
        bool taken = RIVALS[i].style == HUBTAIL_STYLE_RIVAL && fit->options->growth_model;
        add_law(shape, fit, &rival->distribution, RIVALS[i].label,
                taken ? HUBTAIL_STYLE_DATA : RIVALS[i].style);
    }
}

/* The main model takes the place of the alternatives, which share the power law's tail. */
static void add_family(const hubtail_shape_figures *shape, const hubtail_fit_parts *fit)
{
    const hubtail_family_fit *family = &fit->result->family;
    hubtail_fit_result on_its_tail = *fit->result;
    on_its_tail.power_law = family->power_law;
    size_t i = 0;
    while (RIVALS[i].family != fit->options->family)
        i++;
    g_autofree char *words = g_strconcat(RIVALS[i].label, ", from ", NULL);
    g_autofree char *label = with_number(words, family->law.xmin);
    add_law(shape, &(hubtail_fit_parts){fit->sample, fit->options, &on_its_tail}, &family->law,
            label, RIVALS[0].style);
    hubtail_shape_explain(shape, "The main model has a tail of its own, whose start is in the "
                                 "legend.");
}

static hubtail_status add_growth(const hubtail_shape_figures *shape,
                                 const hubtail_fit_result *result, hubtail_error *err)
{
    const hubtail_growth_fit *growth = &result->growth_model;
    hubtail_grow_options model;
    hubtail_grow_options_init(&model);
    model.edges_per_node = growth->edges_per_node;
    model.alpha = growth->alpha;
    model.directed = growth->directed;
    g_autofree char *label = with_number("Growth model, α = ", growth->alpha);
    return hubtail_shape_growth(shape, &model, (double)growth->n / (double)result->n, label,
                                HUBTAIL_STYLE_RIVAL, err);
}

static hubtail_status add_shape(hubtail_report *report, const hubtail_fit_parts *fit,
                                const hubtail_run *run, hubtail_error *err)
{
    const char *noun = hubtail_degree_noun(&fit->sample->info);
    if (!noun && fit->options->growth_model)
        noun = fit->result->growth_model.directed ? "In-degree" : "Degree";
    hubtail_shape_figures shape = hubtail_shape_add(report, noun, fit->result->power_law.discrete);
    hubtail_status status = hubtail_shape_data(&shape, fit->sample, 0, run, err);
    if (status != HUBTAIL_OK)
        return status;
    explain_laws(&shape, fit->result);
    status = add_band(&shape, fit, run, err);
    if (fit->options->family == HUBTAIL_POWER_LAW)
        add_alternatives(&shape, fit);
    else
        add_family(&shape, fit);
    add_power_law(&shape, fit); /* over the rivals, which often lie on it */
    add_shifted(&shape, fit);
    if (status == HUBTAIL_OK && fit->options->growth_model)
        status = add_growth(&shape, fit->result, err);
    return status == HUBTAIL_OK && noun ? hubtail_shape_poisson(&shape, err) : status;
}

hubtail_status hubtail_fit_figures(hubtail_report *report, const hubtail_sample_input *sample,
                                   const hubtail_fit_options *options,
                                   const hubtail_fit_result *result, const hubtail_run *run,
                                   hubtail_error *err)
{
    hubtail_fit_options defaults;
    hubtail_fit_options_init(&defaults);
    hubtail_fit_parts fit = {sample, options ? options : &defaults, result};
    hubtail_status status = add_shape(report, &fit, run, err);
    if (status == HUBTAIL_OK)
        status = hubtail_scan_figures(report, &fit, run, err);
    return status == HUBTAIL_OK ? hubtail_hill_figure(report, &fit, run, err) : status;
}
