/* `fit`: its options, and its steps from a file to a report. */
#include "api/option_values.h"
#include "api/sample_input.h"
#include "api/shared_options.h"
#include "data/noise.h"

typedef struct {
    hubtail_call call;
    hubtail_sample_input sample;
    hubtail_bins *bins;
    hubtail_fit_options options;
    hubtail_resampled_fits resampled;
    hubtail_fit_result result;
} fit_job;

#define FIELD(member) offsetof(fit_job, options.member)

static hubtail_status parse_rivals(const hubtail_option *option, const char *text, void *field,
                                   hubtail_error *err)
{
    int place = hubtail_place_of_word("none|all", text);
    for (size_t family = option->first; family < HUBTAIL_NUM_FAMILIES; family++)
        ((bool *)field)[family] = place == 1;
    return place >= 0 ? HUBTAIL_OK : hubtail_store_words(option, text, field, err);
}

static hubtail_status parse_family(const hubtail_option *option, const char *text, void *field,
                                   hubtail_error *err)
{
    if (hubtail_place_of_word(option->words, text) < 0)
        return hubtail_refuse_value(option, option->words, text, err);
    hubtail_family *family = field;
    for (*family = 0; g_ascii_strcasecmp(text, hubtail_family_name(*family)) != 0;)
        ++*family;
    return HUBTAIL_OK;
}

static const hubtail_option OPTIONS[] = {
    {"discrete", HUBTAIL_OPTION_SWITCH, FIELD(power_law.support), NULL, "Fit integers",
     .more = "For bins it also says how their edges are read, which affects both analyses.",
     .otherwise = "if all values are", .opposite = "continuous",
     .opposite_help = "Fit real numbers"},
    {"xmin", HUBTAIL_OPTION_RANGE, FIELD(power_law.xmin), "X|LOW:HIGH",
     "Start the tail here, or limit the search for its start",
     .more = "One number need not occur in the data, and on integers it is rounded up. A range may "
             "leave out either end: with a lower end alone, the values under it are just left out.",
     .otherwise = "searched for"},
    {"xmax", HUBTAIL_OPTION_NUMBER, FIELD(power_law.xmax), "X", "End the tail here",
     .more = "Each law is normalised on the range, so its exponent may be 1 or less. Larger values "
             "still count in n."},
    {"ks", HUBTAIL_OPTION_WORD, FIELD(power_law.ks), NULL,
     "The form of the Kolmogorov-Smirnov distance",
     .more = "`sup` is the true supremum. `rank` is the form used in published continuous fits, "
             "and is for continuous fits only.",
     .initial = "sup", .words = "sup|rank"},
    {"binning", HUBTAIL_OPTION_WORD, FIELD(binning), NULL,
     "How the lognormal and Weibull are made discrete",
     .more = "An integer k gets their mass on [k - 1/2, k + 1/2) with `round`, and on [k, k + 1) "
             "with `floor`.",
     .initial = "round", .words = "round|floor"},
    {"replicates", HUBTAIL_OPTION_COUNT, FIELD(replicates), "N",
     "Samples for the classic p-value; 0 skips it",
     .more = "There may be up to 1e9. The law of {family} takes 400, unless a number is given.",
     .otherwise = "2500"},
    {"resamples", HUBTAIL_OPTION_COUNT, FIELD(resamples), "N",
     "Samples for the classic intervals; 0 skips them",
     .more = "There may be up to 1e9. The law of {family} takes 200, unless a number is given.",
     .otherwise = "1000"},
    {"compare", HUBTAIL_OPTION_WORDS, FIELD(compare), "LIST|none",
     "The classic alternatives, such as lognormal,cutoff", .more = "`none` skips them.",
     .initial = "all", .words = "exponential|lognormal|weibull|cutoff|poisson|yule",
     .first = HUBTAIL_POWER_LAW + 1, .parse = parse_rivals},
    {"family", HUBTAIL_OPTION_WORD, FIELD(family), NULL, "Also fit this law as the main model",
     .more = "It gets its own xmin, intervals, p-value, rivals and verdict. It cannot be fitted to "
             "bins, and `yule` needs integers.",
     .words = "cutoff|lognormal|weibull|exponential|yule", .parse = parse_family},
    {"tail-index", HUBTAIL_OPTION_FLAG, FIELD(tail_index), NULL,
     "Also give the Hill, moments and kernel estimates",
     .more = "They are other estimates of the exponent, and come with the class of tail that they "
             "show."},
    {"growth-model", HUBTAIL_OPTION_FLAG, FIELD(growth_model), NULL,
     "Also estimate the alpha of growth from all degrees"},
    {"edges-per-node", HUBTAIL_OPTION_COUNT, FIELD(growth.edges_per_node), "M",
     "Edges of each new node, in the growth model", .otherwise = "the least degree", .least = 1,
     .needs = "growth-model"},
    {0},
};

static void init(void *job)
{
    hubtail_fit_options_init(&((fit_job *)job)->options);
}

static hubtail_status run(void *context)
{
    fit_job *job = context;
    hubtail_call *call = &job->call;
    hubtail_fit_options *options = &job->options;
    hubtail_sample_input *sample = &job->sample;
    hubtail_status status =
        sample->options.kind == HUBTAIL_SAMPLE_BINS
            ? hubtail_call_bins(call, options->power_law.support, sample, &job->bins)
            : hubtail_call_sample(call, sample);
    if (status != HUBTAIL_OK)
        return status;
    double *limits[] = {&options->power_law.xmin.low, &options->power_law.xmin.high,
                        &options->power_law.xmax};
    for (size_t i = 0; !job->bins && i < G_N_ELEMENTS(limits); i++)
        *limits[i] = hubtail_threshold_without_noise(sample->histogram, *limits[i]);
    options->seed = call->seed;
    options->resampled = &job->resampled;
    options->growth.undirected =
        sample->info.kind == HUBTAIL_SAMPLE_EDGES && sample->info.degree != HUBTAIL_DEGREE_IN;
    if (hubtail_call_has(call, "replicates"))
        options->family_replicates = options->replicates;
    if (hubtail_call_has(call, "resamples"))
        options->family_resamples = options->resamples;
    if (!job->bins)
        status = hubtail_call_spread(call, sample->histogram, options, (void **)&options->drawn);
    if (status != HUBTAIL_OK)
        return status;
    status = job->bins
                 ? hubtail_fit_bins(job->bins, options, &call->run, &job->result, call->err)
                 : hubtail_fit(sample->histogram, options, &call->run, &job->result, call->err);
    if (status == HUBTAIL_OK)
        call->report = hubtail_fit_report(sample, options, &job->result);
    return status;
}

static hubtail_status add_figures(void *context)
{
    fit_job *job = context;
    return hubtail_fit_figures(job->call.report, &job->sample, &job->options, &job->result,
                               &job->call.run, job->call.err);
}

static void clear(void *context)
{
    fit_job *job = context;
    if (job->bins)
        hubtail_bins_free(job->bins);
    else
        hubtail_histogram_free(job->sample.histogram);
}

const hubtail_analysis_class hubtail_fit_class = {
    {"fit", "FILE", "Is this tail a power law, and does anything fit better?",
     "hubtail fit edges.csv --directed --degree in", "ccdf, density, scan-ks, scan-exponent, hill",
     .more = "It fits a shifted power law to the tail of a sample, and gives a verdict in words "
             "and an exponent with its interval. It also makes the classic analysis of Clauset, "
             "Shalizi and Newman: a pure power law, tested by bootstrap and compared with six "
             "other families. Where the two differ, it says why."},
    sizeof(fit_job),
    {HUBTAIL_SAMPLE_GROUPS(offsetof(fit_job, sample.options)), {OPTIONS}},
    .init = init,
    .run = run,
    .add_figures = add_figures,
    .clear = clear,
};
