/* Arrow's arrays as a frame. It keeps them, and its chunks point into their buffers. */
#include "io/table/arrow.h"

#include <errno.h>
#include <glib.h>
#include <hubtail/frame.h>
#include <stdlib.h>

#include "core/error.h"
#include "core/memory.h"
#include "core/parallel.h"
#include "io/table/frame_chunk.h"

#define SECONDS ((int64_t)HUBTAIL_SECONDS_A_DAY)
enum { MOST_DECIMAL_DIGITS = 38 };

typedef struct {
    hubtail_frame frame; /* first, so that its address is ours */
    struct ArrowSchema schema;
    struct ArrowArray *arrays; /* one for each batch of rows */
    size_t count, capacity;
    hubtail_frame_column *columns;
    hubtail_chunk_list *lists;
    hubtail_chunk *chunks; /* for each column, its chunks and then their dictionaries */
} arrow_frame;

/* By the start of the format. For times, `ticks_a_day` is 0 where the next letter is the unit. */
static const struct {
    char format[4];
    hubtail_chunk_type type;
    unsigned bytes;
    int64_t ticks_a_day;
} LAYOUTS[] = {
    {"c", HUBTAIL_CHUNK_SIGNED, 1, 0},      {"C", HUBTAIL_CHUNK_UNSIGNED, 1, 0},
    {"s", HUBTAIL_CHUNK_SIGNED, 2, 0},      {"S", HUBTAIL_CHUNK_UNSIGNED, 2, 0},
    {"i", HUBTAIL_CHUNK_SIGNED, 4, 0},      {"I", HUBTAIL_CHUNK_UNSIGNED, 4, 0},
    {"l", HUBTAIL_CHUNK_SIGNED, 8, 0},      {"L", HUBTAIL_CHUNK_UNSIGNED, 8, 0},
    {"e", HUBTAIL_CHUNK_FLOATS, 2, 0},      {"f", HUBTAIL_CHUNK_FLOATS, 4, 0},
    {"g", HUBTAIL_CHUNK_FLOATS, 8, 0},      {"b", HUBTAIL_CHUNK_BITS, 0, 0},
    {"u", HUBTAIL_CHUNK_TEXTS, 4, 0},       {"U", HUBTAIL_CHUNK_TEXTS, 8, 0},
    {"z", HUBTAIL_CHUNK_TEXTS, 4, 0},       {"Z", HUBTAIL_CHUNK_TEXTS, 8, 0},
    {"vu", HUBTAIL_CHUNK_VIEWS, 16, 0},     {"vz", HUBTAIL_CHUNK_VIEWS, 16, 0},
    {"tdD", HUBTAIL_CHUNK_DATES, 4, 1},     {"tdm", HUBTAIL_CHUNK_DATES, 8, 1000 * SECONDS},
    {"ts", HUBTAIL_CHUNK_DATES, 8, 0},      {"tD", HUBTAIL_CHUNK_DURATIONS, 8, 0},
    {"tts", HUBTAIL_CHUNK_CLOCKS, 4, 0},    {"ttm", HUBTAIL_CHUNK_CLOCKS, 4, 0},
    {"tt", HUBTAIL_CHUNK_CLOCKS, 8, 0},     {"n", HUBTAIL_CHUNK_NULLS, 0, 0},
    {"_pl", HUBTAIL_CHUNK_DECIMALS, 16, 0}, /* Polars' integers of 128 bits */
};

static hubtail_chunk unreadable(const char *format)
{
    const char *what = g_str_has_prefix(format, "+s")   ? "a struct"
                       : g_str_has_prefix(format, "+m") ? "a map"
                       : g_str_has_prefix(format, "+u") ? "a union"
                       : g_str_has_prefix(format, "+r") ? "a run-end encoded value"
                       : *format == '+'                 ? "a list"
                       : *format == 'w'                 ? "a fixed number of bytes"
                       : *format == 'd'                 ? "a decimal of an unusual size or scale"
                       : g_str_has_prefix(format, "ti") ? "a calendar interval"
                                                        : "a value of an unknown type";
    return (hubtail_chunk){HUBTAIL_CHUNK_UNREADABLE, .text = what};
}

/* "d:DIGITS,SCALE", and perhaps ",BITS". */
static hubtail_chunk decimal_layout(const char *format)
{
    char *end = strchr(format, ',');
    long scale = end ? strtol(end + 1, &end, 10) : -1;
    long bits = end && *end == ',' ? strtol(end + 1, NULL, 10) : 128;
    if (scale < 0 || scale > MOST_DECIMAL_DIGITS || (bits != 32 && bits != 64 && bits != 128))
        return unreadable(format);
    return (hubtail_chunk){HUBTAIL_CHUNK_DECIMALS, .bytes = bits / 8, .scale = (int)scale};
}

static int64_t ticks_a_day(char unit)
{
    int64_t ticks = SECONDS;
    for (const char *known = "smun"; *known; known++, ticks *= 1000)
        if (*known == unit)
            return ticks;
    return 0;
}

/* A timestamp is in UTC whatever zone its format names. */
static hubtail_chunk layout_of(const char *format)
{
    if (*format == 'd')
        return decimal_layout(format);
    for (size_t i = 0; i < G_N_ELEMENTS(LAYOUTS); i++) {
        if (!g_str_has_prefix(format, LAYOUTS[i].format))
            continue;
        hubtail_chunk chunk = {LAYOUTS[i].type, .bytes = LAYOUTS[i].bytes,
                               .ticks_a_day = LAYOUTS[i].ticks_a_day};
        if (*format == 't' && !chunk.ticks_a_day && !(chunk.ticks_a_day = ticks_a_day(format[2])))
            break;
        if (*format == '_' && strcmp(format, "_pli128") != 0)
            break;
        return chunk;
    }
    return unreadable(format);
}

static hubtail_bits presence(const struct ArrowArray *array, uint64_t first)
{
    bool given = array->null_count != 0 && array->n_buffers > 0;
    return (hubtail_bits){given ? array->buffers[0] : NULL, first};
}

/* Of `rows` values after the first `skipped`. Returns false if the array cannot hold them. */
static bool point_into(const char *format, const struct ArrowArray *array, int64_t skipped,
                       int64_t rows, hubtail_chunk *chunk)
{
    if (!array || array->offset < 0 || rows < 0 || array->length - skipped < rows)
        return false;
    *chunk = layout_of(format);
    chunk->rows = rows;
    if (chunk->type == HUBTAIL_CHUNK_NULLS || rows == 0)
        return true;
    uint64_t first = array->offset + skipped;
    if (!g_str_has_prefix(format, "+u")) /* whose first buffer is something else */
        chunk->present[0] = presence(array, first);
    if (chunk->type == HUBTAIL_CHUNK_UNREADABLE)
        return true;
    if (array->n_buffers < (chunk->type >= HUBTAIL_CHUNK_TEXTS ? 3 : 2) || !array->buffers[1])
        return false;
    chunk->stride = chunk->bytes;
    chunk->values = (const char *)array->buffers[1] + first * chunk->bytes;
    chunk->bits = (hubtail_bits){array->buffers[1], first};
    if (chunk->type == HUBTAIL_CHUNK_TEXTS)
        chunk->text = array->buffers[2] ? array->buffers[2] : "";
    chunk->buffers = array->buffers + 2;
    chunk->buffer_sizes = array->buffers[array->n_buffers - 1];
    return true;
}

static bool is_table(const arrow_frame *f)
{
    return strcmp(f->schema.format, "+s") == 0;
}

static bool make_chunk(const arrow_frame *f, const struct ArrowArray *batch, size_t column,
                       hubtail_chunk *chunk, hubtail_chunk *dictionary)
{
    bool table = is_table(f);
    if (table && (batch->n_children != f->schema.n_children || batch->offset < 0))
        return false;
    const struct ArrowSchema *field = table ? f->schema.children[column] : &f->schema;
    const struct ArrowArray *array = table ? batch->children[column] : batch;
    if (!point_into(field->format, array, table ? batch->offset : 0, batch->length, chunk))
        return false;
    if (table)
        chunk->present[1] = presence(batch, batch->offset);
    if (!field->dictionary)
        return true;
    chunk->dictionary = dictionary;
    const char *format = field->dictionary->dictionary ? "?" : field->dictionary->format;
    return chunk->type <= HUBTAIL_CHUNK_UNSIGNED && array->dictionary &&
           point_into(format, array->dictionary, 0, array->dictionary->length, dictionary);
}

static hubtail_status no_memory(hubtail_error *err)
{
    return hubtail_fail(err, HUBTAIL_ENOMEM, "no memory to take a table from Arrow");
}

static hubtail_status make_columns(arrow_frame *f, hubtail_error *err)
{
    size_t width = f->frame.width = is_table(f) ? f->schema.n_children : 1;
    f->frame.columns = f->columns = hubtail_allocate_zeros(width + 1, sizeof *f->columns);
    f->lists = hubtail_allocate_zeros(width + 1, sizeof *f->lists);
    f->chunks = hubtail_allocate_zeros(2 * width * f->count + 1, sizeof *f->chunks);
    if (!f->columns || !f->lists || !f->chunks)
        return no_memory(err);
    for (size_t i = 0; i < width; i++) {
        hubtail_chunk *chunks = f->chunks + 2 * i * f->count;
        for (size_t k = 0; k < f->count; k++)
            if (!make_chunk(f, &f->arrays[k], i, &chunks[k], &chunks[f->count + k]))
                return hubtail_fail(err, HUBTAIL_EINVAL,
                                    "column %zu of the Arrow table does not fit its type", i + 1);
        const char *name = is_table(f) ? f->schema.children[i]->name : NULL;
        f->lists[i] = (hubtail_chunk_list){f->frame.rows, chunks};
        f->columns[i] = (hubtail_frame_column){.name = is_table(f) && !name ? "" : name,
                                               .kind = HUBTAIL_FRAME_ARROW,
                                               .values = &f->lists[i]};
    }
    return HUBTAIL_OK;
}

/* Moves the array into the frame, unless it is empty or memory runs out. */
static hubtail_status keep(arrow_frame *f, struct ArrowArray *array, hubtail_error *err)
{
    if (array->length == 0)
        return HUBTAIL_OK;
    if (!hubtail_reserve(&f->arrays, &f->capacity, f->count + 1, sizeof *f->arrays))
        return no_memory(err);
    f->frame.rows += array->length;
    f->arrays[f->count++] = *array;
    array->release = NULL;
    return HUBTAIL_OK;
}

#define RELEASE(object)                                                                            \
    do {                                                                                           \
        if ((object)->release)                                                                     \
            (object)->release(object);                                                             \
    } while (0)

static hubtail_status stream_status(struct ArrowArrayStream *stream, int code, hubtail_error *err)
{
    if (code == 0)
        return HUBTAIL_OK;
    const char *cause = stream->get_last_error(stream);
    return hubtail_fail(err, code == ENOMEM ? HUBTAIL_ENOMEM : HUBTAIL_EIO,
                        "cannot read the Arrow stream: %s", cause ? cause : strerror(code));
}

static hubtail_status drain(struct ArrowArrayStream *stream, const hubtail_run *run, arrow_frame *f,
                            hubtail_error *err)
{
    hubtail_progress progress = {.run = run, .stage = "reading"};
    struct ArrowSchema schema;
    hubtail_status status = stream_status(stream, stream->get_schema(stream, &schema), err);
    if (status == HUBTAIL_OK)
        f->schema = schema;
    while (status == HUBTAIL_OK) {
        struct ArrowArray array = {0};
        status = stream_status(stream, stream->get_next(stream, &array), err);
        if (status != HUBTAIL_OK || !array.release)
            break;
        status = keep(f, &array, err);
        RELEASE(&array);
        if (status == HUBTAIL_OK)
            status = hubtail_progress_report(&progress, f->frame.rows, err);
    }
    return status;
}

static hubtail_status hand_over(arrow_frame *f, hubtail_status status, hubtail_frame **frame,
                                hubtail_error *err)
{
    if (status == HUBTAIL_OK)
        status = make_columns(f, err);
    if (status == HUBTAIL_OK)
        *frame = &f->frame;
    else
        hubtail_frame_free((hubtail_frame *)f);
    return status;
}

static hubtail_status start(bool released, arrow_frame **f, hubtail_error *err)
{
    *f = released ? NULL : calloc(1, sizeof **f);
    if (released)
        return hubtail_fail(err, HUBTAIL_EINVAL, "the Arrow data have been released already");
    return *f ? HUBTAIL_OK : no_memory(err);
}

hubtail_status hubtail_frame_of_arrow_stream(struct ArrowArrayStream *stream,
                                             const hubtail_run *run, hubtail_frame **frame,
                                             hubtail_error *err)
{
    arrow_frame *f;
    hubtail_status status = start(!stream->release, &f, err);
    if (status == HUBTAIL_OK)
        status = drain(stream, run, f, err);
    RELEASE(stream);
    return hand_over(f, status, frame, err);
}

hubtail_status hubtail_frame_of_arrow_array(struct ArrowSchema *schema, struct ArrowArray *array,
                                            hubtail_frame **frame, hubtail_error *err)
{
    arrow_frame *f;
    hubtail_status status = start(!schema->release || !array->release, &f, err);
    if (status == HUBTAIL_OK) {
        f->schema = *schema;
        schema->release = NULL;
        status = keep(f, array, err);
    }
    RELEASE(array);
    RELEASE(schema);
    return hand_over(f, status, frame, err);
}

void hubtail_frame_free(hubtail_frame *frame)
{
    arrow_frame *f = (arrow_frame *)frame;
    if (!f)
        return;
    for (size_t i = 0; i < f->count; i++)
        RELEASE(&f->arrays[i]);
    RELEASE(&f->schema);
    free(f->arrays);
    free(f->columns);
    free(f->lists);
    free(f->chunks);
    free(f);
}
