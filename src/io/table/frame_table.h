/* A frame as a table. Its batches stay in the frame's own columns, from which io/values/convert.h
 * takes numbers, ids and dates. A column of a batch gets cells of text only when those are asked
 * for. */
#ifndef HUBTAIL_IO_TABLE_FRAME_TABLE_H
#define HUBTAIL_IO_TABLE_FRAME_TABLE_H

#include "core/parallel.h"
#include "io/table/frame_chunk.h"
#include "io/table/table.h"

typedef struct {
    const hubtail_chunk *chunk; /* which holds the whole batch */
    uint64_t first;             /* the batch's place in it */
    bool has_cells;
    hubtail_chunk plain; /* the one chunk of a column that is not Arrow's */
    int64_t *starts;     /* of such a column's texts */
} hubtail_frame_cursor;

typedef struct hubtail_frame_reader {
    const hubtail_frame *given;
    uint64_t row; /* the batch's first */
    size_t count;
    hubtail_progress progress;
    char (*rooms)[HUBTAIL_CELL_ROOM]; /* one for each of the table's cells */
    struct hubtail_text_copy *copies;
    bool starved; /* a cell was left empty for want of memory */
    hubtail_frame_cursor cursors[];
} hubtail_frame_reader;

/* The parts of the table's functions of like names that are for frames. A batch lacks the rows that
 * are blank, and may be empty before the table is finished. */
hubtail_status hubtail_frame_open(hubtail_table *table, const hubtail_frame *frame,
                                  hubtail_error *err);
hubtail_status hubtail_frame_read_head(hubtail_table *table, const hubtail_table_options *options,
                                       hubtail_error *err);
hubtail_status hubtail_frame_take_batch(hubtail_table *table, size_t *count, hubtail_error *err);
void hubtail_frame_close(hubtail_frame_reader *reader);

/* Fills in a column of the batch's cells. */
void hubtail_frame_make_cells(hubtail_table *table, size_t column);

/* The chunk that holds a column of these rows, and their first place in it; NULL for a file. */
static inline const hubtail_chunk *hubtail_rows_chunk(const hubtail_rows *rows, size_t column,
                                                      uint64_t *first)
{
    const hubtail_frame_reader *reader = rows->table->frame;
    *first = reader ? reader->cursors[column].first + (rows->lines - rows->table->lines) : 0;
    return reader ? reader->cursors[column].chunk : NULL;
}

/* Whether a column holds numbers, dates or the like as they are, and so has no words. */
static inline bool hubtail_column_is_typed(const hubtail_table *table, size_t column)
{
    return table->frame &&
           hubtail_chunk_decoded(table->frame->cursors[column].chunk)->type < HUBTAIL_CHUNK_TEXTS;
}

#endif
