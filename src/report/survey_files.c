/* The loop over a survey's files. It makes each file's row of the report, since a row is what the
 * journal keeps. */
#include <stdatomic.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/parallel.h"
#include "io/journal.h"
#include "report/survey.h"
#include "survey/options.h"

typedef struct {
    const char *const *files;
    size_t count;
    const hubtail_survey_files_options *options;
    const hubtail_run *run;
    hubtail_journal *journal;
    char *settings; /* all but the file that a row depends on */
    json_t **rows;
    hubtail_progress progress;
    atomic_size_t done, resumed;
    atomic_bool cancelled;
} file_loop;

static bool keep_going(void *user, G_GNUC_UNUSED const char *stage, G_GNUC_UNUSED uint64_t done,
                       G_GNUC_UNUSED uint64_t total)
{
    const file_loop *loop = user;
    return !loop->cancelled;
}

/* For the calling thread: whatever a file's stage, the user sees how many files are done. */
static bool show_files(void *user, const char *stage, uint64_t done, uint64_t total)
{
    file_loop *loop = user;
    if (hubtail_progress_report(&loop->progress, loop->done, NULL) != HUBTAIL_OK)
        loop->cancelled = true;
    return keep_going(user, stage, done, total);
}

/* The last files, and so all of a few, share out the threads that no file is left for. */
static hubtail_run run_for(file_loop *loop, unsigned worker, size_t index)
{
    if (loop->count == 1 && loop->run)
        return *loop->run;
    size_t threads = hubtail_num_threads(loop->run), left = loop->count - index;
    return (hubtail_run){(threads + left - 1) / left, worker ? keep_going : show_files, loop};
}

static hubtail_status survey_file(const char *path, const hubtail_survey_files_options *options,
                                  const hubtail_run *run, json_t *row, hubtail_error *err)
{
    hubtail_network_input input = {0};
    hubtail_survey *survey = NULL;
    hubtail_status status = hubtail_read_network(path, &options->read, run, &input, err);
    if (status == HUBTAIL_OK)
        status = hubtail_survey_network(&input.network, &options->survey, run, &survey, err);
    if (status == HUBTAIL_OK)
        hubtail_describe_survey(row, &input, survey);
    else
        hubtail_describe_failed_survey(row, err->message);
    hubtail_survey_free(survey);
    hubtail_network_input_clear(&input);
    return status;
}

/* jansson writes a number with 17 digits, so it reads back the same. */
static hubtail_status record(file_loop *loop, const char *key, const json_t *row,
                             hubtail_error *err)
{
    char *text = json_dumps(row, JSON_COMPACT);
    hubtail_status status = text ? hubtail_journal_add(loop->journal, key, text, err)
                                 : hubtail_fail(err, HUBTAIL_ENOMEM, "no memory for the journal");
    free(text);
    return status;
}

/* A failure is not recorded: its cause may have gone by the next run. */
static hubtail_status make_row(void *context, unsigned worker, uint64_t index, hubtail_error *err)
{
    file_loop *loop = context;
    const char *path = loop->files[index];
    const hubtail_run run = run_for(loop, worker, index);
    if (loop->count > 1 && !run.progress(loop, NULL, 0, 0))
        return hubtail_fail(err, HUBTAIL_ECANCELLED, "cancelled");
    g_autofree char *key = loop->journal ? hubtail_journal_key(loop->settings, path) : NULL;
    const char *known = key ? hubtail_journal_find(loop->journal, key) : NULL;
    json_t *kept = known ? json_loads(known, 0, NULL) : NULL;
    json_t *row = loop->rows[index] = kept ? kept : json_object();
    hubtail_put_string(row, "file", path);
    hubtail_status status = kept ? HUBTAIL_OK : survey_file(path, loop->options, &run, row, err);
    loop->resumed += kept != NULL;
    loop->done++;
    if (status == HUBTAIL_OK && key && !kept)
        return record(loop, key, row, err);
    return status == HUBTAIL_ECANCELLED ? status : HUBTAIL_OK;
}

static hubtail_status open_journal(file_loop *loop, const hubtail_report *empty, hubtail_error *err)
{
    const char *path = loop->options->journal;
    if (hubtail_is_listed(path, loop->files)) {
        g_autofree char *name = g_utf8_make_valid(path, -1);
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the journal %s is also an input: name another file with --resume",
                            name);
    }
    hubtail_status status = hubtail_report_string(empty, HUBTAIL_FORMAT_JSON, &loop->settings, err);
    return status == HUBTAIL_OK ? hubtail_journal_open(path, &loop->journal, err) : status;
}

static hubtail_status gather_rows(file_loop *loop, json_t *networks, hubtail_error *err)
{
    loop->rows = g_new0(json_t *, loop->count);
    loop->progress =
        (hubtail_progress){.run = loop->run, .stage = "surveying", .total = loop->count};
    unsigned workers = hubtail_num_workers(loop->run, loop->count);
    hubtail_status status =
        hubtail_parallel_for(NULL, NULL, loop->count, workers, make_row, loop, err);
    for (size_t i = 0; i < loop->count && loop->rows; i++)
        if (loop->rows[i])
            json_array_append_new(networks, loop->rows[i]);
    g_free(loop->rows);
    return status;
}

static hubtail_status require_a_result(const json_t *networks, hubtail_error *err)
{
    size_t count = json_array_size(networks);
    for (size_t i = 0; i < count; i++)
        if (!hubtail_has(json_array_get(networks, i), "error"))
            return HUBTAIL_OK;
    if (!count)
        return hubtail_fail(err, HUBTAIL_EDATA, "there is no file to survey");
    return hubtail_fail(err, HUBTAIL_EDATA, "%s%s",
                        count > 1 ? "no file could be surveyed; the first: " : "",
                        json_string_value(hubtail_get(json_array_get(networks, 0), "error")));
}

hubtail_status hubtail_survey_files(const char *const *files,
                                    const hubtail_survey_files_options *options,
                                    const hubtail_run *run, hubtail_report **report,
                                    size_t *resumed, hubtail_error *err)
{
    hubtail_survey_options settled;
    hubtail_status status = hubtail_survey_settle(&options->survey, &settled, err);
    file_loop loop = {
        .files = files, .count = g_strv_length((char **)files), .options = options, .run = run};
    hubtail_report *made = hubtail_survey_report_new(options);
    if (status == HUBTAIL_OK && options->journal)
        status = open_journal(&loop, made, err);
    if (status == HUBTAIL_OK)
        status = gather_rows(&loop, hubtail_get(made->tree, "networks"), err);
    if (status == HUBTAIL_OK)
        status = require_a_result(hubtail_get(made->tree, "networks"), err);
    if (status == HUBTAIL_OK) {
        hubtail_summarize_survey(made);
        *resumed = loop.resumed;
        *report = g_steal_pointer(&made);
    }
    hubtail_report_free(made);
    hubtail_journal_close(loop.journal);
    free(loop.settings);
    return status;
}
