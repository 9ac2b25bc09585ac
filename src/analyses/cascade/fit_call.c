/* `cascade fit`: its options, and its steps from a file to a report. */
#include <hubtail/cascade_fit_report.h>

#include "analyses/cascade/options.h"

typedef struct {
    hubtail_call call;
    hubtail_cascade_read_options read;
    hubtail_cascade_input input;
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
     .otherwise = "the smallest seen", .least = 1},
    {"censor-at", HUBTAIL_OPTION_COUNT, FIELD(censor_at), "N",
     "Read this size or more as 'at least N'", .least = 1},
    {"contacts", HUBTAIL_OPTION_COUNT, FIELD(contacts), "D",
     "Fit a sampling rate, with D contacts a case", .least = 1},
    {"finished", HUBTAIL_OPTION_FLAG, FIELD(finished), NULL,
     "No case in the trees will infect any more"},
    {"traced", HUBTAIL_OPTION_FLAG, FIELD(traced), NULL,
     "Every listed case's infectees were traced"},
    {"last-generation", HUBTAIL_OPTION_COUNT, FIELD(last_generation), "G",
     "Tracing stopped there; the roots are generation 0", .least = 1},
    {"serial-interval", HUBTAIL_OPTION_TEXT, FIELD(serial_interval), NULL,
     "The delays' law; add :MEAN,SD to fix it", .words = "gamma|lognormal|weibull|normal",
     .parse = parse_delays},
    {"detection", HUBTAIL_OPTION_TEXT, FIELD(detection), NULL,
     "How cases were seen; add :P for the chance", .words = "complete|independent|sentinel",
     .parse = parse_detection},
    {"identical", HUBTAIL_OPTION_NUMBER, FIELD(identical), "Q",
     "The chance of passing a sequence on unchanged", .positive = true},
    {"fix-r", HUBTAIL_OPTION_NUMBER, FIELD(fixed_R), "X", "Hold R at this value", .positive = true},
    {"fix-k", HUBTAIL_OPTION_NUMBER, FIELD(fixed_k), "X", "Hold k at this value, which may be inf",
     .positive = true},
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
    hubtail_cascade_input *input = &job->input;
    job->options.seed = call->seed;
    job->read.fit = &job->options;
    job->read.keep_labels = call->rows != NULL;
    hubtail_status status =
        hubtail_read_cascades(call->paths[0], &job->read, &call->run, input, call->err);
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
    return hubtail_cascade_fit_figures(job->call.report, &job->input, &job->options, &job->result,
                                       &job->call.run, job->call.err);
}

static void clear(void *job)
{
    hubtail_cascade_input_clear(&((cascade_fit_job *)job)->input);
}

const hubtail_analysis_class hubtail_cascade_fit_class = {
    {"cascade fit", "FILE", "How does this spread, allowing for what was seen?",
     "hubtail cascade fit pairs.csv --min-size 2 -o trees.csv",
     "offspring, sizes, serial_interval, region, largest_tree"},
    sizeof(cascade_fit_job),
    {HUBTAIL_CASCADE_GROUPS(offsetof(cascade_fit_job, read)),
     {OPTIONS},
     {HUBTAIL_TREE_ROWS_OPTION}},
    .init = init,
    .run = run,
    .add_figures = add_figures,
    .clear = clear,
};
