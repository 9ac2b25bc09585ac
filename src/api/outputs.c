#include "api/outputs.h"

#include "io/write/file_name.h"

static const char STANDARD_ERROR[] = "/dev/stderr";

typedef struct {
    hubtail_output *each[HUBTAIL_MAX_OUTPUTS];
} output_list;

/* Some are NULL. */
static output_list outputs_of(const hubtail_call *call)
{
    return (output_list){{call->html, call->plot, call->extra, call->rows, call->summary}};
}

const char *hubtail_call_draft(const hubtail_call *call, size_t index)
{
    const output_list all = outputs_of(call);
    for (size_t i = 0; i < HUBTAIL_MAX_OUTPUTS; i++) {
        const char *draft = all.each[i] ? hubtail_output_draft(all.each[i]) : NULL;
        if (draft && index-- == 0)
            return draft;
    }
    return NULL;
}

static bool same(const hubtail_output *a, const hubtail_output *b)
{
    return a && b && a != b && hubtail_output_same(a, b);
}

static hubtail_status open_output(hubtail_call *call, const char *path, hubtail_output **output)
{
    hubtail_output_free(g_steal_pointer(output));
    hubtail_status status =
        hubtail_output_open(path, (const char *const *)call->inputs->pdata, output, call->err);
    if (same(*output, call->html) || same(*output, call->plot))
        return hubtail_call_refuse(call, "the %s needs a file of its own",
                                   same(*output, call->html) ? "report" : "plot");
    return status;
}

static hubtail_status refuse_two_tables(hubtail_call *call)
{
    return hubtail_call_refuse(call, "two tables cannot both go to '%s'", call->extra_path);
}

/* The extension keeps `--report a.csv b.csv` from replacing data. */
static hubtail_status open_html(hubtail_call *call, const char *path)
{
    if (!hubtail_has_extension(path, ".html") && !hubtail_has_extension(path, ".htm"))
        return hubtail_call_refuse(call, "a report's name must end in .html, unlike '%s'", path);
    return open_output(call, path, &call->html);
}

static hubtail_status open_plot(hubtail_call *call, const char *path)
{
    hubtail_status status = hubtail_image_format_of(path, &call->plot_format, call->err);
    return status == HUBTAIL_OK ? open_output(call, path, &call->plot) : status;
}

static hubtail_status open_tables(hubtail_call *call)
{
    hubtail_status status = HUBTAIL_OK;
    if (call->output_use == HUBTAIL_OUTPUT_STREAM ||
        (call->output_use == HUBTAIL_OUTPUT_ROWS && call->output_path))
        status = open_output(call, call->output_path, &call->rows);
    if (status == HUBTAIL_OK && call->extra_path)
        status = open_output(call, call->extra_path, &call->extra);
    return status == HUBTAIL_OK && same(call->rows, call->extra) ? refuse_two_tables(call) : status;
}

/* Where a table has taken its place, the report moves to standard error. */
static hubtail_status open_summary(hubtail_call *call)
{
    bool aside = call->output_use == HUBTAIL_OUTPUT_STREAM && !call->json;
    const char *path = aside ? STANDARD_ERROR : call->rows ? NULL : call->output_path;
    hubtail_status status = open_output(call, path, &call->summary);
    if (status != HUBTAIL_OK ||
        !(same(call->summary, call->rows) || same(call->summary, call->extra)))
        return status;
    return call->output_use == HUBTAIL_OUTPUT_TABLE_REPORT
               ? refuse_two_tables(call)
               : open_output(call, STANDARD_ERROR, &call->summary);
}

hubtail_status hubtail_open_outputs(hubtail_call *call)
{
    g_ptr_array_add(call->inputs, NULL);
    hubtail_status status = call->html_path ? open_html(call, call->html_path) : HUBTAIL_OK;
    if (status == HUBTAIL_OK && call->plot_path)
        status = open_plot(call, call->plot_path);
    if (status == HUBTAIL_OK)
        status = open_tables(call);
    return status == HUBTAIL_OK && (call->command_line || (call->output_path && !call->rows))
               ? open_summary(call)
               : status;
}

static hubtail_status with_each(hubtail_call *call,
                                hubtail_status act(hubtail_output *, hubtail_error *))
{
    const output_list all = outputs_of(call);
    hubtail_status status = HUBTAIL_OK;
    for (size_t i = 0; i < HUBTAIL_MAX_OUTPUTS && status == HUBTAIL_OK; i++)
        if (all.each[i])
            status = act(all.each[i], call->err);
    return status;
}

hubtail_status hubtail_flush_outputs(hubtail_call *call)
{
    return with_each(call, hubtail_output_flush);
}

hubtail_status hubtail_commit_outputs(hubtail_call *call)
{
    return with_each(call, hubtail_output_commit);
}

void hubtail_free_outputs(hubtail_call *call)
{
    const output_list all = outputs_of(call);
    for (size_t i = 0; i < HUBTAIL_MAX_OUTPUTS; i++)
        hubtail_output_free(all.each[i]);
    call->html = call->plot = call->extra = call->rows = call->summary = NULL;
}
