/* `degrees`: its options, and its steps from a file to a report. */
#include "api/sample_input.h"
#include "api/shared_options.h"

typedef struct {
    hubtail_call call;
    hubtail_sample_input sample;
    hubtail_degrees_options options;
    hubtail_degrees *degrees;
} degrees_job;

#define FIELD(member) offsetof(degrees_job, options.member)

static const hubtail_option OPTIONS[] = {
    {"ccdf", HUBTAIL_OPTION_FLAG, FIELD(ccdf), NULL, "Give the share at or above each degree",
     .more = "The columns are `degree,ccdf,poisson_ccdf`.", .command_only = true},
    {"log-bins", HUBTAIL_OPTION_COUNT, FIELD(log_bins), "N",
     "Give densities in up to this many bins of equal ratio",
     .more = "The columns are `low,high,centre,count,density,poisson_density`.",
     .most = HUBTAIL_MAX_BINS},
    {0},
};

/* Only the command's CSV is limited to one table. */
static hubtail_status prepare(void *context)
{
    degrees_job *job = context;
    hubtail_degrees_options *options = &job->options;
    bool asked = hubtail_call_has(&job->call, "log-bins");
    if (asked && !options->log_bins && job->call.command_line)
        return hubtail_call_refuse(
            &job->call, "--log-bins takes a whole number from 1 to %d, not '0'", HUBTAIL_MAX_BINS);
    if (job->call.json || !job->call.command_line)
        *options =
            (hubtail_degrees_options){true, asked ? options->log_bins : HUBTAIL_DEFAULT_BINS};
    else if (options->ccdf && options->log_bins)
        return hubtail_call_refuse(
            &job->call, "a CSV holds one table: give --ccdf or --log-bins, or --json for both");
    return HUBTAIL_OK;
}

static hubtail_status run(void *context)
{
    degrees_job *job = context;
    hubtail_call *call = &job->call;
    hubtail_sample_input *sample = &job->sample;
    hubtail_status status = hubtail_call_sample(call, sample);
    if (status == HUBTAIL_OK)
        status = hubtail_degrees_new(sample->histogram, &job->options, &call->run, &job->degrees,
                                     call->err);
    if (status == HUBTAIL_OK)
        call->report = hubtail_degrees_report(sample, &job->options, job->degrees);
    return status;
}

static hubtail_status add_figures(void *context)
{
    degrees_job *job = context;
    return hubtail_degrees_figures(job->call.report, &job->sample, &job->options, &job->call.run,
                                   job->call.err);
}

static void clear(void *context)
{
    degrees_job *job = context;
    hubtail_degrees_free(job->degrees);
    hubtail_histogram_free(job->sample.histogram);
}

const hubtail_analysis_class hubtail_degrees_class = {
    {"degrees", "FILE", "What is the degree distribution?",
     "hubtail degrees edges.csv --log-bins 20 -o density.csv", "ccdf, density",
     .more = "It gives the count of each degree or value. It can also give the CCDF and the "
             "log-binned density, beside the Poisson law of the same mean."},
    sizeof(degrees_job),
    {HUBTAIL_SAMPLE_GROUPS(offsetof(degrees_job, sample.options)), {OPTIONS}},
    .prepare = prepare,
    .run = run,
    .add_figures = add_figures,
    .clear = clear,
};
