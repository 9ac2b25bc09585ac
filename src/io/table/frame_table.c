#include "io/table/frame_table.h"

#include <glib.h>
#include <stdlib.h>

#include "core/memory.h"
#include "io/table/layout.h"

enum { BATCH_CELLS = 1 << 16, MAX_DECIMALS = 9, MARGIN = 8, TEXTS_A_POLL = 1 << 16 };

struct hubtail_text_copy {
    struct hubtail_text_copy *next;
    char text[];
};

static bool has_known_size(const hubtail_frame_column *column)
{
    bool integers = column->kind <= HUBTAIL_FRAME_UNSIGNED;
    return column->bytes == 0 || column->bytes == 8 || (column->bytes == 1 && integers) ||
           ((column->bytes == 2 || column->bytes == 4) && column->kind <= HUBTAIL_FRAME_DOUBLES);
}

static bool is_well_formed(const hubtail_frame *frame, const hubtail_frame_column *column)
{
    const hubtail_chunk_list *list = column->kind == HUBTAIL_FRAME_ARROW ? column->values : NULL;
    return (unsigned)column->kind <= HUBTAIL_FRAME_ARROW && column->decimals <= MAX_DECIMALS &&
           has_known_size(column) && !column->name == !frame->columns->name &&
           (column->values || !frame->rows) && (!list || list->rows == frame->rows);
}

static hubtail_chunk plain_chunk(const hubtail_frame_column *column, uint64_t rows)
{
    static const hubtail_chunk_type types[] = {HUBTAIL_CHUNK_SIGNED, HUBTAIL_CHUNK_UNSIGNED,
                                               HUBTAIL_CHUNK_FLOATS, HUBTAIL_CHUNK_DATES,
                                               HUBTAIL_CHUNK_TEXTS,  HUBTAIL_CHUNK_DURATIONS};
    hubtail_chunk chunk = {types[column->kind],
                           rows,
                           column->values,
                           column->bytes ? column->bytes : 8,
                           .missing = column->missing,
                           .ticks_a_day = HUBTAIL_SECONDS_A_DAY};
    chunk.stride = column->stride ? column->stride : (ptrdiff_t)chunk.bytes;
    for (unsigned i = 0; i < column->decimals; i++)
        chunk.ticks_a_day *= 10;
    return chunk;
}

static hubtail_status find_starts(hubtail_table *t, hubtail_frame_cursor *cursor,
                                  hubtail_error *err)
{
    hubtail_chunk *chunk = &cursor->plain;
    int64_t *starts = cursor->starts = hubtail_allocate(chunk->rows + 1, sizeof *starts);
    if (!starts)
        return hubtail_table_no_memory(t, err);
    chunk->text = chunk->values;
    chunk->values = (const char *)starts;
    chunk->stride = sizeof *starts;
    chunk->terminated = true;
    starts[0] = 0;
    hubtail_status status = HUBTAIL_OK;
    for (uint64_t row = 0; row < chunk->rows && status == HUBTAIL_OK; row++) {
        starts[row + 1] = starts[row] + (int64_t)strlen(chunk->text + starts[row]) + 1;
        if (row % TEXTS_A_POLL == 0)
            status = hubtail_progress_report(&t->frame->progress, 0, err);
    }
    return status;
}

hubtail_status hubtail_frame_open(hubtail_table *t, const hubtail_frame *frame, hubtail_error *err)
{
    if (frame->width == 0)
        return hubtail_table_fail(t, 0, err, "there are no columns");
    if (frame->width > HUBTAIL_MAX_COLUMNS)
        return hubtail_table_refuse(
            t, 0, err, "%zu columns are more than the limit of %d; give each value a row",
            frame->width, HUBTAIL_MAX_COLUMNS);
    for (size_t i = 0; i < frame->width; i++)
        if (!is_well_formed(frame, &frame->columns[i]))
            return hubtail_fail(
                err, HUBTAIL_EINVAL,
                "%s: a column is of no known kind or size, or lacks its values or its name",
                t->name);
    t->width = frame->width;
    t->separator = ',';
    t->decimal_mark = '.';
    t->max_rows = CLAMP(BATCH_CELLS / t->width, HUBTAIL_HEAD_ROWS, HUBTAIL_BATCH_ROWS);
    size_t cells = MIN(t->max_rows, frame->rows + 1) * t->width;
    t->cells = hubtail_allocate(cells, sizeof *t->cells);
    hubtail_frame_reader *r = t->frame = calloc(1, sizeof *r + t->width * sizeof *r->cursors);
    if (!r)
        return hubtail_table_no_memory(t, err);
    r->given = frame;
    r->progress = (hubtail_progress){.run = t->run, .stage = "reading", .total = frame->rows};
    r->rooms = hubtail_allocate_zeros(cells, sizeof *r->rooms);
    hubtail_status status = t->cells && r->rooms ? HUBTAIL_OK : hubtail_table_no_memory(t, err);
    for (size_t i = 0; i < t->width && status == HUBTAIL_OK; i++) {
        if (frame->columns[i].kind != HUBTAIL_FRAME_ARROW)
            r->cursors[i].plain = plain_chunk(&frame->columns[i], frame->rows);
        if (frame->columns[i].kind == HUBTAIL_FRAME_TEXTS)
            status = find_starts(t, &r->cursors[i], err);
    }
    return status;
}

/* Moves past the batch and `more` rows. At the end each cursor stays in its last chunk. */
static void move_on(hubtail_frame_reader *r, uint64_t more)
{
    uint64_t rows = r->count + more;
    r->row += rows;
    r->count = 0;
    for (hubtail_frame_cursor *at = r->cursors; at < r->cursors + r->given->width; at++) {
        at->has_cells = false;
        for (at->first += rows; r->row < r->given->rows && at->first >= at->chunk->rows;)
            at->first -= at->chunk++->rows;
    }
}

static void start_at(hubtail_frame_reader *r, uint64_t row)
{
    for (size_t i = 0; i < r->given->width; i++) {
        const hubtail_frame_column *column = &r->given->columns[i];
        bool listed = column->kind == HUBTAIL_FRAME_ARROW && r->given->rows;
        r->cursors[i].chunk =
            listed ? ((const hubtail_chunk_list *)column->values)->chunks : &r->cursors[i].plain;
        r->cursors[i].first = 0;
    }
    r->row = r->count = 0;
    move_on(r, row);
}

/* How many rows come before one that is blank, up to `most` and the end of any column's chunk. A
 * lone column has no blank rows, only missing values. */
static size_t count_filled(const hubtail_frame_reader *r, size_t most)
{
    const hubtail_frame_cursor *end = r->cursors + r->given->width;
    for (const hubtail_frame_cursor *at = r->cursors; at < end; at++)
        most = MIN(most, at->chunk->rows - at->first);
    size_t count = r->given->width == 1 ? most : 0;
    for (size_t before = SIZE_MAX; count < most && count != before;) {
        before = count;
        for (const hubtail_frame_cursor *at = r->cursors; at < end && count < most; at++)
            count += hubtail_chunk_count_filled(at->chunk, at->first + count, most - count);
    }
    return count;
}

/* Gives up after as many blank rows as a batch would have held. */
static void find_batch(hubtail_frame_reader *r, size_t most)
{
    move_on(r, 0);
    for (size_t blank = 0; blank < most && r->row < r->given->rows; blank++) {
        if ((r->count = count_filled(r, most)))
            return;
        move_on(r, 1);
    }
}

static uint64_t line_of(const hubtail_frame_reader *r, uint64_t row)
{
    return row + 1 + (r->given->columns->name != NULL);
}

static void make_cell(hubtail_table *t, const hubtail_chunk *chunk, uint64_t row, size_t place)
{
    hubtail_frame_reader *r = t->frame;
    bool cramped;
    hubtail_cell *cell = &t->cells[place];
    *cell = hubtail_chunk_cell(chunk, row, r->rooms[place], &cramped);
    if (!cramped)
        return;
    struct hubtail_text_copy *copy = calloc(1, sizeof *copy + cell->length + MARGIN);
    if (!copy) {
        r->starved = true;
        *cell = (hubtail_cell){.text = memset(r->rooms[place], 0, MARGIN)};
        return;
    }
    cell->text = memcpy(copy->text, cell->text, cell->length);
    copy->next = r->copies;
    r->copies = copy;
}

static void free_copies(hubtail_frame_reader *r)
{
    for (struct hubtail_text_copy *next; r->copies; r->copies = next) {
        next = r->copies->next;
        free(r->copies);
    }
}

void hubtail_frame_make_cells(hubtail_table *t, size_t column)
{
    hubtail_frame_cursor *cursor = &t->frame->cursors[column];
    for (size_t i = 0; i < t->frame->count; i++)
        make_cell(t, cursor->chunk, cursor->first + i, i * t->width + column);
    cursor->has_cells = true;
}

/* Returns the place of the row's first cell. */
static size_t add_head_row(hubtail_head *head, uint64_t line)
{
    size_t width = head->table->width, place = head->count * width;
    head->rows[head->count++] = (hubtail_head_row){
        .line = line, .split = {.count = width, .used = width}, .cells = head->cells + place};
    return place;
}

static void add_names(hubtail_head *head)
{
    hubtail_table *t = head->table;
    size_t place = add_head_row(head, 1);
    for (size_t i = 0; i < t->width; i++) {
        const char *name = t->frame->given->columns[i].name;
        const int64_t ends[] = {0, (int64_t)strlen(name)};
        const hubtail_chunk chunk = {HUBTAIL_CHUNK_TEXTS, 1, (const char *)ends, 8, 8,
                                     .text = name};
        make_cell(t, &chunk, 0, place + i);
    }
}

static hubtail_status collect_head(hubtail_head *head, hubtail_error *err)
{
    hubtail_table *t = head->table;
    hubtail_frame_reader *r = t->frame;
    hubtail_status status = HUBTAIL_OK;
    start_at(r, 0);
    while (status == HUBTAIL_OK && head->count < HUBTAIL_HEAD_ROWS && r->row < r->given->rows) {
        find_batch(r, HUBTAIL_HEAD_ROWS - head->count);
        for (size_t row = 0; row < r->count; row++) {
            size_t place = add_head_row(head, line_of(r, r->row + row));
            for (size_t i = 0; i < t->width; i++)
                make_cell(t, r->cursors[i].chunk, r->cursors[i].first + row, place + i);
        }
        status = hubtail_progress_report(&r->progress, 0, err);
    }
    if (status == HUBTAIL_OK && r->starved)
        return hubtail_table_no_memory(t, err);
    if (status == HUBTAIL_OK && head->count == 0)
        return hubtail_table_fail(t, 0, err, "there are no rows of data");
    return status;
}

/* A name that is a number, such as 2020, counts only if the user asks for it. */
static void name_asked_columns(hubtail_table *t, const hubtail_table_options *options)
{
    for (size_t k = 0; k < options->num_names; k++)
        for (size_t i = 0; options->names[k] && i < t->width; i++)
            if (!t->columns[i].name &&
                g_strcmp0(t->frame->given->columns[i].name, options->names[k]) == 0)
                t->columns[i].name = g_strdup(options->names[k]);
}

hubtail_status hubtail_frame_read_head(hubtail_table *t, const hubtail_table_options *options,
                                       hubtail_error *err)
{
    hubtail_frame_reader *r = t->frame;
    hubtail_head head = {.table = t, .cells = t->cells, .max_cells = t->width};
    bool named = r->given->columns->name;
    if (named)
        add_names(&head);
    hubtail_status status = collect_head(&head, err);
    if (status == HUBTAIL_OK)
        status = hubtail_header_of_frame(&head, named, err);
    if (status != HUBTAIL_OK)
        return status;
    name_asked_columns(t, options);
    start_at(r, t->line - line_of(r, 0));
    for (size_t i = 0; i < t->width; i++)
        t->columns[i].idle |=
            hubtail_chunk_decoded(r->cursors[i].chunk)->type == HUBTAIL_CHUNK_UNREADABLE;
    return HUBTAIL_OK;
}

hubtail_status hubtail_frame_take_batch(hubtail_table *t, size_t *count, hubtail_error *err)
{
    hubtail_frame_reader *r = t->frame;
    if (r->starved)
        return hubtail_table_no_memory(t, err);
    free_copies(r);
    find_batch(r, t->max_rows);
    t->finished = r->row == r->given->rows;
    t->line = line_of(r, r->row);
    hubtail_table_number_lines(t, 0, *count = r->count);
    return HUBTAIL_OK;
}

void hubtail_frame_close(hubtail_frame_reader *r)
{
    if (!r)
        return;
    for (size_t i = 0; i < r->given->width; i++)
        free(r->cursors[i].starts);
    free_copies(r);
    free(r->rooms);
    free(r);
}
