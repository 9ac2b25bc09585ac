/* The loop over a survey's networks. It makes each one's row of the report, since a row is what the
 * journal keeps. */
#include <stdatomic.h>
#include <stdlib.h>

#include "analyses/survey/arrays.h"
#include "analyses/survey/files/journal.h"
#include "analyses/survey/options.h"
#include "analyses/survey/report/report.h"
#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "render/json.h"

typedef struct {
    const hubtail_survey_item *items;
    size_t count;
    const hubtail_survey_files_options *options;
    const hubtail_run *run;
    const hubtail_report *report;
    hubtail_journal *journal;
    char *settings;     /* all but the file that a row depends on */
    char *old_settings; /* the same as 0.1.0 wrote them; NULL if the journal is empty */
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

static hubtail_status survey_input(const hubtail_network_input *input,
                                   const hubtail_survey_options *options, const hubtail_run *run,
                                   json_t *row, hubtail_error *err)
{
    hubtail_survey *survey = NULL;
    hubtail_status status = hubtail_survey_network(&input->network, options, run, &survey, err);
    if (status == HUBTAIL_OK) {
        hubtail_describe_survey(row, input, survey);
        hubtail_describe_survey_verdict(row, survey);
    }
    hubtail_survey_free(survey);
    return status;
}

static hubtail_status survey_file(const hubtail_survey_item *item,
                                  const hubtail_survey_files_options *options,
                                  const hubtail_run *run, json_t *row, hubtail_error *err)
{
    hubtail_network_input input = {0};
    hubtail_network_options read = options->read;
    read.dialect.frame = item->frame;
    hubtail_status status = hubtail_read_network(item->path, &read, run, &input, err);
    if (status == HUBTAIL_OK)
        status = survey_input(&input, &options->survey, run, row, err);
    hubtail_network_input_clear(&input);
    return status;
}

static hubtail_status survey_arrays(const hubtail_network_arrays *arrays,
                                    const hubtail_survey_files_options *options,
                                    const hubtail_run *run, json_t *row, hubtail_error *err)
{
    hubtail_numbered_network numbered;
    hubtail_status status = hubtail_number_network(arrays, run, &numbered, err);
    hubtail_network_input input = {numbered.network, .format = HUBTAIL_NUM_NETWORK_FORMATS};
    bool asked = arrays->bipartite || options->read.modes == HUBTAIL_TWO_MODES;
    if (input.network.sides)
        input.bipartite_by = asked ? HUBTAIL_BIPARTITE_BY_OPTION : HUBTAIL_BIPARTITE_BY_FORMAT;
    if (status == HUBTAIL_OK)
        status = survey_input(&input, &options->survey, run, row, err);
    hubtail_numbered_network_free(&numbered);
    return status;
}

/* The reader's messages name the file already. */
static hubtail_status survey_item(const hubtail_survey_item *item,
                                  const hubtail_survey_files_options *options,
                                  const hubtail_run *run, json_t *row, hubtail_error *err)
{
    hubtail_status status = item->arrays ? survey_arrays(item->arrays, options, run, row, err)
                                         : survey_file(item, options, run, row, err);
    if (status == HUBTAIL_OK)
        return status;
    hubtail_error named;
    hubtail_set_message(&named, "%s: %-s", item->path, err->marked);
    hubtail_describe_failed_survey(row, item->arrays ? &named : err);
    return status;
}

static hubtail_status print_row(FILE *stream, const void *row, G_GNUC_UNUSED hubtail_error *err)
{
    hubtail_print_json_line(stream, row);
    return HUBTAIL_OK;
}

static hubtail_status record(file_loop *loop, const char *key, const json_t *row,
                             hubtail_error *err)
{
    char *text = NULL;
    hubtail_status status = hubtail_report_check(loop->report, err);
    if (status == HUBTAIL_OK)
        status = hubtail_print_to_memory(print_row, row, &text, &(size_t){0}, err);
    if (status == HUBTAIL_OK)
        status = hubtail_journal_add(loop->journal, key, text, err);
    free(text);
    return status;
}

static hubtail_status look_up(const file_loop *loop, const char *settings, const char *path,
                              const hubtail_run *run, char **key, json_t **row, hubtail_error *err)
{
    hubtail_status status = hubtail_journal_key(settings, path, run, key, err);
    const char *known = *key ? hubtail_journal_find(loop->journal, *key) : NULL;
    *row = known ? hubtail_parse_json(known) : NULL;
    return status;
}

/* Columns named like user and item, or citing and cited, meant nothing to 0.1.0. So its row holds
 * only if the file is still read as the row says. It then takes the members that rows now have. */
static bool renew_row(json_t *row, const hubtail_network_input *input)
{
    json_auto_t *old = json_incref(hubtail_get(row, "input"));
    json_t *now = hubtail_put(row, "input", json_object());
    hubtail_describe_survey_input(now, input);
    json_object_del(row, "strict_category");
    json_object_set(old, "bipartite_by", hubtail_get(now, "bipartite_by"));
    return json_equal(old, now);
}

/* Fails only if cancelled: a file that cannot be read says why when it is surveyed. */
static hubtail_status look_up_old(const file_loop *loop, const char *path, const hubtail_run *run,
                                  json_t **row, hubtail_error *err)
{
    g_autofree char *key = NULL;
    hubtail_status status = look_up(loop, loop->old_settings, path, run, &key, row, err);
    if (!*row)
        return status;
    hubtail_network_input input = {0};
    status = hubtail_read_network(path, &loop->options->read, run, &input, err);
    if (status != HUBTAIL_OK || !renew_row(*row, &input))
        json_decref(g_steal_pointer(row));
    hubtail_network_input_clear(&input);
    return status == HUBTAIL_ECANCELLED ? status : HUBTAIL_OK;
}

/* A failure is not recorded: its cause may have gone by the next run. */
static hubtail_status make_row(void *context, unsigned worker, uint64_t index, hubtail_error *err)
{
    file_loop *loop = context;
    const hubtail_survey_item *item = &loop->items[index];
    const hubtail_run run = run_for(loop, worker, index);
    if (loop->count > 1 && !run.progress(loop, NULL, 0, 0))
        return hubtail_fail(err, HUBTAIL_ECANCELLED, "cancelled");
    g_autofree char *key = NULL;
    json_t *kept = NULL;
    if (loop->journal && !item->arrays && !item->frame &&
        look_up(loop, loop->settings, item->path, &run, &key, &kept, err) != HUBTAIL_OK)
        return HUBTAIL_ECANCELLED;
    bool due = key && !kept;
    if (due && loop->old_settings && look_up_old(loop, item->path, &run, &kept, err) != HUBTAIL_OK)
        return HUBTAIL_ECANCELLED;
    hubtail_status status =
        kept ? hubtail_restore_survey_row(&kept, item->path, &run, err) : HUBTAIL_OK;
    if (status != HUBTAIL_OK)
        return status;
    json_t *row = loop->rows[index] = kept ? kept : hubtail_survey_row_new(item->path);
    status = kept ? HUBTAIL_OK : survey_item(item, loop->options, &run, row, err);
    loop->resumed += kept != NULL;
    loop->done++;
    if (status == HUBTAIL_OK && due)
        return record(loop, key, row, err);
    return status == HUBTAIL_ECANCELLED ? status : HUBTAIL_OK;
}

static hubtail_status open_journal(file_loop *loop, hubtail_error *err)
{
    const char *path = loop->options->journal;
    for (size_t i = 0; i < loop->count; i++) {
        if (!hubtail_is_listed(path, (const char *[]){loop->items[i].path, NULL}))
            continue;
        g_autofree char *name = g_utf8_make_valid(path, -1);
        return hubtail_fail(err, HUBTAIL_EINVAL,
                            "the journal %s is also an input: name another file with --resume",
                            name);
    }
    hubtail_status status = hubtail_journal_open(path, &loop->journal, err);
    if (status == HUBTAIL_OK)
        status = hubtail_describe_survey_settings(loop->options, false, &loop->settings, err);
    if (status == HUBTAIL_OK && !hubtail_journal_is_empty(loop->journal))
        status = hubtail_describe_survey_settings(loop->options, true, &loop->old_settings, err);
    return status;
}

static hubtail_status no_memory(size_t count, hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to list %zu networks", count);
}

static hubtail_status gather_rows(file_loop *loop, json_t *networks, hubtail_error *err)
{
    loop->rows = hubtail_allocate_zeros(loop->count, sizeof(json_t *));
    if (!loop->rows)
        return no_memory(loop->count, err);
    loop->progress =
        (hubtail_progress){.run = loop->run, .stage = "surveying", .total = loop->count};
    unsigned workers = hubtail_num_workers(loop->run, loop->count);
    /* The calling thread goes on listening for a cancel once it has no network left. */
    const hubtail_run watch = {.progress = show_files, .user = loop};
    hubtail_status status = hubtail_parallel_for(loop->count > 1 ? &watch : NULL, NULL, loop->count,
                                                 workers, make_row, loop, err);
    for (size_t i = 0; i < loop->count; i++)
        if (loop->rows[i])
            json_array_append_new(networks, loop->rows[i]);
    free(loop->rows);
    return status;
}

static hubtail_status require_a_result(const json_t *networks, hubtail_error *err)
{
    size_t count = json_array_size(networks);
    for (size_t i = 0; i < count; i++)
        if (!json_marked_value(hubtail_get(json_array_get(networks, i), "error")))
            return HUBTAIL_OK;
    if (!count)
        return hubtail_fail(err, HUBTAIL_EDATA, "there is no file to survey");
    return hubtail_fail(err, HUBTAIL_EDATA, "%s%-s",
                        count > 1 ? "no file could be surveyed; the first: " : "",
                        json_marked_value(hubtail_get(json_array_get(networks, 0), "error")));
}

hubtail_status hubtail_survey_items(const hubtail_survey_item *items, size_t count,
                                    const hubtail_survey_files_options *options,
                                    const hubtail_run *run, hubtail_report **report,
                                    size_t *resumed, hubtail_error *err)
{
    hubtail_survey_options settled;
    hubtail_status status = hubtail_survey_settle(&options->survey, &settled, err);
    hubtail_report *made = hubtail_survey_report_new(options);
    file_loop loop = {
        .items = items, .count = count, .options = options, .run = run, .report = made};
    if (status == HUBTAIL_OK && options->journal)
        status = open_journal(&loop, err);
    if (status == HUBTAIL_OK)
        status = gather_rows(&loop, hubtail_get(made->tree, "networks"), err);
    if (status == HUBTAIL_OK)
        status = hubtail_report_check(made, err);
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
    free(loop.old_settings);
    return status;
}

hubtail_status hubtail_survey_files(const char *const *files,
                                    const hubtail_survey_files_options *options,
                                    const hubtail_run *run, hubtail_report **report,
                                    size_t *resumed, hubtail_error *err)
{
    size_t count = g_strv_length((char **)files);
    g_autofree hubtail_survey_item *items = hubtail_allocate(count, sizeof *items);
    if (!items)
        return no_memory(count, err);
    for (size_t i = 0; i < count; i++)
        items[i] = (hubtail_survey_item){.path = files[i]};
    return hubtail_survey_items(items, count, options, run, report, resumed, err);
}
