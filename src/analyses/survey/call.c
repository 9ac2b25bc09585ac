/* `survey`: its options, and its steps from files and folders to a report. */
#include <hubtail/survey_files.h>

#include "api/shared_options.h"

typedef struct {
    hubtail_call call;
    hubtail_survey_files_options options;
    char **files;
    char *journal_beside;
} survey_job;

#define FIELD(member) offsetof(survey_job, options.member)

static const hubtail_option COLUMNS[] = {
    {"source", HUBTAIL_OPTION_COLUMN, FIELD(read.source), "COLUMN",
     "The column where an edge starts"},
    {"target", HUBTAIL_OPTION_COLUMN, FIELD(read.target), "COLUMN",
     "The column where an edge ends"},
    {"weight", HUBTAIL_OPTION_COLUMN, FIELD(read.weight), "COLUMN",
     "The column of the edges' weights", .more = "`none` passes over the weights that a file has.",
     .otherwise = "detected"},
    {"layer", HUBTAIL_OPTION_COLUMN, FIELD(read.layer), "COLUMN", "The column of the edges' layers",
     .more = "`none` passes over the layers that a file has.", .otherwise = "detected"},
    {0},
};

static const hubtail_option OPTIONS[] = {
    {"replicates", HUBTAIL_OPTION_COUNT, FIELD(survey.replicates), "N",
     "Samples for each p-value of the categories", .more = "The verdict needs none.",
     .initial = "1000"},
    {"projection-limit", HUBTAIL_OPTION_COUNT, FIELD(survey.projection_limit), "N",
     "The most steps to spend on one projection",
     .more = "Only a network with two kinds of node is projected.", .initial = "1e10"},
    {"resume", HUBTAIL_OPTION_OUTPUT, FIELD(journal), "FILE", "The journal of finished files",
     .more = "A file that is in it is not surveyed again.",
     .otherwise = "the output's name + .journal"},
    {0},
};

static void init(void *job)
{
    hubtail_survey_options_init(&((survey_job *)job)->options.survey);
}

/* The output takes the CSV, or else the JSON that was asked for, unless its name says otherwise. */
static hubtail_status prepare(void *context)
{
    survey_job *job = context;
    hubtail_call *call = &job->call;
    if (call->output_path && (!call->json || g_str_has_suffix(call->output_path, ".csv")))
        call->output_use = HUBTAIL_OUTPUT_ROWS;
    hubtail_status status = hubtail_list_files(call->paths, &job->files, call->err);
    for (char **file = job->files; file && *file; file++)
        g_ptr_array_add(call->inputs, *file);
    return status;
}

/* The journal may not exist yet, so its name is compared too. A path of NULL is standard output. */
static bool is_journal(const char *path, const char *journal)
{
    g_autofree char *output = g_canonicalize_filename(path ? path : "-", NULL);
    g_autofree char *kept = g_canonicalize_filename(journal, NULL);
    return g_str_equal(output, kept) || hubtail_is_listed(path, (const char *[]){journal, NULL});
}

static hubtail_status place_journal(survey_job *job)
{
    hubtail_call *call = &job->call;
    const char **journal = &job->options.journal;
    if (!*journal && call->output_path &&
        hubtail_output_draft(call->rows ? call->rows : call->summary))
        *journal = job->journal_beside = g_strconcat(call->output_path, ".journal", NULL);
    const char *const paths[] = {NULL, call->output_path, call->plot_path, call->html_path};
    for (size_t i = 0; *journal && i < G_N_ELEMENTS(paths); i++)
        if ((i ? paths[i] != NULL : call->command_line != NULL) && is_journal(paths[i], *journal))
            return hubtail_call_refuse(call, "the journal and the results cannot both go to '%s'",
                                       *journal);
    return HUBTAIL_OK;
}

static hubtail_status run(void *context)
{
    survey_job *job = context;
    hubtail_call *call = &job->call;
    size_t resumed = 0;
    job->options.survey.seed = call->seed;
    hubtail_status status = place_journal(job);
    if (status == HUBTAIL_OK)
        status = hubtail_survey_files((const char *const *)job->files, &job->options, &call->run,
                                      &call->report, &resumed, call->err);
    if (status != HUBTAIL_OK)
        return status;
    if (resumed && !call->quiet)
        hubtail_call_say(call, "took %zu of %u results from the journal", resumed,
                         g_strv_length(job->files));
    return call->rows ? hubtail_write_survey_table(call->report, call->rows, call->err) : status;
}

static hubtail_status add_figures(void *job)
{
    hubtail_call *call = job;
    return hubtail_survey_figures(call->report, &call->run, call->err);
}

static void clear(void *context)
{
    survey_job *job = context;
    hubtail_file_list_free(job->files);
    g_free(job->journal_beside);
}

const hubtail_analysis_class hubtail_survey_class = {
    {"survey", "PATH...", "Which of these networks are scale-free?",
     "hubtail survey . -o survey.csv", "verdicts, tail-exponents, categories, exponents",
     .more = "It gives each network, from files and folders, a verdict on a power-law tail and an "
             "exponent, and also the scale-free category of Broido and Clauset. A network that "
             "fails has the message in its row."},
    sizeof(survey_job),
    {{COLUMNS},
     {HUBTAIL_DIRECTED_OPTION, FIELD(read.direction)},
     {HUBTAIL_BIPARTITE_OPTION, FIELD(read.modes)},
     {HUBTAIL_DIALECT_OPTIONS, FIELD(read.dialect)},
     {OPTIONS}},
    .init = init,
    .prepare = prepare,
    .run = run,
    .add_figures = add_figures,
    .clear = clear,
};
