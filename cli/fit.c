#include <string.h>

#include <glib.h>

#include "call.h"

static const char *parse_families(const cli_option *option, const char *text)
{
    static const char expected[] =
        "none, or a list from exponential,lognormal,weibull,cutoff,poisson,yule";
    bool *compare = option->target;
    memset(compare, 0, HUBTAIL_NUM_FAMILIES * sizeof *compare);
    if (g_ascii_strcasecmp(text, "none") == 0)
        return NULL;
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    for (char **name = names; *name; name++) {
        hubtail_family family = HUBTAIL_POWER_LAW + 1;
        while (g_ascii_strcasecmp(g_strstrip(*name), hubtail_family_name(family)) != 0)
            if (++family == HUBTAIL_NUM_FAMILIES)
                return expected;
        compare[family] = true;
    }
    return *names ? NULL : expected;
}

static const char *parse_main_family(const cli_option *option, const char *text)
{
    for (hubtail_family family = HUBTAIL_POWER_LAW + 1; family < HUBTAIL_NUM_FAMILIES; family++)
        if (family != HUBTAIL_POISSON &&
            g_ascii_strcasecmp(text, hubtail_family_name(family)) == 0) {
            *(hubtail_family *)option->target = family;
            return NULL;
        }
    return option->value;
}

/* A number that is asked for holds for the family too: the target is the places of both. */
static const char *parse_samples(const cli_option *option, const char *text)
{
    uint64_t **places = option->target;
    const char *expected = cli_count(&(cli_option){.target = places[0]}, text);
    *places[1] = *places[0];
    return expected;
}

static hubtail_status print_fit(cli_call *call, const hubtail_sample_input *sample,
                                hubtail_fit_options *options)
{
    options->seed = call->seed;
    options->growth.undirected =
        sample->info.kind == HUBTAIL_SAMPLE_EDGES && sample->info.degree != HUBTAIL_DEGREE_IN;
    hubtail_resampled_fits resampled;
    hubtail_fit_options keeping = *options;
    keeping.resampled = &resampled;
    hubtail_fit_result result;
    hubtail_status status =
        sample->bins ? hubtail_fit_bins(sample->bins, &keeping, &call->run, &result, &call->err)
                     : hubtail_fit(sample->histogram, &keeping, &call->run, &result, &call->err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_report *report = hubtail_fit_report(sample, options, &result);
    if (cli_wants_figures(call))
        status = hubtail_fit_figures(report, sample, &keeping, &result, &call->run, &call->err);
    return cli_print_after(call, report, status);
}

static hubtail_status fit_bins(cli_call *call, hubtail_sample_input sample,
                               hubtail_fit_options *options)
{
    hubtail_bins *bins;
    sample.path = call->arguments.operands[0];
    hubtail_status status =
        hubtail_read_bins(sample.path, &sample.options, options->power_law.support, &call->run,
                          &bins, &sample.info, &call->err);
    if (status != HUBTAIL_OK)
        return status;
    sample.bins = bins;
    sample.histogram = bins->starts;
    status = print_fit(call, &sample, options);
    hubtail_bins_free(bins);
    return status;
}

hubtail_status cli_fit(cli_call *call)
{
    hubtail_fit_options options;
    hubtail_fit_options_init(&options);
    hubtail_power_law_options *law = &options.power_law;
    uint64_t *replicates[] = {&options.replicates, &options.family_replicates};
    uint64_t *resamples[] = {&options.resamples, &options.family_resamples};
    const cli_option table[] = {
        {"discrete", cli_choice, &law->support, NULL, "Fit integers (default if all values are)",
         HUBTAIL_SUPPORT_DISCRETE},
        {"continuous", cli_choice, &law->support, NULL, "Fit real numbers",
         HUBTAIL_SUPPORT_CONTINUOUS},
        {"xmin", cli_range, &law->xmin, "X|LOW:HIGH", "Fix the tail's start, or limit the search"},
        {"xmax", cli_number, &law->xmax, "X", "End the tail here"},
        {"ks", cli_keyword, &law->ks, "sup|rank", "The KS distance (sup)"},
        {"binning", cli_keyword, &options.binning, "round|floor",
         "Discrete lognormal and Weibull (round)"},
        {"replicates", parse_samples, replicates, "N", "For the classic p (2500); 0 skips it"},
        {"resamples", parse_samples, resamples, "N", "For classic intervals (1000); 0 skips"},
        {"compare", parse_families, options.compare, "LIST|none",
         "Alternatives, such as lognormal,cutoff (all)"},
        {"family", parse_main_family, &options.family, "cutoff|lognormal|weibull|exponential|yule",
         "Fit this as the main model, with its own xmin"},
        {"tail-index", cli_flag, &options.tail_index, NULL,
         "Also give the Hill, moments and kernel estimates"},
        {"growth-model", cli_flag, &options.growth_model, NULL,
         "Also estimate the alpha of growth from all degrees"},
        {"edges-per-node", cli_positive, &options.growth.edges_per_node, "M",
         "For the growth model (the least degree)"},
        {0},
    };
    hubtail_sample_input sample;
    hubtail_status status = cli_begin_with_sample(call, table, &sample);
    if (status == HUBTAIL_OK && options.growth.edges_per_node && !options.growth_model)
        status = cli_usage_error(&call->err, "--edges-per-node needs --growth-model");
    if (status == HUBTAIL_OK && sample.options.kind == HUBTAIL_SAMPLE_BINS)
        return fit_bins(call, sample, &options);
    if (status == HUBTAIL_OK)
        status = cli_read_sample(call, &sample);
    if (status == HUBTAIL_OK)
        status = print_fit(call, &sample, &options);
    hubtail_histogram_free(sample.histogram);
    return status;
}
