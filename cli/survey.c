#include <hubtail/survey_files.h>

#include <stdio.h>

#include <glib.h>

#include "call.h"
#include "progress.h"

static hubtail_status begin(cli_call *call, hubtail_survey_files_options *options)
{
    hubtail_network_options *read = &options->read;
    const cli_option table[] = {
        {"source", cli_string, &read->source, "COLUMN", "Where an edge starts"},
        {"target", cli_string, &read->target, "COLUMN", "Where an edge ends"},
        {"weight", cli_string, &read->weight, "COLUMN", "An edge's weight, or none (detected)"},
        {"layer", cli_string, &read->layer, "COLUMN", "An edge's layer, or none (detected)"},
        CLI_MODES_OPTIONS(&read->modes),
        {"directed", cli_choice, &read->direction, NULL, "Edges have a direction",
         HUBTAIL_DIRECTED},
        {"undirected", cli_choice, &read->direction, NULL,
         "Edges have none, whatever the file says", HUBTAIL_UNDIRECTED},
        CLI_DIALECT_OPTIONS(&read->dialect),
        {"replicates", cli_count, &options->survey.replicates, "N", "For each p-value (1000)"},
        {"projection-limit", cli_count, &options->survey.projection_limit, "N",
         "Most steps to spend on a projection (1e10)"},
        {"resume", cli_string, &options->journal, "FILE",
         "Journal of finished files (the -o file's name + .journal)"},
        {0},
    };
    return cli_begin(call, table, NULL);
}

/* -o takes the CSV, or else the JSON that was asked for, unless its name says otherwise. */
static bool writes_csv(const cli_call *call)
{
    return call->output_path &&
           (call->format != HUBTAIL_FORMAT_JSON || g_str_has_suffix(call->output_path, ".csv"));
}

/* The path is NULL for standard output. */
static hubtail_status check_output(cli_call *call, const char *path, const char *const *files,
                                   const char *journal)
{
    if (hubtail_is_listed(path, files))
        return cli_usage_error(&call->err, "%s is also an input: write to another file",
                               path ? path : "standard output");
    if (!journal)
        return HUBTAIL_OK;
    g_autofree char *output = g_canonicalize_filename(path ? path : "-", NULL);
    g_autofree char *kept = g_canonicalize_filename(journal, NULL);
    if (g_str_equal(output, kept) || hubtail_is_listed(path, (const char *[]){journal, NULL}))
        return cli_usage_error(&call->err, "the journal and the results cannot both go to '%s'",
                               journal);
    return HUBTAIL_OK;
}

/* cli_begin() knew neither the files within folders nor the journal. */
static hubtail_status check_outputs(cli_call *call, const char *const *files, const char *journal)
{
    const char *const paths[] = {call->output_path, call->plot_path, call->html_path};
    hubtail_status status = check_output(call, NULL, files, journal);
    for (size_t i = 0; i < G_N_ELEMENTS(paths) && status == HUBTAIL_OK; i++)
        if (paths[i])
            status = check_output(call, paths[i], files, journal);
    return status;
}

static hubtail_status survey(cli_call *call, const char *const *files,
                             const hubtail_survey_files_options *options)
{
    hubtail_report *report;
    size_t resumed;
    hubtail_status status =
        hubtail_survey_files(files, options, &call->run, &report, &resumed, &call->err);
    if (status != HUBTAIL_OK)
        return status;
    cli_progress_clear();
    if (resumed && !call->quiet)
        fprintf(stderr, "hubtail: took %zu of %u results from the journal\n", resumed,
                g_strv_length((char **)files));
    if (call->rows)
        status = hubtail_write_survey_table(report, call->rows, &call->err);
    if (status == HUBTAIL_OK && cli_wants_figures(call))
        status = hubtail_survey_figures(report, &call->run, &call->err);
    return cli_print_after(call, report, status);
}

hubtail_status cli_survey(cli_call *call)
{
    hubtail_survey_files_options options = {0};
    hubtail_survey_options_init(&options.survey);
    hubtail_status status = begin(call, &options);
    if (status != HUBTAIL_OK)
        return status;
    options.survey.seed = call->seed;
    g_autofree char *beside = hubtail_output_draft(call->output)
                                  ? g_strconcat(call->output_path, ".journal", NULL)
                                  : NULL;
    if (!options.journal)
        options.journal = beside;
    char **files = NULL;
    status = hubtail_list_files((const char *const *)call->arguments.operands, &files, &call->err);
    if (status == HUBTAIL_OK)
        status = check_outputs(call, (const char *const *)files, options.journal);
    if (status == HUBTAIL_OK && writes_csv(call))
        status = cli_report_aside(call, NULL);
    if (status == HUBTAIL_OK)
        status = survey(call, (const char *const *)files, &options);
    hubtail_file_list_free(files);
    return status;
}
