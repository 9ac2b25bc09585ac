/* `cascade fit`: its options, and its steps from a file to a report. */
#include <hubtail/cascade_fit_report.h>

#include "analyses/cascade/input.h"
#include "analyses/cascade/options.h"

typedef struct {
    hubtail_call call;
    hubtail_given_cascades given;
    hubtail_cascade_fit_options options;
    hubtail_cascade_fit_result result;
} cascade_fit_job;

#define FIELD(member) offsetof(cascade_fit_job, options.member)

static hubtail_status parse_delays(G_GNUC_UNUSED const hubtail_option *option, const char *text,
                                   void *field, hubtail_error *err)
{
    return hubtail_read_serial_interval(text, field, err);
}

static hubtail_status parse_detection(G_GNUC_UNUSED const hubtail_option *option, const char *text,
                                      void *field, hubtail_error *err)
{
    return hubtail_read_detection(text, field, err);
}

static const hubtail_option OPTIONS[] = {
    {"min-size", HUBTAIL_OPTION_COUNT, FIELD(min_size), "N", "Smaller cascades went unseen",
     .more = "A value above the smallest seen is an error. Without it, the fit tests whether small "
             "cascades are too few, and allows for that.",
     .otherwise = "the smallest seen", .least = 1},
    {"censor-at", HUBTAIL_OPTION_COUNT, FIELD(censor_at), "N",
     "Read this size or more as 'at least N'",
     .more = "Of such a cascade, the fit uses only that it got that far. It is for trees, sizes "
             "and lengths.",
     .least = 1},
    {"contacts", HUBTAIL_OPTION_COUNT, FIELD(contacts), "D",
     "Also fit a sampling rate, given this many contacts a case",
     .more = "This is the model of partial observation, for trees and offspring counts.",
     .least = 1},
    {"finished", HUBTAIL_OPTION_FLAG, FIELD(finished), NULL,
     "No case in the trees will infect any more",
     .more = "Any dates then serve only for the serial interval."},
    {"traced", HUBTAIL_OPTION_FLAG, FIELD(traced), NULL,
     "Every listed case's infectees were traced",
     .more = "Giving {unlinked} says so too, even with 0."},
    {"last-generation", HUBTAIL_OPTION_COUNT, FIELD(last_generation), "G",
     "Tracing stopped at this generation", .more = "The roots are generation 0.", .least = 1},
    {"serial-interval", HUBTAIL_OPTION_TEXT, FIELD(serial_interval), "LAW[:MEAN,SD]",
     "The delays' law: gamma, lognormal, weibull or normal",
     .more = "A delay is from a case's onset to its child's. Its mean and standard deviation are "
             "fitted, unless they follow as in `gamma:5.8,4.4`. They are in days for dates, and "
             "otherwise in the unit of the times.",
     .otherwise = "chosen from the data", .words = "gamma|lognormal|weibull|normal",
     .parse = parse_delays},
    {"detection", HUBTAIL_OPTION_TEXT, FIELD(detection), "KIND[:P]",
     "How cases were seen: complete, independent or sentinel",
     .more = "It is for clusters. With `independent:P`, each case is seen with chance P. With "
             "`sentinel:P`, one case "
             "that is seen reveals its whole cluster. P may be written as `0.1`, `174/1646` or "
             "`10%`. Without it, P is taken from a column named p or detection, or else fitted.",
     .words = "complete|independent|sentinel", .parse = parse_detection},
    {"identical", HUBTAIL_OPTION_NUMBER, FIELD(identical), "Q",
     "The chance of passing a sequence on unchanged",
     .more = "It is for clusters of identical sequences.", .positive = true},
    {"fix-r", HUBTAIL_OPTION_NUMBER, FIELD(fixed_R), "X", "Hold R at this value, and fit k",
     .positive = true},
    {"fix-k", HUBTAIL_OPTION_NUMBER, FIELD(fixed_k), "X", "Hold k at this value, and fit R",
     .more = "A k of `inf` is the Poisson law.", .positive = true},
    {0},
};

static void init(void *context)
{
    cascade_fit_job *job = context;
    hubtail_cascade_fit_options_init(&job->options);
    job->call.output_use = HUBTAIL_OUTPUT_ROWS;
}

static hubtail_status run(void *context)
{
    cascade_fit_job *job = context;
    hubtail_call *call = &job->call;
    hubtail_cascade_input *input = &job->given.input;
    job->options.seed = call->seed;
    job->given.read.fit = &job->options;
    hubtail_status status = hubtail_call_cascades(call, &job->given);
    if (status != HUBTAIL_OK)
        return status;
    job->options.traced |= input->cascades->forest && hubtail_call_has(call, "unlinked");
    status =
        hubtail_cascade_fit(input->cascades, &job->options, &call->run, &job->result, call->err);
    if (status == HUBTAIL_OK && call->rows)
        status = hubtail_write_tree_table(input, call->rows, call->err);
    if (status == HUBTAIL_OK)
        call->report = hubtail_cascade_fit_report(input, &job->options, &job->result);
    return status;
}

static hubtail_status add_figures(void *context)
{
    cascade_fit_job *job = context;
    return hubtail_cascade_fit_figures(job->call.report, &job->given.input, &job->options,
                                       &job->result, &job->call.run, job->call.err);
}

static hubtail_status column(void *context, const char *table, size_t index,
                             hubtail_result_column *made)
{
    cascade_fit_job *job = context;
    return hubtail_given_cascades_column(&job->call, &job->given, table, index, made);
}

static void clear(void *job)
{
    hubtail_given_cascades_clear(&((cascade_fit_job *)job)->given);
}

const hubtail_analysis_class hubtail_cascade_fit_class = {
    {"cascade fit", "FILE", "How does this spread, allowing for what was seen?",
     "hubtail cascade fit pairs.csv --min-size 2 -o trees.csv",
     "offspring, sizes, serial_interval, region, largest_tree",
     .more = "It estimates the offspring law of observed cascades, allowing for which cascades got "
             "observed."},
    sizeof(cascade_fit_job),
    {HUBTAIL_CASCADE_GROUPS(offsetof(cascade_fit_job, given.read)),
     {OPTIONS},
     {HUBTAIL_TREE_ROWS_OPTION}},
    .init = init,
    .run = run,
    .add_figures = add_figures,
    .column = column,
    .clear = clear,
};
