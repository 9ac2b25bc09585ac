/* Which inputs of a call are in memory, and what goes with them. */
#include <inttypes.h>

#include "api/call_options.h"
#include "api/data.h"
#include "api/option_values.h"
#include "core/memory.h"

#define DIALECT "header|separator|decimal|encoding|member|sheet|no-node"

static bool is_whole(const hubtail_data *data)
{
    size_t bytes = data->ends.id_bytes;
    if (data->ends.first)
        return data->kind >= HUBTAIL_DATA_PAIRS && (bytes == 4 || bytes == 8) &&
               (data->ends.strides[0] || data->ends.edges < 2);
    return data->kind == HUBTAIL_DATA_TABLE ||
           data->frame.width == (data->kind == HUBTAIL_DATA_VALUES ? 1 : 2);
}

static hubtail_status set_option(hubtail_call *call, const char *name, const hubtail_data *data,
                                 hubtail_error *err)
{
    hubtail_status status = hubtail_call_set(call, name, data->name, err);
    if (status != HUBTAIL_OK)
        return status;
    hubtail_given_option *given = given_at(call, call->given->len - 1);
    given->data = g_memdup2(data, sizeof *data);
    given->data->name = given->text;
    hubtail_option_type type = given->option->type;
    if (type == HUBTAIL_OPTION_INPUT ||
        (type == HUBTAIL_OPTION_COLUMN && data->kind == HUBTAIL_DATA_VALUES))
        return HUBTAIL_OK;
    call->stage = HUBTAIL_CALL_FAILED;
    return hubtail_fail(err, HUBTAIL_EINVAL, "--%-s takes no such data", name);
}

hubtail_status hubtail_call_add_data(hubtail_call *call, const char *option,
                                     const hubtail_data *data, hubtail_error *err)
{
    if (!data->name || !is_whole(data))
        return hubtail_fail(err, HUBTAIL_EINVAL, "the data lack a name, or the form of their kind");
    guint files = call->inputs->len;
    hubtail_status status =
        option ? set_option(call, option, data, err) : hubtail_call_add_path(call, data->name, err);
    g_ptr_array_set_size(call->inputs, (gint)files);
    if (status != HUBTAIL_OK || option)
        return status;
    guint place = call->operands->len - 1;
    hubtail_data *copy = call->data->pdata[place] = g_memdup2(data, sizeof *data);
    copy->name = call->operands->pdata[place];
    return HUBTAIL_OK;
}

const hubtail_data *hubtail_call_data(const hubtail_call *call, const char *option)
{
    if (!option)
        return call->data->len ? call->data->pdata[0] : NULL;
    const hubtail_data *data = NULL;
    const hubtail_given_option *given;
    for (size_t i = 0; (given = given_at(call, i)); i++)
        if (strcmp(given->option->name, option) == 0)
            data = given->data;
    return data;
}

const char *hubtail_call_input_name(const hubtail_call *call)
{
    return strcmp(call->paths[0], "-") == 0 ? "standard input" : call->paths[0];
}

hubtail_status hubtail_call_forbid(hubtail_call *call, const char *options, const char *what)
{
    const hubtail_given_option *given;
    for (size_t i = 0; (given = given_at(call, i)); i++)
        if (hubtail_place_of_word(options, given->option->name) >= 0)
            return hubtail_call_refuse(call, "--%-s does not go with %s", given->name, what);
    return HUBTAIL_OK;
}

hubtail_status hubtail_call_forbid_reading(hubtail_call *call, const char *allowed,
                                           const char *what)
{
    const hubtail_given_option *given;
    for (size_t i = 0; (given = given_at(call, i)); i++) {
        bool column = given->option->type == HUBTAIL_OPTION_COLUMN;
        if ((column || hubtail_place_of_word(DIALECT, given->option->name) >= 0) &&
            hubtail_place_of_word(allowed, given->option->name) < 0)
            return hubtail_call_refuse(call, "--%-s is for a file or a data frame, not for %s",
                                       given->name, what);
    }
    return HUBTAIL_OK;
}

hubtail_status hubtail_call_need_array(hubtail_call *call, const char *options, const char *what)
{
    const hubtail_given_option *given;
    for (size_t i = 0; (given = given_at(call, i)); i++)
        if (!given->data && hubtail_place_of_word(options, given->option->name) >= 0)
            return hubtail_call_refuse(call, "beside %s, --%-s must be an array, not '%s'", what,
                                       given->name, given->text);
    return HUBTAIL_OK;
}

hubtail_status hubtail_data_directed(hubtail_call *call, const hubtail_data *data,
                                     hubtail_direction asked, bool *directed)
{
    *directed = (asked ? asked : data->direction) == HUBTAIL_DIRECTED;
    if (*directed && data->kind == HUBTAIL_DATA_GRAPH && data->direction != HUBTAIL_DIRECTED)
        return hubtail_call_refuse(call,
                                   "--directed, but the graph keeps no direction for its edges");
    return HUBTAIL_OK;
}

void *hubtail_call_scratch(hubtail_call *call, size_t count, size_t size)
{
    void *block = hubtail_allocate(count, size);
    if (block)
        g_ptr_array_add(call->scratch, block);
    else
        (void)hubtail_fail(call->err, HUBTAIL_ENOMEM, "no memory to convert %zu values", count);
    return block;
}

void hubtail_call_drop_scratch(hubtail_call *call)
{
    g_ptr_array_set_size(call->scratch, 0);
}

static bool is_beside(const hubtail_given_option *given)
{
    return given->data && given->option->type == HUBTAIL_OPTION_COLUMN;
}

/* Columns that have no names are named by their place from 0, once another has a name. */
static void name_columns(hubtail_call *call, hubtail_frame_column *columns, size_t width)
{
    for (size_t i = 0; columns[width - 1].name && i < width; i++)
        if (!columns[i].name) {
            char *name = g_strdup_printf("%zu", i);
            g_ptr_array_add(call->scratch, name);
            columns[i].name = name;
        }
}

static hubtail_status add_beside(hubtail_call *call, hubtail_frame *frame,
                                 hubtail_frame_column *columns)
{
    const hubtail_given_option *given;
    for (size_t i = 0; (given = given_at(call, i)); i++) {
        if (!is_beside(given))
            continue;
        if (given->data->frame.rows != frame->rows)
            return hubtail_fail(call->err, HUBTAIL_EDATA,
                                "--%-s and %s have different lengths: %" PRIu64 " and %" PRIu64,
                                given->name, call->paths[0], given->data->frame.rows, frame->rows);
        columns[frame->width] = given->data->frame.columns[0];
        columns[frame->width++].name = given->text;
    }
    if (frame->width)
        name_columns(call, columns, frame->width);
    return HUBTAIL_OK;
}

static hubtail_frame_column column_of_ends(const hubtail_edge_array *ends, size_t end)
{
    return (hubtail_frame_column){
        .kind = ends->is_unsigned ? HUBTAIL_FRAME_UNSIGNED : HUBTAIL_FRAME_INTEGERS,
        .values = (const char *)ends->first + (ptrdiff_t)end * ends->strides[1],
        .bytes = ends->id_bytes,
        .stride = ends->strides[0]};
}

hubtail_status hubtail_call_frame(hubtail_call *call, const char *const *names,
                                  hubtail_dialect *dialect)
{
    const hubtail_data *data = hubtail_call_data(call, NULL);
    for (size_t i = 0; !data && given_at(call, i); i++)
        if (is_beside(given_at(call, i)))
            return hubtail_call_refuse(call, "beside a file, --%-s must name one of its columns",
                                       given_at(call, i)->name);
    return data ? hubtail_data_frame(call, data, names, dialect) : HUBTAIL_OK;
}

hubtail_status hubtail_data_frame(hubtail_call *call, const hubtail_data *data,
                                  const char *const *names, hubtail_dialect *dialect)
{
    size_t width = data->ends.first ? 2 : data->frame.width;
    hubtail_frame_column *columns =
        hubtail_call_scratch(call, width + call->given->len, sizeof *columns);
    if (!columns)
        return HUBTAIL_ENOMEM;
    for (size_t i = 0; i < width; i++) {
        columns[i] = data->ends.first ? column_of_ends(&data->ends, i) : data->frame.columns[i];
        if (data->kind != HUBTAIL_DATA_TABLE)
            columns[i].name = names[i];
    }
    call->frame = data->frame;
    call->frame.rows = data->ends.first ? data->ends.edges : data->frame.rows;
    call->frame.width = width;
    call->frame.columns = columns;
    dialect->frame = &call->frame;
    return add_beside(call, &call->frame, columns);
}
