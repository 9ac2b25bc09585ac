/* `survey`: its options, and its steps from files and folders to a report. */
#include <stdlib.h>

#include <hubtail/survey_files.h>

#include "api/data.h"
#include "api/shared_options.h"
#include "core/memory.h"
#include "io/write/file_name.h"

typedef struct {
    hubtail_call call;
    hubtail_survey_files_options options;
    GPtrArray *lists; /* of the files that each run of paths stands for */
    hubtail_survey_item *items;
    size_t num_items, capacity;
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

static void free_list(void *files)
{
    hubtail_file_list_free(files);
}

static void init(void *context)
{
    survey_job *job = context;
    hubtail_survey_options_init(&job->options.survey);
    job->lists = g_ptr_array_new_with_free_func(free_list);
}

static hubtail_status add_item(survey_job *job, hubtail_survey_item item)
{
    if (!hubtail_reserve(&job->items, &job->capacity, job->num_items + 1, sizeof item))
        return hubtail_fail(job->call.err, HUBTAIL_ENOMEM, "no memory to list %zu networks",
                            job->num_items + 1);
    job->items[job->num_items++] = item;
    return HUBTAIL_OK;
}

static hubtail_status add_files(survey_job *job, const char *const *paths, size_t count)
{
    g_autofree const char **listed = g_new0(const char *, count + 1);
    memcpy(listed, paths, count * sizeof *paths);
    char **files = NULL;
    hubtail_status status = hubtail_list_files(listed, &files, job->call.err);
    g_ptr_array_add(job->lists, files);
    for (char **file = files; status == HUBTAIL_OK && *file; file++) {
        g_ptr_array_add(job->call.inputs, *file);
        status = add_item(job, (hubtail_survey_item){.path = *file});
    }
    return status;
}

static hubtail_status add_network(survey_job *job, const hubtail_data *data)
{
    hubtail_call *call = &job->call;
    const hubtail_network_options *read = &job->options.read;
    const hubtail_edge_array *ends = &data->ends;
    if (job->options.journal)
        return hubtail_call_refuse(call, "--resume is for files, and a network here is in memory");
    if (data->kind != HUBTAIL_DATA_TABLE && !ends->first)
        return hubtail_fail(call->err, HUBTAIL_EDATA, "%s: a survey takes networks and paths",
                            data->name);
    if (!ends->first)
        return add_item(job, (hubtail_survey_item){.path = data->name, .frame = &data->frame});
    hubtail_network_arrays *arrays = hubtail_call_scratch(call, 1, sizeof *arrays);
    if (!arrays)
        return HUBTAIL_ENOMEM;
    bool split = read->modes == HUBTAIL_TWO_MODES && !data->sides;
    *arrays =
        (hubtail_network_arrays){.network = {.nodes = split ? 0 : data->nodes,
                                             .edges = ends->edges,
                                             .weights = data->weights,
                                             .layers = data->layers,
                                             .num_layers = data->num_layers,
                                             .layer_names = data->layer_names,
                                             .sides = data->sides},
                                 .ids = {ends->first, (const char *)ends->first + ends->strides[1]},
                                 .strides = {ends->strides[0], ends->strides[0]},
                                 .id_bytes = ends->id_bytes,
                                 .bipartite = split};
    hubtail_status status =
        hubtail_data_directed(call, data, read->direction, &arrays->network.directed);
    return status == HUBTAIL_OK
               ? add_item(job, (hubtail_survey_item){.path = data->name, .arrays = arrays})
               : status;
}

static hubtail_status list_networks(survey_job *job)
{
    const GPtrArray *data = job->call.data;
    hubtail_status status = HUBTAIL_OK;
    for (size_t first = 0, next; first < data->len && status == HUBTAIL_OK; first = next) {
        for (next = first + 1; next < data->len && !data->pdata[first] && !data->pdata[next];)
            next++;
        status = data->pdata[first] ? add_network(job, data->pdata[first])
                                    : add_files(job, job->call.paths + first, next - first);
    }
    return status;
}

/* The output takes the CSV, or else the JSON that was asked for, unless its name says otherwise. */
static hubtail_status prepare(void *context)
{
    survey_job *job = context;
    hubtail_call *call = &job->call;
    if (call->output_path && (!call->json || hubtail_has_extension(call->output_path, ".csv")))
        call->output_use = HUBTAIL_OUTPUT_ROWS;
    return list_networks(job);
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
        status = hubtail_survey_items(job->items, job->num_items, &job->options, &call->run,
                                      &call->report, &resumed, call->err);
    if (status != HUBTAIL_OK)
        return status;
    if (job->options.journal)
        g_ptr_array_insert(call->inputs, 0, (char *)job->options.journal);
    if (resumed && !call->quiet)
        hubtail_call_say(call, "took %zu of %zu results from the journal", resumed, job->num_items);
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
    g_ptr_array_unref(job->lists);
    free(job->items);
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
     {HUBTAIL_NO_NODE_OPTION, FIELD(read.dialect)},
     {HUBTAIL_DIALECT_OPTIONS, FIELD(read.dialect)},
     {OPTIONS}},
    .init = init,
    .prepare = prepare,
    .run = run,
    .add_figures = add_figures,
    .clear = clear,
};
