/* Workers take turns to read a block. Each splits and converts its own, on the guess that the block
 * starts with a row and has only plain ones, and hands the batches over in its turn. Where the
 * guess was wrong, the block goes through the table itself, which alone reports faults. */
#include "io/table/read_rows.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/pipeline.h"
#include "io/table/frame_table.h"
#include "io/table/non_data_rows.h"

enum { BLOCK = HUBTAIL_SOURCE_BLOCK, MARGIN = HUBTAIL_TEXT_MARGIN, ROWS_A_PART = 1 << 14 };
enum { MAX_WORKERS = 16, BLOCKS_A_WORKER = 4 }; /* more would only wait for their turns */

/* The line that the block before left unfinished, and then a block up to its last line feed. */
typedef struct {
    hubtail_table table; /* a copy, for its decimal mark */
    hubtail_text text;
    size_t rows; /* or 0 if they are not all plain */
    hubtail_cell *cells;
    char *converted;
    size_t cells_capacity, converted_capacity;
    char buffer[2 * BLOCK + 2 * MARGIN];
    uint32_t marks[2 * BLOCK + MARGIN];
} share;

typedef struct {
    hubtail_table *table;
    const hubtail_row_reader *reader;
    void *converted; /* of one of the table's own batches */
    share *shares;   /* one a worker */
    char *unfinished;
    size_t num_unfinished;
    bool all_read, all_taken, cancelled;
} reading_team;

static hubtail_status take_batch(const reading_team *team, hubtail_rows *rows, hubtail_error *err)
{
    const hubtail_row_reader *reader = team->reader;
    hubtail_status status = hubtail_table_next_at_hand(team->table, rows, err);
    if (status != HUBTAIL_OK || !rows->count)
        return status;
    status = reader->convert(reader->context, rows, team->converted, err);
    return status == HUBTAIL_OK ? reader->take(reader->context, rows, team->converted, err)
                                : status;
}

static hubtail_status take_rows_at_hand(const reading_team *team, hubtail_error *err)
{
    for (hubtail_rows rows;;) {
        hubtail_status status = take_batch(team, &rows, err);
        if (status != HUBTAIL_OK || !rows.count)
            return status;
    }
}

static hubtail_status take_part_of_frame(void *context, G_GNUC_UNUSED unsigned worker,
                                         uint64_t part, hubtail_error *err)
{
    const reading_team *team = context;
    const hubtail_table *t = team->table;
    hubtail_status status = HUBTAIL_OK;
    for (hubtail_rows rows;
         status == HUBTAIL_OK && !t->finished && t->frame->row / ROWS_A_PART <= part;)
        status = take_batch(team, &rows, err);
    return t->frame->starved ? hubtail_table_no_memory(t, err) : status;
}

/* There is nothing to split, so one worker takes the parts in order. */
static hubtail_status read_frame(reading_team *team, hubtail_error *err)
{
    const hubtail_table *t = team->table;
    return hubtail_parallel_for(t->run, "reading", t->frame->given->rows / ROWS_A_PART + 1, 1,
                                take_part_of_frame, team, err);
}

static hubtail_status read_block(void *context, unsigned worker, G_GNUC_UNUSED uint64_t block,
                                 hubtail_error *err)
{
    reading_team *team = context;
    if (team->all_read)
        return HUBTAIL_ECANCELLED;
    hubtail_source *source = team->table->source;
    char *text = team->shares[worker].buffer + MARGIN;
    size_t size = team->num_unfinished, got;
    memcpy(text, team->unfinished, size);
    hubtail_status status = hubtail_source_read(source, text + size, &got, err);
    if (status != HUBTAIL_OK)
        return status;
    team->all_read = hubtail_source_ended(source);
    const char *feed = team->all_read ? NULL : memrchr(text + size, '\n', got);
    size_t whole = feed ? (size_t)(feed + 1 - text) : size + got;
    team->num_unfinished = size + got - whole;
    memcpy(team->unfinished, text + whole, team->num_unfinished);
    team->shares[worker].text = (hubtail_text){text, whole, team->all_read};
    text[-1] = '\n';
    memset(text + whole, 0, MARGIN);
    return HUBTAIL_OK;
}

/* Returns the number of rows, or 0. */
static size_t split_plain_rows(share *s, size_t bytes_a_row)
{
    const hubtail_table *t = &s->table;
    const char *text = s->text.start, *end = text + s->text.size;
    if (s->text.last || end[-1] != '\n' || memchr(text, '\0', s->text.size) ||
        hubtail_find_byte_order_mark(text, end))
        return 0;
    size_t count;
    hubtail_find_marks(text, s->text.size, t->separator, s->marks, &count);
    size_t most = count / t->width;
    if (!hubtail_reserve(&s->cells, &s->cells_capacity, count, sizeof *s->cells) ||
        !hubtail_reserve(&s->converted, &s->converted_capacity, most, bytes_a_row))
        return 0;
    hubtail_scan scan = {text, text, s->marks, s->marks + count};
    size_t rows = hubtail_split_plain(&scan, t->separator, t->width, most, s->cells);
    return scan.at == end ? rows : 0;
}

static hubtail_rows batch_at(const share *s, size_t first, hubtail_table *t)
{
    return (hubtail_rows){t, MIN(s->rows - first, t->max_rows), s->cells + first * t->width,
                          t->lines};
}

static hubtail_status convert_block(void *context, unsigned worker, G_GNUC_UNUSED uint64_t block,
                                    hubtail_error *err)
{
    const reading_team *team = context;
    const hubtail_row_reader *reader = team->reader;
    share *s = &team->shares[worker];
    const char mark = s->table.decimal_mark;
    s->rows = split_plain_rows(s, reader->bytes_a_row);
    for (size_t first = 0; first < s->rows; first += s->table.max_rows) {
        hubtail_rows rows = batch_at(s, first, &s->table);
        void *converted = s->converted + first * reader->bytes_a_row;
        if (reader->convert(reader->context, &rows, converted, err) != HUBTAIL_OK ||
            s->table.decimal_mark != mark)
            s->rows = 0;
    }
    return HUBTAIL_OK;
}

static hubtail_status take_plain_rows(const share *s, hubtail_table *t,
                                      const hubtail_row_reader *reader, hubtail_error *err)
{
    hubtail_status status = HUBTAIL_OK;
    for (size_t first = 0; first < s->rows && status == HUBTAIL_OK; first += t->max_rows) {
        hubtail_rows rows = batch_at(s, first, t);
        hubtail_table_number_lines(t, 0, rows.count);
        status = hubtail_watch_for_strays(&rows, err);
        if (status == HUBTAIL_OK)
            status = reader->take(reader->context, &rows,
                                  s->converted + first * reader->bytes_a_row, err);
    }
    return status;
}

/* The pipeline knows no number of blocks, so the last one stops it. */
static hubtail_status take_block(void *context, unsigned worker, G_GNUC_UNUSED uint64_t block,
                                 hubtail_error *err)
{
    reading_team *team = context;
    hubtail_table *t = team->table;
    share *s = &team->shares[worker];
    hubtail_status status;
    if (s->rows && t->scan.at == t->text + t->size) {
        status = take_plain_rows(s, t, team->reader, err);
    } else {
        status = hubtail_table_add_text(t, &s->text, err);
        if (status == HUBTAIL_OK)
            status = take_rows_at_hand(team, err);
    }
    s->table.decimal_mark = t->decimal_mark;
    team->all_taken = status == HUBTAIL_OK && s->text.last;
    return team->all_taken ? HUBTAIL_ECANCELLED : status;
}

static bool report_reading(void *context, G_GNUC_UNUSED const char *stage,
                           G_GNUC_UNUSED uint64_t done, G_GNUC_UNUSED uint64_t total)
{
    reading_team *team = context;
    team->cancelled = !hubtail_source_report(team->table->source);
    return !team->cancelled;
}

static hubtail_status read_blocks(reading_team *team, hubtail_error *err)
{
    hubtail_table *t = team->table;
    uint64_t useful = hubtail_source_shared_bytes(t->source) / BLOCK / BLOCKS_A_WORKER;
    unsigned workers = hubtail_num_workers(t->run, MIN(useful, MAX_WORKERS));
    const hubtail_run run = {.progress = report_reading, .user = team};
    hubtail_source_mute(t->source, workers > 1);
    team->shares = hubtail_allocate_zeros(workers, sizeof *team->shares);
    team->unfinished = hubtail_allocate(BLOCK, 1);
    hubtail_status status = HUBTAIL_OK;
    if (!team->shares || !team->unfinished)
        status = hubtail_table_no_memory(t, err);
    for (unsigned i = 0; status == HUBTAIL_OK && i < workers; i++)
        team->shares[i].table = *t;
    if (status == HUBTAIL_OK)
        status = hubtail_parallel_pipeline(&run, NULL, UINT64_MAX, workers,
                                           (hubtail_stages){read_block, convert_block, take_block},
                                           team, err);
    for (unsigned i = 0; team->shares && i < workers; i++) {
        free(team->shares[i].cells);
        free(team->shares[i].converted);
    }
    free(team->shares);
    free(team->unfinished);
    return team->all_taken && !team->cancelled ? HUBTAIL_OK : status;
}

hubtail_status hubtail_read_rows(hubtail_table *table, const hubtail_row_reader *reader,
                                 hubtail_error *err)
{
    reading_team team = {table, reader,
                         .converted = hubtail_allocate(table->max_rows, reader->bytes_a_row)};
    hubtail_status status = !team.converted ? hubtail_table_no_memory(table, err)
                            : table->frame  ? read_frame(&team, err)
                                            : take_rows_at_hand(&team, err);
    if (status == HUBTAIL_OK && !table->finished)
        status = read_blocks(&team, err);
    free(team.converted);
    return status;
}
