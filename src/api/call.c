/* A call's stages. One that fails ends the call, and only freeing it may follow. */
#include <limits.h>
#include <stdlib.h>

#include "api/call_options.h"
#include "api/command_line.h"
#include "api/data.h"
#include "api/outputs.h"
#include "core/memory.h"

static void clear_given(void *given)
{
    g_free(((hubtail_given_option *)given)->text);
    g_free(((hubtail_given_option *)given)->data);
}

hubtail_status hubtail_call_new(const char *analysis, hubtail_call **call, hubtail_error *err)
{
    const hubtail_analysis_class *found = hubtail_find_analysis(analysis);
    if (!found)
        return hubtail_fail(err, HUBTAIL_EINVAL, "there is no analysis '%s'", analysis);
    hubtail_call *made = calloc(1, found->job_size);
    if (!made)
        return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to start");
    made->analysis = found;
    made->given = g_array_new(FALSE, FALSE, sizeof(hubtail_given_option));
    g_array_set_clear_func(made->given, clear_given);
    made->inputs = g_ptr_array_new();
    made->operands = g_ptr_array_new_with_free_func(g_free);
    made->messages = g_ptr_array_new_with_free_func(g_free);
    made->warnings = g_ptr_array_new_with_free_func(g_free);
    made->data = g_ptr_array_new_with_free_func(g_free);
    made->scratch = g_ptr_array_new_with_free_func(free);
    if (found->init)
        found->init(made);
    *call = made;
    return HUBTAIL_OK;
}

static hubtail_status out_of_turn(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_EINVAL, "the call has failed, or its steps are out of order");
}

hubtail_status hubtail_call_add_path(hubtail_call *call, const char *path, hubtail_error *err)
{
    if (call->stage != HUBTAIL_CALL_NEW)
        return out_of_turn(err);
    char *copy = g_strdup(path);
    g_ptr_array_add(call->operands, copy);
    g_ptr_array_add(call->data, NULL);
    g_ptr_array_add(call->inputs, copy);
    return HUBTAIL_OK;
}

const char *hubtail_call_input(const hubtail_call *call, size_t index)
{
    return index < call->inputs->len ? call->inputs->pdata[index] : NULL;
}

void hubtail_call_set_spread(hubtail_call *call, hubtail_spread_fn *spread, void *user)
{
    call->spread = spread;
    call->spread_user = user;
}

hubtail_status hubtail_call_spread(hubtail_call *call, const void *model, const void *options,
                                   void **joined)
{
    return !call->spread || call->spread(call->spread_user, model, options, joined)
               ? HUBTAIL_OK
               : hubtail_fail(call->err, HUBTAIL_ECANCELLED, "cancelled");
}

void hubtail_call_set_command_line(hubtail_call *call, const char *const *words)
{
    g_strfreev(call->command_line);
    call->command_line = g_strdupv((char **)words);
}

void hubtail_call_set_spelling(hubtail_call *call, const hubtail_spelling *spelling)
{
    call->spelling = spelling;
}

static hubtail_status advance(hubtail_call *call, hubtail_status status)
{
    call->stage = status == HUBTAIL_OK ? call->stage + 1 : HUBTAIL_CALL_FAILED;
    return status;
}

hubtail_status hubtail_call_open(hubtail_call *call, hubtail_error *err)
{
    if (call->stage != HUBTAIL_CALL_NEW)
        return call->stage == HUBTAIL_CALL_OPEN ? HUBTAIL_OK : out_of_turn(err);
    call->err = err;
    g_ptr_array_add(call->operands, NULL);
    call->paths = (const char *const *)call->operands->pdata;
    hubtail_status status = hubtail_check_given(call);
    if (status == HUBTAIL_OK && call->analysis->prepare)
        status = call->analysis->prepare(call);
    return advance(call, status == HUBTAIL_OK ? hubtail_open_outputs(call) : status);
}

static void take_run(hubtail_call *call, const hubtail_run *run, hubtail_error *err)
{
    call->err = err;
    call->run = run ? *run : (hubtail_run){0};
    if (call->threads)
        call->run.threads = MIN(call->threads, UINT_MAX);
    if (call->quiet)
        call->run.progress = NULL;
}

hubtail_status hubtail_call_add_figures(hubtail_call *call, const hubtail_run *run,
                                        hubtail_error *err)
{
    if (!call->report)
        return out_of_turn(err);
    if (call->has_figures || !call->analysis->add_figures)
        return HUBTAIL_OK;
    take_run(call, run, err);
    hubtail_status status = call->analysis->add_figures(call);
    call->has_figures = status == HUBTAIL_OK;
    return status;
}

static hubtail_status illustrate(hubtail_call *call, const hubtail_run *run, hubtail_error *err)
{
    hubtail_status status = hubtail_call_add_figures(call, run, err);
    if (status == HUBTAIL_OK && call->plot)
        status = hubtail_report_plot(call->report, call->figure_names, call->plot_format,
                                     call->plot, err);
    if (status != HUBTAIL_OK || !call->html)
        return status;
    g_autofree char *command = hubtail_command_line(call);
    return hubtail_report_write_html(call->report, call->figure_names, command, call->html, err);
}

hubtail_status hubtail_call_run(hubtail_call *call, const hubtail_run *run, hubtail_error *err)
{
    hubtail_status status = hubtail_call_open(call, err);
    if (status != HUBTAIL_OK)
        return status;
    take_run(call, run, err);
    status = call->analysis->run(call);
    hubtail_call_drop_scratch(call);
    if (status == HUBTAIL_OK && hubtail_call_draws(call))
        status = illustrate(call, run, err);
    if (status == HUBTAIL_OK)
        hubtail_call_say_warnings(call, call->report);
    else
        hubtail_report_free(g_steal_pointer(&call->report));
    return advance(call, status);
}

const hubtail_report *hubtail_call_report(const hubtail_call *call)
{
    return call->report;
}

hubtail_status hubtail_call_column(hubtail_call *call, const char *table, size_t index,
                                   const hubtail_run *run, hubtail_result_column *column,
                                   hubtail_error *err)
{
    if (!call->report)
        return out_of_turn(err);
    take_run(call, run, err);
    hubtail_result_column made = {0};
    hubtail_status status =
        call->analysis->column ? call->analysis->column(call, table, index, &made) : HUBTAIL_OK;
    if (status == HUBTAIL_OK)
        *column = made;
    else
        free(made.values);
    return status;
}

hubtail_status hubtail_column_new(hubtail_call *call, const char *name, hubtail_cell_type type,
                                  size_t cells, const void *values, hubtail_result_column *column)
{
    size_t size = type == HUBTAIL_CELLS_INT32 ? sizeof(int32_t) : sizeof(int64_t);
    *column = (hubtail_result_column){name, type, hubtail_allocate(cells, size), cells * size};
    if (!column->values)
        return hubtail_fail(call->err, HUBTAIL_ENOMEM, "no memory for %zu numbers", cells);
    if (values)
        memcpy(column->values, values, column->bytes);
    return HUBTAIL_OK;
}

void hubtail_call_say(hubtail_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(call->messages, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void hubtail_call_say_warnings(hubtail_call *call, hubtail_report *report)
{
    if (call->spelling)
        hubtail_report_spell(report, call->spelling);
    const char *warning;
    for (size_t i = 0; !call->quiet && (warning = hubtail_report_warning(report, i)); i++) {
        hubtail_call_say(call, "warning: %s", warning);
        g_ptr_array_add(call->warnings, g_strdup(warning));
    }
}

const char *hubtail_call_warning(const hubtail_call *call, size_t index)
{
    return index < call->warnings->len ? call->warnings->pdata[index] : NULL;
}

const char *hubtail_call_message(const hubtail_call *call, size_t index)
{
    return index < call->messages->len ? call->messages->pdata[index] : NULL;
}

hubtail_status hubtail_call_flush(hubtail_call *call, hubtail_error *err)
{
    if (call->stage != HUBTAIL_CALL_RAN)
        return call->stage == HUBTAIL_CALL_FLUSHED ? HUBTAIL_OK : out_of_turn(err);
    call->err = err;
    hubtail_status status = HUBTAIL_OK;
    if (call->summary && !call->silent)
        status = hubtail_report_write(call->report,
                                      call->json ? HUBTAIL_FORMAT_JSON : HUBTAIL_FORMAT_TEXT,
                                      call->summary, err);
    return advance(call, status == HUBTAIL_OK ? hubtail_flush_outputs(call) : status);
}

hubtail_status hubtail_call_commit(hubtail_call *call, hubtail_error *err)
{
    hubtail_status status = hubtail_call_flush(call, err);
    if (status != HUBTAIL_OK)
        return status;
    call->err = err;
    status = hubtail_commit_outputs(call);
    hubtail_free_outputs(call);
    return advance(call, status);
}

void hubtail_call_free(hubtail_call *call)
{
    if (!call)
        return;
    hubtail_free_outputs(call);
    hubtail_report_free(call->report);
    if (call->analysis->clear)
        call->analysis->clear(call);
    g_array_unref(call->given);
    g_ptr_array_unref(call->inputs);
    g_ptr_array_unref(call->operands);
    g_ptr_array_unref(call->messages);
    g_ptr_array_unref(call->warnings);
    g_ptr_array_unref(call->data);
    g_ptr_array_unref(call->scratch);
    g_strfreev(call->command_line);
    free(call);
}
